"""The head: hair, ears and face, drawn whole behind any hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..signing.keyframe import KeyFrame
from ..signing.masks import PartMasks
from .body_pen import kept, rim
from .body_study import study_of
from .face import draw_ear, draw_features
from .face_mesh import Face
from .figure import Line, Part, Region
from .hair import draw_hair, face_opening
from .hair_fit import fit_hair


def draw_head(key: KeyFrame, masks: PartMasks) -> tuple[Part, ...]:
    study = study_of(key, masks)
    face, hair, tone = study.face, fit_hair(study), study.seen.skin_colour
    parts = []
    if hair.kind != "bald":
        shape, lines = draw_hair(study, hair)
        parts.append(_part("hair", face, shape, [Region(shape, "hair", hair.colour), *lines]))
    for side, fall in hair.falls.items():
        if fall.ear and side * face.yaw < 0.42:
            shape, lines = draw_ear(face, side)
            parts.append(_part("face", face, shape, [Region(shape, "skin", tone), *lines]))
    skin = face_opening(study, hair)
    edge = rim(skin, 0.15)
    jaw = (edge[:, 1] > 0) | (hair.kind == "bald")
    marks = [Region(skin, "skin", tone), *kept(edge, jaw, 0.5, 0.95)]
    marks += kept(edge, ~jaw | np.roll(~jaw, 1) | np.roll(~jaw, -1), 0.5, 0.75)
    marks += draw_features(study)
    return (*parts, _part("face", face, skin, marks))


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
