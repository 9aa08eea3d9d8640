"""The script that a stretch of text is written in, its direction, and the fonts that suit it."""

import unicodedata

_FONTS = "Noto Sans", "DejaVu Sans", "Liberation Sans", "Arial", "Helvetica"
_WESTERN = ("LATIN", "GREEK", "CYRILLIC")
_EASTERN = {"HIRAGANA": "CJK JP", "KATAKANA": "CJK JP", "HANGUL": "CJK KR", "CJK": "CJK SC"}
SIMPLE_SCRIPTS = (*_WESTERN, *_EASTERN)  # their letters need no shaping


def scripts(text: str) -> list[str]:
    """That of each letter, as Unicode names it."""
    return [unicodedata.name(c, "?").split()[0] for c in text if c.isalpha()]


def from_right(text: str) -> bool:
    return next((unicodedata.bidirectional(c) != "L" for c in text if c.isalpha()), False)


def fonts_for(text: str) -> str:
    """The PNG's renderer takes the first that is installed, and for what that lacks any font, of
    any style and weight. Noto's fonts for one script mostly lack digits and punctuation."""
    found = {script for script in scripts(text) if script.isalpha()}
    first = [f"Noto Sans {name}" for script, name in _EASTERN.items() if script in found]
    only_words = all(unicodedata.category(c)[0] in "LMZ" for c in text)
    if only_words and len(found) == 1 and found.isdisjoint(SIMPLE_SCRIPTS):
        first = [f"Noto Sans {found.pop().title()}"]
    elif found in ({"ARABIC"}, {"HEBREW"}):
        first = ["DejaVu Sans"]
    names = dict.fromkeys([*first[:1], *_FONTS])
    return ", ".join([*(f"'{name}'" for name in names), "sans-serif"])
