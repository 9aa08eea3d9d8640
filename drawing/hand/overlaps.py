"""The lines within a hand's outline: wherever one of its pieces lies over another."""

from collections.abc import Iterator

import numpy as np
import shapely
from scipy.ndimage import binary_closing

from ..curves import unit
from ..hidden import visible_runs
from ..pen import rim, within
from .pieces import GIRTHS, PALM, Pieces
from .strokes import RESOLUTION, smooth

# Shares of a digit's first bone that lie in the hand.
_ROOT_BACK, _ROOT_PALM, _ROOT_THUMB = 0.25, 0.55, 0.4
_UNFOLDED = 0.8  # the share of each bone that runs along a digit with no fold
_EDGE = 0.006  # palms within which a point lies on a piece's edge


def overlaps(pieces: Pieces) -> Iterator[np.ndarray]:
    """The visible stretches of each digit's own outline, nearest digit first, then the palm's."""
    depths = (pieces.heads + pieces.bones)[:, 2].reshape(5, 3)[:, 1:].mean(axis=1)
    for digit in np.argsort(depths).tolist():
        yield from _digit(pieces, digit)
        yield from (_roll if digit in pieces.rolls else _folds)(pieces, digit)
    yield from _palm(pieces)


def _digit(pieces: Pieces, digit: int) -> Iterator[np.ndarray]:
    own = np.arange(3 * digit, 3 * digit + 3)
    whole = shapely.union_all([pieces.shapes[piece] for piece in own])
    for ring in shapely.get_rings(shapely.get_parts(whole)):
        points = rim(shapely.Polygon(ring), pieces.fit.unit / RESOLUTION)
        on_edge = pieces.inside(points, _EDGE)[:, own]
        nearness = pieces.lead[np.ix_(own, own)].sum(axis=1)
        owner = own[np.where(on_edge, nearness, -np.inf).argmax(axis=1)]
        shown = np.zeros(len(points), bool)
        for piece in own.tolist():
            shown[owner == piece] = _shows(pieces, points[owner == piece], piece)
        shown |= binary_closing(shown, np.ones(4))
        eased = smooth(points[:-1], True, 4.0)
        yield from visible_runs(np.r_[eased, eased[:1]], shown, 0)


def _roll(pieces: Pieces, digit: int) -> Iterator[np.ndarray]:
    """A shut finger's last two bones are outlined on both sides, also over its first."""
    first, step = 3 * digit, pieces.fit.unit / RESOLUTION
    points = rim(pieces.shapes[first + 1] | pieces.shapes[first + 2], step)
    along = pieces.along(points)[:, first + 1]
    hidden = np.where(along < 1, *(pieces.covered(points, first + bone) for bone in (1, 2)))
    hidden |= pieces.inside(points, -_EDGE)[:, first] & (along < 0.25)
    yield from visible_runs(points, ~hidden & (along > 0.1), 0)


def _folds(pieces: Pieces, digit: int) -> Iterator[np.ndarray]:
    """Where a curled digit lies over itself."""
    own, size = range(3 * digit, 3 * digit + 3), pieces.fit.unit
    bones = pieces.bones[own]
    if (unit(bones)[:, :2] @ unit(bones.sum(axis=0)[:2])).min() > _UNFOLDED:
        return
    for piece in own:
        if piece == 2 and unit(bones[2])[2] < -0.7:
            continue  # a thumb's tip that points at the viewer would be a loose ball
        points = rim(pieces.shapes[piece], size / RESOLUTION)
        inside, along = pieces.inside(points, -_EDGE), pieces.along(points)[:, piece]
        over, under = np.zeros((2, len(points)), bool)
        for other in own:
            ahead = pieces.lead[piece, other] + 0.04 * np.sign(piece - other) > 0
            if abs(other - piece) == 1:
                joint = max(piece, other)
                away = np.linalg.norm(points - pieces.heads[joint, :2], axis=1) / size
                at_joint = away < 1.25 * GIRTHS[digit, joint % 3]
                at_joint &= (along < 0.8) | (piece != joint)
                under |= inside[:, other] & at_joint
            if other != piece:
                over |= inside[:, other] & ahead
                under |= inside[:, other] & ~ahead
        if (shown := over & ~under).sum() > 0.1 * RESOLUTION:
            yield from visible_runs(points, shown & _shows(pieces, points, piece), 0.1 * size)


def _shows(pieces: Pieces, points: np.ndarray, piece: int) -> np.ndarray:
    shown = ~pieces.covered(points, piece)
    crook = pieces.crooks.get(piece // 3 * 3)
    if crook and piece % 3 < 2 and pieces.lead[2, piece] < 0:
        shown &= ~within(crook, points)  # the fingertip's line is enough, unless the thumb hides it
    if piece % 3 and piece != 1:
        return shown
    inside, along = pieces.inside(points), pieces.along(points)[:, piece]
    root = np.interp(pieces.fit.rotation[2, 2], (-0.5, 0.3), (_ROOT_PALM, _ROOT_BACK))
    if piece == 0:
        return shown & ~(inside[:, PALM] & ((along < _ROOT_THUMB) | (pieces.lead[0, PALM] < 0.1)))
    if piece == 1:
        return shown & ~(inside[:, PALM] & (along < 0.2) & (pieces.lead[0, PALM] < 0.1))
    beside = [
        other for other in (3, 6, 9, 12) if other != piece and pieces.lead[piece, other] < 0.15
    ]
    in_hand = inside[:, [*beside, PALM]].any(axis=1) | (along < 0.1)
    # Over a shut finger, a straight one is outlined from its knuckle, or the two would be one.
    behind = [first for first in pieces.crooks if pieces.lead[piece, first] > 0.15]
    over = inside[:, behind].any(axis=1) & (along > -0.1) & (piece not in pieces.crooks)
    return shown & (over | ~(in_hand & (along < root)))


def _palm(pieces: Pieces) -> Iterator[np.ndarray]:
    points = rim(pieces.shapes[PALM], pieces.fit.unit / RESOLUTION)
    inside, along = pieces.inside(points, 0.015), pieces.along(points)
    roots = [0, 1, 3, 6, 9, 12]
    growing = inside[:, roots] & ((along[:, roots] < 0.75) | (pieces.lead[PALM, roots] < 0.08))
    # A finger that folds straight away is a knuckle of the hand, with no line across it.
    growing[:, 2:] |= inside[:, roots[2:]] & (unit(pieces.bones[roots[2:]])[:, 2] > 0.85)
    growing[:, 0] = inside[:, 0]
    yield from visible_runs(points, ~growing.any(axis=1) & ~pieces.covered(points, PALM), 0)
