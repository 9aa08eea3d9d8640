"""The figures for what a hand does about its own wrist: turning, wiggling and folding."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...signing.landmarks import PALM
from ...signing.movement_path import turning_points
from ..curves import perpendicular, unit
from ..poses import palm_size
from .gestures import Gesture


def twist(hands: np.ndarray, wrist: np.ndarray, elbow: np.ndarray, span: float) -> Gesture:
    """An arc across the wrist, running the way that its near side turns. `hands` is (T, 21, 3)."""
    axes = unit(hands[:, 9] - hands[:, 0])
    across = hands[:, 5] - hands[:, 17]
    across = unit(across - axes * np.sum(across * axes, axis=1, keepdims=True))
    spins = np.cross(across[:-1], across[1:])
    forearm = wrist - elbow
    up = unit(forearm / span + 0.15 * axes[-1, :2])
    axis = unit(axes.mean(axis=0) + np.append(up, 0))
    angle = gaussian_filter1d(np.append(0, np.cumsum(spins @ axis)), 1)
    repeated = len(turning_points(angle, 0.45 * np.ptp(angle))) > 2
    # Depth grows away from the viewer, so a positive turn carries the near side this way.
    way = perpendicular(up) * (1 if angle[-1] >= angle[0] else -1)
    radius = max(0.62 * palm_size(hands[-1]), 0.17 * span)
    arc = np.radians(np.linspace(-115, 100, 40) if not repeated else np.linspace(-85, 85, 40))
    curve = np.outer(np.sin(arc), way) - 0.5 * np.outer(np.cos(arc), up)
    return Gesture("both_ways" if repeated else "twist", wrist + radius * (curve - 0.1 * up), 7)


def roll(hands: np.ndarray, span: float) -> Gesture | None:
    """An arc over a hand that turns while it points at the viewer, following its thumb's side.

    Such a hand hides its wrist, but its turn lies in the picture. `hands` is (T, 21, 3).
    """
    across = (hands[:, 5, :2] + hands[:, 4, :2] - 2 * hands[:, 17, :2]) @ (1, 1j)
    angles = np.unwrap(np.angle(across))
    along = hands[:, 9] - hands[:, 0]
    end_on = np.median(np.linalg.norm(along[:, :2], axis=1)) < 0.7 * palm_size(hands[0])
    turn = angles[-1] - angles[0]
    if not end_on or abs(turn) < max(0.6, 0.6 * np.ptp(angles)):
        return None
    half = np.sign(turn) * np.clip(abs(turn) / 2, 0.7, 1.3)
    arc = angles[[0, -1]].mean() + np.linspace(-half, half, 40)
    radius = max(palm_size(hands[0]), 0.25 * span)
    centre = hands[:, PALM, :2].mean(axis=(0, 1))
    return Gesture("arrow", centre + radius * np.column_stack([np.cos(arc), np.sin(arc)]), 5)


def wiggle(hand: np.ndarray, span: float) -> Gesture:
    """A zigzag across the fingertips."""
    tips = hand[[8, 12, 16, 20], :2].mean(axis=0)
    pointing = unit(tips - hand[0, :2])
    half = perpendicular(pointing) * 0.125 * span
    return Gesture("wiggle", tips + 0.1 * span * pointing + np.array([-half, half]), 2)


def fold(hand: np.ndarray, span: float) -> Gesture:
    """An arc to and fro beside the fingers, from their tips toward the palm. Across the tips it
    would be a wave."""
    knuckles, arc = hand[5::4, :2].mean(axis=0), np.linspace(-0.9, 0.9, 24)
    pointing = unit(knuckles - hand[0, :2])
    aside = perpendicular(pointing)
    aside *= np.copysign(1, (hand[17] - hand[5])[:2] @ aside)
    curve = np.outer(np.cos(arc) + 0.2, aside) + np.outer(np.sin(arc) + 0.35, pointing)
    return Gesture("both_ways", knuckles + 0.24 * span * curve, 4)
