"""How well a hand's shape, and the way that it faces, can be read in each of several views."""

import numpy as np

from ...signing.hand.model import CHAINS
from ...signing.hand.sight import DIGIT, digit_shares, shown_bones, telling_digits
from ...signing.landmarks import FINGERTIPS
from .hands import facing, palm_of

_ENOUGH = 0.7  # of a digit's or the palm's length
_WORTH = (2, 1, 1, 1, 1)  # a hidden finger is guessed from its neighbours, but a thumb is not


def clarity(views: np.ndarray, filmed: np.ndarray, side: int) -> np.ndarray:
    """From 0 to 1 for that side's hand in (N, 2, 21, 3) views; it was `filmed` as (21, 3)."""
    views, own = (views - views[:, side, None, :1]) / palm_of(filmed), filmed / palm_of(filmed)
    hands, telling = views[:, side], telling_digits(own)
    shown = digit_shares(hands, shown_bones(hands) * _uncovered(hands, views[:, 1 - side]))
    digits = np.average(np.minimum(shown / _ENOUGH, 1), axis=1, weights=telling * _WORTH + 0.02)
    whole = np.minimum(np.linalg.norm(hands[:, 9, :2], axis=1) / _ENOUGH, 1)
    plain = _fanned_out(hands, telling) * _right_way_up(hands, own, side, telling[1:].min())
    return (0.65 * digits + 0.35 * whole) * plain


def _uncovered(hands: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(N, 5, 3): 1 for a bone that the other hand does not hide."""
    bones = (hands[:, CHAINS[:, 1:]] + hands[:, CHAINS[:, :-1]]) / 2
    flesh = np.concatenate([others, (others[:, 5::4] + others[:, :1]) / 2], axis=1)
    gaps = bones[..., None, :] - flesh[:, None, None]
    near = np.clip(3 - np.linalg.norm(gaps[..., :2], axis=-1) / DIGIT, 0, 1)
    return 1 - 0.6 * np.nan_to_num(near * (gaps[..., 2] > 0)).max(axis=-1)


def _fanned_out(hands: np.ndarray, telling: np.ndarray) -> np.ndarray | float:
    """A shape of two or three digits that stand far apart is lost if they come into line."""
    tips = hands[:, FINGERTIPS][:, telling > 0.5]
    if tips.shape[1] not in (2, 3):
        return 1.0
    gaps = tips[:, 0] - tips[:, -1]
    width = np.linalg.norm(gaps[0])
    seen = np.linalg.norm(gaps[:, :2], axis=1) / (width + 1e-9)
    return 1 - np.interp(width, (0.7, 1.1), (0, 1)) * np.interp(seen, (0.4, 0.9), (0.4, 0))


def _right_way_up(hands: np.ndarray, filmed: np.ndarray, side: int, opened: float) -> np.ndarray:
    """An open palm that is up must show, best with its thumb on the far side. From below it seems
    to face the signer, and with its thumb hanging in front, to be down."""
    up = np.interp(-facing(filmed, side)[1], (0.5, 0.75), (0, opened))
    hidden = np.interp(-facing(hands, side)[:, 2], (-0.1, 0.3), (0.5, 0))
    thumb = np.interp(hands[:, 4, 2] - hands[:, 17, 2], (-0.5, 0), (0.2, 0))
    return 1 - up * (hidden + thumb)
