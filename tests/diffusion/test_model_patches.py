"""Living with the host: other samplers, other patches, cancelling, and inputs that do not fit."""

from types import SimpleNamespace

import pytest
import torch
from illusign_rig import CHANGED, IDENTITY, SAME, error, picture
from signsketch.signing.errors import SignSketchError


def stock_sample(rig):
    inputs = {"model": rig.model, "positive": rig.positive, "negative": rig.negative, "steps": 2}
    return rig.comfy.run("KSampler", latent_image={"samples": picture(0)}, **inputs)[0]["samples"]


@pytest.mark.parametrize("node", ["invert", "style", "overlay"])
def test_cancelling_stops_within_the_evaluation_and_leaves_nothing(rig, inverted, node):
    from comfy import model_management

    run = {
        "invert": lambda: rig.invert(picture(0)),
        "style": lambda: rig.style(*inverted[:2]),
        "overlay": lambda: rig.overlay(*inverted[:2])[0],
    }[node]
    before = stock_sample(rig)
    run()

    def cancel(*_):
        model_management.interrupt_current_processing(len(rows) == 2)

    block = rig.model.model.diffusion_model.output_blocks[10][1]
    with (
        rig.counting() as rows,
        block.register_forward_pre_hook(cancel),
        pytest.raises(model_management.InterruptProcessingException),
    ):
        run()
    assert len(rows) == 2
    assert torch.equal(stock_sample(rig), before)


def test_every_step_reports_progress_with_a_preview(rig, inverted, monkeypatch):
    import comfy.utils
    from comfy.cli_args import LatentPreviewMethod, args

    seen = []
    monkeypatch.setattr(args, "preview_method", LatentPreviewMethod.Latent2RGB)
    monkeypatch.setattr(
        comfy.utils,
        "PROGRESS_BAR_HOOK",
        lambda done, total, preview, **_: seen.append((done, total, preview[1].size)),
    )
    rig.invert(picture(0))
    rig.style(*inverted[:2])
    rig.overlay(*inverted[:2])
    assert seen == [(1, 2, (8, 8)), (2, 2, (8, 8))] * 3


def with_lora(rig):
    from comfy.sd import load_lora_for_models

    generator = torch.Generator().manual_seed(0)
    layer = "lora_unet_output_blocks_10_1_transformer_blocks_0_attn1"
    lora = {
        f"{layer}_to_{part}.lora_{side}.weight": 0.3 * torch.randn(shape, generator=generator)
        for part in "qkv"
        for side, shape in (("up", (32, 2)), ("down", (2, 32)))
    }
    return rig.but(model=load_lora_for_models(rig.model, None, lora, 1.0, 0)[0])


def with_controlnet(rig):
    from comfy import controlnet, ops
    from comfy.cldm.cldm import ControlNet
    from signsketch.tools.random_models import randomise

    config = rig.model.model.model_config.unet_config
    network = ControlNet(**config, hint_channels=3, operations=ops.disable_weight_init)
    positive, negative = rig.comfy.run(
        "ControlNetApplyAdvanced",
        positive=rig.positive,
        negative=rig.negative,
        control_net=controlnet.ControlNet(randomise(network, 0), load_device=torch.device("cpu")),
        image=torch.ones(1, 64, 64, 3),
    )
    return rig.but(positive=positive, negative=negative)


def patched(method, *arguments):
    def apply(rig):
        model = rig.model.clone()
        getattr(model, method)(*arguments)
        return rig.but(model=model)

    return apply


def through(node, **widgets):
    return lambda rig: rig.but(model=rig.comfy.run(node, model=rig.model, **widgets)[0])


def with_two_prompts(rig):
    mask = torch.zeros(1, 8, 8)
    mask[:, :4] = 1
    (top,) = rig.comfy.run("ConditioningSetMask", conditioning=rig.prompt("a tree"), mask=mask)
    return rig.but(positive=rig.positive + top)


UPSTREAM = {
    "lora": with_lora,
    "controlnet": with_controlnet,
    "attn2 patch": patched("set_model_attn2_patch", lambda q, k, v, _: (q, k, -v)),
    "hypernetwork": patched("set_model_attn1_patch", lambda q, k, v, _: (q, k.tanh(), v / 2)),
    "attn1 replacement elsewhere": patched(
        "set_model_attn1_replace", lambda q, k, v, _: v, "output", 8
    ),
    "two prompts": with_two_prompts,
}


@pytest.mark.parametrize("upstream", UPSTREAM.values(), ids=UPSTREAM)
def test_an_upstream_patch_and_ours_both_take_effect(rig, restyled, upstream):
    image, style = upstream(rig).inversions(2)
    found = rig.style(image, style)
    assert error(found, restyled) > CHANGED
    assert error(found, picture(0)) > CHANGED
    assert error(rig.style(image, image, image, **IDENTITY), picture(0)) < SAME


def test_a_guidance_patch_that_runs_the_prompt_again_keeps_its_own_features(rig):
    latent = picture(0, 9, 9)  # the middle block, which it perturbs, needs more than one token
    image = through("PerturbedAttentionGuidance")(rig).invert(latent)
    assert error(image.residuals, rig.invert(latent).residuals) > CHANGED
    assert error(rig.style(image, image, image, **IDENTITY), latent) < SAME


