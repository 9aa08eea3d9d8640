"""Nails, which tell the back of a digit from its pad, and its tip from a knuckle."""

from collections.abc import Iterator

import numpy as np
from shapely.geometry.base import BaseGeometry

from ..curves import perpendicular, unit
from ..figure import Line
from ..pen import kept, within
from .pieces import GIRTHS, Pieces

_WEIGHT = 0.35
# Lengths in radii of the fingertip, and points as (toward the tip, toward the nail's side).
_TURN = np.linspace(0, 2 * np.pi, 28, endpoint=False)
_WAVES = np.c_[np.cos(_TURN), np.sin(_TURN)]
_WHOLE = np.sign(_WAVES) * np.abs(_WAVES) ** 0.75 * (0.84, 0.55)
_ROOM = 0.62  # how far a whole nail may reach from the bone
_QUARTER, _ONWARD = np.linspace(0, np.pi / 2, 14), np.linspace(0, 1, 14)[1:]
_PROFILE = np.r_[
    np.c_[-0.35 - 0.6 * np.cos(_QUARTER), 1 - 0.75 * np.sin(_QUARTER)],
    np.c_[-0.35 + 1.25 * _ONWARD, 0.25 + 0.15 * _ONWARD**2],
]
_TURNED_AWAY = 0.8, 0.45  # how far a thumb's nail may face away and still show, and a finger's
_END_ON = 0.8  # the share of a last bone that lies in depth


def nails(pieces: Pieces, shape: BaseGeometry) -> Iterator[Line]:
    """Fingers that point the same way all have a whole nail, or none has. A thumb that stands free
    has one from the side too, or it would be a stump. Other digits that are seen from the side
    have half a nail, which is cut off by the outline of the hand's `shape`."""
    ways, backs = unit(pieces.bones[2::3]), pieces.backs[2::3]
    facing = -backs[:, 2] - np.interp(ways[:, 2], (-0.1, 0.1), (0.3, 0.55))
    aside, facing[0] = facing[0] < 0, facing[0] + 0.5
    alike = ways @ ways.T > 0.5
    alike[0, 1:] = alike[1:, 0] = False
    for digit, shows in enumerate((alike @ facing > 0) & (facing > -0.45)):
        piece, way, back = 3 * digit + 2, ways[digit], backs[digit]
        tip = (pieces.heads[piece] + pieces.bones[piece])[:2]
        radius = GIRTHS[digit, 3] * pieces.fit.unit
        points = tip + radius * _whole(way, back, -pieces.bones[piece, :2] / radius)
        margin = 0.05 if aside and not digit else -0.015
        if shows and not pieces.covered(points, piece, margin).any():
            yield Line(points, _WEIGHT, closed=True)
        elif _in_profile(digit, way, back) and 3 * digit not in pieces.crooks:
            ahead = unit(way[:2])
            up = perpendicular(ahead) * np.sign(perpendicular(ahead) @ back[:2])
            points = tip + radius * _PROFILE @ (ahead, up)
            if not pieces.covered(points[3:-3], piece, -0.01).any():
                yield from kept(points, within(shape, points), radius, _WEIGHT, 1)


def _whole(way: np.ndarray, back: np.ndarray, stem: np.ndarray) -> np.ndarray:
    """It keeps clear of the outline, on which it would print as a blot."""
    back = unit(back - (0, 0, 0.7))
    along = unit(way - (way @ back) * back)
    nail = (_WHOLE @ (along, np.cross(along, back)) + 0.4 * back - 0.15 * way)[:, :2]
    for _ in range(3):
        off = nail - np.clip(nail @ stem / (stem @ stem + 1e-9), 0, 1)[:, None] * stem
        out = off[np.linalg.norm(off, axis=1).argmax()]
        nail -= unit(out) * max(np.linalg.norm(out) - _ROOM, 0) * 0.8
    return nail


def _in_profile(digit: int, way: np.ndarray, back: np.ndarray) -> bool:
    return bool(back[2] < _TURNED_AWAY[digit > 0] and abs(way[2]) < _END_ON)
