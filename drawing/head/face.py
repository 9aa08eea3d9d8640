"""Brows, eyes, nose and ears. All measures are centimetres in the head's frame."""

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from ..body.study import Study
from ..curves import spread, through
from ..figure import Line, Region
from ..pen import area, bowed
from .brush import Marks, ink, swelling
from .frown import brow_height, frowns, raises_brows
from .glasses import nose_crease
from .mesh import Face
from .mouth import draw_mouth, pouts, smiles

_SIDES = (-1, 1)
_IRIS = 0.63
_WRINKLED = 0.12  # the contrast of a crease across the nose that only a wince makes
_SQUINT = 0.6  # between lids that are closer than this, lashes pass for an iris
# An eye's height as filmed and as drawn: ink narrows an open one, and a large one would stare.
_OPENINGS = (0.2, 0.45, 0.7, 1.1, 1.5), (0.55, 0.72, 0.92, 1.15, 1.5)
_GLOWERING = 1.82  # brows that are lower than this are angry, whatever the mouth does
_NARROW = 0.36  # a lower eye is screwed shut, or else looks down
_SHUT = 0.16  # and one this low is closed, however its lids lie


def draw_features(
    study: Study,
    glasses: bool,
    fringe: bool,
    frowning: bool,
    moustache: bool = False,
    lined: bool = True,
    wrinkled: bool = True,
) -> Marks:
    """Glasses and a fringe are dark bands that must not be taken for brows or wrinkles."""
    face = study.face
    wince = not (glasses or fringe) and face.measured and nose_crease(study) > _WRINKLED
    frown = wince or (not fringe and frowns(study, frowning, lined))
    sad = frown and not wince and pouts(face) and brow_height(face) > _GLOWERING
    raised = not (fringe or frown or wrinkled) and raises_brows(study)
    brows = _brows(study, glasses, fringe, frown, sad)
    return [
        *brows,
        *(_wrinkles(face, brows) if raised else []),
        *_eyes(study, frown),
        *_nose(face),
        *draw_mouth(study, frown, moustache),
        *(_furrows(face, wince) if frown else []),
        *_smile(face),
    ]


def _brows(study: Study, glasses: bool, fringe: bool, frown: bool, sad: bool) -> list[Region]:
    """The mesh understates how far brows move, so they are slid onto the darkest band nearby."""
    face = study.face
    spines = [_spine(face.filmed, side) for side in _SIDES]
    lifts, tilts = np.linspace(-1.3, 1.0, 24), np.linspace(-0.6, 0.6, 7)
    inwards = np.linspace(1, -0.6, 24)[:, None] * (0, 1)  # a tilt moves the inner end most
    tries = [np.vstack([(spine + tilt * inwards)[1:18] for spine in spines]) for tilt in tilts]
    points = np.array(tries) + lifts[:, None, None, None] * (0, 1)
    shift, weight = np.array([0, -0.25 * glasses]), 0.7 if fringe else 0.9
    clear = study.clear(points).all(axis=(0, 1))
    if face.measured and not glasses and clear.sum() > 8:
        lights, left = study.colours(points)[..., 0], np.arange(clear.size) < clear.size / 2
        zones = [clear & left, clear & ~left] if fringe else [clear]  # it may hide either brow
        light = np.array([lights[..., zone].mean(axis=2) + 10 for zone in zones if zone.sum() > 4])
        dip = np.max(1 - light[:, 5:-5] / np.minimum(light[:, :-10], light[:, 10:]), axis=0)
        score = dip - 0.15 * (lifts[5:-5, None] + 0.2) ** 2 - 0.12 * (tilts + 0.1) ** 2
        if fringe:  # what is dark above the mesh's brows is the hair
            score[lifts[5:-5] < -0.15] = -np.inf
        row, column = np.unravel_index(score.argmax(), score.shape)
        trust = np.clip(dip[row, column] / 0.08, 0, 1)
        shift = trust * ((0, lifts[5 + row]) + tilts[column] * inwards)
        weight = float(np.interp(dip[row, column], (0.03, 0.35), (0.75, 0.95 if fringe else 1.55)))
    widths = tuple((weight + 0.15 * frown) * width for width in (0.2, 0.38, 0.4, 0.34, 0.2, 0.0))
    scowl = frown and not pouts(face)
    brows = [_sloped(spine + shift - (0, 0.12), scowl, sad) for spine in spines]
    if face.turned_from:
        brows = [b + _spine(face, s) - old for b, s, old in zip(brows, _SIDES, spines, strict=True)]
    return [ink(swelling(brow, widths)) for brow in brows]


def _spine(face: Face, side: int) -> np.ndarray:
    middle = (face.marks(side, 107, 66, 105, 63, 70) + face.marks(side, 55, 65, 52, 53, 46)) / 2
    return spread(through(middle), 24, 0, 0.93)


