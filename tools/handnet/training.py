"""Fitting the handshape network to cached features."""

from pathlib import Path

import torch
from torch.nn import functional
from tqdm import tqdm

from .features import Batch, batch_of
from .hands import MIXED
from .model import Network

_BATCH = 96
_SAVE_EVERY = 500  # steps


def train(network: Network, data: Batch, steps: int, rate: float, checkpoint: Path) -> None:
    """Goes on from `checkpoint` if there is one."""
    tuned = [p for layer in network.tuned() for p in layer.parameters()]
    new = [p for p in network.parameters() if p.requires_grad and p not in set(tuned)]
    groups = [{"params": new, "weight_decay": 0.1}, {"params": tuned, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, [rate, rate / 6], steps, pct_start=0.06)
    parts = network, optimiser, rates
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint, weights_only=True), strict=True):
            part.load_state_dict(state)
    network.train()
    count = len(data["shape"])
    for step in tqdm(range(rates.last_epoch, steps), unit="step", disable=None):
        epoch, place = divmod(step, max(count // _BATCH, 1))
        order = torch.randperm(count, generator=torch.Generator().manual_seed(epoch))
        batch = batch_of(data, order[place * _BATCH : (place + 1) * _BATCH])
        optimiser.zero_grad()
        _loss(network(batch), batch).backward()
        optimiser.step()
        rates.step()
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == steps:
            torch.save([part.state_dict() for part in parts], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    network.eval()


def _loss(out: Batch, truth: Batch) -> torch.Tensor:
    off, own = out["points"] - truth["points"], (out["own"] - truth["own"]).norm(dim=-1)
    turn = (out["axes"] - truth["axes"]).norm(dim=(1, 2)) / 2
    tips = own[:, 1:].view(-1, 5, 4)[..., 2:].mean(dim=-1)
    errors = torch.column_stack([tips, turn]).detach()
    shape = functional.cross_entropy(
        out["logits"], truth["shape"], ignore_index=MIXED, label_smoothing=0.03
    )
    return (
        40 * off[..., :2].norm(dim=-1).mean()
        + 15 * off[..., 2].abs().mean()
        + 12 * own.mean()
        + 4 * turn.mean()
        + 0.5 * (errors / out["errors"].exp() + out["errors"]).mean()  # a Laplace likelihood
        + 0.6 * shape
    )


@torch.no_grad()
def scores(network: Network, data: Batch) -> dict[str, float]:
    """Mean errors of the fingertips in palms, and the share of handshapes named right."""
    batch = batch_of(data, torch.arange(len(data["shape"])))
    out, before = network.eval()(batch), Network(1).eval()(batch)["rough"]
    palms = (batch["points"][:, 9] - batch["points"][:, 0]).norm(dim=1)[:, None, None]
    found = {}
    for name, points in (("MediaPipe", before), ("network", out["points"])):
        off = ((points - batch["points"]) / palms)[:, 4::4]
        found[f"{name} across"] = off[..., :2].norm(dim=-1).mean()
        found[f"{name} in depth"] = off[..., 2].abs().mean()
    right = out["logits"].argmax(dim=1) == batch["shape"]
    found["handshape"] = right[batch["shape"] != MIXED].float().mean()
    return {name: round(float(value), 3) for name, value in found.items()}
