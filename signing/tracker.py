"""Body, both hands and face on every frame: the pose says where to look for the rest."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .errors import SignSketchError
from .hand.follower import HandFollower
from .keyframe import Crop
from .landmarkers import Landmarker, landmarkers
from .landmarks import (
    FACE_POINTS,
    HAND_POINTS,
    NOSE,
    POSE_POINTS,
    SIDES,
)
from .repair import repair, without_phantom_arms
from .signer import SignerFollower, body_size, main_signer_frames
from .track import Track
from .video import Clip


def track_clip(clip: Clip, progress: Callable[[int], None] | None = None) -> Track:
    """Track the main signer. Frames are streamed; `progress` gets the number done so far."""
    rows: list[tuple[np.ndarray, ...]] = []
    times: list[float] = []
    people: list[int] = []
    size = (0, 0)
    with landmarkers() as tools, ThreadPoolExecutor(1) as helper:
        signer = SignerFollower(tools)
        followers = [HandFollower(tools, side) for side in SIDES]
        for index, time, image in clip.frames():
            size = image.shape[1], image.shape[0]
            found = signer.step(image, time - times[-1] if times else 0.04)
            pose = np.full((POSE_POINTS, 4), np.nan, np.float32)
            hands = np.full((2, HAND_POINTS, 3), np.nan, np.float32)
            face = np.full((FACE_POINTS, 3), np.nan, np.float32)
            sharpness = np.full(2, np.nan, np.float32)
            if found is not None:
                pose[:] = found
                finding = helper.submit(_find_face, tools.face, image, found)  # beside the hands
                for side in SIDES:
                    if seen := followers[side].step(image, found):
                        hands[side], sharpness[side] = seen.reading.points, seen.sharpness
                face[:] = finding.result()
            rows.append((pose, hands, face, sharpness))
            times.append(time)
            people.append(signer.person)
            if progress:
                progress(index + 1)

    if len(rows) < 2:
        count = "only one frame" if rows else "no frames"
        raise SignSketchError(f"{clip.name}: has {count}, and a sign needs a video.")
    poses, all_hands, faces, sharp = (np.stack(column) for column in zip(*rows, strict=True))
    if np.isfinite(poses[:, 0, 0]).sum() < 2:
        raise SignSketchError(f"{clip.name}: nobody is in view; head and shoulders must show.")
    others = ~main_signer_frames(poses, np.array(people), np.array(times))
    for column in (poses, all_hands, faces, sharp):
        column[others] = np.nan
    track = repair(
        Track(
            name=clip.name,
            size=size,
            times=np.array(times),
            pose=poses[..., :3],
            visibility=np.nan_to_num(poses[..., 3]),
            hands=all_hands,
            hand_seen=np.isfinite(all_hands[:, :, 0, 0]),
            sharpness=np.nan_to_num(sharp),
            face=faces,
        )
    )
    return without_phantom_arms(track)


def _find_face(finder: Landmarker, image: np.ndarray, pose: np.ndarray) -> np.ndarray | float:
    """The face landmarker misses small faces, so it gets a close view of the head."""
    unit, nose, size = float(body_size(pose)), pose[NOSE, :2], 256
    crop = Crop.around(nose, 1.2 * unit)
    for points in finder.find(crop.cut(image, size)):
        face = points[:FACE_POINTS, :3] * (crop.side / size) + (crop.x, crop.y, 0)
        if np.linalg.norm(face[1, :2] - nose) < 0.25 * unit:
            return face
    return np.nan
