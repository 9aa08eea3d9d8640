from dataclasses import replace

import numpy as np
import pytest
import shapely
from acted_signs import SPAN, acted_sign, on_canvas
from acted_tracks import BROW, CHEST, CHIN, SIDE, Script
from signsketch.drawing.curves import length, unit
from signsketch.drawing.marks.arrows import SHAFT, mark_area, mark_curve
from signsketch.drawing.marks.planning import plan_marks
from signsketch.drawing.marks.room import Room
from signsketch.drawing.poses import face_area, hand_area
from signsketch.drawing.readability import crowded
from signsketch.drawing.steps import steps
from signsketch.signing.errors import SignSketchError
from signsketch.signing.keyframe import CANVAS
from signsketch.signing.landmarks import LEFT, RIGHT, SIDES
from signsketch.signing.movement_path import turning_points

LOW = (-0.6, 0.9)


def chord(mark):
    return np.subtract(mark.points[-1], mark.points[0])


def to_and_fro(here, there, swings, **shape):
    script = Script(here, **shape)
    for swing in range(swings):
        script.move(here if swing % 2 else there, 0.25)
    return script


@pytest.mark.parametrize("seed", range(20))
def test_an_arrow_runs_with_the_hand_clear_of_fingers_and_face(seed):
    random = np.random.default_rng(seed)
    start = random.uniform((-0.7, -0.4), (0.3, 0.6))
    angle, size = random.uniform(0, 2 * np.pi), random.uniform(0.3, 0.6)
    move = size * np.array([np.cos(angle), np.sin(angle)])
    sign = acted_sign("line", Script(tuple(start)).move(tuple(start + move)), seed=seed)
    (mark,) = plan_marks(sign)
    assert (mark.kind, mark.side, len(mark.points)) == ("arrow", RIGHT, 2)
    assert unit(chord(mark)) @ unit(move) > 0.99
    assert 0.55 < length(mark_curve(mark)) / (size * SPAN) < 1.1
    area = mark_area(mark, SHAFT)
    under = sign.start if crowded(sign, steps(sign)[0]) else sign.end
    assert not area.intersects(hand_area(under, RIGHT))
    assert not area.intersects(face_area(under))
    assert area.within(shapely.box(0, 0, CANVAS, CANVAS))
    assert area.distance(shapely.LineString(on_canvas([start, start + move]))) < 0.55 * SPAN


