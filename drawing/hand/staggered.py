"""Fingers that lie behind one another, moved so that each shows plainly or not at all."""

import numpy as np
import shapely

from ...signing.hand.fit import HandFit
from ...signing.hand.model import CHAINS
from ...signing.hand.sight import flatness
from ..curves import unit
from ..pen import area
from .pieces import PINCH, SHUT

# Lengths are in palms, and points in the picture are complex numbers.
_BAND = 0.135, 0.1  # of a finger that shows behind its neighbour: in any hand, and a flat one
_CLEAR = 0.24  # from a finger's bones to what it must not hide
_TOUCH = 0.15  # from a finger's bones to a thumb's tip that it touches
_CROOK = 0.17  # from the middle of a shut finger to its bones
_SPLAYED = np.cos(np.radians(15))  # between two open fingers that go their own ways
_HIDING = 0.22, 0.1  # the cost of leaving out a third finger, and a fourth
_STEPS = np.linspace(0, 0.16, 7)
_WAYS = np.exp(2j * np.pi * np.arange(12) / 12)
_RAMP = np.array([0.45, 1, 1, 1])
_PROBES = np.maximum(1 - np.abs(np.arange(4)[:, None] - (0.6, 1, 1.5, 2, 3)), 0)


def staggered(fit: HandFit) -> np.ndarray:
    """The joints, with fingers that hide behind like ones slid out, all in one direction."""
    hand = _Stack(fit.joints / fit.unit)
    moves, costs = np.zeros((len(_WAYS), 4, 4), complex), np.zeros(len(_WAYS))
    behind = [far > 0 and hand.is_behind(far) for far in range(4)]
    if hand.order[0, 0] == 5 and fit.rotation[2, 2] > 0.2:
        # From behind, a shut finger slid past a raised index would make that the middle finger.
        behind = [one and not shut for one, shut in zip(behind, hand.shut, strict=True)]
    for far in np.flatnonzero(behind).tolist():
        moves[:, far], cost = hand.slid(far, moves)
        costs += cost
    for group in np.split(np.arange(4), np.flatnonzero(np.logical_not(behind))[1:]):
        still = group
        if hand.held is not None:  # a pinch stays shut, and the fingers beside it give way
            still = np.clip([hand.held], group[0], group[-1])
        elif hand.shut[group[0]] and hand.order[0, 0] == 5:  # the thumb lies on the nearest
            still = group[:1]
        moves[:, group] -= moves[:, still, 3:].mean(axis=1, keepdims=True) * _RAMP
    # They keep off the hole of a pinch, or else off the thumb.
    spared = hand.flat[4] if hand.held is None else hand.ring.centroid.coords[0] @ np.array((1, 1j))
    before, after = (np.minimum(_away(spared, hand.fingers + move), _CLEAR) for move in (0, moves))
    in_front = hand.own[hand.order[:, 2], 2] < hand.own[4, 2]
    costs += 4 * np.maximum(before - after, 0) @ (in_front | (hand.held is not None))
    best, joints = moves[costs.argmin()] * fit.unit, fit.joints.copy()
    if hand.opened_by(best / fit.unit):
        return joints
    joints[hand.order, :2] += np.stack([best.real, best.imag], axis=-1)
    return joints


