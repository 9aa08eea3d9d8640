"""A clean close-up as a camera, a codec and the tracker's aim would pass it on."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ...signing.hand.network import context
from ...signing.hand.reading import Region
from .hands import CloseUp


@dataclass(frozen=True, eq=False)
class Example:
    patch: np.ndarray
    context: np.ndarray
    points: np.ndarray  # (21, 3) from the patch's middle, in patch sides; the wrist's depth is 0
    axes: np.ndarray  # (3, 3) the hand's own, in the patch
    shape: int


def example(hand: CloseUp, rng: np.random.Generator) -> Example:
    palm = np.linalg.norm(hand.points[9] - hand.points[0])
    unit = hand.unit * rng.lognormal(-0.08, 0.13)
    rough = hand.points + rng.normal(0, 0.07 * palm, (21, 3))
    astray = 60 if rng.random() < 0.08 else 11
    region = Region.of_hand(rough, unit).varied(rng.lognormal(0.02, 0.1), rng.normal(0, astray))
    region = replace(region, centre=region.centre + rng.normal(0, 0.03 * region.side, 2))
    elbow = hand.elbow + rng.normal(0, 0.14 * unit, 2)
    axes = region.axes()
    return Example(
        region.patch(_filmed(hand.image, rng)),
        context(region, False, elbow, unit),
        (hand.points - (*region.centre, 0)) @ axes / region.side,
        axes.T @ hand.axes,
        hand.shape,
    )


def _filmed(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    size, picture = image.shape[1::-1], image.astype(np.float32) / 255
    blotches = cv2.resize(rng.normal(0, 1, (28, 28)).astype(np.float32), size, None, 0, 0, 2)
    picture *= (1 + rng.uniform(0, 0.06) * blotches)[..., None]
    if rng.random() < 0.3:  # motion
        end = rng.normal(0, 2.6, 2).clip(-7, 7)
        streak = np.zeros((15, 15), np.float32)
        cv2.line(streak, *(np.rint(7 + way * end).astype(int).tolist() for way in (-1, 1)), 1.0)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    scale = min(rng.lognormal(-0.35, 0.4), 1)
    picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    picture += rng.uniform(-0.5, 1) * (picture - cv2.GaussianBlur(picture, (0, 0), 1.5))
    saturation = rng.uniform(0.55, 1.35)
    colours = saturation * np.eye(3) + (1 - saturation) / 3
    gains = rng.lognormal(0.1, 0.16) * rng.lognormal(0, 0.05, 3)
    picture = np.maximum(cv2.transform(picture, gains[:, None] * colours), 1e-3)
    picture = cv2.pow(picture, rng.lognormal(0, 0.25))
    picture += rng.uniform(0, 0.02) * rng.standard_normal((*picture.shape[:2], 1), np.float32)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 96))]
    jpeg = cv2.imencode(".jpg", cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255), quality)[1]
    return cv2.resize(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), size, interpolation=cv2.INTER_CUBIC)
