"""ComfyUI's MODEL and CONDITIONING as the backbone that diffusion/ runs on.

Patches are put into a copy of the model's options for one evaluation, so the MODEL itself is
never touched and nothing is left behind when a run is cancelled.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import comfy.model_patcher
import comfy.model_sampling
import comfy.samplers
import latent_preview
import torch
from comfy.ldm.modules import attention as host_attention
from torch import Tensor

from ...attention.features import Branch, Capture, Layer, LayerInput
from ...attention.injection import Injection
from ...diffusion.backbone import Denoiser, Progress, Result
from ...diffusion.decoder import Decoder
from ...signing.errors import SignSketchError
from .wires import Wire

Options = dict[str, Any]


@dataclass(frozen=True, eq=False)
class HostModel:
    model: Wire
    positive: Wire
    negative: Wire | None = None  # for text guidance

    def __post_init__(self) -> None:
        decoder_of(self.model.value)
        if not isinstance(self._part("model_sampling"), comfy.model_sampling.EPS):
            raise SignSketchError(
                "The model is set to flow sampling, which DDPM inversion cannot follow. "
                "Remove the ModelSampling node before it."
            )
        for _, extras in (*self.positive.value, *self._negative):
            if "area" in extras or extras.get("set_area_to_bounds"):
                raise SignSketchError(
                    "The conditioning is limited to an area, but attention is shared between "
                    "whole pictures. Use Conditioning (Set Mask) with its default area instead."
                )

    @property
    def decoder(self) -> Decoder:
        return decoder_of(self.model.value)

    def sigmas(self, steps: int) -> list[float]:
        sampling = self._part("model_sampling")
        return comfy.samplers.calculate_sigmas(sampling, "ddim_uniform", steps).tolist()

    def difference(self, other: "HostModel") -> str | None:
        if not self.model.same_as(other.model):
            return "models, or different patches or LoRAs on one model"
        if not self.positive.same_as(other.positive):
            return "prompts or other conditioning"
        if self.negative and other.negative and not self.negative.same_as(other.negative):
            return "negative prompts"
        return None

    def run(self, work: Callable[[Denoiser], Result], like: Tensor, sigmas: Tensor) -> Result:
        results = []

        def sampler(_: Any, x: Tensor, __: Tensor, extra_args: Options, **___: Any) -> Tensor:
            results.append(work(guider.denoiser(extra_args["model_options"])))
            return x

        guider = _Guider(self.model.value)
        guider.set_conds(self.positive.value, self._negative)
        blank = torch.zeros_like(like)
        guider.sample(blank, blank, comfy.samplers.KSAMPLER(sampler), sigmas, seed=0)
        return results[0]

    def from_wire(self, latent: Mapping[str, Any]) -> Tensor:
        """A LATENT in the model's own scale."""
        samples, latent_format = latent["samples"], self._part("latent_format")
        if samples.ndim != 4 or samples.shape[1] != latent_format.latent_channels:
            raise SignSketchError(
                f"The latent has shape {tuple(samples.shape)}, but the model takes pictures of "
                f"{latent_format.latent_channels} channels. Encode with the checkpoint's own VAE."
            )
        return latent_format.process_in(samples.float())

    def to_wire(self, samples: Tensor) -> dict[str, Tensor]:
        return {"samples": self._part("latent_format").process_out(samples)}

    def progress(self) -> Progress:
        """The running node's progress bar, with the previews that the user has chosen."""
        patcher = self.model.value
        report = latent_preview.prepare_callback(patcher, 1)
        return lambda done, total, estimate: report(
            done - 1, estimate.to(patcher.load_device), None, total
        )

    @property
    def _negative(self) -> Any:
        """Some patches ask for a negative pass even without guidance."""
        return (self.negative or self.positive).value

    def _part(self, name: str) -> Any:
        return self.model.value.get_model_object(name)


def decoder_of(model: Any) -> Decoder:
    config = model.model.model_config
    return Decoder.from_config(config.unet_config, type(config).__name__)


