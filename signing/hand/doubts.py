"""What stays uncertain about the signing hands in a key frame, in words for the user."""

from collections.abc import Container, Mapping

import numpy as np

from ..landmarks import SIDE_NAMES, WRIST
from ..track import Track
from .form import Formed
from .measure import Measured, Verdict
from .pair import meshed, rings_meet, unlike
from .sight import end_on

_BLURRED = 0.5  # of the hand's usual sharpness in the clip
SURE = 0.5  # the probability of a handshape
_OWN = 0.25  # the same by the key frame alone
_VAGUE = 0.2  # palms by which the parts network expects to miss the fingertips
_PLAIN, _FOLLOWS = 0.105, 0.2  # the same for a hand that is plain to see, and drawn as it is seen
_FAR = 0.5  # palms between two opinions of a fingertip


def hand_doubts(
    track: Track,
    index: int,
    measured: Measured,
    formed: Mapping[int, Formed | None],
    active: tuple[int, ...],
    alike: bool,
    hidden: Container[int] = (),
) -> tuple[str, ...]:
    """At most one for each hand, and one for the pair. `alike` says that both hands move, and
    `hidden` which show too little of a curled shape."""
    doubts, both = [], [hand.landmarks for hand in formed.values() if hand]
    for side in active:
        trouble = _in_the_frame(track, index, measured.hands[side], side)
        trouble = trouble or in_the_reading(measured.verdicts.get(side), formed.get(side))
        if side in formed and formed[side] is None:
            trouble = trouble or "has an outline that suits no handshape read, so check it"
        if side in hidden:
            trouble = trouble or "hides its curled fingers, so check the handshape that it is given"
        if trouble:
            doubts.append(f"In frame {index} the {SIDE_NAMES[side]} hand {trouble}.")
    linked = len(both) == 2 and rings_meet(np.array(both))
    tangled = linked or meshed(measured.hands, track.shoulder_width)
    if len(active) == 2 and not track.imported and tangled:
        doubts.append(
            f"In frame {index} the left hand and the right hand overlap, so check whether their "
            "fingers cross, interlace or only touch."
        )
    elif alike and len(both) == 2 and unlike(np.array(both)):
        doubts.append(
            f"In frame {index} the left hand and the right hand differ in shape, which is rare "
            "when both move, so check them."
        )
    return tuple(doubts)


def _in_the_frame(track: Track, index: int, hand: np.ndarray, side: int) -> str | None:
    found = np.isfinite(hand).all()
    points = hand[:, :2] if found else track.pose[index, [WRIST[side]], :2]
    if ((points < 0) | (points > track.size)).any(axis=1).sum() >= min(2, len(points)):
        return "leaves the picture, so its handshape is " + ("a guess" if found else "not drawn")
    if not found:
        return "was not found, so it is drawn without fingers"
    seen, sharpness = track.hand_seen[:, side], track.sharpness[:, side]
    if seen[index] and sharpness[index] < _BLURRED * np.median(sharpness[seen]):
        return "is blurred, so check its handshape"
    return None


def in_the_reading(verdict: Verdict | None, formed: Formed | None) -> str | None:
    if verdict == "unread":
        return "could not be seen clearly, so its handshape is a guess"
    if verdict == "thumb from the pixels":
        return "seems to raise a thumb that tracking missed; check that it does"
    if verdict == "off the pixels":
        return "has fingers tracked where the picture shows none, so check its handshape"
    if formed is None:
        return None
    if verdict == "disputed" and end_on(formed.landmarks):
        return "points at the camera, so check its handshape and which way it is drawn to face"
    if formed.vague > _VAGUE:
        return "is hard to make out in the picture, so check its handshape"
    if formed.borrowed or (formed.miss > _FAR and formed.sureness > SURE):
        return "takes its handshape from other frames, so check that the sign keeps it"
    # Its name does not matter if the drawing follows a clear picture, unless the two are at odds.
    plain = formed.vague < _PLAIN and formed.miss < _FOLLOWS and not formed.second
    if formed.apart > _FAR or (not plain and (formed.sureness < SURE or formed.own < _OWN)):
        return "can be read in several ways, so check its handshape"
    return None
