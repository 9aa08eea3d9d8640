"""Hands that MediaPipe misses or keeps misreading."""

from dataclasses import replace

import numpy as np
import pytest
from signsketch.signing.hand import measure, questioning
from signsketch.signing.hand.lost import found_on_its_arm
from signsketch.signing.hand.reading import Region
from signsketch.signing.hand.shaping import shape_hands
from signsketch.signing.landmarks import WRIST

NO_HAND = np.full((21, 3), np.nan)


@pytest.fixture(scope="module")
def scene(sample_sign):
    index, side = sample_sign.stroke.end, sample_sign.movement.moving[0]
    return sample_sign.track, index, sample_sign.clip.read([index])[index], side


def error(hand, scene):
    track, index, _, side = scene
    return np.linalg.norm((hand - track.hands[index, side])[:, :2], axis=1).mean()


def test_a_hand_that_mediapipe_misses_is_read_from_its_arm_and_doubted(scene, monkeypatch):
    track, index, image, side = scene
    hands, seen = track.hands.copy(), track.hand_seen.copy()
    hands[:, side], seen[:, side] = np.nan, False
    lost = replace(track, hands=hands, hand_seen=seen)
    monkeypatch.setattr(Region, "read", lambda *_: None)
    keys = {index: measure.measure_hands(lost, index, {index: image}, (side,))}
    shaped = shape_hands(lost, {index: image}, keys, (side,))[index]
    assert error(shaped.hands[side], scene) < 0.04 * track.shoulder_width
    assert "its handshape is a guess" in shaped.doubts[0]


def test_no_hand_is_made_up(scene):
    track, index, image, side = scene
    visibility = track.visibility.copy()
    visibility[:, WRIST[side]] = 0.6
    guessed, bare = replace(track, visibility=visibility), np.full_like(image, 90)
    assert found_on_its_arm(*scene, NO_HAND) is not None
    assert found_on_its_arm(track, index, bare, side, NO_HAND) is None
    assert found_on_its_arm(guessed, index, image, side, NO_HAND) is None
    assert found_on_its_arm(*scene, track.hands[index, side]) is None  # it is the other hand


def test_readings_that_disagree_are_settled_by_fresh_ones_from_all_round(scene, monkeypatch):
    track, index, image, side = scene
    true, misread = track.hands[index, side], []
    for angle in (1.6, 1.7, 3.1, 4.5):
        spun = (true - true.mean(axis=0))[:, :2] @ (1, 1j) * np.exp(1j * angle)
        misread.append(true.mean(axis=0) + np.c_[spun.real, spun.imag, np.zeros(21)])
    monkeypatch.setattr(questioning, "_readings", lambda *_: iter(misread))
    found = measure.measure_hands(track, index, {index: image}, (side,))
    assert error(found.hands[side], scene) < 0.04 * track.shoulder_width
