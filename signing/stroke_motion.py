"""A track as smooth, gapless curves on a steady clock, measured against the signer's body.

Lengths are in shoulder widths from the neck (y downward) and times in seconds, so the rules that
read these curves hold for any picture size and frame rate.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from scipy.ndimage import correlate1d, median_filter

from .errors import SignSketchError
from .landmarks import (
    ELBOW,
    EYE,
    FINGERS,
    HAND_WRIST,
    INDEX,
    NOSE,
    PALM,
    PINKY,
    SHOULDER,
    SIDES,
    WRIST,
)
from .track import Track

RATE = 50  # samples a second
_SMOOTHING = 0.034  # seconds in all, counting what interpolating between frames adds
_LONGEST_BRIDGE = 0.35
_HANGING = 1.7  # where a hand that the tracker has no trace of is taken to be
_HIGHEST_REST = 0.7  # hands folded on the belly; a hand that stays above this never rests
_FOLDED = 0.85  # two still hands together, lower than this, are resting
_SURELY_RESTING = 1.1  # even if the hand only passes there
_LOWEST_REST = 1.6  # any lower is the tracker's guess at a hand below the picture
_UPPER_ARM = 0.75

Sides = tuple[int, ...]
Span = tuple[int, int]  # the first and the last sample


def within(span: Span) -> slice:
    return slice(span[0], span[1] + 1)


def samples(seconds: float) -> int:
    return round(seconds * RATE)


def smooth(values: np.ndarray, seconds: float) -> np.ndarray:
    return correlate1d(values, _bell(seconds * RATE), axis=0, mode="nearest")


@lru_cache(maxsize=32)
def _bell(sigma: float) -> np.ndarray:
    """The kernel of `gaussian_filter1d`, whose making takes longer than its use."""
    reach = int(4 * sigma + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return weights / weights.sum()


def length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def runs(mask: np.ndarray) -> list[Span]:
    """The first and last index of each stretch of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [(int(first), int(after) - 1) for first, after in edges.reshape(-1, 2)]


