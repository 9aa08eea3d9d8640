"""The ink route from a clip to a page, made of the same steps that the nodes call."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..signing.choosing import choose_stroke
from ..signing.framing import frame_sign
from ..signing.masks import MASK_METHODS, MaskMethod, part_masks
from ..signing.movement import describe_movement
from ..signing.sign import Sign
from ..signing.stroke import MOVEMENT_KINDS, MovementKind
from ..signing.track import Track
from ..signing.tracker import track_clip
from ..signing.video import Clip
from .drawing import ink_drawing
from .ink import draw_figures
from .marks.planning import plan_marks, reclassified
from .page.illustration import Illustration
from .page.layout import Layout, lay_out
from .style import Style, require_choice
from .view.choice import VIEWS, viewed


@dataclass(frozen=True)
class Options:
    sign: int = 0  # which of the clip's signs, from 0
    start: int | None = None  # frames, in place of the automatic choice
    end: int | None = None
    movement: MovementKind | None = None
    mirror: bool = False
    caption: str = ""
    style: Style = field(default_factory=Style)
    arrangement: str = "auto"
    insets: str = "auto"
    masks: MaskMethod = "refined"
    view: str = "auto"

    def __post_init__(self) -> None:
        if self.movement is not None:
            require_choice("movement", self.movement, MOVEMENT_KINDS)
        require_choice("mask method", self.masks, MASK_METHODS)
        require_choice("view", self.view, VIEWS)
        _ = self.layout  # refuses bad values before the clip is tracked

    @property
    def layout(self) -> Layout:
        return Layout(self.arrangement, self.insets, self.mirror, self.caption)


def illustrate(
    clip: Clip,
    options: Options | None = None,
    track: Track | None = None,
    progress: Callable[[int], None] | None = None,
) -> Illustration:
    """Draw one sign of the clip. With `track`, the clip is not tracked again."""
    track = track_clip(clip, progress) if track is None else track
    return illustrate_sign(choose_sign(clip, track, options), options)


def choose_sign(clip: Clip, track: Track, options: Options | None = None) -> Sign:
    options = options or Options()
    stroke = choose_stroke(clip, track, options.sign + 1, options.start, options.end)
    return frame_sign(clip, track, stroke, describe_movement(track, stroke, options.movement))


def illustrate_sign(sign: Sign, options: Options | None = None) -> Illustration:
    """Draw a sign whose frames are already chosen."""
    options = options or Options()
    sign = reclassified(sign, options.movement)
    masks = [part_masks(key, options.masks) for key in sign.keys]
    sign = viewed(sign, options.view)
    figures = draw_figures(sign, masks)
    marks = plan_marks(sign, figures=figures)
    return lay_out(ink_drawing(sign, options.style, figures).with_marks(marks), options.layout)
