"""Close-ups of a synthetic signer's left hand, with their truth."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from ...signing.hand.fit import OFFSETS
from ...signing.hand.model import CHAINS, hand_model
from ...signing.hand.parts import NOTHING, OTHER_HAND, OWN_ARM, OWN_PALM, PHALANGES
from ...signing.landmarks import ELBOW, HAND_POINTS, LEFT, POSE_POINTS, SHOULDER
from ..synth.assets import template
from ..synth.avatar import Avatar
from ..synth.hand import Hand, shape_angles
from ..synth.handshapes import Handshape
from ..synth.landmarks import anchors
from ..synth.performance import REST
from ..synth.poses import ANYWHERE, AT_THE_HEAD, beside, placed_hand
from ..synth.render import render
from ..synth.rig import HandPose, Pose, Rig
from ..synth.scene import random_scene
from ..synth.shape import body_shape
from ..synth.signer import random_signer
from ..synth.surface import Label
from .inventory import inventory

_SIZE, _SPAN = 224, 3.0  # pixels, and the decimetres that they cover
_HAND = slice(POSE_POINTS, POSE_POINTS + HAND_POINTS)
_LOWER = 0.02, 0.13  # palms by which the knuckles are moved
_PLACES = 3  # for each handshape, since aiming its thumb is slow
MIXED = -1  # in place of a handshape's number, for a hand between two of them
# Besides the plain one: before the face and neck, in light that hardly parts the hand from them;
# and mostly pointing at the camera, in hard light.
Setting = Literal["plain", "on skin", "pointing"]


@dataclass(frozen=True, eq=False)
class CloseUp:
    image: np.ndarray
    parts: np.ndarray  # (H, W) values of `signing.hand.parts`
    points: np.ndarray  # (21, 3) in pixels, where the tracker should put them
    axes: np.ndarray  # (3, 3) the hand's own, as columns, in picture directions
    elbow: np.ndarray  # (2,) pixels
    unit: float  # the shoulder width in pixels
    shape: int  # its number in the inventory


@cache
def _inventory() -> tuple[tuple[Handshape, ...], np.ndarray, np.ndarray]:
    shapes, weights = zip(*inventory(), strict=True)
    shares = np.array(weights) ** 0.7  # rare shapes need examples too
    return shapes, shares / shares.sum(), np.array([shape_angles(shape) for shape in shapes])


def close_ups(seed: int, count: int, lax: bool, setting: Setting = "plain") -> Iterator[CloseUp]:
    """`count` hands of one signer. A `lax` one forms handshapes less exactly."""
    rng = np.random.default_rng([seed, 11])
    avatar = _avatar(seed, rng, dark=setting == "pointing" and seed % 2 == 0)
    rig, wrist = avatar.rig, template().bones["wrist.L"]
    parts, space = _parts(avatar), AT_THE_HEAD if setting == "on skin" else ANYWHERE
    for turn in range(count):
        if turn % _PLACES == 0:
            number, angles = _angles(rng, rig, lax)
        hand = placed_hand(
            rng, rig, angles, space, forward=setting == "pointing" and turn % _PLACES > 0
        )
        head = np.clip(rng.normal([3, 0, 0], [7, 11, 5]), -25, 25)
        posed = avatar.pose(Pose((hand, _other_hand(rng, rig, hand)), tuple(head)))
        points = anchors(avatar, posed)[0]
        axes = posed.turns[wrist] @ rig.hand.axes
        joints = _as_landmarks(points[_HAND], axes)
        x, y, z = (joints.min(axis=0) + joints.max(axis=0)) / 2
        distance = rng.uniform(12, 30)
        scene = random_scene(
            int(rng.integers(1 << 30)),
            size=(_SIZE, _SIZE),
            span=_SPAN * distance / (distance - z + 1),
            centre=(x / rig.scale, (y - rig.fit(np.array([0, y, 0]))[1]) / rig.scale + y),
            distance=distance,
            yaw=0,
            light=(rng.uniform(-75, 75), rng.uniform(-5, 60)),
            key=rng.uniform(0.2, 0.9),
            wall=tuple(np.clip(rng.uniform(20, 260) + rng.normal(0, 25, 3), 0, 255).tolist()),
        )
        lighting = {}
        if setting == "on skin":
            scene = replace(scene, key=scene.key * rng.uniform(0.4, 1))
            lighting["hollows"] = 0.35 * rng.random() ** 2
        elif setting == "pointing":
            light = rng.uniform(-100, 100), rng.uniform(0, 60)
            scene = replace(
                scene, key=rng.uniform(0.5, 0.97), light=light, exposure=rng.lognormal(0.15, 0.3)
            )
        seen = scene.project(np.vstack([joints, points[[ELBOW[LEFT], *SHOULDER]]]), rig)
        seen[:, 2] = (seen[:, 2] - seen[0, 2]) * scene.pixels(rig) * distance / seen[0, 2]
        picture = render(avatar, posed, scene, **lighting)
        yield CloseUp(
            picture.image,
            parts[picture.faces],
            seen[:HAND_POINTS],
            np.diag([1, -1, -1]) @ axes,
            seen[HAND_POINTS, :2],
            float(np.linalg.norm(seen[-1, :2] - seen[-2, :2])),
            number,
        )


def _parts(avatar: Avatar) -> np.ndarray:
    """For each triangle, and last for the background."""
    parts, bones = np.full(len(avatar.faces), NOTHING, np.uint8), avatar.bones()
    parts[avatar.labels == Label.LEFT_ARM] = OWN_ARM
    parts[avatar.labels == Label.RIGHT_HAND] = OTHER_HAND
    parts[avatar.labels == Label.LEFT_HAND] = OWN_PALM
    for number in range(15):
        bone = template().bones[f"finger{number // 3 + 1}-{number % 3 + 1}.L"]
        parts[bones == bone] = PHALANGES.start + number
    return np.r_[parts, np.uint8(NOTHING)]


def _as_landmarks(joints: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """The rig's joints, with wrist and fingertips where the drawn hand has its landmarks."""
    palm, (last, tips) = np.linalg.norm(joints[9] - joints[0]), CHAINS[:, 2:].T
    bones, wanted = (points[tips] - points[last] for points in (joints, hand_model().joints))
    shares = palm * np.linalg.norm(wanted, axis=1) / np.linalg.norm(bones, axis=1)
    points = joints.copy()
    points[tips] = joints[last] + shares[:, None] * bones
    return points + palm * OFFSETS * (-1, 1, 1) @ axes.T


