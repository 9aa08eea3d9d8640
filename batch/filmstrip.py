"""The video frames that the review page shows beside a drawing."""

import io

import numpy as np
from PIL import Image, ImageDraw

from ..signing.sign import Sign

_KEY, _THUMBS = 384, 8
_CHOSEN = "#c24f00"


def filmstrip(sign: Sign) -> bytes:
    """A JPEG: the start and end frames, above numbered frames from just before to just after."""
    start, end, small = sign.stroke.start, sign.stroke.end, 2 * _KEY // _THUMBS
    margin = max((end - start) // 2, round(0.4 * sign.track.rate))
    first, last = max(start - margin, 0), min(end + margin, len(sign.track) - 1)
    sheet = Image.new("RGB", (2 * _KEY, _KEY + small), "white")
    for column, (name, key) in enumerate((("start", sign.start), ("end", sign.end))):
        picture = Image.fromarray(key.image).resize((_KEY, _KEY), Image.Resampling.BOX)
        sheet.paste(_labelled(picture, f"{name} {key.index}", 20, True), (column * _KEY, 0))
    indices = np.linspace(first, last, _THUMBS).round().astype(int).tolist()
    for column, (index, image) in enumerate(sorted(sign.clip.read(indices).items())):
        picture = Image.fromarray(sign.crop.cut(image, small))
        sheet.paste(
            _labelled(picture, str(index), 15, start <= index <= end), (column * small, _KEY)
        )
    encoded = io.BytesIO()
    sheet.save(encoded, "JPEG", quality=80)
    return encoded.getvalue()


def _labelled(picture: Image.Image, label: str, size: int, chosen: bool) -> Image.Image:
    pen = ImageDraw.Draw(picture)
    _, _, right, bottom = pen.textbbox((5, 2), label, font_size=size)
    pen.rectangle((0, 0, right + 4, bottom + 4), _CHOSEN if chosen else "#333333")
    pen.text((5, 2), label, "white", font_size=size)
    pen.rectangle((0, 0, picture.width - 1, picture.height - 1), outline="white")
    return picture
