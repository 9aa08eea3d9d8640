"""Following the main signer's body, whoever else is in view."""

import cv2
import numpy as np

from .landmarkers import Landmarkers
from .landmarks import NOSE, SHOULDER

_LONGEST_SIDE = 768  # the pose network sees 256 pixels; more only costs time
_LOOK_AROUND = 2.0  # seconds between searches for somebody more prominent
_NEARER = 1.2  # how much more prominent they must be


def body_size(pose: np.ndarray) -> np.ndarray:
    """The shoulder width of (..., 33, 2+) poses, also for a signer who turns sideways."""
    left, right = (pose[..., index, :2] for index in SHOULDER)
    neck = np.linalg.norm(pose[..., NOSE, :2] - (left + right) / 2, axis=-1)
    return np.maximum(np.linalg.norm(left - right, axis=-1), 1.35 * neck)


class SignerFollower:
    """Gives a pose a frame, and numbers the people that it has followed."""

    def __init__(self, tools: Landmarkers) -> None:
        self._tools = tools
        self._last: np.ndarray | None = None
        self._following = False
        self._since_search = 0.0
        self.person = 0

    def step(self, image: np.ndarray, elapsed: float) -> np.ndarray | None:
        """(33, 4): x, y, depth and visibility, or None with nobody in view."""
        shrink = int(np.ceil(max(image.shape[:2]) / _LONGEST_SIDE))
        if shrink > 1:
            image = cv2.resize(
                image, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA
            )
        self._since_search += elapsed
        if not self._following or self._since_search > _LOOK_AROUND:
            image = self._choose(image)
        found = self._tools.pose.find(image, elapsed)
        self._following = bool(found)
        if not found:
            return None
        if self._last is not None and not _same_place(found[0], self._last):
            self.person += 1
            self._since_search = _LOOK_AROUND
        self._last = found[0]
        return found[0] * (shrink, shrink, shrink, 1)

    def _choose(self, image: np.ndarray) -> np.ndarray:
        """Where the follower must start afresh, hide all heads but the main signer's from it."""
        self._since_search = 0
        width = image.shape[1]
        people = sorted(self._tools.people.find(image), key=lambda p: -_prominence(p, width))
        if self._following and self._last is not None:
            if not people or _same_place(people[0], self._last):
                return image
            if _prominence(people[0], width) < _NEARER * _prominence(self._last, width):
                return image
        if people or self._last is None:
            self._tools.pose.forget()
        image = image.copy()
        for other in people[1:]:
            if not _same_place(other, people[0]):
                x, y = other[NOSE, :2]
                cv2.circle(image, (int(x), int(y)), int(0.5 * body_size(other)), (128,) * 3, -1)
        return image


def _prominence(pose: np.ndarray, width: int) -> float:
    return float(body_size(pose) * (1 - 0.6 * abs(pose[NOSE, 0] / width - 0.5)))


def _same_place(a: np.ndarray, b: np.ndarray) -> bool:
    apart = np.linalg.norm((a - b)[SHOULDER, :2].mean(axis=0))
    return bool(apart < 0.6 * max(body_size(a), body_size(b)))


def main_signer_frames(pose: np.ndarray, person: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Which frames show the main signer: whoever is largest for a good while, or as large."""
    sizes = body_size(pose)
    present = np.isfinite(sizes)
    size, weight = {}, {}
    for number in np.unique(person[present]):
        own = present & (person == number)
        size[number] = np.median(sizes[own])
        weight[number] = size[number] * min(np.ptp(times[own]) + 0.01, 1.0)
    main = size[max(weight, key=lambda number: weight[number])]
    return present & np.isin(person, [n for n in size if 0.75 < size[n] / main < 1.5])
