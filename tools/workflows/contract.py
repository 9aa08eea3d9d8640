"""What saved workflows rely on in each node. Record it before a release:

    python -m signsketch.tools.workflows.contract

A change that would break a saved workflow is refused; additions are recorded.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..host import PACK, import_comfy
from .schemas import schema_of

RECORD = PACK / "tests" / "host" / "node_contract.json"
Contract = dict[str, dict[str, Any]]


def current_contract() -> Contract:
    """ComfyUI must be loaded."""
    import nodes

    return {
        node_id: _terms(node_id)
        for node_id, node in sorted(nodes.NODE_CLASS_MAPPINGS.items())
        if node.__module__.startswith("signsketch.nodes.")
    }


def _terms(node_id: str) -> dict[str, Any]:
    schema = schema_of(node_id)
    sockets = [spec for spec in schema.inputs.values() if not spec.is_widget]
    return {
        "sockets": [f"{spec.name}: {spec.type}" for spec in sockets],
        "widgets": [
            f"{spec.name}: {spec.type}{' with control' * spec.has_control}"
            for spec in schema.widgets
        ],
        "outputs": [f"{name}: {kind}" for name, kind in schema.outputs],
        "required": [spec.name for spec in schema.inputs.values() if spec.required],
        "choices": [  # but not file names, which differ between machines
            f"{spec.name}: {choice}"
            for spec in schema.widgets
            for choice in spec.options.get("options") or ()
            if "." not in str(choice) and not str(choice).startswith("signsketch_")
        ],
    }


def breaches(released: Contract, current: Contract) -> Iterator[str]:
    for node_id, old in released.items():
        new = current.get(node_id)
        if new is None:
            yield f"{node_id} is gone"
            continue
        for kind in ("sockets", "widgets", "outputs"):  # saved by position, so append only
            if new[kind][: len(old[kind])] != old[kind]:
                yield f"{node_id}: the {kind} must begin with {old[kind]}, but are {new[kind]}"
        for name in set(new["required"]) - set(old["required"]):
            yield f"{node_id}: {name} must be optional, since saved API prompts lack it"
        for choice in set(old["choices"]) - set(new["choices"]):
            yield f"{node_id}: the choice '{choice}' is gone"


def main() -> None:
    with tempfile.TemporaryDirectory() as base:
        import_comfy(Path(base))
        current = current_contract()
    released = json.loads(RECORD.read_text("utf-8")) if RECORD.exists() else {}
    if found := list(breaches(released, current)):
        sys.exit("\n".join(found))
    RECORD.write_text(json.dumps(current, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
