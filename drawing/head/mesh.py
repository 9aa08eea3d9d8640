"""The face's landmarks in the head's own frame, mended where a hand hides them or they are lost.

The frame is in centimetres of an average head: x runs to the picture's right and y down the
face, from between the eyes. So one set of measures serves every signer, size and tilt.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from ...signing.keyframe import KeyFrame
from ...signing.landmarks import EAR, EYE, FACE_POINTS, MOUTH, NOSE
from ...signing.masks_survey import Survey, probe
from ..curves import through
from ..pen import area, rim, wrapped

# An average face at rest, with the proportions of MediaPipe's canonical face model. Each row: a
# landmark on the picture's left, its twin, and millimetres aside, downwards and forwards.
# fmt: off
_RIM = (
    (10, 10, 0, -57, 45), (109, 338, 19, -56, 43), (67, 297, 35, -54, 37), (103, 332, 51, -49, 27),
    (54, 284, 63, -40, 14), (21, 251, 71, -28, 1), (162, 389, 75, -15, -10),
    (127, 356, 77, 2, -20), (234, 454, 77, 19, -24), (93, 323, 75, 36, -24),
    (132, 361, 73, 55, -22), (58, 288, 67, 74, -17), (172, 397, 59, 88, -6), (136, 365, 51, 98, 7),
    (150, 379, 41, 106, 19), (149, 378, 32, 111, 28), (176, 400, 23, 116, 36),
    (148, 377, 13, 119, 41), (152, 152, 0, 120, 43),
    (116, 345, 65, 17, 17), (123, 352, 63, 31, 19), (192, 416, 54, 66, 21),
    (170, 395, 33, 103, 34), (68, 298, 56, -31, 27),
)
_FEATURES = (
    (33, 263, 45, 0, 32), (161, 388, 40, -3, 35), (159, 386, 32, -5, 39), (157, 384, 23, -3, 38),
    (133, 362, 18, 1, 38), (154, 381, 23, 2, 37), (145, 374, 32, 4, 38), (163, 390, 40, 2, 34),
    (70, 300, 57, -16, 28), (63, 293, 50, -22, 38), (105, 334, 40, -25, 45),
    (66, 296, 28, -25, 50), (107, 336, 14, -24, 53), (46, 276, 53, -13, 34),
    (53, 283, 46, -17, 40), (52, 282, 37, -19, 46), (65, 295, 26, -19, 49), (55, 285, 12, -15, 51),
    (6, 6, 0, 1, 58), (4, 4, 0, 31, 76), (1, 1, 0, 37, 75), (2, 2, 0, 47, 61),
    (193, 417, 8, -6, 49), (174, 399, 9, 14, 58), (49, 279, 17, 32, 56), (129, 358, 18, 36, 49),
    (98, 327, 14, 43, 52), (60, 290, 7, 42, 58), (97, 326, 6, 46, 59), (205, 425, 38, 41, 41),
    (61, 291, 25, 68, 43), (40, 270, 19, 64, 50), (37, 267, 7, 60, 59), (0, 0, 0, 61, 60),
    (78, 308, 22, 68, 40), (80, 310, 15, 68, 46), (82, 312, 5, 68, 51), (13, 13, 0, 68, 52),
    (88, 318, 15, 68, 47), (87, 317, 6, 68, 53), (14, 14, 0, 68, 54),
    (91, 321, 18, 73, 48), (84, 314, 7, 77, 54), (17, 17, 0, 78, 55),
)
# fmt: on
# Where the pose model puts the nose, then the left and right eye, ear and corner of the mouth.
_POSE = np.array(
    [(0, 3.2, -7.2)]
    + [
        (s * x, y, z)
        for x, y, z in ((3.3, 0, -3.6), (7.4, 1.4, 2.5), (2.4, 6.6, -4.4))
        for s in (1, -1)
    ]
)


def _average_face() -> tuple[np.ndarray, np.ndarray]:
    points, twins = np.full((FACE_POINTS, 3), np.nan), np.arange(FACE_POINTS)
    for left, right, x, y, z in _RIM + _FEATURES:
        points[left], points[right] = (-x / 10, y / 10, -z / 10), (x / 10, y / 10, -z / 10)
        twins[left], twins[right] = right, left
    return points, twins


AVERAGE, _TWINS = _average_face()
WIDEST_TURN = 0.6  # radians
_TAPER = 0.025  # the share of its width that the jaw loses at the chin
# How far a turned face stands out from its hull: forehead, brow, eye, cheek, mouth, chin and tip.
_RELIEF = (0, 0.34, 0, 0.34, 0.18, 0.28, 0)
_RECEDING = 0.18  # the slope by which a chin is set back and up, since in line it would jut
_KNOWN = np.isfinite(AVERAGE[:, 0])


@dataclass(frozen=True, eq=False)
class Face:
    origin: np.ndarray  # (2,) on the canvas
    axes: np.ndarray  # (2, 2) a centimetre along x and along y, on the canvas
    turn: np.ndarray  # (3, 3) yaw and pitch
    shape: np.ndarray  # (468, 3) as if it faced the camera; NaN for landmarks that are not used
    measured: bool  # False for the average face, placed by the pose
    trust: np.ndarray | float = 0.0  # (468, 1) from 0 for a landmark under a hand, to 1
    turned_from: "Face | None" = None  # if it is drawn from another side than it was filmed

    @property
    def filmed(self) -> "Face":
        """The face that lies on the picture. Whatever is read from pixels is read on that."""
        return self.turned_from or self

    @property
    def centimetre(self) -> float:
        return float(np.linalg.norm(self.axes[0]))

    @property
    def yaw(self) -> float:
        """The sine of the turn toward the picture's right."""
        return float(-self.turn[0, 2])

    @property
    def bearing(self) -> np.ndarray:
        """About its yaw, pitch and half its tilt, since a tilt moves only hair that hangs."""
        return np.r_[self.turn[:2, 2], 0.5 * self.axes[0, 1] / self.centimetre]

    @property
    def far(self) -> int:
        """The side of the picture on which the face turns away."""
        return 1 if self.yaw > 0 else -1

    @property
    def aside(self) -> float:
        """From 0 for a face that is drawn as a front view, to 1 for a three-quarter view."""
        return float(np.interp(abs(self.yaw), (0.2, 0.42), (0, 1)))

    def shows_side(self, side: int) -> bool:
        """Whether that side of the head is in view, so that its ear lies on it, not behind it."""
        return side * self.yaw < -0.2

    def place(self, *points: tuple[float, float, float] | np.ndarray) -> np.ndarray:
        """Where points of a head that faces the camera (z away from it) appear on this one."""
        return (np.vstack(points) @ self.turn.T)[:, :2]

    def marks(self, side: int, *indices: int) -> np.ndarray:
        """Landmarks of the picture's left half (side -1), or their twins (side 1)."""
        return self.place(self.shape[_TWINS[list(indices)] if side > 0 else list(indices)])

    def across(self, *indices: int) -> np.ndarray:
        """Landmarks from the left to the middle, and on through their twins."""
        twins = [index for index in indices[::-1] if _TWINS[index] != index]
        return np.vstack([self.marks(-1, *indices), self.marks(1, *twins)])

    def evened(self, share: float) -> np.ndarray:
        """The shape, that share of the way to one with like halves and average depths."""
        even = (self.shape + self.shape[_TWINS] * (-1, 1, 1)) / 2
        even[:, 2] = AVERAGE[:, 2] + _RECEDING * np.clip(AVERAGE[:, 1] - 5, 0, None)
        even[:, 1] -= _RECEDING * np.clip(AVERAGE[:, 1] - 9, 0, None)
        return self.shape + share * (even - self.shape)

    def as_filmed(self, points: np.ndarray, depth: float) -> np.ndarray:
        """Where points that lie at some depth in the head appear on the filmed face."""
        flat = (points - depth * self.turn[:2, 2]) @ np.linalg.inv(self.turn[:2, :2]).T
        return self.filmed.place(np.column_stack([flat, np.full(len(flat), depth)]))

    def to_canvas(self, points: np.ndarray) -> np.ndarray:
        return self.origin + points @ self.axes

    def from_canvas(self, points: np.ndarray) -> np.ndarray:
        return (points - self.origin) @ np.linalg.inv(self.axes)

    @cached_property
    def outline(self) -> np.ndarray:
        """From chin to forehead, as seen: a turned face ends at its far cheek."""
        corners = wrapped(self.across(*(row[0] for row in _RIM)))
        return through(rim(corners, 2.0)[:-1], closed=True, samples=10)

    @cached_property
    def drawn_outline(self) -> np.ndarray:
        """The mesh rounds every jaw, and a line broadens it, so it is tapered toward the chin."""
        chin, lobe = self.marks(1, 152)[0], self.across(93)[:, 1].mean()
        down = np.clip((self.outline[:, 1] - lobe) / max(chin[1] - lobe, 1), 0, 1)
        raised = np.clip(self.turn[1, 2], 0, 0.25)  # from below, a jaw looks rounder still
        narrowing = 0.015 + (_TAPER + 0.3 * raised) * down**1.5
        x, y = self.outline.T
        levels = self.marks(self.far, 105, 33, 123, 61, 176, 152)[:, 1]
        levels = np.sort(np.r_[levels[0] - 3, levels])
        relief = gaussian_filter1d(np.interp(y, levels, _RELIEF), 3, mode="wrap")
        relief *= self.aside * self.far * np.clip(self.far * (x - chin[0]), 0, 1)
        return np.column_stack([x - (x - chin[0]) * narrowing + relief, y])

    def edges(self, level: float) -> np.ndarray:
        """(2, 2): the drawn outline's left and right point at that level."""
        cut = area(self.drawn_outline).intersection(shapely.box(-30, level, 30, level + 0.02))
        return np.array([(cut.bounds[0], level), (cut.bounds[2], level)])


