"""The line-drawing network of Chan, Durand and Isola (2022), and its weights."""

import pickle
from pathlib import Path

import numpy as np
import torch
from torch import nn

from ..signing.errors import SignSketchError

REPOSITORY = "lllyasviel/Annotators"


def _stage(convolution: nn.Module, channels: int) -> list[nn.Module]:
    return [convolution, nn.InstanceNorm2d(channels), nn.ReLU(inplace=True)]


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        first, second = (
            [nn.ReflectionPad2d(1), *_stage(nn.Conv2d(channels, channels, 3), channels)]
            for _ in range(2)
        )
        self.conv_block = nn.Sequential(*first, *second[:-1])

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + self.conv_block(features)


class LineNetwork(nn.Sequential):
    """RGB in 0..1 to dark lines on white. The published weights dictate the layers' names."""

    def __init__(self) -> None:
        super().__init__()
        down, up = [], []
        for width in (64, 128):
            down += _stage(nn.Conv2d(width, 2 * width, 3, 2, 1), 2 * width)
        for width in (128, 64):
            up += _stage(nn.ConvTranspose2d(2 * width, width, 3, 2, 1, 1), width)
        self.model0 = nn.Sequential(nn.ReflectionPad2d(3), *_stage(nn.Conv2d(3, 64, 7), 64))
        self.model1 = nn.Sequential(*down)
        self.model2 = nn.Sequential(*(_Residual(256) for _ in range(3)))
        self.model3 = nn.Sequential(*up)
        self.model4 = nn.Sequential(nn.ReflectionPad2d(3), nn.Conv2d(64, 1, 7), nn.Sigmoid())


def load_network(path: Path, download: bool) -> LineNetwork:
    """Weights already at `path` are used without any network connection."""
    if not path.exists():
        _fetch(path, download)
    network = LineNetwork()
    try:
        network.load_state_dict(torch.load(path, map_location="cpu", weights_only=True))
    except (RuntimeError, pickle.UnpicklingError, EOFError, OSError, TypeError, KeyError) as error:
        raise SignSketchError(
            f"{path} is damaged or is not the line-art model. Delete it, so that it can be "
            "downloaded again."
        ) from error
    return network.eval()


def _fetch(path: Path, download: bool) -> None:
    advice = (
        f"Put {path.name} from https://huggingface.co/{REPOSITORY} into {path.parent}, or choose "
        "the method 'filter', which needs no weights."
    )
    if not download:
        raise SignSketchError(f"The line-art model is missing and downloading is off. {advice}")
    try:
        from huggingface_hub import hf_hub_download

        hf_hub_download(REPOSITORY, path.name, local_dir=path.parent)
    except Exception as error:  # the hub client's errors share no base class across its releases
        raise SignSketchError(
            f"The line-art model could not be downloaded ({type(error).__name__}). {advice}"
        ) from error


def run_network(network: LineNetwork, image: np.ndarray, device: str) -> np.ndarray:
    """(H, W, 3) uint8 of any size to (H, W) float32."""
    height, width = image.shape[:2]
    padding = [(0, max(-side % 4, 8 - side)) for side in (height, width)]
    pixels = torch.from_numpy(np.pad(image, [*padding, (0, 0)], mode="edge"))
    with torch.inference_mode():
        lines = network.to(device)(pixels.to(device).permute(2, 0, 1)[None] / 255)
    return lines[0, 0, :height, :width].cpu().numpy()
