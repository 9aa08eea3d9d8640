"""A workflow folded into one node, as a subgraph blueprint."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from .builder import Group, Node, Output, Workflow
from .schemas import Input

_INPUT_NODE, _OUTPUT_NODE = -10, -20
_LOADERS = ("LoadVideo", "LoadImage", "CheckpointLoaderSimple")
_LINK_FIELDS = ("id", "origin_id", "origin_slot", "target_id", "target_slot", "type")


class Blueprint(Workflow):
    """What lies between a workflow's stock loaders and `outputs`.

    Wires from the loaders become the node's sockets, and `widgets` its widgets.
    """

    folder = "subgraphs"

    def __init__(
        self,
        name: str,
        description: str,
        flow: Workflow,
        outputs: Mapping[str, Output],
        widgets: Sequence[tuple[Node, str]] = (),
    ) -> None:
        super().__init__(name)
        self.description, self.outputs, self.widgets = description, outputs, widgets
        needed, waiting = set(), [output.node for output in outputs.values()]
        while waiting:
            node = waiting.pop()
            if node not in needed and node.schema.type not in _LOADERS:
                needed.add(node)
                waiting += [source.node for source in node.wires.values()]
        self.nodes = [node for node in flow.nodes if node in needed]
        for group in flow.groups:
            columns = [[node for node in column if node in needed] for column in group.columns]
            if any(columns):
                title = group.title.lstrip("0123456789. ")
                self.groups.append(Group(title, "", group.row, list(filter(None, columns))))

        # Each input of the folded node, with the inner inputs that it feeds.
        sockets: dict[Output, list[tuple[Node, str]]] = {}
        for node in self.nodes:
            for input_name, source in node.wires.items():
                if source.node not in needed:
                    sockets.setdefault(source, []).append((node, input_name))
        self._targets = [*sockets.values(), *([widget] for widget in widgets)]
        self._inputs: list[Input] = [node.schema.inputs[name] for (node, name), *_ in self._targets]
        if len({spec.name for spec in self._inputs}) < len(self._inputs):
            raise ValueError(f"{name} would have two inputs of one name")
        for slot, source in enumerate(sockets):
            self._inputs[slot] = replace(self._inputs[slot], type=source.type)

    def _links(self) -> list[tuple[int, int, int, int, str]]:
        inner = {node.id for node in self.nodes}
        links = [link for link in super()._links() if link[0] in inner]
        for slot, (spec, targets) in enumerate(zip(self._inputs, self._targets, strict=True)):
            links += [(_INPUT_NODE, slot, n.id, n.schema.slot(i), spec.type) for n, i in targets]
        for slot, output in enumerate(self.outputs.values()):
            links.append((output.node.id, output.slot, _OUTPUT_NODE, slot, output.type))
        return links

    def to_json(self) -> dict[str, Any]:
        inner = super().to_json()
        identity = uuid.UUID(inner["id"])
        links = [dict(zip(_LINK_FIELDS, link, strict=True)) for link in inner["links"]]

        def slots(end: str, edge: int, named: list[tuple[str, str]]) -> list[dict[str, Any]]:
            return [
                {
                    "id": str(uuid.uuid5(identity, f"{end} {name}")),
                    "name": name,
                    "type": kind,
                    "linkIds": [
                        link["id"]
                        for link in links
                        if (link[f"{end}_id"], link[f"{end}_slot"]) == (edge, slot)
                    ],
                }
                for slot, (name, kind) in enumerate(named)
            ]

        outputs = [(name, output.type) for name, output in self.outputs.items()]
        right = max(group["bounding"][0] + group["bounding"][2] for group in inner["groups"])
        last_top = inner["groups"][-1]["bounding"][1]
        subgraph = {
            "id": inner["id"],
            "version": 1,
            "name": self.name,
            "description": self.description,
            "category": "SignSketch",
            "revision": 0,
            "state": {
                "lastGroupId": len(inner["groups"]),
                "lastNodeId": inner["last_node_id"],
                "lastLinkId": len(links),
                "lastRerouteId": 0,
            },
            "inputNode": {"id": _INPUT_NODE, "bounding": [-220, 80, 140, 60]},
            "outputNode": {"id": _OUTPUT_NODE, "bounding": [right + 80, last_top + 80, 140, 60]},
            "inputs": slots("origin", _INPUT_NODE, [(i.name, i.type) for i in self._inputs]),
            "outputs": slots("target", _OUTPUT_NODE, outputs),
            "widgets": [],
            "nodes": inner["nodes"],
            "groups": inner["groups"],
            "links": links,
            "config": {},
            "extra": {},
        }
        folded = {
            "id": inner["last_node_id"] + 1,
            "type": inner["id"],
            "title": self.name,
            "pos": [0, 0],
            "size": [340, 60 + 28 * (len(self._inputs) + len(outputs))],
            "flags": {},
            "order": 0,
            "mode": 0,
            "inputs": [
                {"name": spec.name, "type": spec.type, "link": None}
                | ({"widget": {"name": spec.name}} if spec.is_widget else {})
                for spec in self._inputs
            ],
            "outputs": [{"name": name, "type": kind, "links": []} for name, kind in outputs],
            "properties": {},
            "widgets_values": [
                node.values.get(name, node.schema.inputs[name].default)
                for node, name in self.widgets
            ],
        }
        return {
            "revision": 0,
            "last_node_id": folded["id"],
            "last_link_id": 0,
            "nodes": [folded],
            "links": [],
            "definitions": {"subgraphs": [subgraph]},
            "extra": {},
            "version": 0.4,
        }
