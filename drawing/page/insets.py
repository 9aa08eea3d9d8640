"""Magnified round views of the hands."""

from collections.abc import Sequence

import numpy as np
import shapely

from ...signing.masks_shapes import has_hand
from ..compose import OUTLINE, compose
from ..curves import circle
from ..drawing import Drawing
from ..overlay import single
from ..poses import hand_area, pen_scale
from ..raster import round_cutout
from ..scene import Item, Layer, Shape, moved, outline
from ..style import INK

RADIUS = 215.0


def inset_groups(drawing: Drawing, key: int, sides: Sequence[int]) -> list[tuple[int, ...]]:
    """Hands that touch share an inset; others get one each, in their order on the page."""
    frame = drawing.sign.keys[key]
    found = [side for side in sides if has_hand(frame, side)]
    found.sort(key=lambda side: frame.hands[side, 0, 0])
    if len(found) == 2 and hand_area(frame, 0).distance(hand_area(frame, 1)) < 20:
        return [tuple(found)]
    return [(side,) for side in found]


def inset(drawing: Drawing, key: int, sides: Sequence[int], others: Sequence[int]) -> Layer:
    """The hands in one key frame, in a circle round the origin; as large as in `others`."""
    areas = {
        index: shapely.union_all([hand_area(drawing.sign.keys[index], side) for side in sides])
        for index in (key, *others)
    }
    radius = 1.28 * max(map(shapely.minimum_bounding_radius, areas.values()))
    centre = shapely.get_coordinates(shapely.minimum_bounding_circle(areas[key]).centroid)[0]
    zoom, scale = RADIUS / radius, pen_scale(drawing.sign)
    if drawing.pictures:
        picture = drawing.pictures.of_pose(start=key == 0)
        layers = [Layer("Picture", (round_cutout(picture, centre, radius),))]
    else:
        window = shapely.Polygon(circle(centre, radius))
        layers = compose(single(drawing.figures[key]), drawing.style, scale / zoom**0.65, window)
    items: list[Item] = [i for layer in moved(layers, -centre * zoom, zoom) for i in layer.items]
    rim = outline(shapely.Polygon(circle(np.zeros(2), RADIUS)), 0.1)
    return Layer("Inset", (*items, Shape(rim, None, INK, 1.5 * OUTLINE * drawing.style.weight)))
