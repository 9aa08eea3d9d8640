"""Where a sign lies in a clip, and how the hands move in it."""

from dataclasses import dataclass
from typing import Literal, get_args

from .landmarks import SIDE_NAMES, SIDES, Hands

MovementKind = Literal["line", "arc", "circle", "repeat", "local", "hold", "compound"]
MOVEMENT_KINDS: tuple[MovementKind, ...] = get_args(MovementKind)
LocalKind = Literal["twist", "bend", "wiggle", "change"]
PhaseKind = Literal["rest", "preparation", "stroke", "hold", "retraction"]


@dataclass(frozen=True)
class Phase:
    kind: PhaseKind
    first: int
    last: int  # inclusive


@dataclass(frozen=True)
class Stroke:
    """One showing of one sign. Frames count from 0 in decode order."""

    start: int
    end: int
    hands: Hands  # a still supporting hand counts, a resting one does not
    phases: tuple[Phase, ...] = ()
    doubts: tuple[str, ...] = ()

    @property
    def sides(self) -> tuple[int, ...]:
        return tuple(side for side in SIDES if self.hands in (SIDE_NAMES[side], "both"))


@dataclass(frozen=True)
class Movement:
    kind: MovementKind
    moving: tuple[int, ...]  # the sides that move; a still supporting hand is left out
    # For a compound sign, the first and last frame of each part in order; otherwise empty.
    # A shape traced with corners is a single part.
    parts: tuple[tuple[int, int], ...] = ()
    # For a local movement, what happens in place; a line or an arc may wiggle, bend or twist too.
    local: LocalKind | None = None
    alternating: bool = False
    depth: Literal["toward", "away"] | None = None  # from the viewer; of a repeat, its last swing
    handshape_changes: tuple[int, ...] = ()  # the sides whose handshape differs at the end
    # Likely contacts, as (side, frame). Video cannot prove contact, so users can edit the marks.
    contacts: tuple[tuple[int, int], ...] = ()
    doubts: tuple[str, ...] = ()
