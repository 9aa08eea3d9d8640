"""A signer's landmarks over a whole clip."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .landmarks import SHOULDER


@dataclass(frozen=True, eq=False)
class Track:
    """Landmarks for T frames, in pixels of the upright frame; NaN where a part is missing.

    The third coordinate is depth in the same pixels, smaller being nearer: for a hand it is
    measured from its wrist, for the pose from the hips, for the face from the head's centre.
    Axes of length 2 are indexed by `landmarks.LEFT` and `landmarks.RIGHT`.
    """

    name: str
    size: tuple[int, int]  # width, height
    times: np.ndarray  # (T,) seconds, increasing
    pose: np.ndarray  # (T, 33, 3)
    visibility: np.ndarray  # (T, 33) in 0..1; low where the pose point is a guess
    hands: np.ndarray  # (T, 2, 21, 3)
    hand_seen: np.ndarray  # (T, 2) True where measured, False where bridged or missing
    sharpness: np.ndarray  # (T, 2) edge strength on each hand; compare within one clip only
    face: np.ndarray  # (T, 468, 3)
    imported: bool = False  # from another tool, so its hands are not measured again

    def __len__(self) -> int:
        return len(self.times)

    @cached_property
    def rate(self) -> float:
        """Frames a second, on average."""
        return (len(self) - 1) / float(self.times[-1] - self.times[0])

    @cached_property
    def shoulder_width(self) -> float:
        """The median distance between the shoulders: the unit of every body measure."""
        left, right = (self.pose[:, index, :2] for index in SHOULDER)
        return float(np.nanmedian(np.linalg.norm(left - right, axis=1)))
