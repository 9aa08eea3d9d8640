"""The terms of the objective, each as a function of tensors."""

import torch
from kornia import filters
from torch import Tensor, nn
from torch.nn import functional as F

from ..attributes import UNSET
from ..generator import activation


def kl(mean: Tensor, log_variance: Tensor) -> Tensor:
    """The divergence from N(0, I): minus Eq. 7."""
    return 0.5 * (mean.square() + log_variance.exp() - 1 - log_variance).sum(dim=1).mean()


def part_l1(colours: Tensor, image: Tensor, masks: Tensor) -> Tensor:
    """Each part's error over its own area, so that hands count as much as the torso."""
    errors = ((colours - image[:, None]).abs().mean(dim=2) * masks[:, 1:]).sum(dim=(0, 2, 3))
    return (errors / (masks[:, 1:].sum(dim=(0, 2, 3)) + 0.002 * masks[:, 0].numel())).mean()


def mask_entropy(logits: Tensor, masks: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy with a weight a view. Hands' outlines, inside and out, count four times."""
    near_hand = F.interpolate(F.max_pool2d(masks[:, 2:3], 8), scale_factor=8)[:, 0]
    entropy = -(logits.log_softmax(dim=1) * masks).sum(dim=1) * (1 + 3 * near_hand)
    return (entropy.mean(dim=(1, 2)) * weights).mean() / 2


def feature_distance(made: list[Tensor], true: list[Tensor]) -> Tensor:
    """Eq. 10, and the matching term of Eq. 12: L1, relative to each layer's own size."""
    distances = [
        (a - b.detach()).abs().mean().float() / (b.detach().abs().mean().float() + 1e-6)
        for a, b in zip(made, true, strict=True)
    ]
    return torch.stack(distances).mean()


def edges(made: Tensor, true: Tensor) -> Tensor:
    """Eq. 11, with Canny's magnitude, since its binary edges have no gradient."""

    def maps(image: Tensor) -> list[Tensor]:
        grey = image.mean(dim=1, keepdim=True)
        canny = filters.canny(grey, hysteresis=False)[0]
        return [filters.sobel(grey), filters.laplacian(grey, 3), canny]

    return torch.stack([F.l1_loss(a, b) for a, b in zip(maps(made), maps(true), strict=True)]).sum()


def attribute_entropy(scores: list[Tensor], labels: Tensor) -> Tensor:
    """Cross-entropy over the attributes that are set."""
    each = [
        F.cross_entropy(score.float(), column, ignore_index=UNSET, reduction="sum")
        for score, column in zip(scores, labels.T, strict=True)
    ]
    return torch.stack(each).sum() / (labels != UNSET).sum().clamp(min=1)


def critic_hinge(true: list[Tensor], made: list[Tensor]) -> Tensor:
    pairs = zip(true, made, strict=True)
    return torch.stack([F.relu(1 - t).mean() + F.relu(1 + m).mean() for t, m in pairs]).mean()


class Discriminator(nn.Module):
    """Two PatchGANs, at full and half size, on the skeleton and the three masked parts."""

    def __init__(self, width: int) -> None:
        super().__init__()
        shapes = ((12, width), (width, 2 * width), (2 * width, 4 * width))
        self.scales = nn.ModuleList(
            nn.ModuleList(
                [
                    *(nn.Sequential(nn.Conv2d(a, b, 4, 2, 1), activation()) for a, b in shapes),
                    nn.Conv2d(4 * width, 1, 3, padding=1),
                ]
            )
            for _ in range(2)
        )
        self.to(memory_format=torch.channels_last)

    def forward(self, skeleton: Tensor, parts: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """Each scale's scores, and the features on the way to them."""
        view = 2 * torch.cat([skeleton, parts.flatten(1, 2)], dim=1)
        view = view.contiguous(memory_format=torch.channels_last)
        scores, features = [], []
        for level, layers in enumerate(self.scales):
            x = F.avg_pool2d(view, 2) if level else view
            features += [x := layer(x) for layer in layers]
            scores.append(features.pop().float())
        return scores, features
