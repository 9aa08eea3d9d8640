"""Masks of the signer's parts: drawn from the landmarks, then refined against the pixels."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from .errors import SignSketchError
from .keyframe import CANVAS, KeyFrame
from .landmarks import SIDES, WRIST
from .masks_colour import (
    colour_bins,
    density,
    evidence,
    grow,
    settle,
    signed_distance,
    to_lab,
    touching,
)
from .masks_limbs import Limb, fit_limbs, without_forearms
from .masks_shapes import (
    arm_joints,
    body_axes,
    body_unit,
    capsules,
    face_shape,
    fill,
    hand_shapes,
    has_hand,
    hull,
    ring,
)
from .masks_survey import SCALE, SIZE, Survey, filmed, reduced, survey

MaskMethod = Literal["refined", "sam"]
MASK_METHODS: tuple[MaskMethod, ...] = ("refined", "sam")
_HAND_SIZE = 176  # each hand's surroundings are refined at this size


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
    corrected: frozenset[str] = frozenset()  # the parts that the user has set


def part_masks(key: KeyFrame, method: MaskMethod = "refined") -> PartMasks:
    """The masks of one key frame."""
    if method not in MASK_METHODS:
        raise SignSketchError(f"Unknown mask method {method!r}: choose 'refined' or 'sam'.")
    real = filmed(key, CANVAS)
    hands = (_hand(key, 0) & real, _hand(key, 1) & real)
    person = _person(key) | hands[0] | hands[1]
    if method == "sam":
        from .masks_sam import load_sam, segment

        # It moves edges only: left alone, it drops thumbs and cuts the person at the belt.
        reach = 0.035 * body_unit(key)
        left, right, person = (
            found & grow(mask, depth * reach) | grow(mask, -depth * reach / 2)
            for found, mask, depth in zip(
                segment(key.image, [*hands, person], load_sam()),
                (*hands, person),
                (1, 1, 3),
                strict=True,
            )
        )
        hands = (left & real, right & real)
    person = person & real | hands[0] | hands[1]
    seen = survey(key, person, hands)
    limbs = fit_limbs(key, seen)
    arms, head = _arms(key, limbs, seen), _head(key, without_forearms(seen, limbs))
    free = person & ~hands[0] & ~hands[1]
    left, right = free & arms[0], free & arms[1] & ~arms[0]
    free &= ~left & ~right
    return PartMasks(hands, (left, right), free & head, free & ~head, person)


def _enlarged(belief: np.ndarray) -> np.ndarray:
    return cv2.resize(belief.astype(np.float32), (CANVAS, CANVAS)) > 0.5


def _person(key: KeyFrame) -> np.ndarray:
    """The pose model's haloed mask, its edge moved to where the colours change."""
    unit, real = body_unit(key) * SCALE, filmed(key)
    bins = colour_bins(to_lab(reduced(key.image)))
    centre, across, down = body_axes(key)
    trunk = np.array([(-0.4, 0), (0.4, 0), (0.3, 1), (-0.3, 1)]) @ (across, down) + centre
    core = fill(real.shape, face_shape(key) * SCALE, trunk * SCALE)
    rough = reduced(key.person) > 127
    trust = 45  # log odds for each shoulder width from the rough edge
    if (rough & core).sum() <= 0.3 * (core & real).sum():  # the pose model gave no mask
        rough, trust = fill(real.shape, *(shape * SCALE for shape in _stick_figure(key))), 15
    depth = signed_distance(rough | (~real & grow(rough, 0.05 * unit))) / unit
    odds = depth * trust
    # The head is judged apart: hair may have the colour of the wall behind the hips.
    above = np.arange(SIZE)[:, None] < (centre[1] - 0.2 * down[1]) * SCALE
    for zone in (real & above, real & ~above):
        inside, outside = (depth > 0.02) & (depth < 0.2), (depth < -0.04) & (depth > -0.25)
        odds += zone * np.clip(evidence(bins, zone & inside, zone & outside), -4, 4)
    belief = settle(odds, 1.3)
    return _enlarged(belief * grow(touching(belief > 0.5, core | (depth > 0.05)), 2))


def _stick_figure(key: KeyFrame) -> list[np.ndarray]:
    centre, across, down = body_axes(key)
    unit, face = body_unit(key), face_shape(key)
    trunk = np.array([(0.16, -0.27), (0.55, -0.1), (0.45, 2.5)])
    shapes = [np.vstack([trunk, trunk[::-1] * (-1, 1)]) @ (across, down) + centre]
    shapes += capsules(np.array([face.mean(axis=0), centre]), [0.16 * unit] * 2)
    shapes.append(hull(np.vstack([face, ring(face.mean(axis=0) - 0.18 * down, 0.25 * unit)])))
    for side in SIDES:
        shapes += capsules(arm_joints(key, side), np.array([0.15, 0.12, 0.07]) * unit)
    return shapes


