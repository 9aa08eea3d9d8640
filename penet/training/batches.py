"""Weighted sampling and augmentation. A batch depends on its random generator alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor

from ..attributes import UNSET
from ..config import ModelConfig
from ..model import PORTRAIT
from ..pose import FRAME, Pose
from ..reference import reference_pair, shrink
from ..skeleton import draw_skeleton
from .dataset import Dataset

CROPS = 4  # from each frame: two around hands, one on the face, one anywhere on the signer
_NO_DEPTH, _NO_ATTRIBUTE, _STRANGER = 0.15, 0.2, 0.12  # shares of the frames
_ONE_HOT = 255 * np.eye(256, 4, dtype=np.uint8)


class Looks(NamedTuple):
    """How each of F signers looks."""

    reference: Tensor  # (F, 6, R, R): a frame of the signer and its skeleton, in 0..1
    portrait: Tensor  # (F, 3, PORTRAIT, PORTRAIT): the median of the clip's references
    labels: Tensor  # (F, attributes)
    given: Tensor  # the labels, with some hidden so that z learns to stand in for them
    stranger: Tensor  # (F,) True where z is plain noise, so that attributes overrule z
    noise: Tensor  # (F, latent)

    def to(self, device: torch.device) -> "Looks":
        return Looks(*(tensor.to(device) for tensor in self))


class Views(NamedTuple):
    """N views of another frame of each signer: whole, or CROPS crops of each in turn."""

    skeleton: Tensor  # (N, 3, H, W) in 0..1
    image: Tensor  # (N, 3, H, W)
    masks: Tensor  # (N, 4, H, W), summing to 1
    background: Tensor  # (N, 3)

    def to(self, device: torch.device) -> "Views":
        return Views(*(tensor.to(device) for tensor in self))


class Sampler:
    def __init__(self, dataset: Dataset, config: ModelConfig) -> None:
        self.dataset, self.config = dataset, config
        self._reference = lru_cache(2**25 // config.reference_size**2)(self._draw_reference)
        self._portrait = cache(self._draw_portrait)

    def _draw_reference(self, index: int) -> np.ndarray:
        pixels, pose = self.dataset.pixels[index], self.dataset.poses[index]
        return reference_pair(pixels[..., :3], pixels[..., 3] > 0, pose, self.config.reference_size)

    def _draw_portrait(self, clip: int) -> np.ndarray:
        members = self.dataset.clips[clip]
        chosen = members[:: max(1, len(members) // 8)]
        return np.median([shrink(self._reference(i)[..., :3], PORTRAIT) for i in chosen], axis=0)

    def _tensor(self, images: Sequence[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2).float() / 255

    def looks(self, random: np.random.Generator, count: int) -> tuple[Looks, list[int]]:
        """Signers, and for each a frame other than its reference.

        Both frames are of one clip, since a signer may dress otherwise in another.
        """
        data = self.dataset
        clips = random.choice(len(data.clips), count, p=data.weights)
        members = [data.clips[clip] for clip in clips]
        pairs = [random.choice(frames, 2, replace=len(frames) < 2).tolist() for frames in members]
        labels = data.indices[clips]
        stranger = (random.random(count) < _STRANGER) & (labels != UNSET).any(axis=1)
        hidden = (random.random(count) < _NO_ATTRIBUTE) & ~stranger
        given = np.where(hidden[:, None] & (random.random(labels.shape) < 0.75), UNSET, labels)
        noise = random.standard_normal((count, self.config.latent), np.float32)
        looks = Looks(
            self._tensor([self._reference(index) for index, _ in pairs]),
            self._tensor([self._portrait(clip).astype(np.uint8) for clip in clips]),
            *map(torch.from_numpy, (labels, given, stranger, noise)),
        )
        return looks, [index for _, index in pairs]

    def batch(
        self, random: np.random.Generator, count: int, crop: int | None = None
    ) -> tuple[Looks, Views]:
        looks, frames = self.looks(random, count)
        views = [view for index in frames for view in self._views(random, index, crop)]
        skeleton, image, masks = (self._tensor(column) for column in zip(*views, strict=True))
        greys = torch.from_numpy(random.uniform(0.35, 0.85, (len(views), 1))).float()
        background = greys.repeat(1, 3)
        return looks, Views(skeleton, image.contiguous(), masks.contiguous(), background)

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
