"""One whole sign through the IlluSign nodes and through the tests' literal version of the paper.

    python benchmarks/diffusion_literal.py                the small UNet, the paper's schedule
    python benchmarks/diffusion_literal.py --full-size    SD1.5's UNet at 512 px, for a GPU

Weights and latents are random. Prints one JSON object: evaluations, seconds and peak GPU memory
of both, and the relative error between them after each stage.
"""

import argparse
import json
import runpy
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from signsketch.tools.host import PACK, import_comfy
from torch import Tensor

Figures = dict[str, Any]
_WARM_UP = {"steps": 4, "skip": 1}


def with_nodes(
    model: Any, prompt: Any, latents: list[Tensor], masks: Tensor, schedule: dict[str, int]
) -> tuple[list[Tensor], Figures]:
    from signsketch.nodes.illusign import DDPMInvert, QueryOverlay, StyleInjectKSampler
    from signsketch.nodes.illusign.invert import GIB, feature_store

    def invert(seed: int, latent: dict[str, Tensor]) -> Any:
        return DDPMInvert.execute(model, prompt, latent, seed=seed, **schedule)[0]

    style, *frames = (invert(seed, {"samples": latent}) for seed, latent in enumerate(latents))
    styled = [StyleInjectKSampler.execute(frames[i], style, frames[i + 1])[0] for i in (0, 2)]
    start, end = invert(5, styled[0]), invert(6, styled[1])
    steps = len(start.schedule)
    windows: Figures = {"composed_steps": composed(steps), "free_steps": steps - composed(steps)}
    both = QueryOverlay.execute(start, end, start_mask=masks[0], end_mask=masks[1], **windows)[0]
    kept = {"features_gib_for_70_steps": round(feature_store().nbytes / GIB * 70 / steps, 3)}
    return [styled[0]["samples"], both["samples"]], kept


def with_literal(
    literal: Any, latents: list[Tensor], masks: Tensor
) -> tuple[list[Tensor], Figures]:
    style, *frames = literal.invert(latents, range(5))
    styled = [literal.style_transfer(frames[i], frames[i + 1], style) for i in (0, 2)]
    steps = len(literal.timesteps) - literal.skip
    both = literal.overlay(*literal.invert(styled, [5, 6]), *masks, composed=composed(steps))
    found = {"evaluations": literal.evaluations, "threshold_gap": literal.threshold_gap}
    return [styled[0], both], found


def composed(steps: int) -> int:
    return round(steps * 50 / 70)


def timed(run: Callable[[], tuple[list[Tensor], Figures]]) -> tuple[list[Tensor], Figures]:
    if torch.cuda.is_available():
        torch.cuda.reset_peak_memory_stats()
    began, began_cpu = time.perf_counter(), time.process_time()
    results, figures = run()
    figures["seconds"] = round(time.perf_counter() - began, 2)
    figures["cpu_seconds"] = round(time.process_time() - began_cpu, 2)
    if torch.cuda.is_available():
        figures["peak_gpu_gb"] = round(torch.cuda.max_memory_allocated() / 1e9, 2)
    return results, figures


def compare(options: argparse.Namespace) -> Figures:
    from comfy.model_management import get_torch_device
    from comfy.supported_models import SD15
    from signsketch.tools.random_models import SD1_UNET, SmallSD, random_model

    family, side = (SD15, 64) if options.full_size else (SmallSD, 12)
    dtype, device = getattr(torch, options.dtype), get_torch_device()
    model = random_model(family(SD1_UNET | family.unet_config), dtype=dtype, device=device)
    meter = runpy.run_path(str(PACK / "benchmarks" / "diffusion.py"))["UNetMeter"](model)
    torch.manual_seed(0)
    texts = torch.randn(2, 1, 77, family.unet_config["context_dim"])
    prompt: Any = [[texts[0], {}]]
    empty: Any = [[texts[1], {}]]
    latents = list(5 * torch.randn(5, 1, 4, side, side))
    masks = torch.zeros(2, 8 * side, 8 * side)
    masks[0, side : 5 * side, : 4 * side] = masks[1, 3 * side :, 3 * side : 6 * side] = 1
    schedule = {"steps": options.steps, "skip": options.skip}

    # A first short run of each bears the cost of loading weights and choosing kernels.
    with_nodes(model, prompt, latents, masks, _WARM_UP)
    meter.rows, meter.seconds = 0, 0.0
    ours, nodes = timed(lambda: with_nodes(model, prompt, latents, masks, schedule))
    nodes["evaluations"] = meter.rows
    nodes["share_outside_unet"] = round(1 - meter.seconds / nodes["seconds"], 4)
    nodes["finite"] = all(bool(result.isfinite().all()) for result in ours)
    figures = {"device": str(device), "dtype": options.dtype, "nodes": nodes}
    if options.nodes_only:
        return figures

    literal_for = runpy.run_path(str(PACK / "tests" / "illusign_literal.py"))["literal_for"]
    with_literal(literal_for(model, prompt, empty, **_WARM_UP), latents, masks)
    literal = literal_for(model, prompt, empty, **schedule)
    theirs, figures["literal"] = timed(lambda: with_literal(literal, latents, masks))
    errors = (((a - b).norm() / b.norm()).item() for a, b in zip(ours, theirs, strict=True))
    return figures | dict(zip(("style_error", "overlay_error"), errors, strict=True))


def main() -> None:
    has_gpu = torch.cuda.is_available() or torch.backends.mps.is_available()
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--full-size", action="store_true")
    parser.add_argument("--nodes-only", action="store_true", help="leave out the literal version")
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--skip", type=int, default=30)
    parser.add_argument(
        "--dtype",
        choices=("float32", "float16", "bfloat16"),
        default="float16" if has_gpu else "float32",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as base:
        import_comfy(Path(base), cpu=not has_gpu)
        with torch.inference_mode():
            print(json.dumps(compare(options), indent=1))


if __name__ == "__main__":
    main()
