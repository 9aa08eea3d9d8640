"""Where one hand goes during a stroke: its path, its swings and their rhythm."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.signal import find_peaks

from .landmarks import HAND_WRIST
from .movement_path import extent, principal, rhythm, swings, turning
from .stroke_motion import RATE, Motion, Span, samples, smooth, within

RHYTHMIC = 0.27


@dataclass(frozen=True, eq=False)
class Travel:
    """Lengths are in shoulder widths."""

    motion: Motion
    span: Span
    side: int

    def _of(self, curve: np.ndarray) -> np.ndarray:
        return curve[within(self.span), self.side]

    def _measured(self, curve: np.ndarray) -> np.ndarray:
        """Only the samples in which the fingers were seen; one sample, if they never were."""
        known = self._of(self.motion.known)
        return self._of(curve)[known] if known.any() else self._of(curve)[:1]

    @cached_property
    def points(self) -> np.ndarray:
        return self._of(self.motion.points)

    @cached_property
    def seen(self) -> float:
        """The share of the time in which its fingers were measured."""
        return float(self._of(self.motion.known).mean())

    @cached_property
    def rests(self) -> bool:
        """Whether it is at its rest at either end, and so only joins the sign or drops out."""
        return bool(self.motion.resting[self.span, self.side].any())

    @cached_property
    def path(self) -> np.ndarray:
        return self.points.mean(axis=1)

    @cached_property
    def arm_path(self) -> np.ndarray:
        return self._of(self.motion.arm)

    @cached_property
    def speed(self) -> np.ndarray:
        return self._of(self.motion.speed)

    @cached_property
    def progress(self) -> np.ndarray:
        return principal(self.points)

    @cached_property
    def seconds(self) -> float:
        """How long it is on the move."""
        return float((self.speed > np.clip(0.15 * self.speed.max(), 0.3, 0.5)).sum() / RATE)

    @cached_property
    def travel(self) -> float:
        """How far the palm goes, as far as the arm bears it out."""
        return min(extent(self._of(self.motion.place)), 0.05 + 2 * self.arm_travel)

    @cached_property
    def arm_travel(self) -> float:
        return extent(self.arm_path)

    @cached_property
    def turns(self) -> list[int]:
        """The samples, from the start of the stroke, at which each of its main swings begins."""
        return swings(self.progress, max(0.015, 0.2 * float(np.ptp(self.progress))))

    @cached_property
    def swing_sizes(self) -> np.ndarray:
        """The length of each main swing, as a share of the longest."""
        ends = [*self.turns[1:], len(self.progress) - 1]
        sizes = [np.ptp(self.progress[a : b + 1]) for a, b in zip(self.turns, ends, strict=False)]
        return np.array(sizes) / max(sizes, default=1)

    @cached_property
    def full_swings(self) -> int:
        """How many of its swings are most of the longest's length."""
        return int((self.swing_sizes > 0.6).sum())

    @cached_property
    def roundness(self) -> float:
        """How steadily it turns one way in the picture, from 0 to 1."""
        return turning(self.path)

    @cached_property
    def arm_roundness(self) -> float:
        """The same by the pose alone, which moving fingers do not disturb."""
        return turning(self.arm_path)

    @cached_property
    def ripples(self) -> int:
        """How many quick swings ride on its course, such as taps of a drifting hand."""
        quick = principal(self.points - smooth(self.points, 0.15))
        return len(swings(quick, max(0.012, 0.25 * float(np.ptp(quick)))))

    @cached_property
    def rhythm(self) -> float:
        """How regular the quick swings are that ride on its course, of the whole hand or about the
        wrist. A bend in the path and a slip of the tracker make swings too, but no rhythm."""
        steps = np.diff(self.points, axis=0, prepend=self.points[:1])
        quick = smooth(steps, 0.02) - smooth(steps, 0.12)
        return max(rhythm(quick), rhythm(quick - quick[:, [HAND_WRIST]]))

    @cached_property
    def beats(self) -> int:
        """How many clear bursts of speed it makes. Taps too small to see as swings show here."""
        return len(find_peaks(self.speed, height=0.3, prominence=0.15)[0])

    @cached_property
    def faint_beats(self) -> list[int]:
        """Where taps that run almost straight at the camera are quickest; none if it only sways.
        They are as slow in the picture as a held hand's jitter, but keep time."""
        peaks = find_peaks(self.speed, height=0.15, prominence=0.08)[0]
        paces = np.diff(peaks)
        even = len(peaks) >= 3 and paces.max() < 1.6 * paces.min() and paces.min() >= samples(0.11)
        return peaks.tolist() if even and self.rhythm > RHYTHMIC else []
