"""What is kept of a picture's pass through the UNet.

A layer's queries, keys and values are projections of one input. Keeping that input costs a third
of keeping all three, and the model projects it again with whatever LoRA it carries.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from torch import Tensor


class Layer(NamedTuple):
    """One self-attention layer of the decoder."""

    block: int  # the UNet's output block
    depth: int  # the transformer within that block


# Names a group of batch rows by the prompt that they were evaluated under. The host batches
# prompts in any order and in any number of calls, so a row's position says nothing.
Branch = Hashable


class LayerInput(NamedTuple):
    """What a layer projects, each (rows, tokens, channels). Normally one tensor three times."""

    query: Tensor
    key: Tensor
    value: Tensor

    def map(self, function: Callable[[Tensor], Tensor]) -> "LayerInput":
        """Apply `function` once to each distinct tensor, so that shared ones stay shared."""
        results = {identity: function(part) for identity, part in self._distinct().items()}
        return LayerInput(*(results[id(part)] for part in self))

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self._distinct().values())

    def _distinct(self) -> dict[int, Tensor]:
        return {id(part): part for part in self}


Features = Mapping[Layer, Mapping[Branch, LayerInput]]  # of one picture at one step


@dataclass(frozen=True)
class Capture:
    """Copies the inputs of `layers` to host memory during one evaluation, and changes nothing."""

    layers: tuple[Layer, ...]
    features: dict[Layer, dict[Branch, LayerInput]] = field(default_factory=dict)

    def inputs(self, layer: Layer, branches: Sequence[Branch], own: LayerInput) -> LayerInput:
        rows = len(own.query) // len(branches)
        self.features.setdefault(layer, {}).update(
            (branch, _copy_rows(own, index * rows, rows)) for index, branch in enumerate(branches)
        )
        return own


def _copy_rows(source: LayerInput, first: int, count: int) -> LayerInput:
    return source.map(lambda part: part[first : first + count].to("cpu", copy=True))
