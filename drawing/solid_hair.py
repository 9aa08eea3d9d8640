"""Solid hair behind hands and marks: whole pieces, and no slivers."""

from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from .hidden import uncovered

# In pen widths.
_RIM, _WEB = 1.3, 1.9  # the white round a start pose, and half a gap in it that stays white
_THIN = 1.1  # half the width of a sliver, with the outline that it lies under
_BORDER = 1.3  # the black between a streak and a hand
# And squared.
_BLOT = 1.5  # the least piece
_FRAGMENT = 45.0  # and the least that a mark may cut off
_PATCH = 40.0  # streaks would break a smaller piece into stripes
_FLECK = 1.2  # the least that may be left of a streak


def cut_back(
    mass: BaseGeometry,
    covers: Sequence[BaseGeometry],
    hands: Sequence[BaseGeometry],
    start: Sequence[BaseGeometry],
    marks: BaseGeometry | None,
    pen: float,
) -> tuple[BaseGeometry, BaseGeometry]:
    """The ink that is left, and the area from which the hair's lines must go with it.

    The holes in `mass` are its streaks. It runs right up to `hands` and other `covers`, which stand
    out white against it; but it would swallow the light outline of the `start` pose.
    """
    pieces = [piece for piece in shapely.get_parts(mass) if piece.area]
    whole = uncovered(shapely.union_all([shapely.Polygon(p.exterior) for p in pieces]), covers)
    hands, start = (
        [limb for limb in limbs if shapely.dwithin(whole, limb, _RIM * pen)]
        for limbs in (hands, start)
    )
    if start:
        grown = shapely.union_all(start).simplify(0.3).buffer((_RIM + _WEB) * pen, quad_segs=4)
        hands.append(grown.buffer(-_WEB * pen, quad_segs=4))
    left = bare = uncovered(whole, hands)
    if hands:
        parts = shapely.get_parts(bare)
        thin = shapely.is_empty(shapely.buffer(parts, -_THIN * pen, quad_segs=2))
        cut = shapely.dwithin(parts, shapely.geometrycollections(hands), 0.1)
        left = shapely.union_all(parts[~(thin & cut)])
    if marks is not None and marks.intersects(left):
        shown = shapely.get_parts(left - marks)
        cut_off = (shapely.area(shown) < _FRAGMENT * pen**2) & shapely.dwithin(shown, marks, 0.1)
        if cut_off.any() and not cut_off.all():
            left -= shapely.union_all(shown[cut_off]).buffer(pen)
    streaks = [shapely.Polygon(hole) for piece in pieces for hole in piece.interiors]
    lost = shapely.Polygon()
    if left is not whole:
        lost = (whole - left.buffer(0.1, quad_segs=1)).buffer(0.6 * pen, quad_segs=2)
        room = _larger(left, _PATCH * pen**2) - lost.buffer((_BORDER - 0.6) * pen, quad_segs=2)
        streaks = [s if room.contains(s) else _larger(s & room, _FLECK * pen**2) for s in streaks]
    return _larger(left - shapely.union_all(streaks), _BLOT * pen**2), lost


def _larger(area: BaseGeometry, least: float) -> BaseGeometry:
    return shapely.MultiPolygon([piece for piece in shapely.get_parts(area) if piece.area > least])
