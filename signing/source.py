"""A clip together with its landmarks."""

from dataclasses import dataclass

from .track import Track
from .video import Clip


@dataclass(frozen=True, eq=False)
class TrackedClip:
    clip: Clip
    track: Track
