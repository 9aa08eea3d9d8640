"""Asking MediaPipe's hand network about one hand several times: at other sizes and angles, in the
mirror, and on sharper neighbouring frames."""

from collections.abc import Iterator

import numpy as np

from ..landmarkers import Landmarkers, landmarkers
from ..landmarks import FINGERTIPS, PALM
from ..signer import body_size
from ..track import Track
from .reading import Reading, Region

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
SAME_SHAPE = 0.085  # shoulder widths: no fingertip of two like readings lies farther apart
_SHARPER = 1.1


def questioned(
    track: Track, index: int, images: dict[int, np.ndarray], side: int
) -> tuple[list[np.ndarray], float]:
    """The readings, and how many were asked for. No answer counts for less than another answer."""
    pose, answers = track.pose[index], []
    same = SAME_SHAPE * float(body_size(pose))
    with landmarkers() as tools:
        for points in _readings(tools, track, index, images, side):
            answers.append(points)
            found = [one for one in answers if one is not None]
            if len(found) == len(answers) == _ENOUGH and tips_apart(found).max() < 0.7 * same:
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
        yield hand if moved < SAME_SHAPE * unit else None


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


def tips_apart(readings: list[np.ndarray]) -> np.ndarray:
    """For each pair, the distance between their most different fingertips."""
    tips = np.array(readings)[:, FINGERTIPS, :2]
    return np.linalg.norm(tips[:, None] - tips, axis=-1).max(axis=-1)
