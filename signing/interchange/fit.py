"""Laying another tool's landmarks over the clip that they were measured on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np

from ..errors import SignSketchError
from ..hand.follower import hand_sharpness
from ..landmarks import EAR, NOSE, SIDES
from ..track import Track
from ..tracker import track_clip
from ..video import Clip


@dataclass(frozen=True)
class NoPictures:
    """The clip of landmarks that came without one."""

    name: str

    def frames(self) -> NoReturn:
        raise SignSketchError(f"{self.name}: a drawing needs the video as well as the landmarks")

    def read(self, indices: Iterable[int]) -> NoReturn:
        self.frames()


def fit_to_clip(track: Track, clip: Clip) -> Track:
    """The track at the clip's size and times, with each hand's sharpness measured in the pixels.

    A head is drawn from the whole face mesh, so where a file has less, the head is tracked anew.
    """
    times, sharpness, scale, size = [], np.zeros((len(track), 2)), 1.0, track.size
    for index, time, image in clip.frames():
        size = (image.shape[1], image.shape[0])
        scale = size[0] / track.size[0]
        if abs(scale * track.size[1] / size[1] - 1) > 0.03:
            raise SignSketchError(
                f"{track.name}: was measured on {track.size[0]}x{track.size[1]} pixels, which is "
                f"not the shape of {clip.name} ({size[0]}x{size[1]})"
            )
        times.append(time)
        for side in SIDES:
            if index < len(track) and np.isfinite(hand := track.hands[index, side]).all():
                unit = track.shoulder_width * scale
                sharpness[index, side] = hand_sharpness(image, hand * scale, unit)
    if len(times) != len(track):
        raise SignSketchError(
            f"{track.name}: has {len(track)} frames, but {clip.name} has {len(times)}"
        )
    pose, visibility, face = track.pose * scale, track.visibility, track.face * scale
    head = np.concatenate([face, pose[:, [NOSE, *EAR]]], axis=1)
    if not np.isfinite(head).all(axis=(1, 2)).any():
        own = track_clip(clip)
        lacking = np.isnan(pose[..., 0])
        pose, face = np.where(lacking[..., None], own.pose, pose), own.face
        visibility = np.where(lacking, own.visibility, visibility)
    return replace(
        track,
        name=clip.name,
        size=size,
        times=np.array(times),
        pose=pose,
        visibility=visibility,
        hands=track.hands * scale,
        face=face,
        sharpness=sharpness,
    )
