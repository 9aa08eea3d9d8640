"""A few awkward clips through the tracker: each must give the sample's own sign."""

import json

import cv2
import numpy as np
import pytest
from signsketch.drawing.illustrate import choose_sign
from signsketch.signing.errors import SignSketchError
from signsketch.signing.landmarks import NOSE
from signsketch.signing.tracker import track_clip
from signsketch.signing.video import ArrayClip, FileClip
from video.encoding import encode, pattern, tagged


@pytest.fixture(scope="module")
def frames(sample_clip):
    return [frame.image for frame in FileClip(sample_clip).frames()]


@pytest.fixture
def assert_same_sign(models, sample_clip):
    truth = json.loads(sample_clip.with_suffix(".json").read_text())

    def check(clip, delay=0):
        sign = choose_sign(clip, track_clip(clip))
        for edge, index in (("start", sign.stroke.start), ("end", sign.stroke.end)):
            first, last = np.divide(truth[f"{edge}_window"], truth["rate"])
            assert first - 0.081 <= sign.track.times[index] - delay <= last + 0.081
        assert sign.stroke.hands == truth["hands"] and sign.movement.kind in ("line", "arc")
        return sign

    return check


def test_a_sideways_squeezed_phone_clip_637_wide_with_a_variable_rate(
    tmp_path, frames, assert_same_sign
):
    height = 2 * round(637 * frames[0].shape[0] / frames[0].shape[1] / 2)
    kept = [index for index in range(len(frames)) if index % 5 not in (1, 2)]
    stored = [np.rot90(cv2.resize(frames[index], (637, height // 2)), -1) for index in kept]
    oddities = {"times": [40 * index for index in kept], "prepare": tagged(90, aspect=2)}
    path = encode(tmp_path / "a.mov", stored, pixels="yuv444p10le", **oddities)
    assert assert_same_sign(FileClip(path)).track.size == (637, height)


def test_a_grey_240p_gif(tmp_path, frames, assert_same_sign):
    scale = 240 / frames[0].shape[0]
    small = [cv2.resize(f, None, None, scale, scale, cv2.INTER_AREA) for f in frames[::2]]
    times = [80 * index for index in range(len(small))]
    assert_same_sign(FileClip(encode(tmp_path / "a.gif", small, "gif", "gray", times)))


def test_4k(frames, assert_same_sign):
    class Enlarged(list):
        """Enlarged as they are read, since all together would take half a gigabyte."""

        def __getitem__(self, index):
            square = cv2.resize(super().__getitem__(index), (2160 * width // height, 2160))
            spare = 3840 - square.shape[1]
            return cv2.copyMakeBorder(
                square, 0, 0, spare // 2, spare - spare // 2, cv2.BORDER_REPLICATE
            )

        def __iter__(self):
            return (self[index] for index in range(len(self)))

    height, width = frames[0].shape[:2]
    sign = assert_same_sign(ArrayClip(Enlarged(frames[::2]), 12.5))
    assert sign.track.size == (3840, 2160)


def test_black_and_title_frames_first_and_the_signer_walks_off(frames, assert_same_sign):
    black = np.zeros_like(frames[0])
    title = cv2.putText(black.copy(), "HELLO", (40, 200), 0, 3, (255, 255, 255), 6)
    height, width = black.shape[:2]
    leaving = [
        cv2.warpAffine(
            frames[-1],
            np.float32([[1, 0, width * step / 12], [0, 1, 6 * (step % 2)]]),
            (width, height),
            borderMode=cv2.BORDER_REPLICATE,
        )
        for step in range(1, 14)
    ]
    clip = ArrayClip(np.stack([black] * 3 + [title] * 3 + frames[::2] + leaving), 12.5)
    assert_same_sign(clip, delay=6 / 12.5)


def test_a_second_person_signs_in_the_background(frames, sample_clip, assert_same_sign):
    other = [frame.image for frame in FileClip(sample_clip.with_name("repeat.mp4")).frames()]
    width, both = frames[0].shape[1], []
    for front, back in zip(frames[::2], other[20:], strict=False):
        back = cv2.resize(back, None, None, 0.6, 0.6, cv2.INTER_AREA)
        room = front.shape[0] - back.shape[0]
        both.append(
            np.hstack([cv2.copyMakeBorder(back, room, 0, 0, 0, cv2.BORDER_REPLICATE), front])
        )
    track = assert_same_sign(ArrayClip(np.stack(both), 12.5)).track
    assert (track.pose[:, NOSE, 0] > track.size[0] - width).all()


def test_nobody_in_view(tmp_path, models):
    with pytest.raises(SignSketchError, match=r"room\.mp4: nobody"):
        track_clip(FileClip(encode(tmp_path / "room.mp4", pattern())))