def _hand(key: KeyFrame, side: int) -> np.ndarray:
    """Palm and fingers from the landmarks; colour moves their edge by half a finger at most."""
    guessed = key.visibility[WRIST[side]] > 0.5 and np.isfinite(key.pose[WRIST[side]]).all()
    if not has_hand(key, side) and not guessed:
        return np.zeros((CANVAS, CANVAS), bool)
    shapes, unit = hand_shapes(key, side), body_unit(key)
    corners = np.vstack(shapes)
    low, high = corners.min(axis=0), corners.max(axis=0)
    span = float((high - low).max()) + 0.3 * unit
    origin, scale = (low + high - span) / 2, _HAND_SIZE / span
    warp = np.column_stack([np.eye(2) * scale, (0.5 - origin) * scale - 0.5])
    size = (_HAND_SIZE, _HAND_SIZE)
    view = cv2.warpAffine(key.image, warp, size, borderMode=cv2.BORDER_REPLICATE)
    bins = colour_bins(to_lab(view))
    depth = signed_distance(fill(size, *((shape - origin) * scale for shape in shapes)))
    depth /= unit * scale

    # Other skin is no sample of the background, and there the landmarks alone must decide.
    skin = [face_shape(key)]
    if has_hand(key, 1 - side):
        skin += hand_shapes(key, 1 - side)
    for arm in SIDES:
        skin += capsules(arm_joints(key, arm)[1:], np.array([0.13, 0.085]) * unit)
    doubtful = fill(size, *((shape - origin) * scale for shape in skin))
    inside, outside = depth > 0.01, depth < -0.035
    colour = np.where(
        doubtful,
        np.clip(evidence(bins, inside, outside & doubtful), -3, 0.5),
        np.clip(evidence(bins, inside, outside & ~doubtful), -4, 4),
    )
    belief = settle(colour + np.where(depth > 0, 150, 110) * depth, 1.0)
    belief *= grow(touching(belief > 0.5, inside), 2)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return (
        cv2.warpAffine((belief * 255).astype(np.uint8), warp, (CANVAS, CANVAS), flags=flags) > 127
    )


def _arms(key: KeyFrame, limbs: tuple[Limb, Limb], seen: Survey) -> list[np.ndarray]:
    """The fitted arms, with the fringe of the silhouette that lies beside them."""
    shape, (centre, across, down) = seen.skin.shape, body_axes(key)
    trunk = np.array([(-0.45, -1), (0.45, -1), (0.52, 2.5), (-0.52, 2.5)]) @ (across, down) + centre
    beside = ~fill(shape, trunk * SCALE)
    owner = np.full(shape, -1)
    near = sorted(SIDES, key=lambda side: -key.pose[WRIST[side], 2])
    for bone in (0, 1):
        for side in near:
            exact, wide = (
                fill(shape, limbs[side].shapes(spare * seen.unit)[bone] * SCALE)
                for spare in (0, 0.07 if bone else 0.13)
            )
            if bone and limbs[side].sleeve < 1.3:
                exact |= wide & (seen.skin > 0) & ~fill(shape, face_shape(key) * SCALE)
            owner[exact | (wide & beside & (owner < 0))] = side
    return [_enlarged(owner == side) for side in SIDES]


def _head(key: KeyFrame, seen: Survey) -> np.ndarray:
    """All above the jaw, with the bare neck and any hair that hangs down from there."""
    shape, (centre, across, down) = seen.skin.shape, body_axes(key)
    face, body = face_shape(key), seen.depth > 0
    yoke = np.array([(-1, 0.1), (-0.2, -0.3), (0.2, -0.3), (1, 0.1), (1, 4), (-1, 4)])
    above = ~fill(shape, (yoke @ (across, down) + centre) * SCALE)
    head = fill(shape, face * SCALE)
    crown = np.arange(SIZE)[:, None] < (face[:, 1].min() + 0.05 * seen.unit) * SCALE
    around = grow(head, 0.45 * seen.unit * SCALE) & body
    bins = colour_bins(seen.lab)
    hair = density(bins[around & crown & (seen.clear > 0) & (seen.depth > 0.02)])
    hairy = np.log((hair + 1e-5) / (seen.cloth_density + 5e-4))[bins]
    like = settle(np.maximum(hairy, 3 * seen.skin), 1.5) > 0.5
    like &= (seen.clear > 0) | (np.arange(SIZE)[:, None] < (centre - 0.1 * down)[1] * SCALE)
    bib = np.array([(-0.4, -0.5), (0.4, -0.5), (0.4, 0.45), (-0.4, 0.45)]) @ (across, down) + centre
    head |= around & above
    return _enlarged(grow(touching(head | like & fill(shape, bib * SCALE), head), 1))
