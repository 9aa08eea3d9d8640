"""Prepared footage: frames in PENet's square with part labels and landmarks, one .npz a clip."""

import hashlib
import io
import tempfile
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...signing.errors import SignSketchError
from ...signing.files import write_atomic
from ...signing.landmarks import FACE_POINTS, HAND_POINTS, POSE_POINTS, SHOULDER
from ..attributes import Attributes
from ..pose import FRAME, Pose
from .signers import Entry

VERSION = 1


class Footage(NamedTuple):
    images: np.ndarray  # uint8 RGB
    parts: np.ndarray  # uint8: 0 background, 1 head, 2 hands, 3 torso with arms
    pose: np.ndarray  # the landmarks are as in Track, in the square's pixels
    hands: np.ndarray
    face: np.ndarray

    def poses(self) -> list[Pose]:
        left, right = (self.pose[:, index, :2] for index in SHOULDER)
        unit = float(np.median(np.linalg.norm(left - right, axis=1)))
        return [Pose.complete(*frame, unit) for frame in zip(*self[2:], strict=True)]


_SHAPES = (FRAME, FRAME, 3), (FRAME, FRAME), (POSE_POINTS, 3), (2, HAND_POINTS, 3), (FACE_POINTS, 3)


def write_footage(path: Path, footage: Footage) -> None:
    data = io.BytesIO()
    np.savez_compressed(data, version=VERSION, **footage._asdict())
    write_atomic(path, data.getvalue())


def read_footage(path: Path) -> Footage:
    try:
        with np.load(path) as file:
            if file["version"] > VERSION:
                raise SignSketchError(f"{path.name}: was made by a newer SignSketch; update it.")
            footage = Footage(*(file[name] for name in Footage._fields))
    except (zipfile.BadZipFile, ValueError, KeyError, EOFError) as error:
        raise SignSketchError(f"{path.name}: is not prepared footage ({error}).") from error
    count = max(1, len(footage.images))
    for name, array, shape in zip(Footage._fields, footage, _SHAPES, strict=True):
        if array.shape != (count, *shape):
            raise SignSketchError(f"{path.name}: {name} is {array.shape}, not {(count, *shape)}.")
    if not footage.images.dtype == footage.parts.dtype == np.uint8 or footage.parts.max() > 3:
        raise SignSketchError(f"{path.name}: images and parts must be uint8, with parts in 0..3.")
    if np.isnan(footage.pose[:, list(SHOULDER), :2]).any():
        raise SignSketchError(f"{path.name}: every frame needs both shoulders.")
    return footage


class Dataset:
    """All frames. The pixels are unpacked to a temporary file, so memory does not limit them."""

    def __init__(self, entries: Sequence[Entry], attributes: Attributes, scratch: Path) -> None:
        self.poses: list[Pose] = []
        self.clips: list[range] = []  # the frames of each entry
        digest = hashlib.sha256()
        with tempfile.TemporaryFile(dir=scratch) as file:
            for entry in entries:
                footage = read_footage(entry.path)
                self.clips.append(range(len(self.poses), len(self.poses) + len(footage.images)))
                self.poses += footage.poses()
                file.write(np.concatenate([footage.images, footage.parts[..., None]], axis=-1).data)
                digest.update(repr((entry.signer, entry.choices)).encode() + footage.pose.tobytes())
            file.flush()
            self.pixels = np.memmap(file, np.uint8, "r", shape=(len(self.poses), FRAME, FRAME, 4))
        self.fingerprint = digest.hexdigest()
        self.indices = np.array([attributes.indices(e.choices) for e in entries], np.int64)
        self.weights = sampling_weights(entries)


def sampling_weights(entries: Sequence[Entry]) -> np.ndarray:
    """Each entry's chance. Signers count alike, then rare attribute values are raised."""
    clips = Counter(entry.signer for entry in entries)
    weights = np.array([1 / clips[entry.signer] for entry in entries])
    names = sorted({name for entry in entries for name in entry.choices})
    shares = []
    for name in names:
        _, value = np.unique(
            [entry.choices.get(name, "") for entry in entries], return_inverse=True
        )
        share = weights / np.bincount(value, weights)[value]
        shares.append(share / share.sum())
    return np.mean(shares, axis=0) if shares else weights / weights.sum()
