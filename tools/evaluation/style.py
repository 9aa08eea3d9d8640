"""IlluSign's style measures: Gram distance, LPIPS and CLIP similarity."""

import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
import torchvision
from PIL import Image, ImageOps
from torchvision.transforms.functional import normalize, to_tensor

from ...signing.errors import SignSketchError
from ...signing.extras import optional
from .pictures import list_pictures, read_picture, split_name, without_arrows

SIDE = 512
_GRAM_LAYERS = (1, 6, 11, 20, 29)  # relu1_1 to relu5_1 of VGG19
_CLIP = "ViT-B-32-quickgelu"


class Measure(Protocol):
    def describe(self, image: Image.Image) -> Any: ...

    def compare(self, a: Any, b: Any) -> float: ...


class Gram:
    """The mean over five VGG19 layers of the distance between the features' Gram matrices."""

    def __init__(self, weights: Path | None) -> None:
        with torch.device("meta" if weights else "cpu"):
            network = torchvision.models.vgg19()
        if weights:
            network.load_state_dict(torch.load(weights, weights_only=True), assign=True)
        self._layers = network.features[: _GRAM_LAYERS[-1] + 1].eval()

    def describe(self, image: Image.Image) -> list[torch.Tensor]:
        values = normalize(to_tensor(image), (0.485, 0.456, 0.406), (0.229, 0.224, 0.225))
        grams = []
        for index, layer in enumerate(self._layers):
            values = layer(values)
            if index in _GRAM_LAYERS:
                flat = values.flatten(1)
                grams.append(flat @ flat.T / flat.numel())
        return grams

    def compare(self, a: list[torch.Tensor], b: list[torch.Tensor]) -> float:
        return float(np.mean([float(torch.dist(p, q)) for p, q in zip(a, b, strict=True)]))


class Lpips:
    """LPIPS 0.1 on AlexNet, by its authors' package."""

    def __init__(self, weights: Path | None) -> None:
        lpips = optional("lpips", "lpips", "LPIPS")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # it calls torchvision in an old way
            self._network = lpips.LPIPS(net="alex", pnet_rand=True, verbose=False)
        if weights:  # its trunk keeps AlexNet's layer numbers, grouped in slices
            state, trunk = torch.load(weights, weights_only=True), self._network.net
            trunk.load_state_dict(
                {name: state["features." + name.partition(".")[2]] for name in trunk.state_dict()}
            )

    def describe(self, image: Image.Image) -> torch.Tensor:
        return to_tensor(image)[None] * 2 - 1

    def compare(self, a: torch.Tensor, b: torch.Tensor) -> float:
        return float(self._network(a, b))


class ClipSimilarity:
    """The cosine between the pictures' CLIP embeddings."""

    def __init__(self, weights: Path | None) -> None:
        open_clip = optional("open_clip", "open-clip-torch", "CLIP similarity")
        model, _, self._prepare = open_clip.create_model_and_transforms(
            _CLIP, pretrained=str(weights) if weights else None
        )
        self._encoder = model.visual.eval()

    def describe(self, image: Image.Image) -> torch.Tensor:
        return self._encoder(self._prepare(image)[None])

    def compare(self, a: torch.Tensor, b: torch.Tensor) -> float:
        return float(torch.cosine_similarity(a, b))


def _torchvision_weights(url: str, download: bool) -> Path:
    path = Path(torch.hub.get_dir(), "checkpoints", url.rpartition("/")[2])
    if download:
        torch.hub.load_state_dict_from_url(url, check_hash=True, weights_only=True)
    if not path.is_file():
        raise FileNotFoundError(f"{path.name} is not in torch's cache")
    return path


def _clip_weights(download: bool) -> Path:
    open_clip = optional("open_clip", "open-clip-torch", "CLIP similarity")
    from huggingface_hub import hf_hub_download

    name = open_clip.get_pretrained_cfg(_CLIP, "openai")["hf_hub"].rstrip("/")
    try:
        file = hf_hub_download(name, "open_clip_model.safetensors", local_files_only=not download)
    except OSError as error:
        raise FileNotFoundError(f"{name} is not in the Hugging Face cache") from error
    return Path(file)


def pretrained(download: bool) -> dict[str, Callable[[], Measure]]:
    """Loaders that raise rather than fall back on random weights."""
    vgg = torchvision.models.VGG19_Weights.IMAGENET1K_V1.url
    alexnet = torchvision.models.AlexNet_Weights.IMAGENET1K_V1.url
    return {
        "Gram distance": lambda: Gram(_torchvision_weights(vgg, download)),
        "LPIPS": lambda: Lpips(_torchvision_weights(alexnet, download)),
        "CLIP similarity": lambda: ClipSimilarity(_clip_weights(download)),
    }


def pair_up(results: Path, references: Path, every: bool = False) -> list[tuple[Path, Path]]:
    """Each result with the references of its name, or with `every` reference."""
    drawings, pairs = list_pictures(references), []
    for result in list_pictures(results):
        own = [
            path for path in drawings if every or path.stem in (result.stem, split_name(result)[0])
        ]
        if not own:
            raise SignSketchError(
                f"{references} has no drawing named {split_name(result)[0]} for {result.name}. "
                "Add one, or compare every result with every reference (--all-pairs)."
            )
        pairs += [(result, path) for path in own]
    return pairs


def prepared(path: Path, side: int = SIDE) -> Image.Image:
    """Without arrows, and padded with white to a square."""
    image = Image.fromarray(without_arrows(read_picture(path)))
    return ImageOps.pad(image, (side, side), Image.Resampling.LANCZOS, color="white")


def style_scores(
    pairs: list[tuple[Path, Path]], loaders: Mapping[str, Callable[[], Measure]], side: int = SIDE
) -> dict[str, float | str]:
    """Each measure's mean over the pairs, or why it is unavailable."""
    scores: dict[str, float | str] = {}
    for name, load in loaders.items():
        try:
            measure = load()
        except (OSError, SignSketchError) as error:
            scores[name] = f"unavailable: {error}"
        else:
            scores[name] = _mean(measure, pairs, side)
    return scores


def _mean(measure: Measure, pairs: list[tuple[Path, Path]], side: int) -> float:
    describe = lru_cache(256)(lambda path: measure.describe(prepared(path, side)))
    with torch.inference_mode():
        return float(np.mean([measure.compare(describe(a), describe(b)) for a, b in pairs]))
