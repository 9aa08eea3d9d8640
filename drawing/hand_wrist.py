"""Joining a hand to its forearm, so that one outline runs through the wrist."""

from dataclasses import replace

import numpy as np
import shapely

from ..signing.keyframe import KeyFrame
from ..signing.landmarks import WRIST
from .body_pen import kept, rim, within
from .figure import Line, Part, Region

# In shoulder widths.
_ZONE = 0.125  # round the wrist, where the joint outline replaces the two separate ones
_FILLET = 0.11  # the radius that hollows are filled to
_ROUNDING = 0.035  # and that corners are worn down to


def weld(forearm: Part, hand: Part, key: KeyFrame, side: int) -> tuple[Part, Part]:
    unit = key.shoulder_width
    wrist = key.hands[side, 0, :2]
    wrist = wrist if np.isfinite(wrist).all() else key.pose[WRIST[side], :2]
    skin = [region for region in forearm.regions if region.material == "skin"]
    bare = shapely.union_all([region.shape for region in skin])
    sleeve = shapely.union_all([r.shape for r in forearm.regions if r.material == "cloth"])
    zone = shapely.Point(wrist).buffer(_ZONE * unit)
    both = shapely.union_all([bare, hand.silhouette])
    if bare.is_empty or not zone.intersects(bare):
        return forearm, hand

    # Smooth fully at the wrist and not at all from the zone's rim on.
    near = both.intersection(zone.buffer(2 * _FILLET * unit))
    smoothed = near.buffer(_FILLET * unit).buffer(-(_FILLET + _ROUNDING) * unit)
    target = smoothed.buffer(_ROUNDING * unit).boundary
    seams = []
    for polygon in shapely.get_parts(both) if not target.is_empty else ():
        points = rim(polygon, 1.5)
        share = np.clip(2.2 * (1 - np.linalg.norm(points - wrist, axis=1) / (_ZONE * unit)), 0, 1)
        inside = share > 0
        moves = shapely.shortest_line(shapely.points(points[inside]), target)
        pull = (share**2 * (3 - 2 * share))[inside, None]
        points[inside] += pull * (shapely.get_coordinates(moves)[1::2] - points[inside])
        seams.append((points, inside))
    if not seams:
        return forearm, hand

    joint = shapely.union_all([shapely.Polygon(points).buffer(0) for points, _ in seams])
    patch = joint.intersection(zone).difference(sleeve)
    covered = sleeve.difference(hand.silhouette).buffer(-0.5)
    bridges = [
        line
        for points, inside in seams
        for line in kept(
            points,
            (inside | np.roll(inside, 2) | np.roll(inside, -2)) & ~within(covered, points),
            3,
            0.9,
            0,
        )
    ]
    on_outline = both.boundary.buffer(1.5).intersection(zone)
    shape = shapely.union_all(
        [hand.silhouette.difference(zone), patch, hand.silhouette.intersection(sleeve)]
    )
    return (
        replace(forearm, lines=_outside(forearm.lines, zone.difference(sleeve.buffer(1)))),
        replace(
            hand,
            silhouette=shape,
            lines=(*_outside(hand.lines, on_outline), *bridges),
            regions=(Region(shape, "skin", hand.regions[0].colour),),
        ),
    )


def _outside(lines: tuple[Line, ...], area: shapely.Geometry) -> tuple[Line, ...]:
    result = []
    for line in lines:
        inside = within(area, line.points)
        result += (
            kept(line.points, ~inside, 6, line.weight, line.detail) if inside.any() else [line]
        )
    return tuple(result)
