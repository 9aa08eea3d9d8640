"""The marks between and within the parts of a compound."""

import numpy as np
import pytest
from acted_signs import acted_sign
from acted_tracks import CHIN, REST, Script
from signsketch.drawing.curves import unit
from signsketch.drawing.marks.arrows import SHAFT, mark_area
from signsketch.drawing.marks.planning import plan_marks
from signsketch.drawing.poses import hand_area
from signsketch.signing.landmarks import RIGHT


def listed(sign):
    return [(mark.part, mark.kind) for mark in plan_marks(sign)]


def way(mark):
    return unit(np.subtract(mark.points[-1], mark.points[0]))


@pytest.mark.parametrize(("height", "arrives"), [(-0.3, True), (0.4, False)])
def test_a_large_move_into_a_held_part_is_an_arrow_in_its_panel(height, arrives):
    script = Script((0, 0.6)).move((-0.8, 0.6), 0.5).move((-0.8, height), 0.4).wait(0.4)
    sign = acted_sign("compound", script, parts=((0, 15), (27, 38)))
    assert listed(sign) == [(0, "arrow"), (1, "arrow")][: 1 + arrives]
    for mark in plan_marks(sign)[1:]:
        assert way(mark)[1] < -0.95
        assert not mark_area(mark, SHAFT).intersects(hand_area(sign.end, RIGHT))
    assert len(plan_marks(sign, plain=True)) == 2


def test_a_first_part_on_the_head_has_its_star_and_the_arrow_that_leaves_it():
    script = Script((0, -0.15)).move((-0.8, 0.6), 0.4).move((0, 0.6), 0.5)
    sign = acted_sign("compound", script, parts=((0, 0), (12, 26)))
    assert listed(sign) == [(0, "contact"), (0, "arrow"), (1, "arrow")]
    assert way(plan_marks(sign)[1]) @ unit(np.array([-0.8, 0.75])) > 0.95


def test_the_way_between_two_parts_that_both_travel_gets_no_arrow():
    script = Script(CHIN).move((-0.8, -0.35), 0.5).move((-0.8, 0.6), 0.4).move((0, 0.6), 0.5)
    sign = acted_sign("compound", script, parts=((0, 15), (27, 41)))
    assert listed(sign) == [(0, "arrow"), (1, "arrow")]


def test_a_hand_that_only_joins_the_sign_gets_no_arrow():
    right = Script((0, 0.3)).move((-0.8, 0.3), 0.5).wait(0.8)
    left = Script(REST).wait(0.5).move((-0.8, 0.3), 0.4).wait(0.4)
    assert listed(acted_sign("compound", right, left, parts=((0, 15), (27, 38)))) == [(0, "arrow")]