class _Stack:
    """The four fingers, from near to far."""

    def __init__(self, own: np.ndarray) -> None:
        self.own, self.flat = own, own[:, :2] @ (1, 1j)
        self.order = CHAINS[1:][:: 1 if own[5, 2] < own[17, 2] else -1]
        self.fingers, joints = self.flat[self.order], own[self.order]
        bones = np.diff(joints, axis=1)
        self.alike = np.r_[0, (unit(bones[1:]) * unit(bones[:-1])).sum(axis=-1).mean(axis=1)] > 0.55
        self.shut = np.linalg.norm(bones.sum(axis=1), axis=1) < SHUT
        pinched = (np.linalg.norm(joints[:, 3] - own[4], axis=1) < PINCH) & ~self.shut
        self.held = int(pinched.argmax()) if pinched.any() else None
        self.ring = area(own[[2, 3, 4, *self.order[self.held or 0, ::-1]], :2])
        if self.ring.is_empty:
            self.held = None

    def opened_by(self, moves: np.ndarray) -> bool:
        """Whether fingers that lie on the thumb's tip in the picture would leave it."""
        before, after = (_away(self.flat[4], self.fingers + one).min() for one in (0, moves))
        return bool(before < _CLEAR and after > max(before, _TOUCH) + 0.01)

    def is_behind(self, far: int) -> bool:
        offset = self.own[self.order[far]] - self.own[self.order[far - 1]]
        if offset[0] @ offset[3] < 0:
            return False  # they are crossed
        ways = unit(np.diff(self.own[self.order[far - 1 : far + 1, ::3]], axis=1))[:, 0]
        if not self.shut[:2].any() and self.held is None and ways[0] @ ways[1] < _SPLAYED:
            return False  # each shows its own tip, which sliding would hide
        return bool(
            self.alike[far]
            and (unit(offset.mean(axis=0))[2] > 0.7 or self._clogs(far, self.fingers[far, 3:]))
        )

    def slid(self, far: int, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each direction, the best move of a finger after the nearer ones', and its cost.

        One behind a longer finger, or the last of a fist, may also copy its neighbour or hide.
        """
        placed, slides = self.fingers + moves, np.outer(_WAYS, _STEPS)[..., None] * _RAMP
        tried = self.fingers[far] + moves[:, far - 1, None, :1] / _RAMP[0] * _RAMP + slides
        costs = _STEPS + 3 * _STEPS**2 + self._faults(far, tried, placed)
        shorter = self.order[far, 0] > max(self.order[far - 1, 0], 9)
        if (shorter and far != self.held) or (far == 3 and self.shut.all()):
            copies = placed[:, far - 1, None] + slides
            shown = self._shown(far, tried[:, :1], placed).mean(axis=-1)
            reshaping = 2.5 * np.maximum(shown - 0.04, 0)
            copying = 0.03 + _STEPS + 3 * _STEPS**2 + self._faults(far, copies, placed)
            copying[:, 0] = _HIDING[far - 2] if self.alike[far - 1] else np.inf
            tried, costs = np.hstack([tried, copies]), np.hstack([costs, copying + reshaping])
        across = (self.fingers[far] - self.fingers[far - 1])[:2].mean()
        # Fingers keep their order, and their length.
        costs += 1.5 * np.maximum(-(_WAYS * across.conj()).real, 0)[:, None]
        if not self.shut[far]:
            growth = np.abs(tried[..., 3] - self.flat[0]) - abs(self.fingers[far, 3] - self.flat[0])
            costs += 2.5 * np.maximum(growth - 0.03, 0) * (tried[..., 3] != placed[:, far - 1, 3:])
        return tried[range(len(_WAYS)), costs.argmin(axis=1)] - self.fingers[far], costs.min(axis=1)

    def _faults(self, far: int, tried: np.ndarray, placed: np.ndarray) -> np.ndarray:
        """The cost of showing too little of a finger, or slivers of it."""
        shown = self._shown(far, tried, placed) / np.interp(flatness(self.own), (0, 1), _BAND)
        best = np.sort(np.minimum(shown, 1.15))[..., -3:].mean(axis=-1)
        slivers = np.interp(shown, (0.2, 0.45, 0.8), (0, 1, 0)).mean(axis=-1)
        return 0.9 * np.maximum(1 - best, 0) + 0.25 * slivers

    def _shown(self, far: int, tried: np.ndarray, placed: np.ndarray) -> np.ndarray:
        """How far points along a finger stand out from nearer digits."""
        points, cover = tried @ _PROBES, np.insert(placed[:, :far], 0, self.flat[0], axis=2)
        away = _away(points[..., None], cover[:, None, None]).min(axis=-1)
        if self.shut[far - 1]:  # it shows neither in that one's crook, nor in the palm beyond
            near = placed[:, far - 1, None, None]
            inward = np.exp(-1j * np.angle(near[..., [0, 3]].mean(-1) - near[..., 1:3].mean(-1)))
            depth = ((points - near.mean(axis=-1)) * inward).real
            away[(np.abs(points - near.mean(axis=-1)) < _CROOK) | (depth > _CROOK)] = 0
        if self.own[3, 2] < self.own[self.order[far], 2].mean():
            away = np.minimum(away, _away(points, self.flat[1:5]))
            if self.shut[far]:  # past its first bone, the thumb cuts it up
                away = away[..., [0, 0, 0, 1, 1]]
        return away * ~self._clogs(far, points)[..., None]

    def _clogs(self, far: int, points: np.ndarray) -> np.ndarray:
        """Whether a finger would be seen through the ring of a pinch."""
        beyond = self.held is not None and far > self.held
        return beyond & shapely.contains_xy(self.ring, points.real, points.imag).any(axis=-1)


def _away(points: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """How far points are from polylines."""
    offsets, bones = np.asarray(points)[..., None] - lines[..., :-1], np.diff(lines) + 1e-9
    return np.abs(offsets - (offsets / bones).real.clip(0, 1) * bones).min(axis=-1)
