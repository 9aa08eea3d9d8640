"""The summary: a list with the results filled in, which can be edited and run again."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from .cells import as_text, spell
from .entry import Outcome
from .sign_list import AUTOMATIC, COLUMNS, RESULTS

SUMMARY = "summary.csv"
_ALWAYS = ("id", "video", "gloss", "start", "end", "movement", "mirror", "view")


def summary_csv(outcomes: Sequence[Outcome], base: Path | None = None) -> bytes:
    rows = [_row(outcome, base) for outcome in outcomes]
    own = dict.fromkeys(title for outcome in outcomes for title in outcome.entry.notes)
    used = [name for name in COLUMNS if name in _ALWAYS or any(row[name] for row in rows)]
    columns = [*used, *RESULTS, *own, *AUTOMATIC]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(as_text, columns))
    writer.writerows([as_text(row.get(name, "")) for name in columns] for row in rows)
    # Excel reads UTF-8 only behind a byte-order mark.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _row(outcome: Outcome, base: Path | None) -> dict[str, str]:
    entry, record = outcome.entry, outcome.record

    def place(path: Path | None) -> str:
        inside = path and base and path.is_relative_to(base)
        return path.relative_to(base).as_posix() if path and base and inside else str(path or "")

    row = entry.notes | {
        "id": entry.id,
        "video": place(entry.video),
        "gloss": entry.gloss,
        "mirror": {True: "yes", False: "no", None: ""}[entry.mirror],
        "sign_number": spell(entry.sign),
        "span_start": spell(entry.since),
        "span_end": spell(entry.until),
        "pose_file": place(entry.pose),
        "status": outcome.status,
        "doubts": " ".join(outcome.doubts),
        "error": outcome.error,
        "hands": record.get("hands", ""),
        "drawing": outcome.file(".png", "") or "",
        "checksum": outcome.checksum,
    }
    choices = (
        ("start", spell(entry.start), spell(record.get("start_frame"))),
        ("end", spell(entry.end), spell(record.get("end_frame"))),
        ("movement", entry.movement, record.get("movement", "")),
        ("view", entry.view, record.get("view", "")),
    )
    for column, given, found in choices:
        row |= {column: given} if given else {column: found, f"auto_{column}": found}
    return row
