"""Arms fitted to the pixels: a ball at each joint, and the place where the sleeve ends.

The pose's joints are often a hand's breadth off the arm's middle. Only a few numbers are fitted,
each within the limits of anatomy, so poor pixels give an average arm and never a misshapen one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from .keyframe import KeyFrame
from .landmarks import ELBOW, SHOULDER, SIDES, WRIST
from .masks_shapes import arm_joints, body_axes, capsules, fill, has_hand
from .masks_survey import SCALE, Survey, probe

_PLACES = np.linspace(0, 2, 41)  # along an arm: 0 is the shoulder, 1 the elbow, 2 the wrist
_FULL = 0.138  # shoulder widths: the least radius of a long sleeve at the elbow


@dataclass(frozen=True, eq=False)
class Limb:
    joints: np.ndarray  # (3, 2) the centres of shoulder, elbow and wrist
    radii: np.ndarray  # (3,) the sleeve's, where there is one; the wrist's is always bare
    outward: int  # 1 if the shoulder is on the right of the picture, else -1
    sleeve: float = 0.0  # where it ends: 0 is the shoulder, 1 the elbow, 2 the wrist
    hem: tuple[float, float] = (0.0, 0.0)  # a short sleeve's reach from the bone: outer, inner

    def at(self, places: np.ndarray | float) -> np.ndarray:
        return np.stack([np.interp(places, (0, 1, 2), axis) for axis in self.joints.T], axis=-1)

    def normal(self, bone: int) -> np.ndarray:
        """Across a bone, toward the edge that continues the line of the shoulder."""
        return _normals(self.joints[bone + 1] - self.joints[bone]) * self.outward

    def shapes(self, spare: float = 0.0) -> list[np.ndarray]:
        """Upper arm and forearm, roughly."""
        return capsules(self.joints, self.radii + spare)


def fit_limbs(key: KeyFrame, seen: Survey) -> tuple[Limb, Limb]:
    expected = [_expected(key, side, seen.unit) for side in SIDES]
    left, right = (
        _fit_shoulder(_fit_elbow(replace(limb, sleeve=end), seen), seen)
        for limb, end in zip(expected, best_sleeves(sleeve_scores(expected, seen)), strict=True)
    )
    return left, right


def without_forearms(seen: Survey, limbs: tuple[Limb, Limb]) -> Survey:
    """The survey, with the forearms in the way as the hands are."""
    forearms = (limb.shapes(0.025 * seen.unit)[1] * SCALE for limb in limbs)
    return replace(seen, clear=seen.clear * ~fill(seen.clear.shape, *forearms))


def _normals(along: np.ndarray) -> np.ndarray:
    along = along + np.array([0, 1e-6])
    return along[..., ::-1] * (1, -1) / np.linalg.norm(along, axis=-1, keepdims=True)


def _expected(key: KeyFrame, side: int, unit: float) -> Limb:
    joints = arm_joints(key, side)
    outward = 1 if joints[0, 0] >= key.pose[SHOULDER[1 - side], 0] else -1
    _, _, down = body_axes(key)
    if not has_hand(key, side):  # joints that the pose model only guessed hang at rest
        guessed = key.visibility[[ELBOW[side], WRIST[side]]] < 0.3
        if _is_out_of_picture(key, side, unit):
            guessed[:] = True
        if guessed[0]:
            joints[1] = joints[0] + 0.85 * down + (0.1 * outward * unit, 0)
        if guessed[1]:
            joints[2] = joints[1] + 1.0 * down
        elif (joints[2] - joints[0]) @ down > 0.8 * unit**2 and joints[2, 1] > joints[1, 1]:
            lean = np.clip((joints[2, 0] - joints[1, 0]) / unit, -0.3, 0.3)
            joints[2] = joints[1] + 1.0 * down + (lean * unit, 0)  # with no hand to end in
    joints[0] += 0.035 * down - (0.02 * outward * unit, 0)
    return Limb(joints, np.array([0.175, 0.12, 0.066]) * unit, outward)


def _is_out_of_picture(key: KeyFrame, side: int, unit: float) -> bool:
    """Whether a lowered forearm lies at the picture's edge, as one that holds the camera does."""
    joints = key.pose[[ELBOW[side], WRIST[side]], :2]
    inside = np.hstack([joints - key.bounds[:2], key.bounds[2:] - joints]).min(axis=1)
    lowered = joints[:, 1].min() > key.pose[SHOULDER[side], 1]
    return bool(lowered and inside.max() < 0.15 * unit and key.visibility[WRIST[side]] < 0.7)


