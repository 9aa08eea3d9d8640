"""Each part of a compound as a simple sign, with its own hands and its own movement."""

from dataclasses import replace
from typing import NamedTuple

from .landmarks import hands_of
from .movement import describe_movement
from .stroke import Movement, Stroke
from .stroke_motion import Sides, motion_of
from .track import Track


class Part(NamedTuple):
    stroke: Stroke  # without a hand that only comes up for the next part, or drops after the last
    movement: Movement
    raised: Sides  # with such a hand, since one of the part's poses shows it


def parts_of(track: Track, stroke: Stroke, movement: Movement) -> tuple[Part, ...]:
    """A sign that is all of a piece is its own one part."""
    if len(movement.parts) < 2:
        return (Part(stroke, movement, stroke.sides),)
    motion, parts = motion_of(track), []
    for first, last in movement.parts:
        resting = motion.resting[[motion.sample(first), motion.sample(last)]]
        raised = tuple(side for side in stroke.sides if not resting[:, side].all()) or stroke.sides
        signing = tuple(side for side in raised if not resting[:, side].any()) or raised
        own = replace(stroke, start=first, end=last, hands=hands_of(signing))
        parts.append(Part(own, describe_movement(track, own), raised))
    return tuple(parts)
