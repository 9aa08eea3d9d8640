"""Checkpoints: safetensors files whose metadata gives the format, sizes and attributes."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from ..signing.errors import SignSketchError
from ..signing.files import write_atomic
from . import skeleton
from .attributes import Attributes
from .config import ModelConfig
from .model import PENet

VERSION = 1
STARTER = Path(__file__).with_name("starter.safetensors")


@dataclass(frozen=True, eq=False)
class Checkpoint:
    model: PENet
    table: str  # where the attribute table came from: "learned", or the CLIP model's name
    training: Mapping[str, Any] = field(default_factory=dict)  # how it was made, for people to read

    def describe(self) -> str:
        size, steps = self.model.config.size, self.training.get("steps", "?")
        return f"{size} px, {steps} steps, {self.table} table\n{self.model.attributes.describe()}"


def write_tensors(
    path: Path, kind: str, tensors: Mapping[str, torch.Tensor], details: Mapping[str, Any]
) -> None:
    header = {"kind": kind, "version": VERSION, "skeleton": skeleton.VERSION, **details}
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomic(path, save(plain, {"signsketch": json.dumps(header)}))


def read_tensors(path: Path, kind: str) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    if not path.is_file():
        raise SignSketchError(f"{path}: no such {kind}. `signsketch train` makes one.")
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {}).get("signsketch", "{}"))
            if not isinstance(header, dict) or header.get("kind") != kind:
                raise SignSketchError(f"{path.name}: is not a {kind}.")
            if header["version"] > VERSION or header["skeleton"] > skeleton.VERSION:
                raise SignSketchError(f"{path.name}: was made by a newer SignSketch; update it.")
            return {name: file.get_tensor(name) for name in file.keys()}, header  # noqa: SIM118
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise SignSketchError(
            f"{path.name}: is damaged or not a safetensors file, the only kind read ({error})."
        ) from error


def architecture(checkpoint: Checkpoint) -> dict[str, Any]:
    """What `empty_checkpoint` needs, as JSON."""
    model = checkpoint.model
    return {
        "model": asdict(model.config),
        "attributes": dict(model.attributes.values),
        "table": checkpoint.table,
        "training": dict(checkpoint.training),
    }


def empty_checkpoint(header: Mapping[str, Any]) -> Checkpoint:
    """The networks that a header describes, before their weights are loaded."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    config = ModelConfig(**{name: frozen(value) for name, value in header["model"].items()})
    attributes = Attributes({name: tuple(v) for name, v in header["attributes"].items()})
    with torch.random.fork_rng(devices=[]):
        return Checkpoint(PENet(config, attributes), header["table"], header["training"])


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    halves = {name: tensor.half() for name, tensor in checkpoint.model.state_dict().items()}
    write_tensors(path, "PENet checkpoint", halves, architecture(checkpoint))


def named_checkpoint(name: str) -> Path:
    return STARTER if name == "starter" else Path(name)


def load_checkpoint(path: Path = STARTER) -> Checkpoint:
    """Every weight comes from the file, or it is an error."""
    tensors, header = read_tensors(path, "PENet checkpoint")
    try:
        checkpoint = empty_checkpoint(header)
        checkpoint.model.load_state_dict(tensors)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise SignSketchError(f"{path.name}: its weights do not fit its metadata.") from error
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise SignSketchError(f"{path.name}: holds weights that are not finite numbers.")
    checkpoint.model.eval().requires_grad_(False)
    return checkpoint
