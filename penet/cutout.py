"""A frame of real footage in PENet's square, with the labels of its parts."""

import cv2
import numpy as np

from ..signing.framing import person_mask
from ..signing.keyframe import CANVAS, Crop, KeyFrame
from ..signing.masks import part_masks
from ..signing.track import Track
from .pose import FRAME
from .reference import shrink


def cut_out(
    image: np.ndarray, track: Track, index: int, square: Crop
) -> tuple[np.ndarray, np.ndarray]:
    """The square's pixels, and labels: 0 background, 1 head, 2 hands, 3 torso with arms."""
    picture = square.cut(image)
    left, top, right, bottom = square.to_canvas(np.array([(0, 0), track.size])).ravel().tolist()
    bounds = left, top, right, bottom
    key = KeyFrame(
        index=index,
        image=picture,
        person=person_mask(picture, bounds),
        bounds=bounds,
        detail=CANVAS / square.side,
        pose=square.to_canvas(track.pose[index]),
        visibility=track.visibility[index],
        hands=square.to_canvas(track.hands[index]),
        face=square.to_canvas(track.face[index]),
    )
    masks = part_masks(key)
    labels = np.select([masks.hands[0] | masks.hands[1], masks.head, masks.person], [2, 1, 3])
    small = cv2.resize(labels.astype(np.uint8), (FRAME, FRAME), None, 0, 0, cv2.INTER_NEAREST_EXACT)
    return shrink(picture, FRAME), small
