"""The CSV that names each file's signer and attributes."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...signing.errors import SignSketchError
from ...signing.files import write_atomic
from ..attributes import Attributes, plain

LIST_NAME = "signers.csv"


@dataclass(frozen=True)
class Entry:
    path: Path
    signer: str
    choices: dict[str, str]  # an empty cell is left out


def read_entries(
    table: Path, locate: Callable[[str], Path], columns: Sequence[str] | None = None
) -> list[Entry]:
    """Every column but `file` and `signer` is an attribute, unless `columns` names some."""
    header, *rows = _rows(table)
    names = [plain(name) for name in header]
    wanted = [plain(name) for name in columns or header]
    wanted = [name for name in wanted if name not in ("file", "signer", "")]
    for name in ("file", "signer", *wanted):
        if names.count(name) != 1:
            raise SignSketchError(
                f"{table.name}: needs one column {name!r}; its columns are {', '.join(header)}."
            )
    entries = []
    spelling: dict[tuple[str, str], str] = {}
    for number, row in enumerate(rows, 2):
        if not any(row):
            continue
        if any(row[len(names) :]):
            raise SignSketchError(f"{table.name}, row {number}: has more cells than the header.")
        cells = dict(zip(names, row, strict=False))
        if not cells.get("file") or not cells.get("signer"):
            raise SignSketchError(f"{table.name}, row {number}: needs a file and a signer.")
        path = locate(cells["file"].replace("\\", "/"))
        if not path.is_file():
            raise SignSketchError(f"{table.name}, row {number}: there is no file {path}.")
        same = {
            name: spelling.setdefault((name, plain(cells[name])), cells[name])
            for name in ("signer", *wanted)
            if cells.get(name)
        }
        signer = same.pop("signer")
        entries.append(Entry(path, signer, {n.replace(" ", "_"): v for n, v in same.items()}))
    if not entries:
        raise SignSketchError(f"{table.name}: lists no files.")
    return entries


def _rows(table: Path) -> list[list[str]]:
    if not table.is_file():
        raise SignSketchError(f"{table}: not found. It needs the columns file and signer.")
    try:
        text = table.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise SignSketchError(f"{table.name}: is not UTF-8; save it as 'CSV UTF-8'.") from error
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text), delimiter=delimiter)
    return [[cell.strip() for cell in row] for row in rows] or [[]]


def attributes_of(entries: Sequence[Entry]) -> Attributes:
    names = dict.fromkeys(name for entry in entries for name in entry.choices)
    return Attributes(
        {n: tuple(sorted({e.choices[n] for e in entries if n in e.choices})) for n in names}
    )


def write_entries(table: Path, entries: Sequence[Entry]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, ["file", "signer", *attributes_of(entries).values])
    writer.writeheader()
    writer.writerows({"file": e.path.name, "signer": e.signer, **e.choices} for e in entries)
    write_atomic(table, text.getvalue().encode())
