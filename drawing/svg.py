"""A scene as SVG with Inkscape layers, and as pixels drawn from that SVG."""

import base64
import io
import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
import resvg_py
from PIL import Image, PngImagePlugin

from ..signing.errors import SignSketchError
from .scene import Item, Picture, Scene, Shape, Text
from .scripts import from_right
from .style import INK, PAPER

MAX_SIZE = 16384
FONTS = "'Noto Sans', 'DejaVu Sans', 'Liberation Sans', Arial, Helvetica, sans-serif"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_svg(
    scene: Scene,
    title: str = "",
    description: str = "",
    metadata: Mapping[str, str] | None = None,
) -> str:
    root = _root(scene, scene.width, scene.height)
    root.set("role", "img")
    for tag, text in (("title", title), ("desc", description)):
        if text:
            SubElement(root, tag).text = text
    for name, text in (metadata or {}).items():
        SubElement(root, "metadata", {"data-name": name}).text = text
    _add_layers(root, scene)
    indent(root)
    return _markup(root) + "\n"


def to_png(
    scene: Scene,
    size: int | tuple[int, int],
    transparent: bool = False,
    metadata: Mapping[str, str] | None = None,
) -> bytes:
    """`size` is the longer side, or the width and height to stretch to."""
    longer = max(size) if isinstance(size, tuple) else size
    if not 1 <= longer <= MAX_SIZE:
        raise SignSketchError(f"The size must be from 1 to {MAX_SIZE} pixels; got {longer}.")
    if not isinstance(size, tuple):
        scale = size / max(scene.width, scene.height)
        size = max(round(scene.width * scale), 1), max(round(scene.height * scale), 1)
    root = _root(scene, *size)
    root.set("preserveAspectRatio", "none")
    _add_layers(root, scene)
    png = resvg_py.svg_to_bytes(
        _markup(root),
        background=None if transparent else PAPER,
        skip_system_fonts=root.find(".//text") is None,
    )
    if not metadata:
        return png
    chunks = PngImagePlugin.PngInfo()
    for name, text in metadata.items():
        chunks.add_text(name, text)
    buffer = io.BytesIO()
    Image.open(io.BytesIO(png)).save(buffer, "PNG", pnginfo=chunks)
    return buffer.getvalue()


def to_pixels(scene: Scene, size: int | tuple[int, int], transparent: bool = False) -> np.ndarray:
    image = Image.open(io.BytesIO(to_png(scene, size, transparent)))
    return np.array(image.convert("RGBA" if transparent else "RGB"))


def _markup(root: Element) -> str:
    return _NOT_XML.sub("", tostring(root, encoding="unicode"))


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _root(scene: Scene, width: float, height: float) -> Element:
    return Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "xmlns:xlink": "http://www.w3.org/1999/xlink",
            "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
            "width": _number(width),
            "height": _number(height),
            "viewBox": f"0 0 {_number(scene.width)} {_number(scene.height)}",
        },
    )


def _add_layers(root: Element, scene: Scene) -> None:
    for layer in scene.layers:
        if layer.items:
            attributes = {
                "id": re.sub(r"\W+", "-", layer.name.lower()),
                "inkscape:groupmode": "layer",
                "inkscape:label": layer.name,
            }
            SubElement(root, "g", attributes).extend(map(_element, layer.items))


def _element(item: Item) -> Element:
    if isinstance(item, Picture):
        return _image(item)
    return _text(item) if isinstance(item, Text) else _path(item)


def _path(shape: Shape) -> Element:
    commands = []
    for path in shape.paths:
        template = "M%.2f,%.2f" + " C%.2f,%.2f %.2f,%.2f %.2f,%.2f" * (len(path) // 3)
        commands.append(template % tuple(path.ravel().tolist()) + (" Z" if shape.fill else ""))
    attributes = {"d": " ".join(commands), "fill": shape.fill or "none"}
    if shape.stroke:
        attributes |= {"stroke": shape.stroke, "stroke-width": _number(shape.width)}
        attributes |= {"stroke-linecap": "round", "stroke-linejoin": "round"}
    if shape.dashed:
        attributes["stroke-dasharray"] = " ".join(_number(shape.width * n) for n in (2.6, 2.2))
    return Element("path", attributes)


def _text(text: Text) -> Element:
    attributes = {"x": _number(text.x), "y": _number(text.y), "font-size": _number(text.size)}
    fonts = f"'{text.font}', {FONTS}" if text.font else FONTS
    element = Element("text", attributes | {"font-family": fonts, "text-anchor": "middle"})
    element.attrib |= {"font-weight": "bold", "fill": INK}
    if from_right(text.text):  # or Inkscape scatters the digits and brackets
        element.set("direction", "rtl")
    element.text = text.text
    return element


def _image(picture: Picture) -> Element:
    buffer = io.BytesIO()
    Image.fromarray(picture.pixels).save(buffer, "PNG", compress_level=3)
    left, top, right, bottom = picture.box
    box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    attributes = {name: _number(value) for name, value in box.items()}
    attributes["preserveAspectRatio"] = "none"
    data = base64.b64encode(buffer.getvalue()).decode()
    return Element("image", attributes | {"xlink:href": f"data:image/png;base64,{data}"})
