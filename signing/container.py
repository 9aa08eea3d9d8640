"""Opening a video file safely, and refusing at once what cannot be used."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import InputContainer

from .errors import SignSketchError

MAX_SIDE = 8192  # pixels
MAX_SECONDS = 2 * 3600

# Only formats that hold their own pictures. Playlists (HLS, DASH, concat, SDP) would make FFmpeg
# open other files and addresses, whatever the file's name says. Stills are here to be named in
# the error about a single frame.
FORMATS = (
    "mov,matroska,avi,asf,flv,mpeg,mpegts,mpegvideo,mxf,ogg,dv,rm,ivf,nut,yuv4mpegpipe,h264,hevc,"
    "m4v,mjpeg,gif,gif_pipe,apng,png_pipe,jpeg_pipe,webp_pipe,mp3,wav,flac,aac"
)
# Before version 19, which has no such option, PyAV refuses a file whose tags are not UTF-8.
_LENIENT_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}
)
_OPTIONS = {"format_whitelist": FORMATS, "protocol_whitelist": "none"}


@contextmanager
def open_video(
    source: str | Path | bytes, name: str
) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    """The container and its picture stream. FFmpeg is given the bytes, never a name to resolve."""
    with _open_file(source, name) as file:
        _check_whole(file, name)
        file.seek(0)
        try:
            container = av.open(file, "r", container_options=_OPTIONS, **_LENIENT_TAGS)
        except (av.FFmpegError, OSError) as error:
            raise SignSketchError(
                f"{name}: is not a video file in a known format, or is damaged or cut off"
            ) from error
        with container:
            yield container, _picture_stream(container, name)


def _open_file(source: str | Path | bytes, name: str) -> BinaryIO:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    try:
        if Path(source).is_file():
            return open(source, "rb")
    except OSError as error:
        raise SignSketchError(f"{name}: cannot be opened: {error.strerror}") from error
    if "://" in str(source):
        raise SignSketchError(f"{source}: is an address; download the clip and give its file")
    cause = "is not a file" if Path(source).exists() else "no such file"
    raise SignSketchError(f"{name}: {cause} ({source})")


def _picture_stream(container: InputContainer, name: str) -> av.VideoStream:
    cover = av.stream.Disposition.attached_pic
    streams = [stream for stream in container.streams.video if not stream.disposition & cover]
    if not streams:
        holds = "only sound" if container.streams.audio else "no video"
        raise SignSketchError(f"{name}: holds {holds}")
    if streams[0].codec_context is None:
        raise SignSketchError(f"{name}: its video codec is unknown; save it again as H.264")
    codec = streams[0].codec_context
    check_size(codec.width, codec.height, name)
    return streams[0]


def check_size(width: int, height: int, name: str) -> None:
    if max(width, height) > MAX_SIDE:
        raise SignSketchError(
            f"{name}: is {width}x{height}, above the limit of {MAX_SIDE} pixels a side (8K)"
        )


def too_long(name: str) -> SignSketchError:
    return SignSketchError(f"{name}: is longer than the limit of 2 hours; trim or split it")


def runs_past(container: InputContainer, stream: av.VideoStream, seconds: float) -> bool:
    """Whether there are pictures after `seconds`. Headers lie, so a long claim is checked."""
    if stream.time_base is None or 0 < (container.duration or 0) / av.time_base <= seconds:
        return False
    limit = (stream.start_time or 0) + int(seconds / stream.time_base)
    try:
        if container.duration:
            container.seek(limit, stream=stream)
        return any(packet.pts and packet.pts > limit for packet in container.demux(stream))
    except av.FFmpegError:
        return False  # decoding will name the damage, or meet the limit


def _check_whole(file: BinaryIO, name: str) -> None:
    """FFmpeg plays a cut-off file up to the cut in silence, which would draw half a sign."""
    size = file.seek(0, io.SEEK_END)
    if size == 0:
        raise SignSketchError(f"{name}: is empty")
    if _promised_size(file, size) > size:
        raise SignSketchError(f"{name}: is cut off after {size} bytes; copy or download it again")


def _promised_size(file: BinaryIO, size: int) -> int:
    """How long the container says that it is at least; 0 where it does not say."""
    file.seek(0)
    head = file.read(256)
    if head[4:8] in (b"ftyp", b"moov", b"mdat", b"wide", b"free"):
        end = 0
        while end + 16 <= size:
            file.seek(end)
            box = file.read(16)
            length = int.from_bytes(box[:4])
            length = int.from_bytes(box[8:]) if length == 1 else length
            if length < 8:
                break
            end += length
            if end > size and box[4:8] in (b"mdat", b"moov", b"moof"):
                return end
    elif head[:4] == b"\x1aE\xdf\xa3" and 0 < (at := head.find(b"\x18S\x80g") + 4) < 240:
        width = 9 - head[at].bit_length()  # Matroska's segment; all ones means a live stream
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(head[at : at + width]) & unknown
        return 0 if length == unknown else at + width + length
    elif head[:4] == b"RIFF" and head[8:12] == b"AVI " and head[4:8] != b"\xff" * 4:
        return int.from_bytes(head[4:8], "little") + 8
    elif head[:4] == b"GIF8":
        file.seek(max(size - 64, 0))
        return 0 if b"\x00;" in file.read() else size + 1
    return 0
