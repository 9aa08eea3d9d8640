"""A caption in any script, fitted by measuring it in the renderer's own fonts."""

import textwrap
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .scene import Layer, Scene, Text
from .svg import to_pixels

MAX_CAPTION = 300
_SIZE, _LEADING = 64.0, 1.4
_PROBE = 20  # the font size at which text is measured
_NO_GLYPH = "\U0010fffd"


@dataclass(frozen=True)
class Caption:
    lines: tuple[str, ...]
    size: float
    doubts: tuple[str, ...]

    @property
    def height(self) -> float:
        return (len(self.lines) * _LEADING + 0.4) * self.size if self.lines else 0.0

    def layer(self, middle: float, top: float) -> Layer:
        baselines = top + self.size * (1.1 + _LEADING * np.arange(len(self.lines)))
        texts = zip(self.lines, baselines.tolist(), strict=True)
        return Layer("Caption", tuple(Text(line, middle, y, self.size) for line, y in texts))


@lru_cache(maxsize=32)
def fit_caption(text: str, width: float) -> Caption:
    """Wrap at spaces, and shrink until the widest line fits."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    if not lines:
        return Caption((), _SIZE, ())
    widths, missing = _measure(lines)
    if max(widths) * _SIZE * 0.75 > width:
        rows = [np.ceil(wide * _SIZE * 0.7 / width) for wide in widths]
        lines = [
            piece
            for line, count in zip(lines, rows, strict=True)
            for piece in textwrap.wrap(
                line, int(len(line) / max(count, 1) * 1.15) + 1, break_long_words=_is_wide(line)
            )
        ]
        widths, _ = _measure(lines)
    doubt = (
        f"No installed font has the caption's characters {missing}, so the PNG lacks them. "
        "Install a font for that script, such as Noto."
    )
    size = min(_SIZE, width / max(*widths, 1e-6))
    return Caption(tuple(lines), size, (doubt,) if missing else ())


def _is_wide(line: str) -> bool:
    """Chinese and Japanese have no spaces, and may break between any two characters."""
    return all(unicodedata.east_asian_width(c) in "WF" for c in line if c.isalpha())


def _measure(lines: list[str]) -> tuple[list[float], str]:
    """Each line's width in ems, and the letters that come out blank or as the empty box."""
    letters = [c for c in dict.fromkeys("".join(lines)) if unicodedata.category(c)[0] in "LNS"]
    row, columns = 3 * _PROBE, max(*map(len, lines), len(letters) + 1)
    width = min(row * columns, 16000)
    texts = [Text(line, width / 2, row * (i + 0.7), _PROBE) for i, line in enumerate(lines)]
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
