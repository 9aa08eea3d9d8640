"""Landmark files, told apart by their suffix."""

import json
from pathlib import Path

from ..errors import SignSketchError
from ..track import Track
from .openpose import keypoints_from_track, track_from_keypoints
from .pose_file import pose_from_track, track_from_pose

TRACK_SUFFIXES = (".pose", ".json")


def read_track(path: Path, rate: float = 25) -> Track:
    """A `.pose` file, or POSE_KEYPOINT as `.json`, which has no rate of its own."""
    if not path.is_file():
        raise SignSketchError(f"{path}: no such file")
    if path.suffix.lower() == ".pose":
        return track_from_pose(path.read_bytes(), path.name)
    try:
        frames = json.loads(path.read_bytes())
    except ValueError as error:
        raise SignSketchError(f"{path.name}: is not POSE_KEYPOINT as JSON: {error}") from error
    return track_from_keypoints(frames, rate, path.name)


def track_file(track: Track, suffix: str) -> bytes:
    if suffix.lower() == ".pose":
        return pose_from_track(track)
    return json.dumps(keypoints_from_track(track)).encode()
