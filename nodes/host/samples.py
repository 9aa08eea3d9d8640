"""The samples that the shipped workflows open, put where ComfyUI's own loaders look."""

import logging
import shutil
import tempfile
from pathlib import Path

from .folders import input_folder

PACK = Path(__file__).resolve().parents[2]
PREFIX = "signsketch_"


def offer_samples() -> None:
    """Copy samples/<name> to input/signsketch_<name> if a workflow names it. Nothing is replaced.

    `signsketch_samples` stands for the whole folder.
    """
    named = "".join(path.read_text("utf-8") for path in PACK.glob("workflows/*.json"))
    for source in (*PACK.glob("samples"), *PACK.glob("samples/*")):
        target = input_folder() / f"{PREFIX}{source.name}"
        if f'"{target.name}' not in named or target.exists():
            continue
        try:
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                copy = shutil.copytree if source.is_dir() else shutil.copyfile
                Path(copy(source, Path(scratch) / target.name)).rename(target)
        except OSError as error:
            logging.warning("SignSketch could not put its sample in %s: %s", target, error)
