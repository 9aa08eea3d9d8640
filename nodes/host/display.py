"""What a node shows in the editor: a report, and the pictures and data of its own editor."""

import hashlib
import io
from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import Image

from ...signing.files import write_atomic
from .folders import file_reference, temp_folder


def report(summary: str, doubts: Iterable[str] = (), **view: Any) -> dict[str, list[Any]]:
    """A node's `ui`. Give the node `has_intermediate_output`, so that cached runs show it too."""
    return {"signsketch": [{"summary": summary, "doubts": list(doubts), **view}]}


def temp_picture(pixels: np.ndarray, suffix: str = "jpg") -> dict[str, str]:
    """Put a uint8 picture in the temp folder, named by its content, and refer to it."""
    name = hashlib.sha256(np.ascontiguousarray(pixels).data).hexdigest()[:24]
    path = temp_folder() / "signsketch" / f"{name}.{suffix}"
    if not path.exists():
        encoded = io.BytesIO()
        kind = Image.registered_extensions()[path.suffix]
        Image.fromarray(pixels).save(encoded, kind, quality=88, compress_level=1)
        write_atomic(path, encoded.getvalue())
    return file_reference(path)
