"""Compounds with a part that is only held, and simple signs that look like compounds."""

from dataclasses import replace

import numpy as np
import pytest
from acted_tracks import BROW, CHEST, SIDE, Script, act, lowered, raised
from signsketch.signing.landmarks import PALM, RIGHT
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
