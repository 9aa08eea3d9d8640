"""StyleInjectKSampler."""

from typing import Any, cast

from comfy_api.latest import io

from ...diffusion.inversion import Inversion
from ...diffusion.style import StyleSettings, transfer_style
from ..host.model import HostModel
from ..sockets import Menu
from .inputs import InversionSocket, contrast, layers, number, step, swap_guidance


class StyleInjectKSampler(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        paper = StyleSettings()
        return io.Schema(
            node_id="StyleInjectKSampler",
            display_name="Style Inject KSampler",
            category=Menu.ILLUSIGN,
            description="Redraws a picture in the style of another: queries come from the picture "
            "and its edges, keys and values from the style.",
            inputs=[
                InversionSocket.Input("image", tooltip="The video frame, or any picture."),
                InversionSocket.Input("style", tooltip="The style picture, of any size."),
                number("gamma", paper.gamma, (0, 5), "Weight of the image's queries."),
                number("delta", paper.delta, (0, 5), "Weight of the edges' queries, if connected."),
                contrast(paper.contrast),
                swap_guidance(),
                io.Boolean.Input(
                    "adain",
                    default=paper.adain,
                    tooltip="Match the latent's mean and spread, and so its tones, to the style's.",
                ),
                step("adain_start", paper.adain_start, "First step with AdaIN, from 0.", True),
                step("adain_end", paper.adain_end, "First step without AdaIN again.", True),
                step("inject_start", paper.inject_start, "First injected step, from 0.", True),
                step("inject_end", paper.inject_end, "First step without injection again.", True),
                layers(),
                io.Boolean.Input(
                    "structure_steps",
                    default=paper.structure_steps,
                    advanced=True,
                    tooltip="As the public code: on every fifth step below 40, keys and values "
                    "come from the edges (or the image) instead of the style.",
                ),
                InversionSocket.Input(
                    "edges",
                    optional=True,
                    tooltip="The image's line art, dark on white. The output starts from it.",
                ),
            ],
            outputs=[
                io.Latent.Output("latent", display_name="latent", tooltip="The restyled picture.")
            ],
        )

    @classmethod
    def execute(
        cls, image: Inversion, style: Inversion, edges: Inversion | None = None, **widgets: Any
    ) -> io.NodeOutput:
        host = cast(HostModel, image.backbone)
        samples = transfer_style(image, style, edges, StyleSettings(**widgets), host.progress())
        return io.NodeOutput(host.to_wire(samples))
