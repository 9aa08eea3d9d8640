"""Close-ups on disk, one file a signer."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from .hands import CloseUp, close_ups

HANDS = 90  # a signer
_EXACT = 500  # the signers before this one form their handshapes exactly
_TRUTH = ("points", "axes", "elbow", "unit", "shape")


def write_signer(folder: Path, seed: int) -> Path:
    """A signer who is already there is kept, so an interrupted run goes on."""
    path = folder / f"{seed:06}.npz"
    if path.exists():
        return path
    hands = list(close_ups(seed, HANDS, lax=seed >= _EXACT))
    pictures = [cv2.imencode(".jpg", hand.image[..., ::-1])[1] for hand in hands]
    truth = {name: np.array([getattr(hand, name) for hand in hands]) for name in _TRUTH}
    ends = np.cumsum([len(picture) for picture in pictures])
    with (draft := path.with_suffix(".part")).open("wb") as file:
        np.savez(file, allow_pickle=False, jpeg=np.concatenate(pictures), ends=ends, **truth)
    return draft.replace(path)


def read_signer(path: Path) -> Iterator[CloseUp]:
    with np.load(path) as stored:
        pictures = np.split(stored["jpeg"], stored["ends"][:-1])
        for picture, *truth in zip(pictures, *(stored[name] for name in _TRUTH), strict=True):
            yield CloseUp(cv2.imdecode(picture, cv2.IMREAD_COLOR_RGB), *truth)
