"""Training a checkpoint from inside ComfyUI."""

import torch
from comfy import model_management
from comfy_api.latest import io

from ...penet.config import PRESETS
from ...penet.training.signers import Entry, read_entries
from ...signing.errors import SignSketchError
from ..host.display import report
from ..host.folders import confine, file_stamp, input_folder, input_path, output_path
from ..host.progress import Progress
from ..host.tensors import to_image
from ..sockets import Menu
from .loader import FOLDER, Managed, ModelSocket, checkpoint_file, checkpoint_files

_SCRATCH = "nothing"


def _entries(signers: str) -> list[Entry]:
    """The list's files are named from its own folder, and must lie in the input folder."""
    table = input_path(signers)
    folder = table.parent.relative_to(input_folder())
    return read_entries(table, lambda name: confine(input_folder(), str(folder / name), "input"))


class PENetTrain(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PENetTrain",
            display_name="Train PENet",
            category=Menu.PENET,
            description="Trains PENet on your own videos, with your own attributes. "
            "Cancel saves the run, and running again resumes it.",
            inputs=[
                io.String.Input(
                    "signers",
                    default="my_videos/signers.csv",
                    tooltip="A CSV in the input folder, beside the videos, "
                    "with the columns file, signer and any attributes.",
                ),
                io.String.Input(
                    "run_name", default="my_signers", tooltip="The run's folder in output/penet."
                ),
                io.Combo.Input(
                    "preset",
                    options=list(PRESETS),
                    tooltip="starter suits a CPU; full needs a GPU; test is a 64 px trial.",
                ),
                io.Combo.Input(
                    "start_from",
                    options=[_SCRATCH, *checkpoint_files()],
                    tooltip="A checkpoint of the same preset to fine-tune.",
                ),
                io.Int.Input(
                    "steps",
                    default=2000,
                    min=1,
                    max=10**7,
                    tooltip="Steps in all. Raise it to continue a finished run.",
                ),
                io.Int.Input(
                    "frames_per_clip",
                    default=60,
                    min=2,
                    max=10**5,
                    tooltip="The most frames to take from one video.",
                ),
            ],
            outputs=[
                ModelSocket.Output("model", tooltip="The trained checkpoint, for PENet Generate."),
                io.Image.Output(
                    "samples", tooltip="Rows: skeletons, true frames, reconstructions, new signers."
                ),
            ],
            is_output_node=True,
        )

    @classmethod
    def fingerprint_inputs(cls, signers: str, **_: object) -> object:
        try:
            paths = [input_path(signers), *(entry.path for entry in _entries(signers))]
        except SignSketchError:  # running the node names the cause
            return None
        return [file_stamp(path) for path in paths]

    @classmethod
    def execute(
        cls,
        signers: str,
        run_name: str,
        preset: str,
        start_from: str,
        steps: int,
        frames_per_clip: int,
    ) -> io.NodeOutput:
        # Imported late, so that starting ComfyUI does not wait for kornia and torchvision.
        from ...penet.training.prepare import prepare
        from ...penet.training.run import CHECKPOINT, Run, Settings
        from ...penet.training.runtime import Runtime

        entries, runs = _entries(signers), output_path(FOLDER)
        if (folder := confine(runs, run_name.strip(), f"output/{FOLDER}")) == runs:
            raise SignSketchError("The run needs a name.")
        earlier = None if start_from == _SCRATCH else checkpoint_file(start_from)
        runtime, progress = Runtime(model_management.get_torch_device()), Progress()
        notes: list[str] = []
        entries = prepare(entries, folder, frames_per_clip, runtime, notes.append, progress)
        model_management.unload_all_models()
        with torch.inference_mode(False), torch.enable_grad():
            settings = Settings(preset, steps, start_from=earlier)
            run = Run(entries, folder, settings, runtime, notes.append)
            run.train(progress)
        summary = f"Step {run.trainer.done}. Saved output/{FOLDER}/{run_name}/{CHECKPOINT}."
        return io.NodeOutput(
            Managed.load(folder / CHECKPOINT), to_image([run.grid()]), ui=report(summary, notes)
        )
