"""Two moving hands as one figure: mirrored, opposed, or sharing a mark."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..signing.landmarks import SIDES
from ..signing.sign import Sign
from .curves import length, spread, unit
from .gestures import Gesture
from .marks import RINGS
from .poses import Step, hand_area, shoulder_width
from .readability import keys_of

_MIRROR = np.array([-1, 1])


def as_pair(
    sign: Sign, step: Step, paths: Mapping[int, np.ndarray], drawn: Mapping[int, Gesture]
) -> list[tuple[int, Gesture]]:
    """The larger gesture with its twin, or alone; empty if each hand goes its own way."""
    lead, other = sorted(SIDES, key=lambda side: -length(drawn[side].curve))
    gesture, own = drawn[lead], drawn[other].curve
    centre, other_centre = paths[lead].mean(axis=0), paths[other].mean(axis=0)
    gap = other_centre - centre
    twin = gesture.curve * _MIRROR + (centre[0] + other_centre[0], 0)

    if sign.movement.alternating and gesture.kind in RINGS:
        twin = 2 * twin.mean(axis=0) - twin  # half a turn behind
    elif sign.movement.alternating:
        same_line = abs(unit(twin[-1] - twin[0]) @ unit(own[-1] - own[0])) > 0.7
        if not same_line or abs(gap[0]) < abs(gap[1]):
            return []
        twin = twin[::-1]
    else:
        parallel = _miss(paths[lead], paths[other])
        if parallel < 0.45 and _joined(sign, step):
            return [(lead, replace(gesture, curve=gesture.curve + gap / 2))]
        if sign.movement.kind in ("line", "arc"):  # the clean curves tell more than the raw paths
            stretch = min(length(twin) / length(own), 1.8)
            mirrored = _miss(spread(twin, 9), stretch * spread(own, 9))
        else:
            mirrored = _miss(paths[lead] * _MIRROR, paths[other])
        if mirrored > min(0.6, parallel + 0.15):
            return []
        if abs(gap[1]) > 0.15 * shoulder_width(sign):
            twin = np.add(twin, (0, gap[1]))
    return [(lead, gesture), (other, replace(gesture, curve=twin))]


def _miss(first: np.ndarray, second: np.ndarray) -> float:
    """How unlike two paths are, wherever they lie, as a share of the first one's size."""
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    return float(np.linalg.norm(first - second) / np.linalg.norm(first))


def _joined(sign: Sign, step: Step) -> bool:
    return all(hand_area(key, 0).distance(hand_area(key, 1)) < 5 for key in keys_of(sign, step))
