"""A clip's frames as sheets of small tiles, which the timeline and the review play from."""

import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ...signing.files import write_atomic
from ...signing.keyframe import Crop
from ...signing.landmarks import SHOULDER
from ...signing.sign import Sign
from ..host.folders import file_reference, temp_folder
from ..host.progress import check_interrupt

TILE, COLUMNS = 360, 4
_WINDOW, _STEP = 600, 200  # frames shown of a long clip, and how far that window moves at once
_READ_BYTES = 200e6


def film_window(sign: Sign) -> range:
    total = len(sign.track)
    first = 0 if total <= _WINDOW else max(sign.stroke.start - _STEP // 2, 0) // _STEP * _STEP
    return range(first, min(max(first + _WINDOW, sign.stroke.end + 1), total))


def film_view(sign: Sign, clip: str) -> dict[str, Any]:
    """Write the sheets, unless an earlier run did, and describe them."""
    window = film_window(sign)
    stem = f"{clip}-{window.start}-{window.stop}"
    sheets = [
        temp_folder() / "signsketch" / f"{stem}-{first}.jpg" for first in window[:: COLUMNS**2]
    ]
    if not all(sheet.exists() for sheet in sheets):
        tiles = _tiles(sign, window)
        for sheet in sheets:
            _write_sheet(sheet, islice(tiles, COLUMNS**2))
    return {
        "first": window.start,
        "last": window[-1],
        "total": len(sign.track),
        "rate": sign.track.rate,
        "columns": COLUMNS,
        "sheets": [file_reference(sheet) for sheet in sheets],
    }


def _tiles(sign: Sign, window: range) -> Iterator[np.ndarray]:
    # Not the sign's own crop, which changes with every move of a handle.
    track, unit = sign.track, sign.track.shoulder_width
    neck = np.nanmedian(track.pose[window][:, SHOULDER, :2].mean(axis=1), axis=0)
    crop = Crop.around(neck + np.array([0, 0.05 * unit]), 2.8 * unit)
    at_once = max(1, int(_READ_BYTES / (3 * track.size[0] * track.size[1])))
    for offset in range(0, len(window), at_once):
        check_interrupt()
        for image in sign.clip.read(window[offset : offset + at_once]).values():
            yield crop.cut(image, TILE)


def _write_sheet(path: Path, tiles: Iterator[np.ndarray]) -> None:
    sheet = Image.new("RGB", (COLUMNS * TILE, COLUMNS * TILE))
    for number, tile in enumerate(tiles):
        sheet.paste(Image.fromarray(tile), (number % COLUMNS * TILE, number // COLUMNS * TILE))
    encoded = io.BytesIO()
    sheet.save(encoded, "JPEG", quality=85)
    write_atomic(path, encoded.getvalue())
