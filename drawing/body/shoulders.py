"""A shoulder that its own hand and forearm hide is brought into view, or the head would float."""

from dataclasses import replace
from itertools import product

import numpy as np

from ...signing.keyframe import KeyFrame
from ...signing.masks_limbs import Limb
from ...signing.masks_shapes import hand_shapes, has_hand
from ..curves import spread
from ..curves import unit as direction
from ..pen import within, wrapped
from .arms_facing import SHORTEST
from .arms_folded import is_touched
from .trunk import Trunk

# In shoulder widths.
_SLIM, _DROP = 0.016, 0.014
_CLEAR, _PLAIN = 0.035, 0.11  # from the forearm, at which an outline just shows, and shows well
_LEAST, _ENOUGH = 0.2, 0.4  # shares of the outline from the neck to the upper arm
_STRAINED = 0.22  # the cost above which an arm would look wrenched
_STEEP = 0.55  # a more level forearm has the upper arm in view below it, and must stay level
_LEVEL = 0.12  # the least slope that a raised shoulder keeps
_ELBOWS = np.array(list(product(np.linspace(-0.2, 0.2, 11), repeat=2)))
_ELBOWS = _ELBOWS[np.hypot(*_ELBOWS.T) < 0.21]
_SHRUGS = np.outer((0, 0.045, 0.09, 0.125), (0.85, -0.5))


def sloped(limb: Limb, unit: float) -> Limb:
    """A little slighter and lower than filmed: in bare outline, every shoulder looks padded."""
    joints, radii = limb.joints.copy(), limb.radii.copy()
    hanging = np.clip(2 * direction(joints[1] - joints[0])[1] - 0.6, 0, 1)
    joints[0, 1] += np.interp(hanging, (0, 1), (-_SLIM, _DROP)) * unit  # a raised arm lifts it
    joints[0, 0] -= limb.outward * hanging * _SLIM * unit  # the upper arm swells out again
    radii[0] -= _SLIM * unit
    return replace(limb, joints=joints, radii=radii)


def in_view(
    key: KeyFrame, side: int, posed: Limb, filmed: Limb, trunk: Trunk, unit: float
) -> tuple[Limb, Trunk]:
    """The elbow is set near where it was `filmed`, and the shoulder may rise a little."""
    if not has_hand(key, side) or direction(filmed.joints[1] - filmed.joints[2])[1] < _STEEP:
        return posed, trunk
    out, (shoulder, elbow, wrist) = posed.outward, posed.joints
    half = trunk.halves[out]
    turns = np.radians([60, 75, 90])
    ball = shoulder + posed.radii[0] * np.column_stack([out * np.sin(turns), -np.cos(turns)])
    outline = np.vstack([spread(half.shoulder, 9), ball])
    hand = wrapped(*hand_shapes(key, side)).buffer(_CLEAR * unit, quad_segs=2)

    def shown(points: np.ndarray, elbows: np.ndarray, clear: float) -> np.ndarray:
        bones = (elbows - wrist)[:, None]
        along = (((points - wrist) * bones).sum(axis=2) / ((bones**2).sum(axis=2) + 1)).clip(0, 1)
        gaps = np.linalg.norm(points - wrist - along[..., None] * bones, axis=2)
        gaps -= np.interp(along, (0, 0.75), posed.radii[:0:-1])
        return (np.clip(gaps / (clear * unit), 0, 1) * ~within(hand, points)).mean(axis=1)

    if shown(outline, elbow[None], _CLEAR)[0] > _LEAST:
        return posed, trunk
    moves = np.zeros((1, 2)) if is_touched(key, side, filmed, unit) else _ELBOWS
    elbows = filmed.joints[1] + moves * unit
    lengths = np.linalg.norm(elbows - wrist, axis=1) / unit
    own = np.linalg.norm(filmed.joints[1] - wrist) / unit
    strain = (moves**2).sum(axis=1) + 2 * (lengths - own) ** 2
    strain += 20 * np.maximum(SHORTEST - lengths, 0) ** 2
    strain += 20 * np.minimum(out * (elbows[:, 0] - shoulder[0]) / unit - 0.1, 0) ** 2
    shrugs = _SHRUGS * (out, 1) * unit
    run, fall = (half.shoulder[len(half.shoulder) // 2] - half.shoulder[0]) * (out, 1)
    shrugs[:, 1] = np.maximum(shrugs[:, 1], min(_LEVEL * run - fall, 0))
    reach = np.linalg.norm(half.shoulder[-1] - half.shoulder[0]) + 1

    def carried(points: np.ndarray, shrug: np.ndarray) -> np.ndarray:
        share = np.clip(1.15 * np.linalg.norm(points - half.shoulder[0], axis=1) / reach, 0, 1)
        # It rises late, or it would meet the neck in a square corner.
        out = np.sin(share * np.pi / 2)
        return points + np.column_stack([out, out**4]) * shrug

    shares = np.array([shown(carried(outline, shrug), elbows, _PLAIN) for shrug in shrugs])
    costs = strain + 4 * (_SHRUGS**2).sum(axis=1)[:, None] + 0.8 * np.maximum(_ENOUGH - shares, 0)
    costs[shares < 0.75 * _ENOUGH] = np.inf  # a sliver is worse than none
    which, best = np.unravel_index(costs.argmin(), costs.shape)
    if costs[which, best] > _STRAINED:
        return posed, trunk
    half = replace(half, shoulder=carried(half.shoulder, shrugs[which]))
    joints = np.array([shoulder + shrugs[which], elbows[best], wrist])
    return replace(posed, joints=joints), replace(trunk, halves=trunk.halves | {out: half})
