import io
import sys

import numpy as np
import pytest
from interchange.made_track import made_track
from pose_format import Pose
from signsketch.signing.errors import SignSketchError
from signsketch.signing.interchange.files import read_track, track_file
from signsketch.signing.interchange.pose_file import pose_from_track, track_from_pose
from signsketch.signing.landmarks import HIP, RIGHT, SHOULDER, SIDES, WRIST

TRACK = made_track()


def saved(pose):
    buffer = io.BytesIO()
    pose.write(buffer)
    return buffer.getvalue()


def test_a_track_survives_the_round_trip_with_its_depth():
    track = track_from_pose(pose_from_track(TRACK), "a.pose")
    assert (track.size, track.rate) == (TRACK.size, pytest.approx(25))
    for part in ("pose", "hands", "face"):
        np.testing.assert_allclose(getattr(track, part), getattr(TRACK, part), atol=0.01)


def test_the_library_finds_points_by_their_holistic_names():
    pose = Pose.read(pose_from_track(TRACK))
    tip = pose.header.get_point_index("RIGHT_HAND_LANDMARKS", "INDEX_FINGER_TIP")
    np.testing.assert_allclose(pose.body.data[7, 0, tip, :2], TRACK.hands[7, RIGHT, 8, :2], 1e-6)


def test_a_reduced_and_normalised_file_keeps_its_shape():
    joints = [f"{side}_{joint}" for joint in ("WRIST", "SHOULDER") for side in ("LEFT", "RIGHT")]
    pose = Pose.read(pose_from_track(TRACK)).get_components(
        ["POSE_LANDMARKS", "RIGHT_HAND_LANDMARKS"], {"POSE_LANDMARKS": joints}
    )
    track = track_from_pose(saved(pose.normalize()), "a.pose")

    def shape(of):
        return (of.hands[:, RIGHT, :, :2] - of.pose[:, SHOULDER[0], None, :2]) / of.shoulder_width

    np.testing.assert_allclose(shape(track), shape(TRACK), atol=1e-4)
    assert track.shoulder_width > 100 and np.isnan(track.pose[:, HIP]).all()


@pytest.mark.parametrize("suffix", [".pose", ".json"])
def test_files_are_read_by_suffix_and_a_cut_off_one_is_named(tmp_path, suffix):
    path, content = tmp_path / f"Tāne{suffix.upper()}", track_file(TRACK, suffix)
    path.write_bytes(content)
    assert len(read_track(path)) == len(TRACK)
    for length in (0, 3, 40, len(content) // 2):
        path.write_bytes(content[:length])
        with pytest.raises(SignSketchError, match="Tāne"):
            read_track(path)


def test_without_the_library_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pose_format", None)
    with pytest.raises(SignSketchError, match="pip install pose-format"):
        track_from_pose(b"", "a.pose")


def test_files_of_other_tools_have_hands_on_their_wrists_and_depth_in_pixels(shared_data):
    paths = sorted((shared_data / "poses").glob("*.pose"))
    assert paths
    for path in paths:
        track = read_track(path)
        assert track.hand_seen.any(), path.name
        for side in SIDES:
            seen = track.hand_seen[:, side]
            if seen.any():
                hand = track.hands[seen, side]
                apart = np.linalg.norm(hand[:, 0, :2] - track.pose[seen, WRIST[side], :2], axis=1)
                assert np.median(apart) < 0.2 * track.shoulder_width, path.name
                depth = np.median(np.ptp(hand[..., 2], axis=1)) / track.shoulder_width
                assert depth == 0 if "openpose" in path.name else 0.03 < depth < 0.7, path.name
