"""Ids for entries that have none, and file names that are safe and distinct on every system."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from ..signing.errors import SignSketchError
from .entry import Entry

# The tilde is kept for a sign's further files, as in hello~2.png.
_UNSAFE = re.compile(r'[<>:"/\\|?*~\x00-\x1f\x7f\ud800-\udfff\u202a-\u202e]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)
_LONGEST = 200  # bytes, of the 255 that file systems allow


def safe_stem(identifier: str) -> str:
    stem = identifier.encode(errors="replace")[:_LONGEST].decode(errors="ignore")
    stem = _UNSAFE.sub("_", stem) or "_"
    return f"_{stem}" if _DEVICE.match(stem) else stem


def _folded(name: str) -> str:
    """Windows and macOS take names that differ only in case or in composition for the same."""
    return unicodedata.normalize("NFC", name).casefold()


def _first_free(name: str, is_free: Callable[[str], bool]) -> str:
    return next(n for i in count(1) if is_free(n := name if i == 1 else f"{name}-{i}"))


def with_ids(
    entries: Sequence[Entry], earlier: Iterable[Entry], same_clip: Callable[[Entry, Entry], bool]
) -> list[Entry]:
    """An entry without an id gets its video's stem, numbered if another video has that already.

    `earlier` are the output folder's entries: a video keeps the id that it had there, and takes
    over another's only if `same_clip` says that it has merely moved.
    """
    taken: set[str] = set()
    for entry in entries:
        if entry.id and entry.id in taken:
            raise SignSketchError(f"the id '{entry.id}' is given twice; ids name the output files")
        taken.add(entry.id)
    before = {entry.id: entry for entry in earlier}
    had = {(entry.video, re.sub(r"-\d+$", "", name)): name for name, entry in before.items()}
    had |= {(entry.video, name): name for name, entry in before.items()}
    named = []
    for entry in entries:

        def is_free(name: str, entry: Entry = entry) -> bool:
            return name not in taken and (name not in before or same_clip(before[name], entry))

        if not entry.id:
            wanted = entry.video.stem if entry.video else entry.gloss or "row"
            own = had.get((entry.video, wanted))
            entry = replace(entry, id=own if own and is_free(own) else _first_free(wanted, is_free))
            taken.add(entry.id)
        named.append(entry)
    return named


def file_stems(ids: Iterable[str], earlier: Mapping[str, str]) -> dict[str, str]:
    """A stem for each id. Earlier ones are kept, and ids that need no change choose first."""
    stems = dict(earlier)
    taken = {_folded(stem) for stem in stems.values()}
    for identifier in sorted(ids, key=lambda name: safe_stem(name) != name):
        if identifier not in stems:
            stem = _first_free(safe_stem(identifier), lambda name: _folded(name) not in taken)
            stems[identifier] = stem
            taken.add(_folded(stem))
    return stems
