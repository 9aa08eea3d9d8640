"""A finished page, and its files."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...signing.files import write_atomic
from ..drawing import Drawing
from ..scene import Scene
from ..style import require_choice
from ..svg import to_pixels, to_png, to_svg

FORMATS = ("png", "svg", "json")
DEFAULT_SIZE = 2048
Metadata = Mapping[str, str] | None


@dataclass(frozen=True, eq=False)
class Illustration:
    drawing: Drawing
    scene: Scene
    record: dict[str, Any]

    @property
    def doubts(self) -> tuple[str, ...]:
        return tuple(self.record["doubts"])

    @property
    def alt_text(self) -> str:
        return self.record["alt_text"]

    def svg(self, metadata: Metadata = None) -> str:
        return to_svg(self.scene, self.record["caption"], self.alt_text, metadata)

    def png(
        self, size: int = DEFAULT_SIZE, transparent: bool = False, metadata: Metadata = None
    ) -> bytes:
        """`size` is the longer side in pixels."""
        return to_png(self.scene, size, transparent, metadata)

    def image(self, size: int = DEFAULT_SIZE, transparent: bool = False) -> np.ndarray:
        """Uint8 RGB, or RGBA if transparent."""
        return to_pixels(self.scene, size, transparent)

    def save(
        self,
        folder: Path | str,
        stem: str,
        size: int = DEFAULT_SIZE,
        transparent: bool = False,
        metadata: Metadata = None,
        formats: Sequence[str] = FORMATS,
    ) -> list[Path]:
        """Write `stem`.png, .svg and .json. The record comes last, so it vouches for the rest."""
        makers = {
            "png": lambda: self.png(size, transparent, metadata),
            "svg": lambda: self.svg(metadata).encode(),
            "json": lambda: _json(self.record),
        }
        for name in formats:
            require_choice("format", name, FORMATS)
        files = {Path(folder, f"{stem}.{n}"): make() for n, make in makers.items() if n in formats}
        for path, data in files.items():
            write_atomic(path, data)
        return list(files)


def _json(record: Mapping[str, Any]) -> bytes:
    text = json.dumps(record, indent=2, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace")  # a file name need not be valid Unicode
