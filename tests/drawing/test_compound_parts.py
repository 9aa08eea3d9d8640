"""Each part of a compound is drawn and described as the simple sign that it is."""

import numpy as np
from acted_signs import acted_sign, stick_drawing
from acted_tracks import CHEST, REST, SIDE, Script
from signsketch.drawing.page.layout import lay_out
from signsketch.drawing.readability import start_sides
from signsketch.drawing.steps import steps
from signsketch.signing.landmarks import LEFT, RIGHT, SIDES


def circle_then_line(left=None):
    right = Script(CHEST).circle(0.2, 2.5, 1.2).move(SIDE, 0.3, curl=1).move((-0.9, -0.6), 0.5)
    moving = {"moving": SIDES} if left else {}
    changes = (RIGHT,)  # between the parts
    parts = ((0, 36), (45, 59))
    return acted_sign("compound", right, left, parts=parts, handshape_changes=changes, **moving)


def joining():
    return Script(REST).wait(1.2).move(SIDE, 0.3).wait(0.5)


def test_a_part_that_circles_is_drawn_once_and_one_that_travels_twice():
    sign = circle_then_line()
    assert [start_sides(sign, step) for step in steps(sign)] == [(), (RIGHT,)]


def test_each_part_has_its_own_hands_and_movement():
    found = [
        (p.stroke.hands, p.movement.kind, p.movement.moving)
        for p in circle_then_line(joining()).parts
    ]
    assert found == [("right", "circle", (RIGHT,)), ("both", "line", (RIGHT,))]


def test_the_alt_text_gives_no_part_what_happens_in_another():
    _, first, second = lay_out(stick_drawing(circle_then_line(joining()))).alt_text.split(". ")
    assert "circles" in first and "left" not in first and "starts" not in first
    assert "the left hand is held still" in second
    assert "changes shape" not in first + second


def test_a_hand_that_moves_too_little_for_a_mark_is_not_given_the_others():
    sign = acted_sign("line", Script(CHEST).move((-0.25, -0.6)), Script(SIDE).move((-0.9, 0.25)))
    drawing = stick_drawing(sign)
    assert not np.isin(LEFT, [mark.side for mark in drawing.marks])
    assert lay_out(drawing).alt_text.count("moves up") == 1
