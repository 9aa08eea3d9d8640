"""A gesture in time: rest, preparation, stroke, hold, retraction, rest."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from ...signing.landmarks import SIDES
from ...signing.stroke import Phase, PhaseKind
from .gesture import EXPRESSIONS, Gesture, Posture
from .hand import rotation, swing
from .rig import HandPose, Pose

REST = Posture("relaxed", (2.15, -0.5, 1.1), "in in back", "down").pose(slack=0.8)
_STROKES = {  # seconds
    "line": 0.5,
    "arc": 0.62,
    "circle": 0.95,
    "repeat": 1.1,
    "twist": 0.42,
    "change": 0.36,
    "hold": 0.4,
    "compound": 1.4,
}
_REPEAT_LEGS = 5  # there, back, there, back, there
_COMPOUND = (0.0, 0.28, 0.37, 0.64, 0.72, 1.0)  # a line, a pause, the way over, a pause, a line
_AT_EASE = {"mouthSmileLeft": 0.25, "mouthSmileRight": 0.25, "browInnerUp": 0.15}


def ease(t: float) -> float:
    """Minimum-jerk progress: how a reaching arm covers its path."""
    t = min(max(t, 0.0), 1.0)
    return t**3 * (10 - 15 * t + 6 * t * t)


def blend(a: HandPose, b: HandPose, t: float) -> HandPose:
    turn = Rotation.from_matrix(b.axes @ a.axes.T).as_rotvec()
    return HandPose(
        a.place + t * (b.place - a.place),
        rotation(t * turn) @ a.axes,
        a.angles + t * (b.angles - a.angles),
        a.slack + t * (b.slack - a.slack),
    )


class Performance:
    def __init__(self, gesture: Gesture, seed: int = 0) -> None:
        self.gesture = gesture
        rng = np.random.default_rng([seed, 8])
        lengths = np.array([0.3, 0.52, 0.11, _STROKES[gesture.motion], 0.26, 0.52, 0.25])
        ends = np.cumsum(lengths * rng.uniform(0.88, 1.12, 7) / gesture.tempo).tolist()
        self.rise, self.arrive, self.start, self.end, self.leave, self.land, self.duration = ends
        self._keys = [posture.pose() for posture in gesture.postures]
        self._sway = rng.uniform(1.2, 3.0, (4, 3)), rng.uniform(0, 2 * np.pi, (4, 3))

    def phases(self, rate: float) -> tuple[Phase, ...]:
        still = self.gesture.motion == "hold"
        spans: list[tuple[PhaseKind, float]] = [
            ("rest", self.rise),
            ("preparation", self.arrive),
            *([] if still else [("hold", self.start), ("stroke", self.end)]),  # type: ignore[list-item]
            ("hold", self.leave),
            ("retraction", self.land),
            ("rest", self.duration),
        ]
        lasts = [round(time * rate) for _, time in spans]
        return tuple(
            Phase(kind, before + 1, last)
            for (kind, _), before, last in zip(spans, [-1, *lasts], lasts, strict=False)
            if last > before
        )

    def pose(self, time: float) -> Pose:
        rising = (time - self.rise) / (self.arrive - self.rise)
        raised = min(rising, (self.land - time) / (self.land - self.leave))
        progress = float(np.clip((time - self.start) / (self.end - self.start), 0, 1))
        sway = np.sin(self._sway[0] * time + self._sway[1])  # nobody is ever quite still
        left, right = (self._hand(side, progress, raised) for side in SIDES)
        left, right = (
            replace(hand, place=hand.place + 0.015 * drift)
            for hand, drift in zip((left, right), sway, strict=False)
        )
        shown, expression = ease(raised), EXPRESSIONS[self.gesture.expression]
        face = {name: amount * shown for name, amount in expression.items()}
        for name, amount in _AT_EASE.items():
            face[name] = face.get(name, 0) + amount * (1 - shown * bool(expression))
        blink = max(0.0, 1 - abs(time - self.land) / 0.08)
        face |= {"eyeBlinkLeft": blink, "eyeBlinkRight": blink}
        nod = 3 + 2.5 * np.sin(np.pi * progress) ** 2
        head, lean = 1.5 * sway[2] + [nod, 0, 0], 0.5 * sway[3]
        return Pose((left, right), tuple(head), tuple(lean), face)

    def _hand(self, side: int, progress: float, raised: float) -> HandPose:
        role = "mirror" if side == self.gesture.dominant else self.gesture.other
        if role == "rest":
            return REST
        if isinstance(role, Posture):
            signing = role.pose()
        else:
            signing = self._stroke(progress, opposed=role == "alternate")
        if raised >= 1:
            return signing
        # The hand swings forward round the elbow, and takes its shape before it arrives.
        share = ease(raised)
        ahead = swing(signing.axes[:, 1], np.array([0, 0, 1.0])) @ signing.axes
        midway = replace(blend(REST, signing, 0.5), axes=ahead)
        moved = blend(blend(REST, midway, share), blend(midway, signing, share), share)
        shaped = blend(REST, signing, ease(1.2 * raised))
        forward = 1.3 * np.sin(np.pi * share) * min(1.0, (signing.place[1] + 0.5) / 6)
        return replace(moved, place=np.add(moved.place, [0, 0, forward]), angles=shaped.angles)

    def _stroke(self, progress: float, opposed: bool) -> HandPose:
        motion, keys = self.gesture.motion, self._keys
        if motion == "hold":
            return keys[0]
        if motion == "compound":
            leg = 0 if progress < _COMPOUND[2] else 1 if progress < _COMPOUND[4] else 2
            first, last = _COMPOUND[2 * leg : 2 * leg + 2]
            return blend(keys[leg], keys[leg + 1], ease((progress - first) / (last - first)))
        a, b = keys[::-1] if opposed else keys
        chord = b.place - a.place
        aside = np.array([-chord[1], chord[0], 0])
        if motion == "repeat":
            return blend(a, b, (1 - np.cos(np.pi * _REPEAT_LEGS * progress)) / 2)
        if motion == "circle":
            turn = 2 * np.pi * (0.5 * ease(progress) + 0.5 * progress**2 * (3 - 2 * progress))
            hand = blend(a, b, (1 - np.cos(turn)) / 2)
            return replace(hand, place=hand.place + aside * np.sin(turn) / 2)
        share = ease(progress)
        hand = blend(a, b, share)
        if motion == "arc":  # bowed upward and outward
            bow = 0.34 * np.sin(np.pi * share) * np.copysign(1, aside[0] + aside[1])
            return replace(hand, place=hand.place + bow * aside)
        return hand
