"""Panel numbers as pen strokes, so that they need no font."""

from collections.abc import Sequence

import numpy as np

from ..curves import through
from ..scene import Layer, Shape
from ..strokes import PenLine, pen_strokes
from ..style import INK

HEIGHT = 46.0
# Each digit's strokes, as points to pass through in a box 6 wide and 10 high.
_SIX = [(5.1, 0.6), (3.2, 0), (0.9, 1.6), (0.1, 5.6), (0.9, 9), (3.1, 10), (5.3, 9), (5.9, 6.9)]
_SIX += [(5.2, 4.8), (3.1, 3.9), (1.2, 4.7), (0.15, 6.4)]
_DIGITS: tuple[Sequence[Sequence[tuple[float, float]]], ...] = (
    [[(3, 0), (0.8, 1.4), (0, 5), (0.8, 8.6), (3, 10), (5.2, 8.6), (6, 5), (5.2, 1.4), (3, 0)]],
    [[(1.1, 2), (3.7, 0)], [(3.7, 0), (3.7, 10)]],
    [[(0.4, 1.7), (1.4, 0.4), (3, 0), (4.9, 0.7), (5.5, 2.7), (4.3, 5.4), (0.2, 10)],
     [(0.2, 10), (5.9, 10)]],
    [[(0.5, 1), (2.9, 0), (4.8, 0.7), (5.3, 2.4), (4.5, 4), (2.3, 4.7)],
     [(2.3, 4.7), (4.8, 5.4), (5.8, 7.3), (5, 9.2), (2.8, 10), (0.2, 9)]],
    [[(4.6, 0), (0, 7.2)], [(0, 7.2), (6.2, 7.2)], [(4.6, 0), (4.6, 10)]],
    [[(5.3, 0), (1.1, 0)], [(1.1, 0), (0.7, 4.4)],
     [(0.7, 4.4), (3, 3.9), (5.1, 4.8), (5.8, 6.9), (5, 9.1), (2.7, 10), (0.3, 9.2)]],
    [_SIX],
    [[(0.1, 0), (5.9, 0)], [(5.9, 0), (2, 10)]],
    [[(3, 4.6), (0.7, 2.4), (1.4, 0.6), (3, 0), (4.6, 0.6), (5.3, 2.4), (3, 4.6), (0.2, 7.3),
      (1, 9.3), (3, 10), (5, 9.3), (5.8, 7.3), (3, 4.6)]],
    [[(6 - x, 10 - y) for x, y in _SIX]],
)  # fmt: skip


def numbers_layer(places: list[tuple[int, float, float]]) -> Layer:
    """Each number with its top left corner at (x, y)."""
    shapes = []
    for number, x, y in places:
        lines = [
            PenLine(through(np.add(stroke, (8.5 * i, 0)) * HEIGHT / 10 + (x, y)), 6.5, INK)
            for i, digit in enumerate(str(number))
            for stroke in _DIGITS[int(digit)]
        ]
        paths = (path for stroke in pen_strokes(lines, taper=False) for path in stroke.paths)
        shapes.append(Shape(tuple(paths), None, INK, lines[0].width))
    return Layer("Numbers", tuple(shapes))
