"""Arranging a drawing's poses, insets and caption on a page."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...signing.errors import SignSketchError
from ...signing.keyframe import CANVAS
from ...signing.masks_shapes import has_hand
from ..drawing import Drawing
from ..marks.mark import TAPERED, TOUCHES
from ..marks.touches import marks_start
from ..poses import palm_size, signing_sides
from ..readability import crowded, follows_on, looks_different, unreadable_sides
from ..scene import Layer, Scene, extent, moved
from ..steps import Step, steps
from ..style import require_choice
from .caption import MAX_CAPTION, fit_caption
from .handshapes import Shown, wanted, with_handshapes
from .illustration import Illustration
from .insets import RADIUS, inset, inset_groups
from .numerals import HEIGHT, numbers_layer
from .record import make_record

ARRANGEMENTS = ("auto", "overlay", "side by side", "panels")
INSETS = ("auto", "none", "start", "end", "both")
_MARGIN, _GUTTER = 28.0, 56.0
_SMALL_PALM = 0.052 * CANVAS
_ROW = 3  # panels; in a longer row, the hands would print too small
_Panel = tuple[list[Layer], Step]  # with the poses that it shows


@dataclass(frozen=True)
class Layout:
    arrangement: str = "auto"
    insets: str = "auto"
    mirror: bool = False
    caption: str = ""

    def __post_init__(self) -> None:
        require_choice("arrangement", self.arrangement, ARRANGEMENTS)
        require_choice("insets", self.insets, INSETS)
        if len(self.caption) > MAX_CAPTION:
            raise SignSketchError(
                f"The caption has {len(self.caption)} characters; the most is {MAX_CAPTION}."
            )


@dataclass
class _Page:
    """Layers and numbers as they are added, in coordinates that may go negative."""

    layers: list[Layer] = field(default_factory=list)
    origins: list[tuple[float, float]] = field(default_factory=list)  # of each panel's canvas
    numbers: list[tuple[int, float, float]] = field(default_factory=list)


def lay_out(drawing: Drawing, layout: Layout | None = None) -> Illustration:
    layout = layout or Layout()
    arrangement = _arrangement(drawing, layout.arrangement)
    panels, charts = [], list[Shown]()
    for layers, step in _panels(drawing, arrangement):
        hands = wanted(drawing, step, charts) if layout.insets == "auto" else []
        panels.append(moved(with_handshapes(drawing, layers, hands), (0, 0), mirror=layout.mirror))
        charts += hands
    page = _Page(panels[0], [(0, 0)]) if len(panels) == 1 else _in_rows(panels)
    keys = _inset_keys(drawing, arrangement, layout.insets)
    shown = _add_insets(page, drawing, keys, layout.mirror)
    layers = [*page.layers, numbers_layer(page.numbers)]

    left, top, right, bottom = extent(layers)
    bare_picture = drawing.pictures and len(panels) == 1 and not shown
    margin = 0.0 if bare_picture else _MARGIN
    width, height = right - left + 2 * margin, bottom - top + 2 * margin
    if len(panels) == 1 and not shown:  # a square, so that all signers come out at one scale
        width = height = max(width, height, CANVAS)
    shift = ((width - left - right) / 2, (height - top - bottom) / 2)
    caption = fit_caption(layout.caption, round(width - 2 * _MARGIN))
    layers = [*moved(layers, shift), caption.layer(width / 2, height)]
    scene = Scene(width, height + caption.height, tuple(layers))
    details = {
        "arrangement": arrangement,
        "panels": len(panels),
        "insets": shown + len(charts),
        "size": np.round([scene.width, scene.height], 2).tolist(),
        "origins": np.add(page.origins, shift).round(2).tolist(),
    }
    return Illustration(
        drawing, scene, make_record(drawing, details, layout.mirror, layout.caption, caption.doubts)
    )


def _arrangement(drawing: Drawing, asked: str) -> str:
    sign, pictures = drawing.sign, drawing.pictures
    compound = len(steps(sign)) > 1
    if len(sign.keys) == 1:
        return "overlay"
    if pictures:
        if pictures.start is None or pictures.end is None:
            return "overlay"
        skipped = pictures.overlay is None and (asked != "auto" or sign.movement.kind != "hold")
        unclear = asked == "auto" and (compound or crowded(sign, drawing.whole))
        return "side by side" if skipped or unclear or asked in ARRANGEMENTS[2:] else "overlay"
    if asked != "auto":
        return "side by side" if asked == "panels" and not compound else asked
    if compound:
        return "panels"
    return "side by side" if crowded(sign, drawing.whole) else "overlay"


def _panels(drawing: Drawing, arrangement: str) -> list[_Panel]:
    whole, parts = drawing.whole, steps(drawing.sign)
    if arrangement == "overlay":
        return [(drawing.overlay_layers(whole), whole)]
    if arrangement == "side by side":
        return _two_poses(drawing, replace(whole, start=0, end=len(drawing.sign.keys) - 1), None)
    panels: list[_Panel] = []
    for part, step in enumerate(parts):
        if not crowded(drawing.sign, step):
            panels.append((drawing.of_part(part).overlay_layers(step), step))
        elif follows_on(drawing.sign, part):
            panels.append(
                (drawing.of_part(part).pose_layers(step.end), replace(step, start=step.end))
            )
        else:
            panels += _two_poses(drawing, step, part)
    return panels


def _two_poses(drawing: Drawing, step: Step, part: int | None) -> list[_Panel]:
    """Marks go with the start pose, except a touch at the end, a wiggle on the way, and those
    of a compound's later parts."""
    travels = {mark.part for mark in drawing.marks if mark.kind in ("arrow", *TAPERED)}
    later = [
        mark
        for mark in drawing.marks
        if (mark.kind in TOUCHES and not marks_start(drawing.sign, step, mark))
        or (mark.kind == "wiggle" and mark.part in travels)
        or (part is None and mark.part > 0)
    ]
    first = [mark for mark in drawing.marks if mark not in later]
    return [
        (
            drawing.with_marks(marks).of_part(part).pose_layers(key),
            replace(step, start=key, end=key),
        )
        for key, marks in ((step.start, first), (step.end, later))
    ]


