"""Curved and bunched fingers, which would cross or gape if they were drawn as they lie."""

import numpy as np
import pytest
import shapely
from plain_hands import PALM, placed, posed
from signsketch.drawing.hand.liberties import bunched
from signsketch.drawing.hand.nested import nested
from signsketch.signing.hand.fit import fit_hand
from signsketch.signing.hand.model import CHAINS
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.landmarks import RIGHT, SIDES

C, SPREAD_C = neat_shapes()[[14, 16]]
WIDTH = 0.17  # of a finger, in palms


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


def test_a_c_that_leans_far_toward_the_viewer_is_not_drawn_as_arcs():
    assert nested(fit_hand(placed(C, y=-90, x=40), RIGHT, 400, true_depth=True)) is None


def test_fingers_that_are_bunched_on_the_thumb_have_no_slits():
    hand = posed("flat-O", x=70)
    hand[CHAINS[1:, 1:], 0] += np.outer((0.08, 0, -0.06, -0.12), (0.5, 0.8, 1)) * PALM
    fit = fit_hand(hand, RIGHT, 400, true_depth=True)
    before, after = (
        np.abs(np.diff(joints[7::4, 0])) / PALM for joints in (fit.joints, bunched(fit))
    )
    assert after.max() < 0.21 < before.max()
