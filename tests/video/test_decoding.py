"""The files that people have, judged by their decoded frames."""

import http.server
import threading
import tracemalloc

import av
import cv2
import numpy as np
import pytest
from signsketch.signing.errors import SignSketchError
from signsketch.signing.video import FileClip
from video.encoding import encode, pattern, tagged

FRAMES = pattern()


def assert_shows(source, expected, tolerance=4):
    clip = source if isinstance(source, FileClip) else FileClip(source)
    frames = list(clip.frames())
    images = np.stack([frame.image for frame in frames])
    assert images.shape == expected.shape and images.dtype == np.uint8
    assert max(cv2.absdiff(*pair).mean() for pair in zip(images, expected, strict=True)) < tolerance
    assert [frame.index for frame in frames] == list(range(len(expected)))
    wanted = [0, len(frames) - 1]
    assert np.array_equal(list(clip.read(wanted).values()), images[wanted])
    return [frame.time for frame in frames]


def refusal(source, **part):
    with pytest.raises(SignSketchError) as error:
        list(FileClip(source, **part).frames())
    assert source.name in str(error.value)
    return str(error.value)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_rotation_tag_turns_the_picture_upright(tmp_path, degrees, mirrored):
    stored = np.rot90(FRAMES[:, :, ::-1] if mirrored else FRAMES, -degrees // 90, (1, 2))
    assert_shows(encode(tmp_path / "a.mp4", stored, prepare=tagged(degrees, mirrored)), FRAMES)


@pytest.mark.parametrize("degrees", [0, 90])
def test_non_square_pixels_are_undistorted(tmp_path, degrees):
    stored = np.rot90(FRAMES, -degrees // 90, (1, 2))[:, :, ::2]
    assert_shows(encode(tmp_path / "a.mp4", stored, prepare=tagged(degrees, aspect=2)), FRAMES, 7)


@pytest.mark.parametrize("size", [(637, 359), (854, 480), (426, 240), (3840, 2160)])
def test_any_width_keeps_its_size(tmp_path, size):
    frames = pattern(2, *size)
    assert_shows(encode(tmp_path / "a.avi", frames, "mjpeg", "yuvj420p"), frames)


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.gif", "gif", "rgb8"),
        ("ten-bit.mp4", "libx264", "yuv420p10le"),
        ("a.mov", "prores_ks", "yuv422p10le"),
        ("a.wmv", "wmv2", "yuv420p"),
        ("a.mts", "libx264", "yuv420p"),
        ("a.mpg", "mpeg2video", "yuv420p"),
        ("no-timestamps.h264", "libx264", "yuv420p"),
        ("Tāne ü 手話 %d: a.mp4", "libx264", "yuv420p"),
    ],
)
def test_formats_and_names(tmp_path, name, codec, pixels):
    path = encode(tmp_path / f"plain{name[name.rindex('.') :]}", FRAMES, codec, pixels)
    times = assert_shows(path.rename(tmp_path / name), FRAMES, 20 if codec == "gif" else 4)
    assert times == pytest.approx(np.arange(6) / 25)


def test_greyscale(tmp_path):
    grey = FRAMES[..., 1:2].repeat(3, axis=-1)
    assert_shows(encode(tmp_path / "a.mkv", grey, "ffv1", "gray"), grey)


@pytest.mark.parametrize(
    ("name", "codec", "pixels"), [("a.mov", "qtrle", "argb"), ("a.webm", "libvpx-vp9", "yuva420p")]
)
def test_what_is_transparent_is_white(tmp_path, name, codec, pixels):
    alpha = np.full((6, 64, 96, 1), 255, np.uint8)
    alpha[:, :32, 48:] = 0
    path = encode(tmp_path / name, np.concatenate([FRAMES, alpha], axis=-1), codec, pixels)
    assert_shows(path, np.where(alpha, FRAMES, np.uint8(255)))


def test_interlaced_video_has_no_comb(tmp_path):
    woven = FRAMES.copy()
    woven[:, 1::2] = pattern(7)[1:, 1::2]
    options = {"flags": "+ildct+ilme", "x264-params": "tff=1"}
    path = encode(tmp_path / "a.mp4", woven, options=options)

    def comb(image):
        return np.abs(np.diff(image[36:].astype(int), axis=0)).mean()

    clip = FileClip(path)
    frames = list(clip.frames())
    assert [frame.time for frame in frames] == pytest.approx(np.arange(6) / 25)
    assert max(comb(frame.image) for frame in frames[1:-1]) < comb(woven[2]) / 10
    np.testing.assert_array_equal(clip.read([3])[3], frames[3].image)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.webm", "libvpx")])
def test_times_come_from_timestamps_whatever_rate_is_claimed(tmp_path, name, codec):
    times = [0, 33, 100, 120, 400, 440]
    path = encode(tmp_path / name, FRAMES, codec, times=times, rate=1000)
    assert assert_shows(path, FRAMES) == pytest.approx(np.divide(times, 1000))


def test_a_live_recording_with_no_length_is_counted_by_decoding(tmp_path):
    path = encode(tmp_path / "a.webm", FRAMES, "libvpx", muxer={"live": "1"})
    with av.open(str(path)) as container:
        assert not container.streams.video[0].frames and not container.duration
    assert_shows(path, FRAMES)


@pytest.mark.parametrize("claim", [2, 5000, 900_000])
def test_a_wrong_frame_count_is_ignored_even_if_it_claims_ten_hours(tmp_path, claim):
    content = bytearray(encode(tmp_path / "a.avi", FRAMES, "mjpeg", "yuvj420p").read_bytes())
    for at in (content.index(b"avih") + 24, content.index(b"strh") + 40):
        content[at : at + 4] = claim.to_bytes(4, "little")
    assert_shows(FileClip(bytes(content)), FRAMES)


