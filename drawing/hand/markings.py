"""Nails and creases, which tell the back of a hand from its palm."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from ...signing.hand.flesh import RADII
from ...signing.hand.model import FLEX, hand_model
from ..curves import length, unit
from ..figure import Line
from ..hidden import visible_runs
from ..pen import within
from .pieces import PALM, Pieces
from .strokes import smooth

_SWEEP = np.linspace(-1, 1, 16)[:, None]
_TURN = np.linspace(0, 2 * np.pi, 28, endpoint=False)[:, None]
_NAIL = [np.sign(wave) * np.abs(wave) ** 0.75 for wave in (np.cos(_TURN), np.sin(_TURN))]
_FOLDED = 1.0  # radians at a joint whose crease is lost in the fold


def markings(pieces: Pieces) -> Iterator[Line]:
    fit = pieces.fit
    ways = unit(pieces.bones)
    backs = hand_model().backs(fit.parameters).reshape(15, 3) @ fit.rotation.T
    backs = unit(backs - (backs * ways).sum(axis=1, keepdims=True) * ways)
    for digit in range(5):
        yield from _nail(pieces, 3 * digit + 2, ways, backs)
        for piece in range(3 * digit + (1 if digit else 2), 3 * digit + 3):
            yield from _crease(pieces, piece, ways, backs)
    if fit.rotation[2, 2] < -0.28:
        for points in hand_model().palm_creases(pieces.skin)[..., :2]:
            clear = ~(pieces.inside(points, 0.02) & (pieces.lead[:, PALM] > 0.03))[:, 1:].any(1)
            for run in visible_runs(smooth(points, False, 1), clear, 0.4 * length(points)):
                yield Line(run, 0.42, detail=1)


def clefts(pieces: Pieces, shape: BaseGeometry, drawn: Sequence[Line]) -> Iterator[Line]:
    """Between the knuckles of fingers that bend away, where no line is `drawn` yet. Without them
    the back of a fist is a lump."""
    fit = pieces.fit
    if fit.rotation[2, 2] < 0.45:
        return
    taken = np.concatenate([fit.joints[:1, :2], *(line.points[::3] for line in drawn)])
    knuckles, bones = pieces.heads[3::3, :2], pieces.bones[3::3]
    for pair in (slice(first, first + 2) for first in range(3)):
        if unit(bones[pair])[:, 2].max() < 0.6:
            continue
        middle = knuckles[pair].mean(axis=0)
        way = unit(unit(middle - fit.joints[0, :2]) + unit(bones[pair].mean(axis=0))[:2])
        points = middle + fit.unit * np.linspace(-0.1, 0.35, 46)[:, None] * way
        points = points[: np.argmin(np.r_[within(shape, points), False])][-20:]
        if len(points) > 12 and cdist(points, taken).min() > 0.12 * fit.unit:
            yield Line(points, 0.5)


def _nail(pieces: Pieces, piece: int, ways: np.ndarray, backs: np.ndarray) -> Iterator[Line]:
    """Whole or not at all. It is turned a little to the viewer, since a sliver would print as a
    blot, and left out at a finger's end-on tip, where it would float."""
    way, back = ways[piece], backs[piece]
    radius = RADII[piece // 3, 3] * pieces.fit.unit
    if back[2] > -0.3 or (way[2] > 0 and back[2] > -0.55):
        return
    back = unit(back - (0, 0, 0.5))
    along = unit(way - (way @ back) * back)
    centre = pieces.heads[piece] + pieces.bones[piece] + radius * (0.5 * back - 0.15 * way)
    points = centre + radius * (0.8 * _NAIL[0] * along + 0.56 * _NAIL[1] * np.cross(along, back))
    if not pieces.covered(points[:, :2], piece, -0.025).any():
        yield Line(points[:, :2], 0.42, closed=True)


def _crease(pieces: Pieces, piece: int, ways: np.ndarray, backs: np.ndarray) -> Iterator[Line]:
    """At the joint that this phalanx turns on: a crease on the palm's side, or a knuckle."""
    way, back = (unit(one[piece] + one[piece - 1]) for one in (ways, backs))
    radius = RADII[piece // 3, piece % 3] * pieces.fit.unit
    seen = np.linalg.norm(pieces.bones[piece - 1 : piece + 1, :2], axis=1).min()
    if seen < 1.3 * radius:
        return
    points = pieces.heads[piece] + 0.55 * radius * _SWEEP * np.cross(way, back)
    if back[2] > 0.75 and pieces.fit.parameters[FLEX][piece] < _FOLDED:
        line = Line((points - 0.8 * radius * back)[:, :2], 0.36, detail=1)
    elif back[2] < -0.6:
        points = points + radius * (0.8 * back + 0.2 * (1 - _SWEEP**2) * way)
        middle = piece % 3 == 1
        line = Line(points[:, :2], 0.36 if middle else 0.3, detail=1 if middle else 2)
    else:
        return
    if not (pieces.covered(line.points, piece) | pieces.covered(line.points, piece - 1)).any():
        yield line
