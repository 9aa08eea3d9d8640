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


def _right_way_up(hands: np.ndarray, filmed: np.ndarray, side: int, open_: float) -> np.ndarray:
    """An open hand that lies level must show its upper side, as it would to someone opposite.
    From below, a palm that is up seems to face the signer."""
    up = np.clip((-normal(filmed)[1] * (1 if side == RIGHT else -1) - 0.5) / 0.25, 0, 1)
    facing = -normal(hands)[:, 2] * (1 if side == RIGHT else -1)
    return 1 - 0.5 * up * min(open_, 1) * np.interp(facing, (-0.1, 0.45), (1, 0))
