"""From what the user names (clips, folders, lists, ELAN files) to entries."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..signing.errors import SignSketchError
from ..signing.interchange.elan import linked_video, read_annotations
from ..signing.video import SUFFIXES
from .entry import Entry
from .sign_list import Locate, locate, read_list
from .store import STATE

LIST_SUFFIXES = (".csv", ".tsv", ".txt")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def collect(
    inputs: Iterable[str | Path],
    tier: str = "",
    locate: Locate = locate,
) -> list[Entry]:
    """A clip that is named twice is taken once. One that is missing fails later, alone."""
    entries: list[Entry] = []
    seen = set()
    for given in inputs:
        if "://" in str(given):
            raise SignSketchError(f"{given}: is an address; download the clip and name its file")
        path = Path(os.path.abspath(given))
        suffix = "" if path.is_dir() else path.suffix.lower()
        if suffix in _WORKBOOKS:
            raise SignSketchError(f"{path.name}: is a workbook; save the list as 'CSV UTF-8'")
        if suffix in (".pose", ".json"):
            raise SignSketchError(
                f"{path.name}: a drawing needs the video too; name the video and add --poses"
            )
        if suffix in LIST_SUFFIXES:
            if not path.is_file():
                raise SignSketchError(f"{given}: no such file")
            entries += read_list(path, locate)
        elif suffix == ".eaf":
            entries += _spans(path, tier, locate)
        else:
            for video in _videos(path) if path.is_dir() else [path]:
                if video not in seen:
                    seen.add(video)
                    entries.append(_located(video, locate))
    return entries


def _located(video: Path, locate: Locate) -> Entry:
    try:
        return Entry("", locate(video.parent, video.name))
    except SignSketchError as error:
        return Entry(video.stem, None, problem=str(error))


def _videos(folder: Path) -> list[Path]:
    """Through subfolders too, but not hidden ones, nor those that runs have written."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        if parent != str(folder) and STATE in folders:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += [
            Path(parent, name)
            for name in sorted(names)
            if Path(name).suffix.lower() in SUFFIXES and not name.startswith(".")
        ]
    if not found:
        raise SignSketchError(f"{folder}: holds no video files")
    return found


def _spans(path: Path, tier: str, locate: Locate) -> list[Entry]:
    """One entry a span, named by its time, which stays the same when spans are added."""
    annotations = read_annotations(path, tier)
    linked = linked_video(path, annotations)
    video = locate(path.parent, str(linked))
    offset = annotations.offset(linked.name)
    entries: dict[str, Entry] = {}
    for span in annotations.spans:
        name = f"{path.stem}-{round(span.start * 1000):07}"
        name += f"-{len(entries) + 1}" if name in entries else ""
        since, until = round(span.start + offset, 3), round(span.end + offset, 3)
        entries[name] = Entry(name, video, span.text, since=since, until=until)
    return list(entries.values())
