"""Two hands drawn as a pair."""

import numpy as np
import pytest
from plain_hands import PALM, posed
from scipy.spatial.distance import pdist
from signsketch.signing.hand.legible import legible
from signsketch.signing.hand.pair import as_close_as_before, evened
from signsketch.signing.landmarks import LEFT, RIGHT


def test_mirrored_hands_become_like_the_surer_one_and_keep_their_places():
    hands = np.array(
        [posed("flat", LEFT, y=-20) + np.array([300, 40, 0]), posed("flat", RIGHT, y=45)]
    )
    left, right = evened(hands, np.array([0.9, 0.1]))
    assert pdist(left) == pytest.approx(pdist(right))
    assert np.abs(left - hands[LEFT]).max() < 0.05 * PALM < np.abs(right - hands[RIGHT]).max()
    assert np.abs(right - hands[RIGHT])[[0, 12], :2].max() < 0.15 * PALM


@pytest.mark.parametrize(("name", "turn"), [("1", 0), ("V", 0), ("flat", 180)])
def test_hands_that_differ_in_shape_or_turn_are_not_evened(name, turn):
    hands = np.array([posed("flat", LEFT), posed(name, RIGHT, y=turn)])
    assert np.array_equal(evened(hands, np.array([0.9, 0.1])), hands)


def test_fingertips_that_met_still_meet():
    hands = np.array([posed("1", LEFT, x=80, y=25), posed("1", RIGHT, x=80, y=-25)])
    hands[LEFT] += hands[RIGHT, 8] - hands[LEFT, 8] + (0.1 * PALM, 0, 0)
    turned = hands + np.array([(30, 9, 0), (-20, 0, 0)])[:, None]
    left, right = as_close_as_before(hands, turned)
    assert (left - right)[8, :2] == pytest.approx((0.1 * PALM, 0))


def test_palms_that_touch_are_not_turned_into_each_other():
    hands = np.array([posed("flat", LEFT, y=-90), posed("flat", RIGHT, y=90)])
    hands[LEFT, :, 0] += 0.2 * PALM + hands[RIGHT, 5:, 0].max() - hands[LEFT, 5:, 0].min()
    turned = np.array([legible(hand) for hand in hands])
    gaps = [
        pair[LEFT, 5:, 0].min() - pair[RIGHT, 5:, 0].max()
        for pair in (turned, as_close_as_before(hands, turned))
    ]
    assert gaps[0] < 0.1 * PALM < 0.18 * PALM < gaps[1] < 0.3 * PALM
