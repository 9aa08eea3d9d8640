"""The SVG in the real Inkscape: it looks as the PNG does, and survives an edit and a save."""

import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import distance_transform_edt
from signsketch.drawing.illustrate import Options, illustrate_sign

pytestmark = pytest.mark.skipif(not shutil.which("inkscape"), reason="Inkscape is not installed")
SVG, LABEL = "{http://www.w3.org/2000/svg}", "{http://www.inkscape.org/namespaces/inkscape}label"


def inkscape(source, *options):
    subprocess.run(["inkscape", source, *options], check=True, capture_output=True, timeout=120)


def saved(sign, folder, **layout):
    png, svg, _ = illustrate_sign(sign, Options(**layout)).save(folder, "a", 800)
    return png, svg


@pytest.mark.parametrize(
    "caption",
    [
        "R&D <1> māori",
        "手话 सीखना",
        "مرحبا (1)!",
        "שלום 2, עולם?",
        "สวัสดี",
        "手話です 수어",
        "Łódź 手話",
    ],
)
def test_inkscape_shows_what_the_png_shows(sample_sign, tmp_path, caption):
    png, svg = saved(sample_sign, tmp_path, caption=caption)
    ours, shown = Image.open(png), tmp_path / "shown.png"
    inkscape(svg, "-o", shown, "-b", "white", "-w", str(ours.width), "-h", str(ours.height))
    greys = [np.array(picture.convert("L")) for picture in (ours, Image.open(shown))]
    for one, other in (greys, greys[::-1]):
        assert (one < 100).sum() > 1000
        assert (distance_transform_edt(other > 170)[one < 100] > 3).mean() < 0.002


def test_a_moved_arrow_is_saved_with_the_layers_caption_and_alt_text(sample_sign, tmp_path):
    _, svg = saved(sample_sign, tmp_path, caption="kia ora")
    edited = tmp_path / "edited.svg"
    moves = "select-by-selector:#marks path;transform-translate:40,0"
    inkscape(svg, f"--actions={moves};export-filename:{edited};export-do")
    before, after = (ElementTree.parse(path).getroot() for path in (svg, edited))

    def layers(root):
        return {
            layer.get(LABEL): [item.get("d") for item in layer] for layer in root.iter(f"{SVG}g")
        }

    old, new = layers(before), layers(after)
    assert list(old) == list(new)
    assert [name for name in old if old[name] != new[name]] == ["Marks"]
    for tag in ("text", "title", "desc"):
        assert after.findtext(f".//{SVG}{tag}") == before.findtext(f".//{SVG}{tag}") != ""
