"""Which lines of a stack are mended after hiding, and against which others."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely.geometry.base import BaseGeometry

from .figure import FOLD
from .joints import met, run_on, spliced
from .overlay import Placed
from .scraps import beside_marks, merged, without_scraps
from .strokes import PenLine, free_ends

Run = tuple[np.ndarray, float]  # a visible stretch of a line, and its weight
Inked = list[tuple[Placed, PenLine]]

FINE = 0.55  # the weight below which a line is texture, not a contour
_CONTOUR = 0.7  # the weight above which a line is an outline
_UPPER_ARM = 30.0  # pen widths; less of one is a scrap beside a start arm that fades out


def forearms(stack: Sequence[Placed]) -> dict[tuple[int | None, bool], Placed]:
    """By side, and by whether they belong to the start pose."""
    return {(p.side, p.light): p for p in stack if p.is_limb and not p.is_hand}


def undoubled(stack: Sequence[Placed], runs: list[list[Run]], pen: float) -> list[list[Run]]:
    """Where an outline of body or arm runs close beside a nearer one, the nearer serves both."""
    runs, start_forearms = list(runs), [p for p in forearms(stack).values() if p.light]
    faces = (of_part for p, of_part in zip(stack, runs, strict=True) if p.part.name == "face")
    outlines = [run[::2] for of_face in faces for run, weight in of_face if weight > _CONTOUR]
    jaw = KDTree(np.concatenate(outlines)) if outlines else None
    for index, placed in reversed(list(enumerate(stack))):
        if placed.part.name == "face":
            runs[index] = _beside_hands(placed, runs[index], stack, runs, pen)
        if placed.is_body_or_arm:
            runs[index] = [
                r for r in runs[index] if r[1] != FOLD or _has_room(r[0], placed, stack, pen)
            ]
        if not placed.is_body_or_arm or placed in start_forearms:
            continue
        if placed.light and sum(len(run) for run, _ in runs[index]) < _UPPER_ARM * pen:
            runs[index] = []
        nearer = [
            run[::2]
            for other, of_other in zip(stack[index + 1 :], runs[index + 1 :], strict=True)
            if other.is_limb and other.light == placed.light
            for run, weight in of_other
            if weight > _CONTOUR
        ]
        if nearer:
            drawn = KDTree(np.concatenate(nearer))
            runs[index] = [(r, w) for run, w in runs[index] for r in merged(run, drawn, pen)]
        if jaw is not None and not placed.is_limb:  # a lowered chin rests on the neckline
            runs[index] = [
                (r, w)
                for run, w in runs[index]
                for r in (merged(run, jaw, pen) if w < 1 else [run])
            ]
    return runs


def _has_room(fold: np.ndarray, arm: Placed, stack: Sequence[Placed], pen: float) -> bool:
    """A fold by a hand would be one more finger, and half a fold is a stray line."""
    own = [arm, *(p for p in stack if p.part.name == arm.part.name and not p.light)]
    other = [p for p in stack if p not in own and p.part.name != "body"]
    behind = [p for p in stack[: stack.index(arm)] if p.light and not p.is_hand]
    shapes = [p.part.silhouette for p in other if p not in behind]
    return not arm.light and not shapely.dwithin(shapes, shapely.LineString(fold), 3 * pen).any()


def _beside_hands(
    face: Placed, own: list[Run], stack: Sequence[Placed], runs: list[list[Run]], pen: float
) -> list[Run]:
    """A chin that rests in a hand shares its outline; a long bend into it would make it pointed."""
    outlines = [
        run[::2]
        for hand, of_hand in zip(stack, runs, strict=True)
        if hand.is_hand and not hand.light and hand.part.silhouette.intersects(face.part.silhouette)
        for run, weight in of_hand
        if weight > _CONTOUR
    ]
    if not outlines:
        return own
    drawn = KDTree(np.concatenate(outlines))
    return [
        (r, w) for run, w in own for r in (merged(run, drawn, pen, 0.25) if w > _CONTOUR else [run])
    ]


def tidied(lines: Inked, stack: Sequence[Placed], pen: float) -> Inked:
    """The head, and the lines within a hand, are left as they are: their free ends are meant."""
    owners = [placed for placed, _ in lines]
    loose = np.array([placed.is_body_or_arm for placed in owners])
    if not loose.any():
        return lines
    drawn = spliced([line for _, line in lines], loose, pen)
    open_ends = free_ends(drawn)
    free = open_ends & loose[:, None]
    tips = shapely.points(np.array([line.points[[0, -1]] for line in drawn]))
    meant = free & ~free[:, ::-1] & shapely.dwithin(_crease_ends(stack), tips, 0.5)
    bold = np.array([not placed.light for placed in owners])[:, None]  # a start arm fades out
    drawn = met(drawn, (free & ~meant | open_ends & _hand_outlines(lines)[:, None]) & bold, pen)
    limbs = np.array([placed.is_limb for placed in owners])
    stubs = [p for p in forearms(stack).values() if p.light]  # short, but they go in pairs
    edges = np.array([placed in stubs for placed in owners]) & ~free.all(axis=1)
    left = without_scraps(drawn, loose & ~meant.any(axis=1) & ~edges, limbs, pen)
    return [(owners[index], drawn[index]) for index in left]


def _hand_outlines(lines: Inked) -> np.ndarray:
    widths = np.array(
        [line.width * (placed.is_hand and not placed.light) for placed, line in lines]
    )
    return widths > 0.9 * widths.max(initial=0)


def fingers_closed(runs: list[Run], pen: float) -> list[Run]:
    """A hand's lines, with those that part its fingers meeting the ones that they end by."""
    lines = [shapely.LineString(run) if weight > FINE else None for run, weight in runs]
    closed = list(runs)
    for index, (run, weight) in enumerate(runs):
        if FINE < weight <= _CONTOUR:
            others = shapely.multilinestrings(lines[:index] + lines[index + 1 :])
            closed[index] = run_on(run, others, pen), weight
    return closed


def under_marks(lines: Inked, marks: BaseGeometry, pen: float) -> Inked:
    """Body, arms, jaw and hair leave no specks beside marks, and sleeves no folds under them."""
    left = []
    boldest = max((line.width for placed, line in lines if placed.is_body_or_arm), default=0)
    for (placed, line), free in zip(lines, free_ends([line for _, line in lines]), strict=True):
        is_arm = placed.is_limb and not placed.is_hand
        is_fold = is_arm and not placed.light and line.width < FINE * boldest
        if is_fold and shapely.dwithin(marks, shapely.LineString(line.points), pen):
            continue
        is_jaw = placed.part.name == "face" and line.width >= 0.8 * boldest
        behind = placed.is_body_or_arm or is_jaw or placed.part.name == "hair"
        mended = behind and not placed.light
        pieces = beside_marks(line, free, marks, pen, is_arm) if mended else [line]
        left += [(placed, piece) for piece in pieces]
    return left


def _crease_ends(stack: Sequence[Placed]) -> BaseGeometry:
    """Where the forearms' outlines are meant to run out, in the crook of the elbow."""
    ends = [line.points[[0, -1]] for p in forearms(stack).values() for line in p.part.lines]
    return shapely.MultiPoint(np.reshape(ends, (-1, 2)))
