"""Knuckles, tendons and creases, which tell the back of a hand from its palm."""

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
_FOLDED = 1.0  # radians at a joint whose crease is lost in the fold


def markings(pieces: Pieces) -> Iterator[Line]:
    fit, ways, backs = pieces.fit, unit(pieces.bones), pieces.backs
    yield from _knuckles(pieces, backs)
    for digit in range(5):
        for piece in range(3 * digit + (1 if digit else 2), 3 * digit + 3):
            yield from _crease(pieces, piece, ways, backs)
    if fit.rotation[2, 2] < -0.28:
        yield from _palm_creases(pieces)
    elif fit.rotation[2, 2] > 0.55:
        yield from _tendons(pieces)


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
    if np.hypot(*fit.rotation[:2, 0]) < 0.6:
        return []
    seen = np.linalg.norm(pieces.bones[3::3, :2], axis=1) / fit.unit
    folded = ((unit(pieces.bones[3::3])[:, 2] > 0.6) & (seen < 0.3)).sum() > 1
    # They keep clear of the `clefts` of folded fingers, and of the outline of a fist seen head-on.
    rise = 0.8 if folded else np.interp(fit.rotation[2, 2], (0, 0.4), (-0.45, 0.3))
    for piece in range(3, PALM, 3):
        back = unit(backs[piece] - fit.rotation[:, 2])
        way = unit(np.cross(back, fit.rotation[:, 0]))
        way *= np.sign(way @ (fit.rotation[:, 1] + unit(pieces.bones[piece])))
        radius = GIRTHS[piece // 3, 0] * fit.unit
        ahead = unit(way[:2])
        points = (pieces.heads[piece] + 0.7 * radius * back)[:2] + radius * (
            0.56 * _SWEEP * perpendicular(ahead) + (0.3 * _SWEEP**2 - rise) * ahead
        )
        over = pieces.inside(points) & (pieces.lead[:, piece] > 0.1)
        over[:, [0, 3, 6, 9, 12, PALM]] = False
        if back[2] < -0.2 and not over.any():
            arcs.append(Line(points, 0.38, detail=1))
    return arcs if len(arcs) > 2 else []


def _tendons(pieces: Pieces) -> Iterator[Line]:
    """They fan out over the back of the hand, which would otherwise be a blank mitten."""
    joints = pieces.fit.joints[:, :2]
    for knuckle in joints[5:17:4]:
        root = joints[0] + 0.25 * (knuckle - joints[9])
        points = knuckle + (0.37 + 0.15 * _SWEEP) * (root - knuckle)
        if not (pieces.inside(points) & (pieces.lead[:, PALM] > 0.1))[:, 1:].any():
            yield Line(points, 0.28, detail=1)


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
