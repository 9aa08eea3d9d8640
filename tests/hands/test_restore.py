"""Hands that a key frame shows badly, in tracks posed by the hand model."""

from dataclasses import replace

import numpy as np
import pytest
from acted_tracks import CHEST, Script, act
from scipy.spatial.transform import Rotation
from signsketch.signing.hand.fit import fit_hand
from signsketch.signing.hand.model import FLEX, PARAMETERS, hand_model
from signsketch.signing.hand.pair import meshed, unlike
from signsketch.signing.hand.restore import END_ON, restore_hand, seen_length
from signsketch.signing.landmarks import LEFT, RIGHT

BODY = act(Script(CHEST).wait(0.6))
UNIT, LAST = BODY.shoulder_width, len(BODY) - 1
FRAMES = range(len(BODY))


def posed(curled, tip=0, side=RIGHT):
    """Palm to the viewer and fingers up, then tipped toward the viewer by `tip` degrees."""
    parameters = np.zeros(PARAMETERS)
    parameters[3:15] = np.ravel([(1.3, 1.6, 0.9) if f in curled else (0.05,) * 3 for f in range(4)])
    parameters[23] = 0.18
    joints = hand_model().skeleton(parameters[None])[0][0]
    joints = Rotation.from_euler("x", tip, degrees=True).apply(joints) * (1, -1, -1)
    return joints * 0.28 * UNIT * (-1 if side == LEFT else 1, 1, 1) + (300, 300, 0)


def turned(hand, axes, degrees):
    return hand[0] + Rotation.from_euler(axes, degrees, degrees=True).apply(hand - hand[0])


def as_tracked(hand, seed):
    """The tracker flattens depth."""
    return hand * (1, 1, 0.35) + np.random.default_rng(seed).normal(0, 0.004 * UNIT, (21, 3))


def tracked(hands):
    both = BODY.hands.copy()
    both[:, RIGHT] = [as_tracked(hand, seed) for seed, hand in enumerate(hands)]
    return replace(BODY, hands=both)


def restored(track):
    return restore_hand(track, FRAMES, LAST, RIGHT, track.hands[LAST, RIGHT])


def curled_in(hand):
    bend = fit_hand(hand, RIGHT, UNIT).parameters[FLEX].reshape(5, 3)[1:].sum(axis=1)
    return tuple(np.flatnonzero(bend > 2))


@pytest.mark.parametrize("curled", [(), (2, 3), (1, 2, 3)])
def test_an_end_on_hand_takes_its_handshape_from_the_frames_that_show_it(curled):
    track = tracked(posed(curled, tip) for tip in np.linspace(0, 88, len(BODY)))
    before, after = track.hands[LAST, RIGHT], restored(track)
    assert seen_length(before) < END_ON * UNIT
    assert after.borne_out and curled_in(after.landmarks) == curled
    assert np.linalg.norm((after.landmarks[8] - after.landmarks[5])[:2]) > 0.09 * UNIT
    assert after.landmarks[0] == pytest.approx(before[0])


def test_a_flat_hand_that_is_never_seen_well_is_turned_but_stays_in_doubt():
    after = restored(tracked([posed((), 88)] * len(BODY)))
    assert not after.borne_out and curled_in(after.landmarks) == ()
    assert seen_length(after.landmarks) > 0.45 * seen_length(posed(())) > seen_length(posed((), 88))


def test_a_hand_that_closes_is_not_opened_again():
    assert restored(tracked([posed(())] * LAST + [posed(range(4))])) is None


@pytest.mark.parametrize("tip", [0, 40])
def test_two_hands_are_unlike_by_their_shape_and_not_by_their_turn(tip):
    def pair(left, right):
        return np.array([posed(left, tip, LEFT), posed(right)])

    assert not unlike(pair((2, 3), (2, 3)), UNIT)
    assert unlike(pair((), range(4)), UNIT)


def test_only_fingers_that_lie_across_each_other_are_meshed():
    def pair(apart):
        leaning = Rotation.from_euler("z", 40, degrees=True).apply(posed(()) - (300, 300, 0))
        right = leaning - (apart * UNIT / 2, 0, 0)
        return np.array([right * (-1, 1, 1), right])

    assert meshed(pair(0.5), UNIT)
    assert not meshed(pair(1.0), UNIT)
    assert not meshed(pair(0.5) * [[[1]], [[np.nan]]], UNIT)


@pytest.mark.parametrize("roll", [-75, -60, 60, 75])
def test_a_hand_that_shows_its_length_is_restored_where_it_is(roll):
    hand = turned(posed(()), "yz", (roll, 60))
    after = restored(tracked([hand] * len(BODY)))
    assert np.linalg.norm((after.landmarks - hand)[[8, 12, 16, 20], :2], axis=1).max() < 0.08 * UNIT


@pytest.mark.parametrize("way", [-1, 1])
def test_an_end_on_hand_comes_toward_the_viewer_and_turns_the_way_it_usually_points(way):
    hands = [turned(posed((), 90), "zy", (-90, -way * d)) for d in np.linspace(80, 0, len(BODY))]
    assert way * (hands[0][12] - hands[0][0])[0] > 0.4 * UNIT
    after = restored(tracked(hands)).landmarks
    across, _, deep = (after[12] - after[0]) / UNIT
    assert deep < -0.2 and way * across > 0.15