def sleeve_scores(limbs: Sequence[Limb], seen: Survey) -> np.ndarray:
    """(2, places): how well cloth gives way to skin at each place along each arm."""
    scores = []
    for limb, other in zip(limbs, limbs[::-1], strict=True):
        across = np.where(_PLACES[:, None] < 1, limb.normal(0), limb.normal(1))
        reach = np.interp(_PLACES, (0, 1, 2), limb.radii)[:, None] * across
        points = limb.at(_PLACES) + np.linspace(-0.7, 0.7, 5)[:, None, None] * reach
        own, others = (
            probe(fill(seen.skin.shape, a.shapes(0.02 * seen.unit)[1] * SCALE).astype("f4"), points)
            for a in (limb, other)
        )
        weight = probe(seen.clear, points) * (probe(seen.depth, points) > 0.01)
        weight *= np.where(_PLACES < 1, (1 - own) * (1 - others), 1 - 0.7 * others)
        lengths = np.linalg.norm(np.diff(limb.joints, axis=0), axis=1) / (0.6 * seen.unit)
        weight *= np.minimum(np.where(_PLACES < 1, *lengths), 1)
        # A forearm of a colour that neither face nor chest has may only be lit otherwise.
        skin = probe(seen.skin, points)
        weight *= (_PLACES < 1) | (skin > 0) | (skin < -0.7)
        skin = (skin * weight).mean(axis=0)
        usual = np.interp(_PLACES, (0, 0.1, 0.3, 0.6, 1, 1.5, 2), (-1, -2, -0.8, 0, -0.5, -1.5, 0))
        scores.append(skin.sum() - 2 * np.cumsum(skin) + skin + usual)
    return np.array(scores)


def best_sleeves(scores: np.ndarray) -> tuple[float, float]:
    """Where the sleeves end: alike, as those of one garment do."""
    unlike = (_PLACES[:, None] - _PLACES) ** 2 * 40
    left, right = np.unravel_index(np.argmax(scores[0][:, None] + scores[1] - unlike), unlike.shape)
    end = float(_PLACES[[left, right]].mean())
    end = 0.9 if 0.9 < end < 1.35 else end  # a hem near the joint cannot be drawn clearly
    return end, end


def _edge(seen: Survey, points: np.ndarray, normals: np.ndarray, bare: bool) -> np.ndarray:
    """How well (..., 2) points lie on the edge of an arm that is behind their normals."""
    inner, outer = (points + step * seen.unit * normals for step in (-0.018, 0.018))
    if bare:
        inside = probe(seen.skin, inner)
        contrast = 0.4 * (inside - probe(seen.skin, outer)) + 0.15 * inside
    else:
        change = probe(seen.lab, inner) - probe(seen.lab, outer)
        contrast = 0.25 * np.tanh(np.sqrt(np.einsum("...c,...c", change, change)) / 10)
    return seen.on_silhouette(points) + contrast * probe(seen.clear, points)


