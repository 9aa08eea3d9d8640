"""Solid ink for the features of the face, in centimetres."""

import numpy as np
from shapely.geometry.base import BaseGeometry

from ..curves import perpendicular, unit
from ..figure import Line, Region
from ..pen import area

Marks = list[Line | Region]


def ink(shape: BaseGeometry) -> Region:
    return Region(shape, "ink")


def swelling(spine: np.ndarray, widths: tuple[float, ...]) -> BaseGeometry:
    """A brush stroke whose width runs through `widths`."""
    along = np.linspace(0, 1, len(spine))
    half = np.interp(along, np.linspace(0, 1, len(widths)), widths)[:, None] / 2
    offset = perpendicular(unit(np.gradient(spine, axis=0))) * half
    return area(np.vstack([spine + offset, (spine - offset)[::-1]])).buffer(0.04, quad_segs=3)
