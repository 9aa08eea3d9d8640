from dataclasses import replace

import numpy as np
import pytest
from acted_signs import acted_sign, stick_drawing
from acted_tracks import BROW, CHEST, SIDE, Script
from signsketch.drawing.drawing import picture_drawing
from signsketch.drawing.marks.mark import Mark
from signsketch.drawing.marks.planning import plan_marks
from signsketch.drawing.page.layout import ARRANGEMENTS, INSETS, Layout, lay_out
from signsketch.drawing.scene import Scene
from signsketch.drawing.svg import to_pixels
from signsketch.signing.errors import SignSketchError
from signsketch.signing.landmarks import RIGHT

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


@pytest.fixture(scope="module")
def drawings():
    corner = Script((-0.6, -0.2)).move((-0.6, 0.9), 0.5).move((0.3, 0.9), 0.5)
    signs = {
        "line": acted_sign("line", Script(BROW).move(SIDE)),
        "change": acted_sign("local", Script(CHEST).move(curl=1), handshape_changes=(RIGHT,)),
        "compound": acted_sign("compound", corner, parts=((0, 15), (15, 29))),
    }
    return {name: stick_drawing(sign) for name, sign in signs.items()}


def layer_pixels(illustration, name):
    scene = illustration.scene
    layers = tuple(layer for layer in scene.layers if layer.name == name)
    return to_pixels(Scene(scene.width, scene.height, layers), 600, True)[..., 3]


def columns_of(image, colour):
    return np.nonzero((image == colour).all(axis=2))[1]


def flat(colour, shape=(96, 96)):
    return np.full((*shape, 3), colour, np.uint8)


@pytest.mark.parametrize(
    ("name", "arrangement", "panels"),
    [("line", "overlay", 1), ("change", "side by side", 2), ("compound", "panels", 2)],
)
def test_the_automatic_layout_keeps_both_handshapes_readable(drawings, name, arrangement, panels):
    illustration = lay_out(drawings[name])
    expected = {"arrangement": arrangement, "panels": panels, "insets": 0}
    assert expected.items() <= illustration.record["layout"].items()
    assert layer_pixels(illustration, "Numbers").any() == (panels > 1)


def test_a_forced_overlay_of_a_hidden_handshape_gets_insets(drawings):
    assert lay_out(drawings["change"], Layout("overlay")).record["layout"]["insets"] == 2
    assert lay_out(drawings["change"], Layout("overlay", "none")).record["layout"]["insets"] == 0


@pytest.mark.parametrize("mirror", [False, True])
def test_the_record_says_where_each_panel_lies(drawings, mirror):
    drawing = drawings["line"].with_marks([Mark("contact", [(200, 300)])])
    illustration = lay_out(drawing, Layout("side by side", mirror=mirror, caption="a"))
    layout = illustration.record["layout"]
    image = illustration.image(round(max(layout["size"])))
    x, y = np.add(layout["origins"][1], (-200 if mirror else 200, 300)).astype(int)
    assert tuple(image[y, x]) == (0xF2, 0x6A, 0)


def test_a_small_hand_gets_an_inset():
    sign = acted_sign("line", Script(BROW, size=0.4).move(SIDE))
    assert lay_out(stick_drawing(sign)).record["layout"]["insets"] == 1


@pytest.mark.parametrize("seed", range(15))
def test_nothing_is_cut_off(drawings, seed):
    random = np.random.default_rng(seed)
    drawing = list(drawings.values())[seed % 3]
    far = Mark("arrow", random.uniform(-400, 1400, (3, 2)).tolist(), part=seed % 4)
    caption = "a long gloss " * int(random.integers(0, 12))
    layout = Layout(ARRANGEMENTS[seed % 4], INSETS[seed % 5], seed % 2 == 0, caption)
    alpha = lay_out(drawing.with_marks([far]), layout).image(400, True)[..., 3]
    assert max(alpha.shape) == 400 and alpha.any()
    assert not alpha[[0, -1]].any() and not alpha[:, [0, -1]].any()


