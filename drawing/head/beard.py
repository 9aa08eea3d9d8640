"""Moustache and beard, drawn where the lower face is plainly unlike the cheeks above it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from shapely.geometry.base import BaseGeometry

from ...signing.masks_survey import probe
from ..body.study import Study
from ..curves import spread, through
from ..figure import Line, Region
from ..pen import area, bowed, kept, rounded, within
from .brush import ink, swelling
from .mesh import Face

_WHISKER = 0.42
# Each zone lies between two pairs of landmarks, from one share of the way to another.
_LIP = (98, 97), (40, 37), 0.45, 0.75
_CHIN = (91, 17), (176, 152), 0.5, 0.85
_JAW = (58, 136), (61, 61), 0.15, 0.4
_CHEEK = (123, 174), (205, 205), 0.35, 1.0
_Zone = tuple[tuple[int, int], tuple[int, int], float, float]


@dataclass(frozen=True)
class Beard:
    moustache: bool = False
    chin: bool = False
    jaw: bool = False
    colour: tuple[int, int, int] = (0, 0, 0)
    dark: bool = True  # darker than the skin, and not merely greyer


def find_beard(studies: Sequence[Study]) -> Beard:
    """A shadow darkens the skin too, so the thresholds leave stubble undrawn."""
    studies = [study for study in studies if study.face.measured]
    lip, chin, jaw = (_against_cheek(studies, zone) for zone in (_LIP, _CHIN, _JAW))
    # The chin is often in shade, which takes light and colour alike. Hair takes more colour.
    bearded = _bareness(chin, -0.4, 1) < 0.7
    moustache = _bareness(lip, 0.7, 0.6) < (0.72 if bearded else 0.62)
    if not (moustache or bearded):
        return Beard()
    face = studies[-1].face
    zone = face.to_canvas(_grid(face, 1, _LIP if moustache else _CHIN))
    red, green, blue = np.percentile(probe(studies[-1].key.image, zone), 30, axis=0).astype(int)
    full = bearded and _bareness(jaw, 0.7, 0.6) < 0.62
    dark = bool(red + green + blue < 0.85 * sum(studies[-1].seen.skin_colour))
    return Beard(moustache, bearded, full, (int(red), int(green), int(blue)), dark)


def _grid(face: Face, side: int, zone: _Zone) -> np.ndarray:
    ends = (face.marks(side, *pair) for pair in zone[:2])
    start, end = (np.linspace(first, last, 8) for first, last in ends)
    return (start + np.linspace(*zone[2:], 6)[:, None, None] * (end - start)).reshape(-1, 2)


def _bareness(found: list[np.ndarray], of_light: float, of_colour: float) -> float:
    """1 for a zone like the cheek, less for a darker or greyer one. The barer side counts."""
    barest = [np.prod(sides ** (of_light, of_colour), axis=1).max() for sides in found]
    return float(np.mean(barest)) if found else 1.0


def _against_cheek(studies: Sequence[Study], zone: _Zone) -> list[np.ndarray]:
    """For each key frame and visible side, the share of the cheek's light and colour in a zone."""
    found = []
    for study in studies:
        sides = []
        for side in (-1, 1):
            grids = [_grid(study.face, side, where) for where in (zone, _CHEEK)]
            shown = [grid[study.clear(grid)] for grid in grids]
            if min(map(len, shown)) > 0.6 * len(grids[0]):
                here, cheek = (np.median(study.colours(points), axis=0) for points in shown)
                light = (here[0] + 16) / (cheek[0] + 16)
                colour = (np.hypot(*here[1:]) + 4) / (np.hypot(*cheek[1:]) + 4)
                sides.append((min(light, 1), min(colour, light, 1)))
        if sides:
            found.append(np.array(sides))
    return found


def draw_beard(face: Face, beard: Beard, skin: BaseGeometry) -> list[Line | Region]:
    """`skin` is the face's outline. Everything is in the head's frame."""
    marks: list[Line | Region] = []
    if beard.chin:
        marks += _beard(face, beard, skin)
    if beard.moustache:
        marks += _moustache(face, beard)
    return marks


def _moustache(face: Face, beard: Beard) -> list[Line | Region]:
    """Brush strokes that fan out from under the nose; upright ones would read as teeth."""
    marks: list[Line | Region] = []
    for side in (-1, 1):
        corner, lip, bow = face.marks(side, 61, 40, 37)
        wing, nostril, middle = face.marks(side, 98, 97, 2)
        start = 0.62 * middle + 0.38 * bow - (0.05 * side, 0)
        tip = corner + np.array([0.5 * side, 0.1])
        crest = (0.6 * wing + 0.4 * lip + (0.3 * side, 0.1), 0.7 * nostril + 0.3 * bow)
        upper = spread(through(np.array([start, *crest[::-1], tip])), 30)
        lower = spread(
            through(
                np.array([(start[0], bow[1] + 0.05), bow + np.array([0.3 * side, 0.05]), lip, tip])
            ),
            30,
        )
        if beard.dark:
            spine = 0.45 * upper + 0.55 * lower
            marks.append(ink(swelling(spine, (0.5, 0.68, 0.66, 0.5, 0.28, 0.0))))
        else:
            shape = rounded(area(np.vstack([upper, lower[::-1]])), 0.05, 0.05)
            marks += [Region(shape, "hair", beard.colour), Line(upper, 0.5)]
            marks += [Line(np.linspace(upper[i], lower[i + 6], 6), _WHISKER) for i in (1, 7, 13)]
    return marks


def _beard(face: Face, beard: Beard, skin: BaseGeometry) -> list[Line | Region]:
    """Two rows of short strokes that follow the jaw, under a light upper edge."""
    below = face.marks(1, 17)[0] + (0, 0.75)
    corners = face.across(61)
    out = np.array([(-1, 1), (1, 1)])
    if beard.jaw:
        ears = face.across(93)
        ways = [
            ears + out * (0.5, -1.6),
            0.6 * ears + 0.4 * corners + out * (0.5, 0.3),
            corners + out * (0.9, 0.5),
        ]
    else:
        ways = [face.across(149) + out * (-0.2, 0.6), corners + out * (-0.2, 1.7)]
    top = through(np.array([*(way[0] for way in ways), below, *(way[1] for way in ways[::-1])]))
    shape = area(np.vstack([top, top[[-1, 0]] + (0, 12)])).intersection(skin)
    inside = skin.buffer(-0.1)
    marks: list[Line | Region] = [Region(shape, "hair", beard.colour)]
    jaw = through(face.across(*((132, 58, 172, 136, 149, 152) if beard.jaw else (176, 148, 152))))
    count = 27 if beard.jaw else 9
    upper = spread(top, count, *((0.08, 0.92) if beard.jaw else (0.22, 0.78)))
    for index, (start, end) in enumerate(zip(upper, spread(jaw, count), strict=True)):
        lean = np.array([0.25 * (below[0] - end[0]) / 6, 1.0])
        for share in ((0.0, 0.62), (0.3,))[index % 2]:
            root = start + share * (end - start)
            stroke = bowed(root, root + np.array([0, 0.55]), root + 1.1 * lean, 10)
            marks += kept(stroke, within(inside, stroke), 0.4, _WHISKER)
    return marks
