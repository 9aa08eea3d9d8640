"""Which digits make a hand's shape, and how much of each the viewer sees. Hands are in palms."""

import numpy as np
import shapely

from ..landmarks import FINGERTIPS, PALM
from .model import CHAINS, FROM_WRIST

DIGIT, _PALM = 0.085, 0.15  # half their thickness
_SHUT, _OUT = 0.5, 0.7  # from the hollow of the hand to a fingertip
_FLAT = 0.84, 0.93  # a finger's reach from the wrist, as a share of its length
_PINCH = 0.3  # from the thumb's tip to the index finger's
_END_ON = 0.8  # the share of the palm's length that lies in depth
_STEPS = np.array([0.25, 0.75])[:, None]


def telling_digits(hand: np.ndarray) -> np.ndarray:
    """For each digit, 1 if it makes the handshape and 0 if it is tucked away."""
    tips = hand[FINGERTIPS,]
    hollow = hand[[0, 5, 9, 13, 17]].mean(axis=0)
    out = np.interp(np.linalg.norm(tips - hollow, axis=1), (_SHUT, _OUT), (0, 1))
    tucked = np.r_[hand[CHAINS[1:, :3]][out[1:] < 0.5].reshape(-1, 3), hand[[5, 9]]]
    out[0] = np.interp(np.linalg.norm(tucked - tips[0], axis=1).min(), (0.3, 0.5), (0, 1))
    return out


def reaches(hand: np.ndarray) -> np.ndarray:
    """For each finger, the distance from wrist to tip as a share of the way along its bones."""
    joints = hand[FROM_WRIST]
    length = np.linalg.norm(np.diff(joints, axis=1), axis=-1).sum(axis=1)
    return np.linalg.norm(joints[:, -1] - hand[0], axis=1) / length


def flatness(hand: np.ndarray) -> float:
    """1 if four fingers lie in line with the palm, and 0 if a profile shows the shape better."""
    return float(np.interp(reaches(hand).min(), _FLAT, (0, 1)))


def end_on(hand: np.ndarray) -> bool:
    """Whether the hand, of any size, points at the viewer or away."""
    palm = hand[9] - hand[0]
    return bool(abs(palm[2]) > _END_ON * np.linalg.norm(palm))


def straightness(hand: np.ndarray) -> np.ndarray:
    """For each finger, the distance from knuckle to tip as a share of its length."""
    bones = np.diff(hand[CHAINS[1:]], axis=1)
    return np.linalg.norm(bones.sum(axis=1), axis=1) / (np.linalg.norm(bones, axis=2).sum(1) + 1e-9)


def thumb_gaps(hand: np.ndarray) -> np.ndarray:
    """From the thumb's tip to each finger's."""
    return np.linalg.norm(hand[8::4] - hand[4], axis=1)


def pinches(hand: np.ndarray) -> bool:
    return bool(thumb_gaps(hand)[0] < _PINCH)


def is_bunch(hand: np.ndarray) -> bool:
    """Whether the middle finger pinches too."""
    return bool(thumb_gaps(hand)[:2].max() < _PINCH)


def shown_shares(hands: np.ndarray) -> np.ndarray:
    """(N, 5): the share of each digit's length that is neither hidden nor foreshortened."""
    return digit_shares(hands, shown_bones(hands))


def digit_shares(hands: np.ndarray, shown: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(np.diff(hands[:, CHAINS], axis=2), axis=-1)
    lengths[:, 0, 0] = 0  # the thumb's first bone lies in the palm
    return (shown * lengths).sum(axis=2) / lengths.sum(axis=2)


def shown_bones(hands: np.ndarray) -> np.ndarray:
    """(N, 5, 3): the same for each bone."""
    joints = hands[:, CHAINS]
    bones = np.diff(joints, axis=2)
    beads = (joints[:, :, :3, None] + _STEPS * bones[:, :, :, None]).reshape(len(hands), 30, 3)
    flesh = np.concatenate([hands[:, [5, 9, 13, 17]] * share for share in (0.3, 0.6, 0.9)], axis=1)
    gaps = beads[:, :, None] - np.concatenate([beads, flesh], axis=1)[:, None]
    radii = np.r_[np.full(30, DIGIT), np.full(12, _PALM)]
    covers = np.clip(1.5 - np.linalg.norm(gaps[..., :2], axis=-1) / (radii + 0.02), 0, 1)
    covers *= gaps[..., 2] > radii
    own = np.arange(30)[:, None] // 6 == np.arange(42) // 6
    clear = 1 - (covers * ~own).max(axis=2).reshape(-1, 5, 3, 2).mean(axis=-1)
    return clear * np.linalg.norm(bones[..., :2], axis=-1) / (np.linalg.norm(bones, axis=-1) + 1e-9)


def plainness(hand: np.ndarray) -> np.ndarray:
    """(5, 4): up to 1 for a joint whose place the picture gives, since its bone shows and lies
    beside the palm. Over the palm, or behind another finger, the trackers guess."""
    palm = shapely.multipoints(hand[[*PALM, 1], :2]).convex_hull
    beside = shapely.distance(palm, shapely.points(hand[CHAINS[:, 1:], :2]))
    shown = np.interp(shown_bones(hand[None])[0], (0.2, 0.55), (0.15, 1))
    return np.c_[np.ones(5), shown * np.interp(beside, (0.05, 0.22), (0.2, 1))]


def thumb_in_line(hand: np.ndarray) -> float:
    """1 if the thumb hides in line with an open hand that is seen edge-on."""
    fingers = shapely.multilinestrings(hand[FROM_WRIST, :2])
    hidden = max(
        np.interp(fingers.distance(shapely.Point(hand[4, :2])), (0.2, 0.33), (1, 0)),
        np.interp(shown_shares(hand[None])[0, 0], (0.3, 0.5), (1, 0)),
    )
    across = hand[5] - hand[17]
    edge_on = np.interp(abs(across[2]) / np.linalg.norm(across), (0.55, 0.75), (0, 1))
    return float(hidden * edge_on * telling_digits(hand)[1:].min())
