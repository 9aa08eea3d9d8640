"""A VIDEO or an IMAGE batch as a clip, with its frames converted one at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from comfy_api.latest import Input, InputImpl

from ...signing.errors import SignSketchError
from ...signing.video import Clip, FileClip, Frame
from .tensors import to_rgb


@dataclass(frozen=True, eq=False)
class TensorClip:
    images: torch.Tensor
    rate: float
    name: str = "frames"

    def frames(self) -> Iterator[Frame]:
        for index, image in enumerate(self.images):
            yield Frame(index, index / self.rate, to_rgb(image))

    def read(self, indices: Iterable[int]) -> dict[int, np.ndarray]:
        return {index: to_rgb(self.images[index]) for index in indices}


def to_clip(
    video: Input.Video | None, images: torch.Tensor | None = None, rate: float = 25.0
) -> Clip:
    """The clip on whichever of a node's `video` and `images` inputs is connected."""
    if video is not None and images is not None:
        raise SignSketchError("Both video and images are connected. Connect only one of them.")
    if images is not None:
        return TensorClip(images, rate)
    if video is None:
        raise SignSketchError("No clip is connected. Connect a video, or images and their rate.")
    if isinstance(video, InputImpl.VideoFromComponents):  # its stream would be a lossy re-encoding
        components = video.get_components()
        return TensorClip(components.images, float(components.frame_rate))
    source = video.get_stream_source()
    start, duration = video.get_active_trim_window()
    return FileClip(
        source if isinstance(source, str) else source.getvalue(),
        start=start,
        duration=duration or None,
    )
