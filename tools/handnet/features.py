"""What the layers that are not trained make of each example, computed once and kept on disk."""

from pathlib import Path

import numpy as np
import torch

from .filming import example, weathered
from .precision import FLOAT, mixed
from .store import HANDS, read_signer
from .trunk import FROZEN, mediapipe_hand

_STEPS = {"fine": 4, "coarse": 8}  # to the unit, so that a byte holds a value
_TRUTH = ("context", "points", "axes", "shape")
Batch = dict[str, torch.Tensor]


@torch.no_grad()
def write_features(signer: Path, view: int | None) -> Path:
    """Each `view` of a signer's hands is filmed and cropped in another way. With none, they are
    `weathered` too."""
    path = signer.parent / "features" / f"{signer.stem}_{view}.npz"
    if path.exists():
        return path
    blocks, rng = mediapipe_hand()[0], np.random.default_rng([int(signer.stem), view or 0])
    hands = (weathered(hand, rng) if view is None else hand for hand in read_signer(signer))
    examples = [example(hand, rng) for hand in hands]
    patches = torch.from_numpy(np.array([one.patch for one in examples])).permute(0, 3, 1, 2)
    with mixed():
        fine = torch.cat([blocks[: FROZEN - 1](few / 255) for few in patches.split(6)]).float()
    arrays = {name: np.array([getattr(one, name) for one in examples]) for name in _TRUTH}
    for name, values in (("fine", fine), ("coarse", blocks[FROZEN - 1](fine))):
        packed = (values * _STEPS[name]).round().clamp(-127, 127).char()
        arrays[name] = packed.permute(0, 2, 3, 1).numpy()
    path.parent.mkdir(exist_ok=True)
    with (draft := path.with_suffix(".part")).open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)
    return draft.replace(path)


def read_features(paths: list[Path]) -> Batch:
    data: Batch = {}
    for number, path in enumerate(paths):
        with np.load(path) as stored:
            for name in (*_STEPS, *_TRUTH):
                values = torch.from_numpy(stored[name])
                values = values.float() if values.is_floating_point() else values
                if name not in data:
                    data[name] = values.new_empty((HANDS * len(paths), *values.shape[1:]))
                data[name][HANDS * number : HANDS * (number + 1)] = values
    own = (data["points"] - data["points"][:, :1]) @ data["axes"]
    return data | {"own": own / own[:, 9].norm(dim=1)[:, None, None]}


def batch_of(data: Batch, rows: torch.Tensor) -> Batch:
    batch = {name: values[rows] for name, values in data.items()}
    return batch | {name: batch[name].to(FLOAT) / steps for name, steps in _STEPS.items()}
