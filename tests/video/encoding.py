"""Writing small video files with chosen oddities."""

from fractions import Fraction

import av
import numpy as np


def pattern(count=6, width=96, height=64):
    """Frames that show their way up and their number: a red top left, and a moving white bar."""
    frames = np.full((count, height, width, 3), 70, np.uint8)
    frames[:, : height // 4, : width // 4] = (200, 30, 30)
    for index, frame in enumerate(frames):
        left = width * (index % 8) // 8
        frame[height // 2 :, left : left + width // 8] = 235
    return frames


def encode(path, frames, codec="libx264", pixels="yuv420p", times=None, **oddities):
    """`times` are in milliseconds. Oddities: prepare(stream), each(frame), options, muxer."""
    height, width = frames[0].shape[:2]
    with av.open(str(path), "w", options=oddities.get("muxer")) as container:
        stream = container.add_stream(codec, rate=oddities.get("rate", 25))
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = width, height, pixels
        quick = {"libx264": {"preset": "veryfast", "crf": "14"}, "libvpx": {"crf": "8", "b": "2M"}}
        encoder.options = quick.get(codec, {}) | oddities.get("options", {})
        unit = encoder.time_base = Fraction(1, 1000 if times else 25)
        oddities.get("prepare", id)(stream)
        for index, image in enumerate(frames):
            kind = "rgba" if image.shape[2] == 4 else "rgb24"
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), kind)
            frame.pts, frame.time_base = times[index] if times else index, unit
            container.mux(stream.encode(oddities.get("each", lambda same: same)(frame)))
        container.mux(stream.encode())
    return path


def tagged(degrees=0, mirrored=False, aspect=1):
    def prepare(stream):
        stream.set_display_rotation(degrees, hflip=mirrored)
        stream.codec_context.sample_aspect_ratio = Fraction(aspect)

    return prepare
