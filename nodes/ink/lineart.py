"""Line art from any picture."""

import torch
from comfy.model_management import get_torch_device
from comfy_api.latest import io

from ...drawing.lineart import LINEART_METHODS, WEIGHTS, LineartMethod, lineart_edges
from ...signing.corrections.masks import SignMasks
from ...signing.masks import part_masks
from ...signing.sign import Sign
from ..host.folders import model_folder
from ..host.progress import Progress
from ..host.tensors import to_rgb
from ..sockets import MasksSocket, Menu, SignSocket
from .fields import key_number, pose_input


class LineartEdges(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="LineartEdges",
            display_name="Lineart Edges",
            category=Menu.DRAWING,
            description="Black lines on white from a picture. With the sign connected, it removes "
            "the background and restores the fingers in front of face and neck.",
            search_aliases=["edges", "line drawing", "sketch"],
            inputs=[
                io.Image.Input("image", tooltip="With a sign: its start_image or end_image."),
                io.Combo.Input(
                    "method",
                    list(LINEART_METHODS),
                    default="filter",
                    tooltip="filter needs no weights. The learned ones are the IlluSign paper's; "
                    "their weights are downloaded unless they are in models/signsketch.",
                ),
                pose_input(),
                SignSocket.Input("sign", optional=True, tooltip="The sign that the image shows."),
                MasksSocket.Input(
                    "masks", optional=True, tooltip="The sign's masks, if you changed them."
                ),
            ],
            outputs=[io.Image.Output("image", tooltip="The line art, at the picture's size.")],
        )

    @classmethod
    def execute(
        cls,
        image: torch.Tensor,
        method: LineartMethod,
        pose: str,
        sign: Sign | None = None,
        masks: SignMasks | None = None,
    ) -> io.NodeOutput:
        key = parts = None
        if sign := sign or (masks.sign if masks else None):
            number = key_number(sign, pose)
            if masks:
                masks.check_fits(sign)
            key = sign.keys[number]
            parts = masks.keys[number] if masks else part_masks(key)
        folder = model_folder("signsketch")
        has_weights = method in WEIGHTS and (folder / WEIGHTS[method]).is_file()
        progress, drawn = Progress(len(image)), []
        for picture in image:
            lines = lineart_edges(
                to_rgb(picture),
                method,
                folder=folder if has_weights else None,
                key=key,
                masks=parts,
                device=str(get_torch_device()),
            )
            drawn.append(torch.from_numpy(lines))
            progress(len(drawn))
        return io.NodeOutput(torch.stack(drawn)[..., None].repeat(1, 1, 1, 3))
