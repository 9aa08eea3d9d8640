"""Which of two overlapping forearms and hands is in front."""

from collections.abc import Sequence

import cv2
import numpy as np
import shapely
from scipy.ndimage import map_coordinates

from ...signing.keyframe import KeyFrame
from ...signing.landmarks import ELBOW, LEFT, RIGHT, SIDES, WRIST
from ...signing.masks_shapes import has_hand
from ..curves import unit
from ..figure import Part
from ..poses import hidden_share, palm_size

_PRIOR_POINTS = 25  # a short stretch of outline proves little
_UPPER_FOREARM = 0.55
_TIPS = 0.15  # the share of a hand that is only its fingertips
_SEEN = 1.5  # the log odds for a hand that the parts network plainly sees in front
_TIE = 0.02
_REACH = 0.6  # the log odds for each palm's length by which fingers reach toward the viewer


def stacked(key: KeyFrame, limbs: Sequence[Sequence[Part]], order: tuple[int, int]) -> list[Part]:
    """Each side's forearm and hand, from far to near.

    When arms are folded, the far hand comes round and lies on the near arm's elbow, and fingertips
    that rest on a forearm show; but not if the wrist is under that arm, from which the hand would
    then seem to grow.
    """
    far, near = (limbs[side] for side in order)
    if len(far) == 2:
        shared = far[1].silhouette.intersection(near[0].silhouette)
        wrist = shapely.Point(key.pose[WRIST[order[0]], :2]).buffer(0.02 * key.shoulder_width)
        comes_round = not (shared.is_empty or near[0].silhouette.contains(wrist))
        if comes_round and _along(key, order[1], shared) < _UPPER_FOREARM:
            return [far[0], near[0], far[1], *near[1:]]
        if comes_round and _only_tips(key, order[0], far[1], near):
            return [far[0], *near, far[1]]
    return [*far, *near]


def _only_tips(key: KeyFrame, side: int, hand: Part, limb: Sequence[Part]) -> bool:
    """Whether the other `limb`'s forearm would hide a fingertip, and the limb little else."""
    tips = shapely.multipoints(key.drawn_hand(side)[8::4, :2])
    hidden = hidden_share(hand.silhouette, shapely.union_all([part.silhouette for part in limb]))
    return hidden < _TIPS and bool(shapely.dwithin(limb[0].silhouette, tips, 0.02 * key.body_size))


def _along(key: KeyFrame, side: int, area: shapely.Geometry) -> float:
    """Where an area lies on a limb: 0 at the elbow, 1 at the wrist, and more on the hand."""
    place = shapely.get_coordinates(area.centroid)[0]
    elbow, wrist = key.pose[[ELBOW[side], WRIST[side]], :2]
    reach = max(float(np.linalg.norm(wrist - elbow)), 0.5 * key.shoulder_width)
    return 1 + float((place - wrist) @ unit(wrist - elbow)) / reach


def _depth(key: KeyFrame, side: int, area: shapely.Geometry) -> float:
    """How many palms beyond its wrist the hand lies, where it is nearest to an area."""
    hand = key.drawn_hand(side)
    if not has_hand(key, side):
        return 0.0
    gaps = np.linalg.norm(hand[:, :2] - shapely.get_coordinates(area.centroid), axis=1)
    return float((hand[np.argsort(gaps)[:4], 2].mean() - hand[0, 2]) / palm_size(hand))


def far_to_near(key: KeyFrame, limbs: Sequence[Sequence[Part]]) -> tuple[int, int]:
    """Order the sides. Where two limbs overlap, only the nearer one's lines show as edges in the
    picture, and a hand is farther from the body than an elbow. The pose's depth favours the
    right wrist wherever it is, so it only settles a tie."""
    if len(limbs[LEFT]) != len(limbs[RIGHT]):  # an arm whose hand is out of the drawing hangs
        return (RIGHT, LEFT) if len(limbs[LEFT]) > len(limbs[RIGHT]) else (LEFT, RIGHT)
    shapes = [shapely.union_all([part.silhouette for part in limb]) for limb in limbs]
    if key.turn:
        return _by_depth(key, shapes[LEFT].intersection(shapes[RIGHT]))
    left_nearer = float(key.pose[WRIST[RIGHT], 2] - key.pose[WRIST[LEFT], 2]) / key.shoulder_width
    left_nearer = _TIE * np.tanh(2 * np.nan_to_num(left_nearer))
    if not (shared := shapes[LEFT].intersection(shapes[RIGHT])).is_empty:
        left_nearer += 0.4 * np.nan_to_num(_along(key, LEFT, shared) - _along(key, RIGHT, shared))
        left_nearer += _REACH * (_depth(key, RIGHT, shared) - _depth(key, LEFT, shared))
        left_nearer += _SEEN * key.left_ahead
        grey = cv2.cvtColor(key.image, cv2.COLOR_RGB2GRAY)
        step = max(2.0, key.detail)
        left, right = (
            _contrast(grey, limbs[side], shapes[1 - side].buffer(-2 * step), step)
            for side in (LEFT, RIGHT)
        )
        if len(left) and len(right):
            typical = np.r_[left, right].mean() + 0.5
            left_mean, right_mean = (
                (edges.sum() + _PRIOR_POINTS * typical) / (len(edges) + _PRIOR_POINTS)
                for edges in (left, right)
            )
            left_nearer += np.log(left_mean / right_mean)
    return (RIGHT, LEFT) if left_nearer > 0 else (LEFT, RIGHT)


def _by_depth(key: KeyFrame, shared: shapely.Geometry) -> tuple[int, int]:
    """In a turned view, depth is known and the picture says nothing."""
    depths = []
    for side in SIDES:
        points = np.linspace(key.pose[ELBOW[side]], key.pose[WRIST[side]], 8)
        points = np.vstack([points, key.hands[side]]) if has_hand(key, side) else points
        gaps = np.nan_to_num(shapely.distance(shared, shapely.points(points[:, :2])))
        depths.append(np.average(points[:, 2], weights=1 / (gaps + 0.03 * key.body_size) ** 2))
    return (RIGHT, LEFT) if depths[LEFT] < depths[RIGHT] else (LEFT, RIGHT)


def _contrast(
    grey: np.ndarray, limb: Sequence[Part], within: shapely.Geometry, step: float
) -> np.ndarray:
    """The strongest step in brightness across the limb's contours, near each point in `within`."""
    found = [np.zeros(0)]
    for line in (line for part in limb for line in part.lines if line.weight > 0.6):
        points = shapely.get_coordinates(shapely.LineString(line.points).segmentize(2))
        along = np.gradient(points, axis=0)
        across = along[:, ::-1] * (1, -1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
        inside = shapely.contains_xy(within, *points.T)
        probes = points[inside] + step * np.arange(-2, 3)[:, None, None] * across[inside]
        levels = map_coordinates(
            grey, [probes[..., 1], probes[..., 0]], float, order=1, mode="nearest"
        )
        found.append(np.sqrt(np.abs(levels[2:] - levels[:-2]).max(axis=0)) ** 1.5)
    return np.concatenate(found)
