"""Inputs that several of these nodes share, and their files."""

from pathlib import Path

from comfy_api.latest import io

from ...signing.errors import SignSketchError
from ...signing.files import write_atomic
from ..host.display import report
from ..host.folders import file_reference, file_stamp, input_path, numbered_output


def tier_input() -> io.String.Input:
    return io.String.Input(
        "tier",
        default="",
        tooltip="The ELAN tier that holds the signs. Empty means SIGN, or the only tier in use.",
    )


def prefix_input() -> io.String.Input:
    return io.String.Input(
        "filename_prefix",
        default="signsketch/sign",
        tooltip="Folder and name inside the output folder. A counter is added.",
    )


def stamp_of(name: str) -> object:
    """For `fingerprint_inputs`; a bad name is left for the node to report."""
    try:
        return file_stamp(input_path(name))
    except SignSketchError:
        return None


def save(prefix: str, suffix: str, content: bytes, doubts: tuple[str, ...] = ()) -> io.NodeOutput:
    path = Path(f"{numbered_output(prefix)}{suffix}")
    write_atomic(path, content)
    return io.NodeOutput(
        ui=report(f"Saved {path.name}.", doubts) | {"files": [file_reference(path)]}
    )