def _sloped(brow: np.ndarray, scowl: bool, sad: bool) -> np.ndarray:
    """In ink, a brow that dips toward the nose scowls; so only a frown with no pout dips far.

    Over a pout, knitted brows are sorrow, which an artist shows by lifting their inner ends.
    """
    if sad:
        along = np.linspace(0, 1, len(brow))
        heights = brow[:, 1].mean() + 0.3 - 0.85 * (1 - along) ** 2.6 + 0.25 * along**2
        return np.column_stack([brow[:, 0], heights])
    dip = brow[0, 1] - brow[14, 1]
    wanted = max(dip, 0.75) if scowl else min(dip, 0.25 + 0.15 * dip)
    return brow + np.outer(np.clip(1 - np.arange(len(brow)) / 14, 0, 1), (0, wanted - dip))


def _furrows(face: Face, wince: bool) -> Marks:
    """Between the brows; in a wince also across the nose and under the eyes."""
    top = face.across(107).mean(axis=0) - (0, 0.1)
    curves = [top + bowed(*np.array([(0.6, 0), (0.3, 0.6), (0.42, 1.4)]) * (s, 1)) for s in _SIDES]
    if wince:
        curves.append(face.marks(1, 6) + bowed(*np.array([(-0.6, 0), (0, -0.3), (0.6, 0)])))
        for side in _SIDES:
            bag = face.marks(side, 154, 145, 33) + np.outer((0.4, 0.6, 0.8), (0, 1))
            curves.append(bowed(*bag))
    return [Line(curve, 0.38) for curve in curves]


def _wrinkles(face: Face, brows: list[Region]) -> Marks:
    """Across the forehead, over raised brows."""
    middle = np.array([face.across(107)[:, 0].mean(), min(brow.shape.bounds[1] for brow in brows)])
    half = np.diff(face.across(66), axis=0)[0] / 2
    arc = bowed(-half, np.array([0, -0.55]), half)
    return [Line(middle + size * arc - (0, rise), 0.32) for rise, size in ((0.5, 1), (1.1, 0.7))]


def _smile(face: Face) -> Marks:
    """The folds from nose to mouth that a broad smile makes."""
    if not smiles(face):
        return []
    marks: Marks = []
    for side in (side for side in _SIDES if side * face.yaw < 0.4):
        wing, corner = face.marks(side, 129, 61) + np.array([(0.6 * side, 0.2), (0.55 * side, 0)])
        marks.append(Line(bowed(wing, np.array([corner[0], wing[1] + 1]), corner), 0.36, detail=1))
    return marks


def _height(face: Face) -> float:
    return float(np.mean([np.diff(face.marks(side, 159, 145)[:, 1]) for side in _SIDES]))


def _lids(face: Face, height: float) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each eye's upper and lower lid from the inner corner, opened to that height."""
    lids = []
    for side in _SIDES:
        upper = through(face.marks(side, 133, 157, 159, 161, 33), samples=8)
        lower = through(face.marks(side, 133, 154, 145, 163, 33), samples=8)
        centre = (upper.mean(axis=0) + lower.mean(axis=0)) / 2
        upper, lower = (centre + (lid - centre) * (1.1, 1) for lid in (upper, lower))
        along = np.abs(upper[:, 0] - upper[0, 0]) / max(np.ptp(upper[:, 0]), 0.1)
        more = np.outer(4 * along * (1 - along), (0, height - lower[16, 1] + upper[16, 1]))
        lids.append((upper - 0.65 * more, lower + 0.35 * more))
    return lids


