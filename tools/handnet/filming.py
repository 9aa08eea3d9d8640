"""A clean close-up as a camera, a codec and the tracker's aim would pass it on."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ...signing.hand.network import context
from ...signing.hand.parts import OTHER_HAND, PHALANGES
from ...signing.hand.reading import INPUT, Region
from .hands import CloseUp


@dataclass(frozen=True, eq=False)
class Example:
    patch: np.ndarray
    parts: np.ndarray  # at half the patch's size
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
        _parts(hand.parts, region),
        context(region, False, elbow, unit),
        (hand.points - (*region.centre, 0)) @ axes / region.side,
        axes.T @ hand.axes,
        hand.shape,
    )


def weathered(hand: CloseUp, rng: np.random.Generator) -> CloseUp:
    """With what the renderer lacks: mottled skin, hard shadows, rings, and hands of another tone
    than the face."""
    picture, on_hands = hand.image.astype(np.float32), hand.parts >= OTHER_HAND

    def field(cells: int, channels: int = 1) -> np.ndarray:
        coarse = rng.standard_normal((cells, cells, channels), np.float32)
        return np.atleast_3d(cv2.resize(coarse, hand.parts.shape[::-1], None, 0, 0, 2))

    picture *= 1 + rng.uniform(0, 0.03) * field(12, 3) + rng.uniform(0, 0.06) * field(64)
    if rng.random() < 0.5:
        tone = rng.lognormal(0, 0.35 if rng.random() < 0.08 else 0.04, 3) * rng.lognormal(0, 0.1)
        where = cv2.GaussianBlur(on_hands.astype(np.float32), (0, 0), 0.7)[..., None]
        picture *= 1 + where * (tone - 1).astype(np.float32)
    if rng.random() < 0.35:
        shadow = np.tanh(rng.uniform(1, 6) * field(int(rng.integers(3, 8))))
        picture *= 1 + rng.uniform(0.05, 0.25) * shadow
    if rng.random() < 0.3:  # the light falls harder than the renderer's
        grey = picture.mean(axis=2, keepdims=True)
        picture += rng.uniform(0, 1.2) * (grey - cv2.GaussianBlur(grey, (0, 0), 7)[..., None])
    if rng.random() < 0.15:
        finger = int(rng.integers(4))
        place = hand.points[[5 + 4 * finger, 6 + 4 * finger], :2].T @ (0.35, 0.65)
        rows, columns = np.ogrid[: len(picture), : picture.shape[1]]
        near = np.hypot(columns - place[0], rows - place[1]) < rng.uniform(3, 7)
        picture[near & (hand.parts == PHALANGES.start + 3 + 3 * finger)] = rng.uniform(30, 240)
    return replace(hand, image=picture.clip(0, 255).astype(np.uint8))


def _parts(parts: np.ndarray, region: Region) -> np.ndarray:
    steps = (np.arange(INPUT // 2) + 0.5) / (INPUT // 2) - 0.5
    places = (
        region.centre + region.side * np.dstack(np.meshgrid(steps, steps)) @ region.axes()[:2, :2].T
    )
    x, y = places.astype(int).clip(0, len(parts) - 1).transpose(2, 0, 1)
    return parts[y, x]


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