def _in_rows(panels: list[list[Layer]]) -> _Page:
    boxes = np.array([extent(panel) for panel in panels])
    top, bottom = boxes[:, 1].min(), boxes[:, 3].max()
    columns = int(np.ceil(len(panels) / np.ceil(len(panels) / _ROW)))
    page, x = _Page(), 0.0
    for index, (panel, (left, _, right, _)) in enumerate(zip(panels, boxes, strict=True)):
        row, column = divmod(index, columns)
        x, y = x if column else 0.0, row * (bottom - top + HEIGHT + 2 * _GUTTER)
        for layer in moved(panel, (x - left, y - top)):
            page.layers.append(Layer(f"Panel {index + 1}: {layer.name}", layer.items))
        page.origins.append((x - left, y - top))
        page.numbers.append((index + 1, x + (right - left) / 2 - 14, y + bottom - top + _MARGIN))
        x += right - left + _GUTTER
    return page


def _inset_keys(drawing: Drawing, arrangement: str, asked: str) -> dict[int, tuple[int, ...]]:
    """For each key frame that gets insets, the hands to show."""
    sign, whole = drawing.sign, drawing.whole
    sides = signing_sides(sign)
    if asked != "auto":
        last = len(sign.keys) - 1
        keys = {"start": (0,), "end": (last,), "both": (0, last)}.get(asked, ())
        return dict.fromkeys(keys, sides)
    if drawing.pictures:
        return {}  # enlarged pixels show nothing new
    end = sign.keys[whole.end]
    small = tuple(
        side
        for side in sides
        if has_hand(end, side) and palm_size(end.drawn_hand(side)) < _SMALL_PALM
    )
    hidden = unreadable_sides(sign, whole) if arrangement == "overlay" else ()
    wanted = tuple(dict.fromkeys((*small, *hidden))) if arrangement != "panels" else ()
    if wanted and len(inset_groups(drawing, 0, sides)) == 1:
        wanted = sides  # hands that touch are read together
    changes = any(looks_different(sign, whole, side) for side in wanted)
    return dict.fromkeys((0, whole.end) if changes else (whole.end,), wanted)


def _add_insets(
    page: _Page, drawing: Drawing, keys: dict[int, tuple[int, ...]], mirror: bool
) -> int:
    """A row of insets for each pose, to the right of the panels. Returns their number."""
    _, top, right, _ = extent(page.layers)
    pitch, count = 2 * RADIUS + _MARGIN, 0
    for row, (key, sides) in enumerate(keys.items()):
        groups = inset_groups(drawing, key, sides)
        for column, group in enumerate(groups[::-1] if mirror else groups):
            count += 1
            centre = (right + _MARGIN + RADIUS + column * pitch, top + RADIUS + row * pitch)
            (layer,) = moved([inset(drawing, key, group, list(keys))], centre, mirror=mirror)
            page.layers.append(Layer(f"Inset {count}", layer.items))
        if groups and len(keys) > 1:
            page.numbers.append((row + 1, right + _MARGIN - 8, top + row * pitch - 8))
    return count
