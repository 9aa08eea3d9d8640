"""The values in a list's cells, as people and spreadsheets write them."""

import re

from ..signing.stroke import MOVEMENT_KINDS
from .entry import Moment

# As in drawing.view.choice, whose import would add a second to a run that has nothing to draw.
VIEWS = ("auto", "front", "left", "right")
_EMPTY = {"", "-", "\u2013", "\u2014", "auto", "n/a", "#n/a", "na", "nan", "none", "null", "\\n"}
_YES = {"1", "1.0", "x", "y", "t", "yes", "true", "on", "ja", "wahr", "oui", "vrai", "sí", "si"}
_YES |= {"verdadero", "waar", "vero", "✓", "✔"}
_NO = {"0", "0.0", "n", "f", "no", "false", "off", "nein", "falsch", "non", "faux", "falso"}
_NO |= {"nee", "onwaar"}
# Three zeros could be a thousands group: 1.000 is 1 or 1000.
_WHOLE = re.compile(r"\+?(\d{1,9})(?:[.,](?!000$)0+)?")
_DECIMAL = r"(\d{1,9}(?:[.,]\d{1,20})?|[.,]\d{1,20})"
_TIME = re.compile(rf"{_DECIMAL}\s*(s|sec|ms)|(?:(\d{{1,3}}):)?(\d{{1,3}}):{_DECIMAL}")
# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA = re.compile(r"'*\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def as_text(value: str) -> str:
    """Keep a spreadsheet from running a gloss such as =HOUSE; `text` undoes it."""
    return f"'{value}" if _FORMULA.match(value) else value


def text(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _word(cell: str) -> str | None:
    word = cell.strip().removeprefix("'").casefold()
    word = re.sub(r"(?<=\d)[\s'](?=\d{3}\b)", "", word)  # 1 200
    return None if word in _EMPTY else word


def _time(word: str) -> float | None:
    if not (match := _TIME.fullmatch(word)):
        return None
    number, unit, hours, minutes, rest = match.groups()
    value = float((number or rest).replace(",", "."))
    return value / 1000 if unit == "ms" else value + 60 * int(minutes or 0) + 3600 * int(hours or 0)


def moment(cell: str) -> Moment | None:
    if (word := _word(cell)) is None:
        return None
    if match := _WHOLE.fullmatch(word):
        return int(match[1])
    if (time := _time(word)) is not None:
        return time
    raise ValueError(
        "is neither a frame from 0, such as 12, nor a time with its unit, such as 1.2s"
    )


def seconds(cell: str) -> float | None:
    if (word := _word(cell)) is None:
        return None
    if (time := _time(word)) is None:
        raise ValueError("is not a time with its unit, such as 1.2s, 1200ms or 0:01.2")
    return time


def spell(value: Moment | None) -> str:
    """A cell that `moment` reads back as the same value."""
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".") + "s"
    return "" if value is None else str(value)


def sign_number(cell: str) -> int | None:
    if (word := _word(cell)) is None:
        return None
    if not (match := _WHOLE.fullmatch(word)) or int(match[1]) < 1:
        raise ValueError("is not a whole number from 1")
    return int(match[1])


def movement(cell: str) -> str | None:
    if (word := _word(cell)) is not None and word not in MOVEMENT_KINDS:
        raise ValueError(f"is not one of {', '.join(MOVEMENT_KINDS)}")
    return word


def view(cell: str) -> str | None:
    """Unlike an empty cell, "auto" overrides the view that the run or the workflow has."""
    word = "auto" if cell.strip().casefold() == "auto" else _word(cell)
    if word is not None and word not in VIEWS:
        raise ValueError(f"is not one of {', '.join(VIEWS)}")
    return word


def switch(cell: str) -> bool | None:
    if (word := _word(cell)) is not None and word not in _YES | _NO:
        raise ValueError("is neither yes nor no")
    return None if word is None else word in _YES
