"""Choosing, token by token, between two pictures' queries (Eq. 5-8 of the IlluSign paper)."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from .injection import Grid


def dissimilar_tokens(first: Tensor, second: Tensor, heads: int, quantile: float) -> Tensor:
    """(rows, tokens), true where the mean cosine over heads is below its quantile (Eq. 5)."""
    by_head = (q.float().unflatten(2, (heads, -1)) for q in (first, second))
    similarity = functional.cosine_similarity(*by_head, dim=3).mean(2)
    return similarity < similarity.quantile(quantile, dim=1, keepdim=True)


def takes_second(dissimilar: Tensor, first_mask: Tensor, second_mask: Tensor) -> Tensor:
    """Eq. 6-8 as one selection: the second mask beats the first, which beats dissimilarity."""
    return second_mask | (dissimilar & ~first_mask)


def token_mask(mask: Tensor, grid: Grid, coverage: float) -> Tensor:
    """(pictures, height, width) to (pictures, tokens), true where enough of a token is covered.

    An area average keeps fingers that nearest-neighbour sampling would step over.
    """
    return functional.adaptive_avg_pool2d(mask.float(), grid).flatten(1) >= coverage


class OverlaidQueries:
    """The query mix of one overlay run. It tallies how often each place was dissimilar."""

    def __init__(
        self, masks: tuple[Tensor, Tensor], size: Grid, quantile: float, coverage: float
    ) -> None:
        """`masks` are (pictures, height, width) each, at any size; the tally is kept at `size`."""
        self._masks = masks
        self._quantile = quantile
        self._coverage = coverage
        self._on_grid: dict[Grid, list[Tensor]] = {}
        self._tally = torch.zeros(len(masks[0]), *size)
        self._votes = 0

    def __call__(self, queries: Sequence[Tensor], heads: int, grid: Grid) -> Tensor:
        first, second = queries
        if grid not in self._on_grid:
            self._on_grid[grid] = [token_mask(mask, grid, self._coverage) for mask in self._masks]
        dissimilar = dissimilar_tokens(first, second, heads, self._quantile)
        by_branch = dissimilar.unflatten(0, (-1, len(self._tally)))
        self._count(by_branch.unflatten(2, grid))
        masks = (mask.to(first.device) for mask in self._on_grid[grid])
        return torch.where(takes_second(by_branch, *masks).flatten(0, 1)[..., None], second, first)

    @property
    def dissimilarity(self) -> Tensor:
        """(pictures, *size): the share of layers and steps at which each place was dissimilar."""
        return self._tally / max(self._votes, 1)

    def _count(self, dissimilar: Tensor) -> None:
        votes = functional.interpolate(dissimilar.cpu().float(), self._tally.shape[1:])
        self._tally += votes.sum(0)
        self._votes += len(votes)
