"""From the people that another tool found in each frame to one signer's Track."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.ndimage import find_objects, label

from ..errors import SignSketchError
from ..landmarks import (
    ELBOW,
    FACE_POINTS,
    HAND_BONES,
    HAND_POINTS,
    HAND_WRIST,
    INDEX,
    PINKY,
    POSE_POINTS,
    SHOULDER,
    SIDES,
    THUMB,
    WRIST,
)
from ..repair import LONGEST_GAP, repair
from ..track import Track

LEAST_JOINTS = 12  # of a hand's 21; with fewer, no handshape is left to complete
MEASURED_JOINTS = 18  # with fewer, the completed hand counts as bridged and not as seen


@dataclass
class Person:
    """One person in one frame, in our landmark order and in pixels; NaN where missing."""

    pose: np.ndarray = field(default_factory=lambda: np.full((POSE_POINTS, 3), np.nan))
    visibility: np.ndarray = field(default_factory=lambda: np.zeros(POSE_POINTS))
    hands: np.ndarray = field(default_factory=lambda: np.full((2, HAND_POINTS, 3), np.nan))
    face: np.ndarray = field(default_factory=lambda: np.full((FACE_POINTS, 3), np.nan))

    @property
    def width(self) -> float:
        return float(np.linalg.norm(self.pose[SHOULDER[0], :2] - self.pose[SHOULDER[1], :2]))

    @property
    def centre(self) -> np.ndarray:
        return self.pose[list(SHOULDER), :2].mean(axis=0)


def assemble_track(
    frames: Sequence[Sequence[Person]], size: tuple[int, int], rate: float, name: str
) -> Track:
    """The main signer's repaired Track. Sharpness is even, since there are no pixels to judge."""
    if not 0 < rate < np.inf:
        raise SignSketchError(f"{name}: the frame rate must be above 0, not {rate}")
    if len(frames) < 2:
        raise SignSketchError(f"{name}: a sign needs at least 2 frames, but it has {len(frames)}")
    signer = _main_signer([[one for one in people if one.width > 0] for people in frames], name)
    pose = np.stack([one.pose for one in signer])
    visibility = np.stack([one.visibility for one in signer])
    hands = _give_hands_to_wrists(np.stack([one.hands for one in signer]), pose)
    joints = np.isfinite(hands[..., 0]).sum(axis=-1)
    hands[joints < LEAST_JOINTS] = np.nan
    for side in SIDES:
        hands[:, side] = _complete(hands[:, side])
        for point, joint in ((WRIST, HAND_WRIST), (PINKY, 17), (INDEX, 5), (THUMB, 2)):
            lacking = np.isnan(pose[:, point[side], 0]) & np.isfinite(hands[:, side, joint, 0])
            pose[lacking, point[side], :2] = hands[lacking, side, joint, :2]
            pose[lacking, point[side], 2] = np.nan_to_num(pose[lacking, WRIST[side], 2])
            visibility[lacking, point[side]] = 1
    _guess_arms(pose, rate)
    return repair(
        Track(
            name=name,
            size=size,
            times=np.arange(len(frames)) / rate,
            pose=pose,
            visibility=visibility,
            hands=hands,
            hand_seen=joints >= MEASURED_JOINTS,
            sharpness=np.ones((len(frames), 2)),
            face=np.stack([one.face for one in signer]),
            imported=True,
        )
    )


def _guess_arms(pose: np.ndarray, rate: float) -> None:
    """Like our tracker, give each arm joint a place: bridged if briefly lost, else hanging."""
    width = np.linalg.norm(pose[:, SHOULDER[0], :2] - pose[:, SHOULDER[1], :2], axis=-1)
    for side in SIDES:
        for joint, drop in ((ELBOW[side], 0.8), (WRIST[side], 1.5)):
            for (run,) in find_objects(label(np.isnan(pose[:, joint, 0]))[0]):
                steps = run.stop - run.start + 1
                if run.start > 0 and run.stop < len(pose) and steps / rate <= LONGEST_GAP:
                    ends = pose[run.start - 1, joint], pose[run.stop, joint]
                    pose[run, joint] = np.linspace(*ends, steps + 1)[1:-1]
                else:
                    pose[run, joint] = pose[run, SHOULDER[side]] + np.outer(
                        width[run], (0, drop, 0)
                    )
    pose[np.isnan(width)] = np.nan


def _main_signer(frames: list[list[Person]], name: str) -> list[Person]:
    """Follow the person who is usually the largest; an onlooker never fills in for them."""
    largest = [max(people, key=lambda one: one.width) for people in frames if people]
    if not largest:
        raise SignSketchError(f"{name}: shows nobody with both shoulders in view")
    typical = sorted(largest, key=lambda one: one.width)[len(largest) // 2]
    crowded = any(len(people) > 1 for people in frames)
    signer, last = [], typical

    def unlikeness(one: Person) -> float:
        shift = float(np.linalg.norm(one.centre - last.centre)) / typical.width
        return shift + 2 * abs(np.log(one.width / last.width))

    for people in frames:
        nearest = min(people, key=unlikeness, default=None)
        if nearest is None or (crowded and unlikeness(nearest) > 1):
            signer.append(Person())
        else:
            signer.append(last := nearest)
    return signer


def _give_hands_to_wrists(hands: np.ndarray, pose: np.ndarray) -> np.ndarray:
    """Tools disagree on which hand is called left, so the arms decide."""
    roots, wrists = hands[:, :, HAND_WRIST, :2], pose[:, list(WRIST), :2]
    width = np.linalg.norm(pose[:, SHOULDER[0], :2] - pose[:, SHOULDER[1], :2], axis=-1)
    # A hand is taken to lie half a shoulder width from a wrist that was not found.
    named, other = (
        np.nan_to_num(np.linalg.norm(roots - arms, axis=-1) / width[:, None], nan=0.5).sum(axis=1)
        for arms in (wrists, wrists[:, ::-1])
    )
    # Where the wrists are too close together to tell, the clip's usual naming holds.
    gain = named - other
    swapped = np.where(np.abs(gain) > 0.15, gain > 0, gain.sum() > 0)
    return np.where(swapped[:, None, None, None], hands[:, ::-1], hands)


def _complete(hand: np.ndarray) -> np.ndarray:
    """Fill single missing joints of a (T, 21, 3) hand with that bone in neighbouring frames."""
    hand, frames = hand.copy(), np.arange(len(hand))
    for parent, child in (*((child, parent) for parent, child in HAND_BONES[::-1]), *HAND_BONES):
        bone = hand[:, child] - hand[:, parent]
        known = np.isfinite(bone[:, 0])
        lacking = np.isnan(hand[:, child, 0])
        if known.any() and lacking.any():
            guess = [np.interp(frames[lacking], frames[known], axis) for axis in bone[known].T]
            hand[lacking, child] = hand[lacking, parent] + np.stack(guess, axis=-1)
    for parent, child in HAND_BONES:  # a joint that no frame shows is folded onto its parent
        hand[:, child] = np.where(np.isnan(hand[:, child]), hand[:, parent], hand[:, child])
    hand[np.isnan(hand).any(axis=(1, 2))] = np.nan
    return hand
