"""Draw the IlluSign route's style pictures: `python -m signsketch.tools.style_pictures`.

Each is one pose of a synthetic signer in samples/, drawn by the ink route. The still that the
style-transfer workflow opens is written too.
"""

from pathlib import Path

import numpy as np
from PIL import Image

from ..drawing.drawing import ink_drawing
from ..drawing.illustrate import Options, choose_sign
from ..drawing.style import Style
from ..signing.sign import Sign
from ..signing.tracker import track_clip
from ..signing.video import FileClip

PACK = Path(__file__).resolve().parents[1]
SIZE = 512
# Name: sample, key frame and look. Poses with an open hand give attention fingers to draw from.
STYLES = {
    "pen": ("line", 0, Style(weight=1.2, detail=2)),
    "marker": ("arc", -1, Style(weight=1.8, detail=0, taper=False)),
    "colour": ("repeat", 0, Style(weight=1.2, fills=True)),
}
PORTRAIT = "circle"


def sample_sign(name: str) -> Sign:
    clip = FileClip(PACK / "samples" / f"{name}.mp4")
    return choose_sign(clip, track_clip(clip), Options())


def scaled(pixels: np.ndarray) -> Image.Image:
    return Image.fromarray(pixels).resize((SIZE, SIZE), Image.Resampling.LANCZOS)


def main() -> None:
    folder = PACK / "diffusion" / "styles"
    folder.mkdir(exist_ok=True)
    for name, (sample, key, style) in STYLES.items():
        sign = sample_sign(sample)
        drawn = ink_drawing(sign, style).pose_image(key % len(sign.keys))
        scaled(drawn).save(folder / f"{name}.png", optimize=True)
    scaled(sample_sign(PORTRAIT).start.image).save(PACK / "samples" / "portrait.jpg", quality=92)


if __name__ == "__main__":
    main()
