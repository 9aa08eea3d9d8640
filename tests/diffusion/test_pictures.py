"""Pictures as users save them, through the stock loader."""

import numpy as np
import pytest
import torch
from PIL import Image

LINES = np.zeros((48, 64), np.uint8)
LINES[10:14], LINES[:, 30:33] = 255, 255
PAPER = 255 - LINES
BLACK, WHITE = np.zeros_like(LINES), np.full_like(LINES, 255)
EXPECTED = torch.tensor(PAPER / 255, dtype=torch.float32)[None, :, :, None].expand(1, 48, 64, 3)

AS_STYLE = {
    "RGB": [PAPER] * 3,
    "grey": [PAPER],
    "opaque RGBA": [PAPER] * 3 + [WHITE],
    "black on clear": [BLACK] * 3 + [LINES],
    "grey and alpha": [BLACK, LINES],
}
AS_EDGES = AS_STYLE | {"white on black": [LINES] * 3, "white on clear": [WHITE] * 3 + [LINES]}


def loaded(comfy, planes, **widgets):
    Image.fromarray(np.dstack(planes).squeeze()).save(comfy.base / "input" / "picture.png")
    image, mask = comfy.run("LoadImage", image="picture.png")
    return comfy.run("SignPreparePicture", image=image, transparency=mask, size=0, **widgets)[0]


@pytest.mark.parametrize("kind", AS_STYLE)
def test_a_style_is_read_as_the_user_sees_it(comfy, kind):
    assert torch.allclose(loaded(comfy, AS_STYLE[kind]), EXPECTED, atol=0.01)


@pytest.mark.parametrize("kind", AS_EDGES)
def test_line_art_ends_up_dark_on_white(comfy, kind):
    assert torch.allclose(loaded(comfy, AS_EDGES[kind], line_art=True), EXPECTED, atol=0.01)


@pytest.mark.parametrize("kind", AS_STYLE)
def test_another_nodes_image_may_have_one_to_four_channels(comfy, kind):
    image = torch.tensor(np.dstack(AS_STYLE[kind])[None] / 255)
    (found,) = comfy.run("SignPreparePicture", image=image, size=0)
    assert torch.allclose(found, EXPECTED, atol=1e-5)


def test_a_dark_style_stays_dark(comfy):
    assert torch.allclose(loaded(comfy, [LINES] * 3), 1 - EXPECTED, atol=0.01)


@pytest.mark.parametrize(
    ("shape", "size", "expected"),
    [((1024, 1024), 512, (512, 512)), ((511, 513), 0, (512, 512)), ((1024, 360), 512, (864, 304))],
)
def test_sizes_keep_the_shape_and_fit_the_latent_grid(comfy, shape, size, expected):
    (found,) = comfy.run("SignPreparePicture", image=torch.ones(1, *shape, 3), size=size)
    assert found.shape == (1, *expected, 3)


def test_the_shipped_styles_are_drawings_on_white(comfy):
    from signsketch.diffusion.pictures import shipped_styles

    assert "pen" in shipped_styles()
    for name in shipped_styles():
        (image,) = comfy.run("SignStylePicture", name=name)
        assert image.shape == (1, 512, 512, 3)
        assert image.median() == 1 and (image < 0.3).float().mean() > 0.005
