"""Masks of the signer's parts: drawn from the landmarks, then refined against the pixels."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from .errors import SignSketchError
from .keyframe import CANVAS, KeyFrame
from .landmarks import SIDES
from .masks_colour import colour_bins, evidence, settle, signed_distance, to_lab
from .masks_shapes import ARM_RADII, arm_joints, capsules, face_shape, fill, hand_shapes

MaskMethod = Literal["refined", "sam"]
MASK_METHODS: tuple[MaskMethod, ...] = ("refined", "sam")
_SIZE = 384  # the body is refined at this size
_HAND_SIZE = 160  # and each hand's surroundings at this


@dataclass(frozen=True, eq=False)
class PartMasks:
    """Boolean CANVAS-square pictures of what is visible of each part.

    The parts add up to `person`, and only the two hands may overlap. Pairs are indexed by side.
    """

    hands: tuple[np.ndarray, np.ndarray]
    arms: tuple[np.ndarray, np.ndarray]
    head: np.ndarray
    torso: np.ndarray
    person: np.ndarray


def part_masks(key: KeyFrame, method: MaskMethod = "refined") -> PartMasks:
    """The masks of one key frame."""
    if method not in MASK_METHODS:
        raise SignSketchError(f"Unknown mask method {method!r}: choose 'refined' or 'sam'.")
    hands = [_hand(key, side) for side in SIDES]
    person = _person(key) | hands[0] | hands[1]
    free = person & ~hands[0] & ~hands[1]
    radii = np.array(ARM_RADII) * key.shoulder_width * 1.2
    arms = []
    for side in SIDES:
        arms.append(free & fill(free.shape, *capsules(arm_joints(key, side), radii)))
        free = free & ~arms[-1]
    head = free & (np.arange(CANVAS)[:, None] < face_shape(key)[:, 1].max())
    return PartMasks((hands[0], hands[1]), (arms[0], arms[1]), head, free & ~head, person)


def _person(key: KeyFrame) -> np.ndarray:
    size, unit = (_SIZE, _SIZE), key.shoulder_width * _SIZE / CANVAS
    bins = colour_bins(to_lab(cv2.resize(key.image, size, interpolation=cv2.INTER_AREA)))
    rough = cv2.resize(key.person, size, interpolation=cv2.INTER_AREA) > 127
    depth = signed_distance(rough) / unit
    colour = evidence(bins, depth > 0.03, (depth < -0.04) & (depth > -0.3))
    belief = settle(np.clip(colour, -4, 4) + depth * 50, 1.5)
    return cv2.resize(belief, (CANVAS, CANVAS)) > 0.5


def _hand(key: KeyFrame, side: int) -> np.ndarray:
    return fill((CANVAS, CANVAS), *hand_shapes(key, side))
