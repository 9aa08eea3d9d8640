"""A checkpoint's attributes, such as skin tone. Users supply them; nothing infers them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..signing.errors import SignSketchError

UNSET = -1


def plain(text: str) -> str:
    """The form in which names and values are compared: "Skin_Tone " is "skin tone"."""
    return " ".join(text.replace("_", " ").casefold().split())


@dataclass(frozen=True)
class Attributes:
    values: Mapping[str, tuple[str, ...]]  # each name's values, in the order of the table's rows

    @property
    def prompts(self) -> list[str]:
        return [
            f"a photo of a signer whose {plain(name)} is {value}"
            for name, values in self.values.items()
            for value in values
        ]

    def describe(self) -> str:
        lines = [f"{name}: {', '.join(values)}" for name, values in self.values.items()]
        return "\n".join(lines) or "no attributes"

    def choose(self, choices: Mapping[str, str], seed: int | None = None) -> dict[str, str]:
        """The choices as the checkpoint spells them. With a seed, the rest are drawn from it."""
        chosen = {}
        if seed is not None:
            random = np.random.default_rng(seed)
            chosen = {name: str(random.choice(values)) for name, values in self.values.items()}
        names = {plain(name): name for name in self.values}
        for asked, value in choices.items():
            if (name := names.get(plain(asked))) is None:
                known = ", ".join(self.values) or "none"
                raise SignSketchError(f"The checkpoint has no attribute {asked!r}; it has {known}.")
            values = {plain(one): one for one in self.values[name]}
            if plain(value) not in values:
                known = ", ".join(self.values[name])
                raise SignSketchError(f"The checkpoint has no {name} {value!r}; it has {known}.")
            chosen[name] = values[plain(value)]
        return chosen

    def indices(self, choices: Mapping[str, str]) -> list[int]:
        """For each attribute, the place of its value among that attribute's values, or UNSET."""
        chosen = self.choose(choices)
        return [
            values.index(chosen[name]) if name in chosen else UNSET
            for name, values in self.values.items()
        ]


def parse_choices(lines: Iterable[str]) -> dict[str, str]:
    """From lines of NAME=VALUE. Blank lines are skipped."""
    choices: dict[str, str] = {}
    for line in filter(str.strip, lines):
        name, _, value = (part.strip() for part in line.partition("="))
        if not name or not value:
            raise SignSketchError(f"Write an attribute as NAME=VALUE, not {line.strip()!r}.")
        if plain(name) in map(plain, choices):
            raise SignSketchError(f"The attribute {name!r} is given twice.")
        choices[name] = value
    return choices