class _Guider(comfy.samplers.CFGGuider):
    """The stock guider, able to denoise latents of several sizes while the model is loaded."""

    conds: Options

    def inner_sample(self, *args: Any, **kwargs: Any) -> Tensor:
        self._unsized = _copy_conds(self.conds)
        return super().inner_sample(*args, **kwargs)

    def denoiser(self, options: Options) -> Denoiser:
        device = self.model_patcher.load_device
        prompts = {
            cond["uuid"]: index
            for conds in self._unsized.values()
            for index, cond in enumerate(conds)
        }
        sized: dict[tuple[int, ...], Options] = {}

        def denoise(
            x: Tensor, sigma: float, guidance: float, attention: Capture | Injection | None = None
        ) -> Tensor:
            x = x.to(device)
            if x.shape not in sized:  # SDXL's size embedding and prompt masks follow the latent
                blank = torch.zeros_like(x)
                sized[x.shape] = comfy.samplers.process_conds(
                    self.inner_model, blank, _copy_conds(self._unsized), device, blank, seed=0
                )
            self.conds = sized[x.shape]
            self.set_cfg(guidance)
            patched = options if attention is None else _Patch(attention, prompts).on(options)
            return self(x, x.new_full([len(x)], sigma), model_options=patched, seed=0).cpu()

        return denoise


class _Patch:
    """A capture or an injection as `attn1` patches, for one evaluation."""

    def __init__(self, attention: Capture | Injection, prompts: Mapping[Hashable, int]) -> None:
        self._attention = attention
        self._prompts = prompts
        self._passes: Counter[Hashable] = Counter()

    def on(self, options: Options) -> Options:
        options = comfy.model_patcher.create_model_options_clone(options)
        transformer = options["transformer_options"]
        transformer.setdefault("patches", {}).setdefault("attn1_patch", []).append(self._inputs)
        if isinstance(self._attention, Injection):
            replaced = transformer.setdefault("patches_replace", {}).setdefault("attn1", {})
            for layer in self._attention.layers:
                key = ("output", *layer)
                earlier = replaced.get(key, replaced.get(key[:2]))
                replaced[key] = _replacement(self._attention, layer, earlier)
        return options

    def _inputs(self, query: Tensor, key: Tensor, value: Tensor, extra: Options) -> LayerInput:
        own = LayerInput(query, key, value)
        stage, block = extra["block"]
        layer = Layer(block, extra["block_index"])
        if stage != "output" or layer not in self._attention.layers:
            return own
        rows, _, height, width = extra["activations_shape"]
        if query.shape[:2] != (rows, height * width):
            raise SignSketchError(
                f"A patch on the model (such as ToMe or HyperTile) merges or tiles the tokens of "
                f"output block {block}, so they cannot be matched between pictures. Remove it."
            )
        sides = zip(extra["cond_or_uncond"], extra["uuids"], strict=True)
        return self._attention.inputs(layer, [self._branch(layer, *side) for side in sides], own)

    def _branch(self, layer: Layer, negative: int, uuid: Hashable) -> Branch:
        """Guidance patches such as PAG run a prompt twice, so its passes are told apart."""
        prompt = negative, self._prompts[uuid]
        self._passes[layer, prompt] += 1
        return prompt, self._passes[layer, prompt]


def _replacement(
    injection: Injection, layer: Layer, earlier: Callable[..., Tensor] | None
) -> Callable[..., Tensor]:
    """Hands the injected queries, keys and values on to the model's own replacement, if any."""
    if earlier is not None and injection.contrast != 1:
        raise SignSketchError(
            f"Another node replaces self-attention (attn1) in output block {layer.block}, and "
            "contrast needs to do the same. Remove that node, set contrast to 1 to use both, or "
            "choose other layers."
        )

    def attend(q: Tensor, k: Tensor, v: Tensor, extra: Options) -> Tensor:
        plain = earlier or _fused_attention
        height, width = extra["activations_shape"][2:]
        return injection.attend(
            q, k, v, extra["n_heads"], (height, width), lambda q, k, v: plain(q, k, v, extra)
        )

    return attend


def _fused_attention(q: Tensor, k: Tensor, v: Tensor, extra: Options) -> Tensor:
    return host_attention.optimized_attention(
        q, k, v, extra["n_heads"], attn_precision=extra["attn_precision"], transformer_options=extra
    )


def _copy_conds(conds: Options) -> Options:
    return {side: [cond.copy() for cond in listed] for side, listed in conds.items()}