def neat_shapes() -> np.ndarray:
    """The `plain_shapes` as an illustrator draws them: fists tight, and no gap at a thumb's tip."""
    hand, found = Hand(_lowered(template().vertices, float(np.mean(_LOWER)))), []
    for shape, _ in inventory():
        fingers = [(f[0], 88, 102, 62) if f[1] >= 80 and f[2] > 90 else f for f in shape.fingers]
        points = _landmarks(replace(shape, fingers=tuple(fingers)), hand)  # type: ignore[arg-type]
        if shape.thumb.touches:
            gap = points[shape.thumb.touches,].mean(axis=0) - points[4]
            pinch = set(shape.thumb.touches) <= set(CHAINS[:, 3])
            short = max(1 - (0.12 if pinch else 0.19) / float(np.linalg.norm(gap)), 0)
            points[2:5] += short * np.outer([0.3, 0.7, 1], gap)
        found.append(points)
    return np.array(found)


def plain_shapes() -> np.ndarray:
    """The inventory as landmarks (N, 21, 3) in the hand's own axes, in palms."""
    hand = Hand(_lowered(template().vertices, float(np.mean(_LOWER))))
    return np.array([_landmarks(shape, hand) for shape, _ in inventory()])


def _landmarks(shape: Handshape, hand: Hand) -> np.ndarray:
    points = _as_landmarks(hand.landmarks(shape_angles(shape, hand)), np.eye(3))
    return (points - points[0]) / np.linalg.norm(points[9] - points[0])