@pytest.mark.parametrize("bow", [0.3, -0.3])
def test_an_arc_bows_the_way_the_hand_went(bow):
    (mark,) = plan_marks(acted_sign("arc", Script((-0.9, 0.4)).move((0.3, 0.4), bow=bow)))
    curve = mark_curve(mark)
    rise = curve[[0, -1], 1].mean() - curve[len(curve) // 2, 1]
    assert rise * np.sign(bow) > 0.1 * SPAN


@pytest.mark.parametrize(("turns", "kind"), [(1, "ring"), (-1, "ring"), (3, "double_ring")])
def test_a_circle_is_a_ring_in_its_direction(turns, kind):
    (mark,) = plan_marks(acted_sign("circle", Script(CHEST).circle(0.2, turns, abs(turns) * 0.7)))
    assert mark.kind == kind
    ring = shapely.LinearRing(mark.points)
    assert ring.is_ccw == (turns > 0)  # y runs down, so this is clockwise on the page
    assert ring.length == pytest.approx(2 * np.pi * 0.2 * SPAN, rel=0.15)


@pytest.mark.parametrize("swings", [3, 4])
def test_taps_are_one_clean_stroke_toward_the_touch(swings):
    far, near = (-0.1, -0.15), (-0.1, 0.3)
    script = to_and_fro(*((far, near) if swings == 3 else (near, far)), swings)
    frames = (7, 22) if swings == 3 else (15, 29)
    contacts = tuple((RIGHT, frame) for frame in frames)
    base = Script((0.1, 0.6)).wait(0.25 * swings)
    mark = plan_marks(acted_sign("repeat", script, base, moving=(RIGHT,), contacts=contacts))[0]
    assert (mark.kind, len(mark.points)) == ("double", 2)
    assert unit(chord(mark))[1] > 0.99


@pytest.mark.parametrize(("beyond", "kind"), [(0.5, "double"), (0.7, "both_ways")])
def test_a_hand_that_brushes_past_the_other_has_heads_at_both_ends(beyond, kind):
    script = to_and_fro((-0.2, 0.1), (-0.2, beyond), 4).move((-0.2, 0.5), 0.25)
    contacts = ((RIGHT, 7), (RIGHT, 22), (RIGHT, 36))
    sign = acted_sign("repeat", script, Script((-0.1, 0.5)), moving=(RIGHT,), contacts=contacts)
    assert plan_marks(sign)[0].kind == kind


def test_a_wave_has_heads_at_both_ends():
    (mark,) = plan_marks(acted_sign("repeat", to_and_fro(SIDE, (-0.5, 0.3), 5)))
    assert mark.kind == "both_ways"
    assert length(mark_curve(mark)) < 0.5 * SPAN


def test_symmetric_hands_get_mirrored_arrows():
    sign = acted_sign("line", Script(CHEST).move(SIDE), Script(CHEST).move((-0.85, 0.33)))
    first, second = (np.array(mark.points) for mark in plan_marks(sign))
    assert np.allclose(first * (-1, 1) + (CANVAS, 0), second, atol=10)


def test_alternating_hands_get_opposed_arrows():
    high = (-0.6, 0.2)
    sign = acted_sign(
        "repeat", to_and_fro(high, LOW, 3), to_and_fro(LOW, high, 3), alternating=True
    )
    first, second = plan_marks(sign)
    assert unit(chord(first)) @ unit(chord(second)) < -0.99
    assert first.kind == second.kind == "both_ways"
    heights = {mark.side: np.mean(mark.points, axis=0)[1] for mark in (first, second)}
    assert heights[RIGHT] - heights[LEFT] > 0.4 * length(mark_curve(first))  # as the hands end


def test_still_hands_get_no_mark():
    sign = acted_sign("line", Script(BROW).move(CHEST), Script(CHEST).wait(0.4), moving=(RIGHT,))
    for plain in (False, True):
        assert [mark.side for mark in plan_marks(sign, plain=plain)] == [RIGHT]
        assert plan_marks(sign, kind="hold", plain=plain) == ()


@pytest.mark.parametrize("depth", ["toward", "away"])
def test_movement_in_depth_is_a_tapered_arrow_of_visible_length(depth):
    (mark,) = plan_marks(acted_sign("line", Script(CHEST).move(size=1.05), depth=depth))
    assert mark.kind == depth
    assert length(mark_curve(mark)) > 0.25 * SPAN


def test_each_of_two_hands_that_pull_gets_an_arrow_however_little_shows_in_the_picture():
    right, left = (Script((-0.5, 0.4)).move((-0.5, 0.4 + drift)) for drift in (0.08, 0.02))
    marks = plan_marks(acted_sign("line", right, left, depth="away"))
    assert sorted((mark.side, mark.kind) for mark in marks) == [(LEFT, "away"), (RIGHT, "away")]


@pytest.mark.parametrize("degrees", [120, -120])
def test_a_twist_runs_round_the_wrist_as_its_near_side_turns(degrees):
    sign = acted_sign("local", Script((-0.65, 0.0)).move(twist=degrees), local="twist")
    (mark,) = plan_marks(sign)
    assert mark.kind == "twist"
    assert np.linalg.norm(np.mean(mark.points, axis=0) - sign.end.hands[RIGHT, 0, :2]) < 0.2 * SPAN
    # Midway, whichever edge of the hand is nearer shows the way that the near side goes.
    hands = sign.track.hands[:, RIGHT]
    middle = len(hands) // 2
    nearer = min((5, 17), key=lambda knuckle: hands[middle, knuckle, 2])
    assert chord(mark)[0] * (hands[middle + 1, nearer, 0] - hands[middle - 1, nearer, 0]) > 0


def test_a_wiggle_is_a_zigzag_beyond_the_fingertips():
    sign = acted_sign("local", Script(SIDE).move(curl=0.2).move(curl=0), local="wiggle")
    (mark,) = plan_marks(sign)
    assert mark.kind == "wiggle"
    assert max(y for _, y in mark.points) < sign.end.hands[RIGHT, :, 1].min()


def test_fingers_that_fold_and_open_together_get_an_arc_to_and_fro():
    sign = acted_sign("local", Script(SIDE).move(curl=0.8).move(curl=0), local="wiggle")
    (mark,) = plan_marks(sign)
    assert mark.kind == "both_ways" and len(mark.points) > 2
    across, along = np.ptp(mark.points, axis=0)
    assert along > 2 * across  # the fingers point up, and an arc across them would be a wave


def test_a_hand_that_flaps_on_its_way_gets_a_wavy_arrow_alone():
    (mark,) = plan_marks(acted_sign("line", Script(SIDE).move((0.3, 0.3)), local="bend"))
    assert (
        mark.kind == "arrow"
        and (np.diff(np.sign(np.diff(mark.points, axis=0)[:, 1])) != 0).sum() >= 4
    )


def test_a_touch_at_the_end_gets_a_star_near_it():
    sign = acted_sign("line", Script(SIDE).move(CHIN), contacts=((RIGHT, 13),))
    arrow, star = plan_marks(sign)
    assert (arrow.kind, star.kind) == ("arrow", "contact")
    assert hand_area(sign.end, RIGHT).distance(shapely.Point(star.points[-1])) < 0.35 * SPAN


def test_each_part_of_a_compound_has_its_own_mark():
    script = Script((-0.6, -0.2)).move(LOW, 0.5).move((0.3, 0.9), 0.5)
    down, across = plan_marks(acted_sign("compound", script, parts=((0, 15), (15, 29))))
    assert (down.part, across.part) == (0, 1)
    assert unit(chord(down))[1] > 0.95 and unit(chord(across))[0] > 0.95


@pytest.mark.parametrize(("landmark", "point"), [("auto", 8), ("wrist", 0), ("thumb tip", 4)])
def test_the_plain_spline_lies_on_the_chosen_landmarks_path(landmark, point):
    sign = acted_sign("arc", Script((-0.9, 0.4)).move((0.3, 0.4), bow=0.3))
    (mark,) = plan_marks(sign, landmark, plain=True)
    path = shapely.LineString(sign.crop.to_canvas(sign.track.hands[:, RIGHT, point, :2]))
    assert path.hausdorff_distance(shapely.LineString(mark_curve(mark))) < 10


def test_a_lost_hand_still_gets_its_arrow():
    sign = acted_sign("line", Script(CHEST).move(LOW))
    hands = sign.track.hands.copy()
    hands[1:] = np.nan
    end = replace(sign.end, hands=np.full_like(sign.end.hands, np.nan))
    lost = replace(sign, track=replace(sign.track, hands=hands), keys=(sign.start, end))
    (mark,) = plan_marks(lost)
    assert unit(chord(mark)) @ unit(np.subtract(LOW, CHEST)) > 0.99


@pytest.mark.parametrize("kind", ["line", "arc", "circle", "repeat", "local", "compound"])
@pytest.mark.parametrize("seconds", [0.05, 0.4])
def test_any_class_can_be_forced_on_hands_that_hardly_move(kind, seconds):
    sign = acted_sign("hold", Script(SIDE).wait(seconds), Script(LOW).wait(seconds), moving=())
    for mark in plan_marks(sign, kind=kind):
        assert mark.side in SIDES and length(mark_curve(mark)) < 1.5 * SPAN


def test_unknown_choices_are_refused():
    sign = acted_sign("line", Script(LOW).wait(0.4), Script(CHEST).move(SIDE), moving=(LEFT,))
    with pytest.raises(SignSketchError, match="landmark"):
        plan_marks(sign, "elbow")
    with pytest.raises(SignSketchError, match="movement"):
        plan_marks(sign, kind="spiral")


def test_hands_that_move_joined_share_a_mark():
    right, left = Script((-0.08, 0.3)).move((0.42, 0.3)), Script((-0.08, 0.3)).move((-0.58, 0.3))
    (mark,) = plan_marks(acted_sign("line", right, left))
    assert unit(chord(mark))[0] > 0.99


def test_hands_that_meet_and_then_circle_joined_share_a_ring():
    right, left = (
        Script((-0.3, 0.3)).move((-0.08, 0.3), 0.2).circle(0.25, turns, 2) for turns in (2, -2)
    )
    (mark,) = plan_marks(acted_sign("circle", right, left))
    assert mark.kind == "double_ring"


@pytest.mark.parametrize("parallel", [True, False])
@pytest.mark.parametrize("nearer", [0.15, -0.15])
def test_level_rings_turn_alike_only_if_the_hands_go_left_together(parallel, nearer):
    def stirring(way, growth):
        def offsets(t):
            across, near = np.sin(4 * np.pi * t), 1 - np.cos(4 * np.pi * t)
            return 0.2 * way * across, 0.03 * near, 0, 0, growth * near

        return Script((-0.6, 0.4)).trace(1.6, offsets)

    sign = acted_sign("circle", stirring(1, nearer), stirring(-1 if parallel else 1, 0))
    first, second = (shapely.LinearRing(mark.points).is_ccw for mark in plan_marks(sign))
    assert (first == second) == parallel


def test_the_slight_give_of_a_supporting_hand_gets_no_arrow():
    sign = acted_sign("line", Script(BROW).move(CHEST), Script(LOW).move((-0.5, 0.9)))
    assert [mark.side for mark in plan_marks(sign)] == [RIGHT]


def test_taps_too_small_to_see_point_at_what_they_touch():
    script = to_and_fro((-0.4, -0.55), (-0.4, -0.52), 3)
    mark = plan_marks(acted_sign("repeat", script, contacts=((RIGHT, 7), (RIGHT, 22))))[0]
    assert mark.kind == "double" and unit(chord(mark))[0] > 0.9


@pytest.mark.parametrize("place", [(-0.4, -0.55), (0, -0.2), (-0.25, -0.75)])
def test_a_tiny_tap_is_placed_so_that_it_points_at_the_head(place):
    script = to_and_fro(place, (place[0], place[1] + 0.03), 3)
    sign = acted_sign("repeat", script, contacts=((RIGHT, 7), (RIGHT, 22)))
    mark = plan_marks(sign)[0]
    tip = np.array(mark.points[-1])
    ray = shapely.LineString([tip, tip + 0.6 * SPAN * unit(chord(mark))])
    assert ray.intersects(face_area(sign.end).buffer(0.15 * SPAN))


def test_there_and_back_from_the_chin_has_a_head_at_each_end():
    script = to_and_fro((0, -0.15), (0, 0.15), 4)
    marks = plan_marks(acted_sign("repeat", script, contacts=((RIGHT, 0), (RIGHT, 29))))
    assert marks[0].kind == "both_ways"


def test_a_star_needs_a_touch_in_the_picture():
    sign = acted_sign("line", Script(CHEST).move(SIDE), contacts=((RIGHT, 13),))
    assert [mark.kind for mark in plan_marks(sign)] == ["arrow"]


def test_hands_that_sway_together_get_like_marks():
    right = to_and_fro((-0.8, 0.3), (-0.5, 0.35), 4)
    left = to_and_fro((-0.5, 0.3), (-0.75, 0.42), 4)
    first, second = plan_marks(acted_sign("repeat", right, left))
    assert first.kind == second.kind
    assert np.allclose(chord(first), chord(second), atol=1)


def test_the_arrows_of_hands_that_cross_cross_too():
    right, left = (Script((-1, 0.4)).move((0.2, 0.4), bow=0.2) for _ in range(2))
    marks = {mark.side: mark for mark in plan_marks(acted_sign("arc", right, left))}
    assert marks[RIGHT].points[-1][0] - marks[LEFT].points[-1][0] > 0.3 * SPAN


def test_level_arrows_that_cross_pass_one_above_the_other():
    sign = acted_sign("line", *(Script((-1, 0.4)).move((0.3, 0.4)) for _ in range(2)))
    one, other = (mark_area(mark, SHAFT) for mark in plan_marks(sign))
    assert not one.intersects(other)
    assert min(one.bounds[2], other.bounds[2]) > max(one.bounds[0], other.bounds[0])


@pytest.mark.parametrize(("height", "swings"), [(0.05, 4), (0, 0)])
def test_strokes_that_ride_on_a_line_make_it_wavy(height, swings):
    script = Script(SIDE).trace(1.2, lambda t: (0.8 * t, height * np.sin(8 * np.pi * t), 0, 0, 0))
    (mark,) = plan_marks(acted_sign("line", script))
    turns = turning_points(mark_curve(mark)[:, 1], 0.05 * SPAN)
    assert unit(chord(mark))[0] > 0.98
    assert len(turns) > swings if swings else not turns


@pytest.mark.parametrize("turns", [2, 2.25, 2.5, 2.75])
def test_a_small_ring_lies_next_to_the_hand_wherever_the_lap_ends(turns):
    sign = acted_sign("circle", Script(CHEST).circle(0.2, turns, 1.6))
    (mark,) = plan_marks(sign)
    assert 0 < mark_area(mark, SHAFT).distance(hand_area(sign.end, RIGHT)) < 0.1 * SPAN


def test_two_hands_twist_alike():
    slipping = Script(SIDE).move(twist=120, seconds=0.3).move(twist=40, seconds=0.15)
    sign = acted_sign("local", Script(SIDE).move(twist=120), slipping, local="twist")
    first, second = plan_marks(sign)
    assert first.kind == second.kind == "twist"
    assert chord(first)[0] * chord(second)[0] < 0


@pytest.mark.parametrize(("end", "arrows"), [((-0.6, 0.7), 1), ((-0.2, 0.3), 2), ((-0.6, 0.95), 2)])
def test_a_supporting_hand_gets_an_arrow_unless_it_only_settles(end, arrows):
    right, left = Script(SIDE).move((-0.9, -0.8)), Script((-0.6, 0.3)).move(end)
    assert len(plan_marks(acted_sign("line", right, left, moving=(RIGHT,)))) == arrows


def test_a_supporting_hand_that_is_drawn_in_two_places_gets_its_own_arrow():
    right, left = Script(SIDE).move((-0.9, -0.8)), Script((-0.6, 0.3)).move((-0.6, 0.95))
    marks = {m.side: chord(m) for m in plan_marks(acted_sign("line", right, left, moving=(RIGHT,)))}
    assert marks[RIGHT][1] < 0 < marks[LEFT][1]
    assert abs(marks[LEFT][1]) < abs(marks[RIGHT][1])


def test_a_tap_runs_toward_the_touch_though_the_fingers_recoil():
    far, near = (-0.1, 0.15), (-0.1, 0.35)
    base = Script((0.1, 0.6)).wait(0.75)
    contacts = ((RIGHT, 7), (RIGHT, 22))
    sign = acted_sign("repeat", to_and_fro(far, near, 3), base, moving=(RIGHT,), contacts=contacts)
    heights = sign.track.hands[:, RIGHT, :, 1]
    heights[:, 8] -= 2 * (heights[:, 0] - heights[0, 0])
    assert unit(chord(plan_marks(sign, "index tip")[0]))[1] > 0.99


@pytest.mark.parametrize("across", [-0.2, 0.2])
def test_a_later_panel_keeps_its_arrow_off_the_one_pose_that_it_shows(across):
    script = Script((-0.6, -0.2)).move(LOW, 0.5).move((LOW[0] + across, 0.7), 0.5, curl=1)
    sign = acted_sign("compound", script, parts=((0, 15), (15, 29)))
    assert crowded(sign, steps(sign)[1]) and Room(sign, steps(sign)[1], 1).key is sign.end
    later = [mark for mark in plan_marks(sign) if mark.part == 1]
    assert later and not mark_area(later[0], SHAFT).intersects(hand_area(sign.end, RIGHT))
