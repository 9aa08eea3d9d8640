"""The JSON record that goes with each illustration."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...signing.keyframe import CANVAS
from ...signing.landmarks import SIDE_NAMES
from ..drawing import Drawing
from ..marks.mark import marks_to_json
from .alt_text import alt_text

RECORD_VERSION = 1


def make_record(
    drawing: Drawing,
    layout: Mapping[str, Any],
    mirror: bool,
    caption: str,
    doubts: Sequence[str] = (),
) -> dict[str, Any]:
    """`hands` and `moving_hands` are the filmed signer's, even if the page is mirrored."""
    sign = drawing.sign
    stroke, movement, times, crop = sign.stroke, sign.movement, sign.track.times, sign.crop
    return {
        "format": "signsketch-record",
        "version": RECORD_VERSION,
        "clip": sign.track.name,
        "start_frame": int(stroke.start),
        "end_frame": int(stroke.end),
        "start_time": round(float(times[stroke.start]), 3),
        "end_time": round(float(times[stroke.end]), 3),
        "hands": stroke.hands,
        "moving_hands": [SIDE_NAMES[side] for side in movement.moving],
        "movement": movement.kind,
        "parts": [[int(first), int(last)] for first, last in movement.parts],
        "doubts": [*drawing.doubts, *doubts],
        "alt_text": alt_text(sign, drawing.marks, mirror, caption),
        "caption": caption,
        "mirror": bool(mirror),
        "view": sign.facing,
        "route": "picture" if drawing.pictures else "ink",
        "layout": dict(layout),
        "crop": {
            **{name: round(float(getattr(crop, name)), 2) for name in ("x", "y", "side")},
            "canvas": CANVAS,
        },
        "marks": marks_to_json(drawing.marks),
    }