def _fit_elbow(limb: Limb, seen: Survey) -> Limb:
    unit, (shoulder, elbow, wrist) = seen.unit, limb.joints
    bare = limb.sleeve < 1.3
    usual = 0.135 if limb.sleeve > 1 else 0.122
    steps = np.linspace(-0.14, 0.14, 11)
    tries = np.array(list(product(steps, steps, (-0.01, 0.003, 0.018, 0.036))))
    centres, radii = elbow + tries[:, None, :2] * unit, (usual + tries[:, None, 2:]) * unit
    score = -((tries / (0.075, 0.075, 0.03)) ** 2).sum(axis=1)

    end = (0.07 if bare else 0.09) * unit
    for target, radius, reach, is_bare in (
        (wrist, end, np.linspace(0.1, 0.8, 8)[:, None], bare),
        (shoulder, limb.radii[0], np.linspace(0.05, 0.4, 4)[:, None], limb.sleeve < 0.75),
    ):
        along = target - centres
        shown = min(float(np.linalg.norm(target - elbow)) / (0.5 * unit), 1)
        for normal in (_normals(along), -_normals(along)):
            points = centres + reach * along + normal * (radii + reach * (radius - radii))
            score += shown * _edge(seen, points, normal, is_bare).sum(axis=1)

    angles = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    around = np.column_stack([np.cos(angles), np.sin(angles)])
    tip = around[(around @ (wrist - elbow) < 0) & (around @ (shoulder - elbow) < 0)]
    if len(tip):
        score += _edge(seen, centres + radii * tip, tip, limb.sleeve < 1).sum(axis=1)
    best = int(np.argmax(score))
    return replace(
        limb,
        joints=np.array([shoulder, centres[best, 0], wrist]),
        radii=np.array([limb.radii[0], radii[best, 0, 0], limb.radii[2]]),
    )


def _fit_shoulder(limb: Limb, seen: Survey) -> Limb:
    """The ball is moved until it touches the top of the shoulder and the arm's outer edge."""
    unit, (shoulder, elbow, wrist) = seen.unit, limb.joints
    steps = np.linspace(-0.09, 0.09, 13)
    tries = np.array(list(product(steps, steps)))
    normal = limb.normal(0) * (limb.outward, 1)
    turn = np.clip(np.arctan2(normal[0], -normal[1]), 0.3, 1.7)
    angles = np.linspace(0.3, turn, 6)
    arc = np.column_stack([np.sin(angles) * limb.outward, -np.cos(angles)]) * limb.radii[0]
    reach = np.linspace(0.1, 0.35, 4)[:, None]
    edge = reach * (elbow - shoulder) + limb.normal(0) * limb.radii[0]
    points = shoulder + tries[:, None] * unit + np.vstack([arc, edge])
    score = seen.on_silhouette(points).sum(axis=1) - ((tries / 0.045) ** 2).sum(axis=1)
    ball = shoulder + (tries[score.argmax()] + (-0.008 * limb.outward, 0.016)) * unit
    return replace(limb, joints=np.array([ball, elbow, wrist]))


def with_sleeve(limb: Limb, sleeve: float, seen: Survey) -> Limb:
    """The arm in a sleeve of that length, which is as loose as the silhouette shows."""
    if sleeve > 1:  # drawn as tight as it may be, it would read as a bare arm
        radii = np.maximum(limb.radii, (0, _FULL * seen.unit, 0))
        return replace(limb, sleeve=sleeve, radii=radii)
    end = min(sleeve, 0.85)
    usual = np.interp(end, (0, 1), limb.radii[:2]) + 0.016 * seen.unit
    slack = np.linspace(-0.008, 0.05, 8)
    reach = np.linspace(0.6, 1, 5)[:, None]
    widths = usual + slack[:, None, None] * seen.unit
    hem = []
    for normal in (limb.normal(0), -limb.normal(0)):
        points = limb.at(end * reach[:, 0]) + normal * (
            limb.radii[0] * (1 - reach) + widths * reach
        )
        score = seen.on_silhouette(points).sum(axis=1) - (slack / 0.035) ** 2
        hem.append(float(widths[score.argmax(), 0, 0]))
    return replace(limb, sleeve=sleeve, hem=(hem[0], hem[1]))
