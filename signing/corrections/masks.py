"""A sign's part masks, replaced by the artist's own or painted over."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from ..errors import SignSketchError
from ..keyframe import CANVAS, Crop
from ..masks import PartMasks
from ..sign import Sign
from .envelope import not_applied, read_correction

BODY_PARTS = ("left hand", "right hand", "left arm", "right arm", "head", "torso")
PARTS = (*BODY_PARTS, "person")
HANDS, ARMS = BODY_PARTS[:2], BODY_PARTS[2:4]
PART_GROUPS = ("both hands", "moving hands", "both arms", "hands and arms")


@dataclass(frozen=True, eq=False)
class SignMasks:
    sign: Sign
    keys: tuple[PartMasks, ...]  # one for each of the sign's key frames
    doubts: tuple[str, ...] = ()

    def pick(self, key: int, part: str) -> np.ndarray:
        """One of `PARTS` or `PART_GROUPS`."""
        signing = self.sign.stroke.sides
        moving = [HANDS[side] for side in self.sign.movement.moving or signing]  # a hold has none
        groups = dict(zip(PART_GROUPS, (HANDS, moving, ARMS, HANDS + ARMS), strict=True))
        named = _by_name(self.keys[key])
        return np.any([named[name] for name in groups.get(part, (part,))], axis=0)

    def with_part(self, key: int, part: str, mask: np.ndarray) -> "SignMasks":
        keys = list(self.keys)
        keys[key] = _with_part(keys[key], part, mask)
        return replace(self, keys=tuple(keys))

    def check_fits(self, sign: Sign) -> None:
        ours, theirs = ([key.index for key in one.keys] for one in (self.sign, sign))
        if self.sign.track is not sign.track or self.sign.crop != sign.crop or ours != theirs:
            raise SignSketchError(
                f"The masks are of frames {ours} of {self.sign.track.name}, but the sign is "
                f"frames {theirs} of {sign.track.name}. Make both from the same sign."
            )


def _by_name(masks: PartMasks) -> dict[str, np.ndarray]:
    planes = (*masks.hands, *masks.arms, masks.head, masks.torso, masks.person)
    return dict(zip(PARTS, planes, strict=True))


def _with_part(masks: PartMasks, part: str, mask: np.ndarray) -> PartMasks:
    """Pixels that the part gains leave the others; those it gives up join what lies nearest."""
    named = _by_name(masks)
    person = named.pop("person")
    if part == "person":
        named = {name: plane & mask for name, plane in named.items()}
        open_pixels, known = mask & ~person, person & mask
        if not known.any():
            named["torso"], known = mask, mask
    else:
        old = named[part]
        for name in named:
            touching_hands = name in HANDS and part in HANDS
            named[name] = named[name] & ~(mask & ~old if touching_hands else mask)
        named[part] = np.zeros_like(mask)
        open_pixels = old & ~mask & ~np.any(list(named.values()), axis=0)
        known = ~(open_pixels | mask)
    if open_pixels.any() and known.any():
        rows, columns = distance_transform_edt(~known, return_distances=False, return_indices=True)
        named = {name: plane | plane[rows, columns] & open_pixels for name, plane in named.items()}
    if part != "person":
        named[part] = mask
    left, right, left_arm, right_arm, head, torso = planes = list(named.values())
    return replace(
        masks,
        corrected=masks.corrected | {part},
        hands=(left, right),
        arms=(left_arm, right_arm),
        head=head,
        torso=torso,
        person=np.any(planes, axis=0),
    )


@dataclass(frozen=True, eq=False)
class PaintedMask:
    frame: int
    part: str
    crop: Crop
    runs: np.ndarray  # lengths of alternately empty and filled stretches, row by row

    def seen_through(self, crop: Crop, outside: np.ndarray) -> np.ndarray:
        """The mask on another crop's canvas, with `outside` where it was never painted."""
        filled = np.arange(len(self.runs), dtype=np.uint8) % 2
        painted = np.repeat(filled, self.runs).reshape(CANVAS, CANVAS)
        scale = self.crop.side / crop.side
        x, y = crop.to_canvas(np.array([self.crop.x, self.crop.y])) + (scale - 1) / 2
        moved = cv2.warpAffine(
            painted,
            np.array([[scale, 0, x], [0, scale, y]]),
            (CANVAS, CANVAS),
            flags=cv2.INTER_NEAREST,
            borderValue=2,
        )
        return np.where(moved == 2, outside, moved == 1)


@dataclass(frozen=True)
class MaskCorrection:
    clip: str
    masks: tuple[PaintedMask, ...]


def read_masks(text: str) -> MaskCorrection | None:
    fields = read_correction(text, "mask")
    if fields is None:
        return None
    masks = []
    for entry in fields.entries("masks"):
        runs = entry.data.get("runs")
        whole = isinstance(runs, list) and all(type(run) is int and run >= 0 for run in runs)
        if not whole or sum(entry.data["runs"]) != CANVAS**2:
            raise entry.error(f'"runs" must be whole numbers that add up to {CANVAS**2}')
        frame, part = entry.whole("frame"), entry.choice("part", PARTS)
        masks.append(PaintedMask(frame, part, entry.crop(), np.array(runs)))
    return MaskCorrection(fields.data["clip"], tuple(masks))


def correct_masks(masks: SignMasks, clip: str, correction: MaskCorrection | None) -> SignMasks:
    if correction is None:
        return masks
    if correction.clip != clip:
        return replace(masks, doubts=(*masks.doubts, not_applied("mask", "another clip")))
    frames = [key.index for key in masks.sign.keys]
    for painted in correction.masks:
        if painted.frame in frames:
            key = frames.index(painted.frame)
            mask = painted.seen_through(masks.sign.crop, masks.pick(key, painted.part))
            masks = masks.with_part(key, painted.part, mask)
        else:
            doubt = not_applied("mask", f"frame {painted.frame}, which is not drawn,")
            masks = replace(masks, doubts=(*masks.doubts, doubt))
    return masks
