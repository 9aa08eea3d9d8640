"""The parts network: which finger each pixel shows, and where each joint lies.

It works on the trunk's maps, and is trained on synthetic signers (`tools/handparts`). Unlike
colour, it tells a hand from the face, the neck or the other hand behind it.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import softmax

WEIGHTS = Path(__file__).with_name("parts.npz")
NOTHING, OWN_ARM, OTHER_HAND, OWN_PALM = range(4)
PHALANGES = slice(4, 19)  # three to a digit, thumb first
PARTS = 19


def divide(maps: Mapping[str, np.ndarray], context: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The probability (56, 56, PARTS) of each part in each cell of the patch, and that (28, 28, 21)
    of each cell for each joint."""
    everywhere = np.broadcast_to(2 * context, (7, 7, len(context)))
    x = _layer("in7", maps["coarse"], maps["late"], everywhere)
    x = _doubled(_layer("up7", x + _layer("a7", x)))
    x = _layer("in14", x, maps["fine"], 8 * _spots(maps["rough"][:, :2]))
    x = x + _layer("a14", x)
    x = x + _layer("c14", _layer("b14", x))
    x = _layer("in28", _doubled(_layer("up14", x)), maps["finer"])
    x = x + _layer("b28", _layer("a28", x))
    y = _layer("in56", _doubled(_layer("up28", x)), maps["finest"])
    parts = _convolved("parts", y + _layer("a56", y))
    return softmax(parts, axis=2), softmax(_convolved("joints", x), axis=(0, 1))


def _layer(name: str, *maps: np.ndarray) -> np.ndarray:
    return _convolved(name, np.concatenate(maps, axis=2, dtype=np.float32)).clip(0)


def _convolved(name: str, x: np.ndarray) -> np.ndarray:
    weight, bias = _weights()[name]
    margin = weight.shape[1] // 2
    padded = np.pad(x, ((margin, margin), (margin, margin), (0, 0)))
    windows = sliding_window_view(padded, weight.shape[1:])[:, :, 0]
    return np.tensordot(windows, weight, ((2, 3, 4), (1, 2, 3))) + bias


def _doubled(x: np.ndarray) -> np.ndarray:
    return cv2.resize(x, None, fx=2, fy=2, interpolation=cv2.INTER_LINEAR)


def _spots(points: np.ndarray) -> np.ndarray:
    places = (points.T[:, None] + 0.5) * 14 - 0.5
    x, y = np.exp(-0.5 * ((places - np.arange(14)[:, None]) / 0.8) ** 2)
    return y[:, None] * x


@cache
def _weights() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    with np.load(WEIGHTS) as stored:
        names = [name for name in stored if "_" not in name]
        return {n: (stored[n] * stored[f"{n}_step"], stored[f"{n}_bias"]) for n in names}
