"""ELAN `.eaf` files, through pympi-ling: spans of signs in, strokes and phases out."""

import mimetypes
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import Any
from urllib.parse import unquote

from ..errors import SignSketchError
from ..extras import optional
from ..stroke import Stroke
from ..track import Track
from ..video import SUFFIXES

SIGN_TIER = "SIGN"  # as the segmentation model of Moryossef et al. names it
PHASE_TIER = "PHASE"


@dataclass(frozen=True)
class Span:
    start: float  # seconds
    end: float
    text: str


@dataclass(frozen=True)
class Annotations:
    spans: tuple[Span, ...]  # in order of time
    # Each linked video as the file names it, with the seconds of it that ELAN's clock skips.
    videos: tuple[tuple[str, float], ...]

    def offset(self, video_name: str) -> float:
        """What to add to a span to get a time in this video."""
        named = (at for link, at in self.videos if PureWindowsPath(link).name == video_name)
        return next(named, self.videos[0][1] if self.videos else 0.0)


def _library() -> ModuleType:
    return optional("pympi.Elan", "pympi-ling", "An ELAN file")


def read_annotations(path: Path, tier: str = "") -> Annotations:
    """The spans of `tier`; without one, of the tier SIGN or of the only tier in use."""
    library = _library()
    if not path.is_file():
        raise SignSketchError(f"{path}: no such file")
    try:
        document = library.Eaf(path, suppress_version_warning=True)
    except Exception as error:  # the library raises nothing narrower
        raise SignSketchError(f"{path.name}: is not an ELAN file, or is damaged") from error
    used = [
        name for name, (aligned, referring, *_) in document.tiers.items() if aligned or referring
    ]
    if not used:
        raise SignSketchError(f"{path.name}: has no annotations")
    wanted = tier or (used[0] if len(used) == 1 else SIGN_TIER)
    matches = [wanted] if wanted in used else [n for n in used if n.lower() == wanted.lower()]
    if len(matches) != 1:
        raise SignSketchError(
            f"{path.name}: has no annotations on a tier '{wanted}'; "
            f"choose the tier of the signs among: {', '.join(used)}"
        )
    return Annotations(_spans(document, matches[0], path.name), _videos(document))


def _spans(document: Any, tier: str, name: str) -> tuple[Span, ...]:
    aligned, referring = document.tiers[tier][:2]
    texts = {key: row[2] for key, row in aligned.items()}
    texts |= {key: row[1] for key, row in referring.items()}
    spans = []
    for key, text in texts.items():
        try:
            for _ in document.tiers:  # a referring annotation has the times of its ancestor
                own, refers = document.tiers[document.annotations[key]][:2]
                key = refers[key][0] if key in refers else key
            start, end = (document.timeslots[slot] / 1000 for slot in own[key][:2])
        except (KeyError, TypeError) as error:
            raise SignSketchError(
                f"{name}: '{text}' on the tier {tier} has no times; align it in ELAN"
            ) from error
        spans.append(Span(start, end, " ".join(text.split())))
    return tuple(sorted(spans, key=lambda span: (span.start, span.end)))


def _videos(document: Any) -> tuple[tuple[str, float], ...]:
    links = []
    for media in document.media_descriptors:
        origin = int(media.get("TIME_ORIGIN") or 0) / 1000
        for link in filter(None, (media.get("RELATIVE_MEDIA_URL"), media.get("MEDIA_URL"))):
            link = link.removeprefix("file:")
            if PureWindowsPath(link).suffix.lower() in SUFFIXES:
                links += [(spelling, origin) for spelling in dict.fromkeys((link, unquote(link)))]
    return tuple(links)


def linked_video(path: Path, annotations: Annotations) -> Path:
    """The first linked video that is here. Links go stale, so the file's folder is tried too."""
    candidates = []
    for link, _ in annotations.videos:
        place = PureWindowsPath(link[2:] if link.startswith("///") else link)
        if place.drive == "" and place.parts[1:2] and place.parts[1].endswith(":"):
            place = PureWindowsPath(place.as_posix()[1:])  # /C:/clips/a.mp4
        linked, beside = path.parent / place.as_posix(), path.parent / place.name
        if place.drive.startswith("\\\\"):  # never reach for another machine's share
            linked = beside
        candidates += [beside, linked] if place.anchor else [linked, beside]
    candidates += [path.with_suffix(suffix) for suffix in sorted(SUFFIXES)]
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    raise SignSketchError(
        f"{path.name}: its video was not found; put it in the same folder as {path.stem}.mp4"
    )


def eaf_from_strokes(
    track: Track,
    strokes: Sequence[Stroke],
    video: str = "",
    glosses: Sequence[str] = (),
    offset: float = 0,
) -> bytes:
    """A tier of strokes and one of movement phases.

    `video` is the link, relative to the file; `offset` is where in that video the track begins.
    """
    library = _library()
    document = library.Eaf(author="SignSketch")
    document.remove_tier("default")
    if video:
        kind = mimetypes.guess_type(video)[0] or "video/*"
        link = video if video.startswith(".") else f"./{video}"
        document.add_linked_file(f"file:///{Path(video).name}", link, kind)
    edges = [round(1000 * (offset + time)) for time in track.times.tolist()]
    edges.append(edges[-1] + round(1000 / track.rate))
    texts = [*glosses, *[""] * len(strokes)]
    signs = {(one.start, one.end, text) for one, text in zip(strokes, texts, strict=False)}
    phases = {(p.first, p.last, str(p.kind)) for stroke in strokes for p in stroke.phases}
    for tier, rows in ((SIGN_TIER, signs), (PHASE_TIER, phases)):
        document.add_tier(tier)
        reached = 0
        for first, last, text in sorted(rows):
            start, end = max(edges[first], reached), edges[last + 1]  # a tier has no overlaps
            if start < end:
                document.add_annotation(tier, start, reached := end, text)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + library.to_string(document).encode()
