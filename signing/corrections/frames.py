"""The choice of a sign and of its start and end frames, automatic or by hand."""

from dataclasses import dataclass, replace

from ..choosing import choose_stroke
from ..errors import SignSketchError
from ..segment import find_signs
from ..stroke import Stroke
from ..track import Track
from ..video import Clip
from .envelope import not_applied, read_correction


@dataclass(frozen=True)
class FrameCorrection:
    clip: str
    sign: int  # from 1
    start: int
    end: int


@dataclass(frozen=True)
class Choice:
    stroke: Stroke
    found: tuple[Stroke, ...]  # every sign that was detected


def read_frames(text: str) -> FrameCorrection | None:
    fields = read_correction(text, "frame")
    if fields is None:
        return None
    start, end = fields.whole("start"), fields.whole("end")
    if end < start:
        raise fields.error(f"it ends at frame {end}, before its start at frame {start}")
    return FrameCorrection(fields.data["clip"], fields.whole("sign", 1), start, end)


def corrected_stroke(
    video: Clip,
    track: Track,
    clip: str,
    number: int,
    correction: FrameCorrection | None = None,
    start: int | None = None,
    end: int | None = None,
) -> Choice:
    """Sign `number` of the video, whose fingerprint is `clip`. `start` and `end` beat the
    correction."""
    doubts: tuple[str, ...] = ()
    if correction and correction.clip != clip:
        doubts = (not_applied("frame", "another clip"),)
    elif correction and correction.sign != number:
        doubts = (not_applied("frame", f"sign {correction.sign}"),)
    elif correction:
        start = correction.start if start is None else start
        end = correction.end if end is None else end

    stroke = choose_stroke(video, track, number, start, end)
    try:
        found = find_signs(track)
    except SignSketchError:  # frames chosen by hand are the remedy for that
        found = ()
    if start is None and end is None:
        found = (*found[: number - 1], stroke, *found[number:])
    return Choice(replace(stroke, doubts=(*stroke.doubts, *doubts)), found)
