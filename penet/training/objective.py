"""One batch's losses for the generator, and for the critics that train against it."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..attributes import Attributes
from ..config import Recipe
from ..generator import compose, masks
from ..model import PENet
from . import losses
from .batches import Looks, Views
from .pretrained import Features

_CLASSIFIED = 128  # the side at which the attribute classifier sees a frame


class Critics(nn.Module):
    """What trains beside the model and is not shipped with it."""

    def __init__(self, width: int, attributes: Attributes) -> None:
        super().__init__()
        self.discriminator = losses.Discriminator(width)
        self.classifiers = nn.ModuleList(
            nn.Linear(512, len(values)) for values in attributes.values.values()
        )


class Objective:
    def __init__(
        self, model: PENet, critics: Critics, recipe: Recipe, perception: Features, resnet: Features
    ) -> None:
        self.model, self.critics, self.recipe = model, critics, recipe
        self.perception, self.resnet = perception, resnet

    def appearance(self, looks: Looks) -> tuple[Tensor, dict[str, Tensor]]:
        """z_a, and the terms that need no generator.

        Predicting a thumbnail gives the VAE a direct signal. Through the generator alone it learns
        too slowly for a short run, and z falls out of use.
        """
        model = self.model
        attribute = model.attribute(looks.given)
        mean, log_variance = model.posterior(*looks.reference.chunk(2, dim=1), attribute)
        posterior = mean + (log_variance / 2).exp() * looks.noise
        style = model.style(torch.where(looks.stranger[:, None], looks.noise, posterior), attribute)
        with torch.autocast(style.device.type, enabled=False):
            portrait = F.l1_loss(0.4 + 0.25 * model.portrait(style), looks.portrait.flatten(1))
            # Where an attribute was hidden, z holds more than a sample of the prior should.
            whole = (looks.given == looks.labels).all(dim=1)
            fit = model.prior(model.chosen(looks.labels)).log_prob(posterior.detach())
        prior = -(fit * whole).mean() / posterior.shape[1]
        return style, {"portrait": portrait, "kl": losses.kl(mean, log_variance), "prior": prior}

    def __call__(
        self, looks: Looks, batch: Views, warm: bool
    ) -> tuple[dict[str, Tensor], Tensor | None]:
        """The generator's terms, named as their weights in Recipe, and the critics' loss."""
        model, views = self.model, len(batch.image) // len(looks.labels)
        style, terms = self.appearance(looks)
        layers = model.generator(batch.skeleton, style.repeat_interleave(views, dim=0))

        # A stranger has the frame's attributes but not its hair or build, so only colours count.
        own = ~looks.stranger.repeat_interleave(views)
        terms["pixel"] = losses.part_l1(layers.colours, batch.image, batch.masks)
        terms["mask"] = losses.mask_entropy(layers.logits, batch.masks, own.float())
        if warm:
            return terms, None
        own = own if own.any() else ~own  # every process must give the critics a gradient
        skeleton, background = batch.skeleton[own], batch.background[own]
        cover, true_cover = masks(layers.logits[own]), batch.masks[own]
        parts = layers.colours[own] * cover[:, 1:, None]
        true_parts = batch.image[own, None] * true_cover[:, 1:, None]
        made, true = compose(parts, cover, background), compose(true_parts, true_cover, background)

        depth, critic = self.recipe.feature_layers, self.critics.discriminator
        terms["perceptual"] = losses.feature_distance(
            self.perception(made, depth), self.perception(true, depth)
        )
        with torch.autocast(made.device.type, enabled=False):
            terms["edge"] = losses.edges(made, true)
        true_scores, true_features = critic(skeleton, true_parts)
        scores, features = critic(skeleton, parts)
        terms["adversarial"] = -torch.stack([score.mean() for score in scores]).mean()
        terms["matching"] = losses.feature_distance(features, true_features)
        critics_loss = losses.critic_hinge(true_scores, scores)

        if views == 1 and looks.labels.numel():
            # Without prior samples under shuffled labels, z could carry the attributes.
            labels = looks.labels[own]
            shuffled = torch.stack([c.roll(n + 1) for n, c in enumerate(looks.labels.T)], 1)[own]
            latent = model.prior.sample(model.chosen(shuffled), looks.noise[own]).detach()
            prior = model.generator(skeleton, model.style(latent, model.attribute(shuffled)))
            other = compose(prior.parts(), masks(prior.logits), background)
            terms["attribute"] = losses.attribute_entropy(
                self._classify(torch.cat([made, other])), torch.cat([labels, shuffled])
            )
            critics_loss = critics_loss + losses.attribute_entropy(self._classify(true), labels)
        return terms, critics_loss

    def _classify(self, image: Tensor) -> list[Tensor]:
        small = F.adaptive_avg_pool2d(image, min(_CLASSIFIED, image.shape[-1]))
        pooled = self.resnet(small)[-1].mean(dim=(2, 3))
        return [classifier(pooled) for classifier in self.critics.classifiers]
