"""Edit-friendly DDPM inversion (Huberman-Spiegelglas et al., 2024)."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from ..attention.features import Capture, Features, Layer
from ..signing.errors import SignSketchError
from .backbone import Backbone, Denoiser, Progress, no_progress
from .schedule import SKIP, STEPS, Schedule
from .store import FeatureStore, Shelf

STREAM_STRIDE = 0x9E3779B9  # between a batch's seeds, so that they miss the user's 1, 2, 3


@dataclass(frozen=True)
class InversionSettings:
    steps: int = STEPS
    skip: int = SKIP
    seed: int = 0
    text_guidance: float = 1.0
    # The public code finds the residuals under text guidance but samples without it.
    replay_unguided: bool = False

    @property
    def sampling_guidance(self) -> float:
        return 1.0 if self.replay_unguided else self.text_guidance


@dataclass(frozen=True, eq=False)
class Inversion:
    """A batch of pictures as paths through the noise levels. Float32, on the CPU."""

    backbone: Backbone
    settings: InversionSettings
    schedule: Schedule
    latent: Tensor  # (pictures, channels, height, width), in the model's scale
    path: Tensor  # (steps + 1, *latent.shape): where sampling goes when nothing is edited
    residuals: Tensor  # (steps, *latent.shape): what each step adds to its mean
    shelf: Shelf

    def features(
        self,
        denoise: Denoiser,
        step: int,
        layers: tuple[Layer, ...],
        in_use: Collection["Inversion"] = (),
    ) -> Features:
        """The layers' inputs on this path: kept ones, or else the same again from one pass."""
        kept = self.shelf.get(step, layers)
        capture = Capture(tuple(layer for layer in layers if layer not in kept))
        if capture.layers:
            guidance = self.settings.sampling_guidance
            denoise(self.path[step], self.schedule.sigmas[step], guidance, capture)
            self.shelf.put(step, capture.features, [other.shelf for other in in_use])
        return {**kept, **capture.features}


def invert(
    backbone: Backbone,
    latent: Tensor,
    settings: InversionSettings,
    store: FeatureStore,
    progress: Progress = no_progress,
) -> Inversion:
    """One pass a step gives both the residuals and the features of the default layers."""
    schedule = Schedule.of(backbone, settings.steps, settings.skip)
    latent = latent.to("cpu", torch.float32)
    noised = noised_path(latent, schedule, settings.seed)
    path, residuals = noised.clone(), torch.empty_like(noised[1:])
    shelf = Shelf(store)
    layers = backbone.decoder.select()

    def work(denoise: Denoiser) -> None:
        for step, sigma in enumerate(schedule.sigmas[:-1]):
            capture = Capture(layers)
            replayed = denoise(path[step], sigma, settings.sampling_guidance, capture)
            shelf.put(step, capture.features)
            if settings.sampling_guidance == settings.text_guidance:
                residuals[step] = path[step + 1] - schedule.mean_step(step, path[step], replayed)
            else:
                guided = denoise(noised[step], sigma, settings.text_guidance)
                residuals[step] = noised[step + 1] - schedule.mean_step(step, noised[step], guided)
                path[step + 1] = schedule.mean_step(step, path[step], replayed) + residuals[step]
            progress(step + 1, len(schedule), replayed)

    backbone.run(work, latent, torch.tensor(schedule.sigmas))
    return Inversion(backbone, settings, schedule, latent, path, residuals, shelf)


def noised_path(latent: Tensor, schedule: Schedule, seed: int) -> Tensor:
    """x0 + sigma * noise at every level, with independent noise and one stream a picture.

    Levels are drawn from the cleanest up, so skipping more steps leaves the others' noise alone.
    """
    path = latent.repeat(len(schedule) + 1, 1, 1, 1, 1)
    for picture in range(len(latent)):
        stream = torch.Generator().manual_seed((seed + picture * STREAM_STRIDE) % 2**64)
        for step in reversed(range(len(schedule))):
            noise = torch.randn(latent.shape[1:], generator=stream)
            path[step, picture] += schedule.sigmas[step] * noise
    return path


def check_compatible(name: str, source: Inversion, others: Mapping[str, Inversion | None]) -> None:
    """Raise unless `others` can lend features to a run on `source`. "style" may be of any size."""
    for role, other in others.items():
        if other is None:
            continue
        pair = f"The {name} and {role} inversions"
        if difference := source.backbone.difference(other.backbone):
            raise SignSketchError(
                f"{pair} were made with different {difference}. "
                "Connect the same ones to every DDPMInvert."
            )
        if other.schedule != source.schedule:
            raise SignSketchError(
                f"{pair} have different schedules: {source.schedule}; and {other.schedule}."
            )
        ours, theirs = source.settings.sampling_guidance, other.settings.sampling_guidance
        if ours != theirs:
            raise SignSketchError(
                f"{pair} are sampled with different text guidance: {ours:g} and {theirs:g}."
            )
        if len(other.latent) not in (1, len(source.latent)):
            raise SignSketchError(
                f"{pair} hold {len(source.latent)} and {len(other.latent)} pictures. "
                f"Give as many {role} pictures, or one for all."
            )
        if role != "style" and other.latent.shape[2:] != source.latent.shape[2:]:
            sizes = [f"{i.latent.shape[3]}x{i.latent.shape[2]}" for i in (source, other)]
            raise SignSketchError(
                f"{pair} have different latent sizes: {sizes[0]} and {sizes[1]}. "
                "Scale both pictures to one size before encoding them."
            )
