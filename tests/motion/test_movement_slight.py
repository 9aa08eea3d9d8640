"""Slight movements, and the tracker's errors that look like them."""

from dataclasses import replace

import numpy as np
import pytest
from acted_tracks import CHEST, CHIN, SIDE, WIDTH, Script, act
from scipy.spatial.transform import Rotation
from signsketch.signing.landmarks import ELBOW, FINGERS, RIGHT
from signsketch.signing.movement import describe_movement
from signsketch.signing.segment import manual_stroke


def whole(track, first=0):
    return describe_movement(track, manual_stroke(track, first, len(track) - 1))


def traced(offsets, seconds=1.2, place=CHEST):
    return act(Script(place).trace(seconds, offsets), noise=0.001)


def turn(track, points, pivot, degrees):
    """Turn points of the right hand about another, by (T, 3) rotation vectors."""
    for hand, vector in zip(track.hands[:, RIGHT], degrees, strict=True):
        rotation = Rotation.from_rotvec(vector, degrees=True)
        hand[points] = hand[pivot] + rotation.apply(hand[points] - hand[pivot])


@pytest.mark.parametrize(("height", "kind"), [(0.03, "circle"), (0, "repeat")])
def test_tiny_laps_are_a_circle(height, kind):
    def offsets(t):
        return 0.03 * np.sin(6 * np.pi * t), height * np.cos(6 * np.pi * t), 0, 0, 0

    assert whole(traced(offsets)).kind == kind


@pytest.mark.parametrize(("lag", "kind"), [(0, "repeat"), (np.pi / 2, "circle")])
def test_small_level_laps_show_in_the_size_of_a_stiff_hand(lag, kind):
    def offsets(t):
        return 0.1 * np.cos(5 * np.pi * t), 0, 0, 0, 0.012 * np.cos(5 * np.pi * t - lag)

    assert whole(traced(offsets)).kind == kind


@pytest.mark.parametrize(("rise", "kind"), [(0, "repeat"), (0.11, "circle")])
def test_one_level_loop_may_begin_at_a_side(rise, kind):
    track = traced(lambda t: (0.35 * np.cos(2 * np.pi * t) - 0.35, 0, 0, 0, 0))
    track.pose[:, ELBOW[RIGHT], 1] += rise * WIDTH * np.sin(2 * np.pi * track.times / 1.2)
    assert whole(track).kind == kind


def test_a_pose_that_lags_behind_the_hand_makes_no_circle():
    track = traced(lambda t: (0.2 * np.cos(5 * np.pi * t), 0, 0, 0, 0))
    track.pose[:, ELBOW[RIGHT], 0] += 0.1 * WIDTH * np.cos(5 * np.pi * track.times / 1.2)
    late = np.maximum(np.arange(len(track)) - 2, 0)
    assert whole(replace(track, pose=track.pose[late])).kind == "repeat"


@pytest.mark.parametrize(("lean", "kind"), [(0, "repeat"), (14, "circle")])
def test_an_upright_hand_that_stirs_from_the_wrist_circles(lean, kind):
    track = act(Script(CHEST).wait(1.2), noise=0.001)
    phase = 5 * np.pi * track.times / 1.2
    degrees = np.column_stack([lean * np.sin(phase), 0 * phase, 20 * np.cos(phase)])
    turn(track, slice(None), 0, degrees)
    assert whole(track).kind == kind


@pytest.mark.parametrize(("swings", "depth"), [(5, "toward"), (4, "away")])
def test_taps_straight_at_the_camera_show_in_the_size_of_a_stiff_hand(swings, depth):
    movement = whole(traced(lambda t: (0, 0, 0, 0, 0.05 * np.sin(swings * np.pi * t / 2) ** 2)))
    assert (movement.kind, movement.depth) == ("repeat", depth)


@pytest.mark.parametrize(("end", "kind"), [(CHEST, "local"), (SIDE, "line")])
def test_straight_fingers_that_swing_at_the_knuckles_wiggle(end, kind):
    track = act(Script(CHEST, twist=60).move(end, 1.2), noise=0.001)
    for order, (knuckle, *joints) in enumerate(list(FINGERS.values())[1:]):
        degrees = 12 * np.sin(22 * track.times + 1.6 * order)
        turn(track, joints, knuckle, np.outer(degrees, (0.5, 0, -0.87)))
    movement = whole(track)
    assert (movement.kind, movement.local) == (kind, "wiggle")


def test_one_finger_that_bends_at_its_knuckle_changes_the_handshape():
    track = act(Script(CHEST).wait(0.6), noise=0.001)
    knuckle, *joints = FINGERS["index"]
    turn(track, joints, knuckle, np.outer(np.clip(4 * track.times - 0.7, 0, 1), (65, 0, 0)))
    movement = whole(track)
    assert (movement.local, movement.handshape_changes) == ("change", (RIGHT,))


@pytest.mark.parametrize(("twist", "local"), [(160, "twist"), (70, None)])
def test_a_hand_that_turns_over_on_its_way_twists(twist, local):
    movement = whole(act(Script(CHEST).move(SIDE, 0.7, twist=twist)))
    assert (movement.kind, movement.local) == ("line", local)


