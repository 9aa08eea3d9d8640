"""Run a built workflow in this process, on ComfyUI's own executor and with its default cache."""

import asyncio
import time
import uuid
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import execution
from comfy.model_management import total_ram

from ..signing.errors import SignSketchError
from .workflows.builder import Node, Workflow


def named(flow: Workflow, name: str) -> list[Node]:
    """The nodes with this title or type."""
    if found := [node for node in flow.nodes if name in (node.title, node.schema.type)]:
        return found
    raise SignSketchError(f"The workflow {flow.name} has no node called {name!r}.")


def set_widgets(flow: Workflow, name: str, **values: Any) -> None:
    for node in named(flow, name):
        widgets = [widget.name for widget in node.schema.widgets]
        if unknown := sorted(values.keys() - set(widgets)):
            raise SignSketchError(f"{name} has no {unknown[0]!r}, only {', '.join(widgets)}.")
        node.values.update(values)


def api_prompt(flow: Workflow) -> dict[str, Any]:
    def inputs(node: Node) -> dict[str, Any]:
        defaults = {widget.name: widget.default for widget in node.schema.widgets}
        wires = {name: [str(wire.node.id), wire.slot] for name, wire in node.wires.items()}
        return defaults | node.values | wires

    return {str(n.id): {"class_type": n.schema.type, "inputs": inputs(n)} for n in flow.nodes}


class GraphRunner:
    """Stands in for the server. Cached outputs carry over from run to run, as they do there."""

    def __init__(self) -> None:
        self.client_id = self.last_node_id = None
        self.seconds: dict[str, float] = defaultdict(float)  # by node type, over all runs
        self._running: tuple[str, float] | None = None
        self._prompt: dict[str, Any] = {}
        headroom = {"lru": 0, "ram": 2.0, "ram_inactive": total_ram / 1024}
        self._executor = execution.PromptExecutor(self, execution.CacheType.RAM_PRESSURE, headroom)

    def run(self, flow: Workflow, targets: Sequence[Node] = ()) -> None:
        """Run as far as `targets`, by default all output nodes."""
        self._prompt, prompt_id = api_prompt(flow), str(uuid.uuid4())
        _, refusal, outputs, faults = asyncio.run(
            execution.validate_prompt(prompt_id, self._prompt, None)
        )
        if refusal or faults:
            errors = [error for fault in faults.values() for error in fault["errors"]] or [refusal]
            raise SignSketchError("; ".join(f"{e['message']}: {e['details']}" for e in errors))
        wanted = [str(node.id) for node in targets] or outputs
        self._executor.execute(self._prompt, prompt_id, {"client_id": "runner"}, wanted)
        self._switch_to(None)
        if error := dict(self._executor.status_messages).get("execution_error"):
            raise SignSketchError(f"{error['node_type']}: {error['exception_message']}")

    def send_sync(self, event: Any, data: Any, client_id: str | None = None) -> None:
        if event == "executing":
            self._switch_to(self._prompt[data["node"]]["class_type"])

    def _switch_to(self, node_type: str | None) -> None:
        now = time.perf_counter()
        if self._running:
            self.seconds[self._running[0]] += now - self._running[1]
        self._running = (node_type, now) if node_type else None
