"""Likely contacts. A picture shows only overlap, so a contact also needs a stop right there."""

import numpy as np

from .landmarks import FINGERTIPS, HAND_WRIST
from .movement_hand import HandCourse
from .stroke_motion import length, within

# Shoulder widths.
_TOUCH = 0.09  # between the joints of two hands: about a finger's thickness, and some slack
_CLEAR = 0.03  # how much farther the hand must be at another moment, or it merely stays there
_IN_FRONT = 0.12  # the log of the growth of a hand that ends before the face, not on it
_HEAD = np.array([0.3, 0.42])  # half its width and height, about the nose
_UNSEEN = 0.13  # smaller taps run mostly in depth, so their way in the picture says nothing
_STOPPED = 0.6  # shoulder widths a second
_BESIDE = 1.4  # in those radii, as far as a fingertip on the ear or the hair


def contact_samples(lead: HandCourse, two_hands: bool, repeated: bool) -> list[int]:
    """The samples of the stroke at which the hand meets or leaves the other hand or the head."""
    motion, span = lead.motion, within(lead.span)
    last = len(lead.points) - 1
    stops = sorted({0, *(lead.turns[1:] if repeated else ()), last})
    stops = [stop for stop in stops if motion.known[span, lead.side][stop]]
    if not stops:
        return []

    if two_hands:
        other = motion.points[span, 1 - lead.side][stops]
        gap = length(lead.points[stops, :, None] - other[:, None]).min(axis=(1, 2))
        apart = length(lead.path[stops] - other.mean(axis=1))
        touching = (gap < _TOUCH) & motion.known[span, 1 - lead.side][stops]
        touching &= (gap < gap.max() - _CLEAR) | (apart < apart.max() - 3 * _CLEAR)
        touching &= ~_passed(lead.path - motion.points[span, 1 - lead.side].mean(axis=1))[stops]
        if touching.any():
            return [stop for stop, touch in zip(stops, touching, strict=True) if touch]

    # A thumb or a little finger often just overlaps the head; one that taps it is meant to.
    fingers = FINGERTIPS if repeated else FINGERTIPS[1:3]
    tips = lead.points[stops][:, fingers] - motion.nose[span][stops, None]
    from_head = length(tips / _HEAD).min(axis=1)
    touching = from_head < 1
    if repeated:
        touching &= (from_head <= np.median(from_head)) & (lead.travel < 0.35)
        touching &= not _swings_by(tips.mean(axis=1), from_head)
    else:
        nearer = np.where(np.array(stops) == last, lead.approach, -lead.approach)
        touching &= (lead.speed[stops] < _STOPPED) & (nearer < _IN_FRONT)
        if stops[-1] == last and from_head[0] > _BESIDE:
            touching[-1] &= _finger_leads(lead)
    return [stop for stop, touch in zip(stops, touching, strict=True) if touch]


def _swings_by(stops: np.ndarray, from_head: np.ndarray) -> bool:
    """Whether clear swings between (N, 2) stops run along the head or across it, so that the hand
    is about as near at one end as at the other."""
    swings = np.diff(stops, axis=0)
    clear = len(swings) > 0 and np.median(length(swings)) > _UNSEEN
    return bool(clear and np.abs(np.diff(from_head)).sum() < 0.4 * length(swings / _HEAD).sum())


def leaves_head(hand: HandCourse) -> bool:
    """Whether it starts at rest with its fingers on the head, and ends well away."""
    tips = hand.points[:, FINGERTIPS[1:3]] - hand.motion.nose[within(hand.span), None]
    from_head = length(tips / _HEAD).min(axis=1)
    return bool(from_head[0] < 1 and hand.speed[0] < _STOPPED and from_head[-1] > _BESIDE)


def _finger_leads(hand: HandCourse) -> bool:
    """Whether the hand arrives fingers first. One that slides in sideways stops before the face."""
    far = np.flatnonzero(length(hand.path - hand.path[-1]) > 0.25)
    way = hand.path[-1] - hand.path[far.max(initial=0)]
    pointing = hand.points[-1, FINGERTIPS[1]] - hand.points[-1, HAND_WRIST]
    return bool(way @ pointing >= 0.35 * length(way) * length(pointing))


def share_joined(one: HandCourse, other: HandCourse) -> float:
    """The share of samples in which two hands touch."""
    gaps = length(one.points[:, :, None] - other.points[:, None]).min(axis=(1, 2))
    return float(np.mean(gaps < _TOUCH))


def stay_joined(one: HandCourse, other: HandCourse) -> bool:
    """Whether two hands touch from the first sample to the last."""
    return share_joined(one, other) == 1


def _passed(apart: np.ndarray) -> np.ndarray:
    """Where two hands have changed sides, from their (N, 2) offset: one is before the other."""
    return apart @ apart[0] < -_TOUCH * length(apart[0])