def fit_face(key: KeyFrame, seen: Survey) -> Face:
    mesh = key.face.astype(float)
    if not np.isfinite(mesh).all() or np.ptp(mesh[:, 1]) < 0.1 * seen.unit:
        return _from_pose(key, seen.unit)
    clear = probe(seen.clear, mesh[:, :2])
    weights = 0.15 + clear[_KNOWN]
    centres = [np.average(p[_KNOWN], axis=0, weights=weights) for p in (mesh, AVERAGE)]
    found, usual = mesh - centres[0], AVERAGE - centres[1]
    rotation = Rotation.align_vectors(found[_KNOWN], usual[_KNOWN], weights)[0].as_matrix()
    frontal = found @ rotation
    scale = np.sqrt((frontal[_KNOWN, :2] ** 2).sum() / (usual[_KNOWN, :2] ** 2).sum())
    own = frontal / scale - usual

    # A hand drags the landmarks under it. They follow their twins, or else the average face.
    gaps = np.linalg.norm(AVERAGE[_KNOWN, None, :2] - AVERAGE[_KNOWN, :2], axis=2)
    nearby = np.exp(-((gaps / 2.0) ** 2))
    trust = np.zeros((FACE_POINTS, 1))
    trust[_KNOWN, 0] = (nearby @ clear[_KNOWN] / nearby.sum(axis=1)) ** 2
    mirrored = own[_TWINS] * (-1, 1, 1)
    guess = trust[_TWINS] * mirrored + (1 - trust[_TWINS]) * 0.3 * (own + mirrored)
    shape = AVERAGE + trust * own + (1 - trust) * guess
    origin = centres[0] - scale * rotation @ centres[1]
    return replace(_upright(origin[:2], scale, rotation, shape, True), trust=trust)


