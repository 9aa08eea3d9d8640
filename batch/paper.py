"""What to print, and on which paper."""

from dataclasses import dataclass

from ..drawing.style import require_choice
from ..signing.errors import SignSketchError

PAPERS = {"A4": (210.0, 297.0), "Letter": (215.9, 279.4)}  # millimetres
MOST_A_PAGE = 15


@dataclass(frozen=True)
class Printing:
    cards: bool = False  # flash cards, in place of sheets
    per_page: int = 6
    paper: str = "A4"

    def __post_init__(self) -> None:
        require_choice("paper", self.paper, tuple(PAPERS))
        if not 1 <= self.per_page <= MOST_A_PAGE:
            raise SignSketchError(f"A page holds 1 to {MOST_A_PAGE} signs; got {self.per_page}.")
