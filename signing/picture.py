"""From a decoded frame to the picture that a player shows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import av
import cv2
import numpy as np
from av.filter import Graph


@dataclass(frozen=True)
class View:
    """How a stream is shown: its size with square pixels, then a turn or reflection."""

    width: int
    height: int
    pixel_aspect: float
    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, first: av.VideoFrame, stream: av.VideoStream) -> "View":
        aspect = float(stream.sample_aspect_ratio or 1)
        size = (max(round(first.width * aspect), 1), first.height)
        matrix = first.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls(*size, aspect)
        # The whole matrix and not just its angle: a reflection decides which hand is which.
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        if abs(a) >= abs(b):
            return cls(*size, aspect, False, a < 0, d < 0)
        return cls(*size, aspect, True, c < 0, b < 0)

    def show(self, frame: av.VideoFrame) -> np.ndarray:
        """(H, W, 3) uint8 RGB, the same size for every frame; transparency lies on white."""
        if frame.format.has_palette or any(part.is_alpha for part in frame.format.components):
            image = _on_white(frame.to_ndarray(format="rgba"))
        else:
            image = frame.to_ndarray(format="rgb24")
        if image.shape[:2] != (self.height, self.width):
            image = self._fit(image)
        if self.transpose:
            image = cv2.transpose(image)
        if self.flip_x or self.flip_y:
            image = cv2.flip(image, -1 if self.flip_x and self.flip_y else int(self.flip_x))
        return np.ascontiguousarray(image)

    def _fit(self, image: np.ndarray) -> np.ndarray:
        """Square the pixels. Recordings of calls also change size midway, so fit, undistorted."""
        width, height = image.shape[1] * self.pixel_aspect, image.shape[0]
        scale = min(self.width / round(width), self.height / height)
        size = min(round(width * scale), self.width), min(round(height * scale), self.height)
        image = cv2.resize(image, size, interpolation=cv2.INTER_CUBIC)
        x, y = self.width - size[0], self.height - size[1]
        return cv2.copyMakeBorder(
            image, y // 2, y - y // 2, x // 2, x - x // 2, cv2.BORDER_CONSTANT
        )


def _on_white(rgba: np.ndarray) -> np.ndarray:
    ink = 255 - cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB)
    alpha = cv2.cvtColor(np.ascontiguousarray(rgba[..., 3]), cv2.COLOR_GRAY2RGB)
    return 255 - cv2.multiply(ink, alpha, scale=1 / 255)


def deinterlace(frames: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """Each frame with its timestamp, without the comb that interlacing leaves on a moving hand."""
    graph, held = None, None
    for frame in frames:
        if graph is None and not frame.interlaced_frame:
            yield frame
            continue
        if graph is None:
            graph = Graph()
            source = graph.add_buffer(
                width=frame.width,
                height=frame.height,
                format=frame.format,
                time_base=frame.time_base,
            )
            comb = graph.add("bwdif", "mode=send_frame:deint=interlaced")
            graph.link_nodes(source, comb, graph.add("buffersink"))
            graph.configure()
        graph.vpush(frame)
        if held is not None:  # the filter looks one frame ahead
            yield _stamped(graph.vpull(), held)
        held = frame
    if graph is not None and held is not None:
        graph.vpush(None)
        yield _stamped(graph.vpull(), held)


def _stamped(frame: av.VideoFrame, original: av.VideoFrame) -> av.VideoFrame:
    frame.pts = original.pts
    return frame
