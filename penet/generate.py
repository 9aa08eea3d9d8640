"""Generation: one identity, then any number of poses, a chunk at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from PIL import ImageColor
from torch.nn import functional as F

from ..signing.errors import SignSketchError
from ..signing.tracker import track_clip
from ..signing.video import ArrayClip
from .config import PARTS
from .cutout import cut_out
from .generator import Layers, compose, masks
from .model import PENet
from .performance import perform
from .pose import Pose, signer_square
from .reference import reference_pair, shrink
from .skeleton import draw_skeleton

BACKGROUND = "#b0b4b8"
_FIRMNESS = 2.5  # on the mask logits: where the network is unsure, an edge and not a haze


@dataclass(frozen=True, eq=False)
class Identity:
    style: torch.Tensor  # (1, width): z_a
    choices: Mapping[str, str]

    def describe(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.choices.items())


class Rendered(NamedTuple):
    image: np.ndarray  # (S, S, 3) uint8 RGB
    masks: np.ndarray  # (3, S, S) float32 in 0..1: head, hands, torso


def as_tensor(images: Sequence[np.ndarray], device: torch.device) -> torch.Tensor:
    return torch.from_numpy(np.stack(images)).to(device).permute(0, 3, 1, 2) / 255


@torch.no_grad()
def choose_identity(
    model: PENet, seed: int, choices: Mapping[str, str], reference: np.ndarray | None = None
) -> Identity:
    """From the prior, with unchosen attributes drawn from the seed as well.

    With a `reference_pair`, z is the posterior's mean, unchosen attributes stay unset, and the
    seed has no effect.
    """
    device = model.table.device
    chosen = model.attributes.choose(choices, seed if reference is None else None)
    indices = torch.tensor([model.attributes.indices(chosen)], dtype=torch.long, device=device)
    attribute = model.attribute(indices)
    if reference is None:  # NumPy's numbers are the same on every device
        noise = np.random.default_rng([seed, 1]).standard_normal((1, model.config.latent))
        latent = model.prior.sample(
            model.chosen(indices), torch.from_numpy(noise).float().to(device)
        )
    else:
        latent, _ = model.posterior(*as_tensor([reference], device).chunk(2, dim=1), attribute)
    return Identity(model.style(latent, attribute), chosen)


def read_reference(image: np.ndarray, model: PENet) -> np.ndarray:
    """Find the signer in an RGB picture of any size, and give its `reference_pair`."""
    track = track_clip(ArrayClip(np.stack([image, image]), 25, "The reference image"))
    picture, labels = cut_out(image, track, 0, signer_square(track))
    return reference_pair(picture, labels > 0, perform(track).poses[0], model.config.reference_size)


def parse_colour(text: str) -> tuple[int, ...]:
    try:
        return ImageColor.getrgb(text.strip())[:3]
    except ValueError as error:
        raise SignSketchError(f"{text!r} is not a colour; write #b0b4b8 or white.") from error


@torch.no_grad()
def render(
    model: PENet,
    poses: Sequence[Pose],
    identity: Identity,
    background: str = BACKGROUND,
    chunk: int = 1,
) -> Iterator[Rendered]:
    """A frame depends on its own pose and the identity alone, whatever the chunk size."""
    device, size = model.table.device, model.config.size
    colour = torch.tensor([parse_colour(background)], device=device) / 255
    for first in range(0, len(poses), chunk):
        skeletons = [shrink(draw_skeleton(pose), size) for pose in poses[first : first + chunk]]
        style = identity.style.to(device).expand(len(skeletons), -1)
        layers = model.generator(as_tensor(skeletons, device), style)
        layers = _uncombed(layers) if model.config.stride > 1 else layers
        cover = masks(_FIRMNESS * layers.logits)
        images = compose(layers.colours * cover[:, 1:, None], cover, colour)
        images = (images * 255).round().byte().permute(0, 2, 3, 1).contiguous()
        yield from map(Rendered, images.cpu().numpy(), cover[:, 1:].cpu().numpy())


def _uncombed(layers: Layers) -> Layers:
    """Without the one-pixel comb that the pixel shuffle leaves along uncertain outlines.

    Hands and face are left alone, since their own detail is that fine.
    """

    def smooth(planes: torch.Tensor) -> torch.Tensor:
        return F.avg_pool2d(F.avg_pool2d(F.pad(planes, (1, 1, 1, 1), "replicate"), 2, 1), 2, 1)

    hands, torso = PARTS.index("hands"), PARTS.index("torso")
    colours, logits = layers.colours.clone(), smooth(layers.logits)
    colours[:, torso], logits[:, 1 + hands] = smooth(colours[:, torso]), layers.logits[:, 1 + hands]
    return Layers(colours, logits)


def frame_bytes(model: PENet) -> int:
    """About the most memory that one frame takes on its way through the generator."""
    config = model.config
    return 4 * 12 * config.encoder[0] * (config.size // config.stride) ** 2 + 200 * config.size**2


def chunk_size(model: PENet, free_bytes: float = 2**31) -> int:
    """A CPU is fastest on one frame, which stays in its cache."""
    if model.table.device.type == "cpu":
        return 1
    return int(np.clip(free_bytes / 2 // frame_bytes(model), 1, 32))
