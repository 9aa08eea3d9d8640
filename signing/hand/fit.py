"""The anatomically possible hand that lies closest to 21 landmarks.

Landmarks are good across the picture and poor in depth; joint limits, and knowing which hand it
is, settle what they leave open.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import OptimizeResult, least_squares
from scipy.spatial.transform import Rotation

from ..landmarks import LEFT, PALM
from .model import (
    CHAINS,
    FLEX,
    FROM_WRIST,
    PARAMETERS,
    PROPORTIONS,
    SPREAD,
    THUMB_ROLL,
    THUMB_SPREAD,
    hand_model,
)

PALM_LENGTH = 0.3  # in shoulder widths, for a hand a little in front of the body
_ACROSS, _DEEP = 0.04, 0.16  # the landmarks' expected error, in palm lengths
_FOLLOW = 0.7  # how far the fitted joints then move to the landmarks

# For each parameter: lowest, highest, usual, and the deviation from the usual that costs 1.
LIMITS = np.zeros((PARAMETERS, 4))
LIMITS[FLEX] = [(-0.7, 0.9, 0.1, 0.7), (-0.3, 1.1, 0.3, 0.7), (-0.5, 1.4, 0.2, 0.8)] + 4 * [
    (-0.35, 1.6, 0.5, 1.5),
    (-0.05, 1.95, 0.6, 2.0),
    (-0.1, 1.4, 0.3, 1.5),
]
LIMITS[SPREAD] = [
    (-0.8, 0.8, 0, 0.5),
    (-0.35, 0.45, 0.03, 0.25),
    (-0.35, 0.3, 0, 0.2),
    (-0.4, 0.2, -0.03, 0.2),
    (-0.7, 0.25, -0.08, 0.3),
]
LIMITS[THUMB_ROLL] = (-0.8, 0.8, 0, 0.25)
LIMITS[THUMB_SPREAD] = (-0.4, 0.4, 0, 0.15)
LIMITS[PROPORTIONS] = [(-0.4, 0.5, usual, 0.06) for usual in (0, 0.18, 0.03, -0.08, 0.02)]
TRUST = np.ones(21)
TRUST[[0, 1]], TRUST[CHAINS[:, 3]] = (0.7, 0.3), 1.3  # the thumb's base is placed by convention
# MediaPipe puts the wrist a little up the hand from its joint, and the palm's outer edge a
# little toward the thumb.
OFFSETS = np.zeros((21, 3))
OFFSETS[0, 1], OFFSETS[[0, 13, 17], 0] = 0.05, (0.025, 0.015, 0.035)


@dataclass(frozen=True, eq=False)
class HandFit:
    parameters: np.ndarray
    rotation: np.ndarray  # (3, 3), model to picture; a reflection for a left hand
    unit: float
    joints: np.ndarray  # (21, 3) in picture coordinates

    def skin(self, elbow: np.ndarray) -> np.ndarray:
        """The mesh's vertices. The wrist bends toward `elbow`, a point in the picture."""
        model = hand_model()
        forearm = model.forearm
        if np.isfinite(elbow).all():
            across = (elbow - self.joints[0, :2]) / (2.6 * self.unit)  # a forearm's length
            toward = np.r_[across, np.sqrt(max(1 - across @ across, 0))]
            forearm = toward / np.linalg.norm(toward) @ self.rotation
        joints = (self.joints - self.joints[0]) @ self.rotation / self.unit
        vertices = model.skin(joints, model.skeleton(self.parameters[None])[1][0], forearm)
        return self.joints[0] + self.unit * vertices @ self.rotation.T


def fit_hand(
    landmarks: np.ndarray, side: int, shoulder_width: float, true_depth: bool = False
) -> HandFit:
    """`true_depth` is for landmarks of the handshape network, whose depth can be trusted."""
    problem = Problem(landmarks, side, palm_length(landmarks, shoulder_width), true_depth)
    return problem.fit(problem.likeliest())


def palm_length(landmarks: np.ndarray, shoulder_width: float) -> float:
    """Between what the landmarks say and what is usual for the body."""
    palm = np.linalg.norm(landmarks[PALM[1:],] - landmarks[0], axis=1).mean()
    return float(np.sqrt(max(palm, 0.1 * shoulder_width) * PALM_LENGTH * shoulder_width))


def _likely(x: np.ndarray, joints: np.ndarray) -> np.ndarray:
    return np.hstack([_strain(x[:, :PARAMETERS], joints), x[:, -1:] / 0.15])


