import json

import cv2
import numpy as np
import pytest
from PIL import Image
from signsketch.drawing.illustrate import Options, illustrate_sign
from signsketch.signing.errors import SignSketchError
from signsketch.signing.keyframe import CANVAS
from signsketch.signing.landmarks import RIGHT
from signsketch.tools.evaluation.illustrations import SamSegmenter, _poses, score_folder
from signsketch.tools.evaluation.overlap import mean_iou, true_hands
from signsketch.tools.readme_picture import frames_and_drawing
from signsketch.tools.synth.samples import sample


def dark_pixels(image, boxes):
    return [image.mean(axis=2) < 128 for _ in boxes]


@pytest.fixture(scope="module")
def illustration(sample_sign):
    return illustrate_sign(sample_sign)


def test_a_true_silhouette_scores_fully_and_the_wrong_pose_does_not(
    illustration, sample_sign, sample_clip, tmp_path
):
    hand = true_hands(sample("line"), sample_sign.end.index, sample_sign.crop)[RIGHT]
    picture = np.full((CANVAS, CANVAS, 3), 255, np.uint8)
    picture[hand] = 0
    cv2.line(picture, (900, 100), (900, 900), (200, 40, 0), 30)  # a dark red arrow
    for name in ("line_end_00001_.png", "line_start.png"):
        Image.fromarray(picture).resize((512, 512)).save(tmp_path / name)
    (tmp_path / "line.json").write_text(json.dumps(illustration.record))
    scores = score_folder(tmp_path, sample_clip.parent, dark_pixels)
    (_, end), (_, start) = scores["Illustrations"]
    assert end > 0.95
    assert start < 0.1
    assert mean_iou(scores["Blank paper"])[RIGHT] == 0


@pytest.mark.parametrize("mirror", [False, True])
def test_each_pose_is_found_on_a_page_with_panels_and_a_caption(sample_sign, mirror, tmp_path):
    options = Options(arrangement="side by side", mirror=mirror, caption="line", insets="end")
    page = illustrate_sign(sample_sign, options)
    page.save(tmp_path, "line")
    found = dict(_poses(tmp_path / "line.png", page.record))
    for pose, key in (("start", 0), ("end", len(sample_sign.keys) - 1)):
        hand = true_hands(sample("line"), sample_sign.keys[key].index, sample_sign.crop)[RIGHT]
        ink = page.drawing.pose_image(key, CANVAS).mean(axis=2) < 64
        assert (found[pose].mean(axis=2)[ink & hand] < 160).mean() > 0.9


def test_pictures_that_cannot_be_placed_are_refused(illustration, sample_clip, tmp_path):
    with pytest.raises(SignSketchError, match="no pictures"):
        score_folder(tmp_path, sample_clip.parent, dark_pixels)
    (tmp_path / "line.json").write_text(json.dumps(illustration.record))
    Image.new("L", (64, 48)).save(tmp_path / "line_end.png")
    with pytest.raises(SignSketchError, match="64x48"):
        score_folder(tmp_path, sample_clip.parent, dark_pixels)
    Image.new("L", (64, 64)).save(tmp_path / "unknown.png")
    with pytest.raises(SignSketchError, match=r"unknown\.png has no clip"):
        score_folder(tmp_path, sample_clip.parent, dark_pixels)


def test_a_turned_figure_is_not_scored_against_the_front(sample_sign, sample_clip, tmp_path):
    illustrate_sign(sample_sign, Options(view="left")).save(tmp_path, "line", 256)
    with pytest.raises(SignSketchError, match="--view front"):
        score_folder(tmp_path, sample_clip.parent, dark_pixels)


def test_sam_gives_one_canvas_mask_for_each_box():
    import torch
    from transformers import SamConfig, SamModel

    torch.manual_seed(0)
    vision = {"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 1, "mlp_dim": 24}
    model = SamModel(SamConfig(vision_config=vision | {"global_attn_indexes": []})).eval()
    image = np.random.default_rng(0).integers(0, 256, (CANVAS, CANVAS, 3), np.uint8)
    first, second = SamSegmenter(model)(image, [(10.0, 10, 200, 200), (500.0, 600, 900, 900)])
    assert first.shape == second.shape == (CANVAS, CANVAS)
    assert (first != second).any()


def test_the_readme_picture_has_colour_frames_beside_a_line_drawing(illustration):
    picture = np.array(frames_and_drawing(illustration))
    frames, drawing = np.split(picture, [len(picture)], axis=1)
    assert (frames.min(axis=2) > 250).mean() < 0.1
    assert (drawing.min(axis=2) > 250).mean() > 0.8
    assert (drawing.max(axis=2) < 80).mean() > 0.005
