"""From a stroke to a Sign: one crop for all its frames, and the key frames seen through it."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from .errors import SignSketchError
from .features import frames_past_a_blink, refined_faces
from .hand.measure import Measured, measure_hands
from .hand.shaping import Shaped, shape_hands
from .hand.sightings import sample_frames
from .keyframe import CANVAS, Crop, KeyFrame
from .landmarkers import landmarkers
from .landmarks import EAR, ELBOW, NOSE, SHOULDER, WRIST
from .movement_keys import as_keys_show
from .parts import parts_of
from .portraits import portrait_frames
from .sign import Sign
from .signer import body_size
from .stroke import Movement, Stroke
from .stroke_motion import Sides
from .threads import one_blas_thread
from .track import Track
from .video import Clip

# Lengths in shoulder widths.
_ABOVE_NOSE = 0.72  # to the top of the hair
_WAIST = 1.3  # below the shoulders
_MARGIN = 0.16
_NEIGHBOURS = 0.085  # seconds on either side of a key frame that may show the same hand better
_MASK_SIZE = 512


@one_blas_thread()
def frame_sign(clip: Clip, track: Track, stroke: Stroke, movement: Movement) -> Sign:
    indices = sorted({stroke.start, stroke.end, *(i for part in movement.parts for i in part)})
    for index in indices:
        if not np.isfinite(track.pose[index, SHOULDER, :2]).all():
            raise SignSketchError(f"{track.name}: nobody is in view in frame {index}.")
    crop = sign_crop(track, stroke, stroke.sides)
    reach = min(2, int(_NEIGHBOURS * track.rate))
    near = {i: range(max(i - reach, 0), min(i + reach + 1, len(track))) for i in indices}
    parts = _parts_to_read(track, stroke, movement, indices)
    samples = (frames for frames, _, _ in parts)
    wanted = (*near.values(), *samples, frames_past_a_blink(track, stroke))
    clear = portrait_frames(track, stroke, indices)
    read = clip.read({i for frames in (*wanted, clear) for i in frames})
    images = {i: read[i] for frames in wanted for i in frames}

    @cache
    def measured(index: int, active: Sides) -> Measured:
        return measure_hands(track, index, {n: images[n] for n in near[index]}, active)

    shaped = dict[int, Shaped]()
    for frames, active, moving in reversed(parts):  # a shared frame belongs to the first part
        own = {i: measured(i, active) for i in frames if i in near}
        shaped |= shape_hands(track, {i: images[i] for i in frames}, own, active, moving)
    faces = refined_faces(track, stroke, images, indices)
    keys = [_as_read(_seen(track, crop, i, images[i]), crop, shaped[i], faces[i]) for i in indices]
    portraits = tuple(_seen(track, crop, i, read[i]) for i in clear)
    movement = as_keys_show(movement, keys[0], keys[-1])
    return Sign(clip, track, stroke, movement, crop, tuple(keys), portraits)


def _parts_to_read(
    track: Track, stroke: Stroke, movement: Movement, keys: list[int]
) -> list[tuple[list[int], Sides, Sides]]:
    """The frames whose hands are judged together, the sides that sign there, and those that move.
    A key frame that belongs to no part is judged alone."""
    parts = []
    for part in parts_of(track, stroke, movement):
        moving = part.movement.moving if part.raised == part.stroke.sides else ()
        parts.append((sample_frames(part.stroke.start, part.stroke.end), part.raised, moving))
    judged = {index for frames, _, _ in parts for index in frames}
    return parts + [([index], stroke.sides, ()) for index in keys if index not in judged]


def sign_crop(track: Track, stroke: Stroke, active: tuple[int, ...]) -> Crop:
    """The square that holds head, waist, the signing arms and their hands' whole path."""
    frames = slice(stroke.start, stroke.end + 1)
    pose = track.pose[frames, :, :2]
    unit = float(np.nanmedian(body_size(pose)))
    neck = np.nanmedian(pose[:, SHOULDER].mean(axis=1), axis=0)
    arms = [joint[side] for side in active for joint in (ELBOW, WRIST)]
    seen = np.concatenate(
        [pose[:, [*arms, *EAR]].reshape(-1, 2), track.hands[frames, active, :, :2].reshape(-1, 2)]
    )
    points = np.concatenate(
        [
            np.clip(seen, -0.2 * unit, np.add(track.size, 0.2 * unit)),
            pose[:, NOSE] - (0, _ABOVE_NOSE * unit),
            neck + unit * np.array([(-0.75, 0), (0.75, _WAIST - _MARGIN / 2)]),
        ]
    )
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    return Crop.around((low + high) / 2, float((high - low).max()) + 2 * _MARGIN * unit)


def _seen(track: Track, crop: Crop, index: int, frame: np.ndarray) -> KeyFrame:
    """With the landmarks as they were tracked."""
    left, top, right, bottom = crop.to_canvas(np.array([(0, 0), track.size])).ravel().tolist()
    image = crop.cut(frame)
    return KeyFrame(
        index=index,
        image=image,
        person=person_mask(image, (left, top, right, bottom)),
        bounds=(left, top, right, bottom),
        detail=CANVAS / crop.side,
        pose=crop.to_canvas(track.pose[index]),
        visibility=track.visibility[index],
        hands=crop.to_canvas(track.hands[index]),
        face=crop.to_canvas(track.face[index]),
    )


def _as_read(key: KeyFrame, crop: Crop, shaped: Shaped, face: np.ndarray) -> KeyFrame:
    return replace(
        key,
        hands=crop.to_canvas(shaped.hands),
        face=crop.to_canvas(face),
        doubts=shaped.doubts,
        restored={side: crop.to_canvas(hand) for side, hand in shaped.restored.items()},
        shapes=shaped.shapes,
        left_ahead=shaped.left_ahead,
        solid={side: crop.to_canvas(hand) for side, hand in shaped.solid.items()},
    )


def person_mask(image: np.ndarray, bounds: tuple[float, float, float, float]) -> np.ndarray:
    """Empty where the pose model finds nobody in this one frame."""
    small = cv2.resize(image, (_MASK_SIZE, _MASK_SIZE), interpolation=cv2.INTER_AREA)
    with landmarkers() as tools:
        masks = tools.silhouette.silhouettes(small)
    mask = np.zeros((CANVAS, CANVAS), np.uint8)
    if masks:
        left, top, right, bottom = np.clip(np.round(bounds), 0, CANVAS).astype(int)
        whole = cv2.resize((masks[0] * 255).astype(np.uint8), (CANVAS, CANVAS))
        mask[top:bottom, left:right] = whole[top:bottom, left:right]
    return mask
