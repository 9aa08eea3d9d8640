"""What must hold for any network, on a real ModelPatcher."""

import pytest
import torch
from illusign_rig import CHANGED, IDENTITY, SAME, box, error, picture
from signsketch.diffusion.store import FeatureStore
from signsketch.signing.errors import SignSketchError

LEFT, RIGHT = box(8, 0, 40, 24), box(24, 40, 56, 64)


@pytest.mark.parametrize("text_guidance", [1.0, 3.5])
def test_with_no_edit_the_source_comes_back(rig, text_guidance):
    source = rig.invert(picture(0), steps=5, skip=0, text_guidance=text_guidance)
    assert error(rig.style(source, source, inject_end=0, adain=False), picture(0)) < 1e-5


@pytest.mark.parametrize("text_guidance", [1.0, 3.5])
def test_a_picture_in_its_own_style_comes_back(rig, text_guidance):
    image, style, edges = (rig.invert(picture(0), text_guidance=text_guidance) for _ in range(3))
    assert error(rig.style(image, style, edges, **IDENTITY), picture(0)) < SAME


def test_a_picture_overlaid_on_itself_comes_back(rig, inverted):
    masks = {"start_mask": LEFT, "end_mask": RIGHT, "start_hands": LEFT, "end_hands": LEFT}
    latent, _, skipped, status = rig.overlay(
        inverted[0], rig.invert(picture(0)), force=True, **masks
    )
    assert not skipped and "forced" in status
    assert error(latent, picture(0)) < SAME


def test_every_input_of_style_transfer_matters(rig, inverted):
    image, style, edges, other = inverted
    usual = rig.style(image, style, edges)
    assert error(rig.style(other, style, edges), usual) > CHANGED
    assert error(rig.style(image, other, edges), usual) > CHANGED
    assert error(rig.style(image, style, other), usual) > CHANGED
    for widget in ({"delta": 0.0}, {"contrast": 1.0}, {"swap_guidance": 1.0}, {"adain_start": 0}):
        assert error(rig.style(image, style, edges, **widget), usual) > CHANGED, widget


def test_every_input_of_the_overlay_matters(rig, inverted):
    start, end, other, _ = inverted
    usual = {"start": start, "end": end, "start_mask": LEFT, "end_mask": RIGHT}
    changes = {"end": other, "start_mask": None, "end_mask": None, "style": other}
    changes |= {"quantile": 0.4, "contrast": 2.0}
    expected = rig.overlay(**usual)[0]
    for name, value in changes.items():
        assert error(rig.overlay(**usual | {name: value})[0], expected) > CHANGED, name


def test_without_edges_the_image_is_the_structure(rig, inverted, restyled):
    image, style, *_ = inverted
    assert error(rig.style(image, style, image, delta=0.0), restyled) < SAME
    assert error(restyled, picture(0)) > CHANGED


def test_patches_fire_on_the_intended_blocks_and_steps_only(rig):
    """A spy before each block's projection back sees whether the attention was the block's own."""
    edited, current = [], {}

    def before(q, k, v, extra):
        current["input"] = q
        return q, k, v

    def after(out, extra):
        stage, number = extra["block"]
        unet = rig.model.model.diffusion_model
        block = unet.middle_block if stage == "middle" else getattr(unet, f"{stage}_blocks")[number]
        if not torch.equal(out, block[1].transformer_blocks[0].attn1(current["input"])):
            step = extra["sample_sigmas"].tolist().index(extra["sigmas"].item())
            edited.append((step, stage, number))
        return out

    model = rig.model.clone()
    model.set_model_attn1_patch(before)
    model.set_model_attn1_output_patch(after)
    first, second = rig.but(model=model).inversions(2, skip=0)
    assert edited == []

    rig.style(first, second, inject_start=1, inject_end=3)
    assert edited == [(step, "output", block) for step in (1, 2) for block in (9, 10, 11)]
    edited.clear()
    rig.overlay(first, second, composed_steps=1, free_steps=2, layers="7-8")
    assert edited == [(1, "output", 7), (1, "output", 8)]


