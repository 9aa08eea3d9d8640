"""Movement marks, on an ink drawing or on any picture."""

from dataclasses import replace

import torch
from comfy_api.latest import io

from ...drawing.corrections import figure_crop, read_marks
from ...drawing.drawing import Drawing, picture_drawing
from ...drawing.marks.paths import LANDMARKS
from ...drawing.marks.planning import plan_marks, reclassified
from ...drawing.raster import mark_image
from ...signing.corrections.hands import sign_with_doubts
from ...signing.errors import SignSketchError
from ...signing.sign import Sign
from ...signing.source import fingerprint
from ...signing.stroke import MOVEMENT_KINDS
from ..host.display import report
from ..host.tensors import to_image, to_rgb
from ..sockets import DrawingSocket, Menu, SignSocket
from .fields import correction_input
from .views import arrows_view

MOVEMENTS = {"auto": None} | {kind: kind for kind in MOVEMENT_KINDS}


class SplineArrows(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SplineArrows",
            display_name="Spline Arrows",
            category=Menu.DRAWING,
            description="Draws the movement of each moving hand, on a drawing or on any picture "
            "of the sign's crop. Edit the arrows on the node.",
            search_aliases=["arrow editor", "movement marks", "motion arrows"],
            inputs=[
                DrawingSocket.Input(
                    "drawing", optional=True, tooltip="From Ink Drawing or Picture Drawing."
                ),
                io.Image.Input(
                    "image",
                    optional=True,
                    tooltip="Instead of a drawing: pictures of the sign's crop, at any size. "
                    "They must show the signer as filmed, not turned.",
                ),
                SignSocket.Input("sign", optional=True, tooltip="The sign that the image shows."),
                io.Combo.Input(
                    "movement",
                    list(MOVEMENTS),
                    tooltip="The class of movement, which decides the kind of mark.",
                ),
                io.Combo.Input(
                    "landmark",
                    list(LANDMARKS),
                    tooltip="The point of the hand that the arrow follows.",
                ),
                io.Boolean.Input(
                    "plain_spline",
                    default=False,
                    tooltip="One least-squares B-spline on each moving hand's path, as in the "
                    "IlluSign paper, instead of the mark for the movement's class.",
                ),
                io.String.Input(
                    "colour",
                    default="",
                    tooltip="A colour name or #rrggbb. Empty means the style's, which is orange.",
                ),
                io.Float.Input(
                    "width",
                    default=1.0,
                    min=0.1,
                    max=10.0,
                    step=0.05,
                    tooltip="Multiplies the style's arrow width.",
                ),
                correction_input("arrow editor"),
            ],
            outputs=[
                DrawingSocket.Output("drawing", tooltip="The drawing with its marks as vectors."),
                io.Image.Output("image", tooltip="The drawing, or each picture, with the marks."),
            ],
            has_intermediate_output=True,
        )

    @classmethod
    def execute(
        cls,
        movement: str,
        landmark: str,
        plain_spline: bool,
        colour: str,
        width: float,
        correction: str,
        drawing: Drawing | None = None,
        image: torch.Tensor | None = None,
        sign: Sign | None = None,
    ) -> io.NodeOutput:
        drawing = _backdrop(drawing, image, sign)
        sign = reclassified(drawing.sign, MOVEMENTS[movement])
        clip = fingerprint(sign.clip, len(sign.track))
        marks = automatic = plan_marks(sign, landmark, plain=plain_spline, figures=drawing.figures)
        edited = read_marks(correction)
        if edited and (objection := edited.objection(sign, clip)):
            sign, edited = sign_with_doubts(sign, [objection]), None
        if edited:
            marks = edited.seen_through(figure_crop(sign))

        arrow = drawing.style.arrow
        arrow = replace(arrow, colour=colour.strip() or arrow.colour, width=arrow.width * width)
        bare = replace(drawing, sign=sign).with_marks((), arrow)
        marked = bare.with_marks(marks)
        if image is None:
            pictures = [marked.image()]
        else:
            pictures = [mark_image(to_rgb(picture), sign, marks, arrow) for picture in image]
        summary = (
            f"Movement: {sign.movement.kind}. {len(marks) or 'No'} mark{'s' * (len(marks) != 1)}"
            f"{', placed by hand' if edited else ''}."
        )
        view = arrows_view(bare, clip, correction, automatic, applied=edited is not None)
        return io.NodeOutput(marked, to_image(pictures), ui=report(summary, marked.doubts, **view))


def _backdrop(drawing: Drawing | None, image: torch.Tensor | None, sign: Sign | None) -> Drawing:
    if drawing is not None and image is None:
        return drawing
    if drawing is None and image is not None and sign is not None:
        return picture_drawing(sign, overlay=to_rgb(image[0]))
    raise SignSketchError("Connect either a drawing, or an image together with its sign.")
