"""Turning a hand a little out of the line of sight, as an illustrator would, so that it reads."""

from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from .fit import HandFit
from .model import CHAINS, FLEX

_LEAST_SLANT = np.radians(34)  # between outstretched fingers and the line of sight
_LEAST_FACE = 0.47  # the share of a flat hand's breadth that must show
_EDGE_ON = 0.4
_FLAT = 0.7, 0.55  # radians at a flat hand's knuckles, and at its middle joints
_OPPOSED = 0.6  # palms from the palm's plane, where a thumb makes a C with the fingers
_FANNED = 0.28  # palms across the fingertips, beyond which the fingers may be spread
_FURTHEST_ROLL = np.radians(42)


def slanted(fit: HandFit, usual: np.ndarray | None = None) -> HandFit:
    """Turned about the wrist until fingers that point at the viewer show some of their length.

    A level hand is shown from above, so that palm up and palm down look different. In
    doubt the fingers turn to their `usual` direction in the picture.
    """
    tips = fit.joints[CHAINS[1:, 3]]
    longest = np.linalg.norm(tips - fit.joints[CHAINS[1:, 0]], axis=1).argmax()
    ways = tips[longest] - fit.joints[[CHAINS[1 + longest, 0], 0]]
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    angles = np.radians(list(product(range(-60, 61, 4), repeat=2)))
    turns = Rotation.from_euler("yx", angles)
    headings = np.array([turns.apply(way) for way in ways])
    short = np.maximum(_LEAST_SLANT - np.arccos(np.abs(headings[..., 2]).clip(0, 1)), 0)
    thumb, _, palm = fit.rotation.T
    level = palm[1] ** 4
    upper_side = turns.apply(palm)[:, 2] * np.sign(palm[1])
    face = level * upper_side + (1 - level) * np.abs(upper_side)
    cost = 3 * short.sum(axis=0) + np.linalg.norm(angles, axis=1)
    cost += 4 * np.maximum(_LEAST_FACE - face, 0)
    cost += 2 * np.maximum(np.abs(turns.apply(thumb)[:, 2]) - 0.4, 0)  # the thumb keeps its length
    if usual is not None:
        cost -= headings[1, :, :2] @ usual / np.linalg.norm(usual)
    return fit.turned(turns[int(cost.argmin())])


def rolled(fit: HandFit) -> HandFit:
    """A flat hand seen edge-on, rolled about its length until its four fingers show.

    Wrist and fingertips stay in place. Bent and pinching hands are left, since their profile is
    what shows their shape.
    """
    palm = fit.rotation[:, 2]
    bends = fit.parameters[FLEX].reshape(5, 3)[1:, :2]
    opposed = (fit.joints[4] - fit.joints[5]) @ palm > _OPPOSED * fit.unit
    axis = fit.joints[CHAINS[2, 3]] - fit.joints[0]
    across = axis[1::-1] * (1, -1) / (np.linalg.norm(axis[:2]) + 1e-9)
    fanned = np.ptp(fit.joints[CHAINS[1:, 3], :2] @ across) > _FANNED * fit.unit
    if abs(palm[2]) > _EDGE_ON or opposed or fanned or (bends.max(axis=0) > _FLAT).any():
        return fit
    angles = np.linspace(-_FURTHEST_ROLL, _FURTHEST_ROLL, 29)
    turns = Rotation.from_rotvec(np.outer(angles, axis / np.linalg.norm(axis)))
    facing = -turns.apply(palm)[:, 2]
    # In a near tie the upper side shows, or else the palm.
    usual = np.sign(facing) * (0.1 - 0.3 * palm[1])
    cost = 3 * np.maximum(_LEAST_FACE - np.abs(facing), 0) + np.abs(angles) - usual
    return fit.turned(turns[int(cost.argmin())])
