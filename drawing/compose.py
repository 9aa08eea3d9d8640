"""A stack of parts as styled layers, with everything hidden left out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from .cells import unboxed
from .clearance import cleared
from .collars import simplified
from .figure import Part, Region
from .hidden import links, outside, outside_all, sampled, uncovered, visible_runs
from .overlay import Placed
from .poses import hidden_share
from .scene import Item, Layer, Shape, outline
from .solid_hair import cut_back
from .strokes import TOLERANCE, PenLine, pen_strokes
from .style import INK, PAPER, Style, hex_colour
from .tidy import FINE, Run, fingers_closed, tidied, under_marks, undoubled

OUTLINE = 4.4  # the pen's width in canvas pixels, for a signer of the usual size
# The share of the pen that inks each. A bolder line clogs the fingers, and hands must stand out.
_HAND, _HEAD, _BODY = 0.9, 0.82, 0.67
_LOST = 0.7  # with a greater share hidden, an eye or a mouth is only scraps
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
    runs: list[list[Run]] = []
    items: dict[str, list[Item]] = defaultdict(list)
    faces = (r for p in stack if p.part.name == "face" for r in p.part.regions)
    skin = next((np.array(r.colour, float) for r in faces if r.material == "skin"), None)
    # Shrunk a little, so that a line along a nearer part's edge does not flicker in and out.
    areas = [_within(placed.part.silhouette, placed.window) for placed in stack]
    covers = shapely.buffer(areas, -0.6, quad_segs=2)
    # Grown and shrunk again, so that no scrap of a line shows between two fingers.
    limbs = [a if p.is_limb else None for a, p in zip(areas, stack, strict=True)]
    grown = shapely.buffer(limbs, 2.5 * pen, quad_segs=3)
    gaps = shapely.buffer(grown, -2.5 * pen - 0.6, quad_segs=3)
    # Between fingers, strands and collars would read as more fingers; but hair shows between hands.
    webs = _webbed([a for a, p in zip(areas, stack, strict=True) if p.is_hand], 5 * pen)
    bold = [a for a, p in zip(areas, stack, strict=True) if p.is_hand and not p.light]
    nest = _webbed([shapely.union_all(bold)], 4 * pen)
    rings = _holes([gap for gap, p in zip(gaps, stack, strict=True) if p.is_hand], 3 * pen)
    for index, placed in enumerate(stack):
        same = (placed.part.name, placed.light)
        upper_arm = any((later.part.name, later.light) == same for later in stack[index + 1 :])
        # A start arm is see-through, or the figure would seem to have lost lines.
        front = {
            other: p
            for other, p in enumerate(stack)
            if other > index and (placed.light or p.is_hand or not p.light)
        }
        nearer = [
            gaps[i] if _closes_gaps(p, placed, upper_arm) else covers[i] for i, p in front.items()
        ]
        if placed.part.name == "face":
            nearer += _lost_features(placed.part, nearer, rings)
        elif placed.part.name == "hair":  # seen through a ring of fingers, it would be an eye
            nearer += rings
        elif placed.part.name == "body":
            arms = [covers[i] for i, p in front.items() if p.is_limb and not p.light]
            others = [covers[i] for i, p in front.items() if p.light or not p.is_limb]
            part = simplified(placed.part, [*arms, webs, nest, *_holes([nest], 1)], others, pen)
            placed = replace(placed, part=part)
        layer = _layer_of(placed)
        view = window if placed.window is None else _within(placed.window, window)
        colour = _START_PENS[style.start][0] if placed.light else INK
        detail = style.detail
        for region in placed.part.regions:
            if region.material != "ink":
                if style.fills:
                    tint = _tint(region, placed.light, skin)
                    items["Fills"] += _painted(region.shape, [], view, tint)
            elif placed.part.name != "hair":
                items[layer] += _painted(region.shape, nearer, view, colour)
            elif style.solid_hair and style.detail and not style.fills:  # in place of the strands
                hands = [covers[i] for i, p in front.items() if p.is_hand and not p.light]
                others = [covers[i] for i, p in front.items() if not p.is_hand]
                start = [areas[i] for i in range(index + 1, len(stack)) if stack[i].light]
                mass, gone = cut_back(region.shape, others, hands + rings, start, marks, pen)
                mass = _within(mass, view)
                nearer.append(gone)
                items[layer] += [Shape(outline(mass, TOLERANCE), colour)] if mass else []
                detail = 0
        seen = _visible(placed, nearer, webs, view, detail, pen)
        runs.append(fingers_closed(seen, OUTLINE * scale) if placed.is_hand else seen)
    usual = (
        OUTLINE * scale * min(max(style.weight, 1), 1.5)
    )  # a broad pen must not lose whole limbs
    lines = [
        (placed, _pen_line(run, pen * weight, placed.light, style))
        for placed, of_part in zip(stack, undoubled(stack, runs, usual), strict=True)
        for run, weight in of_part
    ]
    lines = cleared(unboxed(tidied(lines, stack, usual), stack, pen, usual), stack, pen, usual)
    lines = under_marks(lines, marks, usual) if marks else lines
    strokes = pen_strokes([_thinned(line, placed) for placed, line in lines], style.taper)
    for (placed, _), stroke in zip(lines, strokes, strict=True):
        items[_layer_of(placed)].append(stroke)
    return [Layer(name, tuple(items[name])) for name in _LAYERS]


def _webbed(areas: Sequence[BaseGeometry], radius: float) -> BaseGeometry:
    grown = shapely.buffer(areas, radius, quad_segs=3)
    return shapely.union_all(shapely.buffer(grown, -radius, quad_segs=3))


def _holes(areas: Sequence[BaseGeometry], margin: float) -> list[BaseGeometry]:
    pieces = shapely.get_parts(areas)
    return [shapely.Polygon(hole).buffer(margin) for piece in pieces for hole in piece.interiors]


def _pen_line(run: np.ndarray, width: float, light: bool, style: Style) -> PenLine:
    colour, thinning = _START_PENS[style.start] if light else (INK, 1.0)
    return PenLine(run, width * thinning, colour, light and style.start == "dashed")


def _thinned(line: PenLine, placed: Placed) -> PenLine:
    share = _HAND if placed.is_hand else _BODY if placed.is_body_or_arm else _HEAD
    return replace(line, width=line.width * share)


def _lost_features(
    face: Part, nearer: Sequence[BaseGeometry], rings: Sequence[BaseGeometry]
) -> list[BaseGeometry]:
    """What is left of an eye or a mouth that is mostly hidden is scraps, so it is hidden too.

    But its middle, seen between two hands or fingers, still reads. A ring of fingers is blank
    unless it frames one.
    """
    _, top, _, bottom = face.silhouette.bounds
    height, nose = bottom - top, 0.35 * top + 0.65 * bottom

    def hidden(shape: BaseGeometry) -> float:
        cover = shapely.union_all([c for c in nearer if c.intersects(shape)])
        x, (_, upper, _, lower) = shape.centroid.x, shape.bounds
        middle = shapely.box(x - 0.02 * height, upper, x + 0.02 * height, lower)
        between = hidden_share(middle, cover) < 0.5
        return 0.0 if between else hidden_share(shape, cover)

    whites, inks = ([r.shape for r in face.regions if r.material == m] for m in ("white", "ink"))
    lost = [
        eye.buffer(0.035 * height)
        for eye in whites
        if eye.centroid.y < nose and hidden(eye) > _LOST
    ]
    mouth = max(inks, key=lambda shape: shape.centroid.y, default=None)
    if mouth is not None and mouth.centroid.y > nose:
        left, upper, right, lower = mouth.bounds
        lips = shapely.box(left, upper - 0.045 * height, right, lower + 0.07 * height)
        lost += [lips] * (hidden(lips) > _LOST)
    middles = [shape.centroid for shape in (*whites, mouth) if shape]
    middles = [middle for middle in middles if not any(c.intersects(middle) for c in nearer)]
    return lost + [ring for ring in rings if not any(map(ring.contains, middles))]


def _within(area: BaseGeometry, window: BaseGeometry | None) -> BaseGeometry:
    area = area if area.is_valid else area.buffer(0)
    return area if window is None else area.intersection(window)


def _layer_of(placed: Placed) -> str:
    if placed.light:
        return "Start pose"
    if placed.is_limb:
        return "Hands" if placed.is_hand else "Arms"
    return {"hair": "Hair", "face": "Face"}.get(placed.part.name, "Body")


def _closes_gaps(near: Placed, far: Placed, upper_arm: bool) -> bool:
    """Lines between two fingers would read as more fingers; but a forearm must reach its hand."""
    if far.light and not far.is_hand and near.is_limb and not near.light:
        return True
    own_arm = near.side == far.side and near.light == far.light and not upper_arm
    if near.light and not far.light:
        return False  # grey cannot run together with black
    return near.is_hand and not own_arm and (not far.is_hand or near.light != far.light)


def _visible(
    placed: Placed,
    nearer: Sequence[BaseGeometry],
    webs: BaseGeometry,
    window: BaseGeometry | None,
    detail: int,
    pen: float,
) -> list[Run]:
    lines = [line for line in placed.part.lines if line.detail <= detail]
    if not lines:
        return []
    curves = [sampled(line) for line in lines]
    points = np.concatenate(curves)
    visible = outside_all(points, nearer)
    if window is not None:
        visible &= ~outside(points, window)
    if placed.part.name == "hair":
        weights = np.repeat([line.weight for line in lines], [len(c) for c in curves])
        visible &= (weights >= FINE) | outside(points, webs)
    of_lines = np.split(visible, np.cumsum([len(curve) for curve in curves[:-1]], dtype=int))
    if placed.is_hand:
        shortest = pen * (3 if placed.light else 1.8)
    else:
        shortest = pen * {"Start pose": 4, "Arms": 1, "Body": 1}.get(_layer_of(placed), 2.5)
    cut = [
        (curve, seen, line.weight)
        for line, curve, seen in zip(lines, curves, of_lines, strict=True)
        if seen.all() or not (placed.is_hand and line.weight < FINE)  # no half nail or crease
    ]
    runs = [(run, w) for curve, seen, w in cut for run in visible_runs(curve, seen, shortest)]
    if placed.is_hand:
        ends = shapely.multipoints(np.reshape([run[[0, -1]] for run, _ in runs], (-1, 2)))
        runs += [(run, w) for curve, seen, w in cut for run in links(curve, seen, shortest, ends)]
    return runs


def _painted(
    area: BaseGeometry, nearer: Sequence[BaseGeometry], window: BaseGeometry | None, colour: str
) -> list[Shape]:
    whole = _within(area, window)
    area = uncovered(whole, nearer)
    paths = outline(area) if area.area > 0.12 * whole.area else ()  # else a speck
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
