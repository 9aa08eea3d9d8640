"""The head."""

from shapely import Polygon

from ..signing.keyframe import KeyFrame
from ..signing.masks import PartMasks
from ..signing.masks_shapes import face_shape
from .figure import Line, Part


def draw_head(key: KeyFrame, masks: PartMasks) -> tuple[Part, ...]:
    outline = face_shape(key)
    return (Part("face", Polygon(outline), (Line(outline, closed=True),)),)
