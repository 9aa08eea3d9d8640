"""What all corrections share: the version, the clip, and checked fields."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import SignSketchError
from ..keyframe import Crop

VERSION = 1
_LARGEST = 1e6  # beyond any frame number or pixel position


@dataclass(frozen=True)
class Fields:
    """A JSON object whose readers raise an error that names the correction and the field."""

    subject: str  # "frame", "hand", "mask" or "arrow"
    data: dict[str, Any]

    def error(self, cause: str) -> SignSketchError:
        return SignSketchError(
            f"The {self.subject} correction cannot be used: {cause}. "
            "Mend it, or empty the correction field."
        )

    def whole(self, name: str, least: int = 0) -> int:
        value = self.data.get(name)
        if type(value) is not int or not least <= value <= _LARGEST:
            raise self.error(f'"{name}" must be a whole number from {least}')
        return value

    def choice(self, name: str, choices: Sequence[str]) -> str:
        if self.data.get(name) not in choices:
            raise self.error(f'"{name}" must be one of {", ".join(choices)}')
        return self.data[name]

    def numbers(self, name: str, *shape: int) -> np.ndarray:
        if not _has_shape(self.data.get(name), shape):
            raise self.error(f'"{name}" must hold {" lists of ".join(map(str, shape))} numbers')
        return np.array(self.data[name], float)

    def crop(self) -> Crop:
        x, y, side = self.numbers("crop", 3).tolist()
        if side < 1:
            raise self.error('"crop" must be [x, y, side], with a side of at least 1')
        return Crop(x, y, side)

    def entries(self, name: str) -> list["Fields"]:
        listed = self.data.get(name)
        if not isinstance(listed, list) or not all(isinstance(one, dict) for one in listed):
            raise self.error(f'"{name}" must be a list of objects')
        return [Fields(self.subject, one) for one in listed]


def _has_shape(value: Any, shape: tuple[int, ...]) -> bool:
    if not shape:
        return type(value) in (int, float) and abs(value) <= _LARGEST
    is_row = isinstance(value, list) and len(value) == shape[0]
    return is_row and all(_has_shape(item, shape[1:]) for item in value)


def read_correction(text: str, subject: str) -> Fields | None:
    """The fields of a correction of a version that this release knows; None for empty text."""
    if not text.strip():
        return None
    fields = Fields(subject, {})
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise fields.error(f"it is not valid JSON ({error})") from None
    if not isinstance(data, dict):
        raise fields.error("it must be a JSON object")
    fields = Fields(subject, data)
    if fields.whole("version", 1) > VERSION:
        raise SignSketchError(
            f"The {subject} correction has format version {data['version']}, but this SignSketch "
            f"reads up to {VERSION}. Update SignSketch."
        )
    if not isinstance(data.get("clip"), str):
        raise fields.error('"clip" must be the fingerprint that the node reports for its clip')
    return fields


def not_applied(subject: str, made_for: str) -> str:
    """The doubt that keeps a skipped correction from going unnoticed."""
    return f"The {subject} correction was made for {made_for} and was not applied."


def crop_to_json(crop: Crop) -> list[float]:
    return [crop.x, crop.y, crop.side]
