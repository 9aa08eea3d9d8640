"""Measuring the hands on a key frame more carefully than tracking can afford to.

The hand network is asked several times: at other sizes and angles, in the mirror, and on sharper
neighbouring frames. Readings that agree are averaged, the pixels choose between those that do
not, and what stays uncertain becomes a doubt.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..landmarkers import Landmarkers, landmarkers
from ..landmarks import FINGERTIPS, INDEX, PALM, SHOULDER, SIDE_NAMES, SIDES, WRIST
from ..signer import body_size
from ..track import Track
from .evidence import Evidence, gather
from .fit import fit_hand
from .follower import HANGING
from .model import CHAINS
from .pair import meshed, unlike
from .reading import Reading, Region
from .restore import END_ON, restore_hand, seen_length
from .snap import missed_thumb, snap_fingers
from .tidy import tidied
from .turn import rolled

# Zoom, turn in degrees, and whether mirrored.
_VIEWS = (
    (1.2, 20, True),
    (0.85, -15, True),
    (1.45, 0, False),
    (1.0, 0, True),
    (0.85, 15, False),
    (1.2, -20, False),
)
_ENOUGH = 4  # readings that, if they all agree, end the questioning
_SAME_SHAPE = 0.085  # shoulder widths: no fingertip of two like readings lies farther apart
_AGREED = 0.55  # the share of readings below which the handshape is in doubt
_SHARPER = 1.1
_BLURRED = 0.5  # of the hand's usual sharpness in the clip
_DISPUTED = "can be read in several ways, so check its handshape"
_END_ON = "points at the camera, which hides its handshape; check it"
_TURNED = "points at the camera and is drawn turned, so check which way it seems to point"
_UNLIKE = "both move but differ in shape, which is rare in a sign; check them"
_MESHED = "overlap, so check whether their fingers cross, interlace or only touch"


@dataclass(frozen=True, eq=False)
class Measured:
    hands: np.ndarray  # (2, 21, 3) in frame pixels
    restored: dict[int, np.ndarray]  # by side, what to draw in place of a hand that shows badly
    doubts: tuple[str, ...]


def measure_hands(
    track: Track,
    stroke: range,
    index: int,
    images: dict[int, np.ndarray],
    active: tuple[int, ...],
    alike: bool = False,
) -> Measured:
    """Both hands in frame `index` of the `stroke`, and doubts about the `active` ones.

    `images` holds that frame and its neighbours. `alike` says that both hands move, and so should
    have one handshape. Landmarks from another tool are kept as they are.
    """
    hands, restored, doubts = track.hands[index].astype(float), {}, []
    for side in SIDES:
        trouble = None
        if side not in active and _hangs(track.pose[index], side):
            hands[side] = np.nan  # it lies below the drawing
        elif not track.imported and (side in active or _shows_untracked(track, index, side)):
            hands[side], trouble = _measure(track, index, images, hands, side)
        better = None
        if side in active and trouble in (_DISPUTED, _END_ON):
            better = restore_hand(track, stroke, index, side, hands[side])
        if better:
            restored[side] = better.landmarks
            if better.borne_out:
                trouble = _TURNED if trouble == _END_ON else None
        if side in active and (trouble := _plain_trouble(track, index, hands, side) or trouble):
            doubts.append(f"In frame {index} the {SIDE_NAMES[side]} hand {trouble}.")
    if len(active) == 2 and not track.imported:
        unit, both = track.shoulder_width, f"In frame {index} the left hand and the right hand"
        drawn = np.array([restored.get(side, hands[side]) for side in SIDES])
        if alike and not doubts and unlike(drawn, unit):
            doubts.append(f"{both} {_UNLIKE}.")
        if meshed(hands, unit):
            doubts.append(f"{both} {_MESHED}.")
    for side in SIDES:
        if side not in restored and not track.imported and np.isfinite(hands[side]).all():
            fit = fit_hand(hands[side], side, track.shoulder_width)
            if (neat := rolled(tidied(fit, hands[side], side))) is not fit:
                restored[side] = neat.landmarks
    return Measured(hands, restored, tuple(doubts))


def _hangs(pose: np.ndarray, side: int) -> bool:
    drop = pose[[WRIST[side], INDEX[side]], 1].mean() - pose[SHOULDER, 1].mean()
    return bool(drop > HANGING * body_size(pose))


def _shows_untracked(track: Track, index: int, side: int) -> bool:
    return not track.hand_seen[index, side] and track.visibility[index, WRIST[side]] > 0.5


def _measure(
    track: Track, index: int, images: dict[int, np.ndarray], hands: np.ndarray, side: int
) -> tuple[np.ndarray, str | None]:
    pose = track.pose[index]
    unit, found, asked = float(body_size(pose)), [], 0.0
    with landmarkers() as tools:
        for points in _readings(tools, track, index, images, side):
            asked += 0.5 if points is None else 1  # no answer counts for less than another answer
            found += [] if points is None else [points]
            if len(found) == asked == _ENOUGH and _apart(found).max() < 0.7 * _SAME_SHAPE * unit:
                break
    if not found:
        return hands[side], "could not be seen clearly, so its handshape is a guess"

    alike = np.exp(-((_apart(found) / (_SAME_SHAPE * unit)) ** 2))
    shapes = np.einsum("ab,bpc->apc", alike / alike.sum(axis=1, keepdims=True), found)
    rough = hands.copy()
    rough[side] = shapes[alike.sum(axis=1).argmax()]
    evidence = gather(images[index], pose, rough, side)
    best = np.argmax(alike.mean(axis=1) + 0.3 * np.array([evidence.support(s) for s in shapes]))
    hand = shapes[best]

    if (raised := missed_thumb(hand, evidence, unit)) is not None:
        return raised, "seems to raise a thumb that tracking missed; check that it does"
    hand = snap_fingers(hand, evidence, unit)
    if seen_length(hand) < END_ON * unit:
        return hand, _END_ON
    if (alike[best] > np.exp(-1)).sum() < _AGREED * asked:
        return hand, _DISPUTED
    if _fingers_off(hand, evidence) >= 2:
        return hand, "has fingers tracked where the picture shows none, so check its handshape"
    return hand, None


def _readings(
    tools: Landmarkers, track: Track, index: int, images: dict[int, np.ndarray], side: int
) -> Iterator[np.ndarray | None]:
    pose, image, tracked = track.pose[index], images[index], track.hands[index, side]
    unit = float(body_size(pose))

    def own(reading: Reading | None) -> np.ndarray | None:
        return reading.points if reading and reading.belongs_to(side, pose) else None

    def from_arm() -> np.ndarray | None:
        rough = Region.of_arm(pose, side).read(tools, image)
        return own(rough and Region.of_hand(rough.points, unit).read(tools, image))

    first = tracked if track.hand_seen[index, side] else from_arm()
    yield first
    guide = tracked if first is None else first
    known = np.isfinite(guide).all()
    region = Region.of_hand(guide, unit) if known else Region.of_arm(pose, side)
    for zoom, turn, mirror in _VIEWS:
        yield own(region.varied(zoom, turn).read(tools, image, mirror))
    if track.hand_seen[index, side]:
        yield from_arm()
    for near in images if known else ():
        sharper = track.sharpness[near, side] > _SHARPER * track.sharpness[index, side]
        if near != index and sharper and track.hand_seen[near, side]:
            hand = track.hands[near, side]
            yield hand + np.r_[(guide - hand)[PALM, :2].mean(axis=0), 0]


def _apart(readings: list[np.ndarray]) -> np.ndarray:
    """For each pair, the distance between their most different fingertips."""
    tips = np.array(readings)[:, FINGERTIPS, :2]
    return np.linalg.norm(tips[:, None] - tips, axis=-1).max(axis=-1)


def _fingers_off(hand: np.ndarray, evidence: Evidence) -> int:
    return int((evidence.at(hand[CHAINS[:, 2:]]).mean(axis=1) < -0.4).sum())


def _plain_trouble(track: Track, index: int, hands: np.ndarray, side: int) -> str | None:
    """What is wrong with the frame, whatever was read from it."""
    found = np.isfinite(hands[side]).all()
    points = hands[side, :, :2] if found else track.pose[index, [WRIST[side]], :2]
    if ((points < 0) | (points > track.size)).any(axis=1).sum() >= min(2, len(points)):
        return "leaves the picture, so its handshape is " + ("a guess" if found else "not drawn")
    if not found:
        return "was not found, so it is drawn without fingers"
    seen = track.hand_seen[:, side]
    if seen[index] and track.sharpness[index, side] < _BLURRED * np.median(
        track.sharpness[seen, side]
    ):
        return "is blurred, so check its handshape"
    return None
