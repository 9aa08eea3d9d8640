"""The nodes that bring pictures to the VAE."""

import numpy as np
from comfy_api.latest import io
from PIL import Image
from torch import Tensor

from ...diffusion.pictures import LATENT_CELL, STYLE_FOLDER, prepare_picture, shipped_styles
from ...signing.errors import SignSketchError
from ..host.tensors import to_image
from ..sockets import Menu


class SignPreparePicture(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignPreparePicture",
            display_name="Prepare Picture",
            category=Menu.ILLUSIGN,
            description="Makes any picture fit for VAE Encode: on white paper, at the model's "
            "size, and with dark lines if it is line art.",
            inputs=[
                io.Image.Input("image", tooltip="Grey, RGB or RGBA, of any size."),
                io.Int.Input(
                    "size",
                    default=512,
                    min=0,
                    max=4096,
                    step=LATENT_CELL,
                    tooltip="Scale to about size x size pixels, keeping the shape: 512 for SD1.x, "
                    "768 for SD2.1, 1024 for SDXL. 0 keeps the picture's own size.",
                ),
                io.Boolean.Input(
                    "line_art",
                    default=False,
                    tooltip="Turn light lines on a dark or clear ground into dark lines on white.",
                ),
                io.Mask.Input(
                    "transparency",
                    optional=True,
                    tooltip="Load Image's MASK. Without it, a clear ground turns black.",
                ),
            ],
            outputs=[io.Image.Output("picture", display_name="picture", tooltip="For VAE Encode.")],
        )

    @classmethod
    def execute(
        cls, image: Tensor, size: int, line_art: bool, transparency: Tensor | None = None
    ) -> io.NodeOutput:
        return io.NodeOutput(prepare_picture(image, transparency, size, line_art))


class SignStylePicture(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignStylePicture",
            display_name="Style Picture",
            category=Menu.ILLUSIGN,
            description="A style picture that comes with SignSketch, drawn by its ink route from "
            "a synthetic signer. For a style of your own, use Load Image.",
            inputs=[io.Combo.Input("name", options=shipped_styles(), tooltip="Which picture.")],
            outputs=[io.Image.Output("image", display_name="image", tooltip="512 x 512.")],
        )

    @classmethod
    def execute(cls, name: str) -> io.NodeOutput:
        if name not in shipped_styles():
            raise SignSketchError(f"No style picture is called {name!r}: {shipped_styles()}.")
        with Image.open(STYLE_FOLDER / f"{name}.png") as picture:
            return io.NodeOutput(to_image([np.asarray(picture.convert("RGB"))]))
