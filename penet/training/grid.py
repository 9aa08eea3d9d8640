"""A picture of how far training has come."""

import numpy as np
import torch
from torchvision.utils import make_grid

from ..generator import compose, masks
from ..model import PENet
from .batches import Sampler

_COLUMNS = 4


@torch.no_grad()
def sample_grid(model: PENet, sampler: Sampler) -> np.ndarray:
    """Rows: skeletons, true frames, reconstructions, and samples from the prior."""
    looks, batch = sampler.batch(np.random.default_rng(0), _COLUMNS)
    looks, batch = looks.to(model.table.device), batch.to(model.table.device)
    attribute = model.attribute(looks.labels)
    mean, _ = model.posterior(*looks.reference.chunk(2, dim=1), attribute)
    truth = batch.image[:, None] * batch.masks[:, 1:, None]
    rows = [batch.skeleton, compose(truth, batch.masks, batch.background)]
    for latent in (mean, model.prior.sample(model.chosen(looks.labels), looks.noise)):
        layers = model.generator(batch.skeleton, model.style(latent, attribute))
        rows.append(compose(layers.parts(), masks(layers.logits), batch.background))
    grid = make_grid(torch.cat(rows), _COLUMNS, padding=0)
    return (grid.permute(1, 2, 0).clamp(0, 1) * 255).round().byte().cpu().numpy()
