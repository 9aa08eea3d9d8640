from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from acted_tracks import BROW, CHEST, CHIN, REST, SIDE, Script, act, lowered, raised
from signsketch.signing.errors import SignSketchError
from signsketch.signing.landmarks import LEFT, RIGHT
from signsketch.signing.movement import describe_movement
from signsketch.signing.segment import find_signs, hand_speed, manual_stroke

BELLY = (-0.12, 1.0)


def line():
    return lowered(raised(CHEST).move(SIDE))


def assert_on_marks(track, stroke, script, start="start", end="end"):
    assert track.times[stroke.start] == pytest.approx(script.marks[start], abs=0.2)
    assert track.times[stroke.end] == pytest.approx(script.marks[end], abs=0.27)


def without(track, frames, *parts):
    """The track with parts blanked on some frames."""
    columns = {part: getattr(track, part).copy() for part in (*parts, "hand_seen")}
    for column in columns.values():
        column[frames] = False if column.dtype == bool else np.nan
    return replace(track, **columns)


@pytest.mark.parametrize("rate", [12, 25, 30, 60])
def test_the_stroke_lies_between_preparation_and_retraction(rate):
    script = line()
    track = act(script, rate=rate)
    (stroke,) = find_signs(track)
    assert_on_marks(track, stroke, script)
    assert (stroke.hands, stroke.doubts) == ("right", ())


def test_variable_rate_and_a_late_first_timestamp():
    script = line()
    times = np.cumsum(np.random.default_rng(0).choice([1 / 60, 1 / 30, 1 / 12], 70))
    track = act(script, times=times)
    assert_on_marks(track, find_signs(replace(track, times=times + 3600))[0], script)


@pytest.mark.parametrize("start, end", [(CHEST, BROW), (BROW, CHEST), (CHEST, (-0.3, 0.85))])
def test_a_stroke_straight_up_or_down_is_no_preparation_or_retraction(start, end):
    script = lowered(raised(start).move(end))
    track = act(script)
    assert_on_marks(track, find_signs(track)[0], script)


def test_phases_fill_the_clip_in_order():
    track = act(lowered(raised(CHEST).wait(0.3).move(SIDE)))
    phases = find_signs(track)[0].phases
    kinds = [phase.kind for phase in phases]
    assert kinds == ["rest", "preparation", "hold", "stroke", "hold", "retraction", "rest"]
    assert (phases[0].first, phases[-1].last) == (0, len(track) - 1)
    assert all(one.last + 1 == other.first for one, other in pairwise(phases))


def test_a_hold_has_no_stroke_phase():
    track = act(lowered(raised(CHIN).wait(0.6)))
    (stroke,) = find_signs(track)
    (hold,) = (phase for phase in stroke.phases if phase.kind in ("hold", "stroke"))
    assert hold.kind == "hold"
    assert hold.first <= stroke.start <= stroke.end <= hold.last


def test_the_sharpest_frame_in_which_the_hand_was_seen_is_chosen():
    script = lowered(raised(CHEST).move(SIDE).mark("stop").wait(0.6))
    track = act(script)
    sharp, sharper = (round((script.marks["stop"] + wait) * 30) for wait in (0.15, 0.6))
    track.sharpness[sharp], track.sharpness[sharper] = 2, 2.2
    track.hand_seen[sharper] = False
    assert find_signs(track)[0].end == sharp


@pytest.mark.parametrize(
    "right, left, hands",
    [
        (line(), None, "right"),
        (None, line(), "left"),
        (line(), line(), "both"),
        (line(), lowered(raised((-0.1, 0.6)).wait(0.45)), "both"),
        (line(), Script(BELLY), "right"),
    ],
    ids=["right", "left", "two", "supporting", "resting on the belly"],
)
def test_hands(right, left, hands):
    assert find_signs(act(right, left))[0].hands == hands


def test_a_second_hand_that_joins_late_does_not_delay_the_start():
    right = lowered(raised(CHIN).wait(0.3).move(CHEST).move(SIDE))
    left = lowered(Script().wait(1.45).move(CHEST).move(SIDE))
    track = act(right, left)
    (stroke,) = find_signs(track)
    assert stroke.hands == "both"
    assert track.times[stroke.start] < right.marks["start"] + 0.4


@pytest.mark.parametrize("first", [REST, BELLY])
def test_hands_folded_on_the_belly_are_at_rest(first):
    script = Script(first).wait(0.5).move(CHIN).mark("start").wait(0.1).move(SIDE).wait(0.1)
    script.mark("end").wait(0.2).move(BELLY).wait(1)
    track = act(script, Script(first).wait(1.9).move(BELLY))
    (stroke,) = find_signs(track)
    assert_on_marks(track, stroke, script)
    assert stroke.hands == "right"