def test_joined_recordings_of_two_sizes_give_one_size_and_a_rising_clock(tmp_path):
    long, large = pattern(24), pattern(6, 192, 128)
    parts = [encode(tmp_path / "a.ts", frames).read_bytes() for frames in (long, large)]
    times = assert_shows(FileClip(b"".join(parts)), np.concatenate([long, FRAMES]))
    assert times == pytest.approx(np.arange(30) / 25)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_only_the_trimmed_part_is_used(tmp_path, name):
    frames = pattern(100)
    path = encode(tmp_path / name, frames, options={"g": "12"})
    assert assert_shows(FileClip(path, start=2.44, duration=0.4), frames[61:71])[0] == 0
    assert "no frames in the chosen part" in refusal(path, start=9)


def test_seeking_gives_the_very_frames_that_streaming_gave(tmp_path):
    frames = pattern(200)
    for index, frame in enumerate(frames):
        cv2.putText(frame, str(index), (30, 25), 0, 0.8, (255, 255, 255), 2)
    clip = FileClip(encode(tmp_path / "a.mp4", frames, options={"g": "30", "bf": "3"}))
    streamed = [frame.image for frame in clip.frames()]
    found = clip.read([199, 0, 59, 60, 61, 150, 500])
    assert list(found) == [0, 59, 60, 61, 150, 199]
    assert all((image == streamed[index]).all() for index, image in found.items())


def test_a_clip_replaced_under_its_name_is_never_mixed_with_the_old_one(tmp_path):
    clip = FileClip(encode(tmp_path / "a.mp4", FRAMES))
    list(clip.frames())
    encode(tmp_path / "a.mp4", pattern(9)[::-1])
    with pytest.raises(SignSketchError, match="has changed"):
        clip.read([1])
    assert_shows(clip, pattern(9)[::-1])


def test_memory_does_not_grow_with_the_frames(tmp_path):
    path = encode(tmp_path / "a.mp4", pattern(150, 320, 240))
    tracemalloc.start()
    count = sum(1 for _ in FileClip(path).frames())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 150 and peak < 8 * 320 * 240 * 3


def test_files_without_a_moving_picture_name_the_cause(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.mp4").write_text("<html>Not found</html>")
    cv2.imwrite(str(tmp_path / "still.png"), FRAMES[0])
    with av.open(str(tmp_path / "sound.mp4"), "w") as container:
        stream = container.add_stream("aac", rate=8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 4096), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        container.mux([*stream.encode(frame), *stream.encode()])
    assert "is empty" in refusal(tmp_path / "empty.mp4")
    assert "not a video" in refusal(tmp_path / "text.mp4")
    assert "only sound" in refusal(tmp_path / "sound.mp4")
    assert "only one frame" in refusal(tmp_path / "still.png")
    assert "only one frame" in refusal(encode(tmp_path / "one.mp4", FRAMES[:1]))
    assert "no such file" in refusal(tmp_path / "gone.mp4")
    assert "not a file" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("name", "codec", "pixels", "muxer"),
    [
        ("a.mp4", "libx264", "yuv420p", {}),
        ("a.mp4", "libx264", "yuv420p", {"movflags": "faststart"}),
        ("a.webm", "libvpx", "yuv420p", {}),
        ("a.avi", "mjpeg", "yuvj420p", {}),
        ("a.gif", "gif", "rgb8", {}),
    ],
)
def test_a_cut_off_file_is_refused_and_not_drawn_in_part(tmp_path, name, codec, pixels, muxer):
    noise = np.random.default_rng(0).integers(0, 255, (12, 64, 96, 3), np.uint8)
    path = encode(tmp_path / name, noise, codec, pixels, muxer=muxer)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert "cut off" in refusal(path)


def test_beyond_8k_or_two_hours_is_refused_before_the_first_frame(tmp_path):
    wide = encode(tmp_path / "wide.avi", pattern(2, 8200, 16), "mjpeg", "yuvj420p")
    hours = [index * 600_000 for index in range(14)]
    for path, cause in (
        (wide, "8192 pixels"),
        (encode(tmp_path / "long.mkv", pattern(14), times=hours), "2 hours"),
        (encode(tmp_path / "live.mkv", pattern(14), times=hours, muxer={"live": "1"}), "2 hours"),
    ):
        with pytest.raises(SignSketchError, match=cause):
            next(FileClip(path).frames())
    assert len(FileClip(tmp_path / "long.mkv", start=3600).times()) == 8
    assert (
        len(
            FileClip(encode(tmp_path / "8k.avi", pattern(2, 8192, 16), "mjpeg", "yuvj420p")).times()
        )
        == 2
    )


def test_playlists_and_addresses_open_nothing_else(tmp_path):
    asked = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    neighbour = encode(tmp_path / "neighbour.ts", FRAMES)
    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{site.server_port}/a.ts"
        for target in (address, neighbour.name):
            hls = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{target}\n#EXT-X-ENDLIST\n"
            for text in (hls, f"ffconcat version 1.0\nfile '{target}'\n"):
                for name in ("list.m3u8", "list.mp4"):
                    (tmp_path / name).write_text(text)
                    assert "not a video" in refusal(tmp_path / name)
        with pytest.raises(SignSketchError, match="is an address"):
            next(FileClip(address).frames())
        site.shutdown()
    assert asked == []


def test_tags_that_are_not_utf_8_do_no_harm(sample_clip):
    content = sample_clip.read_bytes()
    tagged = content.replace(b"VideoHandler", "VidéoHändler".encode("latin-1"))
    assert tagged != content
    assert len(FileClip(tagged).times()) == len(FileClip(content).times())
