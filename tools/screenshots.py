"""Make the workflows' thumbnails and the manual's screenshots, in the real editor.

    python -m signsketch.tools.screenshots [NAME...]

A name is a workflow's, or "docs"; the default is all. Only the synthetic samples are shown.
"""

import io
import sys
import tempfile
from pathlib import Path
from typing import Any

import av
from PIL import Image, ImageOps

from .host import PACK

SIDE = 512
# Where a workflow's saved picture would not tell it from its neighbours.
SHOWN_NODE = {"ink_masks": "SignPaintMask"}
EDITORS = {
    "timeline": "SignSegment",
    "hands": "SignHands",
    "mask": "SignPaintMask",
    "arrows": "SplineArrows",
    "review": "SignReview",
}
# Zoom to a node or to the whole graph, and return the part of the page that it takes.
FRAME = """(type) => {
  const bounds = (type ? [findNode(type)] : app.graph.groups).map((item) => item.boundingRect);
  const edge = (pick, axis, far) => pick(...bounds.map((b) => b[axis] + far * b[axis + 2]));
  const [x, y] = [edge(Math.min, 0, 0) - 10, edge(Math.min, 1, 0) - 10];
  const [width, height] = [edge(Math.max, 0, 1) + 10 - x, edge(Math.max, 1, 1) + 10 - y];
  const scale = Math.min(1, (innerWidth - 200) / width, (innerHeight - 200) / height);
  const canvas = app.canvas.canvas.getBoundingClientRect();
  app.canvas.ds.scale = scale;
  app.canvas.ds.offset = [(100 - canvas.x) / scale - x, (140 - canvas.y) / scale - y];
  app.canvas.setDirty(true, true);
  return {x: 100, y: 140, width: width * scale, height: height * scale};
}"""
NO_TOASTS = ".p-toast, [data-testid=error-overlay] { display: none !important; }"


def photograph(editor: Any, node_type: str | None = None) -> Image.Image:
    area = editor.page.evaluate(FRAME, node_type)
    editor.settle()
    editor.page.wait_for_load_state("networkidle")
    return Image.open(io.BytesIO(editor.page.screenshot(clip=area, style=NO_TOASTS))).convert("RGB")


def middle_frame(path: Path) -> Image.Image:
    with av.open(str(path)) as container:
        frames = list(container.decode(video=0))
    return frames[len(frames) // 2].to_image()


def thumbnail(editor: Any, path: Path) -> Image.Image:
    """The workflow's result, with its clip in a corner."""
    editor.open(path)
    run = editor.queue()
    shown = [run.of(SHOWN_NODE[path.stem])] if path.stem in SHOWN_NODE else run.outputs.values()
    pictures = [image for output in shown for image in output.get("images", ())]
    result = middle_frame(run.path(min(pictures, key=lambda image: image["type"] != "output")))
    paper: Any = result.getpixel((0, 0))
    page = ImageOps.pad(result, (SIDE, SIDE), color=paper, centering=(0, 1))
    for node in run.prompt.values():
        if node["class_type"] == "LoadVideo":
            clip = middle_frame(run.base / "input" / node["inputs"]["file"])
            inset = ImageOps.expand(ImageOps.fit(clip, (SIDE // 4, SIDE // 4)), 2, "grey")
            page.paste(inset, (SIDE - inset.width - 8, 8))
    return page


def take_thumbnails(server: Any, paths: list[Path]) -> None:
    """Workflows that need a checkpoint get theirs from tools/style_pictures.py."""
    with server.editor() as editor:
        for path in paths:
            if "CheckpointLoaderSimple" not in path.read_text("utf-8"):
                thumbnail(editor, path).save(path.with_suffix(".jpg"), quality=88)
                print(path.with_suffix(".jpg").relative_to(PACK))


def take_screenshots(server: Any) -> None:
    folder = PACK / "docs" / "images"
    folder.mkdir(exist_ok=True)
    pictures = {}
    for theme, vue, names in (
        ("dark", False, ("timeline", "hands")),
        ("light", True, ("mask", "arrows", "review")),
    ):
        with server.editor(vue=vue, theme=theme, size=(1700, 1700)) as editor:
            editor.open(PACK / "workflows" / ("ink_masks.json" if vue else "ink.json"))
            editor.queue()
            if not vue:
                pictures["ink-workflow"] = photograph(editor)
            pictures |= {name: photograph(editor, EDITORS[name]) for name in names}
    for name, picture in pictures.items():
        picture.save(folder / f"{name}.webp", quality=90)
        print(f"docs/images/{name}.webp")


def main(names: list[str]) -> None:
    sys.path.insert(0, str(PACK / "tests"))
    from comfy_host import running_server

    paths = [p for p in sorted(PACK.glob("workflows/*.json")) if not names or p.stem in names]
    with tempfile.TemporaryDirectory() as base, running_server(Path(base)) as server:
        if paths:
            take_thumbnails(server, paths)
        if not names or "docs" in names:
            take_screenshots(server)


if __name__ == "__main__":
    main(sys.argv[1:])
