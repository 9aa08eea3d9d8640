"""Each step's batch. Drawing one takes longer than a GPU's step, so workers can draw ahead."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch.utils.data import DataLoader

from ..config import Recipe
from .batches import Looks, Sampler, Views
from .runtime import Runtime

_PRIMER_FRAMES = 16
Batch = tuple[Looks, Views | None]  # the primer needs no views


@dataclass(frozen=True)
class Feed:
    sampler: Sampler
    recipe: Recipe
    runtime: Runtime

    def random(self, step: int) -> np.random.Generator:
        """This step's and this process's own numbers, so that a resumed run repeats itself."""
        return np.random.default_rng([self.recipe.seed, step, self.runtime.rank])

    def __getitem__(self, step: int) -> Batch:
        recipe, random = self.recipe, self.random(step)
        if step < min(recipe.primer, recipe.warm_up):
            return self.sampler.looks(random, _PRIMER_FRAMES)[0], None
        crop = recipe.crop if (step + 1) % recipe.whole_every else None
        frames = max(1, recipe.frames // 2) if crop != recipe.crop else recipe.frames
        return self.sampler.batch(random, frames, crop)

    def starting_at(self, step: int) -> Iterator[Batch]:
        workers, device = self.runtime.workers, self.runtime.device
        for looks, views in DataLoader(
            self,
            batch_size=None,
            sampler=range(step, self.recipe.steps),
            num_workers=workers,
            pin_memory=bool(workers) and device.type == "cuda",
            worker_init_fn=_start_worker,
            multiprocessing_context="fork" if workers else None,  # they share the mapped frames
            generator=torch.Generator(),  # leaves the global one alone
        ):
            yield looks.to(device), None if views is None else views.to(device)


def _start_worker(_: int) -> None:
    cv2.setNumThreads(0)
    os.setpgrp()  # Ctrl-C and SIGTERM reach the trainer alone, which saves and then ends them
