from dataclasses import replace

import numpy as np
import pytest
from plain_hands import NUMBERS, PALM, posed, reading
from signsketch.signing.hand.form import Formed, Sighting
from signsketch.signing.hand.legible import normal
from signsketch.signing.hand.measure import Measured
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.hand.palm_up import (
    from_above,
    is_held_out,
    left_ahead_from_above,
    palm_beneath,
    palm_is_up,
)
from signsketch.signing.hand.support import carried_over, most_typical
from signsketch.signing.landmarks import LEFT, RIGHT, SIDES, WRIST

FLAT = neat_shapes()[NUMBERS["flat"]]


def level(name, side, up=True, across=45):
    """Pointing at the viewer, and so many degrees across the body."""
    return posed(name, side, y=180 * up, x=90) @ turn(across if side == LEFT else -across)


def turn(degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([(cos, 0, -sin), (0, 1, 0), (sin, 0, cos)])


def with_other(hand, side, palms_above, landmark=8):
    """The other hand points down at the middle of this one."""
    other = posed("1", 1 - side, z=180)
    other += hand[[0, 9]].mean(axis=0) - other[landmark] - (0, palms_above * PALM, 0)
    return np.array([hand, other] if side == LEFT else [other, hand])


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("name", "up", "found"), [("flat", True, True), ("flat", False, False), ("S", True, False)]
)
def test_only_a_flat_hand_counts_as_palm_up(side, name, up, found):
    hand = Formed(level(name, side, up), neat_shapes()[NUMBERS[name]], 1, 1, 0, 0)
    assert palm_is_up(hand, side) == found


def test_a_hand_that_points_at_the_viewer_is_left_so():
    assert not palm_is_up(Formed(level("flat", LEFT, across=20), FLAT, 1, 1, 0, 0), LEFT)


@pytest.mark.parametrize("side", SIDES)
def test_from_above_the_palm_shows_and_the_fingers_lie_level_across_the_body(side):
    hands = with_other(level("flat", side), side, 0)
    shown = from_above(hands, FLAT, side)
    _, up, toward = -normal(shown) * (1 if side == RIGHT else -1)
    assert up > 0.75 and toward > 0.4
    x, y, _ = (shown[12] - shown[0]) / PALM
    assert x * (1 if side == RIGHT else -1) > 1.4 and abs(y) < 0.25
    assert np.linalg.norm(shown[[0, 9], :2].mean(axis=0) - hands[1 - side, 8, :2]) < 0.25 * PALM


def test_it_does_not_grow_toward_a_hand_that_is_clear_of_it():
    hands = with_other(level("flat", LEFT), LEFT, 0.9)
    assert from_above(hands, FLAT, LEFT)[:, 1].min() >= hands[LEFT, :, 1].min() - 1e-6


@pytest.mark.parametrize("side", SIDES)
def test_a_finger_on_the_palm_is_in_front_of_it_but_a_wrist_need_not_be(side):
    hand = level("flat", side)
    assert left_ahead_from_above(with_other(hand, side, 0), side) * (1 if side else -1) > 1
    assert left_ahead_from_above(with_other(hand, side, 0, landmark=0), side) == 0


@pytest.mark.parametrize("side", SIDES)
def test_of_two_moving_hands_the_one_beneath_is_found_only_if_they_meet(side):
    def pair(hands):
        return {s: Formed(hands[s], FLAT, 1, 1, 0, 0) for s in SIDES}

    hand = level("flat", side)
    apart, met = (pair(with_other(hand, side, gap)) for gap in (1.5, 0))
    assert palm_beneath([apart, met]) == side and palm_beneath([apart]) is None
    cupped = {side: hand, 1 - side: level("flat", 1 - side) - (0, 0.2 * PALM, 0)}
    assert palm_beneath([pair(cupped)]) is None


def sighted(shift=0, **turns):
    one = reading({"flat": 1}, **turns)
    points = one.points - one.points.mean(axis=0) + np.array([300 + shift * PALM, 500, 0])
    return Sighting([replace(one, points=points)], points, True, RIGHT)


def test_a_flipped_reading_of_a_still_hand_is_outvoted_but_not_one_in_another_place():
    usual = {index: sighted(y=5 * index) for index in range(4)}
    assert most_typical(usual | {4: sighted(y=20)}, 4) == 4
    assert most_typical(usual | {4: sighted(y=180)}, 4) in usual
    assert most_typical(usual | {4: sighted(1, y=180)}, 4) == 4
    assert most_typical({0: sighted(), 4: sighted(y=180)}, 4) == 4


@pytest.mark.parametrize(("moved", "kept"), [(0.05, True), (0.5, False)])
def test_a_lost_hand_is_as_in_the_other_key_frame_if_its_arm_has_stayed(sample_track, moved, kept):
    pose = sample_track.pose.copy()
    pose[1, WRIST[LEFT]] = pose[0, WRIST[LEFT]] + (moved * sample_track.shoulder_width, 0, 0)
    both = np.array([posed("flat", LEFT), posed("1")])
    one = np.array([both[0] * np.nan, posed("V")])
    keys = {0: Measured(both, {}, {}), 1: Measured(one, {LEFT: "unread"}, {})}
    found = carried_over(replace(sample_track, pose=pose), keys, LEFT)[1]
    np.testing.assert_array_equal(found.hands, [both[0] if kept else one[0], one[1]])
    assert found.verdicts == {LEFT: "unread"} and np.isnan(one[0]).all()


@pytest.mark.parametrize("side", SIDES)
def test_a_palm_is_held_out_only_if_it_is_quite_level_and_alone(side):
    hand = level("flat", side)
    assert is_held_out(with_other(hand, side, 2), side)
    assert not is_held_out(with_other(hand, side, 0), side)
    tilted = posed("flat", side, y=180, x=55) @ turn(45 if side == LEFT else -45)
    assert not is_held_out(with_other(tilted, side, 2), side)


@pytest.mark.parametrize("side", SIDES)
def test_a_palm_that_is_held_out_stays_in_its_place_with_or_without_the_other_hand(side):
    hands = with_other(level("flat", side), side, 2)
    shown = from_above(hands, FLAT, side)
    assert -normal(shown)[2] * (1 if side == RIGHT else -1) > 0.4
    assert np.linalg.norm((shown - hands[side])[[0, 9], :2].mean(axis=0)) < 0.25 * PALM
    hands[1 - side] = np.nan
    assert from_above(hands, FLAT, side) == pytest.approx(shown)
