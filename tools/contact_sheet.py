"""Contact sheets: each clip's start, middle and end frames beside its drawing.

    python -m signsketch.tools.contact_sheet CLIPS DRAWINGS -o SHEETS

DRAWINGS is a folder that `signsketch illustrate` wrote. `--blind` gives one large sheet a clip,
without its class and doubts, for a review that they must not sway.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..signing.errors import SignSketchError
from ..signing.keyframe import Crop
from ..signing.video import FileClip

_LABEL = 22  # pixels


def _stroke(
    record: dict[str, Any], clips: Path, count: int
) -> tuple[list[int], dict[int, np.ndarray], Crop]:
    """`count` frames from start to end: their numbers, their pictures and the sign's crop."""
    indices = np.linspace(record["start_frame"], record["end_frame"], count).round().astype(int)
    crop = Crop(*(record["crop"][name] for name in ("x", "y", "side")))
    return indices.tolist(), FileClip(clips / record["clip"]).read(indices.tolist()), crop


def blind_sheet(record_path: Path, clips: Path) -> Image.Image:
    """Start and end frames on the left, the drawing on the right, the stroke as a film below."""
    large, small, columns = 520, 195, 8
    record = json.loads(record_path.read_text(encoding="utf-8"))
    indices, frames, crop = _stroke(record, clips, 2 * columns)
    sheet = Image.new("RGB", (3 * large, 2 * (large + small)), "white")
    for place, index in enumerate((indices[0], indices[-1])):
        sheet.paste(Image.fromarray(crop.cut(frames[index], large)), (0, place * large))
    for place, index in enumerate(indices):
        corner = place % columns * small, 2 * large + place // columns * small
        sheet.paste(Image.fromarray(crop.cut(frames[index], small)), corner)
    with Image.open(record_path.with_suffix(".png")) as png:
        drawing = ImageOps.contain(png.convert("RGBA"), (2 * large, 2 * large))
    sheet.paste(drawing, (large, 0), drawing)
    return sheet


def row(record_path: Path, clips: Path, height: int, between: int) -> Image.Image:
    record = json.loads(record_path.read_text(encoding="utf-8"))
    indices, frames, crop = _stroke(record, clips, between + 2)

    sheet = Image.new("RGB", ((len(indices) + 2) * height, height + _LABEL), "white")
    for column, index in enumerate(indices):
        sheet.paste(Image.fromarray(crop.cut(frames[index], height)), (column * height, _LABEL))
    with Image.open(record_path.with_suffix(".png")) as png:
        drawing = ImageOps.contain(png.convert("RGBA"), (2 * height, height))
    sheet.paste(drawing, (len(indices) * height, _LABEL), drawing)
    label = (
        f"{record_path.stem}   frames {', '.join(map(str, indices))}   "
        f"{record['hands']}, {record['movement']}   {' '.join(record['doubts'])}"
    )
    ImageDraw.Draw(sheet).text((4, 2), label, "black", ImageFont.load_default(_LABEL - 6))
    return sheet


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clips", type=Path)
    parser.add_argument("drawings", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=4, help="clips a sheet")
    parser.add_argument("--height", type=int, default=360, help="of a row, in pixels")
    parser.add_argument("--between", type=int, default=1, help="frames between start and end")
    parser.add_argument("--match", default="*", help="only drawings whose name fits this pattern")
    parser.add_argument("--blind", action="store_true", help="one large, unlabelled sheet a clip")
    args = parser.parse_args(arguments)
    args.rows = 1 if args.blind else args.rows

    found = sorted(args.drawings.glob(f"{args.match}.json"))
    records = [path for path in found if path.with_suffix(".png").is_file()]
    if not records:
        parser.error(f"{args.drawings} has no drawing with both a PNG and a JSON record")
    args.output.mkdir(parents=True, exist_ok=True)
    failed = False
    for first in range(0, len(records), args.rows):
        rows = []
        for path in records[first : first + args.rows]:
            try:
                if args.blind:
                    rows.append(np.asarray(blind_sheet(path, args.clips)))
                else:
                    rows.append(np.asarray(row(path, args.clips, args.height, args.between)))
            except SignSketchError as error:
                print(error, file=sys.stderr)
                failed = True
        if rows:
            name = records[first].stem if args.rows == 1 else f"sheet-{first // args.rows + 1:02}"
            Image.fromarray(np.vstack(rows)).save(args.output / f"{name}.png", compress_level=1)
            print(args.output / f"{name}.png")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
