"""The sizes of the networks, and the recipes that train them."""

from dataclasses import dataclass

PARTS = ("head", "hands", "torso")  # in label order; label 0 is the background


@dataclass(frozen=True)
class ModelConfig:
    size: int  # the side of the output
    stride: int  # of the first convolution; the last one undoes it by pixel shuffle
    encoder: tuple[int, ...]  # widths; each further level halves the resolution
    decoders: tuple[tuple[int, ...], ...]  # widths of each part's decoder, coarse to fine
    appearance: tuple[int, ...]  # widths of the VAE's encoders, each halving, down to 8x8 tokens
    latent: int
    width: int  # of the attention layers and of z_a

    @property
    def reference_size(self) -> int:
        return 8 * 2 ** len(self.appearance)


@dataclass(frozen=True)
class Recipe:
    steps: int
    warm_up: int  # steps of reconstruction alone, before the costly losses join in
    frames: int  # a step, for each process
    primer: int = 0  # the first steps of the warm-up, which train z_a alone on many references
    crop: int | None = None  # train on squares of this side around hands and face...
    whole_every: int = 1  # ...and on half as many whole frames at every nth step
    rate: float = 2e-4
    betas: tuple[float, float] = (0.5, 0.999)
    orthogonal: bool = False  # Muon for the convolutions, which gets more out of few steps
    critic_width: int = 64
    feature_layers: int = 5  # of the perceptual network, from the finest
    pixel: float = 10.0
    portrait: float = 20.0
    mask: float = 5.0
    perceptual: float = 1.0
    adversarial: float = 1.0
    matching: float = 1.0
    edge: float = 0.01
    attribute: float = 0.001
    kl: float = 0.001
    prior: float = 1.0
    seed: int = 0


PRESETS = {
    "starter": (
        ModelConfig(256, 2, (32, 48, 64), ((48, 32), (48, 32), (32, 16)), (16, 32, 48), 16, 64),
        Recipe(
            steps=5_000,
            warm_up=3_600,
            frames=4,
            primer=1_000,
            crop=64,
            whole_every=4,
            rate=3e-3,
            betas=(0.9, 0.99),
            orthogonal=True,
            critic_width=24,
            feature_layers=3,
            adversarial=0.1,
            kl=0.002,
        ),
    ),
    "full": (
        ModelConfig(
            256,
            1,
            (32, 64, 128, 256, 256, 256),
            ((192, 128, 96, 48, 32),) * 3,
            (32, 64, 128, 256, 256),
            64,
            256,
        ),
        Recipe(steps=28_000, warm_up=2_000, frames=16),
    ),
    "test": (
        ModelConfig(64, 1, (16, 32, 48, 64), ((32, 24, 16),) * 3, (16, 32, 48), 16, 32),
        Recipe(steps=400, warm_up=300, frames=4, rate=2e-3, critic_width=16, feature_layers=3),
    ),
}
