"""The trunk's maps of each example and its truth, computed once and kept on disk."""

from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import nn

from ...signing.hand.reading import INPUT
from ...signing.hand.trunk import MAPS, tuning
from ..handnet.features import Batch
from ..handnet.filming import example, weathered
from ..handnet.model import Network
from ..handnet.precision import FLOAT, mixed
from ..handnet.store import read_signer
from ..handnet.trunk import mediapipe_hand

_BLOCKS = 2, 4, 10, 11, 14  # that put out the `MAPS`
_STEP = 8  # to the unit, so that a byte holds a value


@torch.no_grad()
def write_features(signer: Path) -> Path:
    path = signer.parent / "maps" / signer.name
    if path.exists():
        return path
    rng = np.random.default_rng([int(signer.stem), 0, 1])
    examples = [example(weathered(hand, rng), rng) for hand in read_signer(signer)]
    patches = torch.from_numpy(np.array([one.patch for one in examples])).permute(0, 3, 1, 2)
    found = [trunk_maps(few / 255) for few in patches.split(6)]
    arrays = {name: torch.cat([one[name] for one in found]) for name in found[0]}
    arrays |= {name: (arrays[name] * _STEP).round().clamp(-127, 127).char() for name in MAPS}
    truth = {
        "context": np.array([one.context for one in examples], np.float32),
        "points": np.array([one.points[:, :2] for one in examples], np.float32),
        "palm": np.array([np.linalg.norm(one.points[9] - one.points[0]) for one in examples]),
        "parts": np.array([one.parts for one in examples]),
    }
    path.parent.mkdir(exist_ok=True)
    with (draft := path.with_suffix(".part")).open("wb") as file:
        np.savez(file, allow_pickle=False, **truth, **{k: v.numpy() for k, v in arrays.items()})
    return draft.replace(path)


def trunk_maps(patches: torch.Tensor) -> Batch:
    """The `MAPS`, channels last, and the trunk's own landmarks."""
    (blocks, landmarks), x, outputs = _tuned_trunk(), patches, []
    with mixed():
        for block in blocks:
            outputs.append(x := block(x))
    maps = [outputs[number].permute(0, 2, 3, 1).float() for number in _BLOCKS]
    rough = landmarks(x.float().mean((2, 3))).view(-1, 21, 3)[..., :2] / INPUT - 0.5
    return dict(zip(MAPS, maps, strict=True)) | {"rough": rough}


def read_features(paths: list[Path]) -> Batch:
    stored = [dict(np.load(path)) for path in paths]
    return {name: torch.from_numpy(np.concatenate([s[name] for s in stored])) for name in stored[0]}


def batch_of(data: Batch, rows: torch.Tensor) -> Batch:
    batch = {name: values[rows] for name, values in data.items()}
    return batch | {name: batch[name].to(FLOAT) / _STEP for name in MAPS}


@cache
@torch.no_grad()
def _tuned_trunk() -> tuple[nn.Sequential, nn.Linear]:
    network = Network(1)
    for layer, (weight, bias) in zip(network.tuned(), tuning(), strict=True):
        layer.weight += torch.from_numpy(weight)[..., None, None]
        layer.get_parameter("bias").add_(torch.from_numpy(bias))
    return mediapipe_hand()[0][: -len(network.last)] + network.last, network.landmarks
