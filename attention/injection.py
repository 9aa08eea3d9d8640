"""Self-attention that reads other pictures' features (Eq. 3-4 of the IlluSign paper)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from .contrast import contrast_attention
from .features import Branch, Features, Layer, LayerInput

Grid = tuple[int, int]  # rows and columns of tokens
# Makes one set of queries from several, each (rows, tokens, heads * dim), given heads and grid.
QueryMix = Callable[[Sequence[Tensor], int, Grid], Tensor]
PlainAttention = Callable[[Tensor, Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class WeightedQueries:
    """A weighted sum, not normalised (Eq. 3)."""

    weights: tuple[float, ...]

    def __call__(self, queries: Sequence[Tensor], heads: int, grid: Grid) -> Tensor:
        terms = [weight * q.float() for weight, q in zip(self.weights, queries, strict=True)]
        return torch.stack(terms).sum(0).to(queries[0].dtype)


@dataclass(frozen=True)
class Injection:
    """One evaluation's edit. The host calls `inputs`, projects the result, then calls `attend`."""

    layers: tuple[Layer, ...]
    queries: tuple[Features, ...]
    mix: QueryMix
    context: Features | None = None  # gives keys and values; None keeps the output's own
    contrast: float = 1.0

    def inputs(self, layer: Layer, branches: Sequence[Branch], own: LayerInput) -> LayerInput:
        """The sources' inputs in place of the layer's own, with the query sources stacked."""
        rows = len(own.query) // len(branches)

        def of(source: Features) -> list[LayerInput]:
            return [
                source[layer][branch].map(lambda part: part.to(own.query).expand(rows, -1, -1))
                for branch in branches
            ]

        query = torch.cat([part.query for source in self.queries for part in of(source)])
        if self.context is None:
            return LayerInput(query, own.key, own.value)
        _, keys, values = zip(*of(self.context), strict=True)
        return LayerInput(query, torch.cat(keys), torch.cat(values))

    def attend(
        self, q: Tensor, k: Tensor, v: Tensor, heads: int, grid: Grid, plain: PlainAttention
    ) -> Tensor:
        mixed = self.mix(q.chunk(len(self.queries)), heads, grid)
        if self.contrast == 1:
            return plain(mixed, k, v)
        return contrast_attention(mixed, k, v, heads, self.contrast)
