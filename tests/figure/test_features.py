"""Lids and lips of a synthetic signer whose eyes are shut in known frames."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from signsketch.signing.features import frames_past_a_blink, refined_faces
from signsketch.signing.stroke import Stroke
from signsketch.signing.track import Track
from signsketch.tools.synth.clip import SyntheticClip
from signsketch.tools.synth.gesture import random_gesture
from signsketch.tools.synth.landmarks import landmarks
from signsketch.tools.synth.render import render
from signsketch.tools.synth.scene import Scene
from signsketch.tools.synth.signer import random_signer

pytestmark = pytest.mark.usefixtures("models")
FRAMES, END = 40, 30
READ = (5, 9, 13, 17, 22, 26, 28, 29, 30, 31, 32)


@cache
def filmed(left, right, skin="medium"):
    """A picture and its landmarks, with each eye shut by that share."""
    signer = random_signer(7, skin_tone=skin, hair="short", beard=0)
    clip = SyntheticClip(signer, random_gesture(7, "line"), Scene(size=(720, 720)))
    pose = replace(clip.performance.pose(0), face={"eyeBlinkLeft": left, "eyeBlinkRight": right})
    posed = clip.avatar.pose(pose)
    return render(clip.avatar, posed, clip.scene).image, landmarks(
        clip.avatar, posed, clip.scene, True
    )


def tracked(zoom=1.0):
    """The mesh has the eyes open throughout."""
    points = filmed(0, 0)[1]
    pose, hands, face = (
        np.repeat(zoom * part[None], FRAMES, axis=0)
        for part in (points.pose, points.hands, points.face)
    )
    seen, times = np.ones((FRAMES, 2), bool), np.arange(FRAMES) / 25
    return Track("eyes", (720, 720), times, pose, np.ones((FRAMES, 33)), hands, seen, seen, face)


def heights(images, track=None, start=5):
    """Of both eyes at the stroke's end, in centimetres."""
    face = refined_faces(track or tracked(), Stroke(start, END, "right"), images, [END])[END]
    return (face[[145, 374], 1] - face[[159, 386], 1]) * 15.4 / (face[454, 0] - face[234, 0])


def shut_from(first, frames=READ, skin="medium"):
    return {i: filmed(*[int(i >= first)] * 2, skin)[0] for i in frames}


@pytest.mark.parametrize("skin", ["medium", "very dark"])
def test_eyes_are_shut_only_if_that_outlasts_a_blink(skin):
    assert heights(shut_from(13, skin=skin)).max() < 0.36
    assert heights(shut_from(26, skin=skin)).min() > 0.7


def test_a_hold_is_watched_for_longer_than_a_blink():
    around = frames_past_a_blink(tracked(), Stroke(END, END, "right"))
    assert heights(shut_from(27, {*range(28, 33), *around}), start=END).min() > 0.7
    assert not frames_past_a_blink(tracked(), Stroke(5, END, "right"))


def test_an_eye_under_a_hand_follows_the_other():
    wink, track = dict.fromkeys(READ, filmed(0, 1)[0]), tracked()
    found = []
    for eye in (159, 386):
        hands = track.hands.copy()
        hands[:, 0] = track.face[0, eye] + np.random.default_rng(0).uniform(-6, 6, (21, 3))
        found.append(heights(wink, replace(track, hands=hands)))
    assert found[0].min() > found[1].max() + 0.3
    assert np.ptp(found, axis=1).max() < 0.05


def test_eyes_too_small_to_read_are_open():
    zoom = 26 / np.ptp(tracked().face[0, [234, 454], 0])
    small = cv2.resize(filmed(1, 1)[0], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    assert heights(dict.fromkeys(READ, small), tracked(zoom)).min() > 0.7


def test_imported_and_lost_faces_are_left_as_they_are():
    own = tracked()
    lost = own.face.copy()
    lost[END] = np.nan
    for track in (replace(own, imported=True), replace(own, face=lost)):
        faces = refined_faces(track, Stroke(5, END, "right"), shut_from(0), [END])
        np.testing.assert_array_equal(faces[END], track.face[END])


def test_lips_are_read_anew_unless_a_hand_is_on_them():
    track = tracked()
    face, hands = track.face.copy(), track.hands.copy()
    face[:, [14, 87, 317], 1] += 6
    hands[:, 0] = face[0, 14] + np.random.default_rng(0).uniform(-6, 6, (21, 3))
    free, hidden = (
        refined_faces(own, Stroke(5, END, "right"), shut_from(FRAMES), [END])[END]
        for own in (replace(track, face=face), replace(track, face=face, hands=hands))
    )
    assert free[14, 1] - free[13, 1] < 2 < hidden[14, 1] - hidden[13, 1]


def test_a_signs_key_frames_have_new_lids_on_the_tracked_face(sample_sign):
    key = sample_sign.end
    mesh = sample_sign.crop.to_canvas(sample_sign.track.face[key.index])
    moved = set(np.flatnonzero(np.abs(key.face - mesh).max(axis=1) > 1e-3))
    assert {145, 159, 374, 386} <= moved and len(moved) <= 28 + 40  # lids and lips
    assert not moved & {1, 10, 33, 133, 152, 234, 454}
