"""The head: hair, ears and face, drawn whole behind any hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...signing.keyframe import KeyFrame
from ...signing.masks import PartMasks
from ..body.looks import Looks, own_looks
from ..body.study import Study, study_of
from ..figure import Line, Part, Region
from ..pen import kept, within
from ..view.turning import HEAD_TURN
from .beard import draw_beard, draw_moustache
from .brush import ink
from .face import draw_ear, draw_features
from .fringe import trimmed
from .glasses import draw_glasses
from .hair import (
    draw_bun,
    draw_hair,
    draw_knot,
    draw_nape,
    draw_scarf,
    draw_tail,
    draw_temple,
    face_opening,
    sharp_rim,
)
from .hair_back import draw_band
from .hair_fit import Hair
from .hair_kind import HAIRLESS
from .hair_lie import CUT
from .hair_strands import flows
from .hair_tone import FAIR, hatched, toned
from .mesh import Face
from .turned import turned_head

_FOREHEAD = -2.0  # where it begins, in the head's frame


def draw_head(key: KeyFrame, masks: PartMasks, looks: Looks | None = None) -> tuple[Part, ...]:
    looks = looks or own_looks(key, masks)
    study = looks.with_head(study_of(key.filmed, masks))
    hair = looks.hair_on(study)
    if key.turn:
        study, hair = turned_head(study, hair, HEAD_TURN * key.turn.angle)
        face = replace(study.face, origin=study.face.origin + np.array([key.turn.shift, 0]))
        study = replace(study_of(key, masks), face=face)
    return head_parts(study, hair, looks)


def head_parts(study: Study, hair: Hair, looks: Looks) -> tuple[Part, ...]:
    """The study's face under that hair, whether as filmed or turned."""
    face, tone = study.face, study.seen.skin_colour
    fringe = hair.lie == "fringe"
    features = draw_features(
        study,
        bool(looks.glasses),
        fringe,
        looks.frowning,
        looks.beard.moustache,
        looks.lined,
        looks.wrinkled,
    )
    hair = trimmed(study, hair, features) if fringe else hair
    skin = face_opening(study, hair)

    def of_hair(shape: BaseGeometry, lines: list[Line]) -> Part:
        if hair.kind == "scarf":
            return _part("hair", face, shape, [Region(shape, "cloth", hair.colour), *lines])
        mass = toned(shape, [line for line in lines if line.detail], hair.tone)
        lines = hatched(shape.difference(skin), lines, hair.tone, flows(hair))
        return _part("hair", face, shape, [Region(shape, "hair", hair.colour), ink(mass), *lines])

    edge = sharp_rim(skin)
    near = face.shows_side(-face.far) & (face.far * edge[:, 0] < 0)  # its hairline runs to the ear
    below = np.where(near, face.marks(-face.far, 93)[0, 1], -0.8)
    jaw = (edge[:, 1] > below) | (hair.kind == "scarf")
    hairline = kept(edge, ~jaw | np.roll(~jaw, 1) | np.roll(~jaw, -1), 0.5, 0.56)
    parts = [of_hair(*drawn) for drawn in _behind_face(study, hair, hairline)]
    near_ear: list[Part] = []
    for side, fall in hair.falls.items():
        if fall.ear and side * face.yaw < 0.25:
            shape, lines = draw_ear(face, side)
            if not face.shows_side(side):
                shape = shape.difference(skin)  # or it would hide the hairline
            ear = _part("face", face, shape, [Region(shape, "skin", tone), *lines])
            (near_ear if face.shows_side(side) else parts).append(ear)
    if hair.kind in HAIRLESS:
        edge = sharp_rim(skin)
        jaw = np.ones(len(edge), bool)
    marks: list[Line | Region] = [Region(skin, "skin", tone), *kept(edge, jaw, 0.5, 0.85)]
    beard = looks.beard
    solid = hair.tone <= FAIR or hair.kind in HAIRLESS
    beard = replace(beard, dense=beard.dense and (solid or not beard.chin))
    marks += draw_moustache(face, beard) if beard.moustache else []
    marks += [mark for mark in features if not _in_the_hair(mark, skin)]
    if face.aside:  # the far brow runs round the edge of the face
        marks = [
            replace(m, shape=m.shape & skin.convex_hull) if isinstance(m, Region) else m
            for m in marks
        ]
    if looks.glasses:
        marks += draw_glasses(face, looks.glasses)
    parts.append(_part("face", face, skin, marks))
    if beard.chin:
        shape, lines = draw_beard(face, beard, skin)
        fills = [Region(shape, "hair", beard.colour)]
        if beard.black and solid:
            streaks = [line for line in lines if line.detail]
            fills.append(ink(toned(shape, streaks, 0)))
        parts.append(_part("hair", face, shape, [*fills, *lines]))
    if hair.kind == "balding":
        parts += [of_hair(*drawn) for drawn in _above_ears(study, hair)]
    return (*parts, *near_ear)


def _in_the_hair(mark: Line | Region, skin: BaseGeometry) -> bool:
    """As a wrinkle may be on a low forehead."""
    if isinstance(mark, Region) or mark.points[:, 1].max() > _FOREHEAD:
        return False
    return not within(skin, mark.points).all()


def _above_ears(study: Study, hair: Hair) -> list[tuple[BaseGeometry, list[Line]]]:
    near = -study.face.far
    if study.face.shows_side(near):
        return [draw_band(study, hair, near)]
    return [draw_temple(hair, side) for side in (-1, 1)]


def _behind_face(
    study: Study, hair: Hair, hairline: list[Line]
) -> list[tuple[BaseGeometry, list[Line]]]:
    if hair.kind in HAIRLESS:
        return []
    if hair.kind == "scarf":
        return [draw_scarf(study, hair)]
    held = hair.tied or hair.bun  # a beard may have shown that the hair is cut after all
    tails = [draw_tail(study, side) for side, fall in hair.falls.items() if fall.tail and held]
    buns = [draw_bun(hair, hair.bun)] if hair.bun else []
    if hair.tied and not tails and study.face.turned_from and study.face.aside:
        buns = [draw_knot(study, hair, -study.face.far)]
    sides = [s for s, fall in hair.falls.items() if fall.nape and not study.face.aside]
    if hair.lie in CUT:  # a trimmed nape is too like a shadow, and a loose one is part of the rest
        sides = []
    napes = [draw_nape(study, hair, side) for side in sides if not hair.falls[side].tail]
    shape, lines = draw_hair(study, hair)
    napes = [(nape, edge) for nape, edge in napes if edge]
    return [*tails, *napes, *buns, (shape, lines + hairline)]


def _part(name: str, face: Face, shape: BaseGeometry, marks: Sequence[Line | Region]) -> Part:
    """From the head's frame onto the canvas."""
    return Part(
        name,
        shapely.transform(shape, face.to_canvas),
        tuple(replace(m, points=face.to_canvas(m.points)) for m in marks if isinstance(m, Line)),
        tuple(
            replace(m, shape=shapely.transform(m.shape, face.to_canvas))
            for m in marks
            if isinstance(m, Region) and not m.shape.is_empty
        ),
    )
