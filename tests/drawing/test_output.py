import io
import json
import os
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from acted_signs import acted_sign, stick_drawing
from acted_tracks import BROW, CHEST, Script
from PIL import Image
from signsketch.drawing.illustrate import Options, choose_sign, illustrate, illustrate_sign
from signsketch.drawing.marks.mark import marks_from_json
from signsketch.drawing.page.layout import Layout, lay_out
from signsketch.signing.errors import SignSketchError
from signsketch.signing.files import write_atomic
from signsketch.signing.landmarks import RIGHT
from signsketch.tools import contact_sheet

SVG, LABEL = "{http://www.w3.org/2000/svg}", "{http://www.inkscape.org/namespaces/inkscape}label"


@pytest.fixture(scope="module")
def drawing():
    right, left = Script((-0.35, -0.75)).move((-0.3, 0.5)), Script(CHEST).wait(0.4)
    return stick_drawing(acted_sign("line", right, left, moving=(RIGHT,)))


def test_the_svg_has_named_layers_and_alt_text(drawing):
    illustration = lay_out(drawing)
    root = ElementTree.fromstring(illustration.svg())
    layers = [group.get(LABEL) for group in root.iter(f"{SVG}g")]
    assert layers == ["Body", "Face", "Start pose", "Arms", "Hands", "Marks"]
    assert root.findtext(f"{SVG}desc") == illustration.record["alt_text"]
    assert illustration.alt_text == (
        "Drawing of a sign. The right hand starts at the forehead, moves down and ends in front of "
        "the body at chest height; the left hand is held still in front of the body "
        "at chest height."
    )
    assert root.find(f"{SVG}metadata") is None


def test_a_caption_stays_text(drawing):
    caption = '<b>"R&D"</b> ]]> &amp;'
    root = ElementTree.fromstring(lay_out(drawing, Layout(caption=caption + "\x07")).svg())
    assert root.findtext(f".//{SVG}text") == root.findtext(f"{SVG}title") == caption
    assert root.find(f".//{SVG}b") is None


def test_png_is_white_or_transparent_at_any_size(drawing):
    illustration = lay_out(drawing)
    white = Image.open(io.BytesIO(illustration.png()))
    assert white.size == (2048, 2048) and not white.text
    assert white.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    clear = illustration.image(333, transparent=True)
    assert clear.shape == (333, 333, 4) and clear[0, 0, 3] == 0 and clear[..., 3].max() == 255
    for size in (0, 100_000):
        with pytest.raises(SignSketchError, match="size"):
            illustration.png(size)


def test_the_workflow_is_embedded_when_given(drawing):
    illustration, metadata = lay_out(drawing), {"workflow": '{"file": "māori <1>.mp4"}'}
    assert Image.open(io.BytesIO(illustration.png(64, metadata=metadata))).text == metadata
    root = ElementTree.fromstring(illustration.svg(metadata))
    assert root.findtext(f"{SVG}metadata") == metadata["workflow"]


def test_saving_writes_three_files_and_a_full_record(drawing, tmp_path):
    doubted = replace(drawing.figures[0], doubts=("The right hand is blurred.",))
    illustration = lay_out(replace(drawing, figures=(doubted, drawing.figures[1])))
    paths = illustration.save(tmp_path / "new folder", "v1.2 手", size=64)
    assert [path.name for path in paths] == ["v1.2 手.png", "v1.2 手.svg", "v1.2 手.json"]
    assert sorted(paths[0].parent.iterdir()) == sorted(paths)
    record = json.loads(paths[2].read_bytes())
    assert record == illustration.record
    expected = {"version": 1, "start_frame": 0, "end_frame": 13, "hands": "both"}
    expected |= {"movement": "line", "doubts": ["The right hand is blurred."]}
    assert expected.items() <= record.items()
    assert marks_from_json(record["marks"]) == drawing.marks


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "drawing.svg"
    write_atomic(path, b"old")

    def disk_full(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="space"):
        write_atomic(path, b"new")
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


def test_the_same_drawing_gives_the_same_bytes():
    first, second = (
        lay_out(stick_drawing(acted_sign("line", Script(BROW).move(CHEST)))) for _ in range(2)
    )
    assert first.svg() == second.svg() and first.png(128) == second.png(128)


def test_a_sample_becomes_an_editable_drawing_and_a_contact_sheet(
    sample_sign, sample_clip, tmp_path
):
    illustration = illustrate_sign(sample_sign)
    paths = list(ElementTree.fromstring(illustration.svg()).iter(f"{SVG}path"))
    assert 30 < len(paths) < 400
    assert np.median([path.get("d").count("C") for path in paths]) <= 12
    assert (illustration.image(512) == (0xF2, 0x6A, 0)).all(axis=2).any()
    illustration.save(tmp_path, "line", size=256)
    assert contact_sheet.main([str(sample_clip.parent), str(tmp_path), "-o", str(tmp_path)]) == 0
    assert Image.open(tmp_path / "sheet-01.png").width == 5 * 360


def test_options_reach_the_record(sample_sign):
    clip, track, stroke = sample_sign.clip, sample_sign.track, sample_sign.stroke
    options = Options(start=stroke.start + 1, movement="hold", mirror=True, caption="kia ora")
    record = illustrate(clip, options, track).record
    assert (record["start_frame"], record["end_frame"]) == (stroke.start + 1, stroke.end)
    assert (record["movement"], record["mirror"], record["caption"]) == ("hold", True, "kia ora")
    assert record["marks"]["marks"] == []
    with pytest.raises(SignSketchError, match="sign 8 was asked for"):
        choose_sign(clip, track, Options(sign=7))
    with pytest.raises(SignSketchError, match="movement"):
        Options(movement="spiral")
