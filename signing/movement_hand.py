"""All that one hand does during a stroke: what its fingers add to its palm and its path."""

from functools import cached_property

import numpy as np

from .landmarks import FINGERS, FINGERTIPS, HAND_WRIST, PALM
from .movement_palm import PalmCourse
from .movement_path import change, extent, rhythm, swings
from .movement_travel import RHYTHMIC
from .stroke_motion import length, smooth

_FINGER_CHAINS = [(HAND_WRIST, *finger) for finger in FINGERS.values()][1:]
NEW_HANDSHAPE = 0.42
PULSE = 0.33  # of a finger's full stretch, or of a wide pinch: about 5 cm
_WIDE_PINCH = 0.4  # shoulder widths between the tips of thumb and index


def handshape_difference(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """From 0 to 1, between two (..., 5) finger reaches. One finger can make a new shape."""
    return np.sort(np.abs(one - other), axis=-1)[..., -2:] @ (0.35, 0.65)


class HandCourse(PalmCourse):
    @cached_property
    def flourish(self) -> float:
        """How far the fingertips go about the wrist."""
        shape = self._measured(self.motion.shape)[..., :2]
        tips = [extent(shape[:, tip] - shape[:, HAND_WRIST]) for tip in FINGERTIPS]
        return float(np.sort(tips)[-2:].mean())

    @cached_property
    def _levers(self) -> tuple[np.ndarray, np.ndarray]:
        """(N, 5, 2) each fingertip from its knuckle, and (N, 4, 2) each knuckle from the wrist.
        A hand that turns as a whole moves the two about equally."""
        shape = self._measured(self.motion.shape)[..., :2]
        knuckles = shape[:, PALM[1:]]
        roots = shape[:, (FINGERS["thumb"][1], *PALM[1:])]
        return shape[:, FINGERTIPS] - roots, knuckles - shape[:, [HAND_WRIST]]

    @cached_property
    def fingering(self) -> float:
        """How far a finger ends from where it began, beyond what a turn of the hand explains.
        Unlike `reshaping`, it needs no depth, and sees a finger that bends only at its knuckle."""
        fingers, palm = (length(change(levers)).max() for levers in self._levers)
        return float(fingers - 1.5 * palm)

    @cached_property
    def flutters(self) -> bool:
        """Whether its fingers swing in time by themselves, however slightly."""
        fingers, palm = (levers - smooth(levers, 0.12) for levers in self._levers)
        own, shared = (length(levers.std(axis=0)).max() for levers in (fingers, palm))
        steady = rhythm(fingers) / RHYTHMIC
        return bool(own > max(0.007 if steady > 2 else 0.012, 2 * shared) and steady > 1.5)

    @cached_property
    def reach(self) -> np.ndarray:
        """(N, 5) how far each finger is stretched."""
        reach = self._measured(self.motion.reach)
        if self.end_on and self.keeps_look:
            return np.broadcast_to(np.median(reach, axis=0), reach.shape)
        return reach

    @cached_property
    def reshaping(self) -> float:
        """How unlike its first handshape the last is."""
        return float(handshape_difference(change(self.reach), np.zeros(5)))

    @cached_property
    def flexes(self) -> int:
        """How often its fingers bend or stretch."""
        counts = [len(swings(finger, max(0.22, 0.5 * np.ptp(finger)))) for finger in self.reach.T]
        return max(counts[1:])

    @cached_property
    def folds(self) -> bool:
        """Whether its four fingers fold and open as one, like a wing."""
        fingers = self.reach[:, 1:]
        return bool(np.ptp(fingers, axis=0).min() > 0.4 and np.corrcoef(fingers.T).min() > 0.85)

    @cached_property
    def clawings(self) -> int:
        """How often its four fingers curve or straighten together, too slightly to count as
        flexes. None if a finger goes all the way, as it does when the tracker slips."""
        bones = np.diff(self._measured(self.motion.shape)[:, _FINGER_CHAINS], axis=2)
        bones = bones / np.maximum(length(bones), 1e-9)[..., None]
        bends = np.arccos((bones[:, :, 1:] * bones[:, :, :-1]).sum(axis=3).clip(-1, 1)).sum(axis=2)
        return len(swings(bends.mean(axis=1), 0.3)) if np.ptp(bends, axis=0).max() < 1.6 else 0

    @cached_property
    def opening(self) -> np.ndarray:
        """From 0 to about 1, the finger or the pinch that varies most."""
        pinch = length(self.points[:, 4] - self.points[:, 8]) / _WIDE_PINCH
        return max((pinch, *self._of(self.motion.reach).T[1:]), key=np.ptp)

    @cached_property
    def pulses(self) -> list[int]:
        """Where each opening and closing begins, if there are more than one slip of the tracker
        would make. The hand must stay in place, since turning it changes its tracked shape too."""
        if self.seen < 1 or self.travel > 0.3 or self.twist > 45:
            return []
        turns = swings(self.opening, PULSE)
        return turns if len(turns) >= 3 and np.ptp(self.opening) > 1.5 * PULSE else []

    @cached_property
    def stiff(self) -> bool:
        """Whether the arm carries it as it is, so that even a slight change of size is depth."""
        return self.seen == 1 and self.twist < 25 and self.flourish < 0.06 + 0.2 * self.travel
