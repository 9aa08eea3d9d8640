"""A signer's skin, eyes and mouth, with brows, lips, nails and beard painted on."""

from functools import cache

import numpy as np

from .assets import region, template
from .clothes import covered
from .raster import vertex_normals
from .signer import AGES, GENDERS, SKIN_TONES, Signer
from .surface import TEXTURE, Label, Surface, extract, linear, neighbour_mean, noise, ramp

_EYE = np.array([0.308, 7.284, 1.245])  # the centre of the template's left eye
_FACE_SIDE, _FACE_TOP = 2.2, 8.1  # the square of the template that the face's texture covers


def skin_surfaces(signer: Signer, shape: np.ndarray) -> list[Surface]:
    rng = np.random.default_rng([signer.seed, 2])
    base = template()
    body = base.groups["body"]
    shown = (covered(signer, base.vertices)[body] < 0.3).any(axis=1)
    faces, source = extract(body[shown], len(shape))
    points = source @ base.vertices
    tone = linear(SKIN_TONES[signer.skin_tone]) * rng.uniform(0.96, 1.04)
    uv = np.column_stack([points[:, 0] + _FACE_SIDE / 2, _FACE_TOP - points[:, 1]]) / _FACE_SIDE
    skin = Surface(
        source @ shape,
        faces,
        source,
        source @ _skin_colours(signer, tone),
        body_labels()[shown],
        gloss=0.045,
        uv=uv,
        texture=_face_texture(signer, tone, rng),
    )
    return [
        skin,
        _eyes(signer, shape),
        _plain(shape, ("helper-upper-teeth", "helper-lower-teeth"), (225, 218, 200)),
        _plain(shape, ("helper-tongue",), (150, 70, 72)),
    ]


@cache
def body_labels() -> np.ndarray:
    base = template()
    body = base.groups["body"]
    x, y, z = base.vertices[body].mean(axis=1).T
    heads = base.heads @ base.vertices
    wrist = heads[base.bones["wrist.L"]]
    along = heads[base.bones["finger3-1.L"]] - heads[base.bones["lowerarm02.L"]]
    arm = np.abs(x) > 1.9
    hand = arm & ((np.column_stack([np.abs(x), y, z]) - wrist) @ along > 0)
    head = y > np.interp(z, [0.3, 0.65, 1.1], [6.75, 6.42, 6.12])  # above the line of the jaw
    right = x < 0
    return np.select(
        [hand, arm, head],
        [Label.LEFT_HAND + right, Label.LEFT_ARM + right, Label.HEAD],
        Label.NECK,
    )


@cache
def _palms_and_creases() -> tuple[np.ndarray, np.ndarray]:
    base = template()
    normals = vertex_normals(base.vertices, base.groups["body"])
    heads = base.heads @ base.vertices
    wrist, index, little = (
        heads[base.bones[f"{n}.L"]] for n in ("wrist", "finger2-1", "finger5-1")
    )
    inward = np.cross(index - wrist, little - wrist)
    inward *= -np.sign(inward[0]) / np.linalg.norm(inward)
    mirrored = normals * np.where(base.vertices[:, :1] < 0, [-1, 1, 1], 1)
    palms = ramp(mirrored @ inward, -0.1, 0.6) * base.weight_of("wrist", "meta", "finger")
    mean = neighbour_mean(base.groups["body"])
    count = mean.shape[0]
    blurred = base.vertices[:count]
    for _ in range(4):
        blurred = mean @ blurred
    hollow = np.zeros(len(normals))
    hollow[:count] = ((blurred - base.vertices[:count]) * normals[:count]).sum(axis=1)
    return palms, ramp(hollow, 0.002, 0.05)


def _skin_colours(signer: Signer, tone: np.ndarray) -> np.ndarray:
    palms, creases = _palms_and_creases()
    pale = 0.55 * tone + 0.45 * np.maximum(tone, linear((205, 150, 125))) * [1, 0.9, 0.9]
    feminine = 1 - GENDERS[signer.gender]
    colours = np.tile(tone, (len(palms), 1))
    for amount, colour in (
        (palms, pale),
        (region("fingernails"), 0.5 * pale + 0.5 * linear((228, 180, 170))),
        (region("ears"), tone * [0.95, 0.8, 0.78]),
        (region("eyelids"), tone * [0.78, 0.7, 0.7]),
        (region("lips"), tone * [0.78, 0.47 - 0.13 * feminine, 0.56 - 0.1 * feminine]),
        (signer.make_up * region("lips"), 0.6 * linear((170, 36, 58)) + tone * [0.25, 0.05, 0.08]),
        (signer.make_up * region("eyelids"), tone * [0.5, 0.38, 0.42]),
        (0.6 * creases, tone * [0.55, 0.38, 0.34]),
        (region("inside-mouth"), linear((70, 24, 26))),
    ):
        colours += amount[:, None] * (colour - colours)
    return colours