@dataclass(frozen=True, eq=False)
class Motion:
    """N samples of both hands. Axes of length 2 after the first are the sides."""

    times: np.ndarray  # (N,)
    frame_times: np.ndarray  # (T,)
    trusted: np.ndarray  # (T, 2) frames in which the hand was measured, on its own arm
    present: np.ndarray  # (N,) somebody is in view
    place: np.ndarray  # (N, 2, 2) the middle of the palm
    shape: np.ndarray  # (N, 2, 21, 3) the hand's points, from the middle of the palm
    known: np.ndarray  # (N, 2) `shape` is measured, or bridged over a short gap
    arm: np.ndarray  # (N, 2, 2) the same place by the pose alone: coarser, but it never jumps
    elbow: np.ndarray  # (N, 2, 2)
    bones: np.ndarray  # (N, 2, 2) how long the upper arm and the forearm look
    nose: np.ndarray  # (N, 2)
    facing: np.ndarray  # (N,) 1 from the front, towards 0 in profile
    neck: np.ndarray  # (N, 2) in pixels
    unit: np.ndarray  # (N,) pixels a shoulder width

    def __len__(self) -> int:
        return len(self.times)

    def sample(self, frame: int) -> int:
        return min(samples(float(self.frame_times[frame] - self.times[0])), len(self) - 1)

    def frame(self, sample: int) -> int:
        after = max(1, int(np.searchsorted(self.frame_times[:-1], self.times[sample])))
        pair = self.frame_times[after - 1 : after + 1]
        return after - 1 + int(np.abs(pair - self.times[sample]).argmin())

    @cached_property
    def points(self) -> np.ndarray:
        """(N, 2, 21, 2) the hand's points in the picture's plane."""
        return self.place[:, :, None] + self.shape[..., :2]

    @cached_property
    def level(self) -> np.ndarray:
        """(N, 2) how far each hand hangs below the neck; reaching out counts as raising it."""
        return self.place[..., 1] - np.maximum(0, np.abs(self.place[..., 0]) - 1.1)

    @cached_property
    def lift(self) -> np.ndarray:
        """(N, 2) how far each hand is above its own resting level."""
        present = np.flatnonzero(self.present)
        both_ends = present[: samples(0.2)], present[-samples(0.2) :]
        rest = np.percentile(self.level[present], 97, axis=0)
        there = self.level > rest - 0.1
        dwells = (there & (length(self.velocity) < 0.4))[present].sum(axis=0) >= samples(0.2)
        at_an_end = there[present[[0, -1]]].any(axis=0)
        lowest = np.select([dwells, at_an_end], [_HIGHEST_REST, _FOLDED], _SURELY_RESTING)
        rest = np.where(rest < lowest, _LOWEST_REST, np.minimum(rest, _LOWEST_REST))
        # Hands that hang at one end of the clip may lie folded at the other.
        for ends in both_ends:
            apart = length(self.place[ends, 0] - self.place[ends, 1]).max()
            if apart < 0.5 and self.level[ends].min() > _FOLDED and self.speed[ends].max() < 1:
                rest = np.minimum(rest, self.level[ends].mean(axis=0))
        return rest - self.level

    @cached_property
    def resting(self) -> np.ndarray:
        """(N, 2) whether each hand is down at its rest."""
        return (self.lift < 0.25) & (self.level > 0.9)

    @cached_property
    def forward(self) -> np.ndarray:
        """(N, 2) how far each wrist is before its shoulder, from how much shorter the arm's bones
        look than they are. Their length is the most that the clip shows, or a usual one."""
        upper, fore = np.percentile(self.bones, 96, axis=0).T
        upper = 1.03 * np.maximum(upper, _UPPER_ARM)
        whole = np.column_stack([upper, 1.06 * np.maximum(fore, 0.85 * upper)])
        return np.sqrt(np.maximum(whole**2 - self.bones**2, 0)).sum(axis=2)

    @cached_property
    def reach(self) -> np.ndarray:
        """(N, 2, 5) how far each finger is stretched, from 0 in a fist to 1, thumb first.

        It does not change as the hand turns, so it tells one handshape from another.
        """
        chains = self.shape[:, :, [(HAND_WRIST, *finger) for finger in FINGERS.values()]]
        full = np.maximum(length(np.diff(chains, axis=3)).sum(axis=-1), 1e-6)
        fingers = (length(chains[:, :, 1:, -1] - chains[:, :, 1:, 0]) / full[..., 1:] - 0.4) / 0.55
        # A thumb folds across the palm, not towards the wrist; its place is also the least sure.
        thumb = length(self.shape[:, :, 4:5] - self.shape[:, :, 13:14]) / full[..., :1] - 0.2
        return np.clip(np.concatenate([thumb, fingers], axis=-1), 0, 1)

    @cached_property
    def velocity(self) -> np.ndarray:
        """(N, 2, 2) of the palm."""
        return np.gradient(self.place, axis=0) * RATE

    @cached_property
    def speed(self) -> np.ndarray:
        """(N, 2) root mean square over the hand's points, so that moving fingers count."""
        fingers = np.gradient(self.shape[..., :2], axis=0) * RATE * self.known[..., None, None]
        steps = self.velocity[:, :, None] + fingers
        return np.sqrt((steps**2).sum(axis=-1).mean(axis=-1))


_measured: WeakKeyDictionary[Track, Motion] = WeakKeyDictionary()


def motion_of(track: Track) -> Motion:
    """Measured once a track, so that describing each of a long clip's signs stays cheap."""
    if track not in _measured:
        _measured[track] = _measure(track)
    return _measured[track]


