"""Stars for hands that touch each other or the face."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from acted_signs import SPAN, acted_sign, outlined, stick_drawing
from acted_tracks import CHIN, SIDE, Script
from plain_hands import posed
from signsketch.drawing.figure import Figure
from signsketch.drawing.marks.arrows import SHAFT, STAR, mark_area, marks_cover
from signsketch.drawing.marks.mark import Mark
from signsketch.drawing.marks.planning import plan_marks
from signsketch.drawing.marks.touches import touch_point
from signsketch.drawing.poses import face_area, face_centre, forearm_area, hand_area
from signsketch.drawing.style import ArrowStyle
from signsketch.signing.landmarks import RIGHT, SIDES


def stars(sign):
    return [mark_area(mark, SHAFT) for mark in plan_marks(sign) if mark.kind == "contact"]


@pytest.mark.parametrize(
    ("start", "end", "count"),
    [
        ((-0.9, 0.5), (-0.12, 0.5), 1),
        ((-0.9, 0.5), (-0.4, 0.5), 0),
        ((-0.12, -0.3), (-0.12, 0.5), 0),
    ],
)
def test_a_hand_that_lands_on_a_still_one_gets_a_star_but_not_one_that_stops_short_or_beside_it(
    start, end, count
):
    sign = acted_sign("line", Script(start).move(end), Script((-0.1, 0.5)), moving=(RIGHT,))
    assert len(stars(sign)) == count


@pytest.mark.parametrize("across", [-0.1, -0.06])
def test_hands_that_lie_along_each_other_have_a_star_beside_both_and_off_their_wrists(across):
    scripts = (Script((-0.7, 0.5), size=1.4).move((across, 0.5)) for _ in range(2))
    sign = acted_sign("line", *scripts, contacts=((RIGHT, 13),))
    (star,) = stars(sign)
    for side in SIDES:
        assert star.distance(hand_area(sign.end, side)) < 0.1 * SPAN
        assert star.intersection(forearm_area(sign.end, side)).area < 0.1 * star.area


@pytest.mark.parametrize(("finger", "touches"), [(8, True), (20, False)])
def test_an_open_hand_does_not_touch_the_face_with_its_little_finger_alone(finger, touches):
    key = acted_sign("hold", Script(SIDE).wait(0.3)).end
    hand = posed("5", y=180 if finger == 20 else 0)
    cheek = face_centre(key)
    cheek[0] = face_area(key).bounds[0] + 0.01 * SPAN
    key.hands[RIGHT] = hand - hand[finger] + (*cheek, 0)
    assert (touch_point(key, RIGHT) is not None) == touches


@pytest.mark.parametrize(("shape", "count"), [("1", 2), ("5", 0)])
def test_a_lone_index_that_goes_from_the_temple_to_the_chin_touches_both(shape, count):
    sign, hand = acted_sign("line", Script((-0.3, -0.4)).move(CHIN)), posed(shape, y=180)
    left, _, _, bottom = face_area(sign.end).bounds
    x, y = face_centre(sign.end)
    for key, tip in zip(sign.keys, ((left, y, 0), (x, bottom, 0)), strict=True):
        key.hands[RIGHT] = 0.8 * (hand - hand[8]) + tip
    assert len(stars(sign)) == count


@pytest.mark.parametrize("width", [1, 3])
def test_no_line_shows_between_the_points_of_a_star(width):
    cover = marks_cover([Mark("contact", ((0, 0),), 0, RIGHT)], ArrowStyle(width=width), 1)
    assert cover.contains(shapely.Point(0, 0).buffer(0.8 * STAR * SHAFT * width))


def test_the_jaw_runs_right_up_to_a_star_on_it():
    drawing = stick_drawing(acted_sign("hold", Script(SIDE).wait(0.3)))
    left, _, right, bottom = face_area(drawing.sign.end).bounds
    chin, radius = np.array([(left + right) / 2, bottom]), STAR * SHAFT
    bare, starred = (
        drawing.with_marks(marks).image() for marks in ([], [Mark("contact", (chin,), 0, RIGHT)])
    )
    x, y = chin.round().astype(int)
    near = np.s_[y - 2 * int(radius) : y + 9, x - 2 * int(radius) : x + 2 * int(radius)]
    jaw = bare[near].max(axis=2) < 60
    assert jaw.sum() > 50 and not (jaw & (starred[near].min(axis=2) > 200)).any()


def test_marks_keep_off_a_hand_that_is_inked_larger_than_its_landmarks():
    sign = acted_sign("line", Script((-0.9, 0.5)).move((-0.12, 0.5)), Script((-0.1, 0.5)))
    sign = replace(sign, movement=replace(sign.movement, moving=(RIGHT,)))
    figures = [
        Figure(0, (outlined("right hand", hand_area(key, RIGHT).buffer(14)),)) for key in sign.keys
    ]
    inked = figures[-1].parts[0].silhouette
    assert stars(sign)[0].intersects(inked)
    (star,) = (mark for mark in plan_marks(sign, figures=figures) if mark.kind == "contact")
    assert not mark_area(star, SHAFT).intersects(inked)


@pytest.mark.parametrize(("before", "count"), [(-0.7, 1), (-0.12, 0)])
def test_a_held_part_that_brings_the_hands_together_gets_a_star(before, count):
    right = Script((before, 0.1)).move((before, 0.5), 0.5).move((-0.12, 0.5), 0.4).wait(0.4)
    sign = acted_sign("compound", right, Script((-0.1, 0.5)), parts=((0, 15), (27, 38)))
    assert sum(mark.kind == "contact" and mark.part == 1 for mark in plan_marks(sign)) == count
