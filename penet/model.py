"""PENet: the pose-encoding VAE, the attribute table and the generator."""

from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn
from torch.distributions import MultivariateNormal

from .attributes import UNSET, Attributes
from .config import ModelConfig
from .generator import Generator, activation, convolution

ATTRIBUTE_SIZE = 512  # that of CLIP ViT-B/32's text features
PORTRAIT = 16  # the side of the thumbnail that z_a is trained to predict
_TOKENS = 64


class Attention(nn.Module):
    """Eq. 3 and 4, twice; gives the first token."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(
                    width, max(1, width // 32), 2 * width, 0, batch_first=True, norm_first=True
                )
                for _ in range(2)
            )
        )

    def forward(self, tokens: Tensor) -> Tensor:
        with torch.autocast(tokens.device.type, enabled=False):  # too small to gain from it
            return self.layers(tokens.float())[:, 0]


class Posterior(nn.Module):
    """q(z | x, y, a) of Eq. 6, with separate encoders for the image and the pose."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.image, self.pose = self._encoder(config), self._encoder(config)
        self.attribute = nn.Linear(ATTRIBUTE_SIZE, config.width)
        # The class token starts as a summary of the image, which attention alone is slow to find.
        self.start = nn.Sequential(
            nn.AvgPool2d(2), nn.Flatten(), nn.Linear(config.width * _TOKENS // 4, config.width)
        )
        self.position = nn.Parameter(0.2 * torch.randn(2 * _TOKENS + 2, config.width))
        self.fusion = Attention(config.width)
        self.moments = nn.Sequential(
            nn.LayerNorm(config.width),
            nn.Linear(config.width, config.width),
            nn.GELU(),
            nn.Linear(config.width, 2 * config.latent),
        )

    @staticmethod
    def _encoder(config: ModelConfig) -> nn.Module:
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise((3, *config.appearance)):
            layers += [convolution(inputs, outputs, 2), activation()]
        return nn.Sequential(*layers, nn.Conv2d(config.appearance[-1], config.width, 1))

    def forward(self, image: Tensor, skeleton: Tensor, attribute: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and the log-variance."""
        grids = [self.image(4 * image - 2), self.pose(2 * skeleton)]
        tokens = [
            self.start(grids[0])[:, None],
            *(grid.flatten(2).transpose(1, 2) for grid in grids),
            self.attribute(attribute)[:, None],
        ]
        fused = self.fusion(torch.cat(tokens, dim=1) + self.position)
        mean, log_variance = self.moments(fused).float().chunk(2, dim=1)
        # Starting narrow lets z be heard before the generator has learned to ignore it.
        return mean, (log_variance - 3).clamp(-12, 4)


class Prior(nn.Module):
    """p(z | a): a Gaussian fitted to where the posterior puts signers with given attributes.

    The KL term is too weak to keep z free of the attributes. Drawn from N(0, I), z would bring the
    hair of any signer, whatever presentation was asked for.
    """

    def __init__(self, values: int, latent: int) -> None:
        super().__init__()
        self.shifts = nn.Parameter(torch.zeros(values, latent))  # one for each attribute value
        self.centre = nn.Parameter(torch.zeros(latent))
        self.factor = nn.Parameter(torch.zeros(latent, latent))  # its diagonal holds logarithms

    def forward(self, chosen: Tensor) -> MultivariateNormal:
        """For (N, values) flags of the chosen values."""
        mean = self.centre + (chosen[..., None] * self.shifts).sum(dim=1)
        scale = self.factor.tril(-1) + self.factor.diagonal().exp().diag()
        return MultivariateNormal(mean, scale_tril=scale, validate_args=False)

    def sample(self, chosen: Tensor, noise: Tensor) -> Tensor:
        gaussian = self(chosen)
        return gaussian.mean + (gaussian.scale_tril * noise[:, None]).sum(dim=-1)


class PENet(nn.Module):
    def __init__(self, config: ModelConfig, attributes: Attributes) -> None:
        super().__init__()
        self.config, self.attributes = config, attributes
        counts = [len(values) for values in attributes.values.values()]
        self._first_rows = list(accumulate(counts, initial=0))[:-1]
        self.table = nn.Parameter(torch.randn(sum(counts), ATTRIBUTE_SIZE))
        self.posterior = Posterior(config)
        self.prior = Prior(sum(counts), config.latent)
        self.latent_token = nn.Linear(config.latent, config.width)
        self.attribute_token = nn.Linear(ATTRIBUTE_SIZE, config.width)
        self.join = Attention(config.width)
        self.portrait = nn.Linear(config.width, 3 * PORTRAIT**2)
        nn.init.zeros_(self.portrait.weight)
        nn.init.zeros_(self.portrait.bias)
        self.generator = Generator(config)
        self.to(memory_format=torch.channels_last)

    def chosen(self, indices: Tensor) -> Tensor:
        """(N, attributes) value indices as (N, values) flags; an UNSET attribute raises none."""
        rows = (indices + indices.new_tensor(self._first_rows)).where(indices != UNSET, -1)
        every = torch.arange(len(self.table), device=rows.device)
        return (rows[..., None] == every).any(dim=1).to(self.table.dtype)

    def attribute(self, indices: Tensor) -> Tensor:
        """`a`: the mean of the chosen values' rows, with 0 for an UNSET attribute."""
        return (self.chosen(indices)[..., None] * self.table).sum(dim=1) / max(1, indices.shape[1])

    def style(self, latent: Tensor, attribute: Tensor) -> Tensor:
        """z_a = MHA(z, a)."""
        tokens = [self.latent_token(latent), self.attribute_token(attribute)]
        return self.join(torch.stack(tokens, dim=1))
