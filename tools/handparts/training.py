"""Fitting the parts network to cached maps."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from ...penet.training.muon import Muon
from ...signing.hand.parts import OWN_PALM, PARTS
from ..handnet.features import Batch
from .features import batch_of, read_features
from .model import Network, spots

_BATCH, _RATE = 32, 5e-3
_FILES = 48  # in memory at once
_SAVE_EVERY = 500  # steps
_ASTRAY = 0.3  # the share of examples whose rough landmarks are made worse


def train(network: Network, paths: list[Path], steps: int, checkpoint: Path) -> None:
    """Goes on from `checkpoint` if there is one."""
    inner = [p for name, p in network.named_parameters() if ".conv." in name]
    rest = [p for name, p in network.named_parameters() if ".conv." not in name]
    optimisers = Muon(inner, _RATE), torch.optim.AdamW(rest, _RATE, weight_decay=0)
    parts: list[Network | torch.optim.Optimizer] = [network, *optimisers]
    done = 0
    if checkpoint.exists():
        *states, done = torch.load(checkpoint, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    network.train()
    batches = islice(_batches(paths, done), steps - done)
    for step, batch in enumerate(tqdm(batches, total=steps - done, disable=None), done + 1):
        network.zero_grad()
        _loss(network(_misled(batch)), batch).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = _RATE * min(
                step / 50, 1, 1.5 * (1.005 - step / steps)
            )
            optimiser.step()
        if step % _SAVE_EVERY == 0 or step == steps:
            draft = checkpoint.with_suffix(".part")
            torch.save([*(part.state_dict() for part in parts), step], draft)
            draft.replace(checkpoint)
    network.eval()


def _batches(paths: list[Path], seed: int) -> Iterator[Batch]:
    for epoch in count():
        order = np.random.default_rng([seed, epoch]).permutation(len(paths))
        for chosen in np.array_split(order, -(-len(paths) // _FILES)):
            data = read_features([paths[number] for number in chosen])
            rows = torch.randperm(len(data["parts"]))
            for some in rows.tensor_split(max(len(rows) // _BATCH, 1)):
                yield batch_of(data, some)


def _misled(batch: Batch) -> Batch:
    """On real hands the trunk errs more than on those it was tuned on, and by whole digits."""
    size = len(batch["rough"])
    slips = torch.randn(size, 5, 1, 2) * torch.linspace(0.02, 0.07, 4)[:, None]
    slips *= (torch.rand(size, 1, 1, 1) < _ASTRAY) * (torch.rand(size, 5, 1, 1) < 0.6)
    rough = batch["rough"] + torch.cat([torch.zeros(size, 1, 2), slips.flatten(1, 2)], 1)
    late = batch["late"] * (torch.rand(size, 1, 1, 1) > _ASTRAY / 2)
    return batch | {"rough": rough, "late": late}


def _loss(out: Batch, truth: Batch) -> torch.Tensor:
    wanted = spots(truth["points"], 28, 0.6).flatten(1, 2)
    joints = out["joints"].float().flatten(2).transpose(1, 2).log_softmax(1)
    placing = -(wanted / (wanted.sum(1, keepdim=True) + 1e-3) * joints).sum(1).mean()
    odds = out["parts"].permute(0, 2, 3, 1).float().log_softmax(3)
    return placing - 8 * odds.gather(3, _in_cells(truth["parts"])).mean()


def _in_cells(parts: torch.Tensor) -> torch.Tensor:
    """(B, 56, 56, 4): the four true values in each cell."""
    return parts.view(-1, 56, 2, 56, 2).transpose(2, 3).flatten(3).long()


@torch.no_grad()
def scores(network: Network, data: Batch) -> dict[str, float]:
    """The overlap with the true hand and its parts, and the fingertips' error in palms."""
    outs = [
        network.eval()(batch_of(data, rows)) for rows in torch.arange(len(data["parts"])).split(64)
    ]
    odds, joints = (torch.cat([out[name] for out in outs]).float() for name in ("parts", "joints"))
    found, truth = odds.argmax(1)[..., None], _in_cells(data["parts"])
    hand = (odds.softmax(1)[:, OWN_PALM:].sum(1) > 0.5)[..., None]

    def overlap(one: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
        return (one & other).sum() / (one | other).sum()

    shares, steps = (
        (2 * joints).flatten(2).softmax(2).view_as(joints),
        (torch.arange(28) + 0.5) / 28 - 0.5,
    )
    points = torch.stack([shares.sum(2) @ steps, shares.sum(3) @ steps], 2)
    palms = data["palm"][:, None]
    figures = {
        "hand IoU": overlap(hand, truth >= OWN_PALM),
        "part IoU": torch.stack(
            [overlap(found == p, truth == p) for p in range(OWN_PALM, PARTS)]
        ).mean(),
        "trunk's tips": ((data["rough"] - data["points"])[:, 4::4].norm(dim=2) / palms).mean(),
        "tips": ((points - data["points"])[:, 4::4].norm(dim=2) / palms).mean(),
    }
    return {name: round(float(value), 4) for name, value in figures.items()}