def test_a_repeat_that_dips_to_the_resting_level_is_one_sign():
    low = (-0.5, 0.9)
    script = Script(BELLY).wait(0.5).move(CHEST).mark("start").move(low, 0.3).move(CHEST, 0.3)
    script.move(low, 0.3).move(CHEST, 0.3).mark("end").wait(0.2).move(BELLY).wait(0.5)
    track = act(script, Script(BELLY))
    (stroke,) = find_signs(track)
    assert_on_marks(track, stroke, script)


def test_the_way_into_a_circle_is_preparation():
    script = Script().wait(0.5).move((-0.9, 0.4), 0.3).move((-0.2, 0.3), 0.2).mark("start")
    track = act(lowered(script.circle(0.15, 3, 1.5)))
    (stroke,) = find_signs(track)
    assert track.times[stroke.start] == pytest.approx(script.marks["start"], abs=0.12)


@pytest.mark.parametrize("pace", [1, 2.5])
def test_of_a_sign_shown_twice_the_first_showing_counts(pace):
    script = line().move(CHEST, 0.45 * pace).wait(0.2).move(SIDE, 0.45 * pace).wait(0.3).move(REST)
    track = act(script)
    (stroke,) = find_signs(track)
    assert_on_marks(track, stroke, script)


@pytest.mark.parametrize("start, end, curl", [(BROW, CHIN, 0), (CHEST, SIDE, 1)])
def test_a_sign_in_another_place_or_handshape_is_another_sign(start, end, curl):
    script = line().move(start, curl=curl).wait(0.1).mark("start 2").wait(0.1).move(end)
    track = act(script.wait(0.1).mark("end 2").wait(0.2).move(REST).wait(0.3))
    first, second = find_signs(track)
    assert_on_marks(track, first, script)
    assert_on_marks(track, second, script, "start 2", "end 2")
    assert first.phases[-1].last + 1 == second.phases[0].first


def test_continuous_signing_is_cut_into_signs_with_a_doubt():
    script = Script().wait(0.3)
    places = [(BROW, 0), (CHEST, 1), (CHIN, 0), (SIDE, 1), (BROW, 0)]
    for index, ((x, y), curl) in enumerate(places):
        script.move((x, y), 0.3, curl=curl).wait(0.05).mark(f"start {index}").wait(0.05)
        script.move((x - 0.3, y), 0.4).mark(f"end {index}").wait(0.1)
    track = act(script.move(REST).wait(0.3))
    signs = find_signs(track)
    assert len(signs) == len(places)
    for index, stroke in enumerate(signs):
        assert_on_marks(track, stroke, script, f"start {index}", f"end {index}")
        assert "run together" in stroke.doubts[0]


def test_slow_spelling_is_cut_at_its_holds():
    script = Script().wait(0.3)
    for _ in range(4):
        script.move(CHIN, 0.3, curl=0.1).wait(0.7).move(CHEST, 0.3, curl=0.2).wait(0.7)
    track = act(script.move(REST).wait(0.3))
    assert len(find_signs(track)) == 8


def test_a_long_repetition_is_one_sign():
    script = lowered(raised(CHEST).circle(0.25, 7, 5))
    track = act(script)
    (stroke,) = find_signs(track)
    assert_on_marks(track, stroke, script)
    assert not stroke.doubts


def test_a_clip_cut_to_the_sign_needs_no_rest():
    script = Script(CHIN).mark("start").wait(0.1).move(SIDE).mark("end").wait(0.1)
    track = act(script)
    (stroke,) = find_signs(track)
    assert_on_marks(track, stroke, script)
    assert not stroke.doubts


def test_a_clip_cut_in_full_flight_raises_a_doubt():
    track = act(Script(CHEST).wait(0.1).circle(0.3, 3, 2), times=np.arange(0.6, 1.6, 1 / 30))
    assert "while the hands are moving" in find_signs(track)[0].doubts[0]


@pytest.mark.parametrize(("after", "doubted"), [(0.2, True), (0.6, False)])
def test_a_clip_cut_just_after_a_pause_is_doubted_unless_the_hand_has_come_down(after, doubted):
    script = Script().wait(0.5).move((-0.5, -0.3)).wait(0.05).mark("top").move(REST).wait(0.5)
    track = act(script, times=np.arange(0, script.marks["top"] + after, 1 / 30))
    assert any("ends while" in doubt for doubt in find_signs(track)[0].doubts) == doubted


def test_fingers_alone_can_sign():
    low = (-0.4, 0.8)
    track = act(Script(low).wait(0.3).move(curl=1).wait(0.3))
    (stroke,) = find_signs(track)
    assert stroke.hands == "right"
    assert track.times[stroke.start] < 0.45 < 0.6 < track.times[stroke.end]


def test_title_frames_and_an_empty_room_afterwards():
    script = lowered(Script().wait(3).move(CHEST).mark("start").wait(0.1).move(SIDE)).wait(2)
    track = act(script)
    blank = (track.times < 2.6) | (track.times > script.seconds - 2)
    (stroke,) = find_signs(without(track, blank, "pose", "hands", "sharpness"))
    assert_on_marks(track, stroke, script)
    assert not stroke.doubts


