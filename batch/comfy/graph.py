"""A workflow as the editor saves it, turned into the prompt that the server runs.

The editor does this itself on Run, so the server has no route for it. Subgraphs are flattened, and
reroutes, primitives, notes, muted and bypassed nodes are resolved away.
"""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from PIL import Image

from ...signing.errors import SignSketchError
from .widgets import literal, widget_values

Prompt = dict[str, dict[str, Any]]
Node = Mapping[str, Any]
_MUTED, _BYPASSED = 2, 4
_SUBGRAPH_INPUTS = "-10"  # the id of the node that stands for them inside
_EDITOR_ONLY = ("Note", "MarkdownNote", "Reroute", "PrimitiveNode", "SetNode", "GetNode")
_NOTHING = object()


def load_workflow(path: Path) -> Any:
    """A saved or exported workflow, or the one embedded in a PNG."""
    if not path.is_file():
        raise SignSketchError(f"{path}: no such file")
    try:
        if path.suffix.lower() != ".png":
            return json.loads(path.read_bytes())
        with Image.open(path) as image:
            return json.loads(image.info.get("prompt") or image.info["workflow"])
    except (ValueError, KeyError, OSError) as error:
        raise SignSketchError(f"{path.name}: holds no ComfyUI workflow") from error


def to_prompt(workflow: Any, schemas: Mapping[str, Any], name: str) -> Prompt:
    """`schemas` is the server's /object_info. A workflow exported for the API passes as it is."""
    try:
        if "nodes" in workflow:
            definitions = (workflow.get("definitions") or {}).get("subgraphs", ())
            prompt = dict(
                _Graph(workflow, {one["id"]: one for one in definitions}, schemas).nodes()
            )
        else:
            prompt = {str(k): dict(node) for k, node in workflow.get("prompt", workflow).items()}
        unknown = sorted({node["class_type"] for node in prompt.values()} - schemas.keys())
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise SignSketchError(
            f"{name}: is not a workflow that can be read; save it with File > Export (API)"
        ) from error
    if unknown:
        raise SignSketchError(
            f"{name}: the server lacks the nodes {', '.join(unknown)}; install their packs there, "
            "or, if they exist only in the editor, save the workflow with File > Export (API)"
        )
    return prompt


class _Graph:
    """The main graph, or one use of a subgraph."""

    def __init__(
        self,
        data: Mapping[str, Any],
        definitions: Mapping[str, Any],
        schemas: Mapping[str, Any],
        outer: "tuple[_Graph, Node] | None" = None,
    ) -> None:
        self._data, self._definitions, self._schemas, self._outer = (
            data,
            definitions,
            schemas,
            outer,
        )
        self._prefix: str = f"{outer[0]._prefix}{outer[1]['id']}:" if outer else ""
        self._nodes = {str(node["id"]): node for node in data["nodes"]}
        keys = ("id", "origin_id", "origin_slot", "target_id", "target_slot")
        links = [
            link if isinstance(link, dict) else dict(zip(keys, link, strict=False))
            for link in filter(None, data.get("links") or ())
        ]
        self._links = {link["id"]: link for link in links}

    def nodes(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for key, node in self._nodes.items():
            kind = node["type"]
            if node.get("mode") in (_MUTED, _BYPASSED) or kind in _EDITOR_ONLY:
                continue
            if kind in self._definitions:
                yield from self._inner(node).nodes()
            elif kind in self._schemas or self._is_wired(node):  # not another pack's label
                inputs = widget_values(node, self._schemas[kind]) if kind in self._schemas else {}
                for socket in node.get("inputs") or ():
                    if (value := self._follow(socket.get("link"), socket["type"])) is not _NOTHING:
                        inputs[socket["name"]] = value
                title = {"title": node.get("title", kind)}
                yield self._prefix + key, {"class_type": kind, "inputs": inputs, "_meta": title}

    def _is_wired(self, node: Node) -> bool:
        ends = ((link["origin_id"], link["target_id"]) for link in self._links.values())
        return any(node["id"] in pair for pair in ends)

    def _inner(self, node: Node) -> "_Graph":
        return _Graph(
            self._definitions[node["type"]], self._definitions, self._schemas, (self, node)
        )

    def _follow(self, link_id: Any, wanted: str) -> Any:
        """What a wire carries: [node, slot], a constant, or nothing."""
        if (link := self._links.get(link_id)) is None:
            return _NOTHING
        origin, slot = str(link["origin_id"]), int(link["origin_slot"])
        if origin == _SUBGRAPH_INPUTS:
            return self._from_outside(self._data["inputs"][slot]["name"], wanted)
        node = self._nodes[origin]
        sockets = node.get("inputs") or []
        if node.get("mode") == _MUTED:
            return _NOTHING
        if node["type"] == "PrimitiveNode":
            return literal(node["widgets_values"][0])
        if node["type"] == "GetNode":
            return self._variable(node["widgets_values"][0], wanted)
        if node["type"] in ("Reroute", "SetNode"):
            return self._follow(sockets[0].get("link"), wanted)
        if node.get("mode") == _BYPASSED:
            given = node["outputs"][slot]["type"]
            exact = [one for one in sockets if one["type"] == wanted]
            for one in (*sockets[slot : slot + 1], *exact, *sockets):
                if _fits(one["type"], wanted) and _fits(one["type"], given):
                    return self._follow(one.get("link"), wanted)
            return _NOTHING
        if node["type"] in self._definitions:
            inner = self._inner(node)
            feeding = inner._data["outputs"][slot].get("linkIds") or [None]
            return inner._follow(feeding[0], wanted)
        return [self._prefix + origin, slot]

    def _variable(self, name: str, wanted: str) -> Any:
        """The wireless Set and Get nodes of KJNodes."""
        for node in self._nodes.values():
            if node["type"] == "SetNode" and node["widgets_values"][0] == name:
                return self._follow(node["inputs"][0].get("link"), wanted)
        return self._outer[0]._variable(name, wanted) if self._outer else _NOTHING

    def _from_outside(self, name: str, wanted: str) -> Any:
        assert self._outer
        graph, host = self._outer
        for socket in host.get("inputs") or ():
            if socket["name"] == name and socket.get("link") is not None:
                return graph._follow(socket["link"], wanted)
        value = self._promoted.get(name)
        return _NOTHING if value is None else literal(value)

    @cached_property
    def _promoted(self) -> dict[str, Any]:
        """The values of the widgets that the subgraph shows on its outside."""
        assert self._outer
        host = self._outer[1]
        if listed := (host.get("properties") or {}).get("proxyWidgets"):  # editors before 1.47
            names = [name if str(owner) == "-1" else "" for owner, name, *_ in listed]
        else:
            names = [one["name"] for one in self._data["inputs"] if self._is_widget(one)]
        return dict(zip(names, host.get("widgets_values") or (), strict=False))

    def _is_widget(self, subgraph_input: Mapping[str, Any]) -> bool:
        wires = subgraph_input.get("linkIds") or ()
        sockets = (one for node in self._nodes.values() for one in node.get("inputs") or ())
        return any("widget" in one and one.get("link") in wires for one in sockets)


def _fits(a: str, b: str) -> bool:
    return "*" in (a, b) or bool(set(a.split(",")) & set(b.split(",")))
