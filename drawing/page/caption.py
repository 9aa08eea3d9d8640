"""A caption in any script, fitted by measuring it in the renderer's own fonts."""

import textwrap
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..scene import Layer, Scene, Text, moved
from ..scripts import family, font_for, from_right
from ..svg import to_pixels

MAX_CAPTION = 300
_SIZE = 64.0
_LEADING, _SPACE = 1.4, 0.34  # ems
_PROBE = 20  # the font size at which text is measured
_NO_GLYPH = "\U0010fffd"
Row = list[tuple[str, float]]  # stretches of text with their widths in ems


@dataclass(frozen=True)
class Caption:
    texts: tuple[Text, ...]  # about x = 0, below y = 0
    height: float
    doubts: tuple[str, ...] = ()

    def layer(self, middle: float, top: float) -> Layer:
        return moved([Layer("Caption", self.texts)], (middle, top))[0]


@lru_cache(maxsize=32)
def fit_caption(text: str, width: float) -> Caption:
    """Wrap at spaces, and shrink until the widest line fits."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    if not lines:
        return Caption((), 0.0)
    rows, missing = _set(lines)
    if max(map(_width, rows)) * _SIZE * 0.75 > width:
        counts = [max(np.ceil(_width(row) * _SIZE * 0.7 / width), 1) for row in rows]
        lines = [
            piece
            for line, count in zip(lines, counts, strict=True)
            for piece in textwrap.wrap(
                line, int(len(line) / count * 1.15) + 1, break_long_words=_is_wide(line)
            )
        ]
        rows, _ = _set(lines)
    size = min(_SIZE, width / max(*map(_width, rows), 1e-6))
    texts = []
    for index, row in enumerate(rows):
        x, y = -_width(row) / 2, 1.1 + _LEADING * index
        for run, wide in row:
            texts.append(Text(run, (x + wide / 2) * size, y * size, size, font_for(run)))
            x += wide + _SPACE
    doubt = (
        f"No installed font has the caption's characters {missing}, so the PNG lacks them. "
        "Install a font for that script, such as Noto."
    )
    return Caption(tuple(texts), (len(rows) * _LEADING + 0.4) * size, (doubt,) if missing else ())


def _set(lines: list[str]) -> tuple[list[Row], str]:
    runs = [_runs(line) for line in lines]
    widths, missing = _measure([run for of_line in runs for run in of_line])
    remaining = iter(widths)
    return [[(run, next(remaining)) for run in of_line] for of_line in runs], missing


def _width(row: Row) -> float:
    return sum(wide for _, wide in row) + _SPACE * (len(row) - 1)


def _runs(line: str) -> list[str]:
    """The line's stretches of one script each, from left to right.

    The renderer can shape a stretch in only one font, and takes all text to start at the left.
    """
    runs: list[str] = []
    previous = ""
    for word in line.split(" "):
        script = family(word) or previous
        if runs and previous in (script, ""):
            runs[-1] += " " + word
        else:
            runs.append(word)
        previous = script
    marked = [_marked(run) if from_right(run) else run for run in runs]
    return marked[::-1] if from_right(line) else marked


def _marked(run: str) -> str:
    """Right-to-left marks keep punctuation and digits at the proper end."""
    first, last = (unicodedata.category(c)[0] not in "LM" for c in (run[0], run[-1]))
    return "\u200f" * first + run + "\u200f" * last


def _is_wide(line: str) -> bool:
    """Chinese and Japanese have no spaces, and may break between any two characters."""
    return all(unicodedata.east_asian_width(c) in "WF" for c in line if c.isalpha())


def _measure(lines: list[str]) -> tuple[list[float], str]:
    """Each line's width in ems, and the letters that come out blank or as the empty box."""
    letters = [c for c in dict.fromkeys("".join(lines)) if unicodedata.category(c)[0] in "LNS"]
    row, columns = 3 * _PROBE, max(*map(len, lines), len(letters) + 1)
    width = min(row * columns, 16000)
    texts = [
        Text(line, width / 2, row * (i + 0.7), _PROBE, font_for(line))
        for i, line in enumerate(lines)
    ]
    probes = [_NO_GLYPH, *letters][: width // row]
    texts += [
        Text(c, row * (i + 0.5), row * (len(lines) + 0.7), _PROBE) for i, c in enumerate(probes)
    ]
    size = (width, row * (len(lines) + 1))
    ink = to_pixels(Scene(*size, (Layer("Caption", tuple(texts)),)), size, True)[..., 3]
    *of_lines, of_letters = np.split(ink, len(lines) + 1)
    inked = [np.flatnonzero(band.any(axis=0)) for band in of_lines]
    widths = [2 * np.abs(x - width / 2).max(initial=0) / _PROBE for x in inked]
    box, *cells = np.split(of_letters[:, : row * len(probes)], len(probes), axis=1)
    missing = [
        letter
        for letter, cell in zip(probes[1:], cells, strict=True)
        if not cell.any() or np.array_equal(cell, box)
    ]
    return widths, "".join(missing)
