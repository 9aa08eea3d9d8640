from dataclasses import replace

import numpy as np
import pytest
from posed_signers import posed
from signsketch.signing import masks_sam
from signsketch.signing.errors import SignSketchError
from signsketch.signing.keyframe import CANVAS
from signsketch.signing.masks import part_masks
from signsketch.signing.masks_shapes import fill, hand_shapes, has_hand
from signsketch.tools.evaluation.overlap import iou
from signsketch.tools.synth.signer import SKIN_TONES
from signsketch.tools.synth.surface import HAND_LABELS, Label


def assert_partition(masks):
    parts = np.array([masks.hands[0] | masks.hands[1], *masks.arms, masks.head, masks.torso])
    assert parts.dtype == bool and parts.shape[1:] == (CANVAS, CANVAS)
    assert np.array_equal(parts.sum(axis=0), masks.person)


@pytest.mark.parametrize("tone", SKIN_TONES)
def test_masks_match_the_truth_in_every_skin_tone(tone):
    key, truth = posed(3, skin_tone=tone, hair="short")
    masks = part_masks(key)
    assert_partition(masks)
    sides = [side for side in (0, 1) if has_hand(key, side)]
    assert min(iou(masks.hands[side], truth == HAND_LABELS[side]) for side in sides) > 0.85
    assert iou(masks.person, truth > 0) > max(0.97, iou(key.person > 127, truth > 0))
    assert iou(masks.head, np.isin(truth, (Label.HEAD, Label.NECK))) > 0.9
    assert iou(masks.torso, truth == Label.TORSO) > 0.8
    assert iou(masks.arms[0], truth == Label.LEFT_ARM) > 0.6
    assert iou(masks.arms[1], truth == Label.RIGHT_ARM) > 0.6


def test_pixels_correct_landmarks_that_are_off():
    key, truth = posed(3, skin_tone="tan", hair="short")
    side = int(has_hand(key, 1))
    key = replace(key, hands=key.hands + np.array([7, 0, 0]))
    true = truth == HAND_LABELS[side]
    from_landmarks = fill(true.shape, *hand_shapes(key, side))
    assert iou(part_masks(key).hands[side], true) > iou(from_landmarks, true) + 0.04


def test_the_person_is_found_without_the_pose_models_mask():
    key, truth = posed(3, skin_tone="tan", hair="short")
    assert iou(part_masks(replace(key, person=0 * key.person)).person, truth > 0) > 0.85


def test_nothing_lies_beyond_the_real_picture():
    key, _ = posed(3, skin_tone="tan", hair="short")
    person = part_masks(replace(key, bounds=(0, 0, CANVAS, 700))).person
    assert person[690].any() and not person[700:].any()


def test_a_hand_out_of_view_has_an_empty_mask():
    key, _ = posed(3, skin_tone="tan", hair="short")
    masks = part_masks(replace(key, hands=key.hands * np.nan, visibility=0 * key.visibility))
    assert not masks.hands[0].any() and not masks.hands[1].any()


def test_an_unknown_method_is_named():
    with pytest.raises(SignSketchError, match="grabcut"):
        part_masks(posed(3, skin_tone="tan", hair="short")[0], "grabcut")


@pytest.fixture(scope="module")
def tiny_sam(tmp_path_factory):
    import torch
    from transformers import SamConfig, SamModel

    torch.manual_seed(0)
    vision = {"hidden_size": 16, "output_channels": 32, "num_hidden_layers": 1, "mlp_dim": 16}
    vision |= {"num_attention_heads": 2, "image_size": 64, "window_size": 2, "num_pos_feats": 16}
    config = SamConfig(
        vision_config=vision | {"global_attn_indexes": [0]},
        prompt_encoder_config={"hidden_size": 32, "image_size": 64},
        mask_decoder_config={"hidden_size": 32, "mlp_dim": 16, "num_attention_heads": 2},
    )
    folder = tmp_path_factory.mktemp("sam")
    SamModel(config).save_pretrained(folder)
    return masks_sam.load_sam(str(folder))


def test_sam_that_finds_nothing_like_a_hand_leaves_its_mask(tiny_sam, monkeypatch):
    monkeypatch.setattr(masks_sam, "load_sam", lambda: tiny_sam)
    key, _ = posed(3, skin_tone="tan", hair="short")
    masks = part_masks(key, "sam")
    assert_partition(masks)
    assert np.array_equal(masks.hands, part_masks(key).hands)


def test_sam_is_prompted_on_the_part_and_its_nearest_candidate_is_kept(tiny_sam):
    def answer(_, arguments, named, output):
        assert named["input_boxes"].flatten().tolist() == [16, 0, 32, 32]
        assert 16 < named["input_points"].flatten()[0] < 32
        output.pred_masks[:] = -1
        output.pred_masks[0, 0, 0] = 1
        output.pred_masks[0, 0, 1, :10, 4:8] = 1

    expected = np.zeros((128, 128), bool)
    expected[:64, 32:64] = True
    with tiny_sam.register_forward_hook(answer, with_kwargs=True):
        (found,) = masks_sam.segment(np.zeros((128, 128, 3), np.uint8), [expected], tiny_sam)
    assert found[:78, 36:60].all() and not found[82:].any() and not found[:, 66:].any()


def test_sam_that_cannot_be_loaded_says_what_to_do(tmp_path):
    with pytest.raises(SignSketchError, match="refined"):
        masks_sam.load_sam(str(tmp_path))
