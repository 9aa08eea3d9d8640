"""One frame's landmarks in PENet's square, where every signer has the same size and place."""

from dataclasses import dataclass

import numpy as np

from ..signing.interchange.openpose import FACE_68
from ..signing.keyframe import Crop
from ..signing.landmarks import EAR, ELBOW, EYE, LEFT, NOSE, RIGHT, SHOULDER, SIDES, WRIST
from ..signing.track import Track

FRAME = 256  # the side of the square, in pixels
UNIT = 96  # the usual shoulder width in it; the shoulders' midpoint is usually its centre
RAISED = 0.8  # a wrist less than this many shoulder widths below the shoulders may be signing
_WIDEST, _FARTHEST = 1.25, 0.3  # how far the square may grow, and move in shoulder widths
ARMS = np.array([SHOULDER, ELBOW, WRIST]).T

# The 68 face points that MediaPipe and POSE_KEYPOINT share. Pairs run right, then left.
JAW, NOSE_BRIDGE, NOSTRILS = slice(0, 17), slice(27, 31), slice(31, 36)
BROWS, EYES = (slice(17, 22), slice(22, 27)), (slice(36, 42), slice(42, 48))
LIPS, MOUTH = slice(48, 60), slice(60, 68)
_MIRRORED_FACE = [
    *range(16, -1, -1),
    *range(26, 16, -1),
    *range(27, 31),
    *range(35, 30, -1),
    *(45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40),
    *range(54, 47, -1),
    *range(59, 54, -1),
    *range(64, 59, -1),
    *range(67, 64, -1),
]


@dataclass(frozen=True, eq=False)
class Pose:
    """Complete landmarks, with no NaN. Depth is as in Track; 0 throughout means unknown."""

    arms: np.ndarray  # (2, 3, 3): shoulder, elbow and wrist of each side
    hands: np.ndarray  # (2, 21, 3)
    face: np.ndarray  # (68, 2)
    unit: float  # the signer's shoulder width, the same throughout a clip

    @classmethod
    def complete(cls, body: np.ndarray, hands: np.ndarray, face: np.ndarray, unit: float) -> "Pose":
        """From one frame of a Track whose shoulders are known; what is missing is at rest."""
        arms, hands = body[ARMS].astype(np.float32), hands.astype(np.float32)
        arms[..., 2] = np.nan_to_num(arms[..., 2])
        for side in SIDES:
            shoulder, elbow, wrist = arms[side]  # views
            known = np.isfinite(hands[side, :, :2]).all()
            if known:
                wrist[:2] = hands[side, 0, :2]
            if np.isnan(elbow).any():
                elbow[:2] = shoulder[:2] + np.array([0.15 - 0.3 * side, 0.8]) * unit
            if np.isnan(wrist).any():
                wrist[:2] = elbow[:2] + np.array([0, 0.75]) * unit
            if not known:
                hands[side] = _resting_hand(elbow[:2], wrist[:2], side, unit)
        points = face[list(FACE_68), :2]
        points = points if np.isfinite(points).all() else _resting_face(body, unit)
        return cls(arms, np.nan_to_num(hands), points.astype(np.float32), unit)

    def moved(self, matrix: np.ndarray) -> "Pose":
        """Under a 2x3 similarity. One that mirrors also exchanges left and right."""
        determinant = np.linalg.det(matrix[:, :2])
        scale = float(np.sqrt(abs(determinant)))
        linear = np.diag([1, 1, scale])
        linear[:2, :2] = matrix[:, :2]
        shift = np.append(matrix[:, 2], 0)
        arms, hands = (points @ linear.T + shift for points in (self.arms, self.hands))
        face = self.face @ matrix[:, :2].T + matrix[:, 2]
        if determinant < 0:
            return Pose(arms[::-1], hands[::-1], face[_MIRRORED_FACE], self.unit * scale)
        return Pose(arms, hands, face, self.unit * scale)


def signer_square(track: Track) -> Crop:
    """The part of the video that PENet's square shows. One square serves the whole clip.

    It moves and grows, within limits, by as little as keeps the raised hands inside.
    """
    centre = np.nanmedian(track.pose[:, list(SHOULDER), :2].mean(axis=1), axis=0)
    unit, side = track.shoulder_width, FRAME / UNIT
    hands = (track.hands[..., :2] - centre) / unit
    points = np.vstack([hands[hands[:, :, 0, 1] < RAISED].reshape(-1, 2), [(0, -1.1), (0, 0.5)]])
    low, high = np.nanmin(points, axis=0) - 0.06, np.nanmax(points, axis=0) + 0.06
    side = float(np.clip((high - low).max(), side, side * _WIDEST))
    shift = np.maximum(np.minimum(0, low + side / 2), high - side / 2).clip(-_FARTHEST, _FARTHEST)
    return Crop.around(centre + shift * unit, side * unit)


def into_square(points: np.ndarray, square: Crop) -> np.ndarray:
    return ((points - (square.x, square.y, 0)) * (FRAME / square.side)).astype(np.float32)


def _resting_hand(elbow: np.ndarray, wrist: np.ndarray, side: int, unit: float) -> np.ndarray:
    """A loose hand that continues the forearm, seen from its back."""
    angle = np.arctan2(*(wrist - elbow)[::-1])
    along = np.array([np.cos(angle), np.sin(angle)])
    to_thumb = np.array([-along[1], along[0]]) * (1 if side == LEFT else -1)
    joints = [(0.0, 0.0), (0.07, 0.06), (0.16, 0.1), (0.23, 0.11), (0.29, 0.1)]
    for across, length in ((0.07, 0.95), (0.02, 1.0), (-0.03, 0.96), (-0.075, 0.86)):
        joints += [(length * reach, across) for reach in (0.27, 0.37, 0.42, 0.45)]
    flat = wrist + unit * np.array(joints) @ np.stack([along, to_thumb])
    return np.pad(flat, ((0, 0), (0, 1)))


def _resting_face(body: np.ndarray, unit: float) -> np.ndarray:
    """A neutral face at the pose's eyes, or failing those above its shoulders."""
    right, left = body[[EYE[RIGHT], EYE[LEFT]], :2]
    if np.isfinite([right, left]).all():
        centre, angle = (right + left) / 2, np.arctan2(*(left - right)[::-1])
    else:
        centre, angle = body[list(SHOULDER), :2].mean(axis=0) - (0, 0.65 * unit), 0.0
    ears = body[list(EAR), :2].mean(axis=0)
    turn = np.clip(np.nan_to_num(body[NOSE, 0] - ears[0]) / unit, -0.08, 0.08)

    def arc(
        x: float, y: float, wide: float, high: float, count: int, span: float = 1
    ) -> np.ndarray:
        steps = np.linspace(0, span * np.pi, count, endpoint=span == 1)
        return np.stack([x - wide * np.cos(steps), y - high * np.sin(steps)], axis=1)

    points = np.concatenate(
        [
            arc(-turn, 0, 0.215, -0.33, 17),
            *(arc(x, -0.045, 0.065, 0.02, 5) for x in (-0.1, 0.1)),
            np.stack([np.zeros(4), np.linspace(-0.01, 0.1, 4)], axis=1),
            arc(0, 0.13, 0.045, -0.012, 5),
            *(arc(x, 0, 0.038, 0.014, 6, 2) for x in (-0.09, 0.09)),
            arc(0, 0.205, 0.072, 0.025, 12, 2),
            arc(0, 0.205, 0.062, 0.001, 8, 2),
        ]
    )
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return centre + unit * points @ rotation