def _face_texture(signer: Signer, tone: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Factors on the skin's colour, projected from the front; 1 along the border."""
    steps = np.linspace(0, _FACE_SIDE, TEXTURE, dtype=np.float32)
    x, y = np.abs(steps - _FACE_SIDE / 2)[None], (_FACE_TOP - steps)[:, None]
    male, old = GENDERS[signer.gender], (AGES[signer.age] - 25) / 50
    hair = np.minimum(linear(signer.hair_colour) * 0.5 / tone, [0.45, 0.45, 0.5])
    grain = noise(rng, 150, 150)

    arch = np.interp(x, [0.09, 0.25, 0.42, 0.5, 0.6], [7.465, 7.49, 7.495, 7.47, 7.42])
    arch = arch + 0.015 - 0.03 * male
    half = np.interp(x, [0.09, 0.15, 0.4, 0.59], [0, 1, 0.9, 0]) * rng.uniform(0.85, 1.2)
    brows = ramp(half * (0.026 + 0.014 * male) - np.abs(y - arch), -0.012, 0.012) * (half > 0)
    liner = 1 + 0.25 * signer.make_up
    lashes = ramp(np.hypot((x - 0.315) / 0.155, (y - 7.292) / 0.058) / liner, 1.15, 0.85)
    mouth = ramp(np.hypot(x / 0.29, (y - 6.61) / 0.115), 0.9, 1.2)
    cheek_line = np.interp(x, [0, 0.2, 0.36, 0.55, 0.68, 0.8], [6.82, 6.81, 6.7, 6.8, 7.0, 7.0])
    beard = (
        ramp(cheek_line - y, -0.03, 0.08)
        * ramp(y - 0.6 * x * x, 6.06, 6.2)
        * ramp(x, 0.75, 0.66)
        * mouth
    )
    cheeks = ramp(np.hypot(x - 0.43, y - 6.98), 0.28, 0)
    lines = ramp(np.sin(42 * (y + 0.12 * x * x)), 0.5, 1) * ramp(np.abs(y - 7.74), 0.2, 0.1)
    folds = ramp(np.abs(x - np.interp(y, [6.5, 6.7, 6.92], [0.36, 0.33, 0.2])), 0.035, 0)
    bags = ramp(np.abs(np.hypot((x - 0.32) / 1.3, y - 7.3) - 0.15), 0.03, 0) * ramp(y, 7.26, 7.2)
    wrinkles = lines * ramp(x, 0.5, 0.3) + folds * ramp(np.abs(y - 6.72), 0.24, 0.15) + bags

    texture = np.ones((TEXTURE, TEXTURE, 3), np.float32)
    for amount, factor in (
        (cheeks * (0.8 - 0.4 * male), np.array([1.0, 0.84, 0.86])),
        (wrinkles * 0.55 * old, np.array([0.6, 0.52, 0.5])),
        (lashes * (0.85 - 0.25 * male), np.array([0.12, 0.1, 0.1])),
        (brows * (0.9 + 0.1 * grain), hair),
        (beard * signer.beard * (1 + 0.2 * grain), 0.7 * linear(signer.hair_colour) / tone),
    ):
        texture += np.clip(amount, 0, 1)[..., None] * (factor - texture)
    return texture


def _eyes(signer: Signer, shape: np.ndarray) -> Surface:
    base = template()
    both = np.vstack([base.groups["helper-l-eye"], base.groups["helper-r-eye"]])
    faces, source = extract(both, len(shape))
    points = source @ base.vertices
    uv = (np.column_stack([np.abs(points[:, 0]), points[:, 1]]) - _EYE[:2]) / 0.3 + 0.5
    steps = np.linspace(-0.15, 0.15, TEXTURE, dtype=np.float32)
    radius = np.hypot(steps[None], steps[:, None] - 0.006)[..., None]
    iris = linear(signer.eye_colour) * (0.35 + ramp(radius, 0.06, 0.04)) * ramp(radius, 0.02, 0.026)
    white = linear((226, 218, 212)) * (1 - 0.55 * ramp(steps, 0, 0.05))[:, None, None]
    texture = iris + ramp(radius, 0.056, 0.064) * (white - iris)
    labels = np.full(len(faces), Label.HEAD)
    return Surface(source @ shape, faces, source, np.ones_like(points), labels, 0.04, uv, texture)


def _plain(shape: np.ndarray, groups: tuple[str, ...], colour: tuple[int, int, int]) -> Surface:
    """Something inside the mouth, which darkens toward the throat."""
    faces, source = extract(np.vstack([template().groups[name] for name in groups]), len(shape))
    lit = ramp((source @ template().vertices)[:, 2:], 1.1, 1.5)
    return Surface(
        source @ shape, faces, source, lit * linear(colour), np.full(len(faces), Label.HEAD)
    )
