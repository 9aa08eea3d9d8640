"""Who signs: a description of one adult's looks, and a seeded way to draw one."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

Colour = tuple[int, int, int]
HairStyle = Literal["bald", "cropped", "short", "curly", "bob", "long", "bun"]
Neckline = Literal["crew", "v", "scoop"]
Sleeves = Literal["short", "elbow", "long"]
Pattern = Literal["plain", "stripes", "checks"]

SKIN_TONES: dict[str, Colour] = {
    "very light": (240, 198, 174),
    "light": (228, 181, 152),
    "medium": (201, 151, 114),
    "tan": (166, 114, 80),
    "dark": (121, 79, 56),
    "very dark": (78, 51, 40),
}
GENDERS = {"feminine": 0.0, "androgynous": 0.5, "masculine": 1.0}
AGES = {"young": 27, "middle-aged": 50, "older": 74}
CLOTHING: dict[str, Colour] = {
    "black": (36, 36, 40),
    "grey": (128, 130, 134),
    "white": (230, 230, 226),
    "red": (168, 42, 46),
    "yellow": (222, 184, 62),
    "green": (48, 116, 78),
    "blue": (46, 82, 150),
    "purple": (104, 62, 136),
}
HAIR_COLOURS: tuple[Colour, ...] = (
    (30, 26, 25),
    (52, 38, 31),
    (88, 60, 41),
    (126, 68, 38),
    (178, 142, 92),
)
_EYE_COLOURS: tuple[Colour, ...] = ((52, 32, 22), (88, 56, 32), (92, 104, 70), (84, 116, 144))
_HAIR_STYLES: dict[str, tuple[HairStyle, ...]] = {
    "feminine": ("bob", "long", "long", "bun", "curly"),
    "androgynous": ("cropped", "short", "curly", "bob"),
    "masculine": ("bald", "cropped", "short", "short", "short", "curly"),
}


@dataclass(frozen=True)
class Signer:
    seed: int  # sets the features of the face and the lie of hair and cloth
    skin_tone: str  # a key of SKIN_TONES
    gender: str  # the presentation, a key of GENDERS
    age: str  # a key of AGES
    clothing: str  # a key of CLOTHING
    weight: float  # 0..1
    muscle: float  # 0..1
    hair: HairStyle
    hair_colour: Colour
    eye_colour: Colour
    beard: float  # 0 none, 1 full
    neckline: Neckline
    sleeves: Sleeves
    pattern: Pattern
    hand_size: float = 0.0  # -1..1, about the average for the build
    make_up: float = 0.0  # 0 none, 1 coloured lips and lined eyes

    @property
    def attributes(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in ("skin_tone", "gender", "age", "clothing")}


def random_signer(seed: int, **fixed: Any) -> Signer:
    """A signer for each seed. Keyword arguments set fields; the hair follows gender and age."""
    rng = np.random.default_rng([seed, 0])

    def pick(options: Any) -> Any:
        return list(options)[int(rng.random() * len(options))]

    tone, gender, age, clothing = map(pick, (SKIN_TONES, GENDERS, AGES, CLOTHING))
    gender, age = fixed.get("gender", gender), fixed.get("age", age)
    fair = list(SKIN_TONES).index(tone) < 3
    grey = {"young": 0.0, "middle-aged": 0.2, "older": 0.9}[age] * rng.uniform(0.75, 1.1)
    red, green, blue = (
        round(value + grey * (178 - value)) for value in pick(HAIR_COLOURS[: 5 if fair else 2])
    )
    signer = Signer(
        seed=seed,
        skin_tone=tone,
        gender=gender,
        age=age,
        clothing=clothing,
        weight=rng.uniform(0.25, 1),
        muscle=rng.uniform(0.2, 0.6),
        hair=pick(_HAIR_STYLES[gender]),
        hair_colour=(red, green, blue),
        eye_colour=pick(_EYE_COLOURS[: 4 if fair else 2]),
        beard=pick((0, 0, 0.3, 0.85)) * (gender == "masculine"),
        neckline=pick(get_args(Neckline)),
        sleeves=pick(get_args(Sleeves)),
        pattern=pick(("plain",) * 4 + get_args(Pattern)),
        hand_size=rng.uniform(-0.3, 0.3),
    )
    return replace(signer, **fixed)
