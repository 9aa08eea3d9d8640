"""One entry through the ink route. This is what runs inside a worker."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import cv2
import numpy as np

from ..drawing.illustrate import Options, illustrate
from ..signing.errors import SignSketchError
from ..signing.interchange.elan import eaf_from_strokes
from ..signing.interchange.files import read_track, track_file
from ..signing.interchange.fit import fit_to_clip
from ..signing.video import FileClip
from .engine import FRAMES, Files, Settings
from .entry import Entry, Moment
from .filmstrip import filmstrip


def clip_of(entry: Entry) -> FileClip:
    since = entry.since or 0
    return FileClip(entry.video or b"", start=since, duration=entry.until and entry.until - since)


def frames_of(entry: Entry) -> tuple[int | None, int | None]:
    """The start and end as frames. Times are the video's, also where a span is set."""
    clip = clip_of(entry)
    timed = isinstance(entry.start, float) or isinstance(entry.end, float)
    times = np.array(clip.times() if timed else ()) + clip.start

    def frame(moment: Moment | None) -> int | None:
        if not isinstance(moment, float):
            return moment
        if not len(times) or not times[0] - 0.2 <= moment <= times[-1] + 0.2:
            raise SignSketchError(f"{clip.name}: has no frame at {moment:g} s")
        return int(np.abs(times - moment).argmin())

    return frame(entry.start), frame(entry.end)


def options_of(settings: Settings) -> Options:
    return Options(
        style=settings.style,
        arrangement=settings.arrangement,
        insets=settings.insets,
        masks=cast(Any, settings.masks),
    )


def draw_entry(entry: Entry, settings: Settings, progress: Callable[[int], None]) -> Files:
    cv2.setRNGSeed(0)  # a drawing must not depend on what this worker drew before
    clip, (start, end) = clip_of(entry), frames_of(entry)
    options = replace(
        options_of(settings),
        sign=(entry.sign or 1) - 1,
        start=start,
        end=end,
        movement=cast(Any, entry.movement),
        mirror=bool(entry.mirror),
        view=entry.view or Options.view,
        caption=entry.gloss if settings.captions else "",
    )
    given = fit_to_clip(read_track(entry.pose), clip) if entry.pose else None
    illustration = illustrate(clip, options, given, progress)
    sign = illustration.drawing.sign
    files = {
        FRAMES: filmstrip(sign),
        ".png": illustration.png(settings.size, settings.transparent),
        ".svg": illustration.svg().encode(),
    }
    if "pose" in settings.exports:
        files[".pose"] = track_file(sign.track, ".pose")
    if "keypoints" in settings.exports:
        files["~keypoints.json"] = track_file(sign.track, ".json")
    if "eaf" in settings.exports:
        files[".eaf"] = eaf_from_strokes(
            sign.track, [sign.stroke], clip.name, [entry.gloss], clip.start
        )
    return files | {".json": record_file(illustration.record, entry)}


def record_file(record: dict[str, Any], entry: Entry) -> bytes:
    record = record | {"id": entry.id, "gloss": entry.gloss}
    if entry.since or entry.until:
        record["span"] = {"start": entry.since or 0, "end": entry.until}
    text = json.dumps(record, indent=2, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace")  # a file name need not be valid Unicode
