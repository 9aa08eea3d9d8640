from dataclasses import replace

import cv2
import numpy as np
import pytest
from signsketch.signing.choosing import choose_stroke
from signsketch.signing.hand.clearest import with_clearest_frames
from signsketch.signing.portraits import portrait_frames
from signsketch.signing.stroke import Stroke


class Smeared:
    """The clip, with one frame blurred past reading."""

    def __init__(self, clip, index):
        self.clip, self.index = clip, index

    def read(self, indices):
        return {
            i: cv2.GaussianBlur(image, (0, 0), 9) if i == self.index else image
            for i, image in self.clip.read(indices).items()
        }


@pytest.fixture(scope="module")
def brushed(sample_sign):
    """A stroke that starts while the hand is moving."""
    track, stroke = sample_sign.track, sample_sign.stroke
    places = track.hands[stroke.start : stroke.end, stroke.sides[0], :, :2].mean(axis=1)
    moving = np.linalg.norm(np.diff(places, axis=0), axis=1) > 0.03 * track.shoulder_width
    return replace(stroke, start=stroke.start + int(moving.argmax()))


def test_a_blurred_start_gives_way_to_the_next_frames_but_a_sharp_one_stays(sample_sign, brushed):
    clip, track = sample_sign.clip, sample_sign.track
    assert with_clearest_frames(clip, track, brushed) == brushed
    moved = with_clearest_frames(Smeared(clip, brushed.start), track, brushed)
    assert 0 < moved.start - brushed.start <= 2
    assert moved.end == brushed.end


def test_frames_of_the_user_of_another_tool_or_of_a_still_hand_stay(sample_sign, brushed):
    clip, track = Smeared(sample_sign.clip, brushed.start), sample_sign.track
    assert choose_stroke(clip, track, 1, brushed.start, brushed.end).start == brushed.start
    assert with_clearest_frames(clip, replace(track, imported=True), brushed) == brushed
    still = replace(track, hands=track.hands[[brushed.start] * len(track)])
    assert with_clearest_frames(clip, still, brushed) == brushed


def test_portraits_are_frames_in_which_no_hand_hides_the_head(sample_track):
    track, clear = sample_track, [3, len(sample_track) - 4]
    hands = np.broadcast_to(track.pose[:, None, :1], track.hands.shape).copy()
    hands[clear] = np.nan
    stroke = Stroke(len(track) // 2, len(track) // 2 + 1, "right")
    found = portrait_frames(replace(track, hands=hands), stroke, [stroke.start, stroke.end])
    assert sorted(found) == clear
    faceless = replace(track, face=np.full_like(track.face, np.nan))
    assert portrait_frames(faceless, stroke, [stroke.start]) == []
