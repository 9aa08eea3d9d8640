"""A key frame reduced to what outlines are fitted against: silhouette, skin and colour."""

from dataclasses import dataclass

import cv2
import numpy as np

from .keyframe import CANVAS, KeyFrame
from .landmarks import SIDES
from .masks_colour import colour_bins, density, grow, signed_distance, to_lab, touching
from .masks_shapes import arm_joints, body_axes, body_unit, capsules, cheeks, fill, has_hand

SIZE = 384
SCALE = SIZE / CANVAS


def reduced(picture: np.ndarray) -> np.ndarray:
    if picture.dtype == bool:
        return cv2.resize(picture.astype(np.uint8), (SIZE, SIZE)) > 0
    half = cv2.resize(picture, (CANVAS // 2, CANVAS // 2), interpolation=cv2.INTER_AREA)
    return cv2.resize(half, (SIZE, SIZE))


def filmed(key: KeyFrame, size: int = SIZE) -> np.ndarray:
    """Where the canvas shows the real picture, and not its repeated edge."""
    left, top, right, bottom = np.clip(np.round(np.array(key.bounds) * size / CANVAS), 0, size)
    inside = np.zeros((size, size), bool)
    inside[int(top) : int(bottom), int(left) : int(right)] = True
    return inside


def probe(picture: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The values at (..., 2) canvas points, of a picture of the whole canvas at any size."""
    places = (points * (len(picture) / CANVAS) - 0.5).astype(np.float32)
    places = places.reshape(-1, points.shape[-2], 2)
    values = cv2.remap(picture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values.reshape(points.shape[:-1] + picture.shape[2:])


@dataclass(frozen=True, eq=False)
class Survey:
    """Pictures are float32 and SIZE square. Read them with `probe`."""

    unit: float  # a shoulder width on the canvas
    lab: np.ndarray
    depth: np.ndarray  # shoulder widths to the silhouette's edge, positive inside
    skin: np.ndarray  # from -1, surely not skin, to 1
    clear: np.ndarray  # 1 where the picture is real and no hand is in the way
    skin_odds: np.ndarray  # for each of `colour_bins`' cells, against the clothes
    cloth_density: np.ndarray
    skin_colour: tuple[int, int, int]
    cloth_colour: tuple[int, int, int]

    def on_silhouette(self, points: np.ndarray) -> np.ndarray:
        """1 on the person's edge, 0 well inside, where a line may be hidden; negative outside."""
        depth = probe(self.depth, points)
        score = np.exp(-((depth / 0.025) ** 2)) - np.clip((-depth - 0.01) / 0.04, 0, 2)
        return score * probe(self.clear, points)


def survey(key: KeyFrame, person: np.ndarray, hands: tuple[np.ndarray, np.ndarray]) -> Survey:
    """From the canvas-sized masks of the person and of the hands."""
    unit, image = body_unit(key), reduced(key.image)
    lab, real, body = to_lab(image), filmed(key), reduced(person)
    bins, palms = colour_bins(lab), [reduced(hand) for hand in hands]
    clear = real & ~grow(palms[0] | palms[1], 0.015 * unit * SCALE)

    face = fill(body.shape, cheeks(key) * SCALE)
    face = face & clear if (face & clear).sum() > 20 else face
    tone = _median(lab, face)
    samples = [lab[face]]
    for side in SIDES:  # hands are lit like the arms, but may wear gloves
        core = grow(palms[side], -0.015 * unit * SCALE) & real
        if has_hand(key, side) and core.any() and _hue_gap(_median(lab, core), tone) < 0.2:
            samples.append(lab[core])

    centre, across, down = body_axes(key)
    chest = np.array([(-0.4, 0.3), (0.4, 0.3), (0.36, 1.0), (-0.36, 1.0)])
    arms = [capsules(arm_joints(key, s)[1:] * SCALE, [0.15 * unit * SCALE] * 2)[0] for s in SIDES]
    cloth = fill(body.shape, (centre + chest @ (across, down)) * SCALE) & body & clear
    cloth &= ~fill(body.shape, *arms)
    skin_density = _skin_density(samples)
    cloth = _covered(cloth, touching(body & (skin_density[bins] > 3e-4), face), lab)
    cloth_density = density(bins[cloth])
    odds = np.log((skin_density + 3e-5) / (cloth_density + 1e-4))

    # The silhouette goes on past the picture's edge, which must not count as an outline.
    depth = signed_distance(body | (~real & grow(body, 0.05 * unit * SCALE))) / (unit * SCALE)
    return Survey(
        unit=unit,
        lab=lab,
        depth=depth.astype(np.float32),
        skin=cv2.GaussianBlur(np.where(body, np.tanh(odds / 2)[bins], np.float32(-1)), (3, 3), 0),
        clear=clear.astype(np.float32),
        skin_odds=odds,
        cloth_density=cloth_density,
        skin_colour=median_colour(image, face),
        cloth_colour=median_colour(image, cloth),
    )


def _covered(chest: np.ndarray, bare: np.ndarray, lab: np.ndarray) -> np.ndarray:
    """The chest without what a low neckline bares, unless the clothes may be of that colour."""
    rest, bare = chest & ~bare, chest & bare
    if not bare.any() or rest.sum() < 0.25 * chest.sum():
        return chest
    return rest if np.linalg.norm(_median(lab, rest) - _median(lab, bare)) > 35 else chest


def median_colour(image: np.ndarray, where: np.ndarray) -> tuple[int, int, int]:
    red, green, blue = (int(channel) for channel in _median(image, where))
    return red, green, blue


def _median(picture: np.ndarray, where: np.ndarray) -> np.ndarray:
    return np.median(picture[where] if where.any() else picture[::8, ::8].reshape(-1, 3), axis=0)


def _hue_gap(first: np.ndarray, second: np.ndarray) -> float:
    """How far apart two Lab colours are, however brightly each is lit."""
    return float(np.linalg.norm(first[1:] / (first[0] + 16) - second[1:] / (second[0] + 16)))


def _skin_density(samples: list[np.ndarray]) -> np.ndarray:
    """The sampled skin, also as it would look in more or less light, paler, ruddier or tinted."""
    few = np.concatenate([sample[:: len(sample) // 250 + 1] for sample in samples])
    shifted = few + np.array([16, 0, 0], np.float32)
    variants = [
        shifted * light * np.array([1, colour, colour], np.float32)
        - np.array([16, 0, 0], np.float32)
        for light in (0.72, 0.86, 1.0, 1.0, 1.12)
        for colour in (0.75, 1.0, 1.2)
    ]
    tints = np.array([(0, 0, 0), (0, 4, -3), (0, -4, 3), (0, 0, -5)], np.float32)[:, None]
    return density(colour_bins(np.concatenate(variants) + tints).ravel())
