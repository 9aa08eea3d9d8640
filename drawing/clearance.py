"""A little white round each hand, so that no line behind it reads as part of a finger.

Lines are sampled at each pixel.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from .hidden import outside
from .overlay import Placed
from .strokes import PenLine, free_ends
from .tidy import FINE, forearms

_MOUTH = np.radians(100)  # the widest opening of a C, seen from within
# In pen widths.
_GAP, _TRIM = 1.7, 4.0  # the white, and the most that a line's end gives up for it
_STUMP, _DASH = 3.0, 9.0  # the least that may be left of a joined line, and of a free one
_TICK = 5.0  # and of a line of the body, once what it joined is gone
_BETWEEN = 12.0  # a shorter line from hand to hand reads as one more finger
_ON_HAND, _ON_ARM = 18.0, 12.0  # a shorter crease seems to grow there


def cleared(
    lines: list[tuple[Placed, PenLine]], stack: Sequence[Placed], outline: float, pen: float
) -> list[tuple[Placed, PenLine]]:
    """The lines of body, upper arms and hair, stopped short of the nearer hands.

    Strands stop for any hand. Contours meet a bold one, or it would float and the figure be open,
    and stop only for a start hand. A collar and the hair's outline meet that too, or they would
    look unfinished.
    """
    arms = forearms(stack)

    @cache
    def halo(hand: Placed) -> BaseGeometry:
        shape = hand.part.silhouette.buffer(0).simplify(0.5)
        if forearm := arms.get((hand.side, hand.light)):
            shape -= forearm.part.silhouette.buffer(1, quad_segs=1)  # it includes the wrist
        return shape.buffer(_GAP * pen, quad_segs=3)

    seams = [n.points[[0, -1]] for p, n in lines if p.part.name == "body" and n.width < outline]
    left = []
    for (placed, line), free in zip(lines, free_ends([line for _, line in lines]), strict=True):
        points, is_outline = line.points, line.width >= outline
        behind = placed.is_body_or_arm or placed.part.name == "hair"
        if not behind or placed.light or placed in arms.values():
            left.append((placed, line))
            continue
        nearer = [
            p for p in stack[stack.index(placed) :] if p.is_hand or p is arms.get((p.side, False))
        ]
        ends = [_touched(nearer, points[end], pen) for end in (0, -1)]
        hands = [[limb for limb in end if limb.is_hand] for end in ends]
        crooked = placed.is_limb and all(ends) and any(hands)  # as from a thumb to the wrist
        bridges = placed.is_body_or_arm and is_outline and (all(hands) or crooked)
        if bridges and len(points) < _BETWEEN * pen and not _bears(points, seams, pen):
            continue
        middle = points[len(points) // 2]
        is_strand = placed.part.name == "hair" and line.width < FINE * outline
        is_seam = placed.part.name == "body" and not is_outline
        if is_strand and any(_held(middle, hand) for hand in {*hands[0], *hands[1]}):
            continue
        crease = placed.is_limb and free.any() and any(ends)
        if crease and len(points) < (_ON_HAND if any(hands) else _ON_ARM) * pen:
            continue
        if bool(hands[0]) != bool(hands[1]):  # a line that gave up both ends would be adrift
            way = 1 if hands[0] else -1
            tip = points[::way][: int(_TRIM * pen)]
            clear = np.ones(len(tip), bool)
            for hand in hands[0] + hands[1]:
                if is_strand or (hand.light and placed.is_body_or_arm and not is_seam):
                    clear &= outside(tip, halo(hand))
            if cut := int(np.append(clear, True).argmax()):
                points = points[::way][cut:][::way]
                if len(points) < max((_DASH if free.any() else _STUMP) * pen, 2):
                    continue
        left.append((placed, replace(line, points=points)))
    return [
        (placed, line)
        for (placed, line), free in zip(left, free_ends([line for _, line in left]), strict=True)
        if placed.part.name != "body" or not free.any() or len(line.points) > _TICK * pen
    ]


def _bears(points: np.ndarray, ends: Sequence[np.ndarray], pen: float) -> bool:
    """Whether one of the ends rests on the line, and would dangle without it."""
    tips = shapely.points(np.reshape(ends, (-1, 2)))
    return bool(shapely.dwithin(shapely.LineString(points), tips, pen / 2).any())


def _held(point: np.ndarray, hand: Placed) -> bool:
    """Whether the point lies in a C or a ring, with the hand on nearly every side of it."""
    rim = shapely.get_coordinates(hand.part.silhouette.segmentize(4))
    ways = np.sort(np.angle((rim - point) @ (1, 1j)))
    return bool(np.diff(ways, append=ways[0] + 2 * np.pi).max() < _MOUTH)


def _touched(limbs: Sequence[Placed], point: np.ndarray, pen: float) -> list[Placed]:
    end = shapely.Point(point)
    return [limb for limb in limbs if shapely.dwithin(limb.part.silhouette, end, pen)]