class Problem:
    """Unknowns are the model's parameters, then a turn, a shift and the logarithm of a scale."""

    def __init__(self, landmarks: np.ndarray, side: int, unit: float, true_depth: bool) -> None:
        self.mirror = np.array([-1.0 if side == LEFT else 1.0, 1, 1])
        self.origin, self.unit = landmarks[0].astype(float), unit
        self.target = (landmarks - self.origin) * self.mirror / unit
        self.has_depth = bool(np.ptp(self.target[:, 2]))  # some sources give none
        deep = _ACROSS if true_depth else _DEEP
        self.sigma = np.array([_ACROSS, _ACROSS, deep if self.has_depth else 1e3]) / TRUST[:, None]
        palm, rest = self.target[PALM,], hand_model().joints[PALM,]
        self.facing = Rotation.align_vectors(
            palm - palm.mean(axis=0) + 1e-6 * rest, rest - rest.mean(axis=0)
        )[0]

    def likeliest(self) -> np.ndarray:
        usual = LIMITS[:, 2].copy()
        usual[3:15] = _bends(self.target).ravel()
        return self.solve(np.r_[usual, np.zeros(7)], _likely).x

    def place(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        turns = (Rotation.from_rotvec(x[:, -7:-4]) * self.facing).as_matrix()
        joints = hand_model().skeleton(x[:, :PARAMETERS])[0]
        scaled = np.exp(x[:, -1:, None]) * (joints + OFFSETS)
        return joints, scaled @ turns.swapaxes(1, 2) + x[:, None, -4:-1]

    def solve(
        self, start: np.ndarray, prior: Callable[[np.ndarray, np.ndarray], np.ndarray]
    ) -> OptimizeResult:
        def residuals(x: np.ndarray) -> np.ndarray:
            joints, placed = self.place(x)
            errors = ((placed - self.target) / self.sigma).reshape(len(x), -1)
            return np.hstack([errors, prior(x, joints)])

        def jacobian(x: np.ndarray) -> np.ndarray:
            rows = residuals(x + 1e-5 * np.eye(len(x) + 1, len(x), -1))
            return (rows[1:] - rows[0]).T / 1e-5

        return least_squares(
            lambda x: residuals(x[None])[0], start, jacobian, method="lm", ftol=2e-3, max_nfev=25
        )

    def fit(self, x: np.ndarray) -> HandFit:
        joints = self.place(x[None])[1][0]
        off = (self.target - joints)[:, :2]
        rotation = (Rotation.from_rotvec(x[-7:-4]) * self.facing).as_matrix()
        joints -= np.exp(x[-1]) * OFFSETS @ rotation.T
        joints[:, :2] += _FOLLOW * np.minimum(TRUST, 1)[:, None] ** 2 * off
        if self.has_depth and rotation[2, 2] < -0.5:  # the palm faces the viewer
            joints[2:5, 2] -= np.array([0.4, 1, 1]) * _thumb_lift(self.target, joints)
        return HandFit(
            parameters=x[:PARAMETERS],
            rotation=self.mirror[:, None] * rotation,
            unit=self.unit * float(np.exp(x[-1])),
            joints=self.origin + self.unit * joints * self.mirror,
        )


def _thumb_lift(landmarks: np.ndarray, joints: np.ndarray) -> float:
    """How much nearer the fitted thumb must come to lie over the fingers that it crosses.

    A thumb over the fingers and a thumb under them are different handshapes, and so close in depth
    that the fit can take either. The landmarks decide; in a near tie it lies outside the fist.
    """
    gaps = landmarks[None, 6:] - landmarks[3:5, None]
    crosses = np.linalg.norm(gaps[..., :2], axis=-1) < 0.16
    if not crosses.any() or gaps[..., 2][crosses].min() < -0.12:
        return 0.0
    return float(max((joints[3:5, None, 2] - joints[None, 6:, 2])[crosses].max() + 0.19, 0))


def _bends(landmarks: np.ndarray) -> np.ndarray:
    """(4, 3): the angle at each joint of the four fingers, as the landmarks give it."""
    bones = np.diff(landmarks[FROM_WRIST], axis=1)
    bones /= np.linalg.norm(bones, axis=-1, keepdims=True) + 1e-9
    return np.minimum(np.arccos(np.clip((bones[:, 1:] * bones[:, :-1]).sum(axis=-1), -1, 1)), 1.4)


def _strain(parameters: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """Residuals that grow as a hand becomes unlikely, and steeply as it becomes impossible."""
    low, high, usual, deviation = LIMITS.T
    fingers = parameters[:, FLEX].reshape(-1, 5, 3)[:, 1:]
    neighbours = np.linalg.norm(joints[:, CHAINS[1:4, 1:]] - joints[:, CHAINS[2:, 1:]], axis=-1)
    thumb = np.linalg.norm(joints[:, 3:5, None] - joints[:, None, 5:], axis=-1).min(axis=2)
    return np.hstack(
        [
            (parameters - usual) / deviation,
            (parameters - np.clip(parameters, low, high)) / 0.04,
            (fingers[..., 2] - 0.6 * fingers[..., 1]) / 0.2,  # one tendon bends both joints
            np.diff(fingers[..., 0], axis=1) / 0.7,
            parameters[:, SPREAD][:, 1:] * fingers[..., 0] / 0.2,  # bent fingers cannot spread
            np.maximum(0.16 - neighbours, 0).reshape(len(joints), -1) / 0.025,
            np.maximum(0.17 - thumb, 0) / 0.03,
        ]
    )
