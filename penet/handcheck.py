"""Does a generated hand show the handshape of its pose? The hand tracker reads it back."""

import cv2
import numpy as np

from ..signing.errors import SignSketchError
from ..signing.keyframe import Crop
from ..signing.landmarkers import landmarkers
from ..signing.landmarks import FINGERTIPS, SIDE_NAMES, SIDES
from .performance import Performance, frame_list
from .pose import FRAME
from .skeleton_hand import palm_length

_VIEWS, _PATCH = (1.1, 0.8), 256  # shoulder widths, and the pixels that the tracker sees them at
TOLERANCE = 0.45  # palm lengths; bending one finger moves its tip by about twice this


def shape_error(found: np.ndarray, wanted: np.ndarray, unit: float) -> float:
    """The farthest fingertip from its place, in palm lengths, with the hands laid together."""
    apart = found[:, :2] - wanted[:, :2]
    apart -= np.median(apart, axis=0)
    return float(np.linalg.norm(apart[list(FINGERTIPS)], axis=1).max()) / palm_length(wanted, unit)


def read_hand(image: np.ndarray, wanted: np.ndarray, unit: float) -> float:
    """The `shape_error` of the hand that a FRAME-square image shows there, or NaN for none."""
    centre, errors = wanted[:, :2].mean(axis=0), []
    for view in _VIEWS:
        crop = Crop.around(centre, view * unit)
        with landmarkers() as tools:
            hands = tools.any_hands.find(crop.cut(image, _PATCH))
        for hand in hands:
            found = hand[:, :2] * (crop.side / _PATCH) + (crop.x, crop.y)
            if np.linalg.norm(found.mean(axis=0) - centre) < 0.2 * unit:
                errors.append(shape_error(found, wanted, unit))
        if errors and min(errors) <= TOLERANCE:
            break
    return min(errors, default=np.nan)


class HandCheck:
    """Collects, frame by frame, the raised hands that do not read back as they were asked for."""

    def __init__(self, performance: Performance) -> None:
        self._performance = performance
        self.errors: dict[tuple[int, int], float] = {}  # by source frame and side
        self._failure = ""

    def look(self, index: int, image: np.ndarray) -> None:
        performance = self._performance
        pose, image = performance.poses[index], cv2.resize(image, (FRAME, FRAME))
        try:
            for side in SIDES:
                if performance.signing[index, side] and not self._failure:
                    error = read_hand(image, pose.hands[side], pose.unit)
                    self.errors[performance.first + index, side] = error
        except SignSketchError as error:  # poses from another tool need no MediaPipe otherwise
            self._failure = f"The handshapes were not checked. {error}"

    def summary(self) -> str:
        matched = sum(error <= TOLERANCE for error in self.errors.values())
        return f"{matched} of {len(self.errors)} raised hands read back as their pose."

    def doubts(self) -> list[str]:
        doubts = [self._failure] if self._failure else []
        for side in SIDES:
            errors = {frame: error for (frame, own), error in self.errors.items() if own == side}
            hand = f"The generated {SIDE_NAMES[side]} hand"
            if wrong := [frame for frame, error in errors.items() if error > TOLERANCE]:
                doubts.append(f"{hand} does not match the pose's handshape in {frame_list(wrong)}.")
            if lost := [frame for frame, error in errors.items() if np.isnan(error)]:
                doubts.append(f"{hand} cannot be read back in {frame_list(lost)}.")
        return doubts
