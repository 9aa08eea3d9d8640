"""A tracked clip as the poses that PENet draws, with a note on everything that was guessed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..signing.errors import SignSketchError
from ..signing.interchange.openpose import FACE_68, track_from_keypoints
from ..signing.landmarks import SHOULDER, SIDE_NAMES, SIDES
from ..signing.repair import LONGEST_GAP
from ..signing.track import Track
from .pose import FRAME, RAISED, Pose, into_square, signer_square


@dataclass(frozen=True, eq=False)
class Performance:
    track: Track  # the source's landmarks, in the square's pixels
    poses: tuple[Pose, ...]
    signing: np.ndarray  # (T, 2) True where a hand is raised, in the square and from the source
    faults: Mapping[str, np.ndarray]  # a sentence with {} for frames, and (T,) where it holds
    first: int = 0  # the number that the first frame has in the source

    @property
    def times(self) -> np.ndarray:
        return self.track.times

    @property
    def notes(self) -> list[str]:
        found = {text: self.first + np.flatnonzero(at) for text, at in self.faults.items()}
        return [text.format(frame_list(frames)) for text, frames in found.items() if len(frames)]

    def part(self, start: int, count: int) -> "Performance":
        if start >= len(self.poses):
            last = len(self.poses) - 1
            raise SignSketchError(f"{self.track.name}: has no frame {start}; its last is {last}.")
        frames = slice(start, start + count)
        fields = vars(self.track).items()
        cut: dict[str, Any] = {k: v[frames] for k, v in fields if isinstance(v, np.ndarray)}
        return Performance(
            replace(self.track, **cut),
            self.poses[frames],
            self.signing[frames],
            {text: at[frames] for text, at in self.faults.items()},
            self.first + start,
        )

    def tracked(self, size: int) -> Track:
        """The landmarks of the generated frames, if those are `size` pixels square."""
        track, scale = self.track, size / FRAME
        return replace(
            track,
            name="generated",
            size=(size, size),
            times=track.times - track.times[0],
            pose=track.pose * scale,
            hands=track.hands * scale,
            face=track.face * scale,
        )


def perform_keypoints(frames: Any, rate: float) -> Performance:
    """From POSE_KEYPOINT, which may hold a single pose."""
    frames = [frames] if isinstance(frames, Mapping) else frames
    if isinstance(frames, list) and len(frames) == 1:
        return perform(track_from_keypoints(frames * 2, rate)).part(0, 1)
    return perform(track_from_keypoints(frames, rate))


def perform(track: Track) -> Performance:
    """Normalise the signer's size and place, bridge short gaps and report long ones."""
    present = np.isfinite(track.pose[:, list(SHOULDER), :2]).all(axis=(1, 2))
    if not present.any() or not track.shoulder_width > 0:
        raise SignSketchError(f"{track.name}: shows nobody with both shoulders in view")
    square = signer_square(track)
    unit = track.shoulder_width * FRAME / square.side
    body, hands, face = (
        _bridge(into_square(points, square), track.times)
        for points in (track.pose, track.hands, track.face)
    )
    present = np.isfinite(body[:, list(SHOULDER), :2]).all(axis=(1, 2))
    nearest = np.interp(np.arange(len(track)), np.flatnonzero(present), np.arange(present.sum()))
    shown = np.flatnonzero(present)[np.rint(nearest).astype(int)]
    poses = tuple(Pose.complete(body[index], hands[index], face[index], unit) for index in shown)

    known = np.isfinite(hands[..., :2]).all(axis=(2, 3)) & present[:, None]
    inside = ((hands[..., :2] >= 0) & (hands[..., :2] <= FRAME)).all(axis=(2, 3))
    drops = np.array([pose.arms[:, 2, 1] - pose.arms[:, 0, 1].mean() for pose in poses])
    raised = (drops < RAISED * unit) & present[:, None]
    faceless = np.isnan(face[:, list(FACE_68), :2]).any(axis=(1, 2)) & present
    faults = {
        "The signer is not in view in {}: the nearest pose is held.": ~present,
        "The face is missing in {}: a neutral one is drawn.": faceless,
    }
    for side in SIDES:
        hand, lifted = f"The {SIDE_NAMES[side]} hand", raised[:, side]
        faults[hand + " is missing in {}: a loose hand is drawn."] = lifted & ~known[:, side]
        faults[hand + " leaves the picture in {}."] = (
            lifted & known[:, side] & ~np.asarray(inside)[:, side]
        )
    squared = replace(track, size=(FRAME, FRAME), pose=body, hands=hands, face=face)
    return Performance(squared, poses, raised & known & inside, faults)


def frame_list(indices: Iterable[int]) -> str:
    """Increasing indices as "frames 3-5, 9"."""
    numbers = np.fromiter(indices, int)
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"frame{'s' * (len(numbers) > 1)} {', '.join(spans)}"


def _bridge(points: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Interpolate each landmark by itself: other tools lose single joints, not whole parts."""
    flat = points.reshape(len(times), -1).copy()
    lost = np.isnan(flat)
    for column in np.flatnonzero(lost.any(axis=0) & ~lost.all(axis=0)):
        missing = lost[:, column]
        known = times[~missing]
        ends = np.concatenate([[-np.inf], known, [np.inf]])
        short = missing & (np.diff(ends)[np.searchsorted(known, times)] <= LONGEST_GAP)
        flat[short, column] = np.interp(times[short], known, flat[~missing, column])
    return flat.reshape(points.shape)
