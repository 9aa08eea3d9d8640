"""How well a hand's shape, and the way that it faces, can be read in each of several views."""

import numpy as np

from ...signing.hand.legible import normal
from ...signing.hand.model import CHAINS
from ...signing.hand.sight import DIGIT, digit_shares, shown_bones, telling_digits
from ...signing.landmarks import RIGHT

_ENOUGH = 0.7  # of a digit's or the palm's length


def clarity(views: np.ndarray, filmed: np.ndarray, side: int) -> np.ndarray:
    """From 0 to 1 for that side's hand in (N, 2, 21, 3) views; it was `filmed` as (21, 3)."""
    palm = np.linalg.norm(filmed[9] - filmed[0])
    own, hands, others = filmed / palm, views[:, side] / palm, views[:, 1 - side] / palm
    hands, others = hands - hands[:, :1], others - hands[:, :1]
    telling = telling_digits(own) + 0.02
    shown = digit_shares(hands, shown_bones(hands) * _uncovered(hands, others))
    digits = np.minimum(shown / _ENOUGH, 1) @ telling / telling.sum()
    whole = np.minimum(np.linalg.norm(hands[:, 9, :2], axis=1) / _ENOUGH, 1)
    return (0.65 * digits + 0.35 * whole) * _right_way_up(hands, own, side, telling[1:].min())


def _uncovered(hands: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(N, 5, 3): 1 for a bone that the other hand does not hide."""
    bones = (hands[:, CHAINS[:, 1:]] + hands[:, CHAINS[:, :-1]]) / 2
    flesh = np.concatenate([others, (others[:, 5::4] + others[:, :1]) / 2], axis=1)
    gaps = bones[..., None, :] - flesh[:, None, None]
    near = np.clip(3 - np.linalg.norm(gaps[..., :2], axis=-1) / DIGIT, 0, 1)
    return 1 - 0.6 * np.nan_to_num(near * (gaps[..., 2] > 0)).max(axis=-1)


def upward(hands: np.ndarray, side: int) -> np.ndarray:
    """1 for a palm that is up, and -1 for one that is down."""
    return normal(hands)[..., 1] * (-1 if side == RIGHT else 1)


def _right_way_up(hands: np.ndarray, filmed: np.ndarray, side: int, opened: float) -> np.ndarray:
    """An open palm that is up must show, best with its thumb on the far side. From below it seems
    to face the signer, and with its thumb hanging in front, to be down."""
    up = np.interp(upward(filmed, side), (0.5, 0.75), (0, min(opened, 1)))
    facing = normal(hands)[:, 2] * (-1 if side == RIGHT else 1)
    thumb = np.interp(hands[:, 4, 2] - hands[:, 17, 2], (-0.5, 0), (0.2, 0))
    return 1 - up * (np.interp(facing, (-0.1, 0.3), (0.5, 0)) + thumb)
