"""A training run and its folder: resuming, saving, sample grids and the log of losses."""

import csv
import io
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from ...signing.errors import SignSketchError
from ...signing.files import write_atomic
from .. import checkpoint as files
from ..checkpoint import Checkpoint
from ..config import PRESETS, Recipe
from ..model import PENet
from .dataset import Dataset
from .grid import sample_grid
from .pretrained import CLIP, Unavailable, clip_table, load_features
from .runtime import Runtime
from .signers import Entry, attributes_of
from .trainer import Trainer

CHECKPOINT, STATE, LOG = "penet.safetensors", "state.safetensors", "losses.csv"
_STATE_KIND = "PENet training state"
_SAVE_EVERY = 60  # seconds
_LOG_EVERY = 20  # steps


@dataclass(frozen=True)
class Settings:
    """What is None comes from the run being resumed, or else from the preset."""

    preset: str | None = None
    steps: int | None = None
    warm_up: int | None = None
    frames: int | None = None
    seed: int | None = None
    start_from: Path | None = None
    perceptual: str = "auto"  # "vgg19", "resnet18", or the first of them that can be had
    table: str = "auto"  # "clip", "learned", or likewise
    sample_every: int = 500


class Run:
    def __init__(
        self,
        entries: Sequence[Entry],
        folder: Path,
        settings: Settings,
        runtime: Runtime,
        say: Callable[[str], None],
    ) -> None:
        self.folder, self.settings, self.runtime, self._say = folder, settings, runtime, say
        folder.mkdir(parents=True, exist_ok=True)
        tensors: dict[str, torch.Tensor] = {}
        if (folder / STATE).exists():
            tensors, header = files.read_tensors(folder / STATE, _STATE_KIND)
            start, recipe = files.empty_checkpoint(header), Recipe(**header["recipe"])
            self.facts: dict[str, Any] = dict(start.training)
            if settings.preset not in (None, self.facts["preset"]):
                raise SignSketchError(
                    f"{folder}: holds a run of the preset {self.facts['preset']}. "
                    "Choose another folder for a new run."
                )
        elif (folder / CHECKPOINT).exists():
            raise SignSketchError(
                f"{folder}: holds a checkpoint but no state to resume. Choose another folder."
            )
        else:
            start, recipe = self._begin(entries)
        changes = {n: getattr(settings, n) for n in ("steps", "warm_up", "frames", "seed")}
        recipe = replace(recipe, **{name: v for name, v in changes.items() if v is not None})
        if not tensors:  # a shorter run keeps the preset's proportions
            share = min(1, recipe.steps / PRESETS[self.facts["preset"]][1].steps)
            warm_up = int(recipe.warm_up * share) if settings.warm_up is None else recipe.warm_up
            primer = 0 if settings.start_from else int(recipe.primer * share)
            recipe = replace(recipe, warm_up=warm_up, primer=primer)

        dataset = Dataset(entries, attributes_of(entries), folder)
        if self.facts.setdefault("data", dataset.fingerprint) != dataset.fingerprint:
            raise SignSketchError(
                f"{folder}: holds a run on other footage or labels. Choose another folder; "
                f"the new run can start from {folder / CHECKPOINT}."
            )
        resnet = load_features("resnet18")
        wanted = self.facts.get("perceptual", settings.perceptual)
        vgg = self._attempt(wanted, "vgg19", "ResNet-18", lambda: load_features("vgg19"))
        perception = resnet if vgg is None else vgg
        self.facts |= {"perceptual": perception.name, "frames": len(dataset.poses)}
        self.trainer = Trainer(start, dataset, recipe, runtime, perception, resnet)
        self.log: list[dict[str, float]] = header["log"] if tensors else []
        if tensors:
            self.trainer.restore(tensors, header["done"])
            say(f"Resuming at step {self.trainer.done} of {recipe.steps}.")
        self._steps_before = self.facts["steps"] - self.trainer.done
        self._clock = time.process_time()

    def _attempt(self, wanted: str, name: str, otherwise: str, load: Callable[[], Any]) -> Any:
        try:
            return load() if wanted in (name, "auto") else None
        except Unavailable as error:
            if wanted == name:
                raise
            self._say(f"{error} Using {otherwise} instead.")
            return None

    def _begin(self, entries: Sequence[Entry]) -> tuple[Checkpoint, Recipe]:
        settings, attributes = self.settings, attributes_of(entries)
        earlier = files.load_checkpoint(settings.start_from) if settings.start_from else None
        fitting = [n for n, (c, _) in PRESETS.items() if earlier and c == earlier.model.config]
        preset = settings.preset or next(iter(fitting), "starter")
        if earlier and preset not in fitting:
            raise SignSketchError(f"{settings.start_from}: is not of the preset {preset}.")
        config, recipe = PRESETS[preset]
        self.facts = {"preset": preset, "steps": 0, "cpu_seconds": 0}
        if earlier:
            self.facts |= {name: earlier.training.get(name, 0) for name in ("steps", "cpu_seconds")}
            if list(earlier.model.attributes.values.items()) == list(attributes.values.items()):
                return earlier, recipe
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(settings.seed or 0)
            model = PENet(config, attributes)
        if earlier:  # other attributes need new rows
            rows_of_values = {"table": model.table, "prior.shifts": model.prior.shifts}
            model.load_state_dict(earlier.model.state_dict() | rows_of_values)
        wanted, prompts = settings.table if attributes.values else "learned", attributes.prompts
        rows = self._attempt(wanted, "clip", "a learned table", lambda: clip_table(prompts))
        if rows is not None:
            model.table.data.copy_(rows)
        return Checkpoint(model, "learned" if rows is None else "/".join(("clip", *CLIP))), recipe

    def train(
        self,
        progress: Callable[[int, int], None] = lambda done, total: None,
        stop: Callable[[], bool] = lambda: False,
    ) -> bool:
        """Train to the end, and say whether it was reached.

        The state is saved if `stop` asks or `progress` raises. After a hard kill the steps since
        the last save are repeated, with the same batches.
        """
        trainer, saved = self.trainer, time.monotonic()
        steps, recent = trainer.recipe.steps, defaultdict(list)
        while trainer.done < steps and not self.runtime.anyone(stop()):
            for name, value in trainer.step().items():
                recent[name].append(value)
            if trainer.done % _LOG_EVERY == 0 or trainer.done == steps:
                means = {name: round(float(np.mean(v)), 5) for name, v in recent.items()}
                self.log.append({"step": trainer.done, **means})
                recent.clear()
            if trainer.done % self.settings.sample_every == 0 or trainer.done == steps:
                self._save_grid()
            if time.monotonic() - saved > _SAVE_EVERY:
                self.save()
                saved = time.monotonic()
            try:
                progress(trainer.done, steps)
            except BaseException:
                self.save()
                raise
        self.save()
        return trainer.done >= steps

    def grid(self) -> np.ndarray:
        return sample_grid(self.trainer.averaged.model, self.trainer.feed.sampler)

    def _save_grid(self) -> None:
        if self.runtime.rank == 0:
            data = io.BytesIO()
            Image.fromarray(self.grid()).save(data, "PNG")
            write_atomic(self.folder / "samples" / f"{self.trainer.done:07}.png", data.getvalue())

    def save(self) -> None:
        trainer, now = self.trainer, time.process_time()
        if self.runtime.rank or not trainer.done:
            return
        self.facts["cpu_seconds"] += round(now - self._clock)
        self.facts["steps"], self._clock = self._steps_before + trainer.done, now
        checkpoint = replace(trainer.averaged, training=self.facts)
        details = {"recipe": asdict(trainer.recipe), "done": trainer.done, "log": self.log}
        details |= files.architecture(checkpoint)
        files.write_tensors(self.folder / STATE, _STATE_KIND, trainer.state(), details)
        if trainer.done > min(trainer.recipe.primer, trainer.recipe.warm_up):
            files.save_checkpoint(checkpoint, self.folder / CHECKPOINT)  # never random weights
        text = io.StringIO()
        writer = csv.DictWriter(text, list({name: 0 for row in self.log for name in row}))
        writer.writeheader()
        writer.writerows(self.log)
        write_atomic(self.folder / LOG, text.getvalue().encode())
