"""Telling whether two nodes were given the same input."""

import hashlib
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from comfy_execution.graph_utils import is_link


@dataclass(frozen=True, eq=False)
class Wire:
    """An input's value and, when known, a digest of the part of the graph that made it.

    ComfyUI may drop a loader's output from its cache and keep what was made from it. The reloaded
    model is then another object, but it has the same origin.
    """

    value: Any
    origin: str | None = None

    @classmethod
    def into(cls, hidden: Any, name: str, value: Any) -> "Wire":
        """The running node's input `name`. The node must ask for dynprompt and unique_id."""
        graph = hidden.dynprompt if hidden else None
        if graph is None:
            return cls(value)

        def describe(given: Any) -> Any:
            return (digest(given[0]), given[1]) if is_link(given) else given

        @cache
        def digest(node_id: str) -> str:
            node = graph.get_node(node_id)
            inputs = [(key, describe(node["inputs"][key])) for key in sorted(node["inputs"])]
            return hashlib.sha256(repr((node["class_type"], inputs)).encode()).hexdigest()

        return cls(value, repr(describe(graph.get_node(hidden.unique_id)["inputs"][name])))

    def same_as(self, other: "Wire") -> bool:
        same_origin = self.origin is not None and self.origin == other.origin
        return same_origin or _equal(self.value, other.value)


def _equal(a: Any, b: Any) -> bool:
    if isinstance(a, torch.Tensor) and isinstance(b, torch.Tensor):
        return torch.equal(a, b)
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_equal(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_equal, a, b))
    return a is b or (isinstance(a, int | float | str) and a == b)
