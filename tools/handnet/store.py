"""Close-ups on disk, one file a signer."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from .hands import CloseUp, Setting, close_ups

HANDS = 90  # a signer
EXACT = 500  # the signers before this one form their handshapes exactly
ON_SKIN, POINTING = 1000, 1200  # the first signers in these settings
TEST_EVERY = 50  # such signers are kept out of training
_TRUTH = ("parts", "points", "axes", "elbow", "unit", "shape")


def varied_signers(count: int) -> list[int]:
    """Lax signers in all settings."""
    shares = (EXACT, 0.63), (ON_SKIN, 0.17), (POINTING, 0.2)
    return [first + n for first, share in shares for n in range(round(share * count))]


def write_signer(folder: Path, seed: int) -> Path:
    """A signer who is already there is kept, so an interrupted run goes on."""
    path = folder / f"{seed:06}.npz"
    if path.exists():
        return path
    setting: Setting = "plain" if seed < ON_SKIN else "on skin" if seed < POINTING else "pointing"
    hands = list(close_ups(seed, HANDS, seed >= EXACT, setting))
    pictures = [cv2.imencode(".jpg", hand.image[..., ::-1])[1] for hand in hands]
    truth = {name: np.array([getattr(hand, name) for hand in hands]) for name in _TRUTH}
    ends = np.cumsum([len(picture) for picture in pictures])
    with (draft := path.with_suffix(".part")).open("wb") as file:
        jpeg = np.concatenate(pictures)
        np.savez_compressed(file, allow_pickle=False, jpeg=jpeg, ends=ends, **truth)
    return draft.replace(path)


def read_signer(path: Path) -> Iterator[CloseUp]:
    with np.load(path) as stored:
        pictures = np.split(stored["jpeg"], stored["ends"][:-1])
        for picture, *truth in zip(pictures, *(stored[name] for name in _TRUTH), strict=True):
            yield CloseUp(cv2.imdecode(picture, cv2.IMREAD_COLOR_RGB), *truth)
