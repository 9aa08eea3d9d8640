"""`.pose` files, through pose-format: MediaPipe Holistic or OpenPose in, Holistic out."""

import io
import struct
from collections.abc import Sequence
from itertools import pairwise
from types import ModuleType
from typing import Any

import numpy as np

from ..errors import SignSketchError
from ..extras import optional
from ..landmarks import FACE_POINTS, HAND_BONES, HAND_WRIST, HIP, LEFT, RIGHT, SHOULDER
from ..track import Track
from .openpose import FACE_68, POINT_COUNTS, person_from_openpose
from .people import Person, assemble_track

_PAIRED = "SHOULDER ELBOW WRIST PINKY INDEX THUMB HIP KNEE ANKLE HEEL FOOT_INDEX"
POSE_NAMES = (
    "NOSE",
    *(f"{side}_EYE{part}" for side in ("LEFT", "RIGHT") for part in ("_INNER", "", "_OUTER")),
    *("LEFT_EAR", "RIGHT_EAR", "MOUTH_LEFT", "MOUTH_RIGHT"),
    *(f"{side}_{joint}" for joint in _PAIRED.split() for side in ("LEFT", "RIGHT")),
)
HAND_NAMES = (
    *("WRIST", "THUMB_CMC", "THUMB_MCP", "THUMB_IP", "THUMB_TIP"),
    *(
        f"{finger}_{joint}"
        for finger in ("INDEX_FINGER", "MIDDLE_FINGER", "RING_FINGER", "PINKY")
        for joint in ("MCP", "PIP", "DIP", "TIP")
    ),
)
# In the order of a Holistic file: each component's points, limbs and colour in viewers.
_FACE_LINES = ((0, 17), (17, 22), (22, 27), (27, 31), (31, 36), (36, 42), (42, 48), (48, 60))
_COMPONENTS = {
    "POSE_LANDMARKS": (
        POSE_NAMES,
        (*pairwise((15, 13, 11, 12, 14, 16)), *pairwise((11, 23, 24, 12))),
        (255, 0, 0),
    ),
    "FACE_LANDMARKS": (
        tuple(map(str, range(FACE_POINTS))),
        tuple(limb for first, end in _FACE_LINES for limb in pairwise(FACE_68[first:end])),
        (128, 0, 0),
    ),
    "LEFT_HAND_LANDMARKS": (HAND_NAMES, HAND_BONES, (0, 128, 0)),
    "RIGHT_HAND_LANDMARKS": (HAND_NAMES, HAND_BONES, (0, 0, 255)),
}


def _library(module: str = "") -> ModuleType:
    return optional(f"pose_format{module}", "pose-format", "A .pose file")


def track_from_pose(content: bytes, name: str) -> Track:
    """Points are matched by name, so files reduced to the upper body or face contours work."""
    reader = _library().Pose.read
    try:
        pose = reader(content)
    except (ValueError, TypeError, EOFError, NotImplementedError, struct.error) as error:
        raise SignSketchError(f"{name}: is not a .pose file, or is cut off ({error})") from error
    size = (pose.header.dimensions.width, pose.header.dimensions.height)
    confidence = np.asarray(pose.body.confidence)
    points = np.zeros((*confidence.shape, 3))
    given = np.asarray(pose.body.data.data)[..., :3]
    points[..., : given.shape[-1]] = given
    points[~(confidence > 0)] = np.nan

    spans, at = {}, 0
    for component in pose.header.components:
        spans[component.name] = (component.points, slice(at, at := at + len(component.points)))
    if "POSE_LANDMARKS" in spans:
        frames = _holistic(points, confidence, spans)
    elif "pose_keypoints_2d" in spans:
        frames = _openpose(points, confidence, spans, name)
    else:
        raise SignSketchError(
            f"{name}: holds {', '.join(spans)}, not MediaPipe Holistic or OpenPose landmarks"
        )
    size = _to_pixels([one for people in frames for one in people], size)
    return assemble_track(frames, size, float(pose.body.fps), name)


