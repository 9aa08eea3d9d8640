"""SignFreeU."""

from typing import Any

from comfy_api.latest import io
from torch import Tensor

from ...diffusion.freeu import FreeUSettings, reweigh_backbone
from ..host.model import decoder_of
from ..sockets import Menu
from .inputs import number


class SignFreeU(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        code = FreeUSettings()
        return io.Schema(
            node_id="SignFreeU",
            display_name="FreeU (IlluSign variant)",
            category=Menu.ILLUSIGN,
            description="The FreeU variant of IlluSign's public code. It filters the decoder's "
            "backbone, where the stock FreeU node filters the skip connections.",
            inputs=[
                io.Model.Input("model", tooltip="An SD1.x, SD2 or SDXL model."),
                number("b1", code.b1, (0, 10), "Scales half the channels at the coarser levels."),
                number("s1", code.s1, (0, 10), "Scales the lowest frequencies at those levels."),
                number("b2", code.b2, (0, 10), "Scales half the channels at the finest level."),
                number("s2", code.s2, (0, 10), "Scales the lowest frequencies at that level."),
            ],
            outputs=[
                io.Model.Output(
                    "patched", display_name="model", tooltip="Connect it to every DDPM Invert."
                )
            ],
        )

    @classmethod
    def execute(cls, model: Any, **widgets: float) -> io.NodeOutput:
        factors = FreeUSettings(**widgets).factors(decoder_of(model))

        def patch(backbone: Tensor, skip: Tensor, options: dict[str, Any]) -> tuple[Tensor, Tensor]:
            if (block := options["block"][1]) in factors:
                backbone = reweigh_backbone(backbone, *factors[block])
            return backbone, skip

        patched = model.clone()
        patched.set_model_output_block_patch(patch)
        return io.NodeOutput(patched)