def test_mirroring_flips_the_drawing_but_not_the_text(drawings):
    plain, mirrored = (
        lay_out(drawings["line"], Layout(mirror=mirror, caption="Frog 42")) for mirror in (0, 1)
    )
    hands = layer_pixels(plain, "Hands").astype(int)
    assert np.abs(hands[:, ::-1] - layer_pixels(mirrored, "Hands")).sum() < 0.2 * hands.sum()
    caption = layer_pixels(plain, "Caption")
    assert caption.any() and np.array_equal(caption, layer_pixels(mirrored, "Caption"))
    assert "right hand" in plain.alt_text and "left hand" in mirrored.alt_text
    assert mirrored.record["hands"] == "right"


@pytest.mark.parametrize("caption", ["whānau", "手話" * 60, "مرحبا بالعالم", "नमस्ते", "W" * 300])
def test_a_caption_in_any_script_fits_or_raises_a_doubt(drawings, caption):
    illustration = lay_out(drawings["line"], Layout(caption=caption))
    ink = layer_pixels(illustration, "Caption")
    assert ink.any() or illustration.doubts
    assert not ink[:, [0, -1]].any() and not ink[-1].any()
    lines = [text.text for text in illustration.scene.layers[-1].items]
    assert "".join(lines) == caption


def test_mixed_scripts_are_set_apart_in_reading_order(drawings):
    def runs(caption):
        texts = lay_out(drawings["line"], Layout(caption=caption)).scene.layers[-1].items
        return [text.text for text in sorted(texts, key=lambda text: text.x)]

    assert runs("नमस्ते (say hello)") == ["नमस्ते", "(say hello)"]
    assert runs("שלום עולם hello") == ["hello", "שלום עולם"]


def test_a_character_that_no_font_has_raises_a_doubt(drawings):
    assert not lay_out(drawings["line"], Layout(caption="house")).doubts
    (doubt,) = lay_out(drawings["line"], Layout(caption="house \U00030001")).doubts
    assert "\U00030001" in doubt


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
def test_a_skipped_overlay_does_not_lose_the_end_pose(drawings, arrangement):
    sign = drawings["line"].sign
    drawing = picture_drawing(sign, flat(RED), flat(GREEN, (51, 70))).with_marks(plan_marks(sign))
    image = lay_out(drawing, Layout(arrangement, mirror=True)).image(1000)
    assert columns_of(image, RED).max() < columns_of(image, GREEN).min()
    assert len(columns_of(image, (0xF2, 0x6A, 0)))


def test_a_picture_overlay_is_used_mirrored_and_magnified(drawings):
    overlay = flat(BLUE)
    overlay[:, :20] = 0
    drawing = picture_drawing(drawings["line"].sign, flat(RED), flat(GREEN), overlay)
    assert np.array_equal(lay_out(drawing).image(96), overlay)
    assert np.array_equal(lay_out(drawing, Layout(mirror=True)).image(96), overlay[:, ::-1])
    image = lay_out(drawing, Layout(insets="both")).image(600)
    assert columns_of(image, BLUE).max() < columns_of(image, RED).min()
    assert len(columns_of(image, GREEN)) > 5000


def test_an_end_picture_with_an_overlay_is_enough(drawings):
    drawing = picture_drawing(drawings["line"].sign, end=flat(GREEN))
    assert (lay_out(drawing, Layout("side by side")).image(64) == GREEN).all()
    with pytest.raises(SignSketchError, match="picture"):
        picture_drawing(drawings["line"].sign)


def test_one_key_frame_is_one_panel(drawings):
    drawing = drawings["line"]
    held = stick_drawing(replace(drawing.sign, keys=drawing.sign.keys[-1:]))
    assert lay_out(held, Layout("side by side", "both")).record["layout"]["panels"] == 1


@pytest.mark.parametrize("bad", [{"arrangement": "grid"}, {"insets": 3}, {"caption": "x" * 301}])
def test_bad_layouts_are_refused(bad):
    with pytest.raises(SignSketchError):
        Layout(**bad)


def test_four_panels_are_set_in_two_rows():
    script = Script(BROW).move(SIDE, 0.4).move(CHEST, 0.4).move(BROW, 0.4).move(SIDE, 0.4)
    sign = acted_sign("compound", script, parts=((0, 12), (12, 24), (24, 36), (36, 47)))
    layout = lay_out(stick_drawing(sign), Layout("panels", "none")).record["layout"]
    rows = [y for _, y in layout["origins"]]
    assert len(rows) == 4 and rows[0] == rows[1] < rows[2] == rows[3]
