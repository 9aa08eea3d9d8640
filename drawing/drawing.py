"""A sign's poses, in ink or as pictures, with its marks; not yet laid out on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from ..signing.errors import SignSketchError
from ..signing.keyframe import CANVAS
from ..signing.sign import Sign
from .compose import compose
from .figure import Figure
from .ink import draw_figures
from .marks.arrows import marks_cover, marks_layer
from .marks.mark import Mark
from .overlay import Placed, overlaid, single
from .poses import pen_scale
from .raster import picture_layer
from .readability import keys_of, start_shift, start_sides
from .scene import Layer, Scene
from .steps import Step, steps, whole_step
from .style import ArrowStyle, Style
from .svg import to_pixels


@dataclass(frozen=True, eq=False)
class Pictures:
    """Uint8 images of the sign's crop, of any size. At least one is given."""

    start: np.ndarray | None
    end: np.ndarray | None
    overlay: np.ndarray | None

    def of_pose(self, start: bool) -> np.ndarray:
        order = (self.start, self.end) if start else (self.end, self.start)
        return next(p for p in (order[0], self.overlay, order[1]) if p is not None)


@dataclass(frozen=True, eq=False)
class Drawing:
    sign: Sign
    style: Style
    figures: tuple[Figure, ...] = ()  # one for each of the sign's key frames
    pictures: Pictures | None = None  # in place of figures
    marks: tuple[Mark, ...] = ()

    @property
    def doubts(self) -> tuple[str, ...]:
        of_figures = (doubt for figure in self.figures for doubt in figure.doubts)
        return tuple(dict.fromkeys((*self.sign.doubts, *of_figures)))

    @property
    def whole(self) -> Step:
        return whole_step(self.sign)

    def with_marks(self, marks: Iterable[Mark], arrow: ArrowStyle | None = None) -> "Drawing":
        style = replace(self.style, arrow=arrow or self.style.arrow)
        return replace(self, marks=tuple(marks), style=style)

    def of_part(self, part: int | None) -> "Drawing":
        """With that part's marks alone. A mark for a part that is gone goes with the last."""
        last = len(steps(self.sign)) - 1
        return self.with_marks(mark for mark in self.marks if part in (None, min(mark.part, last)))

    def pose_layers(self, key: int) -> list[Layer]:
        """One key frame's pose, under the marks."""
        if self.pictures:
            return self._marked(self.pictures.of_pose(start=key == 0))
        return self._inked(single(self.figures[key]))

    def overlay_layers(self, step: Step) -> list[Layer]:
        """Both poses of a step on one body, under the marks.

        Pictures without an overlay give their start.
        """
        if self.pictures:
            overlay = self.pictures.overlay
            return self.pose_layers(0) if overlay is None else self._marked(overlay)
        shifts = {side: start_shift(self.sign, step, side) for side in start_sides(self.sign, step)}
        figures = self.figures[step.start], self.figures[step.end]
        return self._inked(overlaid(figures, keys_of(self.sign, step), shifts))

    def _inked(self, stack: Sequence[Placed]) -> list[Layer]:
        scale, arrow = pen_scale(self.sign), self.style.arrow
        # A star on the chin would leave the face open just where it is touched.
        faces = [placed.part.silhouette for placed in stack if placed.part.name == "face"]
        jaw = shapely.union_all(shapely.boundary(faces))
        layers = compose(stack, self.style, scale, marks=marks_cover(self.marks, arrow, scale, jaw))
        return [*layers, marks_layer(self.marks, arrow, scale, jaw)]

    def _marked(self, picture: np.ndarray) -> list[Layer]:
        marks = marks_layer(self.marks, self.style.arrow, pen_scale(self.sign))
        return [picture_layer(picture), marks]

    def pose_image(self, key: int, size: int = CANVAS) -> np.ndarray:
        """Exactly the canvas, as uint8 RGB: one key frame's pose with no marks."""
        return to_pixels(Scene(CANVAS, CANVAS, tuple(self.with_marks(()).pose_layers(key))), size)

    def image(
        self, size: int = CANVAS, transparent: bool = False, part: int | None = None
    ) -> np.ndarray:
        """Exactly the canvas, as uint8 RGB(A): the overlay of the sign, or of one of its parts."""
        parts = steps(self.sign)
        if part is not None and not 0 <= part < len(parts):
            raise SignSketchError(f"There is no part {part}; the last is {len(parts) - 1}.")
        layers = self.of_part(part).overlay_layers(self.whole if part is None else parts[part])
        return to_pixels(Scene(CANVAS, CANVAS, tuple(layers)), size, transparent)


def ink_drawing(
    sign: Sign, style: Style | None = None, figures: Sequence[Figure] | None = None
) -> Drawing:
    figures = tuple(draw_figures(sign) if figures is None else figures)
    if len(figures) != len(sign.keys):
        raise SignSketchError(
            f"The sign has {len(sign.keys)} key frames, but {len(figures)} figures were given."
        )
    return Drawing(sign, style or Style(), figures)


def picture_drawing(
    sign: Sign,
    start: np.ndarray | None = None,
    end: np.ndarray | None = None,
    overlay: np.ndarray | None = None,
    style: Style | None = None,
) -> Drawing:
    if start is None and end is None and overlay is None:
        raise SignSketchError("Give a picture of the start pose, the end pose or their overlay.")
    return Drawing(sign, style or Style(), pictures=Pictures(start, end, overlay))
