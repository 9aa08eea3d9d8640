"""The free fingers of an F, lifted off its ring, in which they would be stubs and stray nails."""

import numpy as np
import shapely

from ...signing.hand.fit import HandFit
from ...signing.hand.model import CHAINS, FLEX, turn
from ...signing.hand.sight import straightness, thumb_gaps
from .pieces import PINCH

# Lengths in palms.
_FREE = 0.25  # how much farther from the thumb a fingertip is than the one that meets it
_OVER = 0.2  # from the ring's middle to a finger that covers its hole
_CLEAR = 0.68, 0.68, 0.52  # from there to each fingertip that stands clear
_LIFTS = np.outer(np.linspace(0, 0.7, 8), (0.7, 1, 1.35))  # radians, so that they fan out
_BACK = 0.55  # the most radians by which a knuckle bends back
_SEEN, _MOST = 0.85, 1.3  # the share of a lifted finger's length to show, and the most stretch


def lifted(fit: HandFit) -> np.ndarray:
    """The joints, with the three fingers turned back at their knuckles no more than is needed."""
    own = fit.joints / fit.unit
    gaps = thumb_gaps(own)
    if gaps[0] > PINCH or gaps[1:].min() < gaps[0] + _FREE or straightness(own)[1:].min() < 0.85:
        return fit.joints
    hole, fingers = shapely.Point(own[[2, 3, 4, 6, 7, 8], :2].mean(axis=0)), own[CHAINS[2:]]
    if hole.distance(shapely.multilinestrings(fingers[:, 1:, :2])) > _OVER:
        return fit.joints
    angles = np.minimum(_LIFTS, np.maximum(fit.parameters[FLEX][6::3] + _BACK, 0))
    hinge = fit.rotation[:, 0] * np.linalg.det(fit.rotation)
    tried = (fingers - fingers[:, :1]) @ turn(hinge, angles)
    tips = shapely.points((fingers[:, 0] + tried[:, :, 3])[..., :2])
    best = tried[np.argmax((np.minimum(hole.distance(tips), _CLEAR) - 0.1 * angles).mean(axis=1))]
    seen = np.linalg.norm(best[:, 3, :2], axis=1) / np.linalg.norm(best[:, 3], axis=1)
    best[..., :2] *= np.clip(_SEEN / (seen + 1e-9), 1, _MOST)[:, None, None]
    own[CHAINS[2:]] = fingers[:, :1] + best
    return own * fit.unit
