"""The geometry of a path: its size, its swings, its turning and its stops."""

from itertools import pairwise

import numpy as np
from scipy.signal import detrend, find_peaks

from .stroke_motion import RATE, Span, length, samples, smooth


def principal(path: np.ndarray) -> np.ndarray:
    """(N,) progress along the direction in which (N, D) or (N, points, D) varies most."""
    flat = path.reshape(len(path), -1)
    flat = flat - flat.sum(axis=0) / len(flat)
    axis = np.linalg.eigh(flat.T @ flat)[1][:, -1]
    return flat @ axis / np.sqrt(path.shape[1] if path.ndim == 3 else 1)


def extent(path: np.ndarray) -> float:
    return float(np.ptp(principal(path)))


def change(values: np.ndarray, seconds: float = 0.06) -> np.ndarray:
    """From the first `seconds` of (N, ...) values to the last."""
    ends = max(1, min(samples(seconds), len(values) // 3))
    return np.median(values[-ends:], axis=0) - np.median(values[:ends], axis=0)


def swings(values: np.ndarray, least: float) -> list[int]:
    """Where each swing of more than `least` begins. There and back again is two swings."""
    return turning_points(values, least)[:-1]


def turning_points(values: np.ndarray, least: float) -> list[int]:
    """The alternating extremes that lie more than `least` apart, outermost ones included."""
    turns: list[int] = []
    low = high = direction = 0
    listed = np.asarray(values).tolist()
    for index, value in enumerate(listed):
        high = index if value > listed[high] else high
        low = index if value < listed[low] else low
        if direction <= 0 and value - listed[low] > least:
            turns.append(low)
            direction, high = 1, index
        elif direction >= 0 and listed[high] - value > least:
            turns.append(high)
            direction, low = -1, index
    return [*turns, high if direction > 0 else low] if turns else []


def turning(path: np.ndarray) -> float:
    """How steadily an (N, 2) path turns one way: 1 on a circle, 0 going to and fro."""
    if len(path) < 3:
        return 0.0
    velocity = np.gradient(smooth(path, 0.03), axis=0)
    change = np.gradient(velocity, axis=0)
    cross = velocity[:, 0] * change[:, 1] - velocity[:, 1] * change[:, 0]
    return float(abs(cross.sum()) / max(1e-12, (length(velocity) * length(change)).sum()))


def winding(path: np.ndarray) -> float:
    """Positive if an (N, 2) path mostly turns clockwise in the picture, else negative."""
    steps = np.diff(path, axis=0) @ (1, 1j)
    return float(np.vdot(steps[:-1], steps[1:]).imag)


def quadrature(progress: np.ndarray, other: np.ndarray) -> tuple[float, float]:
    """How far `other` runs a quarter cycle out of step with `progress`, as on a circle.

    Gives how steadily it does so, from 0 to 1, and by how much, as a share of `progress`.
    """
    alike, share = lead_of(progress, other)
    return alike**2, abs(share)


def lead_of(progress: np.ndarray, other: np.ndarray) -> tuple[float, float]:
    """How alike `other` is to the speed of `progress`, from 0 to 1, and how much it runs ahead of
    `progress`, as a share of that; negative if it runs behind."""
    if len(progress) < 5:
        return 0.0, 0.0
    going, other = np.gradient(smooth(progress, 0.04)), detrend(smooth(other, 0.04))
    going = detrend(going)  # as the drift is taken out of both, a single lap still matches itself
    shared = going @ other / max(1e-12, length(going))
    whole = length(progress - progress.mean())
    return float(abs(shared) / max(1e-12, length(other))), float(shared / max(1e-12, whole))


def rhythm(values: np.ndarray) -> float:
    """How well (N, ...) values repeat themselves a cycle later and oppose themselves half a cycle
    later: 0 for one bump or for noise, 0.5 for two even cycles, and toward 1 for many."""
    flat = values.reshape(len(values), -1) - values.reshape(len(values), -1).mean(axis=0)
    if len(flat) < 16:
        return 0.0
    power = (np.abs(np.fft.rfft(flat, 2 * len(flat), axis=0)) ** 2).sum(axis=1)
    alike = np.fft.irfft(power)
    lags = np.arange(7, len(flat) // 2 + 1)  # no hand swings more than seven times a second
    return float(np.minimum(alike[lags], -alike[lags // 2]).max() / max(alike[0], 1e-12))


def likeness(first: np.ndarray, second: np.ndarray) -> float:
    """From -1 to 1, wherever the two paths lie and however large they are."""
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    return float(np.vdot(first, second) / max(np.linalg.norm(first) * np.linalg.norm(second), 1e-9))


def laps(path: np.ndarray) -> float:
    """How many whole turns the heading of an (N, 2) path makes; pauses count for nothing."""
    gone = np.cumsum(length(np.diff(path, axis=0, prepend=path[:1])))
    marks = np.linspace(0, gone[-1], max(3, round(10 * gone[-1] / max(extent(path), 1e-6))))
    steps = np.diff(np.interp(marks, gone, path @ (1, 1j)))
    return float(abs(np.angle(steps[1:] * steps[:-1].conj()).sum()) / (2 * np.pi))


def bulge(path: np.ndarray) -> float:
    """How far an (N, 2) path strays from its chord, as a share of the chord."""
    chord, offsets = path[-1] - path[0], path - path[0]
    across = np.abs(offsets[:, 0] * chord[1] - offsets[:, 1] * chord[0])
    return float(across.max() / max(1e-6, chord @ chord))


def pieces(speed: np.ndarray, least: float, dip: float = 0.5) -> list[Span]:
    """The movements between stops, each at least `least` long.

    At a stop the speed falls below `dip` times the peak on either side.
    """
    stops = find_peaks(-np.log(speed + 0.1), prominence=-np.log(dip))[0]
    cuts = [0, *stops.tolist(), len(speed) - 1]
    gone = np.cumsum(np.maximum(speed - 0.15, 0)) / RATE
    while len(cuts) > 2:
        lengths = np.diff(gone[cuts])
        short = int(lengths.argmin())
        if lengths[short] >= least:
            break
        inner = [index for index in (short, short + 1) if 0 < index < len(cuts) - 1]
        del cuts[max(inner, key=lambda index: speed[cuts[index]])]
    return list(pairwise(cuts))
