"""The data behind each editor in web/. Positions are canvas pixels."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import cv2
import numpy as np

from ...drawing.corrections import figure_crop
from ...drawing.drawing import Drawing
from ...drawing.marks.mark import Mark, marks_to_json
from ...drawing.steps import steps
from ...signing.corrections.envelope import VERSION, crop_to_json
from ...signing.corrections.masks import SignMasks
from ...signing.landmarks import ELBOW, SIDES, WRIST
from ...signing.segment import hand_speed
from ...signing.sign import Sign
from ...signing.stroke import Stroke
from ..host.display import temp_picture
from .fields import pose_names
from .film import film_view, film_window

_TINT = np.array([0, 170, 255])


def _binding(sign: Sign, clip: str, correction: str) -> dict[str, Any]:
    """What an editor writes into a correction, and the correction that this run saw."""
    return {
        "version": VERSION,
        "clip": clip,
        "crop": crop_to_json(sign.crop),
        "start": int(sign.stroke.start),
        "end": int(sign.stroke.end),
        "correction": correction,
    }


def _listed(values: np.ndarray) -> Any:
    """JSON has no NaN, so a part that is missing becomes None."""
    return np.round(values.astype(float), 2).tolist() if np.isfinite(values).all() else None


def timeline_view(
    sign: Sign, clip: str, correction: str, number: int, found: Sequence[Stroke]
) -> dict[str, Any]:
    speed = np.nan_to_num(hand_speed(sign.track)[film_window(sign)], posinf=0)
    phases = (phase for stroke in found for phase in stroke.phases)
    return _binding(sign, clip, correction) | {
        "sign": number,
        "signs": [{"start": int(one.start), "end": int(one.end)} for one in found],
        "phases": [
            asdict(one) | {"first": int(one.first), "last": int(one.last)} for one in phases
        ],
        "speed": _listed(speed.T),
        "film": film_view(sign, clip),
    }


def hands_view(sign: Sign, clip: str, correction: str) -> dict[str, Any]:
    """`sign` is the uncorrected one: the editor lays the correction over it."""
    keys = [
        {
            "frame": int(key.index),
            "pose": name,
            "image": temp_picture(key.image),
            "unit": key.shoulder_width,
            "hands": [_listed(hand) for hand in key.hands],
            "forearms": [_listed(key.pose[[ELBOW[side], WRIST[side]], :2]) for side in SIDES],
        }
        for key, name in zip(sign.keys, pose_names(sign), strict=True)
    ]
    return _binding(sign, clip, correction) | {"keys": keys, "signing": sign.stroke.hands}


def mask_view(masks: SignMasks, clip: str, correction: str, key: int, part: str) -> dict[str, Any]:
    frame = masks.sign.keys[key]
    alpha = np.where(masks.pick(key, part), 0, 255).astype(np.uint8)  # as the mask editor reads it
    return _binding(masks.sign, clip, correction) | {
        "frame": int(frame.index),
        "frames": [int(one.index) for one in masks.sign.keys],
        "part": part,
        "image": temp_picture(np.dstack([frame.image, alpha]), "png"),
    }


def tinted(image: np.ndarray, mask: np.ndarray) -> np.ndarray:
    shown = image.copy()
    shown[mask] = 0.65 * image[mask] + 0.35 * _TINT
    edges, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(shown, edges, -1, _TINT.tolist(), 2)


def arrows_view(
    bare: Drawing, clip: str, correction: str, automatic: Sequence[Mark], applied: bool
) -> dict[str, Any]:
    parts = range(len(steps(bare.sign)))
    return _binding(bare.sign, clip, correction) | {
        "crop": crop_to_json(figure_crop(bare.sign)),
        "view": bare.sign.facing,
        "marks": marks_to_json(automatic)["marks"],
        "applied": applied,
        "colour": bare.style.arrow.colour,
        "width": bare.style.arrow.width,
        "backdrops": [temp_picture(bare.image(part=part)) for part in parts],
    }
