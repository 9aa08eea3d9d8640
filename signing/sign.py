"""One sign, ready to draw: its stroke, its movement, its crop and its key frames."""

from dataclasses import dataclass, replace
from functools import cached_property

from .keyframe import Crop, KeyFrame
from .parts import Part, parts_of
from .stroke import Movement, Stroke
from .track import Track
from .video import Clip


@dataclass(frozen=True, eq=False)
class Sign:
    clip: Clip
    track: Track
    stroke: Stroke
    movement: Movement
    crop: Crop
    # In frame order: the start, the ends of a compound's parts, the end. A hold may have one.
    keys: tuple[KeyFrame, ...]
    portraits: tuple[KeyFrame, ...] = ()  # never drawn; they show how the signer looks

    @property
    def start(self) -> KeyFrame:
        return self.keys[0]

    @property
    def end(self) -> KeyFrame:
        return self.keys[-1]

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return parts_of(self.track, self.stroke, self.movement)

    @property
    def filmed(self) -> "Sign":
        """In the view of its pictures."""
        return replace(self, keys=tuple(key.filmed for key in self.keys))

    @property
    def facing(self) -> str:
        """The picture's side that the figure is turned to, or "front" as it was filmed."""
        turn = self.start.turn
        return "front" if turn is None else "right" if turn.angle > 0 else "left"

    @property
    def doubts(self) -> tuple[str, ...]:
        of_keys = (doubt for key in self.keys for doubt in key.doubts)
        moves = (part.movement for part in self.parts if part.movement.kind != "hold")
        of_moves = (doubt for movement in (self.movement, *moves) for doubt in movement.doubts)
        return tuple(dict.fromkeys((*self.stroke.doubts, *of_moves, *of_keys)))