def _centre(upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    return (upper[16] + lower[16] + upper[0] + upper[-1]) / 4


def _gaze(study: Study) -> np.ndarray:
    """How far both irises lie from the middle of their eyes.

    An iris is darker than the whites on both sides of it; shade from one side is not.
    """
    shifts = np.linspace(-1.5, 1.5, 31)
    disc = np.array([(x, y) for x in (-0.25, 0, 0.25) for y in (0, 0.15)])
    to_camera, inner = -0.45 * study.face.filmed.yaw, slice(8, -8)
    glances, height = [], _height(study.face.filmed)
    for upper, lower in _lids(study.face.filmed, height):
        points = _centre(upper, lower) + disc + shifts[:, None, None] * (1, 0)
        if study.face.measured and height > _SQUINT and study.clear(points).all():
            light = np.log(study.colours(points)[..., 0].mean(axis=1) + 10)
            dip = (light[:-16] + light[16:]) / 2 - light[inner]
            sharp = min(study.face.centimetre / study.key.detail / 3, 1)  # an iris needs pixels
            aside = shifts[inner] - to_camera
            glances.append(aside[np.argmax(sharp * dip - 0.3 * aside**2)])
    # A glance is drawn only if it is unmistakable, in both eyes.
    plain = len(glances) == 2 and glances[0] * glances[1] > 0 and min(np.abs(glances)) > 0.25
    return np.array([to_camera + (np.mean(glances) if plain else 0), -0.06])


def _sag(face: Face) -> float:
    """Lids that are lowered hang in a curve; screwed shut, the lower ones are pushed up."""
    drops = [face.marks(side, 33, 145, 133)[:, 1] @ (-0.5, 1, -0.5) for side in _SIDES]
    return float(np.interp(np.mean(drops), (0.12, 0.22), (-0.35, 0.55)))


def _eyes(study: Study, frown: bool) -> Marks:
    """Many eyes are narrow at rest, and blur narrows the others, so only a frown makes a squint.

    That has no crease over it, which would make it drowsy.
    """
    face, seen, sag = study.face, _height(study.face.filmed), _sag(study.face.filmed)
    shut = seen < (_NARROW if frown or sag < 0 else _SHUT)
    height = seen if shut or (frown and seen < _SQUINT) else float(np.interp(seen, *_OPENINGS))
    lids, gaze = _lids(face, height), _gaze(study) + np.array([0, 0.25 * (seen < _NARROW)])
    openings = [area(np.vstack([upper, lower[::-1]])) for upper, lower in lids]
    centres = [_centre(upper, lower) for upper, lower in lids]
    marks: Marks = []
    for side, (upper, lower), opening, centre in zip(_SIDES, lids, openings, centres, strict=True):
        if side * face.yaw > 0.85:
            continue
        if shut:
            pull = (lower[0] + lower[-1]) / 2 + (0, sag)
            marks.append(ink(swelling(bowed(lower[0], pull, lower[-1]), (0.08, 0.24, 0.26, 0.1))))
            continue
        iris = shapely.Point(centre + gaze).buffer(_IRIS, quad_segs=8)
        iris = affinity.scale(iris, 1 - face.aside * (0.16 if side == face.far else 0.06))
        glint = shapely.Point(centre + gaze + (0.2, -0.1)).buffer(0.14, quad_segs=4)
        lash = swelling(upper - (0, 0.05), (0.02, 0.12, 0.18, 0.22, 0.16))
        marks += [
            Region(opening, "white"),
            ink(iris.intersection(opening).difference(glint).union(lash)),
            Line(lower[6:] + np.array([0, 0.03]), 0.36),
            *[Line(upper[5:-4] - (0, 0.45), 0.3, detail=1)] * bool(seen > _SQUINT),
        ]
    return marks


def _nose(face: Face) -> Marks:
    marks: Marks = []
    for side in _SIDES:
        if not face.shows_side(-side):
            top, wide, foot = face.marks(side, 49, 129, 98) - (0.26 * side, 0)  # ink widens it
            wing = through(
                np.array(
                    [
                        top + np.array([-0.1 * side, -0.1]),
                        wide + np.array([0.12 * side, 0.1]),
                        foot + np.array([0.05 * side, 0.05]),
                    ]
                )
            )
            marks.append(Line(wing, 0.38))
    nostrils = face.across(60, 2)
    wings = face.across(98) + np.outer((0.26, -0.26), (1, 0))
    base = np.array(
        [
            0.55 * wings[0] + 0.45 * nostrils[0],
            nostrils[0] + (0.05, 0),
            0.6 * nostrils[1] + 0.4 * nostrils[[0, 2]].mean(axis=0) + (0, 0.05),
            nostrils[2] - (0.05, 0),
            0.55 * wings[1] + 0.45 * nostrils[2],
        ]
    )
    far = face.far
    ridge = face.marks(far, 193, 174, 49)
    if face.shows_side(-far):  # one line runs down the ridge, round the tip and under the nose
        base = base[::-far]
        x, y = face.marks(far, 4)[0]
        tip = (far * max(far * x + 0.35, far * base[0, 0] + 0.35), min(y, base[0, 1] - 0.7))
        slope = bowed(ridge[0], (ridge[0] + tip) / 2 - (0.35 * far, 0), np.array(tip), 5)
        ridge = np.vstack([slope, base])
        return [*marks, Line(spread(through(ridge), 60, 0.06, 1), 0.5)]
    ridge[2] = 0.6 * ridge[2] + 0.4 * ridge[1] - (0.15 * far, 0)
    bridge = Line(spread(through(ridge), 20, 0.2, 1), 0.36, detail=1)
    return [*marks, Line(through(base), 0.48), bridge]


def draw_ear(face: Face, side: int) -> tuple[BaseGeometry, list[Line]]:
    """The ear stands out from the side of the face, and widens as that side turns to the viewer."""
    upper, lower = face.marks(side, 127, 132)
    wide = float(np.clip(1.65 - 2.7 * side * face.yaw, 0, 2.5))
    root = np.array([upper + np.array([0, -0.2]), lower + np.array([0, -0.3])])
    # The ends of an ear that lies on the face show, so they are shorter.
    top, lobe = (
        ((-0.1, 0.12), (-0.24, 0.93)) if face.shows_side(side) else ((-0.3, 0.14), (-0.3, 0.92))
    )

    def at(*places: tuple[float, float]) -> np.ndarray:
        out, down = np.array(places).T[..., None]
        return through(root[0] + down * (root[1] - root[0]) + out * (side * wide, 0), samples=10)

    edge = at(
        top,
        (0.2, -0.06),
        (0.72, -0.1),
        (1, 0.18),
        (0.86, 0.58),
        (0.55, 0.92),
        (0.2, 1.03),
        lobe,
    )
    fold = at((0.2, 0.2), (0.5, 0.08), (0.62, 0.3), (0.42, 0.62))
    lines = [Line(edge, 0.68)] + [Line(fold, 0.38, detail=1)] * (wide > 1.2)
    return area(edge), lines
