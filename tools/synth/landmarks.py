"""A posed signer's landmarks in MediaPipe's layout.

Each is a joint or a vertex plus an offset that turns with its bone. With no offsets they are the
rig's true joints; `calibration.json` moves them to where the tracker puts them.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...signing.landmarks import FACE_POINTS, HAND_POINTS, HIP, POSE_POINTS
from .assets import template
from .avatar import Avatar, Posed
from .scene import Scene

CALIBRATION = Path(__file__).with_name("calibration.json")
BODY_POINTS = POSE_POINTS + 2 * HAND_POINTS

# The pose's eleven points on the face start from these places on the template.
_EYE = ((0.18, 7.28, 1.38), (0.31, 7.3, 1.41), (0.45, 7.28, 1.32))
_FACE_OF_POSE = (
    (0, 6.92, 1.68),
    *_EYE,
    *((-x, y, z) for x, y, z in _EYE),
    *((side * 0.75, 7.2, 0.55) for side in (1, -1)),
    *((side * 0.22, 6.62, 1.45) for side in (1, -1)),
)
_LIMBS = ("upperarm01", "lowerarm01", "wrist", "finger5-1", "finger2-1", "finger1-3")
_LEGS = ("upperleg01", "lowerleg01", "foot", "foot", "toe2-1")


@dataclass(frozen=True, eq=False)
class Landmarks:
    """In pixels, with depth as in a `Track`."""

    pose: np.ndarray  # (33, 3)
    hands: np.ndarray  # (2, 21, 3)
    face: np.ndarray  # (468, 3)


@cache
def _bones() -> tuple[np.ndarray, np.ndarray]:
    """The bone of each point after the pose's face, and whether the point is that bone's tip."""
    names = [f"{name}.{side}" for name in _LIMBS + _LEGS for side in "LR"]
    tips = [False] * len(names)
    for side in "LR":
        names += [f"wrist.{side}"]
        names += [f"finger{f}-{joint}.{side}" for f in range(1, 6) for joint in (1, 2, 3, 3)]
        tips += [False] + [False, False, False, True] * 5
    return np.array([template().bones[name] for name in names]), np.array(tips)


@cache
def _pose_vertices() -> list[int]:
    body = template().vertices[: template().groups["body"].max() + 1]
    return [int(np.linalg.norm(body - place, axis=1).argmin()) for place in _FACE_OF_POSE]


def anchors(avatar: Avatar, posed: Posed) -> tuple[np.ndarray, np.ndarray]:
    """The pose's and both hands' points in model space (75, 3), and the rotation of each."""
    bones, tips = _bones()
    lengths = (avatar.rig.tips - avatar.rig.joints)[bones] * tips[:, None]
    points = posed.joints[bones] + np.einsum("nij,nj->ni", posed.turns[bones], lengths)
    owners = np.concatenate([[template().bones["head"]] * len(_FACE_OF_POSE), bones])
    return np.vstack([posed.body[_pose_vertices()], points]), posed.turns[owners]


@cache
def _calibration() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    saved = json.loads(CALIBRATION.read_bytes())
    face = np.array(saved["face"])
    return np.array(saved["body"]), face[:, 0].astype(int), face[:, 1:]


def landmarks(avatar: Avatar, posed: Posed, scene: Scene, as_tracked: bool = False) -> Landmarks:
    """The rig's joints, or with `as_tracked` the places where the tracker tends to report them.

    A face has no joints, so its points are always the tracker's.
    """
    offsets, vertices, face_offsets = _calibration()
    points, turns = anchors(avatar, posed)
    if as_tracked:
        points = points + avatar.rig.scale * np.einsum("nij,nj->ni", turns, offsets)
    face = posed.body[vertices] + avatar.rig.scale * face_offsets @ turns[0].T
    seen = scene.project(np.vstack([points, face]), avatar.rig).astype(np.float32)
    seen[:, 2] *= scene.pixels(avatar.rig)
    pose, face = seen[:POSE_POINTS], seen[-FACE_POINTS:]
    hands = seen[POSE_POINTS:BODY_POINTS].reshape(2, HAND_POINTS, 3)
    pose[:, 2] -= pose[HIP, 2].mean()
    hands[..., 2] -= hands[:, :1, 2].copy()
    face[:, 2] -= face[:, 2].mean()
    return Landmarks(pose, hands, face)
