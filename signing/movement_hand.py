"""What one hand does during a stroke, as the few measures that tell movements apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.signal import find_peaks

from .landmarks import FINGERS, FINGERTIPS, HAND_WRIST, PALM
from .movement_path import extent, likeness, principal, rhythm, swings, turning
from .stroke_motion import RATE, Motion, Span, length, samples, smooth, within

# The wrist and the four knuckles of a flat palm of length 1.
_FLAT_PALM = np.array([(0, 0), (0.25, 0.98), (0, 1), (-0.21, 0.93), (-0.41, 0.81)])
_UNFLATTEN = np.linalg.pinv(_FLAT_PALM - _FLAT_PALM.mean(axis=0))
_FINGER_CHAINS = [(HAND_WRIST, *finger) for finger in FINGERS.values()][1:]
NEW_HANDSHAPE = 0.42
RHYTHMIC = 0.27
PULSE = 0.33  # of a finger's full stretch, or of a wide pinch: about 5 cm
_END_ON = 0.6  # the share of a palm's length that runs toward the viewer, by the tracker's depth
_SAME_LOOK = 0.85
_WIDE_PINCH = 0.4  # shoulder widths between the tips of thumb and index


def handshape_difference(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """From 0 to 1, between two (..., 5) finger reaches. One finger can make a new shape."""
    return np.sort(np.abs(one - other), axis=-1)[..., -2:] @ (0.35, 0.65)


def change(values: np.ndarray, seconds: float = 0.06) -> np.ndarray:
    """From the first `seconds` of (N, ...) values to the last."""
    ends = max(1, min(samples(seconds), len(values) // 3))
    return np.median(values[-ends:], axis=0) - np.median(values[:ends], axis=0)


@dataclass(frozen=True, eq=False)
class HandCourse:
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
    def flourish(self) -> float:
        """How far the fingertips go about the wrist."""
        shape = self._measured(self.motion.shape)[..., :2]
        tips = [extent(shape[:, tip] - shape[:, HAND_WRIST]) for tip in FINGERTIPS]
        return float(np.sort(tips)[-2:].mean())

    @cached_property
    def nod(self) -> float:
        """How far the knuckles go about the wrist, as it bends."""
        shape = self._measured(self.motion.shape)[..., :2]
        return extent(shape[:, PALM[1:]].mean(axis=1) - shape[:, HAND_WRIST])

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
        return bool(own > max(0.012, 2 * shared) and rhythm(fingers) > 1.5 * RHYTHMIC)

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
    def flickers(self) -> bool:
        """Whether the tracker keeps reading it anew, as it does a hand seen edge-on. A palm is
        rigid, so its size gives that away."""
        return bool(np.std(self.size - smooth(self.size, 0.12)) > 0.07)

    @cached_property
    def slips(self) -> bool:
        """Whether its path is the tracker's doing: it flickers, and the arm goes another way."""
        return self.flickers and likeness(self.path, self.arm_path) < 0.7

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

    @cached_property
    def end_on(self) -> bool:
        """Whether it points at the viewer. The tracker then guesses how far its fingers are
        stretched, and often which way up it is, so only what the picture shows can be believed."""
        return bool(np.median(self._pointing) > _END_ON)

    @cached_property
    def _pointing(self) -> np.ndarray:
        shape = self._measured(self.motion.shape)
        along = shape[:, HAND_WRIST] - shape[:, PALM[1:]].mean(axis=1)
        return along[:, 2] / np.maximum(length(along), 1e-9)

    @cached_property
    def keeps_look(self) -> bool:
        """Whether its picture only turns, grows or shrinks."""
        return bool(np.abs(self._look).min() > _SAME_LOOK)

    @cached_property
    def garbled(self) -> bool:
        """Whether it is end-on and read anew again and again, so that only its arm is known."""
        return self.end_on and self.flickers and not self.keeps_look

    @cached_property
    def _look(self) -> np.ndarray:
        """(N,) its picture against the first, as complex numbers: the angle is how far it has
        turned in the picture, and the length is 1 if nothing else but its size has changed."""
        points = self._measured(self.motion.shape)[..., :2] @ (1, 1j)
        points = points - points.mean(axis=1, keepdims=True)
        points = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
        return points @ points[0].conj()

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
    def twist(self) -> float:
        """The widest turn of the palm about the hand's own length, in degrees."""
        return float(np.ptp(self._roll))

    @cached_property
    def twistings(self) -> int:
        """How often it turns one way or the other, by most of that."""
        return len(swings(self._roll, max(25, 0.6 * self.twist)))

    @cached_property
    def turned(self) -> float:
        """How much of that turn is left at the end, from 0 to 180."""
        return float(abs((self._roll[-1] + 180) % 360 - 180))

    @cached_property
    def _roll(self) -> np.ndarray:
        shape = self._measured(self.motion.shape)
        along = (shape[:, 9] - shape[:, HAND_WRIST]).mean(axis=0)
        along = along / max(1e-9, length(along))
        across = shape[:, 5] - shape[:, 17]
        across = across - np.outer(across @ along, along)
        angle = np.unwrap(np.arctan2(np.cross(across[0], across) @ along, across @ across[0]))
        if self.end_on and not self.garbled:  # a real turn then lies in the picture
            angle = min(angle, np.unwrap(np.angle(self._look)), key=np.ptp)
        return np.degrees(angle)

    @cached_property
    def size(self) -> np.ndarray:
        """The log of its apparent size, which grows as it nears the camera.

        However a flat palm is tilted, one direction in it keeps its length in the picture.
        """
        return np.log(self._palm_axes[:, 0])

    @cached_property
    def spread(self) -> np.ndarray:
        """The log of how large the whole hand looks. From all its points, it jitters far less than
        `size`, but it also changes as the hand tilts or its fingers bend."""
        return np.log(np.maximum(length(self.points.std(axis=1)), 1e-3))

    @cached_property
    def stiff(self) -> bool:
        """Whether the arm carries it as it is, so that even a slight change of size is depth."""
        return self.seen == 1 and self.twist < 25 and self.flourish < 0.06 + 0.2 * self.travel

    @cached_property
    def sure_size(self) -> np.ndarray:
        """The same without the shrinking of the tracker's palm whenever it is seen edge-on, or its
        collapse in a blurred frame: no arm is long enough to change a hand's size by half."""
        edge_on = self._palm_axes[:, 1] < 0.4 * self._palm_axes[:, 0]
        edge_on &= not (self.end_on and self.keeps_look)  # as thin, but it shows its whole width
        usual = np.median(self.size if edge_on.all() else self.size[~edge_on])
        return np.clip(self.size, usual - 0.4 * ~edge_on, usual + 0.4)

    @cached_property
    def _palm_axes(self) -> np.ndarray:
        view = _UNFLATTEN @ self._of(self.motion.shape)[:, PALM, :2]
        return np.maximum(np.linalg.svd(view, compute_uv=False), 1e-3)

    @cached_property
    def tipping(self) -> np.ndarray:
        """How far the knuckles are before the wrist, from how much shorter the palm looks than at
        its longest. The tracker's own depth is too flat to give more than the sign."""
        along = np.diff(self._of(self.motion.shape)[:, [HAND_WRIST, 9]], axis=1)[:, 0]
        looks = length(along[:, :2])
        if self._pointing.min() > _END_ON:  # it never shows its length
            return np.zeros_like(looks)
        whole = max(looks.max(), 1e-6)
        way = -1 if along[looks.argmin(), 2] > 0.05 else 1
        return way * whole * np.sqrt(1 - np.minimum(looks / (0.65 * whole), 1) ** 2)

    @cached_property
    def approach(self) -> float:
        """How much larger it looks at the end than at the start, as a log."""
        size = self.sure_size[self._of(self.motion.known)]
        return float(change(size, 0.1)) if len(size) else 0.0
