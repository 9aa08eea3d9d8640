"""Finding a signing hand that MediaPipe misses, from where its arm ends."""

import numpy as np

from ..landmarks import ELBOW, RIGHT, WRIST
from ..track import Track
from .division import Division
from .network import estimate, view
from .reading import Reading, Region

_IN_VIEW = 0.85  # the visibility of a wrist that is surely there
_AIMS = 3  # each at the reading before
_VAGUE = 0.47  # palms: the errors that both networks expect of the fingertips, summed
_OWN = 0.12  # shoulder widths that its joints must lie from the other hand's, on average


def found_on_its_arm(
    track: Track, index: int, image: np.ndarray, side: int, other: np.ndarray
) -> np.ndarray | None:
    """The handshape network reads a hand in any picture. So it is believed only at the end of an
    arm that is in view, if it expects small errors, and not on the `other` hand."""
    pose, unit = track.pose[index], track.shoulder_width
    region = Region.of_arm(pose, side)
    inside = (region.centre > 0).all() and (region.centre < track.size).all()
    if track.visibility[index, WRIST[side]] < _IN_VIEW or not inside:
        return None
    best, least = None, _VAGUE
    for _ in range(_AIMS):
        seen = view(image, region, side, pose[ELBOW[side], :2], unit)
        reading = estimate(seen)
        hand = reading.points
        palm = float(np.linalg.norm(hand[9] - hand[0]))
        errors = Division.of([seen]).landmarks(hand[None, :, :2], palm)[1]
        vague = reading.errors[:5].mean() + errors[4::4].mean()
        taken = np.linalg.norm((hand - other)[:, :2], axis=1).mean() < _OWN * unit
        if (
            vague < least
            and not taken
            and Reading(hand, float(side == RIGHT)).belongs_to(side, pose)
        ):
            best, least = hand - (0, 0, hand[0, 2]), vague
        region = Region.of_hand(hand, unit)
    return best
