"""The figure: its style, drawn in ink or taken from pictures."""

from dataclasses import replace

import torch
from comfy_api.latest import io

from ...drawing.drawing import ink_drawing, picture_drawing
from ...drawing.ink import draw_figures
from ...drawing.style import ARROW_LOOKS, START_LOOKS, ArrowStyle, Style
from ...drawing.view.choice import VIEWS, viewed
from ...signing.corrections.hands import sign_with_doubts
from ...signing.corrections.masks import SignMasks
from ...signing.sign import Sign
from ..host.display import report
from ..host.tensors import one_picture, to_image
from ..sockets import DrawingSocket, MasksSocket, Menu, SignSocket, StyleSocket

DETAILS = ("plain", "normal", "fine")
_IF_TURNED = "If turned, it no longer lines up with the frames."


def _style_input() -> io.Input:
    return StyleSocket.Input("style", optional=True, tooltip="From Sign Style.")


def _factor_input(name: str, tooltip: str) -> io.Float.Input:
    return io.Float.Input(name, default=1.0, min=0.1, max=10.0, step=0.05, tooltip=tooltip)


class SignStyle(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignStyle",
            display_name="Sign Style",
            category=Menu.DRAWING,
            description="One look for every signer: lines, start pose, fills and arrows.",
            inputs=[
                _factor_input("line_weight", "The width of all lines; 1 is normal."),
                io.Combo.Input(
                    "detail",
                    list(DETAILS),
                    default="normal",
                    tooltip="How many inner lines are drawn, such as creases and strands of hair.",
                ),
                io.Combo.Input(
                    "start_pose",
                    list(START_LOOKS),
                    tooltip="How the start pose differs from the bold end pose.",
                ),
                io.Boolean.Input(
                    "fills", default=False, tooltip="Flat colours for skin, hair and clothes."
                ),
                io.Boolean.Input(
                    "taper",
                    default=True,
                    tooltip="Lines that swell and thin like a pen's. Off: lines of even width.",
                ),
                io.Combo.Input("arrow_look", list(ARROW_LOOKS), tooltip="The shape of arrows."),
                io.String.Input(
                    "arrow_colour",
                    default=ArrowStyle.colour,
                    tooltip="A colour name, such as black, or #rrggbb.",
                ),
                _factor_input("arrow_width", "The width of arrows; 1 is normal."),
                io.Boolean.Input(
                    "solid_hair",
                    default=Style.solid_hair,
                    optional=True,
                    tooltip="Fill dark hair with ink. Off: every signer's hair is drawn in lines.",
                ),
            ],
            outputs=[StyleSocket.Output("style", tooltip="For Ink Drawing or Picture Drawing.")],
        )

    @classmethod
    def execute(
        cls,
        line_weight: float,
        detail: str,
        start_pose: str,
        fills: bool,
        taper: bool,
        arrow_look: str,
        arrow_colour: str,
        arrow_width: float,
        solid_hair: bool = Style.solid_hair,
    ) -> io.NodeOutput:
        arrow = ArrowStyle(arrow_look, arrow_colour, arrow_width)
        style = Style(line_weight, DETAILS.index(detail), start_pose, fills, taper)
        return io.NodeOutput(replace(style, arrow=arrow, solid_hair=solid_hair))


class SignInk(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignInk",
            display_name="Ink Drawing",
            category=Menu.DRAWING,
            description="Draws the signer as vector strokes: a light start pose and a bold end "
            "pose on one body. It needs no checkpoint and no GPU.",
            search_aliases=["illustration", "vector", "draw signer"],
            inputs=[
                SignSocket.Input("sign", tooltip="From Sign Segment or Correct Hands."),
                MasksSocket.Input(
                    "masks", optional=True, tooltip="Without them, refined masks are made here."
                ),
                _style_input(),
                io.Combo.Input(
                    "view",
                    list(VIEWS),
                    default="front",
                    optional=True,
                    tooltip="front is as filmed. left and right turn the figure to that side of "
                    "the picture, and auto does so for some signs whose hands point at the camera. "
                    "A turned image no longer lines up with the frames, so keep front if the "
                    "images are used together with the sign or its masks.",
                ),
            ],
            outputs=[
                DrawingSocket.Output("drawing", tooltip="The vectors, for Spline Arrows."),
                io.Image.Output(
                    "image", tooltip=f"The drawing in the sign's crop, 1024 px square. {_IF_TURNED}"
                ),
                io.Image.Output(
                    "start_image", tooltip=f"The start pose alone, in bold lines. {_IF_TURNED}"
                ),
                io.Image.Output("end_image", tooltip=f"The end pose alone. {_IF_TURNED}"),
            ],
            has_intermediate_output=True,
        )

    @classmethod
    def execute(
        cls,
        sign: Sign,
        masks: SignMasks | None = None,
        style: Style | None = None,
        view: str = "front",
    ) -> io.NodeOutput:
        if masks:
            masks.check_fits(sign)
            sign = sign_with_doubts(sign, list(masks.doubts))
        sign = viewed(sign, view)
        figures = draw_figures(sign, masks.keys if masks else None)
        drawing = ink_drawing(sign, style, figures)
        pictures = drawing.image(), drawing.pose_image(0), drawing.pose_image(len(figures) - 1)
        shown = report(f"Drawn in the {sign.facing} view.", drawing.doubts)
        return io.NodeOutput(drawing, *(to_image([picture]) for picture in pictures), ui=shown)


class SignPictures(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignPictures",
            display_name="Picture Drawing",
            category=Menu.DRAWING,
            description="Makes a drawing of pictures from any other node, such as IlluSign's, "
            "so that they get arrows and a layout.",
            inputs=[
                SignSocket.Input("sign", tooltip="The sign whose crop the pictures show."),
                io.Image.Input("start", optional=True, tooltip="The start pose, at any size."),
                io.Image.Input("end", optional=True, tooltip="The end pose, at any size."),
                io.Image.Input(
                    "overlay",
                    optional=True,
                    tooltip="Both poses in one picture. Without it they stand side by side.",
                ),
                _style_input(),
                io.Boolean.Input(
                    "overlay_skipped",
                    optional=True,
                    force_input=True,
                    tooltip="From Query Overlay. If true, the overlay picture is not used.",
                ),
            ],
            outputs=[DrawingSocket.Output("drawing", tooltip="For Spline Arrows or Sign Layout.")],
        )

    @classmethod
    def execute(
        cls,
        sign: Sign,
        start: torch.Tensor | None = None,
        end: torch.Tensor | None = None,
        overlay: torch.Tensor | None = None,
        style: Style | None = None,
        overlay_skipped: bool = False,
    ) -> io.NodeOutput:
        given = {"start": start, "end": end, "overlay": None if overlay_skipped else overlay}
        pictures = {name: one_picture(im, name) for name, im in given.items() if im is not None}
        return io.NodeOutput(picture_drawing(sign, **pictures, style=style))
