"""Neck, shoulders and torso."""

import numpy as np
from shapely import Polygon

from ..signing.keyframe import KeyFrame
from ..signing.masks import PartMasks
from ..signing.masks_shapes import body_axes
from .figure import Line, Part


def draw_body(key: KeyFrame, masks: PartMasks) -> tuple[Part, ...]:
    centre, across, down = body_axes(key)
    half = np.array([(0.42, 1.3), (0.5, -0.1), (0.15, -0.25), (0.15, -0.5)])
    outline = centre + np.vstack([half, half[::-1] * (-1, 1)]) @ np.array([across, down])
    return (Part("body", Polygon(outline), (Line(outline),)),)
