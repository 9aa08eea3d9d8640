"""Four straight fingers seen edge-on, drawn slim: as even steps behind the nearest."""

import numpy as np

from ...signing.hand.fit import HandFit
from ...signing.hand.model import CHAINS
from ...signing.hand.sight import flatness, straightness
from ..curves import perpendicular, unit

# Lengths in palms.
_STEPS = 0.07, 0.095  # from one finger to the next: behind the little finger, and behind the index
_EDGE_ON = 0.3  # across the four fingers, in the picture
_OFF_PALM = 0.17  # moved farther, a flat hand's last finger would leave a step at its knuckle
_TIPPED = 0.65  # the share of their length that may lie in depth
_RANKS = np.array([-1, 0, 1, 1])  # from near to far; the last hides behind the third


def bladed(fit: HandFit) -> np.ndarray | None:
    """The joints, or None for any other hand."""
    own = fit.joints / fit.unit
    from_thumb = bool(own[5, 2] < own[17, 2])
    order, step = CHAINS[1:][:: 1 if from_thumb else -1], _STEPS[from_thumb]
    fingers = own[order]
    ways = unit(fingers[:, 3] - fingers[:, 0])
    way = unit(ways.sum(axis=0))
    if straightness(own).min() < 0.98 or (ways @ way).min() < 0.9 or abs(way[2]) > _TIPPED:
        return None
    ahead = unit(way[:2])
    back = perpendicular(ahead)
    back *= np.sign(back @ np.cross(way, fit.rotation[:, 0])[:2]) * np.linalg.det(fit.rotation)
    along, heights = fingers[..., :2] @ ahead, fingers[..., :2] @ back
    if np.ptp(heights[:, 1:], axis=0).max() > _EDGE_ON:
        return None
    # The top finger carries on the back of the hand, and the fingertips keep their place.
    ends = (along[:, 0].mean(), along[:, 3].max())
    line = np.polyfit(ends, (heights[:, 0].max() - step, heights[1:3, 3].mean()), 1)
    steps = (-step if back[1] > 0.7 else step) * _RANKS[:, None]  # a level hand is seen from above
    moves = np.polyval(line, along) + steps - heights
    if flatness(own) * abs(moves[-1, 0]) > _OFF_PALM:
        return None
    joints = fit.joints.copy()
    joints[order, :2] += moves[..., None] * back * fit.unit
    return joints
