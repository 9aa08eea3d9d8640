"""The page: laid out, reviewed and saved."""

import json
from io import BytesIO

from comfy.cli_args import args
from comfy_api.latest import io

from ...drawing.drawing import Drawing
from ...drawing.page.illustration import DEFAULT_SIZE, Illustration
from ...drawing.page.layout import ARRANGEMENTS, INSETS, Layout, lay_out
from ...signing.source import fingerprint
from ..host.display import report, temp_picture
from ..host.folders import file_reference, numbered_output
from ..host.tensors import to_image
from ..sockets import DrawingSocket, IllustrationSocket, Menu
from .film import film_view

_LARGEST = 8192


def _page_input() -> io.Input:
    return io.MultiType.Input(
        "illustration",
        [IllustrationSocket, DrawingSocket],
        tooltip="From Sign Layout, or a drawing, which gets the automatic layout.",
    )


def _page(given: Illustration | Drawing) -> Illustration:
    return lay_out(given) if isinstance(given, Drawing) else given


def _size_input(name: str, default: int, tooltip: str) -> io.Int.Input:
    return io.Int.Input(name, default=default, min=64, max=_LARGEST, tooltip=tooltip)


class SignLayout(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignLayout",
            display_name="Sign Layout",
            category=Menu.OUTPUT,
            description="Arranges the poses on a page, with handshape insets and a caption.",
            search_aliases=["panels", "caption", "mirror", "inset"],
            inputs=[
                DrawingSocket.Input("drawing", tooltip="From Spline Arrows."),
                io.Combo.Input(
                    "arrangement",
                    list(ARRANGEMENTS),
                    tooltip="auto overlays the poses unless that would hide a handshape, "
                    "and gives a compound sign numbered panels.",
                ),
                io.Combo.Input(
                    "insets", list(INSETS), tooltip="Which hands are shown again in a circle."
                ),
                io.Boolean.Input(
                    "mirror",
                    default=False,
                    tooltip="Swap left and right, as for a left-handed signer. Text is left alone.",
                ),
                io.String.Input("caption", default="", tooltip="Text below, in any script."),
                _size_input("image_size", 1024, "The longer side of the image output, in pixels."),
            ],
            outputs=[
                IllustrationSocket.Output("illustration", tooltip="For saving and reviewing."),
                io.Image.Output("image", tooltip="The page as pixels, for other nodes."),
                io.SVG.Output("svg", tooltip="The page as vectors, for other nodes."),
                io.String.Output("record", tooltip="The JSON record: frames, hands, doubts."),
            ],
        )

    @classmethod
    def execute(
        cls,
        drawing: Drawing,
        arrangement: str,
        insets: str,
        mirror: bool,
        caption: str,
        image_size: int,
    ) -> io.NodeOutput:
        page = lay_out(drawing, Layout(arrangement, insets, mirror, caption))
        return io.NodeOutput(
            page,
            to_image([page.image(image_size)]),
            io.SVG.Type([BytesIO(page.svg().encode())]),
            json.dumps(page.record, indent=2, ensure_ascii=False),
        )


class SignReview(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignReview",
            display_name="Review Sign",
            category=Menu.OUTPUT,
            description="Loops the clip beside the drawing and lists the doubts. It saves nothing.",
            search_aliases=["preview", "compare", "doubts"],
            inputs=[_page_input()],
            is_output_node=True,
        )

    @classmethod
    def execute(cls, illustration: Illustration | Drawing) -> io.NodeOutput:
        page = _page(illustration)
        sign = page.drawing.sign
        shown = report(
            page.alt_text if page.doubts else f"{page.alt_text}\nNo doubts were raised.",
            page.doubts,
            start=int(sign.stroke.start),
            end=int(sign.stroke.end),
            alt_text=page.alt_text,
            drawing=temp_picture(page.image(1280), "png"),
            film=film_view(sign, fingerprint(sign.clip, len(sign.track))),
        )
        return io.NodeOutput(ui=shown)


class SignSave(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignSave",
            display_name="Save Illustration",
            category=Menu.OUTPUT,
            description="Saves a PNG, an SVG with named layers and a JSON record "
            "in ComfyUI's output folder.",
            search_aliases=["export", "svg", "png"],
            inputs=[
                _page_input(),
                io.String.Input(
                    "filename_prefix",
                    default="signsketch/sign",
                    tooltip="Folder and name inside the output folder. A counter is added.",
                ),
                _size_input("size", DEFAULT_SIZE, "The PNG's longer side, drawn from the vectors."),
                io.Combo.Input(
                    "background", ["white", "transparent"], tooltip="The PNG's background."
                ),
                io.Boolean.Input(
                    "embed_workflow",
                    default=False,
                    tooltip="Put this workflow in the PNG and SVG. It holds your files' names.",
                ),
            ],
            hidden=[io.Hidden.prompt, io.Hidden.extra_pnginfo],
            is_output_node=True,
        )

    @classmethod
    def execute(
        cls,
        illustration: Illustration | Drawing,
        filename_prefix: str,
        size: int,
        background: str,
        embed_workflow: bool,
    ) -> io.NodeOutput:
        page, metadata = _page(illustration), None
        if embed_workflow and not args.disable_metadata:
            parts = {"prompt": cls.hidden.prompt, **(cls.hidden.extra_pnginfo or {})}
            metadata = {name: json.dumps(value) for name, value in parts.items()}
        stem = numbered_output(filename_prefix, size, size)
        saved = page.save(stem.parent, stem.name, size, background == "transparent", metadata)
        png, *others = map(file_reference, saved)
        shown = report(f"Saved {stem.name}.png, .svg and .json.", page.doubts)
        return io.NodeOutput(ui={**shown, "images": [png], "files": others})
