"""POSE_KEYPOINT as its three writers spell it."""

import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from interchange.made_track import made_track
from signsketch.signing.errors import SignSketchError
from signsketch.signing.interchange.losses import long_losses
from signsketch.signing.interchange.openpose import (
    FACE_68,
    HAND_KEYS,
    keypoints_from_track,
    track_from_keypoints,
)
from signsketch.signing.landmarks import HIP, LEFT, RIGHT, SHOULDER, WRIST

TRACK = made_track()
KEYS = ("pose_keypoints_2d", "face_keypoints_2d", *HAND_KEYS)


def edited(change, frames=slice(None)):
    result = keypoints_from_track(TRACK)
    for frame in result[frames]:
        change(frame["people"][0])
    return result


def transform(person, scale, shift=(0, 0)):
    for key in KEYS:
        points = np.reshape(person[key], (-1, 3))
        points[points[:, 2] > 0, :2] = points[points[:, 2] > 0, :2] * scale + shift
        person[key] = points.ravel().tolist()


def swap_hands(person):
    person[HAND_KEYS[0]], person[HAND_KEYS[1]] = person[HAND_KEYS[1]], person[HAND_KEYS[0]]


def assert_same_signer(frames):
    track = track_from_keypoints(frames, 25)
    joints = [*SHOULDER, *WRIST, *HIP]
    np.testing.assert_allclose(track.pose[:, joints, :2], TRACK.pose[:, joints, :2], atol=0.01)
    np.testing.assert_allclose(track.hands[..., :2], TRACK.hands[..., :2], atol=0.01)
    np.testing.assert_allclose(track.face[:, FACE_68, :2], TRACK.face[:, FACE_68, :2], atol=0.01)
    assert track.size == TRACK.size
    return track


def test_written_frames_have_pixels_whole_arrays_and_confidences_of_0_or_1():
    frame = keypoints_from_track(TRACK)[0]
    person = frame["people"][0]
    assert (frame["canvas_width"], frame["canvas_height"]) == (640, 480)
    assert [len(person[key]) for key in KEYS] == [54, 210, 63, 63]
    body = np.reshape(person["pose_keypoints_2d"], (18, 3))
    assert body[[1, 2, 5]].tolist() == [[320, 220, 1], [240, 220, 1], [400, 220, 1]]
    assert body[10].tolist() == [0, 0, 0]  # an ankle out of view
    assert assert_same_signer(keypoints_from_track(TRACK)).hand_seen.all()


def test_normalised_points_stay_normalised_when_one_lies_beyond_the_edge():
    frames = edited(lambda person: transform(person, (1 / 640, 1 / 480)))
    assert frames[0]["people"][0]["pose_keypoints_2d"][8 * 3 + 1] == pytest.approx(1.11)
    assert_same_signer(frames)


def test_sdpose_marks_missing_points_with_minus_1_and_names_the_hands_the_other_way():
    def as_sdpose(person):
        swap_hands(person)
        for key in KEYS:
            points = np.reshape(person[key], (-1, 3))
            points[points[:, 2] == 0] = (-1, -1, 0.4)
            points[:, 2] *= 0.8
            person[key] = points.ravel().tolist()

    assert np.isnan(assert_same_signer(edited(as_sdpose)).pose[:, 27]).all()


def test_a_part_that_is_none_is_missing():
    frames = edited(lambda person: person.update(face_keypoints_2d=None, **{HAND_KEYS[LEFT]: None}))
    track = track_from_keypoints(frames, 25)
    assert np.isnan(track.face).all() and np.isnan(track.hands[:, LEFT]).all()
    np.testing.assert_allclose(track.hands[:, RIGHT, :, :2], TRACK.hands[:, RIGHT, :, :2])


def test_frames_without_people_keep_their_place():
    frames = keypoints_from_track(TRACK)
    for index in (0, 1, 20):
        frames[index]["people"] = []
    track = track_from_keypoints(frames, 25)
    assert np.isnan(track.pose[:2]).all()
    np.testing.assert_allclose(track.hands[2:, ..., :2], TRACK.hands[2:, ..., :2], atol=0.01)
    assert keypoints_from_track(track)[0]["people"] == []


def test_hands_swapped_for_two_frames_are_put_back():
    assert_same_signer(edited(swap_hands, slice(10, 12)))


def test_a_hand_lost_for_three_frames_is_bridged():
    frames = edited(lambda person: person.update({HAND_KEYS[RIGHT]: None}), slice(10, 13))
    track = assert_same_signer(frames)
    assert np.flatnonzero(~track.hand_seen[:, RIGHT]).tolist() == [10, 11, 12]
    assert long_losses(track) == ()


def test_a_long_loss_is_reported_and_not_invented():
    frames = edited(lambda person: person.update({HAND_KEYS[RIGHT]: None}), slice(10, 30))
    track = track_from_keypoints(frames, 25)
    assert np.isnan(track.hands[10:30, RIGHT]).all()
    assert long_losses(track) == ("The right hand is lost in frames 10 to 29.",)


@pytest.mark.parametrize("joint", [0, 6, 8])
def test_one_dropped_joint_is_taken_from_the_neighbouring_frames(joint):
    def drop(person):
        person[HAND_KEYS[LEFT]][3 * joint : 3 * joint + 3] = [0, 0, 0]

    assert_same_signer(edited(drop, slice(5, 25)))


def test_an_onlooker_is_ignored_whatever_the_order_and_never_stands_in():
    frames = keypoints_from_track(TRACK)
    for index, frame in enumerate(frames):
        onlooker = copy.deepcopy(frame["people"][0])
        transform(onlooker, 0.4, (400, 20))
        frame["people"].insert(index % 2, onlooker)
    del frames[20]["people"][1]
    assert_same_signer(frames)


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        ([{"canvas_width": 9, "canvas_height": 9, "people": []}] * 3, "nobody"),
        (keypoints_from_track(TRACK)[0], "at least 2 frames"),
        ([{"people": []}] * 3, "frame 0 has no 'canvas_width'"),
        (edited(lambda person: person[HAND_KEYS[0]].pop()), "62 numbers, expected 63"),
        ("text", "list of frames"),
    ],
)
def test_unusable_keypoints_name_the_cause(frames, cause):
    with pytest.raises(SignSketchError, match=f"dance: .*{cause}"):
        track_from_keypoints(frames, 25, "dance")


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.sets(st.integers(0, len(TRACK) - 1)), st.booleans())
def test_any_naming_of_the_hands_gives_the_same_track(swapped, normalised):
    frames = edited(lambda person: transform(person, (1 / 640, 1 / 480) if normalised else 1))
    for index in swapped:
        swap_hands(frames[index]["people"][0])
    before = copy.deepcopy(frames)
    assert_same_signer(frames)
    assert frames == before
