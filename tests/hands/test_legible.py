"""Evening fingers and turning hands must make a handshape clearer, and never change it."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from signsketch.signing.hand.fit import fit_hand
from signsketch.signing.hand.model import CHAINS, FLEX, PARAMETERS, SPREAD, hand_model
from signsketch.signing.hand.tidy import tidied
from signsketch.signing.hand.turn import rolled, slanted
from signsketch.signing.landmarks import RIGHT

UNIT, PALM = 400, 120
STRAIGHT, CURLED = (0.05, 0.05, 0.05), (1.3, 1.6, 0.9)


def posed(fingers=(STRAIGHT,) * 4, spread=(0,) * 4, thumb=(0, 0.1, 0), **turns):
    """Palm to the viewer and fingers up, then turned about the picture's axes in turn."""
    parameters = np.zeros(PARAMETERS)
    parameters[FLEX], parameters[SPREAD][1:], parameters[23] = (
        np.ravel([thumb, *fingers]),
        spread,
        0.18,
    )
    joints = hand_model().skeleton(parameters[None])[0][0] * (1, -1, -1) * PALM
    for axis, degrees in turns.items():
        joints = Rotation.from_euler(axis, degrees, degrees=True).apply(joints)
    return joints + np.array([300, 500, 0])


def fitted(hand):
    return fit_hand(hand, RIGHT, UNIT, true_depth=True)


def test_a_flat_hand_whose_tracked_fingers_cross_is_evened():
    hand = posed(y=40)
    hand[CHAINS[2:4, 1:], 0] += np.outer((-1, 1), (2, 6, 9))
    before = fit_hand(hand, RIGHT, UNIT)
    gaps = [-np.diff(fit.joints[CHAINS[1:, 3], 0]) for fit in (before, tidied(before, hand, RIGHT))]
    assert gaps[0].min() < 0 < 0.05 * PALM < gaps[1].min()
    assert np.ptp(gaps[1]) < 0.5 * np.ptp(gaps[0])


@pytest.mark.parametrize("turn", [0, 50, 180])
@pytest.mark.parametrize(
    "shape",
    [
        {"fingers": (STRAIGHT, STRAIGHT, CURLED, CURLED), "spread": (-0.25, 0.25, 0, 0)},
        {"fingers": (STRAIGHT, (0.7, 0.05, 0.05), CURLED, CURLED)},
        {"fingers": (STRAIGHT, (1.1, 0.2, 0.1), STRAIGHT, STRAIGHT)},
        {"fingers": (CURLED,) * 4},
        {"spread": (0.1, 0.2, -0.3, -0.2)},
    ],
    ids=["crossed", "K", "middle bent", "fist", "parted in the middle"],
)
def test_fingers_that_are_meant_to_differ_are_left(shape, turn):
    hand = posed(**shape, y=turn)
    fit = fit_hand(hand, RIGHT, UNIT)
    assert np.abs(tidied(fit, hand, RIGHT).joints - fit.joints)[:, :2].max() < 0.05 * PALM


@pytest.mark.parametrize("turn", [82, 90, 100, -90])
def test_an_edge_on_flat_hand_shows_its_fingers_and_stays_in_place(turn):
    before = fitted(posed(y=turn))
    after = rolled(before)
    assert np.ptp(before.joints[CHAINS[1:, 3], 0]) < 0.2 * PALM
    assert np.ptp(after.joints[CHAINS[1:, 3], 0]) > 0.24 * PALM
    assert after.joints[[0, 12]] == pytest.approx(before.joints[[0, 12]])


def test_a_bent_hand_keeps_its_profile():
    fit = fitted(posed(((1.2, 0.1, 0.1),) * 4, y=90))
    assert rolled(fit) is fit


@pytest.mark.parametrize("tip", [75, 90, 105])
@pytest.mark.parametrize("palm_up", [False, True])
def test_a_level_hand_that_points_at_the_viewer_shows_its_upper_side(tip, palm_up):
    after = slanted(fitted(posed(y=180 * palm_up, x=tip)))
    facing = -after.rotation[2, 2]
    assert facing > 0.4 if palm_up else facing < -0.4
