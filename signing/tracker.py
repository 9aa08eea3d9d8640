"""Body, both hands and face on every frame: the pose says where to look for the rest."""

from collections.abc import Callable

import cv2
import numpy as np

from .errors import SignSketchError
from .keyframe import Crop
from .landmarkers import Landmarker, Landmarkers, landmarkers
from .landmarks import (
    FACE_POINTS,
    HAND_POINTS,
    INDEX,
    NOSE,
    PINKY,
    POSE_POINTS,
    SHOULDER,
    SIDES,
    WRIST,
)
from .repair import repair
from .signer import SignerFollower, body_size, main_signer_frames
from .track import Track
from .video import Clip

_PATCH = 256
# Lengths in shoulder widths.
_HAND_VIEWS = (1.1, 1.0, 0.7)  # the followed view, then the fresh searches
_FACE_VIEW = 1.2
_WRIST_REACH = 0.35  # how far a hand's wrist may lie from its arm's
_HANGING = 1.35  # this far below the shoulders a hand is at rest and needs no hand model


def track_clip(clip: Clip, progress: Callable[[int], None] | None = None) -> Track:
    """Track the main signer. Frames are streamed; `progress` gets the number done so far."""
    rows: list[tuple[np.ndarray, ...]] = []
    times: list[float] = []
    people: list[int] = []
    size = (0, 0)
    with landmarkers() as tools:
        signer = SignerFollower(tools)
        followers = [_HandFollower(tools, side) for side in SIDES]
        for index, time, image in clip.frames():
            size = image.shape[1], image.shape[0]
            found = signer.step(image, time - times[-1] if times else 0.04)
            pose = np.full((POSE_POINTS, 4), np.nan, np.float32)
            hands = np.full((2, HAND_POINTS, 3), np.nan, np.float32)
            face = np.full((FACE_POINTS, 3), np.nan, np.float32)
            sharpness = np.full(2, np.nan, np.float32)
            if found is not None:
                pose[:] = found
                face[:] = _find_face(tools, image, found)
                for side in SIDES:
                    hands[side], sharpness[side] = followers[side].step(image, found)
            rows.append((pose, hands, face, sharpness))
            times.append(time)
            people.append(signer.person)
            if progress:
                progress(index + 1)

    if len(rows) < 2:
        count = "only one frame" if rows else "no frames"
        raise SignSketchError(f"{clip.name}: has {count}, and a sign needs a video.")
    poses, all_hands, faces, sharp = (np.stack(column) for column in zip(*rows, strict=True))
    if np.isfinite(poses[:, 0, 0]).sum() < 2:
        raise SignSketchError(f"{clip.name}: nobody is in view; head and shoulders must show.")
    others = ~main_signer_frames(poses, np.array(people), np.array(times))
    for column in (poses, all_hands, faces, sharp):
        column[others] = np.nan
    return repair(
        Track(
            name=clip.name,
            size=size,
            times=np.array(times),
            pose=poses[..., :3],
            visibility=np.nan_to_num(poses[..., 3]),
            hands=all_hands,
            hand_seen=np.isfinite(all_hands[:, :, 0, 0]),
            sharpness=np.nan_to_num(sharp),
            face=faces,
        )
    )


def _look(tool: Landmarker, image: np.ndarray, centre: np.ndarray, side: float) -> list[np.ndarray]:
    crop = Crop.around(centre, side)
    found = tool.find(crop.cut(image, _PATCH))
    return [points[:, :3] * (side / _PATCH) + (crop.x, crop.y, 0) for points in found]


def _find_face(tools: Landmarkers, image: np.ndarray, pose: np.ndarray) -> np.ndarray | float:
    unit, nose = float(body_size(pose)), pose[NOSE, :2]
    for face in _look(tools.face, image, nose, _FACE_VIEW * unit):
        if np.linalg.norm(face[1, :2] - nose) < 0.25 * unit:
            return face[:FACE_POINTS]
    return np.nan


class _HandFollower:
    def __init__(self, tools: Landmarkers, side: int) -> None:
        self._tools, self._side = tools, side
        self._last: tuple[np.ndarray, float, np.ndarray] | None = None
        self._fresh = True

    def step(self, image: np.ndarray, pose: np.ndarray) -> tuple[np.ndarray | float, float]:
        """The hand's landmarks and sharpness, or NaN."""
        side, unit = self._side, float(body_size(pose))
        if self._last is not None:
            hand, sharpness, seen = self._last
            if self._owns(hand, pose) and np.abs(_thumbnail(image, hand) - seen).max() < 7:
                return hand, sharpness  # its pixels have not changed
        self._last = None
        centre = pose[[WRIST[side], INDEX[side], PINKY[side]], :2].mean(axis=0)
        margin = 0.1 * unit
        outside = (centre < -margin).any() or (centre > np.add(image.shape[1::-1], margin)).any()
        if outside or centre[1] - pose[SHOULDER, 1].mean() > _HANGING * unit:
            return np.nan, np.nan
        if self._fresh:
            self._tools.hand[side].forget()
            self._fresh = False
        # Fresh searches are costly, and futile for a hand that the pose only guesses at.
        views = _HAND_VIEWS if pose[WRIST[side], 3] > 0.3 else _HAND_VIEWS[:1]
        for attempt, view in enumerate(views):
            tool = self._tools.any_hands if attempt else self._tools.hand[side]
            own = [h for h in _look(tool, image, centre, view * unit) if self._owns(h, pose)]
            if own:
                hand = min(own, key=lambda h: np.linalg.norm(h[0, :2] - pose[WRIST[side], :2]))
                self._last = hand, hand_sharpness(image, hand, unit), _thumbnail(image, hand)
                return self._last[:2]
        return np.nan, np.nan

    def _owns(self, hand: np.ndarray, pose: np.ndarray) -> bool:
        apart = np.linalg.norm(pose[WRIST, :2] - hand[0, :2], axis=1)
        return bool(apart[self._side] <= min(apart[1 - self._side], _WRIST_REACH * body_size(pose)))


def _middle(hand: np.ndarray) -> np.ndarray:
    return (hand[:, :2].min(axis=0) + hand[:, :2].max(axis=0)) / 2


def _thumbnail(image: np.ndarray, hand: np.ndarray) -> np.ndarray:
    side = 1.3 * float(np.ptp(hand[:, :2], axis=0).max()) + 2
    return Crop.around(_middle(hand), side).cut(image, 32).astype(np.int16)


def hand_sharpness(image: np.ndarray, hand: np.ndarray, unit: float) -> float:
    """The mean gradient on and just around the fingers, at one scale for every hand."""
    crop, size = Crop.around(_middle(hand), 0.8 * unit), 128
    grey = cv2.cvtColor(crop.cut(image, size), cv2.COLOR_RGB2GRAY).astype(np.float32)
    slope = np.hypot(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1))
    hull = cv2.convexHull(((hand[:, :2] - (crop.x, crop.y)) * size / crop.side).astype(np.int32))
    area = cv2.fillConvexPoly(np.zeros((size, size), np.uint8), hull, 1)
    cv2.polylines(area, [hull], True, 1, 14)
    return float(np.sqrt(np.mean(slope[area > 0] ** 2)))
