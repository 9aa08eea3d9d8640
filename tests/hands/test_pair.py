"""Two hands drawn as a pair."""

import numpy as np
import pytest
from acted_tracks import SIDE, Script, act
from plain_hands import NUMBERS, PALM, posed
from signsketch.signing.hand.doubts import hand_doubts
from signsketch.signing.hand.evidence import Evidence
from signsketch.signing.hand.form import Formed
from signsketch.signing.hand.measure import Measured
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.hand.pair import as_close_as_before, gap_to_close, meshed
from signsketch.signing.hand.shaping import _surest_first
from signsketch.signing.keyframe import Crop
from signsketch.signing.landmarks import LEFT, RIGHT


def test_fingertips_that_met_still_meet():
    hands = np.array([posed("1", LEFT, x=80, y=25), posed("1", RIGHT, x=80, y=-25)])
    hands[LEFT] += hands[RIGHT, 8] - hands[LEFT, 8] + (0.1 * PALM, 0, 0)
    turned = hands + np.array([(30, 9, 0), (-20, 0, 0)])[:, None]
    left, right = as_close_as_before(hands, turned)
    assert (left - right)[8, :2] == pytest.approx((0.1 * PALM, 0))


def test_palms_that_touch_are_not_turned_into_each_other():
    hands = np.array([posed("flat", LEFT, y=-90), posed("flat", RIGHT, y=90)])
    hands[LEFT, :, 0] += 0.2 * PALM + hands[RIGHT, 5:, 0].max() - hands[LEFT, 5:, 0].min()
    turned = np.array([posed("flat", LEFT, y=-60), posed("flat", RIGHT, y=60)])
    turned += hands[:, :1] - turned[:, :1]
    gaps = [
        pair[LEFT, 5:, 0].min() - pair[RIGHT, 5:, 0].max()
        for pair in (turned, as_close_as_before(hands, turned))
    ]
    assert gaps[0] < 0.1 * PALM < 0.18 * PALM < gaps[1] < 0.3 * PALM


@pytest.mark.parametrize(
    ("gap", "colour", "closed"), [(0.2, 1, True), (0.2, -1, False), (0.6, 1, False)]
)
def test_a_small_gap_is_closed_where_the_picture_has_hand_in_it(gap, colour, closed):
    right = posed("1", z=90)
    hands = np.array([right * (-1, 1, 1) + (2 * right[8, 0] + (gap + 0.13) * PALM, 0, 0), right])
    votes = np.full((160, 160), float(colour))
    step = gap_to_close(hands, Evidence(Crop.around(right[8, :2], 4 * PALM), 0 * votes, votes))
    assert step == pytest.approx((-gap * PALM * closed, 0, 0), abs=0.03 * PALM)


@pytest.mark.parametrize(("own", "first"), [(0.3, 0), (0.005, 1)])
def test_the_more_legible_of_two_hands_is_no_model_if_its_frame_speaks_against_it(own, first):
    shape = neat_shapes()[NUMBERS["5"]]
    legible = Formed(posed("5", 0), shape, 0.9, own, 0, 0)
    end_on = Formed(posed("5", 1, x=88), shape, 0.9, 0.9, 0, 0)
    assert _surest_first({7: {0: legible, 1: end_on}})[0] == (7, first)


def test_two_rings_still_meet_at_their_pinches_though_their_free_fingers_overlap_more():
    hands = np.array([posed("F", LEFT, y=70), posed("F", RIGHT, y=-70)])
    hands[LEFT] += hands[RIGHT, 8] - hands[LEFT, 8] + (0.2 * PALM, 0, 0)
    hands[LEFT, 12] = hands[RIGHT, 12]
    turned = hands.copy()
    turned[RIGHT, 12, 0] -= 0.6 * PALM
    left, right = as_close_as_before(hands, turned)
    assert (left - right)[8, :2] == pytest.approx((0.2 * PALM, 0))


@pytest.mark.parametrize(("name", "gap", "doubted"), [("F", 0.3, 1), ("F", 1.2, 0), ("1", 0.3, 0)])
def test_two_pinches_that_meet_are_in_doubt_since_they_may_link(name, gap, doubted):
    hands = np.array([posed(name, LEFT, y=70, z=-30), posed(name, RIGHT, y=-70, z=30)])
    hands[LEFT] += hands[RIGHT, 8] - hands[LEFT, 8] + (gap * PALM, 0, 0)
    formed = {s: Formed(hands[s], neat_shapes()[NUMBERS[name]], 1, 1, 0, 0) for s in (LEFT, RIGHT)}
    track = act(Script(SIDE).wait(0.2), Script(SIDE).wait(0.2))
    assert not meshed(hands, track.shoulder_width)
    doubts = hand_doubts(track, 0, Measured(hands, {}, {}), formed, (LEFT, RIGHT), True)
    assert sum("only touch" in doubt for doubt in doubts) == doubted