@pytest.mark.parametrize("block", [("output", 10), ("output", 10, 0)])
def test_another_replacement_on_our_blocks_is_chained_or_refused(rig, block):
    calls = []

    def theirs(q, k, v, extra):
        calls.append(v)
        return v

    image, style = patched("set_model_attn1_replace", theirs, *block)(rig).inversions(2)
    with pytest.raises(SignSketchError, match=r"replaces self-attention.* output block 10"):
        rig.style(image, style)
    style_values = calls[2]
    calls.clear()
    rig.style(image, style, contrast=1.0)
    assert len(calls) == 4 and torch.equal(calls[0], style_values)


def test_merged_tokens_are_refused(rig):
    with pytest.raises(SignSketchError, match="ToMe"):
        through("TomePatchModel")(rig).invert(picture(0))


@pytest.mark.parametrize("text", ["a person", "a person signing, " * 30], ids=["short", "long"])
def test_splitting_the_batch_for_low_memory_changes_nothing(rig, monkeypatch, text):
    guided = rig.but(positive=rig.prompt(text) + rig.prompt("ink"))
    with rig.counting() as rows:
        image, style = guided.inversions(2, text_guidance=2.0)
        together = rig.style(image, style)
        assert set(rows) == {3}
        rows.clear()
        monkeypatch.setattr(type(rig.model), "get_free_memory", lambda *_: 0)
        assert error(rig.style(image, style), together) < SAME
        assert set(rows) == {1}


def test_cfg_1_is_the_same_with_and_without_a_negative_pass(rig, restyled):
    with rig.counting() as rows:
        found = patched("disable_model_cfg1_optimization")(rig).restyled()
    assert set(rows) == {2} and error(found, restyled) < SAME


def test_a_new_seed_leaves_no_state_and_no_input_changed(rig, inverted, restyled):
    latent, style = picture(0), inverted[1]
    path, residuals, prompt = (
        style.path.clone(),
        style.residuals.clone(),
        rig.positive[0][0].clone(),
    )
    assert error(rig.style(rig.invert(latent, seed=7), style), restyled) > CHANGED
    assert torch.equal(rig.style(rig.invert(latent, seed=0), style), restyled)
    assert torch.equal(latent, picture(0)) and torch.equal(rig.positive[0][0], prompt)
    assert torch.equal(style.path, path) and torch.equal(style.residuals, residuals)
    assert rig.positive[0][1].keys() == {"pooled_output"}


MISMATCHES = {
    "different models": lambda rig: through("SignFreeU")(rig).invert(picture(1)),
    "different prompts": lambda rig: rig.invert(picture(1), positive=rig.prompt("a man")),
    "different schedules: 4 steps, 2 skipped.*5 steps, 3 skipped": lambda rig: rig.invert(
        picture(1), steps=5, skip=3
    ),
    "different text guidance: 1 and 2": lambda rig: rig.invert(picture(1), text_guidance=2.0),
    "different latent sizes: 8x8 and 10x8": lambda rig: rig.invert(picture(1, 8, 10)),
    "hold 1 and 2 pictures": lambda rig: rig.invert(torch.cat([picture(1), picture(2)])),
}


@pytest.mark.parametrize("message", MISMATCHES)
def test_inversions_that_do_not_match_are_named(rig, inverted, message):
    odd = MISMATCHES[message](rig)
    with pytest.raises(SignSketchError, match=f"edges and image inversions.*{message}"):
        rig.style(odd, inverted[1], inverted[0])
    with pytest.raises(SignSketchError, match=f"start and end inversions.*{message}"):
        rig.overlay(inverted[0], odd)


def test_the_same_prompt_encoded_twice_matches(rig, inverted, restyled):
    style = rig.invert(picture(1), seed=1, positive=rig.prompt("a person"))
    assert torch.equal(rig.style(inverted[0], style), restyled)


def test_a_model_made_twice_in_the_same_way_is_the_same_model(rig):
    """As when the host drops a loader's output, and loads again beside a cached inversion."""
    from comfy_execution.graph import DynamicPrompt
    from signsketch.nodes.host.wires import Wire

    def wire(loader_id, b1):
        graph = {
            loader_id: {"class_type": "CheckpointLoaderSimple", "inputs": {"ckpt_name": "x"}},
            "patch": {"class_type": "SignFreeU", "inputs": {"model": [loader_id, 0], "b1": b1}},
            "invert": {"class_type": "DDPMInvert", "inputs": {"model": ["patch", 0]}},
        }
        hidden = SimpleNamespace(dynprompt=DynamicPrompt(graph), unique_id="invert")
        return Wire.into(hidden, "model", rig.model.clone())

    assert wire("1", 1.2).same_as(wire("2", 1.2))
    assert not wire("1", 1.2).same_as(wire("1", 1.3))


def test_a_model_without_a_unet_is_named(rig):
    from comfy.model_patcher import ModelPatcher
    from comfy.supported_models import Flux

    config = Flux(Flux.unet_config | {"disable_unet_model_creation": True})
    flux = ModelPatcher(config.get_model({}), torch.device("cpu"), torch.device("cpu"))
    with pytest.raises(SignSketchError, match=r"\(Flux\) is not an image UNet"):
        rig.but(model=flux).invert(picture(0))
    with pytest.raises(SignSketchError, match="Flux"):
        rig.comfy.run("SignFreeU", model=flux)


def test_flow_sampling_and_prompt_areas_are_refused(rig):
    with pytest.raises(SignSketchError, match="flow sampling"):
        through("ModelSamplingSD3")(rig).invert(picture(0))
    (area,) = rig.comfy.run("ConditioningSetArea", conditioning=rig.positive)
    with pytest.raises(SignSketchError, match="limited to an area"):
        rig.invert(picture(0), positive=area)
