"""Checkpoints, held under ComfyUI's memory management."""

from dataclasses import dataclass
from pathlib import Path

import folder_paths
from comfy import model_management
from comfy.model_patcher import ModelPatcher
from comfy_api.latest import io

from ...penet.checkpoint import STARTER, Checkpoint, load_checkpoint
from ...penet.generate import frame_bytes
from ...penet.model import PENet
from ...signing.errors import SignSketchError
from ..host.display import report
from ..host.folders import file_stamp, model_folder, output_folder
from ..sockets import Menu

ModelSocket = io.Custom("PENET_MODEL")  # Managed
FOLDER = "penet"  # under models/, and under output/ for the runs of the training node


@dataclass(frozen=True, eq=False)
class Managed:
    checkpoint: Checkpoint
    patcher: ModelPatcher

    @classmethod
    def load(cls, path: Path) -> "Managed":
        checkpoint = load_checkpoint(path)
        devices = model_management.get_torch_device(), model_management.unet_offload_device()
        return cls(checkpoint, ModelPatcher(checkpoint.model, *devices))

    def on_device(self) -> PENet:
        model = self.checkpoint.model
        model_management.load_models_gpu([self.patcher], frame_bytes(model), force_full_load=True)
        return model


def checkpoint_files() -> dict[str, Path]:
    """Each choice of the loader, with its file."""
    model_folder(FOLDER)
    files = {"starter": STARTER}
    for name in folder_paths.get_filename_list(FOLDER):
        if name.endswith(".safetensors"):
            files[name] = Path(folder_paths.get_full_path(FOLDER, name))
    for path in sorted(output_folder().glob(f"{FOLDER}/**/penet.safetensors")):
        files[f"output/{path.relative_to(output_folder()).as_posix()}"] = path
    return files


def checkpoint_file(name: str) -> Path:
    if (path := checkpoint_files().get(name)) is None:
        raise SignSketchError(f"{name}: no such checkpoint in ComfyUI's models/{FOLDER} folder.")
    return path


class PENetLoader(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PENetLoader",
            display_name="Load PENet",
            category=Menu.PENET,
            description="Loads a PENet checkpoint and lists its attributes. The starter comes with "
            "the pack; it knows synthetic signers only and looks computer-rendered.",
            inputs=[
                io.Combo.Input(
                    "checkpoint",
                    options=list(checkpoint_files()),
                    tooltip="The starter, a .safetensors file in models/penet, or a trained run.",
                )
            ],
            outputs=[
                ModelSocket.Output("model", tooltip="For PENet Generate."),
                io.String.Output("attributes", tooltip="Each attribute with its values."),
            ],
            has_intermediate_output=True,
        )

    @classmethod
    def fingerprint_inputs(cls, checkpoint: str) -> object:
        path = checkpoint_files().get(checkpoint)
        return file_stamp(path) if path and path.is_file() else None

    @classmethod
    def execute(cls, checkpoint: str) -> io.NodeOutput:
        managed = Managed.load(checkpoint_file(checkpoint))
        attributes = managed.checkpoint.model.attributes.describe()
        return io.NodeOutput(managed, attributes, ui=report(managed.checkpoint.describe()))
