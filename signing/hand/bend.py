"""Bending a neat handshape at its joints until it lies on the hand in the picture."""

import numpy as np

from .fit import LIMITS, TRUST, Problem
from .model import CHAINS, FLEX, PARAMETERS, SPREAD

# How far a hand strays from a neat handshape: each parameter alone, then like fingers together.
_LEEWAY = np.r_[0.4, 0.3, 0.35, [0.1] * 12, 0.4, [0.06] * 4, 0.15, 0.12, [0.07] * 5]
_THUMB = [0, 1, 2, SPREAD.start]
_FOLLOW = 0.85
_TOGETHER, _FAN = np.array([0.22, 0.22, 0.15]), np.array([0.1, 0.01, -0.08, -0.18])


def bend_hand(shape: np.ndarray, points: np.ndarray, weights: np.ndarray, side: int) -> np.ndarray:
    """The landmarks of a placed `shape`, its joints bent toward the picture's `points` as far as
    their `weights` ask. Fingers of one posture bend together, so the shape stays neat."""
    unit = float(np.linalg.norm(shape[9] - shape[0]))
    problem = Problem(shape, side, unit, true_depth=True)
    neat = problem.likeliest()
    angles = neat[FLEX].reshape(5, 3)[1:]
    alike = np.exp(-((np.linalg.norm(angles[:, None] - angles, axis=-1) / 0.6) ** 2))
    leeway, plain = _LEEWAY.copy(), weights[CHAINS[1:]]
    leeway[3:15] += 0.25 * np.repeat(plain[:, 2:].mean(axis=1) ** 3, 3)
    leeway[16:20] += 0.1 * plain[:, 1] ** 3
    variance = np.diag(leeway**2)
    variance[3:15, 3:15] += np.kron(alike, np.diag(_TOGETHER**2))
    variance[16:20, 16:20] += np.outer(_FAN, _FAN) * np.cos(angles[:, 0].max()) ** 2
    touched = 5 + np.linalg.norm(shape[5:] - shape[4], axis=1).argmin()
    before = problem.place(neat[None])[0][0]
    gap = before[touched] - before[4]
    holds = np.interp(np.linalg.norm(gap), (0.22, 0.32), (1, 0))
    apart = np.linalg.norm(points[5:, :2] - points[4, :2], axis=1).min() / unit
    holds *= 1 - weights[4] * np.interp(apart, (0.2, 0.3), (0, 1))  # unless the picture shows a gap
    grip = holds / 0.015
    variance[_THUMB, _THUMB] *= 1 - 0.85 * holds  # a ring stays round
    whiten = np.linalg.cholesky(np.linalg.inv(variance))
    low, high = (
        np.minimum(LIMITS[:, 0], neat[:PARAMETERS]),
        np.maximum(LIMITS[:, 1], neat[:PARAMETERS]),
    )

    def prior(x: np.ndarray, joints: np.ndarray) -> np.ndarray:
        own = x[:, :PARAMETERS]
        return np.hstack(
            [
                (own - neat[:PARAMETERS]) @ whiten,
                (own - np.clip(own, low, high)) / 0.04,
                (x[:, -7:-4] - neat[-7:-4]) / 0.2,
                (x[:, -1:] - neat[-1]) / 0.06,
                grip * (joints[:, touched] - joints[:, 4] - gap),
            ]
        )

    problem.target[:, :2] = ((points - problem.origin) * problem.mirror / unit)[:, :2]
    problem.sigma = np.array([0.045, 0.045, 0.2]) / (TRUST * weights + 0.01)[:, None]
    bent = problem.place(problem.solve(neat, prior).x[None])[1][0]
    shifts = _shifts((problem.target - bent)[:, :2], weights)
    shifts[1:5] += holds * np.outer((0, 0.3, 0.7, 1), shifts[touched] - shifts[4])
    bent[:, :2] += shifts
    return problem.origin + unit * bent * problem.mirror


def _shifts(misses: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """No model bends just like a real hand, so a plain joint goes most of the rest of the way. One
    that is not plain goes with the joint before it."""
    shifts = np.zeros_like(misses)
    for joints in CHAINS.T[1:]:
        own = weights[joints, None] ** 2
        shifts[joints] = own * _FOLLOW * misses[joints] + (1 - own) * shifts[joints - 1]
    return shifts
