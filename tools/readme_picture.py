"""Draw the README's pictures from the samples: python -m signsketch.tools.readme_picture."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from ..drawing.illustrate import Options, choose_sign, illustrate, illustrate_sign
from ..drawing.page.illustration import Illustration
from ..signing import models
from ..signing.stroke import MOVEMENT_KINDS
from ..signing.tracker import track_clip
from ..signing.video import FileClip
from .synth.gesture import Gesture, Posture
from .synth.samples import sample

ROOT = Path(__file__).resolve().parents[1]
_HEIGHT, _GAP = 720, 12
_GALLERY = (("arc", "circle", "repeat"), ("local", "hold", "compound"))


def frames_and_drawing(illustration: Illustration) -> Image.Image:
    """Four frames of the stroke, two by two, beside the drawing."""
    sign, side = illustration.drawing.sign, (_HEIGHT - _GAP) // 2
    shares = np.array([0, 0.38, 0.5, 1])  # a hand covers most of its path in mid-stroke
    indices = (sign.stroke.start + shares * (sign.stroke.end - sign.stroke.start)).round()
    frames = sign.clip.read(indices.astype(int).tolist())
    tiles = [Image.fromarray(sign.crop.cut(frames[int(index)], side)) for index in indices]
    grid = _stack([_row(tiles[:2]), _row(tiles[2:])])
    return _row([grid, _drawing(illustration, _HEIGHT)])


def _views() -> Image.Image:
    """A hand that points at the camera: its frame, and drawn from the front and by default."""
    postures = tuple(Posture("open-B", (1.3, y, 3.4), "up", "forward") for y in (4.4, 3.3))
    clip = replace(sample("circle"), gesture=Gesture("repeat", postures))
    sign = choose_sign(clip, track_clip(clip))
    pages = (illustrate_sign(sign, Options(view=view)) for view in ("front", "auto"))
    frame = Image.fromarray(sign.end.image).resize((520, 520))
    return _row([frame, *(_drawing(page, 520) for page in pages)])


def _drawing(illustration: Illustration, height: int) -> Image.Image:
    scene = illustration.scene
    longer = round(height * max(scene.width / scene.height, 1))
    return Image.fromarray(illustration.image(longer))


def _row(images: Sequence[Image.Image]) -> Image.Image:
    width = sum(image.width + _GAP for image in images) - _GAP
    row, x = Image.new("RGB", (width, max(image.height for image in images)), "white"), 0
    for image in images:
        row.paste(image, (x, 0))
        x += image.width + _GAP
    return row


def _stack(rows: Sequence[Image.Image]) -> Image.Image:
    width, flip = max(row.width for row in rows), Image.Transpose.TRANSPOSE
    centred = [ImageOps.pad(row, (width, row.height), color="white") for row in rows]
    return _row([row.transpose(flip) for row in centred]).transpose(flip)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "docs" / "images")
    parser.add_argument("--sample", choices=MOVEMENT_KINDS, default="circle", help="for sample.png")
    args = parser.parse_args(arguments)
    output = args.output
    output.mkdir(parents=True, exist_ok=True)
    models.install()

    def drawn(name: str) -> Illustration:
        return illustrate(FileClip(ROOT / "samples" / f"{name}.mp4"))

    frames_and_drawing(drawn(args.sample)).save(output / "sample.png", optimize=True)
    rows = [_row([_drawing(drawn(name), 520) for name in names]) for names in _GALLERY]
    _stack(rows).save(output / "movements.png", optimize=True)
    _views().save(output / "views.png", optimize=True)


if __name__ == "__main__":
    main()
