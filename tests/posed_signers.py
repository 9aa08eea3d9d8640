"""Key frames of synthetic signers with known looks, made without tracking."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from signsketch.signing.keyframe import CANVAS, KeyFrame
from signsketch.signing.masks_shapes import fill, hand_shapes
from signsketch.tools.synth.clip import SyntheticClip
from signsketch.tools.synth.gesture import random_gesture
from signsketch.tools.synth.scene import random_scene
from signsketch.tools.synth.signer import random_signer

FILMED = 512


@cache
def posed(seed, **looks):
    """A key frame and its true part labels. Its person mask has a halo, as the pose model's has."""
    scene = random_scene(seed, size=(FILMED, FILMED))
    clip = SyntheticClip(random_signer(seed, **looks), random_gesture(seed, "line"), scene)
    index, zoom = clip.truth["end_frame"], CANVAS / FILMED
    picture, points = clip.picture(index), clip.landmarks(index, as_tracked=True)
    parts = cv2.resize(picture.parts, (CANVAS, CANVAS), interpolation=cv2.INTER_NEAREST_EXACT)
    halo = cv2.dilate(np.uint8(parts > 0) * 255, np.ones((9, 9), np.uint8))
    hands = points.hands * zoom
    hands[hands[:, 0, 1] > 0.95 * CANVAS] = np.nan
    key = KeyFrame(
        index=index,
        image=cv2.resize(picture.image, (CANVAS, CANVAS), interpolation=cv2.INTER_CUBIC),
        person=cv2.blur(halo, (21, 21)),
        bounds=(0, 0, CANVAS, CANVAS),
        detail=zoom,
        pose=points.pose * zoom,
        visibility=np.float32(points.pose[:, 1] < FILMED),
        hands=hands,
        face=points.face * zoom,
    )
    return key, parts


def with_glasses(key, thickness=3):
    image, face = key.image.copy(), key.face[:, :2]
    eyes = [face[pair].mean(axis=0) for pair in ([33, 133], [263, 362])]
    apart = np.linalg.norm(eyes[1] - eyes[0])
    for eye in eyes:
        box = (
            tuple(map(float, eye + np.array([0, 0.07 * apart]))),
            (0.78 * apart, 0.58 * apart),
            0,
        )
        cv2.ellipse(image, box, (30, 28, 28), thickness, cv2.LINE_AA)
    ends = np.round([eyes[0] + (0.38 * apart, 0), eyes[1] - (0.38 * apart, 0)]).astype(int)
    cv2.line(image, *ends.tolist(), (30, 28, 28), thickness, cv2.LINE_AA)
    return replace(key, image=image)


def with_scarf(key, colour):
    face = key.face[:, :2]
    centre, size = face.mean(axis=0), np.ptp(face, axis=0)
    cloth = np.zeros((CANVAS, CANVAS), np.uint8)
    for drop, extent in ((-0.1, (1.35, 1.5)), (0.62, (1.5, 1.1))):
        middle = centre + np.array([0, drop * size[1]])
        cv2.ellipse(cloth, (middle.tolist(), (size * extent).tolist(), 0), 255, -1)
    person = np.maximum(key.person, cloth)
    cv2.ellipse(cloth, ((centre - (0, 0.03 * size[1])).tolist(), (0.95 * size).tolist(), 0), 0, -1)
    return replace(
        key, image=np.where(cloth[..., None], np.uint8(colour), key.image), person=person
    )


def with_hand_at(key, side, place, colour):
    """The hand moved so that its middle is at `place`, and painted there."""
    hands = key.hands.copy()
    hands[side, :, :2] += place - hands[side, :, :2].mean(axis=0)
    key = replace(key, hands=hands)
    covered = fill(key.person.shape, *hand_shapes(key, side))
    return replace(key, image=np.where(covered[..., None], np.uint8(colour), key.image))
