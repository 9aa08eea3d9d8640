"""Measuring the hands on a key frame more carefully than tracking can afford to.

MediaPipe's hand network is asked several times: at other sizes and angles, in the mirror, and on
sharper neighbouring frames. Readings that agree are averaged, and the pixels choose between those
that do not.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..landmarkers import Landmarkers, landmarkers
from ..landmarks import FINGERTIPS, INDEX, PALM, SHOULDER, SIDES, WRIST
from ..signer import body_size
from ..track import Track
from .evidence import Evidence, gather
from .follower import HANGING
from .lost import found_on_its_arm
from .model import CHAINS, FROM_WRIST
from .reading import Reading, Region
from .snap import missed_thumb, snap_fingers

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
_AGREED = 0.55  # the share of readings below which the hand is disputed
_SHARPER = 1.1
_END_ON = 0.33  # shoulder widths from wrist to fingertip along the bones; side-on it is about 0.5

Verdict = Literal["steady", "disputed", "unread", "off the pixels", "thumb from the pixels"]


@dataclass(frozen=True, eq=False)
class Measured:
    hands: np.ndarray  # (2, 21, 3) in frame pixels
    verdicts: dict[int, Verdict]  # by side, for the hands that were measured again
    pixels: dict[int, Evidence]  # likewise, for those that were read


def measure_hands(
    track: Track, index: int, images: dict[int, np.ndarray], active: tuple[int, ...]
) -> Measured:
    """Both hands in frame `index`. `images` holds that frame and its neighbours.

    Landmarks from another tool are kept as they are.
    """
    hands, verdicts, pixels = track.hands[index].astype(float), {}, {}
    pose = track.pose[index]
    for side in SIDES:
        hangs = side not in active and _hangs(pose, pose[[WRIST[side], INDEX[side]]])
        evidence, wanted = None, side in active or _shows_untracked(track, index, side)
        if wanted and not (hangs or track.imported):
            hands[side], verdicts[side], evidence = _measure(track, index, images, hands, side)
            if side in active and np.isnan(hands[side]).any():
                found = found_on_its_arm(track, index, images[index], side, hands[1 - side])
                hands[side] = np.nan if found is None else found
        if hangs or (side not in active and _hangs(pose, hands[side])):
            hands[side] = np.nan  # it lies below the drawing
        elif evidence:
            pixels[side] = evidence
    return Measured(hands, verdicts, pixels)


def _hangs(pose: np.ndarray, points: np.ndarray) -> bool:
    drop = points[:, 1].mean() - pose[SHOULDER, 1].mean()
    return bool(drop > HANGING * body_size(pose))


def _shows_untracked(track: Track, index: int, side: int) -> bool:
    return not track.hand_seen[index, side] and track.visibility[index, WRIST[side]] > 0.5


def _measure(
    track: Track, index: int, images: dict[int, np.ndarray], hands: np.ndarray, side: int
) -> tuple[np.ndarray, Verdict, Evidence | None]:
    pose = track.pose[index]
    unit = float(body_size(pose))
    found, asked = _questioned(track, index, images, side)
    if not found:
        return hands[side], "unread", None

    alike = np.exp(-((_apart(found) / (_SAME_SHAPE * unit)) ** 2))
    shapes = np.einsum("ab,bpc->apc", alike / alike.sum(axis=1, keepdims=True), found)
    rough = hands.copy()
    rough[side] = shapes[alike.sum(axis=1).argmax()]
    evidence = gather(images[index], pose, rough, side)
    best = np.argmax(alike.mean(axis=1) + 0.3 * np.array([evidence.support(s) for s in shapes]))
    hand = shapes[best]

    if (raised := missed_thumb(hand, evidence, unit)) is not None:
        return raised, "thumb from the pixels", evidence
    hand = snap_fingers(hand, evidence, unit)
    if _seen_length(hand) < _END_ON * unit or (alike[best] > np.exp(-1)).sum() < _AGREED * asked:
        return hand, "disputed", evidence
    return hand, "off the pixels" if _fingers_off(hand, evidence) >= 2 else "steady", evidence


def _questioned(
    track: Track, index: int, images: dict[int, np.ndarray], side: int
) -> tuple[list[np.ndarray], float]:
    """The readings, and how many were asked for. No answer counts for less than another answer."""
    pose, answers = track.pose[index], []
    same = _SAME_SHAPE * float(body_size(pose))
    with landmarkers() as tools:
        for points in _readings(tools, track, index, images, side):
            answers.append(points)
            found = [one for one in answers if one is not None]
            if len(found) == len(answers) == _ENOUGH and _apart(found).max() < 0.7 * same:
                break
        if _either_way_up(found, same):
            answers += _all_round(tools, np.mean(found, axis=0), images[index], pose, side)
    found = [one for one in answers if one is not None]
    return found, (len(found) + len(answers)) / 2


def _either_way_up(readings: list[np.ndarray], least: float) -> bool:
    """Whether they disagree on which end of the knuckles is the thumb's, as they do of a hand that
    points at the camera. Rows shorter than `least` are seen end-on, and do not count."""
    rows = np.reshape([(hand[5] - hand[17])[:2] for hand in readings], (-1, 2))
    return bool((rows @ rows.T < -(least**2)).any())


def _all_round(
    tools: Landmarkers, rough: np.ndarray, image: np.ndarray, pose: np.ndarray, side: int
) -> Iterator[np.ndarray | None]:
    """Aimed by a misreading, the network tends to repeat it. So it starts afresh from every side,
    and is heard unless it slips onto another hand."""
    unit = float(body_size(pose))
    for turn in range(0, 360, 60):
        hand = _aimed_anew(tools, Region.of_hand(rough, unit).varied(1.1, turn), image, pose, side)
        moved = np.inf if hand is None else np.linalg.norm((hand - rough)[:, :2].mean(axis=0))
        yield hand if moved < _SAME_SHAPE * unit else None


def _own(reading: Reading | None, pose: np.ndarray, side: int) -> np.ndarray | None:
    return reading.points if reading and reading.belongs_to(side, pose) else None


def _aimed_anew(
    tools: Landmarkers, region: Region, image: np.ndarray, pose: np.ndarray, side: int
) -> np.ndarray | None:
    """A second reading, aimed by the first."""
    rough, unit = region.read(tools, image), float(body_size(pose))
    return _own(rough and Region.of_hand(rough.points, unit).read(tools, image), pose, side)


def _readings(
    tools: Landmarkers, track: Track, index: int, images: dict[int, np.ndarray], side: int
) -> Iterator[np.ndarray | None]:
    pose, image, tracked = track.pose[index], images[index], track.hands[index, side]
    unit = float(body_size(pose))

    def from_arm() -> np.ndarray | None:
        return _aimed_anew(tools, Region.of_arm(pose, side), image, pose, side)

    first = tracked if track.hand_seen[index, side] else from_arm()
    yield first
    guide = tracked if first is None else first
    known = np.isfinite(guide).all()
    region = Region.of_hand(guide, unit) if known else Region.of_arm(pose, side)
    for zoom, turn, mirror in _VIEWS:
        yield _own(region.varied(zoom, turn).read(tools, image, mirror), pose, side)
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


def _seen_length(hand: np.ndarray) -> float:
    """The fingers' mean length in the picture, counted from the wrist."""
    return float(np.linalg.norm(np.diff(hand[FROM_WRIST, :2], axis=1), axis=-1).sum(axis=1).mean())