def test_reaching_for_the_camera_is_no_sign():
    script = Script(SIDE).wait(0.6).move(REST).wait(0.6).move(CHIN, curl=1).mark("start")
    track = act(lowered(script.wait(0.1).move(BROW)))
    zoom = np.interp(track.times, (0, 1), (2.2, 1))[:, None, None]
    track = replace(track, pose=track.pose * zoom, hands=track.hands * zoom[..., None])
    (stroke,) = find_signs(track)
    assert_on_marks(track, stroke, script)


@pytest.mark.parametrize(
    "seconds, parts, doubt",
    [
        (0.1, ["hands"], None),
        (0.6, ["hands"], "The right hand was lost for 0.6 s"),
        (0.6, ["hands", "pose"], "The signer was lost for 0.6 s"),
    ],
)
def test_only_a_long_loss_in_the_stroke_is_a_doubt(seconds, parts, doubt):
    script = lowered(raised(CHEST).move(SIDE, 1.0))
    track = act(script)
    (stroke,) = find_signs(without(track, slice(42, 42 + round(seconds * 30)), *parts))
    assert_on_marks(track, stroke, script)
    assert [text.partition(" (")[0] for text in stroke.doubts] == ([doubt] if doubt else [])


def test_a_hand_that_slips_onto_the_other_is_ignored():
    script = lowered(raised((-0.17, 0.3)).wait(1))
    track = act(script, script)
    track.hands[45:50, LEFT] = track.hands[45:50, RIGHT]
    assert hand_speed(track)[40:55].max() < 0.3


def test_a_track_of_the_pose_alone_still_gives_the_stroke():
    script = line()
    track = without(act(script), slice(None), "hands", "sharpness")
    (stroke,) = find_signs(replace(track, pose=track.pose * (1, 1, np.nan)))
    assert_on_marks(track, stroke, script)
    assert stroke.hands == "right"


@pytest.mark.parametrize("script", [Script(), Script(BELLY), Script().move((-0.6, 1.4)).move(REST)])
def test_nobody_signs(script):
    with pytest.raises(SignSketchError, match="acted: nobody signs"):
        find_signs(act(script.wait(2)))


def test_nobody_in_view():
    with pytest.raises(SignSketchError, match="acted: nobody is in view"):
        find_signs(without(act(line()), slice(None), "pose", "hands"))


def test_manual_stroke_keeps_the_frames_and_finds_the_hands():
    stroke = manual_stroke(act(None, line()), 33, 50)
    assert (stroke.start, stroke.end, stroke.hands) == (33, 50, "left")


@pytest.mark.parametrize(
    "start, end, cause",
    [(-1, 5, "no start frame -1"), (5, 900, "no end frame 900"), (9, 5, "lies after")],
)
def test_manual_stroke_names_a_bad_frame(start, end, cause):
    with pytest.raises(SignSketchError, match=cause):
        manual_stroke(act(line()), start, end)


def test_hand_speed_is_in_shoulder_widths_a_second():
    track = act(Script(CHEST).wait(0.3).move((-1.25, 0.3), 1.0).wait(0.3))
    speed = hand_speed(track)
    assert speed.shape == (len(track), 2)
    assert speed[:, RIGHT].max() == pytest.approx(1.875, rel=0.05)  # a minimum-jerk peak
    assert speed[:, LEFT].max() < 0.15


def test_a_long_list_of_signs():
    script = Script()
    for index in range(40):
        script.wait(0.8).move((CHEST, BROW)[index % 2]).wait(0.2).move(SIDE).wait(0.6).move(REST)
    assert len(find_signs(act(script, rate=12))) == 40


def test_a_hand_that_opens_and_closes_starts_and_ends_in_different_shapes():
    script = raised(CHEST)
    for curl in (1, 0, 1, 0):
        script.move(curl=curl, seconds=0.25)
    track = act(lowered(script))
    (stroke,) = find_signs(track)
    start, end = script.at(track.times[[stroke.start, stroke.end]])[:, 2]
    assert abs(start - end) > 0.7
    assert describe_movement(track, stroke).handshape_changes == (RIGHT,)


def test_a_stroke_that_flows_out_of_the_rise_starts_at_its_top():
    def offsets(t):
        across = np.minimum(np.maximum(t - 0.3, 0) / 0.7, 1)
        rise = 1 - (1 - np.minimum(t / 0.55, 1)) ** 3
        return 0.85 * np.sin(np.pi * across / 2), -2.2 * rise + 0.3 * across**3, 0, 0, 0

    track = act(lowered(Script().wait(0.5).trace(1.0, offsets).move((0.25, 0.2))))
    heights = track.hands[:, RIGHT, 9, 1] / track.shoulder_width
    assert heights[find_signs(track)[0].start] < heights.min() + 0.01
