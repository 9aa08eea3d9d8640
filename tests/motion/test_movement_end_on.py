"""Hands that point at the camera, which the tracker reads badly."""

import numpy as np
import pytest
from acted_tracks import CHEST, WIDTH, Script, act
from scipy.spatial.transform import Rotation
from signsketch.signing.landmarks import ELBOW, FINGERS, LEFT, PALM, RIGHT, WRIST
from signsketch.signing.movement import describe_movement
from signsketch.signing.movement_hand import HandCourse
from signsketch.signing.segment import manual_stroke
from signsketch.signing.stroke_motion import motion_of

PLACE = (-0.3, 0.55)


def whole(track, kind=None):
    return describe_movement(track, manual_stroke(track, 0, len(track) - 1), kind)


def progress(track):
    return np.sin(np.pi / 2 * np.clip(1.6 * track.times / track.times[-1] - 0.3, 0, 1)) ** 2


def turn(track, axis, degrees, side=RIGHT):
    """Turn a hand about the middle of its palm by each frame's `degrees`."""
    for hand, angle in zip(track.hands[:, side], degrees + 0 * track.times, strict=True):
        middle = hand[PALM,].mean(axis=0)
        hand[:] = middle + Rotation.from_euler(axis, angle, degrees=True).apply(hand - middle)


def end_on(script=None, left=None):
    track = act(script or Script(PLACE).wait(0.8), left, noise=0.0005)
    turn(track, "x", 78)
    if left:
        turn(track, "x", 78, LEFT)
    return track


def flip(track, side=RIGHT):
    """In some frames, the hand is read upside down and too small."""
    misread = np.arange(len(track)) // 4 % 3 == 1
    turn(track, "z", 170 * misread, side)
    middles = track.hands[misread, side][:, PALM].mean(axis=1, keepdims=True)
    shapes = track.hands[misread, side] - middles
    track.hands[misread, side] = middles + shapes * (0.6, -0.6, 0.6)


def reach_out(track, rise, side=RIGHT):
    """The elbow comes up behind the hand."""
    track.pose[:, ELBOW[side], 1] -= rise * WIDTH * progress(track)


def misjudge_fingers(track, amounts):
    """Fold the fingers in depth alone, which leaves the picture as it is."""
    for knuckle, _, *tips in list(FINGERS.values())[1:]:
        depth = track.hands[:, RIGHT, :, 2]
        depth[:, tips] += amounts[:, None] * (depth[:, [knuckle]] - depth[:, tips])


def test_a_push_is_found_by_its_arm_though_the_hand_flips():
    track = end_on()
    flip(track)
    reach_out(track, 0.3)
    movement = whole(track)
    assert (movement.kind, movement.local, movement.depth) == ("line", None, "toward")


def test_flips_on_a_still_arm_raise_a_doubt_unless_the_class_was_chosen():
    track = end_on()
    flip(track)
    assert whole(track).depth is None
    assert "points at the camera" in whole(track).doubts[0]
    assert not whole(track, "local").doubts


@pytest.mark.parametrize(("rise", "moving"), [(0, (RIGHT,)), (0.35, (LEFT, RIGHT))])
def test_a_hand_that_keeps_its_place_pushes_too_if_its_arm_does(rise, moving):
    track = end_on(Script(PLACE).move((-0.45, 0.55), 0.8), left=Script(PLACE).wait(0.8))
    reach_out(track, 0.45)
    reach_out(track, rise, LEFT)
    movement = whole(track)
    assert (movement.depth, movement.moving) == ("toward", moving)


@pytest.mark.parametrize(("rise", "kind", "depth"), [(0, "local", None), (0.35, "line", "toward")])
def test_a_hand_that_opens_in_place_is_pushed_if_its_elbow_goes_far(rise, kind, depth):
    track = act(Script(PLACE, curl=1).move(seconds=0.8, curl=0))
    reach_out(track, rise)
    movement = whole(track)
    assert (movement.kind, movement.depth, movement.handshape_changes) == (kind, depth, (RIGHT,))


def test_a_turn_in_the_picture_is_a_sure_twist_whatever_depth_the_fingers_get():
    track = end_on()
    turn(track, "z", 90 * progress(track))
    misjudge_fingers(track, 1.3 * progress(track))
    movement = whole(track)
    assert (movement.local, movement.handshape_changes, movement.doubts) == ("twist", (), ())


