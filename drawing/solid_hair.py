"""Solid hair behind hands and marks: whole pieces with a white rim, and no slivers."""

from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

_FRAMED = 0.7  # a share of a patch's outline
# In pen widths.
_RIM, _WEB = 1.3, 1.9  # the white between a hand and the hair, and half a gap that stays white
_THIN = 0.9  # half the width of a sliver
_BORDER = 1.8  # the black between a streak and the rim
# And squared.
_BLOT, _FRAGMENT = 14.0, 45.0  # the least piece that hands may leave, and that a mark may cut off
_PATCH = 170.0  # streaks would break a smaller piece into stripes
_FLECK = 3.0  # the least that may be left of a streak


def cut_back(
    mass: BaseGeometry, limbs: Sequence[BaseGeometry], marks: BaseGeometry | None, pen: float
) -> tuple[BaseGeometry, BaseGeometry]:
    """The ink that is left, and the area from which the hair's lines must go with it.

    The holes in `mass` are its streaks. It would swallow the outlines of `limbs`.
    """
    pieces = [piece for piece in shapely.get_parts(mass) if piece.area]
    whole = shapely.union_all([shapely.Polygon(piece.exterior) for piece in pieces])
    near = [limb for limb in limbs if shapely.dwithin(whole, limb, _RIM * pen)]
    left, gone = whole, shapely.Polygon()
    if near:
        grown = shapely.union_all(near).simplify(0.3).buffer((_RIM + _WEB) * pen, quad_segs=4)
        gone = grown.buffer(-_WEB * pen, quad_segs=4)
        left = whole - gone
        stout = left.buffer(-_THIN * pen, quad_segs=2).buffer(1.3 * _THIN * pen, quad_segs=3)
        kept = shapely.get_parts(_larger(left - (grown - stout), _BLOT * pen**2))
        left = shapely.MultiPolygon([piece for piece in kept if not _adrift(piece, grown, pen)])
    if marks is not None and marks.intersects(left):
        shown = shapely.get_parts(left - marks)
        cut_off = (shapely.area(shown) < _FRAGMENT * pen**2) & shapely.dwithin(shown, marks, 0.1)
        if cut_off.any() and not cut_off.all():
            left = _larger(left - shapely.union_all(shown[cut_off]).buffer(pen), _BLOT * pen**2)
    if left is whole:
        return mass, gone
    lost = (whole - left.buffer(0.1, quad_segs=1)).buffer(0.6 * pen, quad_segs=2)
    room = _larger(left, _PATCH * pen**2) - lost.buffer((_BORDER - 0.6) * pen, quad_segs=2)
    streaks = [
        streak if room.contains(streak) else _larger(streak & room, _FLECK * pen**2)
        for piece in pieces
        for streak in map(shapely.Polygon, piece.interiors)
    ]
    return left - shapely.union_all(streaks), gone | lost


def _adrift(piece: BaseGeometry, limbs: BaseGeometry, pen: float) -> bool:
    """A patch that is mostly framed by fingers reads as something held in them."""
    edge = piece.exterior
    return bool(piece.area < _PATCH * pen**2 and (edge & limbs).length > _FRAMED * edge.length)


def _larger(area: BaseGeometry, least: float) -> BaseGeometry:
    return shapely.MultiPolygon([piece for piece in shapely.get_parts(area) if piece.area > least])
