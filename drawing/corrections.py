"""Movement marks placed by hand."""

from dataclasses import dataclass, replace

import numpy as np

from ..signing.corrections.envelope import not_applied, read_correction
from ..signing.errors import SignSketchError
from ..signing.keyframe import CANVAS, Crop
from ..signing.sign import Sign
from .marks.mark import Mark, marks_from_json
from .view.choice import VIEWS

_FACINGS = tuple(view for view in VIEWS if view != "auto")


@dataclass(frozen=True)
class MarkCorrection:
    clip: str
    start: int
    end: int
    crop: Crop  # the canvas that the marks were placed on
    marks: tuple[Mark, ...]
    view: str  # the `Sign.facing` of the figure under them

    def objection(self, sign: Sign, clip: str) -> str | None:
        """Why these marks are not this sign's. They outlast a nudge of its start or end."""
        if self.clip != clip:
            return not_applied("arrow", "another clip")
        ours, theirs = (self.start, self.end), (sign.stroke.start, sign.stroke.end)
        shared = min(ours[1], theirs[1]) - max(ours[0], theirs[0]) + 1
        longer = max(ours[1] - ours[0], theirs[1] - theirs[0]) + 1
        if 2 * shared < longer:
            return not_applied("arrow", f"frames {self.start} to {self.end}")
        if self.view != sign.facing:
            return not_applied("arrow", f"the {self.view} view")
        return None

    def seen_through(self, crop: Crop) -> tuple[Mark, ...]:
        """The marks on another crop's canvas, each at the same place on the signer."""

        def moved(mark: Mark) -> Mark:
            points = crop.to_canvas(self.crop.from_canvas(np.array(mark.points)))
            return replace(mark, points=np.clip(points, -CANVAS, 2 * CANVAS).tolist())

        return tuple(map(moved, self.marks))


def figure_crop(sign: Sign) -> Crop:
    """The crop that ties marks to the figure. A turned one is moved sideways to fit the canvas, by
    an amount that changes with its hands."""
    shift = sign.start.turn.shift if sign.start.turn else 0.0
    return replace(sign.crop, x=sign.crop.x - shift * sign.crop.side / CANVAS)


def read_marks(text: str) -> MarkCorrection | None:
    fields = read_correction(text, "arrow")
    if fields is None:
        return None
    try:
        marks = marks_from_json(fields.data)
    except SignSketchError as error:
        raise fields.error(str(error).rstrip(".")) from None
    start = fields.whole("start")
    end = fields.whole("end", start)
    view = fields.choice("view", _FACINGS) if "view" in fields.data else "front"
    return MarkCorrection(fields.data["clip"], start, end, fields.crop(), marks, view)