def test_a_turn_that_only_the_trackers_depth_shows_is_none():
    track = act(Script(PLACE).wait(0.8), noise=0.0005)
    turn(track, "x", 50)
    track.hands[:, RIGHT, 17, 2] += WIDTH * 0.25 * progress(track)
    track.hands[:, RIGHT, 5, 2] -= WIDTH * 0.25 * progress(track)
    motion = motion_of(track)
    assert HandCourse(motion, (0, len(motion) - 1), RIGHT).twist < 10


def test_a_fist_that_opens_at_the_camera_still_changes():
    movement = whole(end_on(Script(PLACE, curl=0.8).move(seconds=0.6, curl=0)))
    assert (movement.kind, movement.local, movement.doubts) == ("local", "change", ())


@pytest.mark.parametrize(("size", "depth"), [(1.2, "toward"), (0.83, "away")])
def test_its_width_shows_all_of_its_growth(size, depth):
    assert whole(end_on(Script(PLACE).move(seconds=0.8, size=size))).depth == depth


@pytest.mark.parametrize(("size", "rise", "doubted"), [(1, 0, False), (1.07, 0.04, True)])
def test_a_hold_that_may_be_a_push_is_doubted(size, rise, doubted):
    track = end_on(Script(PLACE).move(seconds=0.8, size=size))
    reach_out(track, rise)
    movement = whole(track)
    assert (movement.kind, bool(movement.doubts)) == ("hold", doubted)


@pytest.mark.parametrize(("with_arm", "kind"), [(True, "repeat"), (False, "hold")])
def test_small_taps_count_only_if_the_arm_makes_them(with_arm, kind):
    track = end_on(Script(CHEST).trace(1, lambda t: (0, 0.025 * np.sin(6 * np.pi * t), 0, 0, 0)))
    if not with_arm:
        track.pose[:] = track.pose[0]
    assert whole(track).kind == kind


def test_a_hand_that_rolls_to_and_fro_does_not_nod():
    track = act(Script(PLACE).wait(1.2), noise=0.0005)
    turn(track, "x", 62)
    turn(track, "z", 170 * np.sin(2.5 * np.pi * track.times / 1.2) ** 2)
    movement = whole(track)
    assert (movement.kind, movement.local) == ("local", "twist")


def test_a_lean_that_only_the_trackers_depth_shows_makes_no_circle():
    track = act(Script(PLACE).wait(1.2), noise=0.0005)
    phase = 5 * np.pi * track.times / 1.2
    turn(track, "x", 72 + 15 * np.cos(phase))
    track.hands[:, RIGHT, :, 1] += 0.1 * WIDTH * np.cos(phase)[:, None]
    track.pose[:, WRIST[RIGHT], 1] += 0.1 * WIDTH * np.cos(phase)
    track.hands[:, RIGHT, 1:, 2] += 0.05 * WIDTH * np.sin(phase)[:, None]
    assert whole(track).kind == "repeat"


@pytest.mark.parametrize(("rise", "depth"), [(0, None), (0.3, "toward")])
def test_repeated_pushes_show_in_the_arm(rise, depth):
    def pushed(t):
        return np.sin(2.5 * np.pi * t) ** 2

    track = end_on(Script(PLACE).trace(1.2, lambda t: np.outer((0, 0.08, 0, 0, 0.012), pushed(t))))
    track.pose[:, ELBOW[RIGHT], 1] -= rise * WIDTH * pushed(track.times / 1.2)
    movement = whole(track)
    assert (movement.kind, movement.depth) == ("repeat", depth)


@pytest.mark.parametrize(
    ("size", "rise", "doubted"), [(1.08, 0.04, True), (1, 0.04, False), (1.08, -0.04, False)]
)
def test_an_upright_hold_is_doubted_if_it_grows_as_its_arm_reaches_out(size, rise, doubted):
    track = act(Script(PLACE).move(seconds=0.8, size=size), noise=0.0005)
    reach_out(track, rise)
    movement = whole(track)
    assert (movement.kind, bool(movement.doubts)) == ("hold", doubted)


def test_fingers_that_seem_to_flex_in_one_turn_of_the_hand_are_no_wiggle():
    track = end_on()
    track.hands[:, RIGHT, 4, 0] += 0.5 * WIDTH * np.sin(np.pi * progress(track))  # its look changes
    misjudge_fingers(track, 0.9 * np.sin(2 * np.pi * track.times / track.times[-1]) ** 2)
    turn(track, "z", 70 * progress(track))
    assert whole(track, "local").local == "twist"
