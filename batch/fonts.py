"""Finding installed fonts for a gloss, in whatever script it is."""

import os
import unicodedata
from functools import cache
from pathlib import Path

import uharfbuzz

_PREFERRED = ("notosans-regular", "arial", "dejavusans", "liberationsans-regular", "helvetica")
_STYLED = ("bold", "italic", "oblique", "light", "thin", "black", "condensed", "mono", "color")


@cache
def _installed() -> list[Path]:
    """The plain sans-serif faces first."""
    folders = [
        *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
        *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
        *("$WINDIR/Fonts", "$LOCALAPPDATA/Microsoft/Windows/Fonts"),
    ]
    found = [
        path
        for folder in folders
        for path in Path(os.path.expandvars(folder)).expanduser().rglob("*")
        if path.suffix.lower() in (".ttf", ".otf", ".ttc") and "lastresort" not in path.stem.lower()
    ]

    def rank(path: Path) -> tuple[object, ...]:
        name = path.stem.lower()
        place = _PREFERRED.index(name) if name in _PREFERRED else len(_PREFERRED)
        styled = any(word in name for word in _STYLED)
        return styled, place, "notosans" not in name, "sans" not in name, len(name), name

    return sorted(found, key=rank)


@cache
def _letters(font: Path) -> frozenset[int]:
    try:
        return frozenset(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(font)).unicodes)
    except uharfbuzz.HarfBuzzError:
        return frozenset()


@cache
def _font_with(letters: frozenset[int]) -> Path | None:
    return next((font for font in _installed() if letters <= _letters(font)), None)


def fonts_for(text: str) -> tuple[list[Path], str]:
    """The fonts that set the text, the main one first, and the characters that no font has.

    A word stays in one font where it can, since joined and stacked letters need that.
    """
    fonts, missing = [], ""
    for word in text.split() or ["a"]:
        letters = [c for c in word if unicodedata.category(c) != "Cf" and c not in "\ufe0e\ufe0f"]
        if whole := _font_with(frozenset(map(ord, letters))):
            fonts.append(whole)
            continue
        for letter in letters:
            if font := _font_with(frozenset([ord(letter)])):
                fonts.append(font)
            elif letter not in missing:
                missing += letter
    if plain := _font_with(frozenset([ord("a")])):
        fonts.append(plain)
    return list(dict.fromkeys(fonts)), missing
