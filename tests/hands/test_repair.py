from dataclasses import replace

import numpy as np
import pytest
from acted_tracks import BROW, CHEST, SIDE, Script, act
from signsketch.signing.landmarks import ELBOW, LEFT, RIGHT, WRIST
from signsketch.signing.repair import repair, without_phantom_arms
from signsketch.signing.segment import manual_stroke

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


def with_wrists_together(right):
    """Two hands whose arms both end between them, so that the pose cannot tell them apart."""
    track = act(right, right)
    track.pose[:, WRIST, 0] = track.pose[:, WRIST, 0].mean()
    return track


def test_hands_side_by_side_that_leap_across_each_other_are_given_back():
    true = with_wrists_together(Script((-0.16, 0.4)).wait(3.0))
    hands = true.hands.copy()
    hands[20:70] = hands[20:70, ::-1]
    hands[20:70, :, 0] = true.hands[20:70, :, 0]  # each is read with its wrist on the wrong arm
    mended = repair(replace(true, hands=hands))
    np.testing.assert_array_equal(mended.hands[:, :, 1:], true.hands[:, :, 1:])


@pytest.mark.parametrize("seconds", [0.25, 0.8])
def test_hands_that_really_cross_at_the_wrists_stay_crossed(seconds):
    true = with_wrists_together(Script((-0.2, 0.4)).wait(0.4).move((0.2, 0.4), seconds).wait(1.0))
    np.testing.assert_array_equal(repair(true).hands, true.hands)


def with_left_hand_unseen(visibility):
    """The pose holds the left wrist before the chest, where no hand is ever found."""
    hands, seen, sure = TRUE.hands.copy(), TRUE.hand_seen.copy(), TRUE.visibility.copy()
    hands[:, LEFT], seen[:, LEFT], sure[:, WRIST[LEFT]] = np.nan, False, visibility
    return replace(TRUE, hands=hands, hand_seen=seen, visibility=sure)


def test_an_arm_that_the_pose_only_guesses_hangs_and_does_not_sign():
    track = with_left_hand_unseen(0.55)
    mended = without_phantom_arms(track)
    assert manual_stroke(track, 0, len(track) - 1).hands == "both"
    assert manual_stroke(mended, 0, len(track) - 1).hands == "right"
    assert (mended.pose[:, WRIST[LEFT], 1] > mended.pose[:, ELBOW[LEFT], 1]).all()
    np.testing.assert_array_equal(mended.pose[:, WRIST[RIGHT]], track.pose[:, WRIST[RIGHT]])


def test_an_arm_stays_if_its_wrist_is_sure_or_its_hand_is_ever_found():
    glimpsed = with_left_hand_unseen(0.55)
    glimpsed.hand_seen[4, LEFT] = True
    for track in (with_left_hand_unseen(0.95), glimpsed):
        np.testing.assert_array_equal(without_phantom_arms(track).pose, track.pose)
