"""The output folder: what is finished in it, and writing to it without losing anything.

A sign's receipt is written before its files and holds their checksums, so after a crash at any
point the sign is either whole or seen to be unfinished.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from filelock import FileLock, Timeout
from PIL import Image

from ..signing.errors import SignSketchError
from ..signing.files import write_atomic

STATE, REPLACED = ".signsketch", "replaced"
VERSION = 1
_PARTIAL = re.compile(r"\.[0-9a-f]{32}\.partial")


def checksum(content: bytes | Path) -> str:
    """The letters in front keep a spreadsheet from reading it as a number."""
    if isinstance(content, bytes):
        return f"sha-{hashlib.sha256(content).hexdigest()[:20]}"
    with content.open("rb") as file:
        return f"sha-{hashlib.file_digest(file, 'sha256').hexdigest()[:20]}"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.set_aside: list[Path] = []

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One run at a time. The system releases the lock however a run ends."""
        try:
            (self.folder / STATE).mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.folder / STATE / "lock").acquire(timeout=0)
        except Timeout:
            raise SignSketchError(f"{self.folder}: another run is writing to it") from None
        except OSError as error:
            raise SignSketchError(
                f"{self.folder}: cannot be used as the output folder: {error.strerror}"
            ) from error
        with lock:
            for pattern in (".*.partial", "*/.*.partial"):
                for path in self.folder.glob(pattern):
                    if _PARTIAL.fullmatch(path.name):
                        path.unlink()
            yield

    def read(self, name: str) -> dict[str, Any]:
        """A piece of state; one that is missing or damaged is empty, so its work is done again."""
        try:
            state = json.loads((self.folder / STATE / name).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        if state.get("version", VERSION) > VERSION:
            raise SignSketchError(
                f"{self.folder}: was written by a newer SignSketch; update, or use another folder"
            )
        return state

    def write(self, name: str, state: Mapping[str, Any]) -> None:
        write_atomic(self.folder / STATE / name, json.dumps({"version": VERSION, **state}).encode())

    def is_whole(self, receipt: Mapping[str, Any]) -> bool:
        """Every file is as it was written, or has been edited since and is still sound."""
        for name, expected in receipt["files"].items():
            path = self.folder / name
            if not path.is_file():
                return False
            found = checksum(path)
            if found != expected and (found == receipt["before"].get(name) or not _sound(path)):
                return False
        return True

    def put(self, receipt_name: str, files: Mapping[str, bytes], **facts: Any) -> None:
        """Replace a receipt's files. Any that we did not write as they are now are set aside."""
        old = self.read(receipt_name)
        before = {}
        for name in {*files, *old.get("files", ())}:
            path = self.folder / name
            if not path.resolve().is_relative_to(self.folder.resolve()) or not path.is_file():
                continue
            found = checksum(path)
            ours = [old.get(key, {}).get(name) for key in ("files", "before")]
            if name not in files:
                if found in ours:
                    path.unlink()
            elif found in ours or found == checksum(files[name]) or not path.stat().st_size:
                before[name] = found
            else:
                self.keep(name)
        sums = {name: checksum(content) for name, content in files.items()}
        self.write(receipt_name, {**facts, "files": sums, "before": before})
        for name, content in files.items():
            write_atomic(self.folder / name, content)

    def keep(self, name: str) -> None:
        """Move a file out of harm's way."""
        path = self.folder / name
        if path.is_file():
            target = self.folder / REPLACED / f"{path.stem}.{checksum(path)[4:12]}{path.suffix}"
            target.parent.mkdir(exist_ok=True)
            self.set_aside.append(path.replace(target))


def _sound(path: Path) -> bool:
    try:
        if path.suffix == ".json":
            json.loads(path.read_bytes())
        elif path.suffix in (".svg", ".eaf"):
            ElementTree.parse(path)
        else:
            with Image.open(path) as image:
                image.load()
    except (OSError, ValueError, SyntaxError):
        return False
    return True
