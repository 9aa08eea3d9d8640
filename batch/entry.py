"""One sign of a list, and what became of it."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

# A frame number, or a time in seconds, which is always a float.
Moment = int | float


@dataclass(frozen=True)
class Entry:
    id: str  # empty until `naming` derives one from the video's name
    video: Path | None
    gloss: str = ""
    start: Moment | None = None
    end: Moment | None = None
    movement: str | None = None
    mirror: bool | None = None
    view: str | None = None
    sign: int | None = None  # which of the clip's signs, from 1
    # The part of the video to use, in seconds. Frames count from its beginning.
    since: float | None = None
    until: float | None = None
    pose: Path | None = None  # landmarks to use in place of tracking
    checksum: str = ""  # of the video that `start` and `end` were chosen on
    notes: dict[str, str] = field(default_factory=dict)  # the user's own columns
    problem: str = ""  # why it cannot be drawn, if that is known from the list alone

    def to_json(self) -> dict[str, Any]:
        return {k: str(v) if isinstance(v, Path) else v for k, v in asdict(self).items()}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Entry":
        paths: dict[str, Any] = {
            key: Path(values[key]) for key in ("video", "pose") if values.get(key)
        }
        return cls(**(values | paths))


@dataclass(frozen=True)
class Outcome:
    entry: Entry
    stem: str  # of its files in the output folder
    error: str = ""
    files: tuple[str, ...] = ()
    record: dict[str, Any] = field(default_factory=dict)  # what the summary needs of it
    checksum: str = ""
    skipped: bool = False  # finished by an earlier run

    @property
    def doubts(self) -> list[str]:
        return self.record.get("doubts", [])

    @property
    def status(self) -> str:
        return "failed" if self.error else "doubtful" if self.doubts else "ok"

    def file(self, *suffixes: str) -> str | None:
        """Its first file of the first kind that it has, outside the subfolders."""
        found = (name for end in suffixes for name in self.files if name.lower().endswith(end))
        return next((name for name in found if "/" not in name), None)
