"""MediaPipe's landmarkers behind plain arrays, loaded once for the process."""

import atexit
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any

import numpy as np

from . import models
from .errors import SignSketchError

_LOCK = threading.RLock()
_KEPT = 0.9  # the share of a pose's visibility that MediaPipe carries on to the next frame


def _mediapipe() -> Any:
    try:
        import mediapipe
    except (ImportError, OSError) as error:
        raise _unavailable(error) from error
    return mediapipe


def _unavailable(error: Exception) -> SignSketchError:
    return SignSketchError(
        f"Tracking needs MediaPipe, which cannot be loaded ({error}). Run `pip install -r "
        "requirements.txt`; on a Linux server also `apt-get install libgl1 libglib2.0-0`."
    )


def _start(kind: Any, settings: Any) -> Any:
    try:
        task = kind.create_from_options(settings)
    except OSError as error:
        raise _unavailable(error) from error
    # MediaPipe closes a task on a worker thread, so it must go before the threads do.
    getattr(threading, "_register_atexit", atexit.register)(task.close)
    return task


def _pixels(points: list[Any], image: np.ndarray) -> np.ndarray:
    height, width = image.shape[:2]
    return np.array([(p.x * width, p.y * height, p.z * width, p.visibility or 0) for p in points])


class Landmarker:
    """One task. A `follow`ing one starts each search from its last result."""

    def __init__(self, kind: str, bundle: bytes, follow: bool = False, **options: Any) -> None:
        self._mp = _mediapipe()
        vision = self._mp.tasks.vision
        settings = getattr(vision, f"{kind}LandmarkerOptions")(
            self._mp.tasks.BaseOptions(model_asset_buffer=bundle),
            running_mode=vision.RunningMode.VIDEO if follow else vision.RunningMode.IMAGE,
            **options,
        )
        self._task = _start(getattr(vision, f"{kind}Landmarker"), settings)
        self._field, self._follow, self._clock = f"{kind.lower()}_landmarks", follow, 0

    def _run(self, image: np.ndarray, elapsed: float) -> Any:
        picture = self._mp.Image(self._mp.ImageFormat.SRGB, np.ascontiguousarray(image))
        if not self._follow:
            return self._task.detect(picture)
        self._clock += max(1, round(elapsed * 1000))
        return self._task.detect_for_video(picture, self._clock)

    def find(self, image: np.ndarray, elapsed: float = 0.04) -> list[np.ndarray]:
        """For each thing found, (N, 4): x, y and depth in pixels, and visibility."""
        return [
            _pixels(points, image) for points in getattr(self._run(image, elapsed), self._field)
        ]

    def hands(self, image: np.ndarray) -> list[tuple[np.ndarray, float]]:
        """For each hand, (21, 3) points and the belief that it is a right hand."""
        result = self._run(image, 0)
        return [
            (_pixels(points, image)[:, :3], s.score if s.category_name == "Right" else 1 - s.score)
            for points, (s, *_) in zip(result.hand_landmarks, result.handedness, strict=True)
        ]

    def silhouettes(self, image: np.ndarray) -> list[np.ndarray]:
        """Each person's soft mask. MediaPipe aborts unless the width is a multiple of 4."""
        if image.shape[1] % 4:
            raise ValueError(f"width {image.shape[1]} is not a multiple of 4")
        masks = self._run(image, 0).segmentation_masks or []
        return [np.array(mask.numpy_view()).reshape(image.shape[:2]) for mask in masks]


class PoseFollower(Landmarker):
    """MediaPipe goes on smoothing visibility from one person and clip to the next, so what the
    earlier ones leave in it is taken out. A new task for each clip would cost about 80 MB."""

    def __init__(self, bundle: bytes) -> None:
        super().__init__("Pose", bundle, follow=True)
        self._smoothed: np.ndarray | None = None
        self._left_over: np.ndarray | float | None = 0.0  # None until the next pose tells

    def find(self, image: np.ndarray, elapsed: float = 0.04) -> list[np.ndarray]:
        found = super().find(image, elapsed)
        for pose in found:
            before, self._smoothed = self._smoothed, pose[:, 3].copy()
            if self._left_over is None:
                self._left_over = 0.0 if before is None else (before - pose[:, 3]) / (1 - _KEPT)
            self._left_over *= _KEPT
            pose[:, 3] = np.clip(pose[:, 3] - self._left_over, 0, 1)
        return found

    def forget(self) -> None:
        """Lose the followed person, and with them the smoothing history."""
        for _ in range(2):
            self.find(np.zeros((64, 64, 3), np.uint8), 1)
        self._left_over = None


class Embedder:
    """Any network that takes a picture and gives rows of numbers."""

    def __init__(self, network: Callable[[], bytes]) -> None:
        self._mp = _mediapipe()
        tasks = self._mp.tasks
        settings = tasks.vision.ImageEmbedderOptions(
            tasks.BaseOptions(model_asset_buffer=network())
        )
        self._task = _start(tasks.vision.ImageEmbedder, settings)

    def run(self, image: np.ndarray) -> list[np.ndarray]:
        picture = self._mp.Image(self._mp.ImageFormat.SRGB, np.ascontiguousarray(image))
        with _LOCK:
            return [row.embedding for row in self._task.embed(picture).embeddings]


class Landmarkers:
    @cached_property
    def people(self) -> Landmarker:
        return Landmarker("Pose", models.read(models.POSE), num_poses=3)

    @cached_property
    def silhouette(self) -> Landmarker:
        return Landmarker(
            "Pose",
            models.read(models.POSE),
            output_segmentation_masks=True,
            min_pose_detection_confidence=0.2,
            min_pose_presence_confidence=0.2,
        )

    @cached_property
    def pose(self) -> PoseFollower:
        return PoseFollower(models.read(models.POSE))

    @cached_property
    def aimed_hand(self) -> Landmarker:
        """Reads the one upright hand that fills its picture, with no search."""
        _mediapipe()
        return Landmarker("Hand", models.aimed_hand_bundle(), **_HAND)

    @cached_property
    def any_hands(self) -> Landmarker:
        return Landmarker("Hand", models.read(models.HAND), num_hands=2, **_HAND)

    @cached_property
    def face(self) -> Landmarker:
        return Landmarker(
            "Face",
            models.read(models.FACE),
            min_face_detection_confidence=0.3,
            min_face_presence_confidence=0.3,
        )

    @cached_property
    def eyelids(self) -> Embedder:
        """Reads the one upright face that fills its picture, with a closer look at its eyes."""
        return Embedder(models.eyelid_network)


# The crop is known to hold a hand, so the palm detector may be credulous.
_HAND: dict[str, Any] = {"min_hand_detection_confidence": 0.1, "min_hand_presence_confidence": 0.4}
_shared = cache(Landmarkers)


@contextmanager
def landmarkers() -> Iterator[Landmarkers]:
    """The process's landmarkers, for one thread at a time."""
    with _LOCK:
        yield _shared()