def _measure(track: Track) -> Motion:
    pose = track.pose[..., :2].astype(float)
    neck = pose[:, SHOULDER].mean(axis=1)
    present = np.isfinite(neck).all(axis=1)
    if present.sum() < 2 or not track.shoulder_width > 0:
        raise SignSketchError(f"{track.name}: nobody is in view; head and shoulders must show.")
    frames = track.times.astype(float)
    times = frames[0] + np.arange(max(2, samples(frames[-1] - frames[0]) + 1)) / RATE

    blur = max(_SMOOTHING**2 - float(np.median(np.diff(frames))) ** 2 / 6, 0.012**2) ** 0.5

    def steady(values: np.ndarray, default: float | np.ndarray = 0.0) -> np.ndarray:
        flat = values.reshape(len(values), -1)
        good = np.isfinite(flat).all(axis=1)
        if not good.any():
            return np.broadcast_to(default, (len(times), *values.shape[1:]))
        columns = [np.interp(times, frames[good], column) for column in flat[good].T]
        return np.stack(columns, axis=1).reshape(len(times), *values.shape[1:])

    def covered(good: np.ndarray) -> np.ndarray:
        cover = np.interp(times, frames, good.astype(float)) >= 0.5
        for first, last in runs(~cover):
            if first > 0 and last < len(times) - 1 and last - first < samples(_LONGEST_BRIDGE):
                cover[first : last + 1] = True
        return cover

    width = steady(length(pose[:, SHOULDER[0]] - pose[:, SHOULDER[1]]))
    head = steady(length(pose[:, EYE].mean(axis=1) - neck), 1.0)
    # Shoulders narrow as the signer turns; the height of the eyes above them does not.
    from_head = head * np.percentile(width / np.maximum(head, 1e-6), 85)
    size = _settled(np.maximum(width, 0.85 * from_head), 1.0)
    origin, unit = _settled(steady(neck), 0.4), size[:, None]
    wrists, knuckles = pose[:, WRIST], (pose[:, INDEX] + pose[:, PINKY]) / 2
    arms = np.stack([wrists, np.where(np.isfinite(knuckles), knuckles, wrists)], axis=2)
    trusted = track.hand_seen & ~_strayed(track, arms, np.interp(frames, times, size))
    places, shapes, known, by_pose = [], [], [], []
    for side in SIDES:
        hand = np.where(trusted[:, side, None, None], track.hands[:, side].astype(float), np.nan)
        palm = hand[:, PALM, :2].mean(axis=1)
        depth = np.nan_to_num(hand[..., 2:])
        shape = np.concatenate(
            [hand[..., :2] - palm[:, None], depth - depth[:, PALM].mean(axis=1, keepdims=True)], 2
        )
        # The pose follows the arm where the hand model cannot; their offset carries across gaps.
        arm = arms[:, side].mean(axis=1)
        bridged = arm + _interpolated(frames, palm - arm)
        place = np.where(np.isfinite(palm), palm, bridged)
        below = origin + np.array([0.5 - side, _HANGING]) * unit
        places.append(smooth(steady(place, below) - origin, blur))
        shapes.append(smooth(steady(shape), blur))
        known.append(covered(np.isfinite(shape).all(axis=(1, 2))))
        by_pose.append(smooth(steady(np.where(np.isfinite(arm), arm, palm), below) - origin, blur))
    elbows = [smooth(steady(pose[:, index], origin) - origin, blur) for index in ELBOW]
    bones = length(np.diff(pose[:, np.transpose([SHOULDER, ELBOW, WRIST])], axis=2))
    above = origin - np.array([0, 0.6]) * unit
    return Motion(
        times=times,
        frame_times=frames,
        trusted=trusted,
        present=covered(present),
        place=np.stack(places, axis=1) / unit[..., None],
        shape=np.stack(shapes, axis=1) / unit[..., None, None],
        known=np.stack(known, axis=1),
        arm=np.stack(by_pose, axis=1) / unit[..., None],
        elbow=np.stack(elbows, axis=1) / unit[..., None],
        bones=smooth(steady(bones), blur) / unit[..., None],
        nose=smooth(steady(pose[:, NOSE], above) - origin, blur) / unit,
        facing=np.minimum(1, smooth(width / from_head, 0.1)),
        neck=origin,
        unit=size,
    )


def _strayed(track: Track, arms: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """(T, 2) where two hands touch and the hand model has slipped from one onto the other."""
    hands = track.hands[:, :, [HAND_WRIST, 9], :2]
    own, other = (
        length(hands - arm).mean(axis=-1) / unit[:, None] for arm in (arms, arms[:, ::-1])
    )
    # With the wrists together the pose cannot tell whose hand is whose; two distinct hands stand.
    together = length(arms[:, 0, 0] - arms[:, 1, 0]) < 0.2 * unit
    distinct = length(track.hands[:, 0, :, :2] - track.hands[:, 1, :, :2]).mean(axis=1) > 0.2 * unit
    slipped = (other < own - 0.03) | ((own > 0.22) & (other < 0.4))
    return slipped & ~(together & distinct)[:, None]


def _settled(values: np.ndarray, seconds: float) -> np.ndarray:
    """Smooth, but still sharp at a cut between two shots."""
    window = (samples(seconds) | 1,) + (1,) * (values.ndim - 1)
    return smooth(median_filter(values, window, mode="nearest"), 0.06)


def _interpolated(times: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    good = np.isfinite(offsets).all(axis=1)
    if not good.any():
        return np.zeros_like(offsets)
    return np.stack([np.interp(times, times[good], column) for column in offsets[good].T], axis=1)
