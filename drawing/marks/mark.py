"""Movement marks as plain, editable data, and their JSON form."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, cast

from ...signing.errors import SignSketchError
from ...signing.keyframe import CANVAS
from ...signing.landmarks import SIDES
from ..style import require_choice

MARKS_VERSION = 1
MARK_KINDS = (
    "arrow",
    "double",
    "both_ways",
    "toward",
    "away",
    "ring",
    "double_ring",
    "twist",
    "wiggle",
    "contact",
    "bar",
)
RINGS = ("ring", "double_ring")
TAPERED = ("toward", "away")
TOUCHES = ("contact", "bar")
MAX_POINTS, MAX_MARKS = 32, 64


@dataclass(frozen=True)
class Mark:
    """A curve through `points` (canvas pixels), with its head or star at the last of them."""

    kind: str
    points: tuple[tuple[float, float], ...]
    part: int = 0  # which part of a compound sign it belongs to
    side: int | None = None  # the hand that it describes, if known

    def __post_init__(self) -> None:
        require_choice("kind of a mark", self.kind, MARK_KINDS)
        if self.side is not None and (type(self.side) is not int or self.side not in SIDES):
            raise SignSketchError(f"A mark's side must be 0 (left) or 1 (right): {self.side!r}.")
        if type(self.part) is not int or self.part < 0:
            raise SignSketchError(f"A mark's part must be a whole number from 0: {self.part!r}.")
        try:
            points = tuple((_coordinate(x), _coordinate(y)) for x, y in self.points)
        except (TypeError, ValueError):
            raise SignSketchError("A mark's points must be a list of [x, y] pairs.") from None
        fewest = 1 if self.kind == "contact" else 2
        if not fewest <= len(points) <= MAX_POINTS:
            raise SignSketchError(
                f"A mark of kind {self.kind} needs {fewest} to {MAX_POINTS} points; "
                f"got {len(points)}."
            )
        object.__setattr__(self, "points", points)


def _coordinate(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError
    if not -CANVAS <= cast(float, value) <= 2 * CANVAS:
        raise SignSketchError(
            f"A mark's coordinates must lie from {-CANVAS} to {2 * CANVAS}; got {value}."
        )
    return round(float(value), 1)


def marks_to_json(marks: Iterable[Mark]) -> dict[str, Any]:
    listed = [
        {"kind": m.kind, "points": [list(p) for p in m.points], "part": m.part, "side": m.side}
        for m in marks
    ]
    return {"version": MARKS_VERSION, "marks": listed}


def marks_from_json(data: Any) -> tuple[Mark, ...]:
    """Read what `marks_to_json` gave, as a dictionary or as text. Unknown keys are ignored."""
    if isinstance(data, str):
        try:
            data = json.loads(data)
        except ValueError as error:
            raise SignSketchError(f"The marks are not valid JSON: {error}.") from None
    if not isinstance(data, dict) or type(data.get("version")) is not int or data["version"] < 1:
        raise SignSketchError('The marks must be an object with "version" and "marks".')
    if data["version"] > MARKS_VERSION:
        raise SignSketchError(
            f"The marks have format version {data['version']}, but this SignSketch reads up to "
            f"{MARKS_VERSION}. Update SignSketch."
        )
    listed = data.get("marks")
    if not isinstance(listed, list) or len(listed) > MAX_MARKS:
        raise SignSketchError(f'"marks" must be a list of at most {MAX_MARKS} marks.')
    return tuple(_mark(number, entry) for number, entry in enumerate(listed, 1))


def _mark(number: int, entry: Any) -> Mark:
    if not isinstance(entry, dict) or not {"kind", "points"} <= entry.keys():
        raise SignSketchError(f'Mark {number} must be an object with "kind" and "points".')
    try:
        return Mark(entry["kind"], entry["points"], entry.get("part", 0), entry.get("side"))
    except SignSketchError as error:
        raise SignSketchError(f"Mark {number}: {error}") from None
