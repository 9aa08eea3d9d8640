"""Weighted sampling and augmentation. A batch depends on its random generator alone."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor

from ..attributes import UNSET
from ..config import ModelConfig
from ..pose import FRAME, Pose
from ..reference import reference_pair, shrink
from ..skeleton import draw_skeleton
from .dataset import Dataset

CROPS = 4  # from each frame: two around hands, one on the face, one anywhere on the signer
_NO_DEPTH, _NO_ATTRIBUTE, _STRANGER = 0.15, 0.2, 0.12  # shares of the frames
_ONE_HOT = 255 * np.eye(256, 4, dtype=np.uint8)


class Batch(NamedTuple):
    """F frames, seen through N views: whole, or CROPS crops of each, frame by frame."""

    skeleton: Tensor  # (N, 3, H, W) in 0..1, like every image here
    image: Tensor  # (N, 3, H, W)
    masks: Tensor  # (N, 4, H, W), summing to 1
    background: Tensor  # (N, 3)
    reference: Tensor  # (F, 6, R, R): another frame of the signer, and its skeleton
    labels: Tensor  # (F, attributes)
    given: Tensor  # the labels, with some hidden so that z learns to stand in for them
    stranger: Tensor  # (F,) True where z comes from the prior, so that attributes overrule z
    noise: Tensor  # (F, latent)

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


class Sampler:
    def __init__(self, dataset: Dataset, config: ModelConfig) -> None:
        self.dataset, self.config = dataset, config
        self._reference = lru_cache(2**25 // config.reference_size**2)(self._draw_reference)

    def _draw_reference(self, index: int) -> np.ndarray:
        pixels, pose = self.dataset.pixels[index], self.dataset.poses[index]
        return reference_pair(pixels[..., :3], pixels[..., 3] > 0, pose, self.config.reference_size)

    def batch(self, random: np.random.Generator, frames: int, crop: int | None = None) -> Batch:
        data = self.dataset
        clips = random.choice(len(data.clips), frames, p=data.weights)
        views, references = [], []
        for clip in clips:
            # The reference is from the same clip, since a signer may dress otherwise in another.
            members = data.clips[clip]
            index, other = random.choice(members, 2, replace=len(members) < 2)
            views += self._views(random, index, crop)
            references.append(self._reference(other))
        labels = data.indices[clips]
        stranger = (random.random(frames) < _STRANGER) & (labels != UNSET).any(axis=1)
        hidden = (random.random(frames) < _NO_ATTRIBUTE) & ~stranger
        hidden = hidden[:, None] & (random.random(labels.shape) < 0.75)
        skeleton, image, masks = (_tensor(column) for column in zip(*views, strict=True))
        background = random.uniform(0.35, 0.85, (len(views), 1)).repeat(3, axis=1)
        return Batch(
            skeleton,
            image.contiguous(),
            masks.contiguous(),
            torch.from_numpy(background).float(),
            _tensor(references),
            torch.from_numpy(labels),
            torch.from_numpy(np.where(hidden, UNSET, labels)),
            torch.from_numpy(stranger),
            torch.from_numpy(random.standard_normal((frames, self.config.latent), np.float32)),
        )

    def _views(
        self, random: np.random.Generator, index: int, crop: int | None
    ) -> list[tuple[np.ndarray, ...]]:
        matrix = random_similarity(random)
        pose = self.dataset.poses[index].moved(matrix)
        skeleton = draw_skeleton(as_tracked(pose, random))
        pixels = self.dataset.pixels[index]
        image, labels = cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), cv2.extractChannel(pixels, 3)
        one_hot = _ONE_HOT.view(np.uint32)[:, 0].take(labels).view(np.uint8)
        one_hot = one_hot.reshape(FRAME, FRAME, 4)
        # Landmarks put pixel centres on halves, and OpenCV on whole numbers.
        matrix[:, 2] += (matrix[:, :2].sum(axis=1) - 1) / 2
        side, views = crop or FRAME, []
        for x, y in _corners(random, pose, crop) if crop else [(0, 0)]:
            shifted = matrix - [[0, 0, x], [0, 0, y]]
            view = [skeleton[y : y + side, x : x + side]] + [
                cv2.warpAffine(source, shifted, (side, side), None, flag, cv2.BORDER_REPLICATE)
                for source, flag in ((image, cv2.INTER_CUBIC), (one_hot, cv2.INTER_LINEAR))
            ]
            views.append(tuple(shrink(one, side * self.config.size // FRAME) for one in view))
        return views


def _tensor(images: "list[np.ndarray] | tuple[np.ndarray, ...]") -> Tensor:
    return torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2) / 255


def random_similarity(random: np.random.Generator) -> np.ndarray:
    """A rotation of up to 15 degrees, a scale, a shift, and half the time a flip."""
    angle, scale = random.triangular(-15, 0, 15), random.triangular(0.8, 1, 1.15)
    matrix = cv2.getRotationMatrix2D((FRAME / 2, FRAME / 2), angle, scale)
    matrix[:, 2] += random.uniform(-0.05, 0.05, 2) * FRAME
    if random.random() < 0.5:
        matrix[0] = (0, 0, FRAME) - matrix[0]
    return matrix


def as_tracked(pose: Pose, random: np.random.Generator) -> Pose:
    """With a tracker's jitter and poor depth, and at times no depth, as in POSE_KEYPOINT."""
    arms = pose.arms + random.normal(0, (1, 1, 5), pose.arms.shape)
    hands = pose.hands * (1, 1, random.uniform(0.6, 1.2))
    hands += random.normal(0, (0.3, 0.3, 1.5), hands.shape)
    arms[:, 2, :2] = hands[:, 0, :2]
    if random.random() < _NO_DEPTH:
        arms[..., 2] = hands[..., 2] = 0
    return replace(pose, arms=arms, hands=hands)


def _corners(random: np.random.Generator, pose: Pose, side: int) -> np.ndarray:
    hands = [hand[:, :2].mean(axis=0) for hand in pose.hands]
    hands = [hand for hand in hands if ((hand > 0) & (hand < FRAME)).all()]
    shoulders = pose.arms[:, 0, :2].mean(axis=0)
    anywhere = shoulders + random.uniform((-0.8, -1.1), (0.8, 1.2), (3, 2)) * pose.unit
    face = pose.face.mean(axis=0) + random.normal((0, -side / 12), side / 8)
    centres = np.array([face, *hands, *anywhere][:CROPS]) + random.normal(0, side / 12, (CROPS, 2))
    return np.rint(centres - side / 2).astype(int).clip(0, FRAME - side)
