"""A CSV list of signs, as spreadsheets save it. A run's own summary is such a list."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..signing.errors import SignSketchError
from . import cells
from .entry import Entry

# Column: the Entry's field and the cell's reader.
CHOICES: dict[str, tuple[str, Callable[[str], Any]]] = {
    "start": ("start", cells.moment),
    "end": ("end", cells.moment),
    "movement": ("movement", cells.movement),
    "mirror": ("mirror", cells.switch),
    "view": ("view", cells.view),
    "sign_number": ("sign", cells.sign_number),
    "span_start": ("since", cells.seconds),
    "span_end": ("until", cells.seconds),
}
COLUMNS = ("id", "video", "gloss", *CHOICES, "pose_file")
# What a summary adds. A choice that still equals its auto_ column was not made by the user.
RESULTS = ("status", "doubts", "error", "hands", "drawing")
AUTOMATIC = ("auto_start", "auto_end", "auto_movement", "auto_view", "checksum")
_ALIASES = {
    **dict.fromkeys(("clip", "file", "filename", "file_name", "video_file", "video_path"), "video"),
    **{"start_frame": "start", "end_frame": "end", "mirrored": "mirror"},
}
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # rows
Locate = Callable[[Path, str], Path]


def locate(folder: Path, name: str) -> Path:
    """The file that a cell names, relative to the list, which may come from another system."""
    if "://" in name:
        raise SignSketchError(f"{name}: is an address; download the clip and name its file")
    paths = [folder / spelling for spelling in spellings(name)]
    return next((path for path in paths if os.path.exists(path)), paths[0])


def spellings(name: str) -> list[str]:
    """Windows writes backslashes, and quotes on "Copy as path"; macOS decomposes accents."""
    plain = name.strip('"').replace("\\", "/")
    return [plain, name, unicodedata.normalize("NFC", plain), unicodedata.normalize("NFD", plain)]


def read_list(path: Path, locate: Locate = locate) -> list[Entry]:
    """Every mistake in the list is named at once, before any clip is touched."""
    try:
        content = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise SignSketchError(
            f"{path.name}: is not UTF-8 text; save the list as 'CSV UTF-8'"
        ) from error
    separator, header_line, titles = _find_header(content, path.name)
    columns = _columns(titles, path.name)
    entries, mistakes = [], []
    lines: dict[str, int] = {}
    for line, row in _rows(content, header_line, separator, path.name):
        cell = dict.fromkeys(columns, "") | dict(zip(columns, row, strict=False))
        if not any(map(cell.get, ("id", "video", "gloss"))) or row[: len(titles)] == titles:
            continue  # empty, a row of units or remarks, or the header again
        try:
            if any(row[len(columns) :]):
                raise ValueError(
                    f"has more cells than the header; put text with '{separator}' in quotes"
                )
            entry = _entry(cell, path, locate)
            if entry.id and lines.setdefault(entry.id, line) != line:
                raise ValueError(f"the id '{entry.id}' is already on line {lines[entry.id]}")
            entries.append(entry)
        except ValueError as error:
            mistakes.append(f"line {line}: {error}")
    if mistakes:
        more = f"; and {len(mistakes) - 8} more" if len(mistakes) > 8 else ""
        raise SignSketchError(f"{path.name}: {'; '.join(mistakes[:8])}{more}")
    if not entries:
        raise SignSketchError(f"{path.name}: has no rows below its header")
    return entries


def _rows(content: str, after: int, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(content).readlines()[after:]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = after + 1
    try:
        for row in reader:
            yield line, [cell.strip().strip("\u200b\ufeff") for cell in row]
            line = after + reader.line_num + 1
    except csv.Error as error:
        raise SignSketchError(
            f"{name}: line {line}: a quotation mark is amiss ({error})"
        ) from error


def _key(title: str) -> str:
    return re.sub(r"[\W_]+", "_", title.casefold()).strip("_")


def is_reserved(title: str) -> bool:
    return _key(title) in (*COLUMNS, *RESULTS, *AUTOMATIC)


def _find_header(content: str, name: str) -> tuple[str, int, list[str]]:
    """The separator and the row that name most of our columns; titles above it are passed over."""
    best, most = None, 0
    for separator in _SEPARATORS:
        for line, raw in enumerate(content.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
            reader = csv.reader([raw[:10000]], delimiter=separator, skipinitialspace=True)
            titles = [title.strip() for title in next(reader, [])]
            keys = {_ALIASES.get(_key(title), _key(title)) for title in titles} & set(COLUMNS)
            if "video" in keys and len(keys) > most:
                best, most = (separator, line, titles), len(keys)
    if best is None:
        raise SignSketchError(
            f"{name}: has no header row with a column 'video', such as: id,video,gloss"
        )
    return best


def _columns(titles: list[str], name: str) -> list[str]:
    """Our name for each column; the user's own keep their titles."""
    keys = [_key(title) for title in titles]
    keys = [key if _ALIASES.get(key, key) in keys else _ALIASES[key] for key in keys]
    ours = {*COLUMNS, *(RESULTS + AUTOMATIC if set(AUTOMATIC) & set(keys) else ())}
    for key in ours:
        if keys.count(key) > 1:
            twins = " and ".join(f"'{t}'" for t, k in zip(titles, keys, strict=True) if k == key)
            raise SignSketchError(f"{name}: the columns {twins} both give the {key}; rename one")
    columns: list[str] = []
    for number, (key, title) in enumerate(zip(keys, titles, strict=True), 1):
        title = cells.text(title)
        if key not in ours and (not title or title in columns or key in RESULTS + AUTOMATIC):
            title = f"{title} (column {number})".strip()
        columns.append(key if key in ours else title)
    while columns and not titles[len(columns) - 1]:
        columns.pop()
    return columns


def _entry(row: dict[str, str], path: Path, locate: Locate) -> Entry:
    values: dict[str, Any] = {}
    for column, (field, read) in CHOICES.items():
        try:
            value = read(row.get(column, ""))
            values[field] = None if value == read(row.get(f"auto_{column}", "")) else value
        except ValueError as error:
            raise ValueError(f"{column} '{row.get(column, '')}' {error}") from None
    for first, last in (("start", "end"), ("span_start", "span_end")):
        a, b = values[CHOICES[first][0]], values[CHOICES[last][0]]
        if a is not None and type(a) is type(b) and (a > b or (a == b and first != "start")):
            raise ValueError(f"{last} {row[last]} does not come after {first} {row[first]}")
    files = {"video": cells.text(row["video"]), "pose": cells.text(row.get("pose_file", ""))}
    try:
        values |= {key: locate(path.parent, name) if name else None for key, name in files.items()}
    except SignSketchError as error:
        values |= {"video": None, "problem": str(error)}
    identifier, drawn_as = cells.text(row.get("id", "")), Path(row.get("drawing", "")).stem
    if identifier.isdecimal() and drawn_as.lstrip("0") == identifier:
        identifier = drawn_as  # a spreadsheet has made 007 into 7
    if not files["video"]:
        values["problem"] = f"{path.name} names no video for it"
    known = {*COLUMNS, *RESULTS, *AUTOMATIC}
    return Entry(
        id=identifier,
        gloss=cells.text(row.get("gloss", "")),
        checksum=row.get("checksum", ""),
        notes={title: cells.text(cell) for title, cell in row.items() if title not in known},
        **values,
    )
