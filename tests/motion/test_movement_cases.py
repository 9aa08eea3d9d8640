"""Movements that look like another kind from the front, and the frames that show them."""

from dataclasses import replace

import numpy as np
import pytest
from acted_tracks import CHEST, CHIN, SIDE, WIDTH, Script, act, lowered, raised
from scipy.spatial.transform import Rotation
from signsketch.signing.landmarks import ELBOW, RIGHT
from signsketch.signing.movement import describe_movement
from signsketch.signing.movement_path import rhythm
from signsketch.signing.segment import find_signs, manual_stroke


def whole(track):
    return describe_movement(track, manual_stroke(track, 0, len(track) - 1))


def tipped(track, axis, degrees):
    """The track with its right hand turned about the wrist by each frame's `degrees`."""
    hands = track.hands.copy()
    for hand, angle in zip(hands[:, RIGHT], degrees, strict=True):
        hand[:] = hand[0] + Rotation.from_euler(axis, angle, degrees=True).apply(hand - hand[0])
    return replace(track, hands=hands)


@pytest.mark.parametrize(
    ("growth", "kind", "depth"), [(0, "repeat", None), (0.2, "line", "toward")]
)
def test_swings_that_come_ever_nearer_are_a_winding_path(growth, kind, depth):
    script = Script(CHEST).trace(1.2, lambda t: (0.14 * np.sin(4 * np.pi * t), 0, 0, 0, growth * t))
    movement = whole(act(script))
    assert (movement.kind, movement.depth) == (kind, depth)


@pytest.mark.parametrize(("rise", "depth"), [(0, None), (0.3, "toward")])
def test_a_push_shows_in_the_elbow_though_the_hand_opens(rise, depth):
    track = act(Script(CHEST, curl=1).move((-0.25, 0.14), curl=0))
    track.pose[:, ELBOW[RIGHT], 1] -= rise * WIDTH * np.linspace(-0.5, 1.5, len(track)).clip(0, 1)
    assert describe_movement(track, manual_stroke(track, 0, len(track) - 1), "line").depth == depth


@pytest.mark.parametrize(("twist", "depth"), [(0, "away"), (85, None)])
def test_a_palm_that_shrinks_while_edge_on_is_not_going_away(twist, depth):
    assert whole(act(Script(CHEST, twist=twist).move((-0.5, 0.3), size=0.8))).depth == depth


@pytest.mark.parametrize(("axis", "depth"), [("x", "toward"), ("z", None)])
def test_a_hand_that_nods_at_the_viewer_repeats_in_depth_and_a_wave_does_not(axis, depth):
    track = act(Script(CHEST).wait(1.1))
    movement = whole(tipped(track, axis, 42 - 42 * np.cos(5 * np.pi * track.times / 1.1)))
    assert (movement.kind, movement.depth) == ("repeat", depth)


@pytest.mark.parametrize(("nearer", "kind"), [(0, "repeat"), (0.025, "circle")])
def test_one_level_lap_from_the_middle_is_a_circle_on_slight_signs_of_depth(nearer, kind):
    def offsets(t):
        return 0.35 * np.sin(2 * np.pi * t), 0, 0, 0, nearer * (1 - np.cos(2 * np.pi * t))

    assert whole(act(Script(CHEST).trace(1.1, offsets), noise=0.0005)).kind == kind


@pytest.mark.parametrize(
    ("laps", "curl", "kind"), [(1, 0, "circle"), (1, 1, "arc"), (2.5, 1, "circle")]
)
def test_one_loop_in_which_the_hand_closes_is_an_arc(laps, curl, kind):
    def offsets(t):
        angle = 2 * np.pi * laps * t
        return 0.2 * np.sin(angle), 0.2 - 0.2 * np.cos(angle), curl * t, 0, 0

    assert whole(act(Script(CHEST).trace(0.3 + 0.4 * laps, offsets))).kind == kind


@pytest.mark.parametrize(("start", "touches"), [((0, 0.4), True), ((-0.9, -0.35), False)])
def test_a_hand_touches_the_face_fingers_first_but_slides_in_before_it(start, touches):
    assert bool(whole(act(Script(start).move(CHIN))).contacts) == touches


def test_a_compound_that_begins_on_the_head_begins_with_that_pose():
    script = raised(CHIN).move((-0.4, 0.3), curl=1).wait(0.15).move((-1, 0.3))
    track = act(lowered(script))
    stroke = find_signs(track)[0]
    first, second = describe_movement(track, stroke).parts
    assert first == (stroke.start, stroke.start) and second[1] == stroke.end
    assert track.times[second[0]] == pytest.approx(script.marks["start"] + 0.62, abs=0.12)


