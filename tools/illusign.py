"""Illustrate a sign with your Stable Diffusion checkpoint, and save every stage to look at.

    python -m signsketch.tools.illusign CHECKPOINT VIDEO -o DIR
    python -m signsketch.tools.illusign CHECKPOINT VIDEO -o DIR --set StyleInjectKSampler.delta=0.8

Runs a shipped IlluSign workflow without the editor, on the GPU if there is one.
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from ..signing import models
from ..signing.errors import SignSketchError
from .host import import_comfy

WORKFLOWS = ("illusign", "illusign_public_code", "illusign_ink_edges")


def setting(text: str) -> tuple[str, str, Any]:
    """NODE.WIDGET=VALUE. A value that is not JSON is a string."""
    target, value = text.split("=", 1)
    node, widget = target.rsplit(".", 1)
    try:
        return node, widget, json.loads(value)
    except json.JSONDecodeError:
        return node, widget, value


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkpoint", type=Path, help="an SD1.x, SD2 or SDXL checkpoint file")
    parser.add_argument("video", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--style", type=Path, help="a style picture instead of the shipped one")
    parser.add_argument("--workflow", choices=WORKFLOWS, default=WORKFLOWS[0])
    parser.add_argument(
        "--set",
        type=setting,
        action="append",
        default=[],
        metavar="NODE.WIDGET=VALUE",
        help="change a widget on every node of that type or title, e.g. Size.value=1024",
    )
    return parser


def illustrate(options: argparse.Namespace) -> None:
    """ComfyUI must be loaded."""
    import folder_paths

    from .graph_runner import GraphRunner, named, set_widgets
    from .workflows.illusign import POSES, build

    def offered(path: Path, name: str) -> str:
        shutil.copyfile(path, Path(folder_paths.get_input_directory(), name + path.suffix))
        return name + path.suffix

    folder_paths.add_model_folder_path("checkpoints", str(options.checkpoint.resolve().parent))
    folder_paths.set_output_directory(str(options.output.resolve()))
    flow = next(flow for flow in build() if flow.name == options.workflow)
    set_widgets(flow, "CheckpointLoaderSimple", ckpt_name=options.checkpoint.name)
    set_widgets(flow, "LoadVideo", file=offered(options.video, "clip"))
    set_widgets(flow, "SignSave", filename_prefix="illustration")
    if options.style:
        own = flow.add("LoadImage", image=offered(options.style, "style"))
        named(flow, "Prepare style")[0].wires.update(image=own[0], transparency=own[1])
    for node, widget, value in options.set:
        set_widgets(flow, node, **{widget: value})

    (loader,), (overlay,) = named(flow, "CheckpointLoaderSimple"), named(flow, "QueryOverlay")
    stages = {"style": named(flow, "Prepare style")[0]}
    for pose in POSES:
        for kind in ("frame", "edges"):
            stages[f"{pose}_{kind}"] = named(flow, f"Prepare {pose} {kind}")[0]
        (styled,) = named(flow, f"Style the {pose}")
        stages[f"{pose}_styled"] = flow.add("VAEDecode", samples=styled, vae=loader)
    stages["dissimilarity"] = flow.add("MaskToImage", mask=overlay)
    for name, node in stages.items():
        flow.add("SaveImage", images=node, filename_prefix=f"stages/{name}")
    GraphRunner().run(flow)


def main() -> int:
    options = parser().parse_args()
    for path in (options.checkpoint, options.video, options.style):
        if path and not path.is_file():
            parser().error(f"{path} is not a file")
    import torch
    from tqdm import tqdm

    with tempfile.TemporaryDirectory() as base, tqdm(unit="step") as bar:
        try:
            models.install()
            has_gpu = torch.cuda.is_available() or torch.backends.mps.is_available()
            import_comfy(Path(base), cpu=not has_gpu)
            from comfy.cli_args import args
            from comfy.utils import set_progress_bar_global_hook

            args.disable_metadata = True
            set_progress_bar_global_hook(lambda *_, **__: bar.update())
            illustrate(options)
        except (SignSketchError, OSError) as error:
            print(error, file=sys.stderr)
            return 1
    print(
        f"The illustration is in {options.output}, and its stages in {options.output / 'stages'}."
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
