from dataclasses import replace

import numpy as np
import pytest
from acted_tracks import BROW, CHEST, SIDE, Script, act
from signsketch.signing.landmarks import LEFT, RIGHT, WRIST
from signsketch.signing.repair import repair

TRUE = act(Script(BROW).move(SIDE, 1.0), Script(CHEST).wait(1.0))


def test_hands_given_to_the_wrong_arms_are_given_back():
    hands = TRUE.hands.copy()
    hands[8:20] = hands[8:20, ::-1]
    np.testing.assert_array_equal(repair(replace(TRUE, hands=hands)).hands, TRUE.hands)


@pytest.mark.parametrize("lost", [LEFT, RIGHT])
def test_a_hand_stays_on_its_arm_when_the_other_arm_is_missing(lost):
    pose, hands, seen = TRUE.pose.copy(), TRUE.hands.copy(), TRUE.hand_seen.copy()
    pose[:, WRIST[lost]], hands[:, lost], seen[:, lost] = np.nan, np.nan, False
    hands[..., 0] += 0.1 * TRUE.shoulder_width  # two networks never agree on a wrist
    mended = repair(replace(TRUE, pose=pose, hands=hands, hand_seen=seen))
    np.testing.assert_array_equal(mended.hands, hands)


def test_a_short_loss_is_bridged_and_a_long_one_is_left():
    hands, seen = TRUE.hands.copy(), TRUE.hand_seen.copy()
    for gap in (slice(2, 5), slice(8, 27)):
        hands[gap, RIGHT], seen[gap, RIGHT] = np.nan, False
    mended = repair(replace(TRUE, hands=hands, hand_seen=seen))
    assert mended.hands[3, RIGHT] == pytest.approx(hands[[1, 5], RIGHT].mean(axis=0), abs=1e-3)
    assert np.isnan(mended.hands[8:27, RIGHT]).all() and not mended.hand_seen[2:5, RIGHT].any()
