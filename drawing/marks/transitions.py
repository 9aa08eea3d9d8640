"""Arrows for the move from one part of a compound to the next."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...signing.sign import Sign
from ..poses import signing_sides
from ..steps import Step, hand_course, steps
from . import gestures
from .mark import TAPERED, Mark
from .paths import WHOLE_HAND, hand_path
from .placement import place_filmed
from .room import Room

# Shoulder widths. The panels alone explain a shorter move.
_CLEAR, _LARGE = 0.3, 0.45  # beside a held pose, and beside another mark


def transition_marks(sign: Sign, rooms: Sequence[Room], marks: Sequence[Mark]) -> list[Mark]:
    """A large move is drawn leaving the part before it or reaching the part after it, whichever
    has no arrow of its own. Between two parts that both travel it is only the way from one to the
    other, and a third arrow would be read as part of either."""
    busy = {mark.part for mark in marks if mark.kind in ("arrow", *TAPERED)}
    still = set(range(len(rooms))) - {mark.part for mark in marks if mark.kind != "contact"}
    added = []
    for (before, leaving), (after, reaching) in pairwise(zip(steps(sign), rooms, strict=True)):
        hosts = [room for room in (leaving, reaching) if room.part not in busy and not room.apart]
        if not hosts or after.first <= before.last:
            continue
        move = Step(before.last, after.first, before.end, after.start)
        room = min(hosts, key=lambda room: room.part not in still).along(sign, move)
        least = (_CLEAR if room.part in still else _LARGE) * room.span
        for side in signing_sides(sign):
            path = hand_path(sign, move, side, WHOLE_HAND)
            course = hand_course(sign, move, side)
            if path is None or course.rests or np.linalg.norm(path[-1] - path[0]) < least:
                continue
            added += place_filmed(room, [(side, gestures.sweep(path, room.span, bend=0.14))])
    return added
