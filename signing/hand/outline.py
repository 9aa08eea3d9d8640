"""Moving and bending a hand until its outline lies on the outline in the picture.

From each point of the outline a ray looks across it for the hand's edge. The joints then follow the
rays that found a clear one, and reach for each finger's own pixels, while digits that touch stay
together, so the shape stays neat.
"""

import numpy as np

from .fit import LIMITS, Problem
from .model import CHAINS, PARAMETERS
from .sight import thumb_gaps
from .surroundings import Surroundings

# Lengths in palms.
_REACHES = 0.28, 0.22, 0.16, 0.1  # how far the edge is sought, in each round
_STRAY, _PART = 0.22, 0.018  # the leeway of a landmark, and of the gap between two that touch
_TOUCHING = 0.34
# The leeway of each unknown of a `Problem`: the model's parameters, then its turn, shift and scale.
_BENDING = np.r_[0.3, 0.25, 0.25, [0.25, 0.25, 0.15] * 4, 0.3, [0.08] * 4, 0.12, 0.1, [0.05] * 5]
_LEEWAY = np.r_[_BENDING, 0.07, 0.07, 0.15, 0.1, 0.1, 0.1, 0.06]
_STIFF = 0.3  # of that leeway for a pinch, whose fingers would otherwise close over its hole
_NUDGE = 1e-4


def on_the_outline(
    hand: np.ndarray, side: int, true_depth: bool, around: Surroundings
) -> np.ndarray:
    """The landmarks again. `true_depth` is as for `fit_hand`."""
    problem = Problem(hand, side, around.palm, true_depth)
    start = x = problem.likeliest()
    (own,), (before,) = problem.place(start[None])
    low, high = np.minimum(LIMITS[:, 0], x[:PARAMETERS]), np.maximum(LIMITS[:, 1], x[:PARAMETERS])
    bonds, leeway = _bonds(own), _LEEWAY.copy()
    if thumb_gaps(own).min() < _TOUCHING:
        leeway[: PARAMETERS + 2] *= _STIFF
    for reach in _REACHES:
        xs = x + _NUDGE * np.eye(len(x) + 1, len(x), -1)
        joints, placed = problem.place(xs)
        moves = ((placed - before) * problem.mirror)[..., :2]
        pulls = around.pulls(hand[:, :2] / around.palm + moves[0], reach)
        misses = [
            ((rim.weights @ (moves - moves[0]) * rim.normals).sum(axis=-1) - offsets) * weights
            for rim, offsets, weights in pulls
        ]
        errors = np.hstack(
            [
                *misses,
                (xs - start) / leeway,
                moves.reshape(len(xs), -1) / _STRAY,
                (bonds @ (joints - own)).reshape(len(xs), -1),
            ]
        )
        slopes = (errors[1:] - errors[0]) / _NUDGE
        x = x - np.linalg.solve(slopes @ slopes.T, slopes @ errors[0])
        x[:PARAMETERS] = x[:PARAMETERS].clip(low, high)
    return hand + (problem.place(x[None])[1][0] - before) * problem.mirror * around.palm


def _bonds(joints: np.ndarray) -> np.ndarray:
    """(N, 21): weighted differences between the outer joints of digits that touch, and across
    the ring of a pinch."""
    outer = CHAINS[:, 1:].ravel()
    one, other = outer[np.array(np.nonzero((outer[:, None] - 1) // 4 < (outer - 1) // 4))]
    gaps = np.linalg.norm(joints[one] - joints[other], axis=1)
    pinched = CHAINS[1 + thumb_gaps(joints).argmin()]
    ring = (one < 5) & np.isin(other, pinched)
    gaps[ring] = np.minimum(gaps[ring], 0.9 * thumb_gaps(joints).min())
    grips = np.exp(-((gaps / _TOUCHING) ** 4))
    return ((np.eye(21)[one] - np.eye(21)[other]) * grips[:, None] / _PART)[grips > 0.05]
