"""Mending a track: hands given to the wrong side, short losses, and arms that are not there."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from .landmarks import ELBOW, LEFT, PALM, RIGHT, SHOULDER, SIDES, WRIST
from .track import Track

LONGEST_GAP = 0.3  # seconds; a longer loss is left as it is, and reported
_FEWEST_BRIDGED = 3  # frames, for slow frame rates
_UNANCHORED = 0.35  # shoulder widths that a hand counts as lying from a wrist that is missing
_SIDE_BY_SIDE = 0.15  # shoulder widths between the middles of two hands that are told apart
_WRISTS_TOGETHER = 0.25
_SURE = 0.75  # the visibility that a wrist in view soon reaches
_HANGING = 0.8, 1.0, 1.0, 0.95  # shoulder widths from the elbow down to the wrist and the digits
_ARM_PAIRS = np.array([(13, 14), (15, 16), (17, 18), (19, 20), (21, 22)])


def repair(track: Track) -> Track:
    """Undo left/right swaps, then bridge short gaps. Bridged hands stay unset in `hand_seen`."""
    pose, hands = track.pose.copy(), track.hands.copy()
    seen, sharpness = track.hand_seen.copy(), track.sharpness.copy()
    if np.isfinite(pose[:, WRIST, :2]).any():
        unit = track.shoulder_width
        crossed = np.flatnonzero(_swapped(pose[:, WRIST, :2] / unit, None, track.times))[:, None]
        pose[crossed, _ARM_PAIRS.ravel()] = pose[crossed, _ARM_PAIRS[:, ::-1].ravel()]
        swapped = _swapped(hands[:, :, 0, :2] / unit, pose[:, WRIST, :2] / unit, track.times)
        for column in (hands, seen, sharpness):
            column[swapped] = column[swapped, ::-1]
        for before, first, last, after in _leaps(hands, pose, unit, track.times):
            for column in (hands, seen, sharpness):
                column[first : last + 1] = column[first : last + 1, ::-1].copy()
            for leap in (slice(before + 1, first), slice(last + 1, after)):
                hands[leap], seen[leap] = np.nan, False
            # The pose is misled as well, so the ends of the arms go with the hands.
            frames, middles = slice(first, last + 1), hands[..., :2].mean(axis=2)
            moves = np.nan_to_num(middles[frames] - middles[before])
            pose[frames, _ARM_PAIRS[1:], :2] = pose[before, _ARM_PAIRS[1:], :2] + moves[:, None]
        doubled = _doubled(hands, pose, unit)
        hands[doubled], seen[doubled] = np.nan, False
    return replace(
        track,
        pose=_bridge(pose, track.times),
        hands=np.stack([_bridge(hands[:, side], track.times) for side in SIDES], axis=1),
        hand_seen=seen,
        sharpness=sharpness,
        face=_bridge(track.face, track.times),
    )


def without_phantom_arms(track: Track) -> Track:
    """The pose network places a wrist even where it sees none, as below the picture or on dark
    cloth. An arm whose hand is never found, and whose wrist is never sure, is taken to hang."""
    pose, visibility = track.pose.copy(), track.visibility.copy()
    for side, ends in zip(SIDES, _ARM_PAIRS[1:].T, strict=True):
        if track.hand_seen[:, side].any() or visibility[:, WRIST[side]].max() > _SURE:
            continue
        drops = track.shoulder_width * np.outer(_HANGING, (0, 1, 0))
        pose[:, ends], visibility[:, ends] = pose[:, ELBOW[side], None] + drops, 0
    return replace(track, pose=pose, visibility=visibility)


def _swapped(pair: np.ndarray, anchors: np.ndarray | None, times: np.ndarray) -> np.ndarray:
    """The frames in which exchanging (T, 2, 2) points gives the smoothest paths (Viterbi).

    Points are also drawn to their `anchors`, and the tracker is believed unless there is cause.
    """
    options = np.stack([pair, pair[:, ::-1]], axis=1)
    stay = np.tile([0.0, 1.5], (len(pair), 1))  # cost a second
    if anchors is not None:
        away = np.linalg.norm(options - anchors[:, None], axis=-1)
        away[np.isnan(away) & np.isfinite(options[..., 0])] = _UNANCHORED
        stay = stay / 10 + 10 * np.nansum(away, -1)
    stay *= np.gradient(times)[:, None] if len(times) > 1 else 1
    jumps = np.linalg.norm(options[1:, :, None] - options[:-1, None], axis=-1)
    move = np.where(np.isfinite(jumps), jumps**2, 0).sum(axis=-1)
    move += 0.3 * (1 - np.eye(2))
    cost, came_from = stay[0], []
    for here, step in zip(stay[1:], move, strict=True):
        total = cost + step
        came_from.append(total.argmin(axis=1))
        cost = total.min(axis=1) + here
    states = [int(cost.argmin())]
    for choice in reversed(came_from):
        states.append(int(choice[states[-1]]))
    return np.array(states[::-1], bool)


def _leaps(
    hands: np.ndarray, pose: np.ndarray, unit: float, times: np.ndarray
) -> list[tuple[int, int, int, int]]:
    """Where two hands side by side were taken for crossed: the last sound frame before, the first
    and the last crossed one, and the first sound one after.

    With the wrists together, the arms do not tell whose hand is whose. But hands that really cross
    come at speed and pass each other, while a mistaken pair leaps from rest to rest.
    """
    middles = hands[..., :2].mean(axis=2) / unit
    leftward = np.sign(pose[:, SHOULDER[LEFT], 0] - pose[:, SHOULDER[RIGHT], 0])
    apart = (middles[:, LEFT, 0] - middles[:, RIGHT, 0]) * leftward
    closing = -np.diff(apart)
    wrists = np.linalg.norm(pose[:, WRIST[LEFT], :2] - pose[:, WRIST[RIGHT], :2], axis=-1) / unit

    def leaps(before: int, after: int) -> bool:
        if before == 0 or after == len(closing) or times[after] - times[before] > LONGEST_GAP:
            return False
        kept, exchanged = (
            np.linalg.norm(middles[before] - there, axis=-1).sum()
            for there in (middles[after], middles[after, ::-1])
        )
        # At their own pace the hands would not have got nearly as far in that time.
        paced = (closing[before - 1] + closing[after]) / 2 * (after - before)
        return bool(exchanged < 0.5 * kept and paced < 0.2 * (apart[before] - apart[after]))

    found = []
    clear = np.flatnonzero(np.abs(apart) > _SIDE_BY_SIDE).tolist()
    changes = [(a, b) for a, b in pairwise(clear) if apart[a] * apart[b] < 0]
    for index, (before, first) in enumerate(changes):
        last, after = changes[index + 1] if index + 1 < len(changes) else (clear[-1], clear[-1])
        together = np.median(wrists[first : last + 1]) < _WRISTS_TOGETHER
        if apart[first] < 0 and together and leaps(before, first):
            found.append((before, first, last, after))
    return found


def _doubled(hands: np.ndarray, pose: np.ndarray, unit: float) -> np.ndarray:
    """(T, 2): where one hand was found twice, the copy that is farther from its arm."""
    apart = np.linalg.norm(hands[:, LEFT, :, :2] - hands[:, RIGHT, :, :2], axis=-1)
    same = (apart.mean(axis=1) < 0.04 * unit) & (apart[:, PALM].max(axis=1) < 0.08 * unit)
    from_arm = np.linalg.norm(hands[:, :, 0, :2] - pose[:, WRIST, :2], axis=-1)
    return same[:, None] & (np.arange(2) == from_arm.argmax(axis=1)[:, None])


def _bridge(points: np.ndarray, times: np.ndarray) -> np.ndarray:
    known = np.flatnonzero(np.isfinite(points[..., 0]).any(axis=1))
    gaps = np.flatnonzero(np.diff(known) > 1)
    if len(gaps):
        points = points.copy()
    for before, after in zip(known[gaps], known[gaps + 1], strict=True):
        span = times[after] - times[before]
        if span <= LONGEST_GAP or (after - before <= _FEWEST_BRIDGED + 1 and span <= 0.5):
            share = ((times[before + 1 : after] - times[before]) / span)[:, None, None]
            points[before + 1 : after] = (1 - share) * points[before] + share * points[after]
    return points
