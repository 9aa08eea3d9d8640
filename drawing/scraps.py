"""What hiding leaves that should not be printed: doubled outlines, ticks, dashes and slivers.

Lines are sampled at each pixel.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.ndimage import binary_dilation, find_objects, label
from scipy.spatial import KDTree
from shapely.geometry.base import BaseGeometry

from .curves import length, resample, spread
from .hidden import outside
from .joints import bent
from .strokes import PenLine, free_ends

# In pen widths.
_CLOSE = 2.1  # lines nearer than this print as one thick line with a white thread in it
_ALONGSIDE = 7.0  # for longer than this; a line that only crosses is near for less
_SLIVER = 3.4  # a line that never gets further from others adds nothing to them
_BUMP = 1.4  # and a short one that stays this near only thickens them
_TICK, _DASH = 6.0, 11.0  # the shortest line with one free end, and with two
_SPECK, _ADRIFT = 2.0, 8.0  # the least that may show beside a mark, joined and not
_CREASE = 16.0  # and of the tip of a crease


def merged(run: np.ndarray, drawn: KDTree, pen: float, bend: float = 1.0) -> list[np.ndarray]:
    """A line without the stretches that would double one already `drawn`.

    What is left bends gently into that line, so the outline has no gap. `bend` scales the
    length over which it does.
    """
    gaps, nearest = drawn.query(run, distance_upper_bound=_SLIVER * pen)
    # Where it passes from beside one line to beside another, it alone links the two.
    beside = drawn.data[np.minimum(nearest, drawn.n - 1)]
    leaps = np.append(np.linalg.norm(np.diff(beside, axis=0), axis=1), 0)
    if max(gaps.max(), leaps.max()) < (_SLIVER if len(run) > _ALONGSIDE * pen else _BUMP) * pen:
        return []
    doubled = np.zeros(len(run), bool)
    for (stretch,) in find_objects(label(gaps < _CLOSE * pen)[0]):
        if stretch.stop - stretch.start > _ALONGSIDE * pen:
            links = leaps[stretch] > _CLOSE * pen
            doubled[stretch] = ~binary_dilation(links, iterations=int(3 * pen) + 1)
    if not doubled.any():
        return [run]
    left = []
    for (stretch,) in find_objects(label(~doubled)[0]):
        first, last = max(stretch.start - 1, 0), min(stretch.stop, len(run) - 1)
        piece = run[first : last + 1]
        for end in (last, first):
            piece = (bent(piece, beside[end], bend * pen) if doubled[end] else piece)[::-1]
        if len(piece) > 2 * pen:
            left.append(resample(piece, 1.0))
    return left


def beside_marks(
    line: PenLine, free: np.ndarray, marks: BaseGeometry, pen: float, creased: bool = False
) -> list[PenLine]:
    """A line without the specks that marks would leave of it. It still runs on under them."""
    shown = outside(line.points, marks)
    if shown.all():
        return [line]
    keep = np.ones(len(shown), bool)
    for (stretch,) in find_objects(label(shown)[0]):
        ends = np.array([stretch.start == 0, stretch.stop == len(shown)])
        shortest = _SPECK if (ends & ~free).any() else _ADRIFT
        if creased and free.any() and not (ends & ~free).any():
            shortest = _CREASE
        keep[stretch] = stretch.stop - stretch.start >= shortest * pen
    pieces = (at for (at,) in find_objects(label(keep)[0]) if shown[at].any())
    return [replace(line, points=line.points[at]) for at in pieces]


def without_scraps(
    lines: Sequence[PenLine], loose: np.ndarray, limbs: np.ndarray, pen: float
) -> list[int]:
    """The lines to keep: not those `loose` ones that are a tick, a dash or a sliver beside `limbs`.

    A short line stays if it joins two others, as a neck joins jaw and collar. One that runs out
    at the drawing's lower edge needs the length of a dash.
    """
    alive = list(range(len(lines)))
    shapes = np.array([shapely.LineString(line.points) for line in lines])
    lowest = np.array([line.points[[0, -1], 1].max() for line in lines])
    long = loose & (shapely.length(shapes) > _CREASE * pen) & free_ends(lines).any(axis=1)
    at_edge = np.abs(lowest - lowest[long].max(initial=-np.inf)) < _CLOSE * pen
    for _ in range(2):  # a scrap may hang on another
        before = alive.copy()
        for index, ends in zip(before, free_ends([lines[i] for i in before]), strict=True):
            if not (loose[index] and ends.any()):
                continue
            points = lines[index].points
            others = shapely.multilinestrings(shapes[[i for i in alive if limbs[i] and i != index]])
            probes = shapely.points(spread(points, 6))
            if length(points) < (_DASH if ends.all() or at_edge[index] else _TICK) * pen or all(
                shapely.dwithin(others, probe, _SLIVER * pen) for probe in probes
            ):
                alive.remove(index)
        if alive == before:
            break
    return alive
