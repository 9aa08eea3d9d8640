"""A node's sockets, widgets and size, as the editor will build it. ComfyUI must be loaded."""

from dataclasses import dataclass
from typing import Any

WIDGET_TYPES = {"INT": 0, "FLOAT": 0.0, "STRING": "", "BOOLEAN": False, "COMBO": "", "COLOR": ""}
UPLOADS = ("image_upload", "video_upload", "audio_upload")

# Room for what a node shows once it has run: (least width, extra height).
ROOM = {
    "LoadImage": (320, 320),
    "LoadVideo": (320, 320),
    "PreviewImage": (320, 300),
    "MaskPreview": (320, 300),
    "SaveImage": (400, 400),
    "SaveVideo": (400, 400),
    "PreviewAny": (320, 160),
    "SignSegment": (460, 490),
    "SignHands": (420, 540),
    "SignPaintMask": (380, 480),
    "SplineArrows": (480, 600),
    "SignReview": (680, 520),
    "SignSave": (420, 500),
}


@dataclass(frozen=True)
class Input:
    name: str
    type: str
    required: bool
    options: dict[str, Any]

    @property
    def is_widget(self) -> bool:
        kind = self.options.get("widgetType", self.type)
        return kind in WIDGET_TYPES and not self.options.get("forceInput")

    @property
    def default(self) -> Any:
        fallback = self.options.get("options") or [WIDGET_TYPES.get(self.type, "")]
        return self.options.get("default", fallback[0])

    @property
    def has_control(self) -> bool:
        """Whether the editor adds "control after generate", which saves a value of its own."""
        is_seed = self.type == "INT" and self.name in ("seed", "noise_seed")
        return bool(self.options.get("control_after_generate", is_seed))

    @property
    def has_upload(self) -> bool:
        return any(self.options.get(key) for key in UPLOADS)

    def checked(self, value: Any) -> Any:
        choices = self.options.get("options")
        names_a_file = isinstance(value, str) and ("." in value or value.startswith("signsketch_"))
        if not self.is_widget:
            raise TypeError(f"{self.name} is a {self.type} socket, not a widget")
        if self.type == "COMBO" and choices and value not in choices and not names_a_file:
            raise ValueError(f"{self.name} is one of {choices}, not {value!r}")
        return value


@dataclass(frozen=True)
class Schema:
    type: str
    inputs: dict[str, Input]
    outputs: list[tuple[str, str]]  # name, type
    reports: bool  # whether it may show a report after a run

    @property
    def widgets(self) -> list[Input]:
        return [spec for spec in self.inputs.values() if spec.is_widget]

    @property
    def slots(self) -> list[Input]:
        """The inputs in the editor's order: sockets, then the widgets that can take a wire."""
        sockets = [spec for spec in self.inputs.values() if not spec.is_widget]
        return sockets + [spec for spec in self.widgets if not spec.options.get("socketless")]

    def slot(self, name: str) -> int:
        return [spec.name for spec in self.slots].index(name)

    def widget_values(self, values: dict[str, Any]) -> list[Any]:
        saved = []
        for spec in self.widgets:
            saved.append(values.get(spec.name, spec.default))
            saved += ["fixed"] * spec.has_control
        return saved + ["image"] * any(spec.has_upload for spec in self.widgets)

    @property
    def size(self) -> tuple[int, int]:
        """Enough for the Vue renderer, whose rows are the taller."""
        rows = max(len(self.inputs) - len(self.widgets), len(self.outputs))
        lines = sum(
            4 if spec.options.get("multiline") else 1 + spec.has_control + spec.has_upload
            for spec in self.widgets
        )
        lines += any(spec.options.get("advanced") for spec in self.widgets)
        width, extra = ROOM.get(self.type, (320, 100 * self.reports))
        return width, 10 * -(-(30 + 24 * rows + 32 * lines + extra) // 10)


def schema_of(node_type: str) -> Schema:
    import nodes

    node = nodes.NODE_CLASS_MAPPINGS[node_type]
    declared = node.INPUT_TYPES()
    inputs = {}
    for section in ("required", "optional"):
        for name, (kind, *rest) in declared.get(section, {}).items():
            options = dict(rest[0]) if rest else {}
            if not isinstance(kind, str):
                kind, options["options"] = "COMBO", list(kind)
            elif kind == "COMFY_DYNAMICCOMBO_V3":  # only the choices that add no further widgets
                plain = (one for one in options["options"] if not any(one["inputs"].values()))
                options |= {"widgetType": "COMBO", "options": [one["key"] for one in plain]}
            inputs[name] = Input(name, str(kind), section == "required", options)
    kinds = [str(kind) if isinstance(kind, str) else "COMBO" for kind in node.RETURN_TYPES]
    names = getattr(node, "RETURN_NAMES", None) or kinds
    reports = str(getattr(node, "CATEGORY", "")).startswith("SignSketch") and (
        node.OUTPUT_NODE or node.HAS_INTERMEDIATE_OUTPUT
    )
    return Schema(node_type, inputs, list(zip(names, kinds, strict=True)), reports)
