"""Marks stay by their hand and its path, and stars by their touch."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from acted_signs import SPAN, acted_sign, on_canvas, stick_drawing
from acted_tracks import CHEST, SIDE, Script
from signsketch.drawing.figure import Figure, Line, Part
from signsketch.drawing.marks.arrows import SHAFT, mark_area, mark_curve
from signsketch.drawing.marks.planning import plan_marks
from signsketch.drawing.marks.touches import touch_point
from signsketch.drawing.page.layout import lay_out
from signsketch.drawing.poses import face_area, features_area, forearm_area, hand_area
from signsketch.drawing.readability import start_sides
from signsketch.drawing.steps import whole_step
from signsketch.signing.landmarks import EAR, LEFT, RIGHT


def with_end(sign, **changes):
    return replace(sign, keys=(sign.start, replace(sign.end, **changes)))


@pytest.mark.parametrize("bow", [0.3, 0.4])
def test_arcs_that_pass_the_face_come_down_to_the_hands(bow):
    scripts = (Script((-1.2, -0.1)).move((-0.05, 0), bow=bow) for _ in "LR")
    sign = acted_sign("arc", *scripts)
    for mark in plan_marks(sign):
        curve = mark_curve(mark)
        assert hand_area(sign.end, mark.side).distance(shapely.Point(curve[-1])) < 0.17 * SPAN
        assert curve[-1, 1] - curve[:, 1].min() > 0.15 * SPAN
        assert not mark_area(mark, SHAFT).intersects(features_area(sign.end))


def test_an_arrow_keeps_off_a_face_that_its_hand_does_not_pass():
    sign = acted_sign("line", Script((-0.5, -0.8)).move((-0.5, -0.4)))
    (mark,) = plan_marks(sign)
    assert not mark_area(mark, SHAFT).intersects(face_area(sign.end))


@pytest.mark.parametrize("turns", [2, 2.25, 2.5, 2.75])
def test_a_ring_before_the_chest_stays_between_the_shoulders(turns):
    (mark,) = plan_marks(acted_sign("circle", Script((-0.1, 0)).circle(0.3, turns, 1.6)))
    assert abs(np.mean(mark.points, axis=0)[0] - on_canvas((0, 0))[0]) < 0.4 * SPAN


def test_the_arrow_between_two_touches_joins_them_and_no_star_hides_the_ear():
    script = Script((-0.42, -0.38)).move((0.2, -0.1))
    sign = acted_sign("line", script, contacts=((RIGHT, 13),))
    for key in sign.keys:
        key.pose[EAR[RIGHT], 0] -= 0.08 * SPAN  # clear of the round face that stands in for a mesh
    arrow, *stars = plan_marks(sign)
    between = shapely.LineString([touch_point(key, RIGHT) for key in sign.keys])
    assert between.distance(shapely.LineString(arrow.points).centroid) < 0.3 * SPAN
    ear = shapely.Point(sign.end.pose[EAR[RIGHT], :2]).buffer(0.04 * SPAN)
    assert stars and not any(mark_area(star, SHAFT).intersects(ear) for star in stars)


@pytest.mark.parametrize(("thumb", "touches"), [((0.06, 0.03), False), ((0.2, 0.05), True)])
def test_a_thumb_is_the_touch_only_if_it_stands_out(thumb, touches):
    key = acted_sign("hold", Script((-0.28, -0.5)).wait(0.3)).end
    hand = key.hands[RIGHT]
    hand[4, :2] = hand[5, :2] + SPAN * np.array(thumb)
    assert np.allclose(touch_point(key, RIGHT), hand[4, :2]) == touches


@pytest.mark.parametrize(("start", "star"), [((-0.1, 0.9), True), ((-0.35, 0.7), False)])
def test_a_tap_by_a_finger_that_tracking_missed_gets_a_star_but_a_rub_does_not(start, star):
    script = Script(start).move((-0.1, 0.7), 0.25).move(start, 0.25).move((-0.1, 0.7), 0.25)
    sign = acted_sign("repeat", script, Script((0.1, 0.1)).wait(0.75), moving=(RIGHT,))
    drawn = sign.end.hands[RIGHT].copy()
    drawn[8, :2] = sign.end.hands[LEFT, 0, :2] + (0, 0.04 * SPAN)
    marks = plan_marks(with_end(sign, restored={RIGHT: drawn}))
    assert ("contact" in [mark.kind for mark in marks]) == star


def test_side_by_side_a_wiggle_on_the_way_lies_at_the_end_hand():
    script = Script(CHEST, curl=1).move((-0.4, 0.3), curl=0)
    sign = acted_sign("line", script, local="wiggle", handshape_changes=(RIGHT,))
    drawing = stick_drawing(sign)
    zigzag = mark_area(drawing.marks[-1], SHAFT)
    assert 0 < zigzag.distance(hand_area(sign.end, RIGHT)) < 0.15 * SPAN
    layers = lay_out(drawing).scene.layers
    assert [len(layer.items) for layer in layers if layer.name.endswith("Marks")] == [2, 2]


def test_a_start_that_only_leads_in_does_not_stand_for_the_sign():
    scripts = (Script((-0.3, 0.9)).move(SIDE).move(CHEST).move(SIDE) for _ in "LR")
    step = whole_step(with_end(acted_sign("repeat", *scripts), doubts=("Blurred.",)))
    assert (step.start, step.end) == (0, 1)


@pytest.mark.parametrize(
    ("doubts", "shown"), [((1, 2), (0, 0)), ((2, 1), (1, 1)), ((1, 1), (0, 1))]
)
def test_alternating_hands_are_drawn_in_the_pose_that_is_less_in_doubt(doubts, shown):
    right = Script(CHEST).move(SIDE).move(CHEST).move(SIDE).move(SIDE)
    left = Script(CHEST).move(CHEST).move(SIDE).move(SIDE).move(CHEST)
    sign = acted_sign("repeat", right, left, alternating=True)
    keys = (replace(k, doubts=("Blurred.",) * n) for k, n in zip(sign.keys, doubts, strict=True))
    step = whole_step(replace(sign, keys=tuple(keys)))
    assert (step.start, step.end) == shown


def test_alternating_hands_keep_both_poses_if_one_changes_its_look():
    right = Script(CHEST).move(SIDE).move(CHEST).move(SIDE).move(SIDE, curl=1)
    left = Script(CHEST).move(CHEST).move(SIDE).move(SIDE).move(CHEST)
    sign = acted_sign("repeat", right, left, alternating=True)
    step = whole_step(with_end(sign, doubts=("Blurred.",)))
    assert (step.start, step.end) == (0, 1)


@pytest.mark.parametrize(("first", "needed"), [(0.6, (LEFT, RIGHT)), (0.07, ())])
def test_a_repeat_shows_both_poses_only_if_its_hands_come_together(first, needed):
    scripts = (Script((-first, 0.5)).move((0, 0.5)) for _ in "LR")
    sign = acted_sign("repeat", *scripts)
    assert start_sides(sign, whole_step(sign)) == needed


@pytest.mark.parametrize(("curl", "changes", "shown"), [(0, (LEFT,), 0), (1, (LEFT, RIGHT), 1)])
def test_fluttering_hands_leave_out_a_pose_in_which_only_one_has_closed(curl, changes, shown):
    right, left = Script(SIDE).move(curl=curl), Script(SIDE).move(curl=1)
    step = whole_step(acted_sign("local", right, left, local="wiggle", handshape_changes=changes))
    assert (step.start, step.end) == (0, shown)


def test_an_arrow_along_the_chin_leaves_its_outline_whole():
    sign = acted_sign("line", Script((-0.4, -0.2)).move((0.3, -0.2)))
    (mark,) = plan_marks(sign)
    assert not mark_area(mark, SHAFT).intersects(face_area(sign.end).exterior)


def test_a_mark_keeps_off_the_hair_that_the_silhouette_shows():
    (left, top), (right, bottom) = on_canvas([(-0.52, -1.1), (0.52, -0.3)]).astype(int)
    circling = acted_sign("circle", Script((-0.85, -0.7)).circle(0.17, 1.75, 1.2))
    person = np.zeros_like(circling.end.person)
    person[top:bottom, left:right] = 255
    (mark,) = plan_marks(with_end(circling, person=person))
    assert not mark_area(mark, SHAFT).intersects(shapely.box(left, top, right, bottom))


@pytest.mark.parametrize("place", [(-0.2, 0.1), (-0.1, 0.5), (0.1, 0.3)])
def test_a_ring_and_its_halo_leave_the_wrist_whole(place):
    script = Script(place)
    script.trace(
        1.2, lambda t: (0.3 * np.sin(4 * np.pi * t), 0.3 - 0.3 * np.cos(4 * np.pi * t), 0, 0, 0)
    )
    sign = acted_sign("circle", script)
    wrist = forearm_area(sign.end, RIGHT) & hand_area(sign.end, RIGHT).buffer(0.2 * SPAN)
    (ring,) = plan_marks(sign)
    assert mark_area(ring, SHAFT).distance(wrist) > 0.07 * SPAN


@pytest.mark.parametrize(("forward", "touches"), [(0, True), (0.15, False)])
def test_a_finger_that_points_at_the_viewer_only_overlaps_the_face(forward, touches):
    key = acted_sign("hold", Script((0, -0.2)).wait(0.3)).end
    key.hands[RIGHT, 8::4, 2] -= forward * SPAN
    assert (touch_point(key, RIGHT) is not None) == touches


def test_side_by_side_each_of_two_touches_has_its_star_and_the_arrow_skirts_the_face():
    script = Script((-0.33, -0.42)).move((-0.05, -0.12), twist=180)
    sign = acted_sign("line", script, contacts=((RIGHT, 13),))
    drawing = stick_drawing(sign)
    arrow = drawing.marks[0]
    assert 0 < mark_area(arrow, SHAFT).distance(face_area(sign.start)) < 0.3 * SPAN
    assert (np.subtract(arrow.points[-1], arrow.points[0]) > 0).all()
    layers = lay_out(drawing).scene.layers
    assert [len(layer.items) for layer in layers if layer.name.endswith("Marks")] == [4, 2]


@pytest.mark.parametrize("way", [(0, 0.6), (0.6, 0), (0.4, 0.4)])
def test_an_arrow_does_not_rub_out_a_line_that_is_drawn_along_it(way):
    sign = acted_sign("line", Script((-0.9, 0.1)).move(way))
    blank = Figure(0, ())
    (before,) = plan_marks(sign, figures=[blank] * 2)
    seam = Part("body", shapely.Polygon(), (Line(mark_curve(before)),))
    (after,) = plan_marks(sign, figures=[Figure(0, (seam,))] * 2)
    line = shapely.LineString(mark_curve(before))
    assert line.intersection(mark_area(after, SHAFT)).length < 0.1 * line.length
    assert shapely.LineString(after.points).distance(line) < 0.35 * SPAN

    cover = Part("hair", shapely.box(0, 0, 1024, 1024), ())
    assert plan_marks(sign, figures=[Figure(0, (seam, cover))] * 2) == (before,)
