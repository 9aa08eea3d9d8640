"""Stable Diffusion with random weights, for tests and benchmarks. ComfyUI must be loaded.

The small checkpoint has SD1.5's blocks at a tenth of the width, a two-layer text encoder and
TAESD for a VAE. The stock loader opens it once `register` has been called. What these models
draw is noise, never a result.
"""

from functools import partial
from pathlib import Path
from typing import Any

import comfy.model_patcher
import comfy.sd1_clip
import comfy.supported_models
import torch
from comfy.supported_models_base import ClipTarget
from comfy.taesd.taesd import TAESD
from safetensors.torch import save_file

WIDTH = 32
SD1_UNET = {
    "image_size": 32,
    "use_spatial_transformer": True,
    "legacy": False,
    "in_channels": 4,
    "out_channels": 4,
    "num_res_blocks": [2, 2, 2, 2],
    "channel_mult": [1, 2, 4, 4],
    "transformer_depth": [1, 1, 1, 1, 1, 1, 0, 0],
    "transformer_depth_middle": 1,
    "transformer_depth_output": [1] * 9 + [0] * 3,
}
SMALL_CLIP = {
    "hidden_size": WIDTH,
    "intermediate_size": 2 * WIDTH,
    "num_attention_heads": 2,
    "num_hidden_layers": 2,
}


class SmallClip(comfy.sd1_clip.SD1ClipModel):
    def __init__(self, model_options: dict[str, Any] | None = None, **options: Any) -> None:
        narrowed = {**(model_options or {}), "clip_l_model_config": SMALL_CLIP}
        super().__init__(model_options=narrowed, **options)


class SmallSD(comfy.supported_models.SD15):
    unet_config = comfy.supported_models.SD15.unet_config | {
        "context_dim": WIDTH,
        "model_channels": WIDTH,
    }

    def clip_target(self, state_dict: Any = None) -> ClipTarget:
        return ClipTarget(comfy.sd1_clip.SD1Tokenizer, SmallClip)


def register() -> None:
    if SmallSD not in comfy.supported_models.models:
        comfy.supported_models.models.append(SmallSD)


def randomise(module: torch.nn.Module, seed: int) -> torch.nn.Module:
    """Set every weight. ComfyUI leaves them unset, and a zero layer would hide what precedes it."""
    normal = partial(torch.randn, generator=torch.Generator().manual_seed(seed))
    with torch.no_grad():
        for name, weight in module.named_parameters():
            if weight.ndim > 1:
                weight.copy_(normal(weight.shape) / weight[0].numel() ** 0.5)
            else:
                weight.copy_(0.1 * normal(weight.shape) + (not name.endswith(("bias", "shift"))))
    return module


def random_model(
    config: Any,
    seed: int = 0,
    dtype: torch.dtype = torch.float32,
    device: torch.device | str = "cpu",
) -> comfy.model_patcher.ModelPatcher:
    """A MODEL for one of `comfy.supported_models`, e.g. SD15(SD1_UNET | SD15.unet_config)."""
    config.set_inference_dtype(dtype, None)
    model = config.get_model({})
    randomise(model.diffusion_model, seed)
    return comfy.model_patcher.ModelPatcher(model, torch.device(device), torch.device("cpu"))


def write_small_checkpoint(path: Path, seed: int = 0) -> None:
    unet = random_model(SmallSD(SD1_UNET | SmallSD.unet_config), seed).model.diffusion_model
    parts = {
        "model.diffusion_model.": unet,
        "cond_stage_model.": randomise(SmallClip(dtype=torch.float32).clip_l, seed + 1),
        "first_stage_model.": randomise(TAESD(), seed + 2),
    }
    weights = {
        prefix + name: weight.half().contiguous()
        for prefix, module in parts.items()
        for name, weight in module.state_dict().items()
    }
    save_file(weights, path)
