"""A left hand's joints, from the 21 angles of a handshape. Right hands are mirrored."""

from functools import cache

import cv2
import numpy as np
from scipy.optimize import least_squares

from .assets import region, template
from .handshapes import HANDSHAPES, Handshape

FINGER_BONES = tuple(f"finger{finger}-{joint}" for finger in range(1, 6) for joint in (1, 2, 3))
MIRROR = np.diag([-1.0, 1, 1])


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.sqrt(vector @ vector)


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`np.cross` for two single vectors, at a tenth of its overhead."""
    return a[[1, 2, 0]] * b[[2, 0, 1]] - a[[2, 0, 1]] * b[[1, 2, 0]]


def rotation(vector: np.ndarray) -> np.ndarray:
    """The rotation about `vector` by its length in radians."""
    return cv2.Rodrigues(np.asarray(vector, float))[0]


def swing(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The smallest rotation from one direction to another."""
    axis = cross(start, end)
    sine = np.sqrt(axis @ axis) + 1e-12
    return rotation(axis / sine * np.arctan2(sine, start @ end))


def frame(along: np.ndarray, facing: np.ndarray) -> np.ndarray:
    """A rotation whose y axis is `along` and whose z axis is nearest to `facing`."""
    y = unit(along)
    x = unit(cross(y, facing))
    return np.column_stack([x, y, cross(x, y)])


class Hand:
    """One body's left hand. Its own axes are x away from the thumb, y fingerward, z palmward."""

    def __init__(self, shape: np.ndarray) -> None:
        base = template()
        heads, tails = base.heads @ shape, base.tails @ shape
        bones = np.reshape([base.bones[f"{name}.L"] for name in FINGER_BONES], (5, 3))
        wrist = heads[base.bones["wrist.L"]]
        joints = np.concatenate([heads[bones], tails[bones[:, 2:]]], axis=1) - wrist
        along = joints[2, 0]
        self.axes = frame(along, cross(joints[4, 0] - joints[1, 0], along))
        self.centre = np.array([0, 0.65 * np.linalg.norm(along), 0])  # of the palm
        self._joints = joints @ self.axes
        self._bones = np.diff(self._joints, axis=1)
        self._unbend = [
            [frame(bone, cross(np.array([1.0, 0, 0]), bone)).T for bone in finger]
            for finger in self._bones[1:]
        ]
        nail = (region("fingernails") > 0.5) & (base.weight_of("finger1-3.L") > 0.5)
        pad = self._joints[0, 2] - (shape[nail].mean(axis=0) - wrist) @ self.axes
        self._thumb_hinge = frame(self._bones[0, 2], pad)[:, 0]

    def turns(self, angles: np.ndarray) -> np.ndarray:
        """Each finger bone's rotation from rest (5, 3, 3, 3), in the hand's own axes."""
        radians = np.radians(angles)
        turns = [self._thumb_turns(radians[:5])]
        for (spread, *bends), unbend in zip(radians[5:].reshape(4, 4), self._unbend, strict=True):
            aside = rotation(np.array([0, 0, spread]))
            turns.append(
                [
                    aside @ rotation(np.array([bend, 0, 0])) @ straight
                    for bend, straight in zip(np.cumsum(bends), unbend, strict=True)
                ]
            )
        return np.array(turns)

    def _thumb_turns(self, radians: np.ndarray) -> list[np.ndarray]:
        away, out, roll, first, second = radians
        aim = np.array([-np.sin(away) * np.cos(out), np.cos(away) * np.cos(out), np.sin(out)])
        root = rotation(aim * roll) @ swing(self._bones[0, 0], aim)
        straight = [swing(bone, self._bones[0, 0]) for bone in self._bones[0, 1:]]
        hinge = straight[1] @ self._thumb_hinge
        return [
            root,
            root @ rotation(hinge * first) @ straight[0],
            root @ rotation(hinge * (first + second)) @ straight[1],
        ]

    def landmarks(self, angles: np.ndarray) -> np.ndarray:
        """The wrist, joints and tips (21, 3) in MediaPipe's order and the hand's own axes."""
        steps = np.einsum("fjab,fjb->fja", self.turns(angles), self._bones)
        joints = np.concatenate([self._joints[:, :1], steps], axis=1).cumsum(axis=1)
        return np.vstack([np.zeros(3), joints.reshape(-1, 3)])


@cache
def _template_hand() -> Hand:
    return Hand(template().vertices)


@cache
def handshape_angles(name: str) -> np.ndarray:
    """A handshape as 21 angles, five for the thumb and four a finger, which blend linearly."""
    return shape_angles(HANDSHAPES[name])


def shape_angles(shape: Handshape, hand: Hand | None = None) -> np.ndarray:
    """The thumb reaches its place on `hand`, or else on the template's."""
    start, fingers = np.array(shape.thumb.angles, float), np.ravel(shape.fingers)
    if not shape.thumb.touches:
        return np.concatenate([start, fingers])
    hand = hand or _template_hand()
    anchor = hand.landmarks(np.concatenate([start, fingers]))[list(shape.thumb.touches)]
    goal = anchor.mean(axis=0) + np.multiply(shape.thumb.offset, [-0.1, 0.1, 0.1])

    def misses(thumb: np.ndarray) -> np.ndarray:
        tip = hand.landmarks(np.concatenate([thumb, fingers]))[4]
        return np.concatenate([tip - goal, 0.002 * (thumb - start)])

    limits = [-25, 0, -20, -10, -20], [70, 65, 55, 65, 80]
    return np.concatenate([least_squares(misses, start, bounds=limits, ftol=1e-3).x, fingers])
