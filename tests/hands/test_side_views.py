"""Curved and ringed hands from the side, whose fingers would lie on one another."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from plain_hands import NUMBERS, PALM, key_frame, number, placed, posed
from signsketch.drawing.hand.contours import draw_hand, hand_pieces
from signsketch.drawing.hand.liberties import snug
from signsketch.drawing.hand.nested import nested
from signsketch.signing.hand.crest import crested
from signsketch.signing.hand.fit import fit_hand
from signsketch.signing.hand.model import CHAINS
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.landmarks import LEFT, RIGHT, SIDES

C, SPREAD_C = neat_shapes()[[14, 16]]
WIDTH = 0.17  # of a finger, in palms
NOTHING = np.full((1, 2), np.nan)


def alone(hand, side=RIGHT):
    hands = {"left" if side == LEFT else "right": hand}
    return replace(key_frame(**hands), restored={side: hand})


def from_little_finger(shape, side, turn):
    return placed(shape, side, y=-turn if side == RIGHT else turn)


def arcs(shape, side, turn):
    hand = from_little_finger(shape, side, turn)
    return nested(fit_hand(hand, side, 400, true_depth=True))[CHAINS[1:], :2]


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("turn", [60, 75, 90])
def test_the_fingers_of_a_c_never_cross_and_only_spread_ones_part(side, turn):
    for shape, spread in ((C, False), (SPREAD_C, True)):
        fingers = arcs(shape, side, turn)
        lines = shapely.linestrings(fingers)
        assert not shapely.intersects(lines[1:], lines[:-1]).any()
        gaps = shapely.distance(shapely.points(fingers[1:, 3]), lines[:-1]) / PALM
        assert gaps.min() > WIDTH / 2
        assert (gaps[:2] > WIDTH).tolist() == [spread, spread]


@pytest.mark.parametrize("name", ["flat", "S", "V", "F", "flat-O"])
def test_other_shapes_are_not_drawn_as_arcs(name):
    assert nested(fit_hand(posed(name, y=-80), RIGHT, 400, true_depth=True)) is None


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_a_c_from_another_side_is_not_drawn_as_arcs(turn):
    assert nested(fit_hand(placed(C, y=turn), RIGHT, 400, true_depth=True)) is None


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("turn", "tilt"), [(90, 0), (105, 0), (90, 35), (-90, 0)])
def test_an_f_from_the_side_shows_its_ring_and_three_fingertips(side, turn, tilt):
    shape = neat_shapes()[NUMBERS["F"]]
    hand = placed(shape, side, y=-turn if side == RIGHT else turn, x=tilt)
    fanned = crested(hand, shape, side, NOTHING)
    assert fanned[:9] == pytest.approx(hand[:9])
    tips = hand_pieces(alone(fanned, side), side).fit.joints[12::4, :2]
    assert np.linalg.norm(np.diff(tips, axis=0), axis=1).min() > 0.2 * PALM
    assert len(draw_hand(alone(fanned, side), side).silhouette.interiors) == 1


@pytest.mark.parametrize(("name", "turn"), [("F", -30), ("F", 180), ("flat-O", -90), ("8", -90)])
def test_only_an_f_from_the_side_is_fanned(name, turn):
    hand = posed(name, y=turn)
    assert crested(hand, neat_shapes()[number(name)], RIGHT, NOTHING) is hand


def test_free_fingers_are_not_fanned_onto_the_face():
    shape, hand = neat_shapes()[NUMBERS["F"]], posed("F", y=-90)
    face = crested(hand, shape, RIGHT, NOTHING)[20:, :2] - (0.1 * PALM, 0)
    assert crested(hand, shape, RIGHT, face) is hand
    assert crested(hand, shape, RIGHT, face - (PALM, 0)) is not hand


def test_fingers_that_are_bunched_on_the_thumb_have_no_slits():
    hand = posed("flat-O", x=70)
    hand[CHAINS[1:, 1:], 0] += np.outer((0.08, 0, -0.06, -0.12), (0.5, 0.8, 1)) * PALM
    fit = fit_hand(hand, RIGHT, 400, true_depth=True)
    before, after = (np.abs(np.diff(joints[7::4, 0])) / PALM for joints in (fit.joints, snug(fit)))
    assert after.max() < 0.21 < before.max()
