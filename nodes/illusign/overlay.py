"""QueryOverlay."""

from typing import Any, cast

import torch
from comfy_api.latest import io
from torch import Tensor
from torch.nn import functional

from ...diffusion.inversion import Inversion
from ...diffusion.overlay import OverlaySettings, hands_overlap, overlay
from ...diffusion.pictures import LATENT_CELL
from ..host.display import report
from ..host.model import HostModel
from ..sockets import Menu
from .inputs import InversionSocket, contrast, layers, number, step, swap_guidance

OVERLAID = "The start and end poses are overlaid."
FORCED = "The moving hands overlap, but the overlay was forced."
SKIPPED = "The moving hands overlap, so the overlay was skipped; its latent is the start pose."


class QueryOverlay(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        paper = OverlaySettings()
        masks = {
            "start_mask": "Hands and arms of the start pose, kept from the start illustration.",
            "end_mask": "Hands and arms of the end pose, taken from the end illustration.",
            "start_hands": "The moving hands at the start, for the overlap test.",
            "end_hands": "The moving hands at the end, for the overlap test.",
        }
        return io.Schema(
            node_id="QueryOverlay",
            display_name="Query Overlay",
            category=Menu.ILLUSIGN,
            description="Merges the start and end illustrations into one with both pairs of hands, "
            "by choosing between their attention queries.",
            has_intermediate_output=True,
            inputs=[
                InversionSocket.Input("start", lazy=True, tooltip="The start illustration."),
                InversionSocket.Input("end", lazy=True, tooltip="The end illustration."),
                number(
                    "quantile",
                    paper.quantile,
                    (0, 1),
                    "The share of the picture, where the two differ most, that comes from the end.",
                ),
                step("composed_steps", paper.composed_steps, "Steps with composed queries."),
                step("free_steps", paper.free_steps, "The last steps, which run unedited."),
                swap_guidance(),
                io.Boolean.Input(
                    "force", default=False, tooltip="Overlay even when the moving hands overlap."
                ),
                number(
                    "mask_coverage",
                    paper.mask_coverage,
                    (0.01, 1),
                    "How much of a token a mask must cover to claim it. Lower keeps thin fingers.",
                    advanced=True,
                ),
                contrast(paper.contrast, advanced=True),
                layers(),
                *(io.Mask.Input(name, optional=True, tooltip=tip) for name, tip in masks.items()),
                io.Latent.Input(
                    "start_latent",
                    optional=True,
                    lazy=True,
                    tooltip="The start illustration itself. With it, a skipped overlay does not "
                    "even invert the start.",
                ),
                InversionSocket.Input(
                    "style",
                    optional=True,
                    lazy=True,
                    tooltip="Take keys and values from this picture instead of the output itself.",
                ),
            ],
            outputs=[
                io.Latent.Output(
                    "latent",
                    display_name="latent",
                    tooltip="Both poses in one picture, or the start alone if skipped.",
                ),
                io.Mask.Output(
                    "dissimilarity",
                    display_name="dissimilarity",
                    tooltip="How often each place counted as dissimilar, over layers and steps.",
                ),
                io.Boolean.Output(
                    "skipped", display_name="skipped", tooltip="True if the overlay was skipped."
                ),
                io.String.Output(
                    "status", display_name="status", tooltip="What was done, as a sentence."
                ),
            ],
        )

    @classmethod
    def check_lazy_status(cls, force: bool, **inputs: Any) -> list[str]:
        """A skipped overlay never asks for the end illustration, so it is not even drawn."""
        needed = ["start", "end", "style"]
        if not force and hands_overlap(inputs.get("start_hands"), inputs.get("end_hands")).all():
            needed = ["start_latent" if "start_latent" in inputs else "start"]
        return [name for name in needed if name in inputs and inputs[name] is None]

    @classmethod
    def execute(
        cls,
        start: Inversion,
        end: Inversion,
        force: bool = False,
        start_mask: Tensor | None = None,
        end_mask: Tensor | None = None,
        start_hands: Tensor | None = None,
        end_hands: Tensor | None = None,
        start_latent: dict[str, Tensor] | None = None,
        style: Inversion | None = None,
        **widgets: Any,
    ) -> io.NodeOutput:
        overlapping = hands_overlap(start_hands, end_hands)
        if overlapping.all() and not force:
            latent = start_latent or cast(HostModel, start.backbone).to_wire(start.latent)
            return _output(latent, torch.zeros_like(latent["samples"][:, 0]), True, SKIPPED)

        host = cast(HostModel, start.backbone)
        masks, settings = (start_mask, end_mask), OverlaySettings(**widgets)
        result = overlay(start, end, masks, style, settings, host.progress())
        status = FORCED if overlapping.any() else OVERLAID
        if overlapping.any() and not force:
            result = result.without(overlapping, start)
            numbers = ", ".join(str(index + 1) for index in overlapping.nonzero()[:, 0].tolist())
            status = f"Picture {numbers} of the batch: {SKIPPED}"
        return _output(host.to_wire(result.latent), result.dissimilarity, False, status)


def _output(
    latent: dict[str, Tensor], dissimilarity: Tensor, skipped: bool, status: str
) -> io.NodeOutput:
    mask = functional.interpolate(dissimilarity[:, None].float(), scale_factor=LATENT_CELL)[:, 0]
    return io.NodeOutput(latent, mask, skipped, status, ui=report(status))
