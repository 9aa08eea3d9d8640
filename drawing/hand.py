"""A hand as ink."""

import numpy as np
import shapely

from ..signing.keyframe import KeyFrame
from ..signing.landmarks import FINGERS, PALM, SIDE_NAMES
from .figure import Line, Part, Region


def draw_hand(key: KeyFrame, side: int) -> Part | None:
    hand = key.hands[side, :, :2]
    if not np.isfinite(hand).all():
        return None
    bones = [shapely.LineString(hand[[0, *finger]]) for finger in FINGERS.values()]
    shape = shapely.union_all([*bones, shapely.MultiPoint(hand[list(PALM)]).convex_hull])
    shape = shape.buffer(0.03 * key.shoulder_width)
    outline = Line(np.array(shape.exterior.segmentize(3).coords), closed=True)
    return Part(
        f"{SIDE_NAMES[side]} hand", shape, (outline,), (Region(shape, "skin", (220, 180, 150)),)
    )
