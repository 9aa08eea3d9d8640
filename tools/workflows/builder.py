"""Workflow files built from the real node schemas, and laid out so that nothing overlaps.

    flow = Workflow("ink")
    flow.group("1. Clip", "Markdown for the note at the top of the group.")
    video = flow.add("LoadVideo", file=sample("wave.mp4"))
    flow.column()
    track = flow.add("SignTrack", video=video)       # a node stands for its first fitting output
    flow.add("PreviewImage", images=segment["end"])  # or name the output, or give its index

Groups run left to right until `row()`; a group's nodes run downwards until `column()`.
"""

import math
import uuid
from dataclasses import dataclass, field
from typing import Any

from .schemas import Schema, schema_of

TITLE, GAP, MARGIN, GROUP_TITLE = 30, 40, 20, 50
COLOURS = ("#3f789e", "#8A8", "#b58b2a", "#a1309b", "#88A", "#b06634")


def sample(name: str) -> str:
    """What samples/<name> is called in ComfyUI's input folder; "samples" is the whole folder."""
    return f"signsketch_{name}"


@dataclass(eq=False)
class Node:
    id: int
    schema: Schema
    title: str | None
    size: tuple[int, int]
    values: dict[str, Any]
    wires: dict[str, "Output"]
    bypassed: bool = False
    properties: dict[str, Any] = field(default_factory=dict)
    position: tuple[int, int] = (0, 0)

    def __getitem__(self, key: int | str) -> "Output":
        names = [name for name, _ in self.schema.outputs]
        if isinstance(key, str) and key not in names:
            raise KeyError(f"{self.schema.type} has the outputs {names}, not {key!r}")
        return Output(self, names.index(key) if isinstance(key, str) else key)


@dataclass(frozen=True)
class Output:
    node: Node
    slot: int

    @property
    def type(self) -> str:
        return self.node.schema.outputs[self.slot][1]


@dataclass
class Group:
    title: str
    note: str
    row: int
    columns: list[list[Node]] = field(default_factory=lambda: [[]])


def _fits(given: str, wanted: str) -> bool:
    return "*" in (given, wanted) or bool(set(given.split(",")) & set(wanted.split(",")))