def _from_pose(key: KeyFrame, unit: float) -> Face:
    """The turn at which the average face best matches the pose's eyes, ears, nose and mouth."""
    found = key.pose[[NOSE, *EYE, *EAR, *MOUTH], :2] @ (1, 1j)
    angles = [(pitch, yaw) for pitch in np.linspace(-0.2, 0.2, 5) for yaw in np.linspace(-1, 1, 21)]
    turns = Rotation.from_euler("xy", angles).as_matrix()
    views = (_POSE @ turns.swapaxes(1, 2))[..., :2] @ (1, 1j)
    centred = views - views.mean(axis=1, keepdims=True)
    factors = centred.conj() @ found / (np.abs(centred) ** 2).sum(axis=1)
    best = int(np.abs(factors[:, None] * centred + found.mean() - found).sum(axis=1).argmin())
    scale = float(np.clip(1.08 * abs(factors[best]), unit / 38, unit / 27))
    roll = float(np.clip(np.angle(factors[best]), -0.6, 0.6))
    origin = found.mean() - scale * np.exp(1j * roll) * views[best].mean()
    rotation = Rotation.from_euler("z", roll).as_matrix() @ turns[best]
    return _upright(np.array([origin.real, origin.imag]), scale, rotation, AVERAGE, False)


def _upright(
    origin: np.ndarray, scale: float, rotation: np.ndarray, shape: np.ndarray, measured: bool
) -> Face:
    """Split the tilt within the picture off the head's rotation."""
    roll = Rotation.from_euler("z", np.arctan2(-rotation[0, 1], rotation[1, 1])).as_matrix()
    turn, axes = roll.T @ rotation, scale * roll[:2, :2].T
    # The features are made for views up to three-quarters, so a profile is turned back to that.
    yaw = np.arcsin(np.clip(-turn[0, 2], -1, 1))
    eased = Rotation.from_euler("y", yaw - np.clip(yaw, -WIDEST_TURN, WIDEST_TURN)).as_matrix()
    nose = np.array([0, 3, -5.0])  # it stays in place, since signs are made relative to it
    origin = origin + (turn @ nose - eased @ turn @ nose)[:2] @ axes
    return Face(origin, axes, eased @ turn, shape, measured)