def _avatar(seed: int, rng: np.random.Generator, dark: bool) -> Avatar:
    signer = random_signer(seed, hand_size=rng.uniform(-0.6, 0.6), weight=rng.uniform(0.1, 1))
    if dark:
        signer = replace(signer, clothing="black")
    return Avatar(signer, _lowered(body_shape(signer), rng.uniform(*_LOWER)))


def _lowered(shape: np.ndarray, lower: float) -> np.ndarray:
    """The template's fingers bend near their webs; real knuckles lie farther down the palm."""
    base, shape = template(), shape.copy()
    heads = base.heads @ shape
    for side in "LR":
        palm = heads[base.bones[f"finger3-1.{side}"]] - heads[base.bones[f"wrist.{side}"]]
        for finger in range(2, 6):
            shape[base.heads[[base.bones[f"finger{finger}-1.{side}"]]].nonzero()[1]] -= lower * palm
    return shape


def _angles(rng: np.random.Generator, rig: Rig, lax: bool) -> tuple[int, np.ndarray]:
    """A handshape as people make it: fingers of one posture stray from it together."""
    shapes, shares, plain = _inventory()
    number, other = rng.choice(len(shapes), 2, p=shares)
    shape, chance = shapes[number], rng.random()
    fingers = np.array(shape.fingers, float)
    for posture in np.unique(fingers[:, 1:], axis=0):
        group = (np.array(shape.fingers)[:, 1:] == posture).all(axis=1)
        shut = posture[1] > 90
        fingers[group, 1] += rng.normal(-5 if shut else 2, 11)
        fingers[group, 2:] += rng.normal(-3 if shut else 2, 7) * np.array([1, 0.8])
        if lax and posture[0] == 0 and group.sum() == 3:  # open fingers beside a pinch droop
            fingers[group, 1:] += rng.random() * rng.uniform(0, [45, 55, 30])
        elif lax and shut:
            fingers[group, 1:] -= rng.random() * rng.uniform(0, [30, 15, 45])
    if len(np.unique(np.array(shape.fingers)[:, 1])) > 1:  # a finger drags its neighbours along
        fingers[:, 1] += rng.uniform(0, 0.7) * np.diff(np.pad(fingers[:, 1], 1, "edge"), 2) / 2
    fingers[:, 1] += rng.normal(0, 7 if lax else 4) * np.array([-1.5, -0.5, 0.5, 1.5])
    fingers[:, 0] += rng.normal(1, 2) * np.array([1, 0.1, -0.7, -1.8])
    fingers += rng.normal(0, [1.5, 3, 3, 3], (4, 4))
    fingers[:, 1:] = np.clip(fingers[:, 1:], [-20, -5, -8], [92, 108, 80])
    start = np.add(shape.thumb.angles, rng.normal(0, [6, 7, 6, 9, 13]))
    if lax and start[0] > 55:  # many thumbs bend far back
        start += rng.random() * np.array([18, -10, 0, -15, -25])
    thumb = replace(shape.thumb, angles=tuple(np.clip(start, [-24, 1, -19, -9, -19], 54).tolist()))
    if not thumb.touches:
        thumb = replace(thumb, angles=tuple(start))
    angles = shape_angles(Handshape(tuple(map(tuple, fingers)), thumb), rig.hand)  # type: ignore[arg-type]
    if chance < 0.14:  # on the way to another shape
        return MIXED, angles + rng.uniform(0.15, 0.5) * (plain[other] - angles)
    if chance < 0.22:  # a shape that the inventory lacks
        own = np.repeat(rng.random(5) < 0.65, [5, 4, 4, 4, 4])
        return MIXED, np.where(own, angles, plain[other])
    return int(number), angles


def _other_hand(rng: np.random.Generator, rig: Rig, hand: HandPose) -> HandPose:
    """Often it is close by, and hides or touches the hand."""
    if rng.random() < 0.5:
        return REST
    _, shares, plain = _inventory()
    other = hand
    if rng.random() < 0.6:
        other = placed_hand(rng, rig, plain[rng.choice(len(plain), p=shares)])
    return beside(rng, rig, hand, other) or REST
