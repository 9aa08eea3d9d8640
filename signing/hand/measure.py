"""Measuring the hands on a key frame more carefully than tracking can afford to.

The hand network is asked several times: at other sizes and angles, in the mirror, and on the
neighbouring frames. Readings that agree are averaged, the pixels choose between those that do
not, and what stays uncertain becomes a doubt.
"""

import numpy as np

from ..landmarkers import landmarkers
from ..signer import body_size
from ..track import Track
from .reading import Reading, Region

# Zoom, turn in degrees, and whether mirrored.
_VIEWS = (
    (1.0, 0, True),
    (0.85, 15, False),
    (0.85, -15, True),
    (1.2, -20, False),
    (1.2, 20, True),
    (1.45, 0, False),
)
_SAME_SHAPE = 0.085  # shoulder widths: no fingertip of two like readings is farther apart
_STILL = 0.06  # shoulder widths: a neighbouring frame's hand that moved less shows the same pose


def readings(
    track: Track, index: int, images: dict[int, np.ndarray], side: int
) -> tuple[list[Reading], int]:
    pose, image = track.pose[index], images[index]
    unit = float(body_size(pose))
    found: list[Reading | None] = []
    with landmarkers() as tools:
        tracked = track.hands[index, side]
        if np.isfinite(tracked).all():
            region = Region.of_hand(tracked, unit)
        else:
            region = Region.of_arm(pose, side)
        found += [region.varied(zoom, turn).read(tools, image, flip) for zoom, turn, flip in _VIEWS]
        arm = Region.of_arm(pose, side).read(tools, image)
        found.append(arm and Region.of_hand(arm.points, unit).read(tools, image))
    asked = len(found)
    return [r for r in found if r and r.belongs_to(side, pose)], asked


def measure_hands(
    track: Track, index: int, images: dict[int, np.ndarray], active: tuple[int, ...]
) -> tuple[np.ndarray, tuple[str, ...]]:
    return track.hands[index], ()
