"""A VIDEO or an IMAGE batch as a clip, with its frames converted one at a time."""

from typing import cast

import av
import numpy as np
import torch
from comfy_api.latest import Input, InputImpl

from ...signing.errors import SignSketchError
from ...signing.video import ArrayClip, Clip, FileClip
from .tensors import to_rgb


class _Pictures:
    """Stands in for the uint8 array of a batch, which could take gigabytes more."""

    def __init__(self, images: torch.Tensor) -> None:
        self._images = images

    def __len__(self) -> int:
        return len(self._images)

    def __getitem__(self, index: int) -> np.ndarray:
        return to_rgb(self._images[index])


def _batch_clip(images: torch.Tensor, rate: float) -> Clip:
    return ArrayClip(cast(np.ndarray, _Pictures(images)), rate)


def to_clip(
    video: Input.Video | None, images: torch.Tensor | None = None, rate: float = 25.0
) -> Clip:
    """The clip on whichever of a node's `video` and `images` inputs is connected."""
    if video is not None and images is not None:
        raise SignSketchError("Both video and images are connected. Connect only one of them.")
    if images is not None:
        return _batch_clip(images, rate)
    if video is None:
        raise SignSketchError("No clip is connected. Connect a video, or images and their rate.")
    if isinstance(video, InputImpl.VideoFromComponents):  # its stream would be a lossy re-encoding
        components = video.get_components()
        return _batch_clip(components.images, float(components.frame_rate))
    source = video.get_stream_source()
    start, duration = video.get_active_trim_window()
    return FileClip(
        source if isinstance(source, str) else source.getvalue(),
        start=start,
        duration=duration or None,
    )


def expected_frames(video: Input.Video | None, images: torch.Tensor | None = None) -> int:
    """A length for a progress bar. Headers can be wrong, so use it for nothing else."""
    if video is None:
        return 1 if images is None else len(images)
    try:
        return max(1, round(video.get_duration() * video.get_frame_rate()))
    except (ValueError, av.FFmpegError):  # decoding it will name the cause
        return 1
