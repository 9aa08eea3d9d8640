"""The layers that the hand networks share: MediaPipe's, which have seen real hands, with the last
ones trained further on synthetic signers."""

from functools import cache
from pathlib import Path

import numpy as np

from ..landmarkers import Embedder
from ..models import hand_network
from .reading import INPUT

WEIGHTS = Path(__file__).with_name("network.npz")
DEPTH = 2.5  # MediaPipe's network gives depth this much smaller than width
# Each map's shape, and its place among the network's tensors of that shape.
MAPS = {
    "finest": ((56, 56, 24), -1),
    "finer": ((28, 28, 40), -1),
    "fine": ((14, 14, 112), -1),
    "coarse": ((7, 7, 192), 0),
    "late": ((7, 7, 192), -1),
}
_TAPS = MAPS | {"pooled": ((1152,), -1)}


def trunk_maps(patch: np.ndarray) -> dict[str, np.ndarray]:
    """The `MAPS`, the `pooled` last one, and `rough` landmarks from the patch's middle, in patch
    sides."""
    *outputs, rough = _trunk().run(patch)
    maps = {name: np.reshape(one, _TAPS[name][0]) for name, one in zip(_TAPS, outputs, strict=True)}
    return maps | {"rough": (np.reshape(rough, (21, 3)) / INPUT - (0.5, 0.5, 0)) * (1, 1, DEPTH)}


def sampled(values: np.ndarray, points: np.ndarray) -> np.ndarray:
    """An (N, N, C) map of a patch at (..., 2) points, given from its middle in patch sides."""
    places = np.clip((points + 0.5) * len(values) - 0.5, 0, len(values) - 1.001)
    (x, y), (u, v) = (
        np.moveaxis(places.astype(int), -1, 0),
        np.moveaxis(places % 1, -1, 0)[..., None],
    )
    upper, lower = (values[row, x] * (1 - u) + values[row, x + 1] * u for row in (y, y + 1))
    return upper * (1 - v) + lower * v


def tuning() -> list[tuple[np.ndarray, np.ndarray]]:
    """How far the weights and biases of the last pointwise layers have moved."""
    weights = stored()
    names = sorted(name for name in weights if name.startswith("tuned") and "_" not in name)
    return [(weights[name] * weights[f"{name}_step"], weights[f"{name}_bias"]) for name in names]


@cache
def stored() -> dict[str, np.ndarray]:
    """The handshape network's arrays."""
    with np.load(WEIGHTS) as arrays:
        return dict(arrays)


@cache
def _trunk() -> Embedder:
    def network() -> bytes:
        from ..tflite import retuned  # needs MediaPipe

        return retuned(hand_network(), tuning(), list(_TAPS.values()))

    return Embedder(network)