def test_a_short_stroke_whose_start_frame_is_late_is_no_hold():
    track = act(Script(CHEST).wait(0.4).move((-0.25, 0.6), 0.3).wait(0.2))
    assert whole(track, first=16).kind == "line"


@pytest.mark.parametrize(("twist", "depth"), [(0, "toward"), (60, None)])
def test_a_palm_must_grow_by_more_than_its_turn_explains(twist, depth):
    track = act(Script(CHEST, twist=twist).move((-0.25, 0.55), size=1.16, twist=0))
    assert whole(track).depth == depth


@pytest.mark.parametrize(("size", "depth"), [(1, None), (1.06, "toward")])
def test_an_arm_that_shortens_on_a_long_stroke_needs_the_hand_to_grow(size, depth):
    track = act(Script((-0.65, -0.1)).move((-0.65, 0.45), size=size), noise=0.0005)
    assert whole(track).depth == depth


def test_hands_that_pass_each_other_in_turn_do_not_touch():
    scripts = (
        Script((-0.1, 0.5)).trace(1.2, lambda t, y=y: (0, y * np.sin(4 * np.pi * t), 0, 0, 0))
        for y in (0.35, -0.35)
    )
    movement = whole(act(*scripts))
    assert (movement.alternating, movement.contacts) == (True, ())


@pytest.mark.parametrize(("way", "touches"), [((0, 0.25), True), ((0.28, 0), False)])
def test_a_hand_taps_the_chin_but_waves_before_it(way, touches):
    def offsets(t):
        return np.outer((*way, 0, 0, 0), np.sin(2 * np.pi * t) ** 2)

    place = (CHIN[0] - way[0] / 2, -0.1)
    assert bool(whole(traced(offsets, place=place)).contacts) == touches


@pytest.mark.parametrize(("way", "kind"), [(1, "circle"), (-1, "repeat")])
def test_a_wheel_seen_edge_on_is_a_circle_if_size_and_arm_agree(way, kind):
    def offsets(t):
        return 0, 0.15 * np.cos(4 * np.pi * t), 0, 10 * t, 0.006 * np.sin(4 * np.pi * t)

    track = traced(offsets, place=(-0.65, 0.1))
    track.pose[:, ELBOW[RIGHT], 1] -= way * 0.012 * WIDTH * np.sin(4 * np.pi * track.times / 1.2)
    assert whole(track).kind == kind


@pytest.mark.parametrize(("growth", "kind", "depth"), [(0, "repeat", None), (0.2, "arc", "toward")])
def test_a_hand_that_rises_and_falls_as_it_nears_the_viewer_makes_an_arc(growth, kind, depth):
    movement = whole(traced(lambda t: (0, -0.25 * np.sin(np.pi * t), 0, 0, growth * t), 0.6))
    assert (movement.kind, movement.depth) == (kind, depth)


@pytest.mark.parametrize(("level", "local"), [(True, "twist"), (False, None)])
def test_a_lesser_turn_on_the_way_counts_if_it_takes_the_palm_from_down_to_up(level, local):
    track = act(Script(CHEST, twist=-50).move(SIDE, 0.7, twist=50))
    turn(track, slice(None), 0, np.tile((0, 0, 90 * level), (len(track), 1)))
    assert whole(track).local == local


def test_a_hand_that_turns_about_its_edge_stays_in_place():
    track = act(Script(CHEST).move((-0.35, 0.3), 0.6, twist=75), noise=0.001)
    track.hands[:, RIGHT] += 0.3 * (track.hands[:, RIGHT] - track.hands[:, RIGHT, :1])
    turn(track, slice(None), 0, np.outer(np.linspace(0, 1, len(track)), (0, 0, -60)))
    assert whole(track).kind == "local"


@pytest.mark.parametrize(("swings", "local"), [(5, "twist"), (1, None)])
def test_a_turn_that_is_read_as_slight_is_a_twist_if_it_keeps_time(swings, local):
    track = traced(lambda t: (0, 0, 0, 11 - 11 * np.cos(swings * np.pi * t), 0))
    track.hands[:, RIGHT, 4, 0] += 0.04 * WIDTH * np.cos(swings * np.pi * track.times / 1.2)
    assert whole(track).local == local


@pytest.mark.parametrize(("both", "kind"), [(True, "circle"), (False, "repeat")])
def test_a_wheel_seen_edge_on_needs_both_moving_hands_to_show_it(both, kind):
    def script(wheels, height):
        def offsets(t):
            nearer = wheels * 0.006 * np.sin(4 * np.pi * t)
            return 0, height * np.cos(4 * np.pi * t), 0, 10 * t, nearer

        return Script((-0.65, 0.1)).trace(1.2, offsets)

    track = act(script(True, 0.15), script(both, 0.13), noise=0.001)
    for side in (RIGHT, 1 - RIGHT)[: 1 + both]:
        track.pose[:, ELBOW[side], 1] -= 0.012 * WIDTH * np.sin(4 * np.pi * track.times / 1.2)
    assert whole(track).kind == kind
