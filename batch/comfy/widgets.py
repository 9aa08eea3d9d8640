"""Naming a saved node's widget values, which the editor stores by position."""

from collections.abc import Iterator, Mapping
from typing import Any

_DEFAULTS = {"INT": 0, "FLOAT": 0.0, "STRING": "", "BOOLEAN": False, "COMBO": None, "COLOR": ""}
_DYNAMIC = "COMFY_DYNAMICCOMBO_V3"
_CONTROLS = ("fixed", "increment", "increment-wrap", "decrement", "randomize")


def widget_values(node: Mapping[str, Any], schema: Mapping[str, Any]) -> dict[str, Any]:
    """`schema` is the node's entry in /object_info. Widgets that it has gained get defaults."""
    saved = node.get("widgets_values") or []
    # Packs add widgets of their own types, which only the saved node reveals.
    shown = {one["name"] for one in node.get("inputs") or () if "widget" in one}
    waiting = [] if isinstance(saved, dict) else list(saved)
    values: dict[str, Any] = {}

    def read(inputs: Mapping[str, Any], order: Mapping[str, Any], prefix: str) -> None:
        for short, kind, options in _declared(inputs, order):
            name = prefix + short
            is_widget = kind in _DEFAULTS or kind == _DYNAMIC or options.get("socketless")
            if options.get("forceInput") or not (is_widget or name in shown):
                continue
            choices = options.get("options") or [_DEFAULTS.get(kind)]
            usual = options.get("default", choices[0]["key"] if kind == _DYNAMIC else choices[0])
            if isinstance(saved, dict):  # as VideoHelperSuite saves them
                value = saved.get(name, usual)
            else:
                value = waiting.pop(0) if waiting else usual
            values[name] = literal(value)
            controlled = options.get("control_after_generate", short in ("seed", "noise_seed"))
            if controlled and waiting and waiting[0] in _CONTROLS:
                del waiting[: 2 if kind == "COMBO" else 1]  # a combo's control has a filter too
            if kind == _DYNAMIC:
                for choice in choices:
                    if choice["key"] == value:
                        read(choice["inputs"], {}, f"{name}.")

    read(schema["input"], schema.get("input_order", {}), "")
    return values


def literal(value: Any) -> Any:
    """In a prompt a bare list means a link."""
    return {"__value__": value} if isinstance(value, list) else value


def _declared(
    inputs: Mapping[str, Any], order: Mapping[str, Any]
) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    for section in ("required", "optional"):
        for name in order.get(section) or inputs.get(section, {}):
            kind, *rest = inputs[section][name]
            options = rest[0] if rest and isinstance(rest[0], dict) else {}
            if isinstance(kind, list):
                kind, options = "COMBO", options | {"options": kind}
            yield name, options.get("widgetType", kind), options
