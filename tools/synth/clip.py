"""A whole synthetic clip, with its truth, in memory or as files."""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import av
import numpy as np

from ...signing.errors import SignSketchError
from ...signing.landmarks import SIDE_NAMES
from ...signing.video import Frame
from .avatar import Avatar
from .gesture import Gesture, Posture
from .landmarks import Landmarks, anchors, landmarks
from .performance import Performance
from .render import Picture, render
from .scene import Scene
from .signer import Signer
from .surface import Label

VERSION = 1
_MOST_EXPOSURES = 7


@dataclass(frozen=True, eq=False)
class SyntheticClip:
    """A `Clip` whose frames are rendered when they are asked for."""

    signer: Signer
    gesture: Gesture
    scene: Scene
    name: str = "synthetic"
    rate: int = 25
    shutter: float = 0.0  # the share of a frame's time that blurs into it

    @cached_property
    def avatar(self) -> Avatar:
        return Avatar(self.signer)

    @cached_property
    def performance(self) -> Performance:
        return Performance(self.gesture, self.signer.seed)

    def __len__(self) -> int:
        return round(self.performance.duration * self.rate) + 1

    def frames(self) -> Iterator[Frame]:
        for index in range(len(self)):
            yield Frame(index, index / self.rate, self.image(index))

    def read(self, indices: Iterable[int]) -> dict[int, np.ndarray]:
        return {index: self.image(index) for index in indices}

    def picture(self, frame: float, scene: Scene | None = None) -> Picture:
        """The sharp picture, part mask and depth at one instant."""
        posed = self.avatar.pose(self.performance.pose(frame / self.rate))
        return render(self.avatar, posed, scene or self.scene)

    def landmarks(self, frame: float, as_tracked: bool = False) -> Landmarks:
        posed = self.avatar.pose(self.performance.pose(frame / self.rate))
        return landmarks(self.avatar, posed, self.scene, as_tracked)

    def image(self, index: int) -> np.ndarray:
        """The frame as filmed: with an open shutter, the mean of an exposure every two pixels."""
        count = 1
        if self.shutter:
            before, after = (self._hand_points(index + end * self.shutter) for end in (-0.5, 0.5))
            count = int(np.clip(np.abs(after - before).max() / 2, 1, _MOST_EXPOSURES))
        moments = index + self.shutter * ((np.arange(count) + 0.5) / count - 0.5)
        images = np.array([self.picture(moment).image for moment in moments])
        if count == 1:
            return images[0]
        return np.sqrt(np.square(images, dtype=np.float32).mean(axis=0)).round().astype(np.uint8)

    def _hand_points(self, frame: float) -> np.ndarray:
        posed = self.avatar.pose(self.performance.pose(frame / self.rate))
        return self.scene.project(anchors(self.avatar, posed)[0], self.avatar.rig)[:, :2]

    @property
    def truth(self) -> dict[str, Any]:
        """What is true of the whole clip, ready for JSON. Frames count from 0."""
        timing, gesture = self.performance, self.gesture
        arrive, start, end, leave = (
            round(time * self.rate)
            for time in (timing.arrive, timing.start, timing.end, timing.leave)
        )
        still = gesture.motion == "hold"
        return {
            "version": VERSION,
            "note": "A synthetic gesture by a computer-made signer; not a sign of any language.",
            "start_frame": start,
            "end_frame": end,
            "movement": gesture.movement,
            "hands": gesture.hands,
            # The frames in which the hands stay in their start and end pose.
            "start_window": [arrive, leave if still else start],
            "end_window": [arrive if still else end, leave],
            "frames": len(self),
            "rate": self.rate,
            "phases": [asdict(phase) for phase in timing.phases(self.rate)],
            "gesture": asdict(gesture) | {"dominant": SIDE_NAMES[gesture.dominant]},
            "signer": asdict(self.signer),
            "scene": asdict(self.scene),
            "shutter": self.shutter,
        }

    @classmethod
    def load(cls, path: Path) -> "SyntheticClip":
        """The clip that a saved NAME.json describes."""
        try:
            saved = json.loads(path.read_bytes(), object_hook=_with_tuples)
            if saved["version"] > VERSION:
                raise SignSketchError(f"{path} was written by a newer SignSketch.")
            gesture, other = saved["gesture"], saved["gesture"]["other"]
            gesture |= {
                "postures": tuple(Posture(**posture) for posture in gesture["postures"]),
                "other": other if isinstance(other, str) else Posture(**other),
                "dominant": SIDE_NAMES.index(gesture["dominant"]),
            }
            parts = Signer(**saved["signer"]), Gesture(**gesture), Scene(**saved["scene"])
            return cls(*parts, path.stem, saved["rate"], saved["shutter"])
        except (ValueError, KeyError, TypeError) as error:
            raise SignSketchError(f"{path} does not describe a synthetic clip: {error}") from error

    def save(self, folder: Path, crf: int = 18, arrays: bool = True) -> None:
        """Write NAME.mp4, NAME.json and, with `arrays`, every frame's truth as NAME.npz."""
        folder.mkdir(parents=True, exist_ok=True)
        video = encode((frame.image for frame in self.frames()), self.rate, crf)
        (folder / f"{self.name}.mp4").write_bytes(video)
        (folder / f"{self.name}.json").write_text(json.dumps(self.truth, indent=1) + "\n", "utf-8")
        if arrays:
            np.savez_compressed(folder / f"{self.name}.npz", allow_pickle=False, **self.arrays())

    def arrays(self) -> dict[str, np.ndarray]:
        """Each frame's part mask, depth in millimetres and true landmarks."""
        parts, depth = [], []
        for picture in map(self.picture, range(len(self))):
            parts.append(picture.parts)
            depth.append((picture.depth * 100).round().astype(np.uint16))
        points = [self.landmarks(index) for index in range(len(self))]
        return {
            "version": np.array(VERSION),
            "part_names": np.array([label.name.lower() for label in Label]),
            "parts": np.array(parts),
            "depth": np.array(depth),
            **{n: np.array([getattr(p, n) for p in points]) for n in ("pose", "hands", "face")},
        }


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}


def encode(images: Iterable[np.ndarray], rate: int, crf: int) -> bytes:
    """H.264 in MP4; a higher `crf` (0 to 51) compresses harder. One thread keeps it repeatable."""
    buffer = io.BytesIO()
    with av.open(buffer, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate, options={"crf": str(crf), "threads": "1"})
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.colorspace = 6  # SMPTE 170M, which the conversion below uses
        for index, image in enumerate(images):
            if index == 0:
                stream.codec_context.height, stream.codec_context.width = image.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(stream.encode())
    return buffer.getvalue()
