from dataclasses import replace

import numpy as np
import pytest
from signsketch.penet.performance import frame_list, perform, perform_keypoints
from signsketch.penet.pose import FRAME, UNIT
from signsketch.penet.skeleton import draw_skeleton
from signsketch.penet.training.batches import random_similarity
from signsketch.signing.errors import SignSketchError
from signsketch.signing.interchange.openpose import keypoints_from_track
from signsketch.signing.landmarks import LEFT, RIGHT

FLIP = np.array([[-1.0, 0, FRAME], [0, 1, 0]])


def without(track, part, where):
    points = getattr(track, part).copy()
    points[where] = np.nan
    return replace(track, **{part: points})


@pytest.mark.parametrize(("scale", "shift"), [(0.2, (5, 9, 0)), (6, (2000, -300, 0))])
def test_size_and_place_of_the_signer_do_not_matter(sample_track, performance, scale, shift):
    parts = {n: getattr(sample_track, n) * scale + shift for n in ("pose", "hands", "face")}
    moved = perform(replace(sample_track, **parts))
    for a, b in zip(moved.poses, performance.poses, strict=True):
        np.testing.assert_allclose(a.hands, b.hands, atol=0.02)
        np.testing.assert_allclose(a.face, b.face, atol=0.02)


def test_the_square_widens_to_keep_a_far_hand(sample_track, signing_frame):
    hands = sample_track.hands.copy()
    edge = sample_track.pose[signing_frame, 11:13, 0].mean() - 1.6 * sample_track.shoulder_width
    hands[signing_frame, RIGHT, :, 0] += edge - hands[signing_frame, RIGHT, :, 0].min()
    wide = perform(replace(sample_track, hands=hands))
    assert wide.signing[signing_frame, RIGHT] and 0.8 * UNIT <= wide.poses[0].unit <= UNIT + 1e-3
    hands[signing_frame, RIGHT, :, 0] -= 2 * sample_track.shoulder_width
    notes = perform(replace(sample_track, hands=hands)).notes
    assert f"The right hand leaves the picture in frame {signing_frame}." in notes


def test_short_gaps_are_bridged_and_long_ones_reported(sample_track, performance, signing_frame):
    at = signing_frame
    short = perform(without(sample_track, "hands", np.s_[at - 1 : at + 2]))
    assert short.notes == performance.notes
    halfway = (performance.poses[at - 2].hands + performance.poses[at + 2].hands) / 2
    np.testing.assert_allclose(short.poses[at].hands[RIGHT], halfway[RIGHT], atol=0.05)
    long = perform(without(sample_track, "hands", np.s_[at - 5 : at + 5]))
    assert any(f"right hand is missing in frames {at - 5}-{at + 4}" in n for n in long.notes)
    assert not long.signing[at, RIGHT] and np.isfinite(long.poses[at].hands).all()
    assert any(f"frame {at}:" in note for note in long.part(at, 1).notes)


def test_a_missing_face_or_signer_is_reported_and_still_drawn(sample_track, performance):
    faceless = perform(without(sample_track, "face", np.s_[:]))
    assert any("face is missing" in note for note in faceless.notes)
    assert np.linalg.norm(faceless.poses[0].face - performance.poses[0].face, axis=1).mean() < 5
    late = perform(without(sample_track, "pose", np.s_[:4]))
    assert any("not in view in frames 0-3" in note for note in late.notes)
    assert (draw_skeleton(late.poses[0]) == draw_skeleton(late.poses[4])).all()
    with pytest.raises(SignSketchError, match="nobody"):
        perform(without(sample_track, "pose", np.s_[:]))


def test_pose_keypoint_gives_nearly_the_tracks_skeleton(sample_track, performance, signing_frame):
    frames = keypoints_from_track(sample_track)
    flat = perform_keypoints(frames, 25).poses[signing_frame]
    a, b = draw_skeleton(flat), draw_skeleton(performance.poses[signing_frame])
    assert (np.abs(a.astype(int) - b).max(axis=2) > 40).mean() < 0.01
    assert len(perform_keypoints([frames[signing_frame]], 25).poses) == 1


def test_a_flip_exchanges_the_sides_and_mirrors_the_skeleton(performance, signing_frame):
    pose = performance.poses[signing_frame]
    flipped = pose.moved(FLIP)
    np.testing.assert_allclose(flipped.hands[LEFT, :, 0], FRAME - pose.hands[RIGHT, :, 0])
    difference = np.abs(draw_skeleton(flipped)[:, ::-1].astype(int) - draw_skeleton(pose))
    assert (difference.max(axis=2) > 60).mean() < 0.005
    np.testing.assert_allclose(flipped.moved(FLIP).face, pose.face, atol=1e-4)


def test_depth_decides_which_finger_is_in_front(performance, signing_frame):
    pose, colours = performance.poses[signing_frame], []
    for near, far in ((np.s_[5:9], np.s_[9:13]), (np.s_[9:13], np.s_[5:9])):
        hands = pose.hands.copy()
        hands[RIGHT, 9:13, :2] = hands[RIGHT, 5:9, :2]
        hands[RIGHT, near, 2], hands[RIGHT, far, 2] = -60, -30
        x, y = hands[RIGHT, 7, :2].astype(int)
        colours.append(int(draw_skeleton(replace(pose, hands=hands))[y, x, 1]))
    assert colours[0] > colours[1] + 15


def test_degenerate_landmarks_are_drawn_without_error(performance):
    pose = performance.poses[0]
    for scale in (0, 1e9):
        odd = replace(pose, hands=pose.hands * scale, face=pose.face * scale)
        assert draw_skeleton(odd).any()


def test_augmentation_stays_within_its_limits():
    random = np.random.default_rng(0)
    matrices = np.array([random_similarity(random) for _ in range(200)])
    angles = np.degrees(np.arctan2(matrices[:, 1, 0], matrices[:, 1, 1]))
    assert 10 < np.abs(angles).max() <= 15
    assert 0.4 < (np.linalg.det(matrices[:, :, :2]) < 0).mean() < 0.6


def test_frame_lists():
    assert frame_list([3]) == "frame 3"
    assert frame_list([3, 4, 5, 9]) == "frames 3-5, 9"