def test_the_input_model_is_left_as_it_was(rig):
    model = rig.model.clone()
    weights = {key: value.clone() for key, value in model.model.state_dict().items()}
    rig.comfy.run("SignFreeU", model=model)
    first, second = rig.but(model=model).inversions(2)
    rig.style(first, second)
    rig.overlay(first, second)
    assert model.model_options == {"transformer_options": {}}
    assert not (model.patches or model.object_patches or any(model.wrappers.values()))
    assert all(torch.equal(value, weights[key]) for key, value in model.model.state_dict().items())


def test_only_the_outputs_are_sampled(rig):
    with rig.counting() as rows:
        image, style, edges = rig.inversions(3)
        assert sum(rows) == 3 * 2
        rig.style(image, style, edges)
        assert sum(rows) == 3 * 2 + 2 * 2
        rig.overlay(image, edges, free_steps=1)
        assert sum(rows) == 3 * 2 + 2 * 2 + 2 + 1


STEP_BYTES = 3 * 64 * 32 * 4  # layers, tokens, channels, float32


@pytest.mark.parametrize(("steps_kept", "recomputed"), [(0, 4), (3, 1)])
def test_features_beyond_the_budget_are_recomputed_alike(
    rig, restyled, monkeypatch, steps_kept, recomputed
):
    store = FeatureStore(steps_kept * STEP_BYTES)
    monkeypatch.setattr("signsketch.nodes.illusign.invert.feature_store", lambda: store)
    image, style = rig.inversions(2)
    with rig.counting() as rows:
        assert torch.equal(rig.style(image, style), restyled)
    assert sum(rows) == 4 + recomputed
    assert store.nbytes == store.budget


def test_other_layers_are_computed_once(rig):
    image, style = rig.inversions(2)
    with rig.counting() as rows:
        first = rig.style(image, style, layers="8-11")
        assert torch.equal(rig.style(image, style, layers="8,9,10,11"), first)
    assert sum(rows) == 4 + 2 * 4


def test_overlapping_moving_hands_skip_the_overlay(rig, inverted):
    hands = {"start_hands": LEFT, "end_hands": box(70, 40, 100, 90, 128)}
    with rig.counting() as rows:
        latent, mask, skipped, status = rig.overlay(inverted[0], inverted[1], **hands)
    assert skipped and "skipped" in status and not rows
    assert error(latent, picture(0)) < 1e-6
    assert mask.shape == (1, 64, 64) and not mask.any()


def test_overlapping_arms_do_not(rig, inverted):
    masks = {"start_mask": LEFT, "end_mask": LEFT, "start_hands": LEFT, "end_hands": RIGHT}
    latent, mask, skipped, _ = rig.overlay(inverted[0], inverted[1], **masks)
    assert not skipped and error(latent, picture(0)) > CHANGED
    assert mask.shape == (1, 64, 64) and mask.mean() == pytest.approx(7 / 64)


def test_a_batch_is_its_pictures_one_by_one(rig, inverted, restyled):
    pair = rig.invert(torch.cat([picture(0), picture(0)]))
    both = rig.style(pair, inverted[1])
    assert error(both[:1], restyled) < SAME
    assert error(both[1:], restyled) > CHANGED, "each picture has its own noise"

    hands = {"start_hands": LEFT, "end_hands": torch.cat([RIGHT, LEFT])}
    latent, mask, skipped, status = rig.overlay(pair, inverted[1], end_mask=RIGHT, **hands)
    assert error(latent[:1], rig.overlay(inverted[0], inverted[1], end_mask=RIGHT)[0]) < SAME
    assert error(latent[1:], picture(0)) < 1e-6 and not mask[1].any()
    assert not skipped and status.startswith("Picture 2 ")


def test_impossible_settings_name_their_cause(rig, inverted):
    first, second, *_ = inverted
    with pytest.raises(SignSketchError, match="Skipping 4 of 4 steps"):
        rig.invert(picture(0), skip=4)
    with pytest.raises(SignSketchError, match="`negative` is not connected"):
        rig.invert(picture(0), text_guidance=3.5, negative=None)
    with pytest.raises(SignSketchError, match="checkpoint's own VAE"):
        rig.invert(torch.zeros(1, 16, 8, 8))
    with pytest.raises(SignSketchError, match="20 free steps leave none"):
        rig.overlay(first, second, free_steps=20)
    with pytest.raises(SignSketchError, match="2 masks for 1 picture"):
        rig.overlay(first, second, end_mask=torch.cat([LEFT, RIGHT]))
