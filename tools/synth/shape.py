"""A signer's body and face, as a blend of MakeHuman's adult shape targets."""

from itertools import product

import numpy as np

from .assets import shape_target, template
from .signer import AGES, GENDERS, Signer

# Each is a pair of targets, "-decr" and "-incr"; "{}" stands for both sides.
_FEATURES = (
    "head/head-scale-horiz",
    "head/head-fat",
    "chin/chin-width",
    "chin/chin-height",
    "cheek/{}-cheek-bones",
    "nose/nose-scale-horiz",
    "nose/nose-scale-vert",
    "nose/nose-hump",
    "mouth/mouth-scale-horiz",
    "mouth/mouth-lowerlip-volume",
    "mouth/mouth-upperlip-volume",
    "eyes/{}-eye-height2",
    "hands/{}-hand-fingers-diameter",
)


def body_shape(signer: Signer) -> np.ndarray:
    """The template's vertices, moved into this signer's shape at rest."""
    rng = np.random.default_rng([signer.seed, 1])
    male = 0.03 + 0.94 * GENDERS[signer.gender]
    old = np.clip((AGES[signer.age] + rng.uniform(-4, 4) - 25) / 55, 0, 1)
    families = dict(zip(("african", "asian", "caucasian"), rng.dirichlet([0.7] * 3), strict=True))
    amounts: dict[str, float] = {}
    for (gender, g), (age, a) in product(
        (("female", 1 - male), ("male", male)), (("young", 1 - old), ("old", old))
    ):
        for family, share in families.items():
            amounts[f"macrodetails/{family}-{gender}-{age}"] = g * a * share
        for (muscle, m), (weight, w) in product(_levels(signer.muscle), _levels(signer.weight)):
            name = f"macrodetails/universal-{gender}-{age}-{muscle}muscle-{weight}weight"
            amounts[name] = g * a * m * w
    for feature, side in product(_FEATURES, "lr"):
        if side == "l":
            value = float(np.clip(rng.normal(0, 0.22), -0.5, 0.5))
        amounts[f"{feature.format(side)}-{'incr' if value > 0 else 'decr'}"] = abs(value)
    for side in "lr":  # the template's fingers are slender, and do not touch when held together
        name = f"hands/{side}-hand-fingers-diameter-incr"
        amounts[name] = amounts.get(name, 0) + 0.45
        way = "incr" if signer.hand_size > 0 else "decr"
        amounts[f"hands/{side}-hand-scale-{way}"] = abs(signer.hand_size)
    offsets = sum(np.float32(amount) * shape_target(name) for name, amount in amounts.items())
    return template().vertices + offsets


def _levels(value: float) -> tuple[tuple[str, float], ...]:
    away = abs(2 * value - 1)
    return ("average", 1 - away), ("max" if value > 0.5 else "min", away)
