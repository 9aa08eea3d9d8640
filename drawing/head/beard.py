"""Moustache and beard, drawn where the lower face is plainly unlike the cheeks above it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...signing.masks_survey import probe
from ..body.study import Study
from ..curves import spread, through, unit
from ..figure import Line, Region
from ..pen import area, bowed, kept, rim, rounded, within
from .brush import ink
from .hair_locks import uneven
from .mesh import Face

_WHISKER = 0.42
_BURNT = 88  # the lightness of skin that is overexposed
# Each zone lies between two pairs of landmarks, from one share of the way to another.
_LIP = (98, 97), (40, 37), 0.45, 0.75
_CHIN = (91, 17), (176, 152), 0.5, 0.85
_CHIN_EDGE = (91, 17), (176, 152), 0.8, 1.0
_JAW_EDGE = (61, 61), (172, 150), 0.75, 0.95
_JAW = (58, 136), (61, 61), 0.15, 0.4
_CHEEK = (123, 174), (205, 205), 0.35, 1.0
_Zone = tuple[tuple[int, int], tuple[int, int], float, float]


@dataclass(frozen=True)
class Beard:
    moustache: bool = False
    chin: bool = False
    jaw: bool = False
    full: bool = False  # it climbs from the jaw onto the cheeks
    colour: tuple[int, int, int] = (0, 0, 0)
    dark: bool = True  # darker than the skin, and not merely greyer
    black: bool = False
    dense: bool = False  # the moustache, which is then solid


def find_beard(studies: Sequence[Study]) -> Beard:
    """A shadow darkens the skin too, so the thresholds leave stubble undrawn."""
    studies = [study for study in studies if study.face.measured]
    zones = _LIP, _CHIN, _CHIN_EDGE, _JAW, _JAW_EDGE
    lip, chin, chin_edge, jaw, jaw_edge = (_against_cheek(studies, zone) for zone in zones)
    # The chin is often in shade, which takes light and colour alike. Hair takes more colour.
    bearded = _bareness(chin, -0.4, 1) < 0.7
    moustache = _bareness(lip, 0.7, 0.6) < (0.72 if bearded else 0.67)
    # A trimmed beard leaves the chin's middle bare. Under a moustache, little grey is proof enough.
    bearded |= moustache and _bareness(chin_edge, -0.8, 1) < 0.85
    if not (moustache or bearded):
        return Beard()
    face = studies[-1].face
    zone = face.to_canvas(_grid(face, 1, _LIP if moustache else _CHIN_EDGE))
    red, green, blue = np.percentile(probe(studies[-1].key.image, zone), 30, axis=0).astype(int)
    full = bearded and _bareness(jaw, 0.7, 0.6) < 0.62
    along_jaw = full or (bearded and moustache and _bareness(jaw_edge, 0.7, 0.6) < 0.76)
    black = bearded and _bareness(chin_edge, 1, 0) < 0.7
    dark = black or bool(red + green + blue < 0.85 * sum(studies[-1].seen.skin_colour))
    colour, dense = (
        (int(red), int(green), int(blue)),
        _bareness(lip, 1, 0) < 0.7 and (black or not bearded),
    )
    return Beard(moustache, bearded, along_jaw, full, colour, dark, black, dense)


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
                burnt = here[0] > _BURNT  # so it has lost its colour, as grey hair has
                sides.append((min(light, 1), min(1 if burnt else colour, light, 1)))
        if sides:
            found.append(np.array(sides))
    return found


def draw_moustache(face: Face, beard: Beard) -> list[Line | Region]:
    """A dense one is solid. Any other is strokes that fan out; upright ones would read as teeth."""
    corners, lips, bows = (face.across(index) for index in (61, 40, 37))
    wings, nostrils, out = face.across(98), face.across(97), np.array([(-1, 1), (1, 1)])
    tips, crests = corners + out * (0.4, 0.05), 0.55 * wings + 0.45 * lips + out * (0.5, 0)
    peaks, dip = 0.72 * nostrils + 0.28 * bows, 0.6 * face.marks(1, 2)[0] + 0.4 * bows.mean(axis=0)
    upper = spread(
        through(np.array([tips[0], crests[0], peaks[0], dip, peaks[1], crests[1], tips[1]])), 49
    )
    hem = np.array([tips[0], lips[0], *bows, lips[1], tips[1]]) + np.outer(
        (0, 1, 1, 1, 1, 0), (0, 0.05)
    )
    lower = spread(through(hem), 49)
    if beard.dense:
        return [ink(rounded(area(np.vstack([0.85 * upper + 0.15 * lower, lower[::-1]])), 0.02))]
    marks: list[Line | Region] = [
        Region(area(np.vstack([upper, lower[::-1]])), "hair", beard.colour)
    ]
    weight = 0.7 if beard.dark else _WHISKER
    for side, along in product((-1, 1), range(1, 18, 3)):
        root, end = upper[24 + side * along], lower[24 + side * min(along + 4 + along // 4, 24)]
        end = end - (0, 0.15)
        marks.append(Line(bowed(root, (root + end) / 2 + (0.08 * side, -0.05), end, 8), weight))
    return marks


def draw_beard(face: Face, beard: Beard, skin: BaseGeometry) -> tuple[BaseGeometry, list[Line]]:
    """A mass with a ragged upper edge, which stands out a little from the face's outline `skin`."""
    top = spread(_upper_edge(face, beard), 37 if beard.jaw else 15)
    ragged = top + np.outer(
        (0.5 if beard.jaw else 0.4) * (np.arange(len(top)) % 2) * (0.4 + uneven(len(top))), (0, 1)
    )
    sides = top[[-1, -1, 0, 0]] + np.array([(3, 0), (3, 20), (-3, 20), (-3, 0)]) * (beard.jaw, 1)
    levels = face.marks(face.far, 61, 176)[:, 1]  # on a far cheek, it grows out of the outline
    levels = levels if beard.jaw else face.marks(face.far, 149, 148)[:, 1] + (0, 0.01)
    grown = skin | shapely.transform(
        skin,
        lambda p: (
            p + np.outer(np.interp(p[:, 1], levels, ((1 - face.aside) * beard.jaw, 1)), (0, 0.45))
        ),
    )
    shape = area(np.vstack([ragged, sides])) & grown.buffer(0.05, quad_segs=2)
    if shape.is_empty:
        return shape, []
    edge = rim(shape, 0.15)
    lines = kept(edge, ~within(skin, edge), 0.5, 0.85)
    inside, chin = shape & grown.buffer(-0.3, quad_segs=2), face.marks(1, 152)[0]
    jaw = through(_on_rim(face, *((93, 58, 172, 136, 149, 152) if beard.jaw else (176, 148, 152))))
    for index, (start, end) in enumerate(zip(top, spread(jaw, len(top)), strict=True)):
        way, deep = unit(np.array([0.05 * (chin[0] - end[0]), 1])), math.dist(start, end)
        for along in np.arange(0.8 * (index % 2), deep, 1.6):
            root = start + along / deep * (end - start)
            stroke = np.linspace(root, root + 1.2 * way, 10)
            lines += kept(
                stroke, within(inside, stroke), 0.4, 0.6 if beard.black else _WHISKER, index % 2
            )
    return shape, lines


