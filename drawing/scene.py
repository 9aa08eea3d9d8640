"""What ends up on the page: layers of Bezier shapes, pictures and text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from .curves import bernstein, fit_outlines, segments

Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True, eq=False)
class Shape:
    paths: tuple[np.ndarray, ...]  # Bezier paths; closed if the shape is filled
    fill: str | None = None
    stroke: str | None = None
    width: float = 0.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: np.ndarray  # (H, W, 3 or 4) uint8
    box: Box


@dataclass(frozen=True)
class Text:
    text: str
    x: float  # of its middle
    y: float  # of its baseline
    size: float
    font: str | None = None  # to be tried before the usual ones


Item = Shape | Picture | Text


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    items: tuple[Item, ...]


@dataclass(frozen=True, eq=False)
class Scene:
    width: float
    height: float
    layers: tuple[Layer, ...]  # from bottom to top


def outline(area: BaseGeometry, tolerance: float = 0.35) -> tuple[np.ndarray, ...]:
    """An area's rings as Bezier paths; holes run the other way round."""
    rings = []
    for polygon in shapely.get_parts(area):
        if polygon.geom_type == "Polygon" and polygon.area > 1:
            polygon = shapely.geometry.polygon.orient(polygon)
            holes = [ring for ring in polygon.interiors if ring.length > 4]
            rings += [np.asarray(ring.coords)[:, :2] for ring in (polygon.exterior, *holes)]
    return tuple(fit_outlines(rings, tolerance))


def moved(
    layers: Iterable[Layer], shift: Sequence[float], scale: float = 1, mirror: bool = False
) -> list[Layer]:
    """Scale about the origin, mirror across x = 0, then shift. Text is never mirrored."""
    factors = np.array([-scale if mirror else scale, scale])

    def move(item: Item) -> Item:
        if isinstance(item, Shape):
            paths = tuple(path * factors + shift for path in item.paths)
            return replace(item, paths=paths, width=item.width * scale)
        if isinstance(item, Text):
            x, y = np.array([item.x, item.y]) * factors + shift
            return replace(item, x=x, y=y, size=item.size * scale)
        corners = np.sort(np.reshape(item.box, (2, 2)) * factors + shift, axis=0)
        return Picture(item.pixels[:, ::-1] if mirror else item.pixels, tuple(corners.ravel()))

    return [Layer(layer.name, tuple(map(move, layer.items))) for layer in layers]


def points_on(layers: Sequence[Layer]) -> np.ndarray:
    """(N, 2): points all along the layers' shapes."""
    shapes = (item for layer in layers for item in layer.items if isinstance(item, Shape))
    pieces = np.concatenate([segments(path) for shape in shapes for path in shape.paths])
    return (bernstein(np.linspace(0, 1, 9)) @ pieces).reshape(-1, 2)


def extent(layers: Sequence[Layer]) -> Box:
    """The box round all shapes and pictures."""
    items = [item for layer in layers for item in layer.items]
    points = [np.reshape(item.box, (2, 2)) for item in items if isinstance(item, Picture)]
    shapes = [item for item in items if isinstance(item, Shape) and item.paths]
    if shapes:
        on_curves = points_on(layers)
        reach = max(shape.width for shape in shapes) / 2
        points += [on_curves - reach, on_curves + reach]
    every = np.concatenate(points)
    (left, top), (right, bottom) = every.min(axis=0), every.max(axis=0)
    return left, top, right, bottom
