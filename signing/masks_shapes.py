"""Where the landmarks alone expect each part of the signer, before any pixel is consulted."""

from collections.abc import Sequence

import cv2
import numpy as np

from .keyframe import KeyFrame
from .landmarks import EAR, ELBOW, EYE, FINGERS, HIP, INDEX, MOUTH, NOSE, PINKY, SHOULDER, WRIST
from .signer import body_size


def body_unit(key: KeyFrame) -> float:
    """A shoulder width on the canvas, also for a signer who is turned."""
    return max(float(body_size(key.pose)), 16.0)


def fill(shape: tuple[int, ...], *polygons: np.ndarray) -> np.ndarray:
    """A boolean picture of the union of the polygons."""
    mask = np.zeros(shape[:2], np.uint8)
    for polygon in polygons:
        corners = np.round((np.clip(polygon[:, :2], -1e5, 1e5) - 0.5) * 16).astype(np.int32)
        cv2.fillPoly(mask, [corners], 1, shift=4)
    return mask.view(bool)


def hull(points: np.ndarray) -> np.ndarray:
    return cv2.convexHull(np.ascontiguousarray(points[:, :2], np.float32))[:, 0].astype(float)


def ring(centre: np.ndarray, radius: float, count: int = 20) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return centre[:2] + radius * np.column_stack([np.cos(angles), np.sin(angles)])


def capsules(joints: np.ndarray, radii: Sequence[float] | np.ndarray) -> list[np.ndarray]:
    """One tapered, round-ended polygon for each bone of a chain."""
    rings = [ring(joint, radius) for joint, radius in zip(joints, radii, strict=True)]
    return [hull(np.vstack(rings[i : i + 2])) for i in range(len(rings) - 1)]


def has_hand(key: KeyFrame, side: int) -> bool:
    return bool(np.isfinite(key.hands[side]).all())


def arm_joints(key: KeyFrame, side: int) -> np.ndarray:
    """Shoulder, elbow and wrist, (3, 2). The hand model knows the wrist better than the pose."""
    joints = key.pose[[SHOULDER[side], ELBOW[side], WRIST[side]], :2].astype(float)
    if has_hand(key, side):
        joints[2] = key.hands[side, 0, :2]
    for joint in (1, 2):  # a joint that is missing hangs below the one before
        if not np.isfinite(joints[joint]).all():
            joints[joint] = joints[joint - 1] + np.array([0, 0.85 * body_unit(key)])
    return joints


def hand_length(key: KeyFrame, side: int) -> float:
    """From wrist to middle knuckle, as it would look if the palm faced the camera."""
    hand = key.hands[side]
    spans = np.linalg.norm(hand[[0, 0, 0, 5]] - hand[[5, 9, 17, 17]], axis=1)
    length = float(np.mean(spans / (1.0, 0.98, 0.87, 0.65)))
    return float(np.clip(length, 0.22 * body_unit(key), 0.5 * body_unit(key)))


def hand_shapes(key: KeyFrame, side: int) -> list[np.ndarray]:
    """Palm and fingers; a mitten from the pose where the hand was not tracked."""
    if not has_hand(key, side):
        wrist = key.pose[WRIST[side], :2]
        reach = key.pose[[INDEX[side], PINKY[side]], :2].mean(axis=0) - wrist
        reach = np.nan_to_num(reach)
        radii = np.array([0.075, 0.11]) * body_unit(key)
        return capsules(np.array([wrist + 0.2 * reach, wrist + 1.2 * reach]), radii)
    hand, length = key.hands[side, :, :2], hand_length(key, side)
    pads = {0: 0.22, 1: 0.18, 5: 0.13, 9: 0.13, 13: 0.13, 17: 0.13}
    palm = [ring(hand[i], radius * length) for i, radius in pads.items()]
    palm[0] = palm[0] + 0.06 * (hand[9] - hand[0])
    shapes = [hull(np.vstack(palm)), hand[[1, 2, 3, 5]] * 0.8 + 0.2 * hand[[1, 2, 2, 5]]]
    for name, finger in FINGERS.items():
        radii = {"thumb": (0.18, 0.145, 0.115, 0.095), "little": (0.11, 0.095, 0.085, 0.075)}
        widths = np.array(radii.get(name, (0.12, 0.11, 0.095, 0.085))) * length
        shapes += capsules(hand[list(finger)], widths)
    return shapes


def face_shape(key: KeyFrame) -> np.ndarray:
    """The face's outline; an oval from the pose where there is no mesh."""
    if np.isfinite(key.face).all():
        return hull(key.face)
    ears = key.pose[list(EAR), :2]
    radius = max(float(np.linalg.norm(ears[0] - ears[1])) / 2, 0.17 * body_unit(key))
    centre = (ears.mean(axis=0) + key.pose[NOSE, :2]) / 2
    return centre + ring(np.zeros(2), radius) * (0.95, 1.25)


def cheeks(key: KeyFrame) -> np.ndarray:
    """A polygon across nose and cheeks: the skin that hair, beard and glasses least often cover."""
    if np.isfinite(key.face).all():
        return key.face[[117, 101, 197, 330, 346, 411, 425, 4, 205, 187], :2]
    eyes, mouth = key.pose[list(EYE), :2], key.pose[list(MOUTH), :2].mean(axis=0)
    wide, down = eyes + 0.15 * (eyes - eyes[::-1]), mouth - eyes.mean(axis=0)
    return np.vstack([wide + 0.3 * down, wide[::-1] + 0.7 * down])


def body_axes(key: KeyFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The point between the shoulders, the span between them, and a unit down the spine."""
    left, right = key.pose[list(SHOULDER), :2].astype(float)
    centre, across = (left + right) / 2, left - right if left[0] >= right[0] else right - left
    lean = -0.3 * across[1] / body_unit(key)  # a shrug tilts the shoulders more than the spine
    spine = key.pose[list(HIP), :2].mean(axis=0) - centre
    if key.visibility[list(HIP)].min() > 0.5 and spine[1] > body_unit(key):
        lean = float(np.clip(spine[0] / spine[1], -0.3, 0.3))
    return centre, across, np.array([lean, 1]) / np.hypot(lean, 1) * body_unit(key)
