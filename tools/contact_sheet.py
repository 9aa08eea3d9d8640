"""Contact sheets: each clip's start, middle and end frames beside its drawing.

    python -m signsketch.tools.contact_sheet CLIPS DRAWINGS -o SHEETS

DRAWINGS is a folder that `signsketch illustrate` wrote. `--rows 1 --height 1000` gives one
full-size sheet a clip.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..signing.errors import SignSketchError
from ..signing.keyframe import Crop
from ..signing.video import FileClip

_LABEL = 22  # pixels


def row(record_path: Path, clips: Path, height: int, between: int) -> Image.Image:
    record = json.loads(record_path.read_text(encoding="utf-8"))
    first, last = record["start_frame"], record["end_frame"]
    indices = np.linspace(first, last, between + 2).round().astype(int).tolist()
    frames = FileClip(clips / record["clip"]).read(indices)
    crop = Crop(*(record["crop"][name] for name in ("x", "y", "side")))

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
    args = parser.parse_args(arguments)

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
                rows.append(np.asarray(row(path, args.clips, args.height, args.between)))
            except SignSketchError as error:
                print(error, file=sys.stderr)
                failed = True
        if rows:
            name = records[first].stem if args.rows == 1 else f"sheet-{first // args.rows + 1:02}"
            Image.fromarray(np.vstack(rows)).save(args.output / f"{name}.png")
            print(args.output / f"{name}.png")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
