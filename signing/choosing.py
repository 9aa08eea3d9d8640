"""The stroke to draw: one of the clip's signs, with any frames that the user chose."""

from .errors import SignSketchError
from .hand.clearest import with_clearest_frames
from .segment import find_signs, manual_stroke
from .stroke import Stroke
from .threads import one_blas_thread
from .track import Track
from .video import Clip


@one_blas_thread()
def choose_stroke(
    clip: Clip, track: Track, number: int = 1, start: int | None = None, end: int | None = None
) -> Stroke:
    """Signs count from 1. With both `start` and `end`, no sign need be found."""
    if start is not None and end is not None:
        return manual_stroke(track, start, end)
    found = find_signs(track)
    if not 1 <= number <= len(found):
        count = "one sign was" if len(found) == 1 else f"{len(found)} signs were"
        raise SignSketchError(f"{track.name}: sign {number} was asked for, but {count} found.")
    stroke = with_clearest_frames(clip, track, found[number - 1])
    if start is not None:
        return manual_stroke(track, start, stroke.end)
    return stroke if end is None else manual_stroke(track, stroke.start, end)
