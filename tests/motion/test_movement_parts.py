"""Compounds with a part that is only held, and simple signs that look like compounds."""

from dataclasses import replace

import numpy as np
import pytest
from acted_tracks import BROW, CHEST, SIDE, Script, act, lowered, raised
from signsketch.signing.landmarks import LEFT, PALM, RIGHT
from signsketch.signing.movement import describe_movement
from signsketch.signing.segment import find_signs, manual_stroke


def kinds_of_parts(track, stroke):
    parts = describe_movement(track, stroke).parts
    return [describe_movement(track, replace(stroke, start=a, end=b)).kind for a, b in parts]


@pytest.mark.parametrize("rate", [15, 30])
def test_a_quick_compound_may_begin_with_a_held_pose_anywhere(rate):
    script = raised(SIDE, curl=1).move(CHEST, 0.28, curl=0).wait(0.05).move((-0.3, 0.7), 0.28)
    track = act(lowered(script), rate=rate)
    assert kinds_of_parts(track, find_signs(track)[0]) == ["hold", "line"]


def test_a_hand_that_joins_leaves_the_first_pose_a_hold():
    right = Script(BROW, curl=1).wait(0.2).move(CHEST, 0.3, curl=0).wait(0.05).move(SIDE)
    left = Script().wait(0.05).move(CHEST).wait(0.05).move(SIDE)
    track = act(right, left)
    assert describe_movement(track, manual_stroke(track, 0, len(track) - 1)).parts[0] == (0, 0)


def test_a_hand_that_is_read_anew_while_it_is_held_makes_no_second_part():
    track = act(Script(BROW).move(CHEST).wait(0.3).move(seconds=0.1, curl=1).wait(0.5))
    assert describe_movement(track, manual_stroke(track, 0, len(track) - 1)).kind == "line"


def test_a_slip_of_the_tracker_in_a_long_hold_makes_no_repeat():
    track = act(Script(CHEST).move((-0.55, 0.3)).wait(1.2))
    track.hands[30:34, RIGHT, :, 0] += 28
    assert describe_movement(track, manual_stroke(track, 0, len(track) - 1)).kind == "line"


def test_a_held_last_part_begins_once_the_slower_hand_has_arrived():
    right = Script(CHEST).circle(0.15, 2, 1.1).move(BROW, 0.3, curl=1).wait(0.7)
    left = Script(SIDE).wait(1.1).move((-0.6, 0.6), 0.55)
    track = act(right, left)
    assert kinds_of_parts(track, manual_stroke(track, 0, len(track) - 1)) == ["circle", "hold"]


@pytest.mark.parametrize(("flicker", "compound"), [(0, True), (0.3, False)])
def test_a_glimpse_of_another_handshape_is_no_part_if_the_hand_flickers(flicker, compound):
    script = Script(SIDE, curl=1).wait(0.18).move(CHEST, 0.28, curl=0).wait(0.05)
    track = act(script.move((0.1, 0.45), 0.28))
    hands = track.hands[:4, RIGHT]
    palms = hands[:, PALM].mean(axis=1, keepdims=True)
    hands += (hands - palms) * flicker * np.array([1, 1, -1, -1])[:, None, None]
    movement = describe_movement(track, manual_stroke(track, 0, len(track) - 1))
    assert (movement.kind == "compound") == compound


def between(t, first, last):
    return (1 - np.cos(np.pi * np.clip((t - first) / (last - first), 0, 1))) / 2


def test_a_stroke_that_flows_from_the_rise_is_not_taken_for_the_way_into_a_cycle():
    def rise_and_stroke(t):
        return -0.7 * between(t, 0.4, 1), -2.3 * between(t, 0, 0.6), between(t, 0, 0.4), 0, 0

    script = Script().wait(0.5).trace(0.8, rise_and_stroke).mark("first done")
    track = act(lowered(script.move(CHEST, 0.3, curl=0).circle(0.25, 3, 1.6)))
    stroke = find_signs(track)[0]
    assert track.times[stroke.start] < script.marks["first done"] - 0.2
    assert kinds_of_parts(track, stroke)[1:] == ["circle"]


@pytest.mark.parametrize("taps", [1.5, 2.5])
def test_light_taps_are_not_taken_for_creeping_up_to_the_start(taps):
    script = Script().wait(0.5).move(BROW).mark("start")
    script.trace(0.7, lambda t: (0, -0.04 * np.sin(taps * np.pi * t) ** 2, 0, 0, 0))
    track = act(lowered(script.move(SIDE, 0.3, curl=1)))
    assert track.times[find_signs(track)[0].start] < script.marks["start"] + 0.2


@pytest.mark.parametrize(("seconds", "stroke"), [(1.0, True), (0.4, False)])
def test_a_drop_that_only_brushes_its_end_is_a_stroke_if_it_is_slow(seconds, stroke):
    script = raised(BROW).trace(seconds, lambda t: (0, 1.8 * between(t, 0, 1), 0, 0, 0)).mark("end")
    track = act(script.trace(0.3, lambda t: (0, 0.7 * between(t, 0, 1), 0, 0, 0)).wait(0.5))
    end = script.marks["end" if stroke else "start"]
    assert track.times[find_signs(track)[0].end] == pytest.approx(end, abs=0.15)


def test_hands_that_see_saw_make_one_movement_though_one_is_misread_at_last():
    def hand(way, curl):
        script = Script((-0.5, 0.5 - 0.35 * way))
        for turn in (1, -1):
            script.move((-0.5, 0.5 + 0.35 * way * turn), 0.35)
        return script.move((-0.5, 0.5 + 0.35 * way), 0.35, curl=curl).wait(0.6)

    track = act(hand(1, 1), hand(-1, 0))
    assert describe_movement(track, manual_stroke(track, 0, len(track) - 1)).kind == "repeat"


def test_a_hand_that_rests_through_one_part_is_not_lost():
    right = Script(CHEST).circle(0.15, 2, 1.1).move(SIDE, 0.3, curl=1).wait(0.7)
    track = act(right, Script().wait(1.1).move(SIDE, 0.3).wait(0.7))
    track.hand_seen[:33, LEFT] = False
    assert manual_stroke(track, 0, len(track) - 1).doubts == ()
    track.hand_seen[45:60, LEFT] = False
    assert "left hand was lost" in manual_stroke(track, 0, len(track) - 1).doubts[0]


def test_between_one_movement_and_two_lies_a_doubt():
    def described(height):
        script = Script(CHEST).circle(0.16, 2, 1).wait(0.15).move((-0.25, height), 0.25)
        track = act(script.circle(0.16, 2, 1))
        movement = describe_movement(track, manual_stroke(track, 0, len(track) - 1))
        return movement.kind == "compound", any("compound" in one for one in movement.doubts)

    found = dict.fromkeys(map(described, np.linspace(0.4, 1.1, 15)))
    assert list(found) == [(False, False), (False, True), (True, False)]
