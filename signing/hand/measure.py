"""Measuring the hands on a key frame more carefully than tracking can afford to.

Of MediaPipe's several readings, those that agree are averaged, and the pixels choose between those
that do not.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..landmarks import INDEX, SHOULDER, SIDES, WRIST
from ..signer import body_size
from ..track import Track
from .evidence import Evidence, gather
from .follower import HANGING
from .lost import found_on_its_arm
from .model import CHAINS, FROM_WRIST
from .questioning import SAME_SHAPE, questioned, tips_apart
from .snap import missed_thumb, snap_fingers

_AGREED = 0.55  # the share of readings below which the hand is disputed
_END_ON = 0.33  # shoulder widths from wrist to fingertip along the bones; side-on it is about 0.5

Verdict = Literal["steady", "disputed", "unread", "off the pixels", "thumb from the pixels"]


@dataclass(frozen=True, eq=False)
class Measured:
    hands: np.ndarray  # (2, 21, 3) in frame pixels
    verdicts: dict[int, Verdict]  # by side, for the hands that were measured again
    pixels: dict[int, Evidence]  # likewise, for those that were read


def measure_hands(
    track: Track, index: int, images: dict[int, np.ndarray], active: tuple[int, ...]
) -> Measured:
    """Both hands in frame `index`. `images` holds that frame and its neighbours.

    Landmarks from another tool are kept as they are.
    """
    hands, verdicts, pixels = track.hands[index].astype(float), {}, {}
    pose = track.pose[index]
    for side in SIDES:
        hangs = side not in active and _hangs(pose, pose[[WRIST[side], INDEX[side]]])
        evidence, wanted = None, side in active or _shows_untracked(track, index, side)
        if wanted and not (hangs or track.imported):
            hands[side], verdicts[side], evidence = _measure(track, index, images, hands, side)
            if side in active and np.isnan(hands[side]).any():
                found = found_on_its_arm(track, index, images[index], side, hands[1 - side])
                hands[side] = np.nan if found is None else found
        if hangs or (side not in active and _hangs(pose, hands[side])):
            hands[side] = np.nan  # it lies below the drawing
        elif evidence:
            pixels[side] = evidence
    return Measured(hands, verdicts, pixels)


def _hangs(pose: np.ndarray, points: np.ndarray) -> bool:
    drop = points[:, 1].mean() - pose[SHOULDER, 1].mean()
    return bool(drop > HANGING * body_size(pose))


def _shows_untracked(track: Track, index: int, side: int) -> bool:
    return not track.hand_seen[index, side] and track.visibility[index, WRIST[side]] > 0.5


def _measure(
    track: Track, index: int, images: dict[int, np.ndarray], hands: np.ndarray, side: int
) -> tuple[np.ndarray, Verdict, Evidence | None]:
    pose = track.pose[index]
    unit = float(body_size(pose))
    found, asked = questioned(track, index, images, side)
    if not found:
        return hands[side], "unread", None

    alike = np.exp(-((tips_apart(found) / (SAME_SHAPE * unit)) ** 2))
    shapes = np.einsum("ab,bpc->apc", alike / alike.sum(axis=1, keepdims=True), found)
    rough = hands.copy()
    rough[side] = shapes[alike.sum(axis=1).argmax()]
    evidence = gather(images[index], pose, rough, side)
    best = np.argmax(alike.mean(axis=1) + 0.3 * np.array([evidence.support(s) for s in shapes]))
    hand = shapes[best]

    if (raised := missed_thumb(hand, evidence, unit)) is not None:
        return raised, "thumb from the pixels", evidence
    hand = snap_fingers(hand, evidence, unit)
    if _seen_length(hand) < _END_ON * unit or (alike[best] > np.exp(-1)).sum() < _AGREED * asked:
        return hand, "disputed", evidence
    return hand, "off the pixels" if _fingers_off(hand, evidence) >= 2 else "steady", evidence


def _fingers_off(hand: np.ndarray, evidence: Evidence) -> int:
    return int((evidence.at(hand[CHAINS[:, 2:]]).mean(axis=1) < -0.4).sum())


def _seen_length(hand: np.ndarray) -> float:
    """The fingers' mean length in the picture, counted from the wrist."""
    return float(np.linalg.norm(np.diff(hand[FROM_WRIST, :2], axis=1), axis=-1).sum(axis=1).mean())
