"""Training steps, and the state from which they resume exactly."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import replace

import torch
from torch import Tensor, nn

from ...signing.errors import SignSketchError
from ..checkpoint import Checkpoint
from ..config import Recipe
from .batches import Sampler
from .dataset import Dataset
from .feed import Batch, Feed
from .muon import Muon
from .objective import Critics, Objective
from .pretrained import Features
from .runtime import Runtime

_RISE, _FALL = 100, 0.4  # the learning rate rises for so many steps, and falls over this share
_AVERAGE_EVERY, _AVERAGE_SPAN = 4, 400  # steps


class Trainer:
    def __init__(
        self,
        start: Checkpoint,
        dataset: Dataset,
        recipe: Recipe,
        runtime: Runtime,
        perception: Features,
        resnet: Features,
    ) -> None:
        self.recipe, self.runtime, self.done = recipe, runtime, 0
        self.model = copy.deepcopy(start.model).to(runtime.device).train().requires_grad_()
        self.model.table.requires_grad_(start.table == "learned")
        self.averaged = replace(start, model=copy.deepcopy(self.model).eval().requires_grad_(False))
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(recipe.seed)
            self.critics = Critics(recipe.critic_width, self.model.attributes).to(runtime.device)
        self.feed = Feed(Sampler(dataset, self.model.config), recipe, runtime)
        self._batches: Iterator[Batch] | None = None
        frozen = perception.to(runtime.device), resnet.to(runtime.device)
        self.objective = Objective(self.model, self.critics, recipe, *frozen)

        self._weights = [weight for weight in self.model.parameters() if weight.requires_grad]
        inner = {
            layer.weight
            for name, layer in self.model.generator.named_modules()
            if recipe.orthogonal and isinstance(layer, nn.Conv2d) and not name.endswith("paint")
        }
        others = [weight for weight in self._weights if weight not in inner]
        self.optimisers: dict[str, torch.optim.Optimizer] = {
            "adam": torch.optim.Adam(others, min(recipe.rate, 1e-3), recipe.betas, fused=True),
            "critics": torch.optim.Adam(
                self.critics.parameters(), min(recipe.rate, 5e-4), (0.5, 0.999), fused=True
            ),
        }
        if inner:
            self.optimisers["muon"] = Muon([w for w in self._weights if w in inner], recipe.rate)

    def _losses(self) -> tuple[dict[str, Tensor], Tensor | None]:
        self._batches = self._batches or self.feed.starting_at(self.done)
        looks, views = next(self._batches)
        if views is None:
            return self.objective.appearance(looks)[1], None
        return self.objective(looks, views, self.done < self.recipe.warm_up)

    def step(self) -> dict[str, float]:
        """Train on one batch, and give its unweighted losses."""
        recipe = self.recipe
        with self.runtime.autocast():
            terms, critics_loss = self._losses()
        total = sum(getattr(recipe, name) * term for name, term in terms.items())
        if critics_loss is not None:
            self._differentiate(critics_loss, list(self.critics.parameters()), keep=True)
            terms["critics"] = critics_loss
        self._differentiate(total, self._weights)

        primer = min(recipe.primer, recipe.warm_up)  # the generator's rate rises after it
        pace = min(
            1, (self.done + 1 - primer * (self.done >= primer)) / min(_RISE, 1 + recipe.steps / 10)
        )
        pace *= min(1, (recipe.steps - self.done) / (_FALL * recipe.steps))
        for optimiser in self.optimisers.values():
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
            optimiser.step()
            optimiser.zero_grad()
        self.done += 1
        if self.done % _AVERAGE_EVERY == 0 or self.done == recipe.steps:
            share = min(1, _AVERAGE_EVERY / min(_AVERAGE_SPAN, self.done / 10))
            with torch.no_grad():
                means = self.averaged.model.parameters()
                for mean, weight in zip(means, self.model.parameters(), strict=True):
                    mean.lerp_(weight, share)
        return {name: term.item() for name, term in terms.items()}

    def _differentiate(self, loss: Tensor, weights: list[Tensor], keep: bool = False) -> None:
        loss.backward(inputs=weights, retain_graph=keep)
        self.runtime.average([weight.grad for weight in weights if weight.grad is not None])
        if not nn.utils.clip_grad_norm_(weights, 5, foreach=True).isfinite():
            raise SignSketchError(
                f"Training diverged at step {self.done + 1}; the last saved state is kept. "
                "Run it again with another seed, or in fp32."
            )

    def _networks(self) -> nn.Module:
        return nn.ModuleDict(
            {"model": self.model, "averaged": self.averaged.model, "critics": self.critics}
        )

    def state(self) -> dict[str, Tensor]:
        tensors = dict(self._networks().state_dict())
        for name, optimiser in self.optimisers.items():
            for index, slots in optimiser.state_dict()["state"].items():
                tensors |= {f"{name}/{index}/{slot}": value for slot, value in slots.items()}
        return tensors

    def restore(self, tensors: Mapping[str, Tensor], done: int) -> None:
        self._networks().load_state_dict({k: v for k, v in tensors.items() if "/" not in k})
        for name, optimiser in self.optimisers.items():
            weights, state = optimiser.param_groups[0]["params"], optimiser.state_dict()
            for key, value in tensors.items():
                if key.startswith(f"{name}/"):
                    _, index, slot = key.split("/")
                    if value.ndim:  # fused Adam needs its moments laid out as their weights are
                        value = torch.empty_like(weights[int(index)]).copy_(value)
                    state["state"].setdefault(int(index), {})[slot] = value
            optimiser.load_state_dict(state)
        self.done, self._batches = done, None