class Workflow:
    folder = "workflows"

    def __init__(self, name: str) -> None:
        self.name = name
        self.nodes: list[Node] = []
        self.groups: list[Group] = []
        self._row = 0

    def group(self, title: str, note: str = "") -> None:
        self.groups.append(Group(title, note, self._row))

    def column(self) -> None:
        self.groups[-1].columns.append([])

    def row(self) -> None:
        self._row += 1

    def add(
        self,
        node_type: str,
        title: str | None = None,
        size: tuple[int, int] = (0, 0),
        /,
        **inputs: Any,
    ) -> Node:
        """Add a node. Each input is a widget's value, a node, or one of a node's outputs.

        `_size` (the least), `_bypassed` and `_properties` describe the node itself.
        """
        size, bypassed = inputs.pop("_size", size), inputs.pop("_bypassed", False)
        properties = inputs.pop("_properties", {})
        schema = schema_of(node_type)
        values, wires = {}, {}
        for name, value in inputs.items():
            if name not in schema.inputs:
                raise KeyError(f"{node_type} has the inputs {list(schema.inputs)}, not {name!r}")
            wanted = schema.inputs[name].type
            if not isinstance(value, Node | Output):
                values[name] = schema.inputs[name].checked(value)
                continue
            offered = [value]
            if isinstance(value, Node):
                offered = [value[slot] for slot in range(len(value.schema.outputs))]
            fitting = [o for o in offered if isinstance(o, Output) and _fits(o.type, wanted)]
            if not fitting:
                raise TypeError(f"{node_type}.{name} needs {wanted}")
            wires[name] = fitting[0]
        for name, spec in schema.inputs.items():
            if spec.required and not spec.is_widget and name not in wires:
                raise TypeError(f"{node_type}.{name} is not connected")
        width, height = map(max, size, schema.size)
        node = Node(len(self.nodes) + 1, schema, title, (width, height), values, wires, bypassed)
        node.properties.update(properties)
        self.nodes.append(node)
        if not self.groups:
            self.group(self.name)
        self.groups[-1].columns[-1].append(node)
        return node

    def find(self, name: str) -> Node:
        """The first node of this title or type."""
        return next(node for node in self.nodes if name in (node.title, node.schema.type))

    def to_json(self) -> dict[str, Any]:
        groups, notes = self._lay_out()
        links = [[number, *link] for number, link in enumerate(self._links(), 1)]
        nodes = [_node_json(node, links) for node in self.nodes] + notes
        return {
            "id": str(uuid.uuid5(uuid.NAMESPACE_OID, f"signsketch/{self.folder}/{self.name}")),
            "revision": 0,
            "last_node_id": max(node["id"] for node in nodes),
            "last_link_id": len(links),
            "nodes": nodes,
            "links": links,
            "groups": groups,
            "config": {},
            "extra": {},
            "version": 0.4,
        }

    def _links(self) -> list[tuple[int, int, int, int, str]]:
        """Each as (from node, from slot, to node, to slot, type)."""
        return [
            (source.node.id, source.slot, node.id, node.schema.slot(name), source.type)
            for node in self.nodes
            for name, source in node.wires.items()
        ]

    def _lay_out(self) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        groups: list[dict[str, Any]] = []
        notes: list[dict[str, Any]] = []
        left = top = bottom = row = 0
        for group in self.groups:
            if group.row != row:
                left, top, row = 0, bottom + GAP, group.row
            widths = [max((n.size[0] for n in column), default=400) for column in group.columns]
            width = sum(widths) + GAP * (len(widths) - 1)
            x, first = left + MARGIN, top + GROUP_TITLE + TITLE
            if group.note:
                size = (width, _note_height(group.note, width))
                number = max(node.id for node in self.nodes) + len(notes) + 1
                notes.append(_note_json(number, group.note, (x, first), size))
                first += size[1] + GAP + TITLE
            last = first
            for column, column_width in zip(group.columns, widths, strict=True):
                y = first
                for node in column:
                    node.position, node.size = (x, y), (column_width, node.size[1])
                    y += node.size[1] + GAP + TITLE
                x, last = x + column_width + GAP, max(last, y)
            box = [left, top, width + 2 * MARGIN, last - TITLE - top]
            groups.append(
                {
                    "id": len(groups) + 1,
                    "title": group.title,
                    "bounding": box,
                    "color": COLOURS[len(groups) % len(COLOURS)],
                    "flags": {},
                }
            )
            left, bottom = left + box[2] + GAP, max(bottom, top + box[3])
        return groups, notes


def _note_height(text: str, width: int) -> int:
    lines = sum(max(1, math.ceil(len(line) * 7 / (width - 50))) for line in text.splitlines())
    return max(100, 10 * math.ceil((50 + 18 * lines) / 10))


def _note_json(
    number: int, text: str, position: tuple[int, int], size: tuple[int, int]
) -> dict[str, Any]:
    return {
        "id": number,
        "type": "MarkdownNote",
        "title": "Note",
        "pos": position,
        "size": size,
        "flags": {},
        "order": number - 1,
        "mode": 0,
        "inputs": [],
        "outputs": [],
        "properties": {},
        "widgets_values": [text],
    }


def _node_json(node: Node, links: list[list[Any]]) -> dict[str, Any]:
    inputs = []
    for slot, spec in enumerate(node.schema.slots):
        link = next((link[0] for link in links if link[3:5] == [node.id, slot]), None)
        entry: dict[str, Any] = {"name": spec.name, "type": spec.type, "link": link}
        if spec.is_widget:
            entry["widget"] = {"name": spec.name}
        elif not spec.required:
            entry["shape"] = 7  # the hollow dot of an optional socket
        inputs.append(entry)
    outputs = [
        {"name": name, "type": kind, "links": [k[0] for k in links if k[1:3] == [node.id, slot]]}
        for slot, (name, kind) in enumerate(node.schema.outputs)
    ]
    return {
        "id": node.id,
        "type": node.schema.type,
        **({"title": node.title} if node.title else {}),
        "pos": node.position,
        "size": node.size,
        "flags": {},
        "order": node.id - 1,
        "mode": 4 if node.bypassed else 0,
        "inputs": inputs,
        "outputs": outputs,
        "properties": {"Node name for S&R": node.schema.type, **node.properties},
        "widgets_values": node.schema.widget_values(node.values),
    }
