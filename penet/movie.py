"""Generated frames as a video."""

import io
from collections.abc import Iterable
from fractions import Fraction

import av
import numpy as np

_TICK = Fraction(1, 90_000)


def frame_rate(times: np.ndarray) -> Fraction:
    rate = (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else 25
    return Fraction(float(rate)).limit_denominator(1001)


def steady_frames(times: np.ndarray) -> np.ndarray:
    """Which frame to show at each tick of the mean rate, so that uneven times keep their pace."""
    ticks = np.linspace(times[0], times[-1], len(times))
    return np.rint(np.interp(ticks, times, np.arange(len(times)))).astype(int)


def encode_mp4(images: Iterable[np.ndarray], times: np.ndarray, size: int) -> bytes:
    """H.264 with the source's own timing, and with no sound or metadata of the source."""
    data = io.BytesIO()
    with av.open(data, "w", format="mp4") as container:
        stream = container.add_stream("libx264", frame_rate(times), options={"crf": "12"})
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = size, size, "yuv420p"
        encoder.time_base = _TICK
        for image, time in zip(images, times - times[0], strict=True):
            frame = av.VideoFrame.from_ndarray(image, "rgb24")
            frame.pts, frame.time_base = round(float(time) / _TICK), _TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return data.getvalue()
