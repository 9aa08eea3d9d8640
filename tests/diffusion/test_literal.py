"""The nodes against a literal version of the paper on diffusers' UNet, with the same weights."""

import pytest
import torch
from illusign_literal import add_freeu, literal_for
from illusign_rig import CHANGED, SAME, box, error, picture
from signsketch.attention import injection, overlay

# Ten steps. benchmarks/diffusion_literal.py compares the paper's seventy.
SCHEDULE = {"steps": 12, "skip": 2}
ADAIN = {"adain_start": 3, "adain_end": 6}
# The masks cross, and cover some tokens only in part.
MASKS = {"start_mask": box(10, 6, 61, 45, 96), "end_mask": box(35, 29, 83, 75, 96)}
LATENTS = [picture(n, 12, 12) for n in range(3)]


@pytest.fixture(scope="module", autouse=True)
def _no_gradients():
    with torch.inference_mode():
        yield


@pytest.fixture(scope="module")
def literal(rig):
    return literal_for(rig.model, rig.positive, rig.negative, **SCHEDULE)


@pytest.fixture(scope="module")
def sources(rig):
    return [rig.invert(latent, seed=seed, **SCHEDULE) for seed, latent in enumerate(LATENTS)]


@pytest.fixture(scope="module")
def literal_sources(literal):
    return literal.invert(LATENTS, [0, 1, 2])


@pytest.fixture(scope="module")
def literal_style(literal, literal_sources):
    return literal.style_transfer(*literal_sources, adain_steps=range(3, 6))


@pytest.fixture(scope="module")
def literal_overlay(literal, literal_sources, literal_style):
    (first,) = literal.invert([literal_style], [3])
    masks = (mask[0] for mask in MASKS.values())
    return literal.overlay(first, literal_sources[0], *masks, composed=7)


@pytest.fixture(scope="module")
def illustration(rig, sources):
    return style_stage(rig, sources)


@pytest.fixture(scope="module")
def overlay_stage(rig, sources, illustration):
    first = rig.invert(illustration, seed=3, **SCHEDULE)
    return lambda: rig.overlay(first, sources[0], composed_steps=7, free_steps=3, **MASKS)


def style_stage(rig, sources, **widgets):
    image, edges, style = sources
    return rig.style(image, style, edges, **ADAIN | widgets)


def test_style_transfer_agrees(illustration, literal_style):
    assert error(illustration, literal_style) < SAME
    assert error(illustration, LATENTS[1]) > 0.1


def test_overlay_agrees(overlay_stage, literal, literal_overlay, literal_style):
    latent, dissimilarity, *_ = overlay_stage()
    assert literal.threshold_gap > 5e-5, "rounding could move a token across the quantile"
    assert error(latent, literal_overlay) < SAME
    assert error(latent, literal_style) > 0.01
    expected = torch.stack(literal.dissimilarity_masks).mean(0).reshape(12, 12)
    assert torch.allclose(dissimilarity[0, ::8, ::8], expected)


@pytest.mark.parametrize("wrong", [{"gamma": 0.9}, {"layers": "10, 11"}], ids=["gamma", "layers"])
def test_a_wrong_setting_is_caught(rig, sources, literal_style, wrong):
    assert error(style_stage(rig, sources, **wrong), literal_style) > CHANGED


def test_a_missing_clamp_is_caught(rig, sources, literal_style, monkeypatch):
    def unclamped(q, k, v, heads, contrast):
        by_head = (part.unflatten(2, (heads, -1)).transpose(1, 2) for part in (q, k, v))
        plain = torch.nn.functional.scaled_dot_product_attention(*by_head)
        return contrast * plain.transpose(1, 2).flatten(2) - (contrast - 1) * v.mean(1, True)

    monkeypatch.setattr(injection, "contrast_attention", unclamped)
    assert error(style_stage(rig, sources), literal_style) > CHANGED


def test_a_wrong_mask_order_is_caught(overlay_stage, literal_overlay, monkeypatch):
    monkeypatch.setattr(overlay, "takes_second", lambda m_dis, m1, m2: (m_dis | m2) & ~m1)
    assert error(overlay_stage()[0], literal_overlay) > CHANGED


def test_the_public_codes_three_switches_agree(rig):
    schedule = {"steps": 4, "skip": 1, "text_guidance": 3.5}
    literal = literal_for(rig.model, rig.positive, rig.negative, **schedule)
    add_freeu(literal.unet)
    branches = literal.invert(LATENTS, [0, 1, 2])
    expected = literal.style_transfer(*branches, adain_steps=[1], structure_steps=True)

    patched = rig.but(model=rig.comfy.run("SignFreeU", model=rig.model)[0])
    sources = [
        patched.invert(latent, seed=seed, replay_unguided=True, **schedule)
        for seed, latent in enumerate(LATENTS)
    ]
    found = style_stage(rig, sources, adain_start=1, adain_end=2, structure_steps=True)
    assert error(found, expected) < SAME
