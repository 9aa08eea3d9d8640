"""OpenPose's skeleton, and ComfyUI's POSE_KEYPOINT, which carries it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import SignSketchError
from ..landmarks import EYE, HAND_POINTS, LEFT, MOUTH, RIGHT, SHOULDER, SIDE_NAMES, SIDES
from ..track import Track
from .people import Person, assemble_track

# For each OpenPose body point, our pose landmark. None has no counterpart: neck, mid-hip, toes.
BODY_18 = (0, None, 12, 14, 16, 11, 13, 15, 24, 26, 28, 23, 25, 27, 5, 2, 8, 7)
BODY_25 = (*BODY_18[:8], None, *BODY_18[8:], 31, None, 29, 32, None, 30)
NECK = 1

# For each of OpenPose's first 68 face points, the nearest vertex of the 468-point face mesh.
# Its last two, the pupils, are the pose's right and left eye.
FACE_68 = (
    *(127, 234, 93, 132, 58, 136, 150, 176, 152, 400, 379, 365, 288, 361, 323, 454, 356),  # jaw
    *(70, 63, 105, 66, 107, 336, 296, 334, 293, 300),  # right brow, left brow
    *(168, 197, 5, 4, 98, 97, 2, 326, 327),  # bridge of the nose, nostrils
    *(33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380),  # right eye, left eye
    *(61, 40, 37, 0, 267, 270, 291, 321, 314, 17, 84, 91),  # outer lips
    *(78, 81, 13, 311, 308, 402, 14, 178),  # inner lips
)
HAND_KEYS = tuple(f"hand_{name}_keypoints_2d" for name in SIDE_NAMES)
POINT_COUNTS = {
    "pose_keypoints_2d": (18, 25),
    "face_keypoints_2d": (68, 70),
    **dict.fromkeys(HAND_KEYS, (HAND_POINTS,)),
}
LEAST_CONFIDENCE = 0.2  # of a body point, or of a whole hand or face on average


def track_from_keypoints(frames: Any, rate: float, name: str = "pose keypoints") -> Track:
    """Read POSE_KEYPOINT as DWPose, OpenPose or SDPose write it. Depth is 0 throughout."""
    frames = [frames] if isinstance(frames, Mapping) else frames
    if not isinstance(frames, Sequence) or not all(isinstance(one, Mapping) for one in frames):
        raise SignSketchError(f"{name}: expected a list of frames, each with 'people'")
    people, size = [], (0, 0)
    for index, frame in enumerate(frames):
        try:
            canvas = np.array([frame["canvas_width"], frame["canvas_height"]], dtype=float)
            if not (np.isfinite(canvas) & (canvas >= 1)).all():
                raise ValueError("the canvas has no size")
            size = size if index else (round(canvas[0]), round(canvas[1]))
            found = [_parts(one, canvas, size) for one in frame.get("people") or ()]
        except KeyError as error:
            raise SignSketchError(f"{name}: frame {index} has no {error}") from error
        except (TypeError, ValueError, AttributeError) as error:
            raise SignSketchError(f"{name}: frame {index}: {error}") from error
        people.append([person_from_openpose(parts) for parts in found])
    return assemble_track(people, size, rate, name)


def _parts(
    person: Mapping[str, Any], canvas: np.ndarray, size: tuple[int, int]
) -> dict[str, np.ndarray]:
    """Each part as (N, 3): x and y in pixels of `size`, and a confidence that is 0 if missing."""
    parts = {}
    for key, counts in POINT_COUNTS.items():
        if person.get(key) is None or not len(person[key]):
            continue
        values = np.array(person[key], dtype=float)
        if values.size not in [3 * count for count in counts]:
            expected = " or ".join(str(3 * count) for count in counts)
            raise ValueError(f"{key} has {values.size} numbers, expected {expected}")
        points = values.reshape(-1, 3)
        xy = points[:, :2]
        missing = (xy == -1).all(axis=1) | (xy == 0).all(axis=1) | ~np.isfinite(points).all(axis=1)
        points[missing] = 0
        parts[key] = points
    found = np.concatenate([p[p[:, 2] > 0, :2].ravel() for p in parts.values()] or [np.zeros(0)])
    # The median, because normalised points beyond the picture's edge exceed 1.
    normalised = len(found) > 0 and np.median(np.abs(found)) < 2
    for points in parts.values():
        points[:, :2] *= np.array(size) / (1 if normalised else canvas)
    return parts


def person_from_openpose(parts: Mapping[str, np.ndarray]) -> Person:
    """Parts are (N, 3) arrays of x, y and confidence, under OpenPose's names."""
    person = Person()
    body = parts.get("pose_keypoints_2d")
    if body is not None:
        for (x, y, confidence), index in zip(
            body, BODY_25 if len(body) == 25 else BODY_18, strict=True
        ):
            if index is not None and confidence >= LEAST_CONFIDENCE:
                person.pose[index], person.visibility[index] = (x, y, 0), 1
    for side in SIDES:
        if HAND_KEYS[side] in parts:
            person.hands[side] = _flat(parts[HAND_KEYS[side]])
    if "face_keypoints_2d" in parts:
        person.face[list(FACE_68)] = _flat(parts["face_keypoints_2d"])[:68]
        person.pose[list(MOUTH)] = person.face[[291, 61]]
        person.visibility[list(MOUTH)] = np.isfinite(person.pose[list(MOUTH), 0])
    return person


def _flat(points: np.ndarray) -> np.ndarray:
    found = (points[:, 2:] > 0) & (points[:, 2].mean() >= LEAST_CONFIDENCE)
    return np.where(found, points * (1, 1, 0), np.nan)


def keypoints_from_track(track: Track) -> list[dict[str, Any]]:
    """POSE_KEYPOINT in pixels, with a confidence of 0 or 1 and missing points filled with 0."""
    frames = []
    for pose, visibility, hands, face in zip(
        track.pose, track.visibility, track.hands, track.face, strict=True
    ):
        seen = np.where(visibility[:, None] >= 0.5, pose, np.nan)
        body = seen[[index or 0 for index in BODY_18]]
        body[NECK] = seen[list(SHOULDER)].mean(axis=0)
        pupils = seen[[EYE[RIGHT], EYE[LEFT]]] + 0 * face[FACE_68[0]]  # no face, no pupils
        person = {
            "pose_keypoints_2d": _triples(body),
            "face_keypoints_2d": _triples(np.concatenate([face[list(FACE_68)], pupils])),
            **{HAND_KEYS[side]: _triples(hands[side]) for side in SIDES},
        }
        frames.append(
            {
                "canvas_width": int(track.size[0]),
                "canvas_height": int(track.size[1]),
                "people": [person] if np.isfinite(body).any() else [],
            }
        )
    return frames


def _triples(points: np.ndarray) -> list[float]:
    found = np.isfinite(points[:, :2]).all(axis=1, keepdims=True)
    return np.where(found, np.hstack([points[:, :2], found]), 0).astype(float).ravel().tolist()
