"""The look of a drawing: everything that is a matter of taste and not of the sign."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import ImageColor

from ..signing.errors import SignSketchError

START_LOOKS = ("grey", "thin", "dashed")
ARROW_LOOKS = ("solid", "outline", "thin")
INK, PAPER = "#000000", "#ffffff"


def require_choice(what: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        listed = ", ".join(map(str, choices))
        raise SignSketchError(f"The {what} must be one of {listed}; got {value!r}.")


def _require_factor(what: str, value: float) -> None:
    if not 0.1 <= value <= 10:
        raise SignSketchError(f"The {what} must be from 0.1 to 10 (1 is normal); got {value}.")


def hex_colour(rgb: Sequence[float]) -> str:
    return "#" + "".join(f"{round(channel):02x}" for channel in rgb[:3])


@dataclass(frozen=True)
class ArrowStyle:
    look: str = "solid"
    colour: str = "#f26a00"  # any CSS colour; kept as #rrggbb
    width: float = 1.0

    def __post_init__(self) -> None:
        require_choice("arrow look", self.look, ARROW_LOOKS)
        _require_factor("arrow width", self.width)
        try:
            rgb = ImageColor.getrgb(self.colour.strip())
        except ValueError:
            raise SignSketchError(
                f"{self.colour!r} is not a colour. Give a name such as orange, or #rrggbb."
            ) from None
        object.__setattr__(self, "colour", hex_colour([min(channel, 255) for channel in rgb]))


@dataclass(frozen=True)
class Style:
    weight: float = 1.0
    detail: int = 1
    start: str = "grey"
    fills: bool = False
    taper: bool = True  # without it, strokes are plain centre lines of even width
    arrow: ArrowStyle = ArrowStyle()
    solid_hair: bool = True  # without it, dark hair is drawn in lines, as fair hair is

    def __post_init__(self) -> None:
        _require_factor("line weight", self.weight)
        require_choice("detail", self.detail, (0, 1, 2))
        require_choice("start pose's look", self.start, START_LOOKS)
