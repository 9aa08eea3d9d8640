"""Hair that ends in pointed locks: on the forehead, at the temples and where long hair stops.

A sheet of hair is a function of two numbers: which strand, from 0 to 1 across the sheet, and how
far along that strand, from 0 at the root to 1 at the tip.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..curves import spread
from ..pen import bowed, eased
from .hair_fit import Hair
from .hair_rays import CROWN, FAN, SIDE

Sheet = Callable[[np.ndarray | float, np.ndarray], np.ndarray]


def uneven(count: int) -> np.ndarray:
    """Numbers from 0 to 1 with no pattern to the eye, and the same in every drawing."""
    return (0.618 * np.arange(count) + 0.3) % 1


def cuts(count: int) -> np.ndarray:
    """Where a sheet is split into that many locks of unequal width."""
    edges = np.r_[0, np.cumsum(0.65 + 0.7 * uneven(count))]
    return edges / edges[-1]


def pointed(
    sheet: Sheet, splits: np.ndarray, notches: np.ndarray, lean: np.ndarray | float
) -> np.ndarray:
    """The sheet's end, split at some strands as far up as `notches`, with a tip between each two.

    `lean` runs from -1, for tips beside the earlier split, to 1.
    """
    run, leans, curves = np.linspace(0, 1, 14), np.broadcast_to(lean, len(splits) - 1), []
    for index, (first, last) in enumerate(pairwise(splits)):
        tip = first + (0.5 + 0.45 * leans[index]) * (last - first)
        down, up = (
            sheet(split + (tip - split) * run**1.9, notch + (1 - notch) * run)
            for split, notch in ((first, notches[index]), (last, notches[index + 1]))
        )
        curves += [down, up[-2:0:-1]]
    return np.vstack([*curves, up[0]])


def between(first: np.ndarray, last: np.ndarray) -> Sheet:
    """The sheet whose outermost strands are two curves with as many points."""

    def sheet(strand: np.ndarray | float, along: np.ndarray) -> np.ndarray:
        one, other = _at(first, along), _at(last, along)
        return one + np.asarray(strand)[..., None] * (other - one)

    return sheet


def forelock(hair: Hair, reach: float, sweep: float) -> Sheet:
    """Hair that falls from the crown to `reach` below the hairline, between the temples."""
    rays = np.arange(SIDE + 2, SIDE + FAN - 2)
    line = hair.at(rays, 0.0)
    left, right = temples(hair)
    across = np.linspace(left[0], right[0], 30)
    order = np.argsort(line[:, 0])
    ends = eased(np.column_stack([across, np.interp(across, *line[order].T) + reach]), 3)
    root = hair.at(np.array(CROWN - 6 * np.clip(sweep, -1, 1)), 0.9)

    def sheet(strand: np.ndarray | float, along: np.ndarray) -> np.ndarray:
        end = _at(ends, strand + 0 * along)
        aside = 2 * (strand + 0 * along) - 1
        drop = end[:, 1] - root[1]
        slant = (
            0.42 * sweep * (1 - np.where(aside * sweep > 0, 0.75, 0.45) * aside**2) - 0.04 * aside
        )
        pull = np.column_stack(
            [end[:, 0] - slant * drop, end[:, 1] - (0.6 + 0.33 * aside**2) * drop]
        )
        t = along[:, None]
        return (1 - t) ** 2 * root + 2 * t * (1 - t) * pull + t**2 * end

    return sheet


def temples(hair: Hair) -> np.ndarray:
    """(2, 2): where the hairline turns down toward the ears."""
    return hair.at(temple_rays(hair), 0.0)


def temple_rays(hair: Hair) -> np.ndarray:
    line = replace(hair, slides=None).at(np.arange(SIDE, SIDE + FAN), 0.0)
    middle, half = (line[0, 0] + line[-1, 0]) / 2, (line[-1, 0] - line[0, 0]) / 2
    inside = np.flatnonzero(
        np.abs(line[:, 0] - middle) < (0.78 if hair.lie == "fringe" else 0.86) * half
    )
    return SIDE + (inside[[0, -1]] if len(inside) > 1 else np.array([10, FAN - 11]))


def side_lock(hair: Hair, side: int, top: np.ndarray, tip: np.ndarray, turn: float) -> np.ndarray:
    """The front edge of the hair that runs from a temple to a point before the ear.

    On the side to which the head has a `turn`, up to 1 either way, little of that hair shows.
    """
    if hair.lie == "fringe":  # it frames the eye, and carries on the fringe's curve
        return bowed(top, np.array([tip[0] - 0.1 * side, 0.65 * top[1] + 0.35 * tip[1]]), tip)
    level = hair.at(np.array(CROWN + side * 27), 0.0)[0]
    inmost = side * np.clip(side * level, side * tip[0] - 1.0, side * tip[0] - 0.55)
    inmost += (tip[0] - 0.25 * side - inmost) * max(side * turn, 0)
    return bowed(top, np.array([inmost, 0.55 * top[1] + 0.45 * tip[1]]), tip)


def fall(inner: np.ndarray, outer: np.ndarray, notches: Sequence[float]) -> np.ndarray:
    """The outline of hanging hair, down one edge and up the other, with a tip between notches."""
    sheet = between(spread(inner, 40), spread(outer, 40))
    ends = pointed(sheet, cuts(len(notches) - 1), np.array(notches), -0.6)
    first, last = (np.linspace(0, notch, 24) for notch in (notches[0], notches[-1]))
    return np.vstack([sheet(0.0, first)[:-1], ends, sheet(1.0, last)[-2::-1]])


def _at(curve: np.ndarray, along: np.ndarray) -> np.ndarray:
    known = np.linspace(0, 1, len(curve))
    return np.column_stack([np.interp(along, known, axis) for axis in curve.T])
