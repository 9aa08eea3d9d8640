"""Single poses, each independent of the last and as varied as an arm allows."""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from .gesture import EXPRESSIONS
from .hand import frame, handshape_angles, unit
from .handshapes import HANDSHAPES
from .performance import REST
from .rig import HandPose, Pose, Rig

_RESTING = 0.15
# The least, the commonest and the greatest place of a hand.
ANYWHERE = (-1.0, 0.8), (1.0, 4.6), (3.9, 8.2)
AT_THE_HEAD = (-0.6, 4.7), (0.2, 5.9), (1.2, 8.0)


def random_pose(rng: np.random.Generator, rig: Rig) -> Pose:
    left = _random_hand(rng, rig)
    while True:
        right = _random_hand(rng, rig)
        if cdist(hand_joints(left, rig), hand_joints(right, rig) * [-1, 1, 1]).min() > 0.25:
            break
    face: dict[str, float] = {}
    for expression in rng.choice(list(EXPRESSIONS), 2):
        strength = rng.uniform(0, 1.1)
        for name, amount in EXPRESSIONS[expression].items():
            face[name] = max(face.get(name, 0), min(amount * strength, 1))
    if rng.random() < 0.3:  # mouthing a word
        face["jawOpen"] = rng.uniform(0.05, 0.6)
    if rng.random() < 0.12:
        face["eyeBlinkLeft"] = face["eyeBlinkRight"] = rng.uniform(0.4, 1)
    head = np.clip(rng.normal([3, 0, 0], [7, 11, 5]), -25, 25)
    return Pose((left, right), tuple(head), tuple(rng.normal(0, [2, 5, 1.5])), face)


def hand_joints(hand: HandPose, rig: Rig) -> np.ndarray:
    """Where a hand's landmarks would lie on the template's body."""
    return hand.place + (rig.hand.landmarks(hand.angles) - rig.hand.centre) @ hand.axes.T


def _random_hand(rng: np.random.Generator, rig: Rig) -> HandPose:
    if rng.random() < _RESTING:
        return replace(REST, place=REST.place + rng.uniform(0, [0.3, 0.6, 0.6]))
    first, second = map(handshape_angles, rng.choice(list(HANDSHAPES), 2))
    chance = rng.random()
    if chance < 0.2:  # between two shapes
        first = first + rng.random() * (second - first)
    elif chance < 0.35:  # some fingers from each
        first = np.where(np.repeat(rng.random(5) < 0.5, [5, 4, 4, 4, 4]), first, second)
    return placed_hand(rng, rig, first + rng.normal(0, 2.5, len(first)))


def placed_hand(
    rng: np.random.Generator,
    rig: Rig,
    angles: np.ndarray,
    space: tuple = ANYWHERE,
    forward: bool = False,
) -> HandPose:
    """A handshape at a random place, turned any way that the arm allows, or only so as to point
    `forward`."""
    x, y = rng.triangular(*space)
    while True:
        place = np.array([x, y, rng.uniform(2.2, 4.2) - 0.4 * max(x - 2, 0) - 0.3 * max(y - 6, 0)])
        axes = Rotation.random(rng=rng).as_matrix()
        if forward:
            facing = np.array([(0, 1, 0), (0, -1, 0), (-1, 0, 0)])[rng.integers(3)]
            axes = frame(rng.normal([-0.1, 0.1, 1], 0.33), facing + 0.5 * axes[:, 2])
        elif rng.random() < 0.5:  # signers mostly show the palm or the back of the hand
            along = unit(axes[:, 1] * [1, 1, 0.4])
            axes = frame(along, np.array([0, 0, rng.choice([-1, 1])]) + 0.5 * axes[:, 2])
        hand = HandPose(place, axes, angles)
        bend, roll = rig.strain(hand)
        if bend < 62 and -120 < roll < 110 and clear_of_body(hand_joints(hand, rig)):
            return hand


def beside(rng: np.random.Generator, rig: Rig, hand: HandPose, other: HandPose) -> HandPose | None:
    """The `other` hand, moved so that it hides or touches `hand`, if there is room."""
    own, flip = hand_joints(hand, rig), np.array([-1, 1, 1])
    for _ in range(20):
        place = flip * hand.place + rng.normal([0.7, 0, -0.1], [0.6, 0.6, 0.4])
        joints = hand_joints(moved := replace(other, place=place), rig)
        if cdist(own, flip * joints).min() > 0.17 and clear_of_body(joints):
            return moved
    return None


def clear_of_body(points: np.ndarray) -> bool:
    x, y, z = points.T
    half_width = np.interp(y, [5.6, 6.0, 8.8, 9.0], [2.1, 1.1, 1.1, 0])
    return bool(((np.abs(x) > half_width) | (z > 1.85)).all())
