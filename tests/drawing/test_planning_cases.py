"""Marks for the less plain movements: traced shapes, depth, turning hands and touches."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from acted_signs import SPAN, acted_sign
from acted_tracks import CHEST, SIDE, Script
from scipy.spatial.transform import Rotation
from signsketch.drawing.curves import spread
from signsketch.drawing.marks.arrows import HALO, SHAFT, mark_area, mark_curve
from signsketch.drawing.marks.planning import plan_marks
from signsketch.drawing.marks.rings import ring
from signsketch.drawing.marks.turned import in_view
from signsketch.drawing.page.alt_text import alt_text
from signsketch.drawing.poses import forearm_area, hand_area
from signsketch.drawing.view.course import Course
from signsketch.signing.landmarks import ELBOW, LEFT, RIGHT, SHOULDER
from signsketch.signing.movement_path import turning_points


def kinds(sign):
    return [mark.kind for mark in plan_marks(sign)]


def turned(sign, rotation):
    """The sign with its right hand turned about the wrist by `rotation(t)`, t from 0 to 1."""
    hands = sign.track.hands.copy()
    for hand, t in zip(hands[:, RIGHT], np.linspace(0, 1, len(hands)), strict=True):
        hand[:] = hand[0] + rotation(t).apply(hand - hand[0])
    keys = tuple(replace(key, hands=sign.crop.to_canvas(hands[key.index])) for key in sign.keys)
    return replace(sign, track=replace(sign.track, hands=hands), keys=keys)


def test_a_traced_shape_is_one_arrow_with_its_corners():
    script = Script((-0.4, -0.3)).move((-1.1, -0.3)).move((-1.1, 0.7)).move((-0.4, 0.7))
    sign = acted_sign("compound", script, parts=((0, 40),))
    (mark,) = plan_marks(sign)
    curve = mark_curve(mark)
    box = shapely.box(*curve.min(axis=0), *curve.max(axis=0))
    assert np.ptp(curve, axis=0) / SPAN == pytest.approx((0.7, 1), abs=0.08)
    assert shapely.distance(box.exterior, shapely.points(curve)).max() < 0.07 * SPAN
    assert "moves outward, then down, then inward" in alt_text(sign, [mark])


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("tilt", [0.02, -0.02])
def test_the_near_side_of_a_level_ring_runs_as_the_hand_does_when_nearest(way, tilt):
    def offsets(t):
        near = np.cos(4 * np.pi * t)
        return way * 0.22 * np.sin(4 * np.pi * t), tilt * near, 0, 0, 0.05 * near

    (mark,) = plan_marks(acted_sign("circle", Script(CHEST).trace(1.6, offsets)))
    curve = mark_curve(mark)
    assert curve[-1, 1] > curve[:, 1].mean()
    assert (curve[-1, 0] - curve[-10, 0]) * way > 0


def test_repeated_pushes_are_a_tapered_arrow_with_two_heads():
    script = Script(SIDE).move((-0.95, 0.35)).move(SIDE).move((-0.95, 0.35))
    sign = acted_sign("repeat", script, depth="toward")
    first, second = plan_marks(sign)
    assert first.kind == second.kind == "toward" and first.points[0] == second.points[0]
    assert 2 * SHAFT < np.linalg.norm(np.subtract(first.points[-1], second.points[-1])) < 4 * SHAFT
    assert "moves forward repeatedly" in alt_text(sign, [first, second])


@pytest.mark.parametrize("way", [(0, 0.05), (-0.05, 0.05), (0.05, 0.05)])
def test_both_heads_of_a_push_keep_off_the_hand(way):
    there = (SIDE[0] + way[0], SIDE[1] + way[1])
    sign = acted_sign("repeat", Script(SIDE).move(there).move(SIDE).move(there), depth="toward")
    gaps = [hand_area(sign.end, RIGHT).distance(mark_area(m, SHAFT)) for m in plan_marks(sign)]
    assert len(gaps) == 2 and min(gaps) > HALO


def test_of_hands_that_push_in_turn_one_comes_as_the_other_goes():
    scripts = (Script(SIDE).move((-0.95, 0.35)).move(SIDE) for _ in range(2))
    sign = acted_sign("repeat", *scripts, depth="toward", alternating=True)
    assert sorted(kinds(sign)) == ["away", "away", "toward", "toward"]


@pytest.mark.parametrize("degrees", [90, -90])
def test_a_hand_that_turns_while_it_points_at_the_viewer_gets_an_arc_that_way(degrees):
    sign = turned(
        acted_sign("local", Script(SIDE).wait(0.5), local="twist"),
        lambda t: Rotation.from_euler("xz", (80, degrees * t), degrees=True),
    )
    (mark,) = plan_marks(sign)
    assert mark.kind == "arrow"
    assert shapely.LinearRing(mark.points).is_ccw == (degrees > 0)
    assert "turns over" in alt_text(sign, [mark])


@pytest.mark.parametrize(("degrees", "expected"), [(0, []), (80, ["arrow"])])
def test_a_change_of_handshape_gets_an_arrow_if_the_hand_also_dips(degrees, expected):
    sign = acted_sign("local", Script(SIDE).move(curl=0.7), local="change")
    assert kinds(turned(sign, lambda t: Rotation.from_euler("x", degrees * t, True))) == expected


def test_a_hand_that_nods_twice_as_it_changes_shape_gets_doubled_heads():
    sign = acted_sign("local", Script(SIDE).move(curl=0.4, seconds=1.2), local="change")
    nods = turned(sign, lambda t: Rotation.from_euler("x", 40 - 40 * np.cos(3 * np.pi * t), True))
    assert kinds(nods) == ["double"]


@pytest.mark.parametrize(("height", "expected"), [(0, ["arrow", "contact"]), (0.05, ["arrow"])])
def test_a_hand_that_scrubs_along_the_face_gets_no_star(height, expected):
    script = Script((-0.95, -0.2))
    script.trace(1.2, lambda t: (0.8 * t, height * np.sin(8 * np.pi * t), 0, 0, 0))
    assert kinds(acted_sign("line", script, contacts=((RIGHT, 35),))) == expected


@pytest.mark.parametrize(("start", "stars"), [((-0.38, -0.45), 2), ((-0.9, -0.45), 1)])
def test_a_hand_that_goes_from_the_ear_to_the_chin_has_a_star_at_each(start, stars):
    script = Script(start).move((0.08, -0.1))
    assert kinds(acted_sign("line", script, contacts=((RIGHT, 13),))).count("contact") == stars


def test_a_star_does_not_lie_on_the_far_side_of_one_of_two_hands():
    scripts = (Script((-0.7, 0.5), twist=55).move((-0.08, 0.5)) for _ in range(2))
    sign = acted_sign("line", *scripts, contacts=((RIGHT, 13),))
    for star in (mark for mark in plan_marks(sign) if mark.kind == "contact"):
        gaps = [hand_area(sign.end, s).distance(mark_area(star, SHAFT)) for s in (LEFT, RIGHT)]
        assert max(gaps) < 0.06 * SPAN


def test_the_arrows_of_jaws_keep_off_the_arms():
    upper, lower = Script((-0.1, -0.1)), Script((0, 0.95))
    for shut in (True, False, True):
        upper.move((-0.1, 0.3 if shut else -0.1), 0.25)
        lower.move((0, 0.6 if shut else 0.95), 0.25)
    sign = acted_sign("repeat", upper, lower, contacts=((RIGHT, 7), (RIGHT, 22)))
    for mark in (mark for mark in plan_marks(sign) if mark.kind == "double"):
        area, other = mark_area(mark, SHAFT), 1 - mark.side
        upper_arm = shapely.LineString(sign.start.pose[[SHOULDER[other], ELBOW[other]], :2])
        assert area.distance(upper_arm.union(forearm_area(sign.start, other))) > 0.05 * SPAN


def test_a_path_that_winds_toward_the_viewer_is_a_tapered_wave():
    script = Script(SIDE).trace(1.2, lambda t: (0.14 * np.sin(4 * np.pi * t), 0, 0, 0, 0.2 * t))
    sign = acted_sign("line", script, depth="toward")
    (mark,) = plan_marks(sign)
    curve = mark_curve(mark)
    assert mark.kind == "toward" and curve[-1, 1] - curve[0, 1] > 0.45 * SPAN
    assert len(turning_points(curve[:, 0], 0.05 * SPAN)) >= 5
    assert "moves forward in a winding line" in alt_text(sign, [mark])


def test_only_the_hand_that_comes_nearer_gets_the_tapered_arrow():
    right, left = Script(SIDE).move((-0.9, 0.7), size=1.3), Script(SIDE).move((-0.5, 0.3))
    marks = plan_marks(acted_sign("line", right, left, depth="toward"))
    assert {mark.side: mark.kind for mark in marks} == {RIGHT: "toward", LEFT: "arrow"}


def test_a_peaked_path_is_drawn_as_an_even_arc():
    script = Script((-1.1, 0.7)).trace(0.7, lambda t: (t, 0.5 * np.abs(t - 0.5) - 0.25, 0, 0, 0))
    (mark,) = plan_marks(acted_sign("arc", script))
    steps = np.diff(spread(mark_curve(mark), 9, 0.12, 0.88), axis=0) @ (1, 1j)
    bends = np.angle(steps[1:] / steps[:-1])
    assert bends.min() > 0.5 * bends.max() > 0


def test_a_fingertip_that_the_tracker_keeps_misplacing_makes_no_wave():
    sign = acted_sign("line", Script(SIDE).trace(1.2, lambda t: (0.8 * t, 0, 0, 0, 0)))
    hands = sign.track.hands[:, RIGHT]
    hands += np.random.default_rng(1).normal(0, 4, hands.shape)
    hands[:, 8, 1] += 12 * np.sin(8 * np.pi * np.linspace(0, 1, len(hands)))
    (mark,) = plan_marks(sign)
    assert len(mark.points) == 2


def test_a_change_of_handshape_with_one_dip_and_a_tremor_is_no_repeat():
    sign = acted_sign("local", Script(SIDE).move(curl=0.4, seconds=1.2), local="change")

    def dip(t):
        return Rotation.from_euler("x", np.interp(t, (0, 0.4, 0.7, 1), (0, 80, 55, 85)), True)

    assert kinds(turned(sign, dip)) == ["arrow"]


def test_a_twist_on_the_way_has_an_arrow_and_an_arc_round_the_wrist():
    sign = acted_sign("line", Script(CHEST).move(SIDE, twist=160), local="twist")
    arrow, twist = marks = plan_marks(sign)
    assert (arrow.kind, twist.kind) == ("arrow", "twist")
    assert not mark_area(arrow, SHAFT).intersects(mark_area(twist, SHAFT))
    assert "moves outward, twists at the wrist" in alt_text(sign, marks).replace(" and", ",")


def wheel(way):
    """Up and down in the picture, and nearest while it goes down, or up."""

    def offsets(t):
        return 0, 0.2 * np.sin(4 * np.pi * t), 0, 0, way * 0.02 * np.cos(4 * np.pi * t)

    return acted_sign("circle", Script((-0.6, 0.4)).trace(1.6, offsets))


@pytest.mark.parametrize("way", [1, -1])
def test_the_head_of_an_upright_ring_runs_as_the_hand_does_when_nearest(way):
    curve = mark_curve(*plan_marks(wheel(way)))
    assert (curve[-1, 1] - curve[-10, 1]) * way > 0


@pytest.mark.parametrize("angle", [0.7, -0.7])
@pytest.mark.parametrize("way", [1, -1])
def test_on_a_turned_figure_the_near_side_of_a_ring_lies_forward(way, angle):
    path = np.outer(np.sin(np.linspace(0, 4 * np.pi, 50)), (0, 0.25 * SPAN))
    gesture = ring(
        path + np.random.default_rng(0).normal(size=path.shape), SPAN, np.array([0, way])
    )
    curve = in_view(gesture, Course(angle, np.zeros((2, 2)), None)).curve
    steps = np.gradient(curve[:, 1])
    assert (curve[(steps * way).argmax(), 0] - curve[:, 0].mean()) * np.sign(angle) > 0.1 * SPAN


@pytest.mark.parametrize(("across", "kind"), [(-0.06, "both_ways"), (-0.6, "double")])
def test_hands_that_rock_against_each_other_go_both_ways(across, kind):
    high, low = (across, 0.3), (across, 0.55)
    sign = acted_sign("repeat", *(Script(high).move(low).move(high).move(low) for _ in "LR"))
    assert set(kinds(sign)) == {kind}


def test_a_path_that_loops_is_not_drawn_as_its_chord():
    script = Script((-0.9, 0)).move((-0.7, 0.6)).move((-0.55, 0.3), bow=0.3).move((-1.2, 0.25))
    (mark,) = plan_marks(acted_sign("arc", script))
    curve = mark_curve(mark)
    assert np.linalg.norm(np.diff(curve, axis=0), axis=1).sum() > 2 * np.linalg.norm(
        curve[-1] - curve[0]
    )


def test_a_hand_that_rises_for_the_second_part_has_no_mark_in_the_first():
    right = Script((-0.9, 0)).move((-0.9, 0.5)).wait(0.3).move(CHEST)
    left = Script().move((-0.7, 1), 0.45).move((-0.9, 0.5), 0.3).move(CHEST)
    marks = plan_marks(acted_sign("compound", right, left, parts=((0, 13), (23, 35))))
    assert {(mark.part, mark.side) for mark in marks} == {(0, RIGHT), (1, LEFT), (1, RIGHT)}


def test_taps_point_at_a_touch_that_is_held_though_one_is_seen_at_the_other_end():
    script = Script((-0.1, 0.05))
    for height in (0.3, 0.1, 0.3):
        script.move((-0.1, height), 0.25)
    contacts = ((RIGHT, 7), (RIGHT, 15), (RIGHT, 50))
    base = Script((0.1, 0.6)).wait(1.75)
    sign = acted_sign("repeat", script.wait(1), base, moving=(RIGHT,), contacts=contacts)
    mark = plan_marks(sign)[0]
    assert mark.kind == "double" and mark.points[-1][1] > mark.points[0][1]


@pytest.mark.parametrize(("far", "kind"), [(-0.45, "double"), (-1.3, "both_ways")])
def test_one_long_way_out_and_back_to_the_other_hand_is_no_double_tap(far, kind):
    script = Script((-0.1, 0.5)).move((far, 0.5)).move((-0.1, 0.5))
    contacts = ((RIGHT, 0), (RIGHT, 26))
    sign = acted_sign("repeat", script, Script((-0.1, 0.5)), moving=(RIGHT,), contacts=contacts)
    assert kinds(sign)[0] == kind


def test_a_hand_that_rubs_on_the_other_goes_both_ways():
    script = Script((-0.06, 0.4))
    for height in (0.58, 0.4, 0.58):
        script.move((-0.06, height), 0.25)
    base = Script((-0.06, 0.5)).wait(0.75)
    sign = acted_sign("repeat", script, base, moving=(RIGHT,), contacts=((RIGHT, 0),))
    assert kinds(sign)[0] == "both_ways"


def test_a_hand_that_flaps_toward_the_viewer_gets_its_swing_and_no_push():
    script = Script(SIDE).move((-0.95, 0.35)).move(SIDE).move((-0.95, 0.35))
    sign = acted_sign("repeat", script, depth="toward")
    flaps = turned(sign, lambda t: Rotation.from_euler("x", 50 - 50 * np.cos(3 * np.pi * t), True))
    assert kinds(flaps) == ["double"]


@pytest.mark.parametrize("way", [1, -1])
def test_hands_that_wind_toward_the_viewer_have_parallel_or_mirrored_waves_as_they_go(way):
    scripts = (
        Script(SIDE).trace(1.2, lambda t, w=w: (0.14 * w * np.sin(4 * np.pi * t), 0, 0, 0, 0.2 * t))
        for w in (1, -way)
    )
    marks = plan_marks(acted_sign("line", *scripts, depth="toward"))
    across = [spread(mark_curve(mark), 40)[:, 0] for mark in marks]
    assert way * np.corrcoef(across)[0, 1] > 0.9


@pytest.mark.parametrize("height", [-0.45, -0.35, -0.25, -0.15])
@pytest.mark.parametrize("across", [-0.1, -0.25, -0.4])
def test_a_small_swing_by_the_head_is_marked_at_its_own_height(across, height):
    script = Script((across, height - 0.07))
    for way in (1, -1, 1, -1):
        script.move((across, height + 0.07 * way), 0.2)
    sign = acted_sign("repeat", script)
    curve = mark_curve(plan_marks(sign)[0])
    swung = sign.crop.to_canvas(sign.track.hands[sign.stroke.start : sign.stroke.end, RIGHT, 8])
    assert abs(curve[:, 1].mean() - swung[:, 1].mean()) < 0.31 * np.ptp(curve[:, 1])


def test_a_twist_on_the_way_has_no_arc_if_that_would_cross_the_face():
    sign = acted_sign("line", Script(SIDE).move((-0.05, -0.85), twist=160), local="twist")
    sign.start.hands[RIGHT] += sign.end.pose[0] - sign.start.hands[RIGHT, 0]
    sign.end.hands[RIGHT] += sign.end.pose[0] - sign.end.hands[RIGHT, 0]
    assert [mark.kind for mark in plan_marks(sign)] == ["arrow"]


def test_two_hands_that_open_like_a_book_get_mirrored_arcs_though_one_is_misread():
    sign = acted_sign("local", *(Script((-0.3, 0.5)).wait(0.6) for _ in "LR"), local="twist")
    hands = sign.track.hands[:, RIGHT]
    for hand, angle in zip(hands, np.linspace(0, -80, len(hands)), strict=True):
        hand[:] = hand[0] + Rotation.from_euler("xz", (80, angle), True).apply(hand - hand[0])
    one, other = marks = plan_marks(sign)
    assert [mark.kind for mark in marks] == ["arrow", "arrow"]
    across, down = np.multiply(*(np.subtract(m.points[-1], m.points[0]) for m in (one, other)))
    assert across < 0 <= down
