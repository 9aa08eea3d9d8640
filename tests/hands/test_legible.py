"""Turning a hand must make its handshape clearer, and never change it."""

import numpy as np
import pytest
from plain_hands import NUMBERS, PALM, posed
from scipy.spatial.distance import pdist
from signsketch.signing.hand.legible import legible, side_by_side
from signsketch.signing.landmarks import LEFT, RIGHT


def facing(hand):
    """1 for a right palm toward the viewer, -1 for its back."""
    normal = np.cross(hand[5] - hand[17], hand[9] - hand[0])
    return -normal[2] / np.linalg.norm(normal)


@pytest.mark.parametrize("name", NUMBERS)
def test_a_hand_is_only_ever_turned_and_not_far(name):
    for x, y, z in np.random.default_rng(NUMBERS[name]).uniform(-180, 180, (6, 3)):
        before = posed(name, x=x, y=y, z=z)
        after = legible(before)
        assert pdist(after) == pytest.approx(pdist(before))
        assert (after[9] - after[0]) @ (before[9] - before[0]) > np.cos(np.radians(52)) * PALM**2


@pytest.mark.parametrize(("name", "turn"), [("5", 0), ("flat", 180), ("V", 10), ("S", 70)])
def test_a_hand_that_reads_is_left(name, turn):
    assert legible(posed(name, y=turn)) == pytest.approx(posed(name, y=turn))


@pytest.mark.parametrize("turn", [82, 90, 100, -90])
def test_an_edge_on_flat_hand_shows_its_fingers_and_stays_in_place(turn):
    before = posed("flat", y=turn)
    after = legible(before)
    assert np.ptp(before[8::4, 0]) < 0.14 * PALM
    assert np.ptp(after[8::4, 0]) > 0.15 * PALM
    assert np.abs(after - before)[[0, 12], :2].max() < 0.08 * PALM


def test_a_bent_hand_keeps_its_profile():
    after = legible(posed("bent", y=90))
    assert abs(after[12, 0] - after[9, 0]) > 0.85 * abs(np.diff(posed("bent", y=90)[[9, 12], 0]))


@pytest.mark.parametrize("tip", [80, 90, 105])
@pytest.mark.parametrize("palm_up", [False, True])
def test_a_level_hand_that_points_at_the_viewer_shows_its_upper_side(tip, palm_up):
    after = legible(posed("flat", y=180 * palm_up, x=tip))
    assert facing(after) > 0.3 if palm_up else facing(after) < -0.3


def test_a_finger_that_points_at_the_viewer_shows_its_length():
    before = posed("1", x=90)
    lengths = [np.linalg.norm((hand[8] - hand[5])[:2]) for hand in (before, legible(before))]
    assert lengths[0] < 0.15 * PALM < 0.3 * PALM < lengths[1]


def test_palms_that_touch_are_not_turned_into_each_other():
    hands = np.array([posed("flat", LEFT, y=-90), posed("flat", RIGHT, y=90)])
    hands[LEFT, :, 0] += 0.2 * PALM + hands[RIGHT, 5:, 0].max() - hands[LEFT, 5:, 0].min()
    turned = np.array([legible(hand) for hand in hands])
    gaps = [
        pair[LEFT, 5:, 0].min() - pair[RIGHT, 5:, 0].max()
        for pair in (turned, side_by_side(hands, turned))
    ]
    assert gaps[0] < 0.1 * PALM < 0.18 * PALM < gaps[1] < 0.3 * PALM
