"""Nails and creases, which tell the back of a hand from its palm."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from ...signing.hand.model import FLEX, hand_model
from ..curves import length, perpendicular, unit
from ..figure import Line
from ..hidden import visible_runs
from ..pen import within
from .pieces import GIRTHS, PALM, Pieces
from .strokes import smooth

_SWEEP = np.linspace(-1, 1, 16)[:, None]
_TURN = np.linspace(0, 2 * np.pi, 28, endpoint=False)[:, None]
_NAIL = [np.sign(wave) * np.abs(wave) ** 0.75 for wave in (np.cos(_TURN), np.sin(_TURN))]
_NAIL_ROOM = 0.58  # the share of a fingertip's radius that its nail may reach
_FOLDED = 1.0  # radians at a joint whose crease is lost in the fold


def markings(pieces: Pieces) -> Iterator[Line]:
    fit = pieces.fit
    ways = unit(pieces.bones)
    backs = hand_model().backs(fit.parameters).reshape(15, 3) @ fit.rotation.T
    backs = unit(backs - (backs * ways).sum(axis=1, keepdims=True) * ways)
    yield from _knuckles(pieces, backs)
    yield from _nails(pieces, ways[2::3], backs[2::3])
    for digit in range(5):
        for piece in range(3 * digit + (1 if digit else 2), 3 * digit + 3):
            yield from _crease(pieces, piece, ways, backs)
    if fit.rotation[2, 2] < -0.28:
        yield from _palm_creases(pieces)


def _palm_creases(pieces: Pieces) -> Iterator[Line]:
    """Not those that are mostly hidden or foreshortened, which would pass for stray lines."""
    for crease in hand_model().palm_creases(pieces.skin):
        points = smooth(crease[:, :2], False, 2)
        clear = ~(pieces.inside(points, 0.04) & (pieces.lead[:, PALM] > 0.03))[:, 1:].any(1)
        whole = np.linalg.norm(crease[-1] - crease[0])
        for run in visible_runs(points, clear, 0):
            if length(run) > 0.62 * whole:
                yield Line(run, 0.4, detail=1)


def clefts(pieces: Pieces, shape: BaseGeometry, drawn: Sequence[Line]) -> Iterator[Line]:
    """Between the knuckles of fingers that bend away, where no line is `drawn` yet. Without them
    the back of a fist is a lump."""
    fit = pieces.fit
    if fit.rotation[2, 2] < 0.45:
        return
    taken = np.concatenate([fit.joints[:1, :2], *(line.points[::3] for line in drawn)])
    knuckles, bones = pieces.heads[3::3, :2], pieces.bones[3::3]
    raised = [first + 1 for first in range(3, PALM, 3) if first not in pieces.crooks]
    for pair in (slice(first, first + 2) for first in range(3)):
        if unit(bones[pair])[:, 2].max() < 0.6:
            continue
        middle = knuckles[pair].mean(axis=0)
        way = unit(unit(middle - fit.joints[0, :2]) + unit(bones[pair].mean(axis=0))[:2])
        points = middle + fit.unit * np.linspace(-0.1, 0.35, 46)[:, None] * way
        points = points[: np.argmin(np.r_[within(shape, points), False])]
        points = points[-20:]
        if pieces.inside(points, -0.03)[:, raised].any():
            continue  # it misses the notch, and runs up the raised finger
        if len(points) > 12 and cdist(points, taken).min() > 0.12 * fit.unit:
            yield Line(points, 0.5)


def _knuckles(pieces: Pieces, backs: np.ndarray) -> list[Line]:
    """A row of arcs where the fingers begin, without which they would be toes."""
    fit, arcs = pieces.fit, []
    seen = np.linalg.norm(pieces.bones[3::3, :2], axis=1) / fit.unit
    away = unit(pieces.bones[3::3])[:, 2] > 0.6  # then `clefts` mark them
    if np.hypot(*fit.rotation[:2, 0]) < 0.65 or (away & (seen < 0.3)).sum() > 1:
        return []
    for piece in range(3, PALM, 3):
        back = unit(backs[piece] - fit.rotation[:, 2])
        way = unit(np.cross(back, fit.rotation[:, 0]))
        way *= np.sign(way @ (fit.rotation[:, 1] + unit(pieces.bones[piece])))
        radius = GIRTHS[piece // 3, 0] * fit.unit
        ahead = unit(way[:2])
        points = (pieces.heads[piece] + 0.7 * radius * back)[:2] + radius * (
            0.56 * _SWEEP * perpendicular(ahead) + 0.3 * (_SWEEP**2 - 1) * ahead
        )
        over = pieces.inside(points, 0.02) & (pieces.lead[:, piece] > 0.06)
        over[:, [0, 3, 6, 9, 12, PALM]] = False
        if back[2] < -0.3 and not over.any():
            arcs.append(Line(points, 0.38, detail=1))
    return arcs if len(arcs) > 2 else []


def _nails(pieces: Pieces, ways: np.ndarray, backs: np.ndarray) -> Iterator[Line]:
    """Each is whole and clear of the outline, on which it would print as a blot. Fingers that
    point the same way all have one, or none has. A thumb that stands free has one in profile too,
    or it would be a stump."""
    facing = -backs[:, 2] - np.interp(ways[:, 2], (-0.1, 0.1), (0.3, 0.55))
    profile, facing[0] = facing[0] < 0, facing[0] + 0.5
    alike = ways @ ways.T > 0.5
    alike[0, 1:] = alike[1:, 0] = False
    for digit in np.flatnonzero((alike @ facing > 0) & (facing > -0.45)).tolist():
        piece, radius = 3 * digit + 2, GIRTHS[digit, 3] * pieces.fit.unit
        back = unit(backs[digit] - (0, 0, 0.7))
        along = unit(ways[digit] - (ways[digit] @ back) * back)
        nail = (0.74 * _NAIL[0] * along + 0.5 * _NAIL[1] * np.cross(along, back))[:, :2]
        nail += (0.4 * back - 0.15 * ways[digit])[:2]
        stem = -pieces.bones[piece, :2] / radius
        for _ in range(3):
            off = nail - np.clip(nail @ stem / (stem @ stem + 1e-9), 0, 1)[:, None] * stem
            out = off[np.linalg.norm(off, axis=1).argmax()]
            nail -= unit(out) * max(np.linalg.norm(out) - _NAIL_ROOM, 0) * 0.8
        points = (pieces.heads[piece] + pieces.bones[piece])[:2] + radius * nail
        if not pieces.covered(points, piece, 0.05 if profile and not digit else -0.015).any():
            yield Line(points, 0.35, closed=True)


def _crease(pieces: Pieces, piece: int, ways: np.ndarray, backs: np.ndarray) -> Iterator[Line]:
    """At the joint that this phalanx turns on: a crease on the palm's side, or a knuckle."""
    way, back = (unit(one[piece] + one[piece - 1]) for one in (ways, backs))
    radius = GIRTHS[piece // 3, piece % 3] * pieces.fit.unit
    seen = np.linalg.norm(pieces.bones[piece - 1 : piece + 1, :2], axis=1).min()
    if seen < 1.3 * radius or (piece == 2 and pieces.covered(pieces.fit.joints[4:5, :2], 2)[0]):
        return  # on a thumb whose tip is hidden, it would be a loose tick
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
