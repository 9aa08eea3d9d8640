"""The script that a stretch of text is written in, its direction, and the font that suits it."""

import unicodedata

_WESTERN = ("LATIN", "GREEK", "CYRILLIC")
_EASTERN = {"HIRAGANA": "CJK JP", "KATAKANA": "CJK JP", "HANGUL": "CJK KR", "CJK": "CJK SC"}
_FAMILIES = dict.fromkeys(_WESTERN, "western") | dict.fromkeys(_EASTERN, "eastern")


def _scripts(text: str) -> list[str]:
    """That of each letter, as Unicode names it."""
    return [unicodedata.name(c, "?").split()[0] for c in text if c.isalpha()]


def family(word: str) -> str | None:
    """Words of one family can share a font. One with no letters has none."""
    return next((_FAMILIES.get(script, script) for script in _scripts(word)), None)


def from_right(text: str) -> bool:
    return next((unicodedata.bidirectional(c) != "L" for c in text if c.isalpha()), False)


def font_for(text: str) -> str | None:
    """The PNG's renderer fills one font's gaps from any other, of any style and weight. Noto's
    fonts for one script mostly lack digits and punctuation."""
    found = {script for script in _scripts(text) if script.isalpha()}
    only_words = all(unicodedata.category(c)[0] in "LMZ" for c in text)
    if only_words and len(found) == 1 and found.isdisjoint(_FAMILIES):
        return f"Noto Sans {found.pop().title()}"
    if found in ({"ARABIC"}, {"HEBREW"}):
        return "DejaVu Sans"
    return next((f"Noto Sans {name}" for script, name in _EASTERN.items() if script in found), None)
