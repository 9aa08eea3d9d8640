"""A stack of parts as styled layers, with everything hidden left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from .curves import length
from .figure import Region
from .hidden import outside, sampled, tucked, visible_runs
from .overlay import Placed
from .scene import Item, Layer, Shape, outline
from .strokes import PenLine, free_ends, pen_strokes
from .style import INK, PAPER, Style, hex_colour

OUTLINE = 4.4  # the width of the body's outline in canvas pixels, for a signer of the usual size
_FINE = 0.55  # the weight below which a line is texture, not a contour
_MINOR = {"hair": _FINE, "body": 1.0}  # the weights below which lines are strands and collars
_CRUMB, _STUB = 5.0, 8.0  # pen widths
_GREY = "#808080"
_START_PENS = {"grey": (_GREY, 0.9), "thin": (INK, 0.42), "dashed": (INK, 0.58)}
_LAYERS = ("Fills", "Body", "Hair", "Face", "Start pose", "Arms", "Hands")


def compose(
    stack: Sequence[Placed],
    style: Style,
    scale: float,
    window: BaseGeometry | None = None,
    marks: BaseGeometry | None = None,
) -> list[Layer]:
    """Ink `stack` (far to near); with `window`, only what lies inside it.

    Lines run on under the area of `marks`, so that a mark can be moved in an editor.
    """
    pen = OUTLINE * scale * style.weight
    lines: list[tuple[str, PenLine]] = []
    items: dict[str, list[Item]] = defaultdict(list)
    faces = (r for p in stack if p.part.name == "face" for r in p.part.regions)
    skin = next((np.array(r.colour, float) for r in faces if r.material == "skin"), None)
    # Shrunk a little, so that a line along a nearer part's edge does not flicker in and out.
    areas = [_within(placed.part.silhouette, placed.window) for placed in stack]
    covers = shapely.buffer(areas, -0.6, quad_segs=2)
    # Grown and shrunk again, so that no scrap of a line shows between two fingers.
    limbs = [a if p.is_limb else None for a, p in zip(areas, stack, strict=True)]
    gaps = shapely.buffer(shapely.buffer(limbs, 2.5 * pen, quad_segs=3), -1.6 * pen, quad_segs=3)
    hands = shapely.union_all([a for a, p in zip(areas, stack, strict=True) if p.is_hand])
    hands = hands.buffer(12 * pen, quad_segs=3).buffer(-12 * pen, quad_segs=3)
    for index, placed in enumerate(stack):
        same = (placed.part.name, placed.light)
        upper_arm = any((later.part.name, later.light) == same for later in stack[index + 1 :])
        nearer = [
            gaps[other] if _stands_clear(stack[other], placed, upper_arm) else covers[other]
            for other in range(index + 1, len(stack))
            # A start arm is see-through, or the figure would seem to have lost lines.
            if placed.light or stack[other].is_hand or not stack[other].light
        ]
        layer = _layer_of(placed)
        view = window if placed.window is None else _within(placed.window, window)
        colour, thinning = _START_PENS[style.start] if placed.light else (INK, 1.0)
        dashed = placed.light and style.start == "dashed"
        for run, weight in _visible(placed, nearer, hands, view, style.detail, pen):
            lines.append((layer, PenLine(run, pen * weight * thinning, colour, dashed)))
        for region in placed.part.regions:
            if region.material == "ink":
                items[layer] += _painted(region.shape, nearer, view, colour)
            elif style.fills:
                items["Fills"] += _painted(
                    region.shape, [], view, _tint(region, placed.light, skin)
                )
    lines = list(_without_specks(lines, marks or shapely.Polygon(), pen))
    strokes = pen_strokes([line for _, line in lines], style.taper)
    for (layer, _), stroke in zip(lines, strokes, strict=True):
        items[layer].append(stroke)
    return [Layer(name, tuple(items[name])) for name in _LAYERS]


def _without_specks(
    lines: list[tuple[str, PenLine]], marks: BaseGeometry, pen: float
) -> Iterator[tuple[str, PenLine]]:
    """A short body line stays only if it joins two others, as a neck joins jaw and collar.

    A mark that crosses a line near its free end would leave that end adrift, so it is cut off.
    """
    for (layer, line), ends in zip(lines, free_ends([line for _, line in lines]), strict=True):
        points = line.points
        if layer == "Body" and ends.any() and length(points) < _CRUMB * pen:
            continue
        for free in ends if layer in ("Body", "Arms") else ():
            points = (tucked(points, marks, _STUB * pen) if free else points)[::-1]
        yield layer, replace(line, points=points)


def _within(area: BaseGeometry, window: BaseGeometry | None) -> BaseGeometry:
    area = area if area.is_valid else area.buffer(0)
    return area if window is None else area.intersection(window)


def _layer_of(placed: Placed) -> str:
    if placed.light:
        return "Start pose"
    if placed.is_limb:
        return "Hands" if placed.is_hand else "Arms"
    return {"hair": "Hair", "face": "Face"}.get(placed.part.name, "Body")


def _stands_clear(near: Placed, far: Placed, upper_arm: bool) -> bool:
    """Lines stop just short of a hand, lest they read as fingers; its forearm must reach it."""
    if far.light and not far.is_hand and near.is_limb and not near.light:
        return True  # or the two arms' outlines would run together
    own_arm = near.side == far.side and near.light == far.light and not upper_arm
    if near.light and not far.light:
        return False  # grey cannot run together with black
    return near.is_hand and not own_arm and (not far.is_hand or near.light != far.light)


def _visible(
    placed: Placed,
    nearer: Sequence[BaseGeometry],
    hands: BaseGeometry,
    window: BaseGeometry | None,
    detail: int,
    pen: float,
) -> list[tuple[np.ndarray, float]]:
    lines = [line for line in placed.part.lines if line.detail <= detail]
    if not lines:
        return []
    curves = [sampled(line) for line in lines]
    points = np.concatenate(curves)
    visible = np.ones(len(points), bool) if window is None else ~outside(points, window)
    for cover in nearer:
        visible[visible] = outside(points[visible], cover)
    if placed.part.name in _MINOR:  # between fingers, such lines would read as more fingers
        weights = np.repeat([line.weight for line in lines], [len(c) for c in curves])
        visible &= (weights >= _MINOR[placed.part.name]) | outside(points, hands)
    of_lines = np.split(visible, np.cumsum([len(curve) for curve in curves[:-1]], dtype=int))
    if placed.is_hand:
        shortest = pen * (3 if placed.light else 1.8)
    else:
        shortest = pen * {"Start pose": 9, "Arms": 3.5, "Body": 1}.get(_layer_of(placed), 2.5)
    return [
        (run, line.weight)
        for line, curve, seen in zip(lines, curves, of_lines, strict=True)
        if seen.all() or not (placed.is_hand and line.weight < _FINE)  # no half nail or crease
        for run in visible_runs(curve, seen, shortest)
    ]


def _painted(
    area: BaseGeometry, nearer: Sequence[BaseGeometry], window: BaseGeometry | None, colour: str
) -> list[Shape]:
    area = whole = _within(area, window)
    for cover in nearer:
        if shapely.intersects(cover, area):
            area = area.difference(cover)
    paths = outline(area) if area.area > 0.25 * whole.area else ()  # else a speck
    return [Shape(paths, colour)] if paths else []


def _tint(region: Region, light: bool, skin: np.ndarray | None) -> str:
    """The sampled colour, brightened as far as black lines need to stay readable on it."""
    if region.material == "white":
        return PAPER
    colour = np.array(region.colour, float)
    if region.material == "skin" and skin is not None:
        hues = (c / max(c.sum(), 1) for c in (colour, skin))
        colour = skin if np.abs(np.subtract(*hues)).sum() < 0.2 else colour  # else a glove
    darkest = {"hair": 70, "skin": 105}.get(region.material, 125)
    luma = float((colour + 20) @ (0.299, 0.587, 0.114))
    colour = np.minimum((colour + 20) * max(darkest / luma, 1), 255)
    return hex_colour((colour + (0.6 if light else 0) * (255 - colour)).tolist())
