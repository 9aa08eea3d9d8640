"""Which signs may be turned unasked: those that could gain by it, and that it cannot falsify."""

from itertools import product

import numpy as np

from ...signing.hand.sight import end_on
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import SIDES
from ...signing.masks_shapes import has_hand
from ...signing.sign import Sign
from ..poses import far_side, forearm_area, hand_area, misread, signing_sides
from ..readability import start_sides
from ..steps import Step, hand_course, of_step, steps
from .hands import is_raised, meeting
from .reach import at_face

_ACROSS = 0.5  # shoulder widths


def shown_hands(sign: Sign) -> list[tuple[int, int]]:
    """The key frame and side of each raised hand that is drawn."""
    drawn = set[int]()
    for step in steps(sign):
        drawn |= {step.end, step.start if start_sides(sign, step) else step.end}
    return [(i, side) for i, side in product(sorted(drawn), SIDES) if is_raised(sign.keys[i], side)]


def may_turn(sign: Sign) -> bool:
    """A turn gains only where a hand points at the camera, and must not move it from its place on
    the face, the other arm or a still hand. A hand that was lost, corrected or read by another tool
    has no true depth."""
    hands = [(sign.keys[index], side) for index, side in shown_hands(sign)]
    return (
        all(side in key.solid and side in signing_sides(sign) for key, side in hands)
        and all(has_hand(key, side) for key in sign.keys for side in signing_sides(sign))
        and any(end_on(key.solid[side]) for key, side in hands)
        and all(far_side(key) is None for key in sign.keys)
        and not any(misread(sign, key) for key in sign.keys)
        and not any(_moves_otherwise(sign, step) for step in steps(sign))
        and not any(_supported(sign, key, side) for key, side in hands)
        and not any(at_face(sign, key, side) > 0.6 for key, side in hands)
    )


def _moves_otherwise(sign: Sign, step: Step) -> bool:
    """From the side, a stroke or a swing across the body would seem to go forward, and the plane of
    a circle is not known."""
    movement = of_step(sign, step).movement
    across = (np.ptp(hand_course(sign, step, side).path[:, 0]) for side in movement.moving)
    return movement.kind == "circle" or (not movement.depth and max(across, default=0) > _ACROSS)


def _supported(sign: Sign, key: KeyFrame, side: int) -> bool:
    """A still hand that signs is there to be acted on, even if the tracker leaves a gap."""
    if len(sign.movement.moving) == 1 and len(signing_sides(sign)) == 2:
        return True
    return not meeting(key) and hand_area(key, side).intersects(forearm_area(key, 1 - side))
