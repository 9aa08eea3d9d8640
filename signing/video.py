"""Clips as streams of upright RGB frames."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import av
import cv2
import numpy as np

from .errors import SignSketchError


class Frame(NamedTuple):
    index: int  # type: ignore[assignment]
    time: float
    image: np.ndarray  # (H, W, 3) uint8 RGB


class Clip(Protocol):
    @property
    def name(self) -> str: ...

    def frames(self) -> Iterator[Frame]: ...

    def read(self, indices: Iterable[int]) -> dict[int, np.ndarray]: ...


class FileClip:
    def __init__(
        self,
        source: str | Path | bytes,
        name: str | None = None,
        start: float = 0,
        duration: float | None = None,
    ) -> None:
        self.source, self.start, self.duration = source, start, duration
        self.name = name or ("video" if isinstance(source, bytes) else Path(source).name)

    def _decode(self) -> Iterator[tuple[float, av.VideoFrame, float]]:
        source = io.BytesIO(self.source) if isinstance(self.source, bytes) else str(self.source)
        try:
            with av.open(source, "r") as container:
                stream = container.streams.video[0]
                aspect = float(stream.sample_aspect_ratio or 1)
                for frame in container.decode(stream):
                    if self.duration and frame.time >= self.start + self.duration:
                        return
                    if frame.time >= self.start:
                        yield frame.time - self.start, frame, aspect
        except av.FFmpegError as error:
            raise SignSketchError(f"{self.name}: cannot be read: {error.strerror}") from error

    def frames(self) -> Iterator[Frame]:
        for index, (time, frame, aspect) in enumerate(self._decode()):
            yield Frame(index, time, _upright(frame, aspect))

    def read(self, indices: Iterable[int]) -> dict[int, np.ndarray]:
        wanted, found = set(indices), {}
        for index, (_, frame, aspect) in enumerate(self._decode()):
            if index in wanted:
                found[index] = _upright(frame, aspect)
            if len(found) == len(wanted):
                break
        return found


def _upright(frame: av.VideoFrame, aspect: float) -> np.ndarray:
    image = frame.to_ndarray(format="rgb24")
    if aspect != 1:
        image = cv2.resize(image, (round(frame.width * aspect), frame.height))
    return np.ascontiguousarray(np.rot90(image, round(frame.rotation / 90)))


@dataclass(frozen=True, eq=False)
class ArrayClip:
    images: np.ndarray
    rate: float
    name: str = "frames"

    def frames(self) -> Iterator[Frame]:
        for index, image in enumerate(self.images):
            yield Frame(index, index / self.rate, image)

    def read(self, indices: Iterable[int]) -> dict[int, np.ndarray]:
        return {index: self.images[index] for index in indices}
