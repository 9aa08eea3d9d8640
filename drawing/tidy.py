"""Which lines of a stack are mended after hiding, and against which others."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely.geometry.base import BaseGeometry

from .joints import met, spliced, under_marks
from .overlay import Placed
from .scraps import merged, without_scraps
from .strokes import PenLine, free_ends

Run = tuple[np.ndarray, float]  # a visible stretch of a line, and its weight

_CONTOUR = 0.7  # the weight above which a line is an outline


def undoubled(stack: Sequence[Placed], runs: list[list[Run]], pen: float) -> list[list[Run]]:
    """Where an outline of body or arm runs close beside a nearer one, the nearer serves both."""
    runs = list(runs)
    for index, placed in reversed(list(enumerate(stack))):
        if not placed.is_body_or_arm:
            continue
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
    return runs


def tidied(
    lines: list[tuple[Placed, PenLine]], stack: Sequence[Placed], marks: BaseGeometry, pen: float
) -> list[tuple[Placed, PenLine]]:
    """Hands and head are left as they are: their short, free lines are all meant."""
    owners = [placed for placed, _ in lines]
    loose = np.array([placed.is_body_or_arm for placed in owners])
    if not loose.any():
        return lines
    drawn = spliced([line for _, line in lines], loose, pen)
    free = free_ends(drawn) & loose[:, None]
    tips = shapely.points(np.array([line.points[[0, -1]] for line in drawn]))
    meant = free & ~free[:, ::-1] & shapely.dwithin(_crease_ends(stack), tips, 0.5)
    bold = np.array([not placed.light for placed in owners])[:, None]  # a start arm fades out
    drawn = met(drawn, free & bold & ~meant, pen)
    drawn = under_marks(drawn, free_ends(drawn) & free & bold, marks, pen)
    limbs = np.array([placed.is_limb for placed in owners])
    left = without_scraps(drawn, loose & ~meant.any(axis=1), limbs, pen)
    return [(owners[index], drawn[index]) for index in left]


def _crease_ends(stack: Sequence[Placed]) -> BaseGeometry:
    """Where the forearms' outlines are meant to run out, in the crook of the elbow."""
    forearms = {(p.side, p.light): p.part for p in stack if p.is_limb and not p.is_hand}
    ends = [line.points[[0, -1]] for part in forearms.values() for line in part.lines]
    return shapely.MultiPoint(np.reshape(ends, (-1, 2)))
