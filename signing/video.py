"""Clips as streams of upright RGB frames."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import av
import numpy as np
from av.container import InputContainer

from .container import MAX_SECONDS, check_size, open_video, runs_past, too_long
from .errors import SignSketchError
from .picture import View, deinterlace

SUFFIXES = frozenset(
    ".mp4 .m4v .mov .webm .mkv .avi .wmv .flv .mpg .mpeg .mts .m2ts .ts .mxf .ogv .dv .3gp .gif".split()  # noqa: E501, SIM905
)
SEEK_GAP = 24  # frames; a shorter way is quicker to decode than to seek
EARLY = 1e-4  # seconds by which a frame may precede a trim point that rounding moved


class Frame(NamedTuple):
    index: int  # type: ignore[assignment]
    time: float
    image: np.ndarray  # (H, W, 3) uint8 RGB


class Clip(Protocol):
    @property
    def name(self) -> str: ...

    def frames(self) -> Iterator[Frame]: ...

    def read(self, indices: Iterable[int]) -> dict[int, np.ndarray]: ...


class _Decoded(NamedTuple):
    time: float
    frame: av.VideoFrame
    view: View


class _Index(NamedTuple):
    """What one whole pass has learnt, so that later reads can seek."""

    version: object
    view: View
    stamps: list[int] | None  # None where seeking would not give the very same pictures


class FileClip:
    """A video file or its bytes, or the part from `start` that lasts `duration` seconds.

    Frames count from 0 at the start of that part. Their times come from the timestamps and their
    number from decoding, since headers are often wrong. One frame is in memory at a time.
    """

    def __init__(
        self,
        source: str | Path | bytes,
        name: str | None = None,
        start: float = 0,
        duration: float | None = None,
    ) -> None:
        self.source, self.start, self.duration = source, start, duration
        self.name = name or ("video" if isinstance(source, bytes) else Path(source).name)
        self._index: _Index | None = None

    def frames(self) -> Iterator[Frame]:
        version, stamps, seekable, view = self._version(), [], True, None
        for index, (time, frame, view) in enumerate(self._decode()):
            seekable &= frame.pts is not None
            stamps.append(frame.pts or 0)
            yield Frame(index, time, view.show(frame))
        if view is None or len(stamps) < 2:
            part = " in the chosen part" if self.start or self.duration else ""
            raise _too_few(self.name, len(stamps), part)
        seekable &= bool((np.diff(stamps) > 0).all())
        self._index = _Index(version, view, stamps if seekable else None)

    def times(self) -> list[float]:
        """The time of every frame, without making its picture."""
        return [decoded.time for decoded in self._decode()]

    def read(self, indices: Iterable[int]) -> dict[int, np.ndarray]:
        """The pictures of these frames; those that the clip does not have are left out."""
        wanted = {index for index in indices if index >= 0}
        if self._index and self._index.version != self._version():
            raise SignSketchError(f"{self.name}: has changed since it was tracked; run it again")
        found = self._read_by_seeking(wanted)
        if len(found) < len(wanted):
            for index, (_, frame, view) in enumerate(self._decode()):
                if index in wanted and index not in found:
                    found[index] = view.show(frame)
                if len(found) == len(wanted):
                    break
        return dict(sorted(found.items()))

    def _version(self) -> object:
        if isinstance(self.source, bytes) or not Path(self.source).is_file():
            return None
        status = Path(self.source).stat()
        return status.st_size, status.st_mtime_ns

    def _read_by_seeking(self, wanted: set[int]) -> dict[int, np.ndarray]:
        found: dict[int, np.ndarray] = {}
        if self._index is None or (stamps := self._index.stamps) is None:
            return found
        with open_video(self.source, self.name) as (container, stream):
            if not _seeks_exactly(container):
                return found
            pictures, position = None, 0
            for index in sorted(index for index in wanted if index < len(stamps)):
                if pictures is None or _key_frame_between(stream, stamps, position, index):
                    container.seek(stamps[index], stream=stream)
                    pictures = _pictures(container, stream, self.name)
                frame = next((one for one in pictures if (one.pts or 0) >= stamps[index]), None)
                if frame is None or frame.pts != stamps[index] or frame.interlaced_frame:
                    break  # deinterlacing needs the frames before
                found[index] = self._index.view.show(frame)
                position = index
        return found

    def _decode(self) -> Iterator[_Decoded]:
        end = self.start + self.duration if self.duration else math.inf
        if end - self.start > MAX_SECONDS:
            with open_video(self.source, self.name) as (container, stream):
                if runs_past(container, stream, self.start + MAX_SECONDS):
                    raise too_long(self.name)
        with open_video(self.source, self.name) as (container, stream):
            view, first = None, 0.0
            for time, frame in _timed(container, stream, self.start, self.name):
                if time >= end - EARLY:
                    return
                if time < self.start - EARLY:
                    continue
                if view is None:
                    view, first = View.of(frame, stream), time
                    check_size(view.width, view.height, self.name)
                if time - first > MAX_SECONDS:
                    raise too_long(self.name)
                yield _Decoded(time - first, frame, view)


def _seeks_exactly(container: InputContainer) -> bool:
    return container.format.name.startswith(("mov", "matroska"))


def _key_frame_between(stream: av.VideoStream, stamps: list[int], here: int, there: int) -> bool:
    """Whether a seek would save decoding. Key frames are seldom more than 250 frames apart."""
    entries = getattr(stream, "index_entries", None)
    if not entries:
        return there - here > 250
    at = entries.search_timestamp(stamps[there])
    return at >= 0 and entries[at].timestamp > stamps[min(here + SEEK_GAP, there)]


def _timed(
    container: InputContainer, stream: av.VideoStream, start: float, name: str
) -> Iterator[tuple[float, av.VideoFrame]]:
    """Frames from `start` or before, with strictly increasing seconds since the video began."""
    unit = float(stream.time_base or 0)
    origin = last = None
    if start > 1 and unit and stream.start_time is not None and _seeks_exactly(container):
        origin = stream.start_time * unit
        container.seek(stream.start_time + int((start - 1) / unit), stream=stream)
    step = 1 / float(stream.average_rate or stream.guessed_rate or 25)
    for frame in deinterlace(_pictures(container, stream, name)):
        stamp = None if frame.pts is None else frame.pts * unit
        if origin is None:
            origin = stamp or 0.0
        time = 0.0 if stamp is None else stamp - origin
        if last is not None and time <= last:
            if stamp is not None and last - time > 0.5:  # joined recordings: the clock restarts
                origin, time = stamp - last - step, last + step
            else:
                time = last + (step if stamp is None else 0.001)
        yield (last := time), frame


def _pictures(
    container: InputContainer, stream: av.VideoStream, name: str
) -> Iterator[av.VideoFrame]:
    decoder = stream.codec_context
    tags = {key.lower(): value for key, value in stream.metadata.items()}
    if tags.get("alpha_mode") == "1" and decoder.name in ("vp8", "vp9"):
        # FFmpeg's own decoders drop WebM's transparency and show what was meant to be hidden.
        decoder = av.CodecContext.create("libvpx" if decoder.name == "vp8" else "libvpx-vp9", "r")
    reached = 0.0
    try:
        for packet in container.demux(stream):
            for frame in decoder.decode(packet):
                check_size(frame.width, frame.height, name)
                if stream.time_base is not None:
                    frame.time_base = stream.time_base
                    reached = float((frame.pts or 0) * stream.time_base)
                yield frame
    except av.FFmpegError as error:
        raise SignSketchError(
            f"{name}: is damaged or cut off after {reached:.1f} s: {error.strerror}"
        ) from error


def _too_few(name: str, count: int, part: str = "") -> SignSketchError:
    has = "only one frame" if count else "no frames"
    return SignSketchError(f"{name}: has {has}{part}, and a sign needs a moving picture")


@dataclass(frozen=True, eq=False)
class ArrayClip:
    images: np.ndarray  # (T, H, W, 3) uint8 RGB
    rate: float
    name: str = "frames"

    def frames(self) -> Iterator[Frame]:
        if not 0 < self.rate < math.inf:
            raise SignSketchError(f"{self.name}: the frame rate must be above 0, not {self.rate}")
        if len(self.images) < 2:
            raise _too_few(self.name, len(self.images))
        height, width = self.images[0].shape[:2]
        check_size(width, height, self.name)
        for index, image in enumerate(self.images):
            yield Frame(index, index / self.rate, image)

    def read(self, indices: Iterable[int]) -> dict[int, np.ndarray]:
        return {index: self.images[index] for index in indices if 0 <= index < len(self.images)}
