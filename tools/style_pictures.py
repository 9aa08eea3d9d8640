"""Draw the pictures that the IlluSign route ships: `python -m signsketch.tools.style_pictures`.

Each style is one pose of a synthetic signer in samples/, drawn by the ink route. The workflows'
thumbnails show what goes in, since a result would need trained weights.
"""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..drawing.drawing import ink_drawing
from ..drawing.illustrate import Options, choose_sign
from ..drawing.lineart import lineart_edges
from ..drawing.style import Style
from ..signing.masks import part_masks
from ..signing.sign import Sign
from ..signing.tracker import track_clip
from ..signing.video import FileClip

PACK = Path(__file__).resolve().parents[1]
SIZE = 512
# Name: sample and look. The default shows open hands, and not the workflows' own signer.
STYLES = {
    "pen": ("arc", Style(weight=1.2, detail=2)),
    "marker": ("line", Style(weight=1.8, detail=0, taper=False)),
    "colour": ("repeat", Style(weight=1.2, fills=True)),
}


@cache
def sample_sign(name: str) -> Sign:
    clip = FileClip(PACK / "samples" / f"{name}.mp4")
    return choose_sign(clip, track_clip(clip), Options())


def scaled(pixels: np.ndarray, side: int = SIZE) -> Image.Image:
    return Image.fromarray(pixels).convert("RGB").resize((side, side), Image.Resampling.LANCZOS)


def drawn(sample: str, style: Style) -> np.ndarray:
    return ink_drawing(sample_sign(sample), style).pose_image(0)


def thumbnail(title: str, inputs: dict[str, np.ndarray]) -> Image.Image:
    half = SIZE // 2
    page = Image.new("RGB", (SIZE, SIZE), "#26303a")
    pen, small = ImageDraw.Draw(page), ImageFont.load_default(20)
    for number, (name, pixels) in enumerate(inputs.items()):
        x, y = half * (number % 2), half * (number // 2)
        page.paste(scaled(pixels, half - 4), (x + 2, y + 2))
        pen.text((x + 10, y + 8), f"Input: {name}", "black", small)
    left = half * (len(inputs) % 2)
    centre = (left + SIZE) // 2, SIZE - half // 2
    pen.text(centre, title, "white", ImageFont.load_default(34), "mm", align="center")
    return page


def main() -> None:
    styles = {name: drawn(*recipe) for name, recipe in STYLES.items()}
    for name, pixels in styles.items():
        scaled(pixels).save(PACK / "diffusion" / "styles" / f"{name}.png", optimize=True)
    portrait = sample_sign("circle").start.image
    scaled(portrait).save(PACK / "samples" / "portrait.jpg", quality=92)

    key = sample_sign("line").start
    edges = lineart_edges(key.image, "filter", key=key, masks=part_masks(key))
    paper = {"frame": key.image, "edges": (255 * edges).astype(np.uint8), "style": styles["pen"]}
    thumbnails = {
        "illusign": ("IlluSign\nas the paper", paper),
        "illusign_public_code": ("IlluSign\nas the\npublic code", paper),
        "illusign_ink_edges": ("IlluSign\nink as edges", paper | {"edges": drawn("line", Style())}),
        "illusign_style_transfer": (
            "Style transfer",
            {"picture": portrait, "style": styles["pen"]},
        ),
    }
    for name, (title, inputs) in thumbnails.items():
        thumbnail(title, inputs).save(PACK / "workflows" / f"{name}.jpg", quality=88)


if __name__ == "__main__":
    main()
