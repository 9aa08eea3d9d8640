"""What must hold for any track: random scripts, with random damage."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from acted_tracks import BROW, REST, Script, act
from signsketch.signing.errors import SignSketchError
from signsketch.signing.movement import describe_movement
from signsketch.signing.segment import find_signs, hand_speed, manual_stroke
from signsketch.signing.stroke import MOVEMENT_KINDS

pytestmark = pytest.mark.filterwarnings("error")


def random_script(random):
    script = Script().wait(0.3)
    for _ in range(random.integers(1, 12)):
        place = REST if random.random() < 0.15 else tuple(random.uniform((-1, -0.9), (0.3, 0.7)))
        script.move(
            place, random.uniform(0.2, 0.6), curl=random.random(), twist=random.normal(0, 40)
        )
        script.wait(random.uniform(0.01, 0.3))
    return script.move(BROW).wait(0.3)


def damaged_track(random):
    rate = random.choice([5, 12, 30, 60])
    first, count = random.uniform(0, 1), random.choice([2, 3, 10, 60, 200])
    times = first + np.cumsum(random.uniform(0.5, 1.5, count)) / rate
    track = act(random_script(random), random_script(random), times=times, noise=0.01)
    for column in (track.pose, track.hands[:, 0], track.hands[:, 1], track.sharpness):
        lost = random.integers(count)
        column[lost : lost + random.integers(count)] = np.nan
    if random.random() < 0.3:
        track.pose[:, random.choice([0, 2, 15, 17, 19])] = np.nan
    return replace(track, hand_seen=np.isfinite(track.hands[:, :, 0, 0]))


def assert_sound(track, stroke, kind):
    assert 0 <= stroke.start <= stroke.end < len(track)
    assert all(one.last + 1 == other.first for one, other in pairwise(stroke.phases))
    movement = describe_movement(track, stroke, kind)
    frames = [*np.ravel(movement.parts), *(frame for _, frame in movement.contacts)]
    assert all(stroke.start <= frame <= stroke.end for frame in frames)
    assert bool(movement.moving) == (movement.kind != "hold")
    if movement.parts:
        assert (movement.parts[0][0], movement.parts[-1][1]) == (stroke.start, stroke.end)


@pytest.mark.parametrize("seed", range(60))
def test_a_damaged_track_gives_a_sound_answer_or_a_clear_error(seed):
    random = np.random.default_rng(seed)
    track = damaged_track(random)
    before = track.hands.copy(), track.pose.copy()
    try:
        signs = find_signs(track)
    except SignSketchError as error:
        assert "acted: nobody" in str(error)
        return
    assert all(one.end <= other.start for one, other in pairwise(signs))
    for stroke in signs:
        assert_sound(track, stroke, None)
    chosen = manual_stroke(track, *sorted(random.integers(len(track), size=2).tolist()))
    for kind in MOVEMENT_KINDS:
        assert_sound(track, chosen, kind)
    assert np.isfinite(hand_speed(track)).all()
    np.testing.assert_array_equal(track.hands, before[0])
    np.testing.assert_array_equal(track.pose, before[1])


def summary(track):
    return [(s.start, s.end, s.hands, describe_movement(track, s).kind) for s in find_signs(track)]


@pytest.mark.parametrize("seed", range(10))
def test_picture_size_and_handedness_change_nothing(seed):
    random = np.random.default_rng(seed)
    one, other = random_script(random), random_script(random) if seed % 2 else None
    track = act(one, other, noise=0)
    expected = summary(track)
    assert summary(replace(track, pose=track.pose * 4 + 64, hands=track.hands * 4 + 64)) == expected
    swap = {"left": "right", "right": "left", "both": "both"}
    mirrored = summary(act(other, one, noise=0))
    assert [(start, end, swap[hands], kind) for start, end, hands, kind in mirrored] == expected
