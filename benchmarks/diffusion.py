"""Count the UNet evaluations (batch rows) of the IlluSign workflow, at the paper's settings.

    python benchmarks/diffusion.py [--json]

The shipped workflow runs on ComfyUI's executor and cache, on two sample clips. Counts do not
depend on weights or size, so the model is the small random one and the pictures are 64 px. The
feature budget is shrunk in proportion: it holds as many steps as 4 GiB does at 512 px in fp16.
"""

import argparse
import contextlib
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from signsketch.signing import models
from signsketch.tools.host import PACK, import_comfy

SIZE = 64
# One step's features: three layers of tokens x channels x bytes.
FULL_STEP, SMALL_STEP = 3 * 64**2 * 320 * 2, 3 * (SIZE // 8) ** 2 * 32 * 4
NODES = ("DDPMInvert", "StyleInjectKSampler", "QueryOverlay")


class UNetMeter:
    """Rows and seconds of a MODEL's UNet. The injected attention runs inside it."""

    def __init__(self, model: Any) -> None:
        self.rows, self.seconds = 0, 0.0
        unet = model.model.diffusion_model
        unet.register_forward_pre_hook(self._enter)
        unet.register_forward_hook(self._leave)

    def _enter(self, _: Any, arguments: Any) -> None:
        self.rows += len(arguments[0])
        self.seconds -= time.perf_counter()

    def _leave(self, _: Any, __: Any, output: Any) -> None:
        output.cpu()  # waits for a GPU
        self.seconds += time.perf_counter()


def measure(base: Path) -> dict[str, float]:
    nodes = import_comfy(base)
    from signsketch.nodes.illusign.invert import GIB, feature_store
    from signsketch.tools.graph_runner import GraphRunner, named, set_widgets
    from signsketch.tools.random_models import register, write_small_checkpoint
    from signsketch.tools.workflows.illusign import sign_workflow

    meters: list[UNetMeter] = []

    class MeteredLoader(nodes.CheckpointLoaderSimple):  # type: ignore[name-defined]
        def load_checkpoint(self, ckpt_name: str) -> Any:
            loaded = super().load_checkpoint(ckpt_name)
            meters.append(UNetMeter(loaded[0]))
            return loaded

    register()
    nodes.NODE_CLASS_MAPPINGS["CheckpointLoaderSimple"] = MeteredLoader
    write_small_checkpoint(base / "models" / "checkpoints" / "small.safetensors")
    for clip in ("line.mp4", "arc.mp4"):
        shutil.copyfile(PACK / "samples" / clip, base / "input" / clip)
    store = feature_store()
    store.budget = 4 * GIB * SMALL_STEP // FULL_STEP
    flow, runner, kept = sign_workflow("benchmark"), GraphRunner(), []
    set_widgets(flow, "CheckpointLoaderSimple", ckpt_name="small.safetensors")
    set_widgets(flow, "Size", value=SIZE)
    set_widgets(flow, "QueryOverlay", force=True)

    def count(node: str, until: str | None = None, **change: Any) -> int:
        before = sum(meter.rows for meter in meters)
        set_widgets(flow, node, **change)
        runner.run(flow, named(flow, until) if until else ())
        kept.append(store.nbytes)
        return sum(meter.rows for meter in meters) - before

    figures: dict[str, float] = {
        "first_sign": count("LoadVideo", file="line.mp4"),
        "next_sign": count("LoadVideo", file="arc.mp4"),
        "arrow_edit": count("SplineArrows", width=1.5),
        "retune_frame": count("StyleInjectKSampler", until="Style the start", gamma=0.9),
    }
    inside = sum(meter.seconds for meter in meters) / sum(runner.seconds[node] for node in NODES)
    figures["share_outside_unet"] = round(1 - inside, 4)
    figures["features_gib_at_512_fp16"] = round(max(kept) * FULL_STEP / SMALL_STEP / GIB, 3)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    as_json = parser.parse_args().json
    with tempfile.TemporaryDirectory() as base, contextlib.redirect_stdout(sys.stderr):
        models.install()
        figures = measure(Path(base))
    table = "\n".join(f"{name:26}{value}" for name, value in figures.items())
    print(json.dumps(figures) if as_json else table)


if __name__ == "__main__":
    main()