def _holistic(points: np.ndarray, confidence: np.ndarray, spans: Any) -> list[list[Person]]:
    parts, visibility = [], np.zeros((*confidence.shape[:2], len(POSE_NAMES)))
    for component, (names, _, _) in _COMPONENTS.items():
        part = np.full((*points.shape[:2], len(names), 3), np.nan)
        given, span = spans.get(component, ((), slice(0, 0)))
        for column, point in enumerate(given, span.start):
            if point in names:
                part[:, :, names.index(point)] = points[:, :, column]
                if component == "POSE_LANDMARKS":
                    visibility[:, :, names.index(point)] = confidence[:, :, column].clip(0, 1)
        parts.append(part)
    pose, face, hands = parts[0], parts[1], np.stack(parts[2:], axis=2)
    # Normalising a file shifts depth as it does x and y, so each part gets its own origin back.
    _centre_depth(pose, HIP if np.isfinite(pose[:, :, HIP]).any() else SHOULDER)
    _centre_depth(hands, (HAND_WRIST,))
    _centre_depth(face, range(FACE_POINTS))
    return [
        [Person(*person) for person in zip(*frame, strict=True)]
        for frame in zip(pose, visibility, hands, face, strict=True)
    ]


def _centre_depth(part: np.ndarray, origin: Sequence[int]) -> None:
    depth = np.ma.masked_invalid(part[..., list(origin), 2]).mean(axis=-1, keepdims=True)
    part[..., 2] -= depth.filled(0)


def _openpose(
    points: np.ndarray, confidence: np.ndarray, spans: Any, name: str
) -> list[list[Person]]:
    parts = {key: span for key, (_, span) in spans.items() if key in POINT_COUNTS}
    for key in parts:
        if (count := len(spans[key][0])) not in POINT_COUNTS[key]:
            raise SignSketchError(f"{name}: {key} has {count} points, not {POINT_COUNTS[key][-1]}")
    rows = np.nan_to_num(np.concatenate([points[..., :2], confidence[..., None]], axis=-1))
    return [
        [person_from_openpose({key: person[span] for key, span in parts.items()}) for person in row]
        for row in rows
    ]


def _to_pixels(people: list[Person], size: tuple[int, int]) -> tuple[int, int]:
    """Bring all three axes to pixels, in place. The library leaves depth in picture widths."""
    whole = [one for one in people if one.width > 0]
    if not whole:
        return size
    width = float(np.median([one.width for one in whole]))
    centre = np.median([one.centre for one in whole], axis=0)
    size = size if min(size) > 16 else (1024, 1024)
    scale, shift = np.ones(2), np.zeros(2)
    if width < 5 and centre.min() > 0.1:  # 0..1 across the picture
        scale = np.array(size, float)
    elif width < 5:  # `Pose.normalize`: shoulder widths from the neck
        scale = np.full(2, 0.35 * min(size) / width)
        shift = np.array(size) / 2 - centre * scale
    depth = np.abs(np.concatenate([one.pose[:, 2] for one in whole]))
    depth_scale = scale[0] * (size[0] if np.nanmax(depth) < 0.1 * width else 1)
    for one in people:
        for part in (one.pose, one.hands, one.face):
            part[...] = part * (*scale, depth_scale) + (*shift, 0)
    return size


def pose_from_track(track: Track) -> bytes:
    """A Holistic file as the library's own estimator writes it. Bridged hands have confidence ½."""
    header = _library(".pose_header")
    components = [
        header.PoseHeaderComponent(name, list(points), list(limbs), [colour], "XYZC")
        for name, (points, limbs, colour) in _COMPONENTS.items()
    ]
    parts = (track.pose, track.face, track.hands[:, LEFT], track.hands[:, RIGHT])
    points = np.concatenate(parts, axis=1) / (1, 1, track.size[0])
    of_hands = np.repeat(np.where(track.hand_seen, 1, 0.5), len(HAND_NAMES), axis=1)
    confidence = np.hstack([track.visibility.clip(1e-3), np.ones(track.face.shape[:2]), of_hands])
    confidence[~np.isfinite(points).all(axis=-1)] = 0
    # The format has one rate and no timestamps; frames stay one to one with the video's.
    body = _library(".numpy").NumPyPoseBody(
        track.rate, np.nan_to_num(points)[:, None], confidence[:, None]
    )
    dimensions = header.PoseHeaderDimensions(*track.size)
    buffer = io.BytesIO()
    _library().Pose(header.PoseHeader(header.VERSION, dimensions, components), body).write(buffer)
    return buffer.getvalue()
