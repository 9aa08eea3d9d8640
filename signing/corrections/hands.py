"""Finger joints placed by hand on a key frame."""

from dataclasses import dataclass, replace

import numpy as np

from ..landmarks import HAND_POINTS, SIDE_NAMES
from ..sign import Sign
from .envelope import not_applied, read_correction


@dataclass(frozen=True, eq=False)
class PlacedHand:
    frame: int
    side: int
    joints: np.ndarray  # (21, 3) in pixels of the video frame, so that any crop will do


@dataclass(frozen=True)
class HandCorrection:
    clip: str
    hands: tuple[PlacedHand, ...]


def read_hands(text: str) -> HandCorrection | None:
    fields = read_correction(text, "hand")
    if fields is None:
        return None
    hands = []
    for entry in fields.entries("hands"):
        side = SIDE_NAMES.index(entry.choice("side", SIDE_NAMES))
        joints = entry.numbers("joints", HAND_POINTS, 3)
        if np.ptp(joints[:, :2], axis=0).max() < 1:
            raise entry.error("a hand's joints all lie on one point")
        hands.append(PlacedHand(entry.whole("frame"), side, joints))
    return HandCorrection(fields.data["clip"], tuple(hands))


def correct_hands(sign: Sign, clip: str, correction: HandCorrection | None) -> Sign:
    """The sign with the placed hands, and without its doubts about them."""
    if correction is None:
        return sign
    if correction.clip != clip:
        return sign_with_doubts(sign, [not_applied("hand", "another clip")])
    keys = {key.index: key for key in sign.keys}
    skipped = []
    for hand in correction.hands:
        key = keys.get(hand.frame)
        if key is None:
            skipped.append(not_applied("hand", f"frame {hand.frame}, which is not drawn,"))
            continue
        hands = key.hands.copy()
        hands[hand.side] = sign.crop.to_canvas(hand.joints)
        name = f"{SIDE_NAMES[hand.side]} hand"
        doubts = tuple(doubt for doubt in key.doubts if name not in doubt.lower())
        restored, shapes, solid = (
            {side: one for side, one in read.items() if side != hand.side}
            for read in (key.restored, key.shapes, key.solid)
        )
        keys[hand.frame] = replace(
            key, hands=hands, restored=restored, shapes=shapes, solid=solid, doubts=doubts
        )
    return sign_with_doubts(replace(sign, keys=tuple(keys.values())), skipped)


def sign_with_doubts(sign: Sign, doubts: list[str]) -> Sign:
    return replace(sign, stroke=replace(sign.stroke, doubts=(*sign.stroke.doubts, *doubts)))
