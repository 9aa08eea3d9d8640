"""Shut fingers as plain rolls."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from plain_hands import PALM, key_frame, number, placed, posed
from signsketch.drawing.curves import unit
from signsketch.drawing.hand.contours import draw_hand, hand_pieces
from signsketch.drawing.hand.rolls import clasped, knuckled, rolled, thumb_across
from signsketch.signing.hand.fit import fit_hand
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.landmarks import ELBOW, LEFT, RIGHT, SIDES


def fitted(hand, side=RIGHT):
    return fit_hand(hand, side, 400, true_depth=True)


def key_of(hand, side=RIGHT):
    key = replace(key_frame(**{"left" if side == LEFT else "right": hand}), restored={side: hand})
    key.pose[ELBOW[side]] = hand[0] - 2.5 * (hand[9] - hand[0])
    return key


def ink(part):
    return shapely.MultiLineString([line.points for line in part.lines if line.weight >= 0.5])


@pytest.mark.parametrize("name", ["1", "V"])
@pytest.mark.parametrize("degrees", [-60, -45, -30])
def test_before_the_palm_shut_fingers_are_parallel_rolls_with_two_sides(name, degrees):
    key = key_of(posed(name, y=degrees))
    pieces = hand_pieces(key, RIGHT)
    assert pieces.rolls == ((2, 3, 4) if name == "1" else (3, 4))
    ways = unit(pieces.bones.reshape(5, 3, 3)[list(pieces.rolls), 1:, :2]).reshape(-1, 2)
    assert (ways @ ways.T).min() > 0.99
    middle, across = pieces.fit.joints[19, :2], 0.12 * PALM * ways[0, ::-1] * (1, -1)
    lines = ink(draw_hand(key, RIGHT))
    assert all(lines.intersects(shapely.LineString([middle, middle + s * across])) for s in (-1, 1))


@pytest.mark.parametrize("name", ["E", "claw", "O", "F", "flat"])
@pytest.mark.parametrize("degrees", [-40, 0, 180])
def test_fingers_that_are_not_folded_at_the_knuckle_keep_their_curl(name, degrees):
    fit = fitted(placed(neat_shapes()[number(name)], y=degrees))
    assert not rolled(fit)[1] and np.allclose(knuckled(fit), fit.joints)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("name", ["S", "1"])
def test_from_straight_behind_each_shut_finger_is_a_bump_with_no_line_across_it(name, side):
    key = key_of(posed(name, side, y=180, x=-15), side)
    part, fit = draw_hand(key, side), hand_pieces(key, side).fit
    knuckles, up = fit.joints[9::4, :2], unit(fit.rotation[:2, 1]) * 0.5 * PALM

    def height(point):
        return (shapely.LineString([point, point + up]) & part.silhouette).length

    tops = np.array([height(point) for point in knuckles])
    notches = np.array([height(point) for point in (knuckles[1:] + knuckles[:-1]) / 2])
    assert ((tops[1:] + tops[:-1]) / 2 - notches).min() > 0.04 * PALM
    assert not any(ink(part).intersects(shapely.LineString([k, k + 0.3 * up])) for k in knuckles)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("degrees", [40, 55])
def test_a_lone_index_rises_from_the_thumbs_end_of_the_rolls_and_keeps_its_tip(side, degrees):
    hand = posed("1", side, y=degrees * (-1 if side == RIGHT else 1))
    joints = hand_pieces(key_of(hand, side), side).fit.joints
    to_thumb = np.sign(hand[5, 0] - hand[17, 0])
    assert to_thumb * (hand[5, 0] - hand[10, 0]) < 0 < to_thumb * (joints[5, 0] - joints[10, 0])
    assert np.linalg.norm((joints - hand)[8, :2]) < 0.06 * PALM


@pytest.mark.parametrize(("name", "lifted"), [("1", True), ("thumb-up", False), ("L", False)])
def test_only_a_thumb_that_holds_the_rolls_down_is_brought_before_them(name, lifted):
    fit = fitted(placed(neat_shapes()[number(name)], y=-65))
    joints, rolls = rolled(fit)
    after = clasped(replace(fit, joints=joints), rolls)
    assert np.allclose(after[:, :2], joints[:, :2])
    assert (after[3:5, 2].mean() < joints[9:, 2].min()) if lifted else np.allclose(after, joints)


@pytest.mark.parametrize(("name", "moves"), [("1", True), ("thumb-up", False), ("L", False)])
def test_a_thumb_alongside_the_middle_finger_is_laid_over_it(name, moves):
    fit = fitted(placed(neat_shapes()[number(name)]))
    joints, rolls = rolled(fit)
    middle = joints[10:12].mean(axis=0)
    if moves:
        joints[3:5] += middle + 0.17 * PALM * unit(joints[5] - joints[9]) - joints[4]
    after = thumb_across(replace(fit, joints=joints), rolls)
    assert (np.linalg.norm((after[4] - middle)[:2]) < 0.05 * PALM) == moves
    assert after[3:5, 2].mean() < joints[9:, 2].min() if moves else np.allclose(after, joints)