def _on_rim(face: Face, *indices: int) -> np.ndarray:
    """Landmarks of the jaw. Those that a turned face hides give way to its outline."""
    points = face.across(*indices)
    far_half = points[:: -face.far][: len(indices)]
    for point in far_half:
        if face.aside and point[1] < face.marks(1, 17)[0, 1] + 2:
            point += face.aside * (face.edges(point[1])[int(face.far > 0)] - point)
    return points


def _upper_edge(face: Face, beard: Beard) -> np.ndarray:
    below = face.marks(1, 17)[0] + (0, 0.85 if beard.full else 1.2)
    corners, ears, out = face.across(61), _on_rim(face, 93), np.array([(-1, 1), (1, 1)])
    ears[int(face.far > 0)] += face.aside * np.array([0.6 * face.far, 2.5])  # behind the cheek
    ears[int(face.far < 0)] += face.aside * np.array([0.6 * face.far, -0.7])  # up to the sideburn
    if beard.full:
        cheeks = 0.58 * ears + 0.42 * corners + out * (0, 0.6)
        ways = [ears + out * (-0.5, -1.6), cheeks, corners + out * (0.8, 0.9)]
    elif beard.jaw:
        jaw = 0.62 * _on_rim(face, 172) + 0.38 * corners
        ways = [ears + out * (-0.4, -0.6), jaw, corners + out * (-0.3, 2.4)]
    else:
        ways = [face.across(149) + out * (0.2, 0.4), corners + out * (-0.5, 2.9)]
    return through(np.array([*(way[0] for way in ways), below, *(way[1] for way in ways[::-1])]))
