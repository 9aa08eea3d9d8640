"""Classify the movement of a stroke."""

import numpy as np

from .landmarks import SIDE_NAMES, SIDES
from .stroke import Movement, MovementKind, Stroke
from .stroke_motion import motion_of
from .track import Track


def describe_movement(track: Track, stroke: Stroke, kind: MovementKind | None = None) -> Movement:
    """How the hands move in a stroke. `kind` overrides the class."""
    motion = motion_of(track)
    path = motion.place[motion.sample(stroke.start) : motion.sample(stroke.end) + 1]
    length = np.linalg.norm(np.diff(path, axis=0), axis=-1).sum(axis=0)
    active = [side for side in SIDES if stroke.hands in ("both", SIDE_NAMES[side])]
    lead = max(active, key=lambda side: length[side])
    moving = tuple(side for side in active if length[side] >= 0.4 * length[lead])
    chord = np.linalg.norm(path[-1, lead] - path[0, lead])
    kind = kind or (
        "hold" if length[lead] < 0.1 else "line" if chord > 0.6 * length[lead] else "repeat"
    )
    middle = (stroke.start + stroke.end) // 2
    return Movement(
        kind,
        () if kind == "hold" else moving,
        parts=((stroke.start, middle), (middle, stroke.end)) if kind == "compound" else (),
        local="change" if kind == "local" else None,
    )
