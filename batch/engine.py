"""What turns an entry into files: local workers, a Dask cluster or a ComfyUI server."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Protocol

from ..drawing.style import ArrowStyle, Style
from ..signing.errors import SignSketchError
from .entry import Entry

# A sign's files by the end of their names, such as ".png" or "~2.png".
Files = dict[str, bytes]
FRAMES = "frames.jpg"  # for the review page; kept in a subfolder, because it shows the signer
EXPORTS = ("pose", "eaf", "keypoints")


class Engine(Protocol):
    @property
    def recipe(self) -> Any:
        """As JSON, everything but the entry that decides the files."""

    def open(self, jobs: int) -> int:
        """Get ready for this many entries, and say how many to give at once."""

    def draw(self, entry: Entry) -> Files:
        """Called from several threads. A SignSketchError costs only this entry."""

    def close(self) -> None:
        """Stop at once; calls of `draw` that are under way then fail."""


class EngineLost(Exception):
    """No further entry can be drawn, as when the server has gone."""


@dataclass(frozen=True)
class Settings:
    """The ink route's choices for a whole run."""

    style: Style = field(default_factory=Style)
    arrangement: str = "auto"
    insets: str = "auto"
    masks: str = "refined"
    captions: bool = True
    size: int = 2048
    transparent: bool = False
    exports: tuple[str, ...] = ()

    def check(self) -> None:
        """Refuse a bad choice once, and not for every clip after tracking it."""
        if (self.arrangement, self.insets, self.size) == ("auto", "auto", Settings.size):
            return  # spares the usual run a second of imports
        from ..drawing.page.layout import Layout
        from ..drawing.svg import MAX_SIZE

        Layout(self.arrangement, self.insets)
        if not 1 <= self.size <= MAX_SIZE:
            raise SignSketchError(f"The size must be from 1 to {MAX_SIZE} pixels; got {self.size}.")

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"exports": sorted(set(self.exports))}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Settings":
        style = Style(**(values["style"] | {"arrow": ArrowStyle(**values["style"]["arrow"])}))
        return replace(cls(**values), style=style, exports=tuple(values["exports"]))
