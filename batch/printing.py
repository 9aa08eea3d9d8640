"""Printable PDFs, in vectors: sheets with the gloss below each sign, and two-sided flash cards."""

import io
import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from fpdf import FPDF
from fpdf.enums import MethodReturnValue
from PIL import Image

from ..signing.errors import SignSketchError
from .entry import Outcome
from .fonts import fonts_for
from .paper import MOST_A_PAGE, PAPERS, Printing
from .store import Store

_MARGIN = 10.0  # millimetres, which every printer can do
_SVG = "{http://www.w3.org/2000/svg}"
_POINT = 25.4 / 72


class _Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def inset(self, by: float) -> "_Box":
        return _Box(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)


@dataclass(frozen=True)
class Printed:
    path: Path
    signs: int
    pages: int
    doubts: tuple[str, ...]

    @property
    def sentence(self) -> str:
        signs, pages = self.signs, self.pages
        return f"{signs} sign{'s' * (signs != 1)} on {pages} page{'s' * (pages != 1)}"


def print_signs(
    outcomes: Sequence[Outcome],
    folder: Path,
    printing: Printing,
    progress: Callable[[int], object] = lambda done: None,
) -> Printed:
    """Write sheets.pdf or cards.pdf from the drawings as they now are, edits included."""
    signs = [outcome for outcome in outcomes if outcome.file(".svg", ".png", ".jpg")]
    if not signs:
        raise SignSketchError("there is no drawing to print")
    for name in ("fontTools", "fpdf"):  # they remark on every table and tag that they pass over
        logging.getLogger(name).setLevel(logging.ERROR)
    book, cells = _Book(printing.paper), _grid(printing)
    for first in range(0, len(signs), len(cells)):
        page = list(zip(signs[first:], cells, strict=False))
        book.add_page()
        for number, (sign, cell) in enumerate(page, first + 1):
            inner = cell.inset(min(cell.width, cell.height) * 0.04)
            label = 0 if printing.cards else min(0.16 * inner.height, 20)
            box = book.picture(folder, sign, inner._replace(height=inner.height - label))
            if printing.cards:
                book.cutting_line(cell)
            else:
                below = inner._replace(y=box.y + box.height, height=label)
                book.gloss(sign, below, min(0.5 * label, 9))
            progress(number)
        if printing.cards:  # the backs, for a sheet that is turned over on its long edge
            book.add_page()
            for sign, cell in page:
                back = cell._replace(x=book.w - cell.x - cell.width).inset(5)
                book.gloss(sign, back, min(back.height, back.width) / 6)
    doubts = list(book.doubts)
    if doubtful := sum(bool(sign.doubts) for sign in signs):
        doubts.append(f"{doubtful} of the printed signs have doubts; see the review page first.")
    name = "cards.pdf" if printing.cards else "sheets.pdf"
    store = Store(folder)
    with store.locked():
        store.put(name, {name: bytes(book.output())})
    return Printed(folder / name, len(signs), book.pages_count, tuple(doubts))


def _grid(printing: Printing) -> list[_Box]:
    """The cells, in the columns and rows that leave a square drawing largest."""
    width, height = (side - 2 * _MARGIN for side in PAPERS[printing.paper])
    count = printing.per_page
    shapes = [(columns, math.ceil(count / columns)) for columns in range(1, MOST_A_PAGE)]
    columns, rows = max(shapes, key=lambda shape: min(width / shape[0], height / shape[1]))
    width, height = width / columns, height / rows
    return [
        _Box(
            _MARGIN + width * (cell % columns), _MARGIN + height * (cell // columns), width, height
        )
        for cell in range(count)
    ]


class _Book(FPDF):
    def __init__(self, paper: str) -> None:
        super().__init__(unit="mm", format=PAPERS[paper])
        self.set_auto_page_break(False)
        self.set_creator("SignSketch")
        self.alias_nb_pages("")  # or a gloss holding {nb} would get the page count
        self.c_margin = 0
        self.doubts: list[str] = []
        self._families: dict[Path, str] = {}

    def picture(self, folder: Path, sign: Outcome, room: _Box) -> _Box:
        """Draw the sign as large as fits, in the middle, and say where it lies."""
        path = folder / str(sign.file(".svg", ".png", ".jpg"))
        try:
            content, shape = _picture(path)
            scale = min(room.width / shape[0], room.height / shape[1])
            width, height = scale * shape[0], scale * shape[1]
            x, y = room.x + (room.width - width) / 2, room.y + (room.height - height) / 2
            self.image(
                io.BytesIO(content), x, y, width, height, alt_text=sign.record.get("alt_text")
            )
        except (ValueError, KeyError, SyntaxError, NotImplementedError) as error:
            raise SignSketchError(f"{path.name}: cannot be printed: {error}") from error
        return _Box(x, y, width, height)

    def cutting_line(self, cell: _Box) -> None:
        with self.local_context(draw_color=170, line_width=0.1):
            self.rect(*cell)

    def gloss(self, sign: Outcome, room: _Box, size: float) -> None:
        """Centred, and wrapped or shrunk to fit. `size` is in millimetres."""
        text = " ".join((sign.entry.gloss or sign.entry.id).split())
        self._choose_fonts(text)
        self.set_text_shaping(True)  # anew for each gloss, which may run either way
        while True:
            self.set_font_size(size / _POINT)
            lines: Any = self.multi_cell(
                room.width, text=text, dry_run=True, output=MethodReturnValue.LINES
            )
            height = 1.3 * size * len(lines)
            # A word is broken only when shrinking would leave it too small to read.
            whole = len(" ".join(lines).split()) == len(text.split()) or size < 3
            if (height <= room.height and whole) or size < 0.5:
                break
            size *= 0.9
        self.set_xy(room.x, room.y + (room.height - height) / 2)
        self.multi_cell(room.width, 1.3 * size, text, align="C")

    def _choose_fonts(self, text: str) -> None:
        fonts, missing = fonts_for(text)
        if not fonts:
            raise SignSketchError("no font is installed for the glosses; install Noto Sans")
        if missing:
            self.doubts.append(
                f"No installed font has {missing}, in '{text}'; install one that has."
            )
        for font in fonts:
            if font not in self._families:
                self._families[font] = f"font{len(self._families)}"
                self.add_font(self._families[font], fname=font)
        self.set_font(self._families[fonts[0]])
        self.set_fallback_fonts([self._families[font] for font in fonts[1:]])


def _picture(path: Path) -> tuple[bytes, tuple[float, float]]:
    """A drawing and its shape. An SVG loses its caption, which would give a flash card away."""
    if path.suffix.lower() != ".svg":
        with Image.open(path) as pixels:
            return path.read_bytes(), pixels.size
    root = ElementTree.parse(path).getroot()
    left, top, width, height = map(float, root.attrib["viewBox"].replace(",", " ").split())
    for layer in root.findall(f"{_SVG}g[@id='caption']"):
        root.remove(layer)
        for line in layer.findall(f"{_SVG}text[@y][@font-size]")[:1]:
            height = float(line.attrib["y"]) - 1.1 * float(line.attrib["font-size"]) - top
    for image in root.iter(f"{_SVG}image"):
        if not all(v.startswith("data:") for k, v in image.attrib.items() if k.endswith("href")):
            raise ValueError("it links to an outside picture; embed it")
    root.set("viewBox", f"{left} {top} {width} {height}")
    root.attrib |= {"width": str(width), "height": str(height)}
    return ElementTree.tostring(root, xml_declaration=True), (width, height)
