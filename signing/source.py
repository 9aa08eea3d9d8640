"""A clip together with its landmarks, and what identifies its content."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from .track import Track
from .video import Clip, FileClip

_SAMPLED_FRAMES = 12


@dataclass(frozen=True, eq=False)
class TrackedClip:
    clip: Clip
    track: Track


def fingerprint(clip: Clip, frame_count: int) -> str:
    """Sixteen hex digits that follow the clip's content, whatever its name or machine.

    Saved corrections hold this value, so the recipe must never change. A file is known by its
    bytes and trim, since decoders differ in their last bit; other clips by their pixels.
    """
    if isinstance(clip, FileClip):
        if isinstance(clip.source, bytes):
            digest = hashlib.sha256(hashlib.sha256(clip.source).digest())
        else:
            path = Path(clip.source)
            status = path.stat()
            stamp = status.st_size, status.st_mtime_ns, status.st_ctime_ns
            digest = hashlib.sha256(_file_digest(path, stamp))
        digest.update(f"{clip.start:.3f} {clip.duration or 0:.3f}".encode())
    else:
        digest = hashlib.sha256(str(frame_count).encode())
        for step in range(_SAMPLED_FRAMES):
            index = step * (frame_count - 1) // (_SAMPLED_FRAMES - 1)
            digest.update(np.ascontiguousarray(clip.read([index])[index]).data)
    return digest.hexdigest()[:16]


@lru_cache(maxsize=16)
def _file_digest(path: Path, stamp: tuple[int, int, int]) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