@pytest.mark.parametrize("seconds", [0.9, 1.6, 2.4])
def test_a_hand_that_closes_on_a_direct_path_is_no_compound_however_slow(seconds):
    def offsets(t):
        hesitates = 0.035 * np.sin(4 * np.pi * t)
        return 0, 0.9 * t + hesitates, np.clip(8 * t - 3.5, 0, 1), 0, 0

    assert whole(act(Script(CHIN).trace(seconds, offsets))).kind == "line"


def test_rhythm_needs_more_than_a_bump_or_noise():
    t = np.linspace(0, 1, 60)
    assert rhythm(np.sin(6 * np.pi * t)) > 0.5
    assert rhythm(np.exp(-(((t - 0.5) / 0.08) ** 2))) < 0.2
    assert rhythm(np.random.default_rng(0).normal(size=(60, 21, 2))) < 0.2


def test_the_start_is_where_a_creeping_hand_finally_arrives():
    script = raised((-0.1, -0.3)).move(CHIN, 0.6).mark("there").move((0, 0.3), 0.3)
    track = act(lowered(script))
    assert track.times[find_signs(track)[0].start] == pytest.approx(script.marks["there"], abs=0.15)


def test_a_stroke_may_end_just_above_the_rest():
    belly = (-0.3, 1.15)
    script = Script(belly).wait(0.5).move(CHEST).wait(0.15).move((-0.3, 0.82), 0.4).mark("down")
    track = act(script.wait(0.3).move(belly, 0.3).wait(0.5))
    assert 0 <= track.times[find_signs(track)[0].end] - script.marks["down"] + 0.05 < 0.35


@pytest.mark.parametrize(("size", "kind"), [(0.03, "repeat"), (0, "hold")])
def test_faint_taps_that_keep_time_are_no_hold(size, kind):
    script = raised(SIDE).trace(0.9, lambda t: (0, size * np.sin(2.5 * np.pi * t) ** 2, 0, 0, 0))
    track = act(lowered(script), noise=0.001)
    stroke = find_signs(track)[0]
    assert describe_movement(track, stroke).kind == kind
    assert not size or track.times[stroke.end] > script.marks["end"] - 0.15


@pytest.mark.parametrize(("swings", "local"), [(5, "twist"), (1, None)])
def test_a_slight_turn_is_a_twist_if_it_is_made_again(swings, local):
    script = Script(CHEST).trace(1, lambda t: (0, 0, 0, 19 - 19 * np.cos(swings * np.pi * t), 0))
    assert whole(tipped(act(script), "z", 12 * np.sin(np.linspace(0, np.pi, 30)))).local == local


def test_hands_alternate_though_the_tracker_collapses_one_for_a_moment():
    scripts = (
        Script(SIDE).trace(1.5, lambda t, way=way: (0, way * 0.2 * np.sin(4 * np.pi * t), 0, 0, 0))
        for way in (1, -1)
    )
    track = act(*scripts)
    for blurred in (slice(8, 12), slice(20, 24), slice(32, 36)):
        hands = track.hands[blurred, RIGHT]
        middle = hands.mean(axis=1, keepdims=True)
        hands[:] = middle + 0.05 * (hands - middle)
    assert whole(track).alternating


def test_swings_beside_a_still_hand_are_no_winding_path():
    script = Script(CHEST).trace(1.2, lambda t: (0.14 * np.sin(4 * np.pi * t), 0, 0, 0, 0.2 * t))
    assert whole(act(script, Script(CHEST).wait(1.2))).kind == "repeat"


@pytest.mark.parametrize(
    ("to", "times", "doubted"),
    [((-1.2, 0.4), 1, True), ((-1.2, 0.4), 2, False), ((-0.6, 0.4), 1, False)],
)
def test_one_wide_swing_is_doubted_since_a_level_circle_looks_the_same(to, times, doubted):
    script = Script((-0.2, 0.4))
    for _ in range(times):
        script.move(to).move((-0.2, 0.4))
    movement = whole(act(script))
    assert movement.kind == "repeat"
    assert any("level circle" in doubt for doubt in movement.doubts) == doubted


@pytest.mark.parametrize(("rise", "kind"), [(0, "repeat"), (0.4, "line")])
def test_two_arms_show_a_winding_path_where_the_hands_are_read_too_badly_to(rise, kind):
    def offsets(t):
        return 0.14 * np.sin(4 * np.pi * t), 0, 0, 40 * np.sin(4 * np.pi * t), 0

    track = act(*(Script(CHEST).trace(1.2, offsets) for _ in "LR"))
    track.pose[:, ELBOW, 1] -= rise * WIDTH * np.linspace(0, 1, len(track))[:, None]
    assert whole(track).kind == kind
