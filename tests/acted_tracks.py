"""Tracks acted out from a script, so that the right answer is known exactly.

Places are (x, y) in shoulder widths from the neck, y downward, for the right hand; the left
hand takes the mirror image.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation
from signsketch.signing import landmarks as lm
from signsketch.signing.track import Track

WIDTH = 200.0  # pixels between the shoulders
NECK = np.array([320.0, 220.0, 0.0])
REST, CHEST, SIDE, CHIN, BROW = (-0.6, 1.7), (-0.25, 0.3), (-0.9, 0.3), (0, -0.35), (-0.3, -0.8)
STEP = 1 / 240


@dataclass(frozen=True)
class Hand:
    place: tuple[float, float] = REST
    curl: float = 0.0  # 0 is flat, 1 a fist
    twist: float = 0.0  # degrees about the forearm
    size: float = 1.0  # larger is nearer the camera

    def vector(self):
        return np.array([*self.place, self.curl, self.twist, self.size], float)


def ease(seconds):
    """Minimum-jerk progress from 0 to 1."""
    t = np.linspace(0, 1, round(seconds / STEP) + 1)[1:, None]
    return t**3 * (10 - 15 * t + 6 * t**2)


class Script:
    """What one hand does, step by step. `mark` notes the time under a name."""

    def __init__(self, place=REST, **shape):
        self.hand = Hand(place, **shape)
        self.rows = [self.hand.vector()[None]]
        self.marks = {}

    def mark(self, name):
        self.marks[name] = (sum(map(len, self.rows)) - 1) * STEP
        return self

    def move(self, place=None, seconds=0.45, bow=0.0, **shape):
        before = self.hand.vector()
        self.hand = replace(self.hand, place=place or self.hand.place, **shape)
        change, progress = self.hand.vector() - before, ease(seconds)
        rows = before + change * progress
        rows[:, :2] += bow * np.sin(np.pi * progress) * (change[1], -change[0])
        self.rows.append(rows)
        return self

    def wait(self, seconds):
        return self.move(seconds=seconds)

    def circle(self, radius, turns, seconds):
        t = np.linspace(0, 1, round(seconds / STEP) + 1)[1:]
        pace = np.minimum(1, np.minimum(t, 1 - t) * 8)
        angle = 2 * np.pi * turns * np.cumsum(pace) / pace.sum()
        rows = np.tile(self.hand.vector(), (len(t), 1))
        rows[:, :2] += radius * np.stack([np.sin(angle), 1 - np.cos(angle)], axis=1)
        self.rows.append(rows)
        self.hand = replace(self.hand, place=tuple(rows[-1, :2]))
        return self

    def trace(self, seconds, offsets):
        """Add `offsets(t)`, rows like `Hand.vector`, for t from 0 to 1."""
        t = np.linspace(0, 1, round(seconds / STEP) + 1)[1:]
        rows = self.hand.vector() + np.column_stack([0 * t + column for column in offsets(t)])
        self.rows.append(rows)
        self.hand = Hand(tuple(rows[-1, :2]), *rows[-1, 2:])
        return self

    def at(self, times):
        rows = np.concatenate(self.rows)
        return rows[np.minimum(np.round(times / STEP).astype(int), len(rows) - 1)]

    @property
    def seconds(self):
        return (sum(map(len, self.rows)) - 1) * STEP


def raised(place, **shape):
    """A script that rests, lifts the hand to `place` and marks the start of the stroke."""
    return Script().wait(0.5).move(place, **shape).wait(0.1).mark("start").wait(0.1)


def lowered(script):
    """The script with the end of the stroke marked, a hold, the retraction and a rest."""
    return script.wait(0.1).mark("end").wait(0.2).move(REST).wait(0.5)


def hand_points(curl, twist, size):
    """(T, 21, 3) upright right hands about the middle of the palm, in shoulder widths."""
    points = np.zeros((len(curl), 21, 3))
    points[:, 0] = (0, 0.19, 0)
    for across, chain in zip((0.11, 0.07, 0.02, -0.03, -0.08), lm.FINGERS.values(), strict=True):
        points[:, chain[0]] = (across, 0.12 if chain[0] == 1 else -0.05, 0)
        for joint, length in enumerate((0.1, 0.06, 0.05), start=1):
            bend = curl * joint * (0.6 if chain[0] == 1 else 1.4)
            bone = length * np.stack([0 * bend, -np.cos(bend), -np.sin(bend)], axis=1)
            points[:, chain[joint]] = points[:, chain[joint - 1]] + bone
    turn = Rotation.from_rotvec(np.outer(twist, (0, 1, 0)), degrees=True).as_matrix()
    return np.einsum("tij,tpj->tpi", turn, points) * size[:, None, None]


def act(right=None, left=None, rate=30.0, noise=0.002, seed=0, times=None):
    """The track of a signer who follows the scripts. A hand without one rests."""
    scripts = {lm.LEFT: left or Script(), lm.RIGHT: right or Script()}
    if times is None:
        times = np.arange(0, max(script.seconds for script in scripts.values()), 1 / rate)
    count = len(times)
    pose, hands = np.zeros((count, 33, 3)), np.zeros((count, 2, 21, 3))
    pose[:, lm.NOSE] = (0, -0.6, 0)
    for side, script in scripts.items():
        flip = np.array([-1 if side == lm.LEFT else 1, 1, 1])
        x, y, curl, twist, size = script.at(times).T
        palm = np.stack([x, y, 0 * x], axis=1)[:, None]
        hands[:, side] = (palm + hand_points(curl, twist, size)) * flip
        body = {lm.SHOULDER: (-0.5, 0), lm.HIP: (-0.3, 1.5), lm.ELBOW: (-0.65, 0.8)}
        head = {lm.EYE: (-0.1, -0.7), lm.EAR: (-0.22, -0.65), lm.MOUTH: (-0.07, -0.48)}
        for pair, place in (body | head).items():
            pose[:, pair[side]] = np.array([*place, 0]) * flip
        for pair, point in {lm.WRIST: 0, lm.THUMB: 2, lm.INDEX: 5, lm.PINKY: 17}.items():
            pose[:, pair[side]] = hands[:, side, point]
    hands[..., 2] -= hands[:, :, :1, 2]
    random = np.random.default_rng(seed)
    return Track(
        name="acted",
        size=(640, 720),
        times=times,
        pose=NECK + WIDTH * random.normal(pose, noise),
        visibility=np.ones((count, 33)),
        hands=NECK + WIDTH * random.normal(hands, noise),
        hand_seen=np.ones((count, 2), bool),
        sharpness=np.ones((count, 2)),
        face=np.full((count, 468, 3), np.nan),
    )
