"""Other architectures, shapes, number formats and devices."""

import pytest
import torch
from illusign_rig import CHANGED, IDENTITY, SAME, box, error, picture
from signsketch.attention.features import Layer
from signsketch.diffusion.schedule import Schedule
from signsketch.diffusion.store import FeatureStore
from torch.utils._python_dispatch import TorchDispatchMode

DEVICES = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}


def small(rig, family, unet=None, **options):
    from comfy import supported_models
    from signsketch.tools.random_models import SD1_UNET, random_model

    family = getattr(supported_models, family)
    narrow = {"model_channels": 32, "context_dim": 32}
    config = family(SD1_UNET | family.unet_config | narrow | (unet or {}))
    if config.unet_config["num_head_channels"] > 0:
        config.unet_config["num_head_channels"] = 8
    return rig.but(model=random_model(config, **options))


def sd2(rig):
    narrow = small(rig, "SD20")
    (model,) = rig.comfy.run("ModelSamplingDiscrete", model=narrow.model, sampling="v_prediction")
    return rig.but(model=model)


def sdxl(rig):
    unet = {
        "num_res_blocks": [2, 2, 2],
        "channel_mult": [1, 2, 4],
        "transformer_depth": [0, 0, 2, 2, 1, 1],
        "transformer_depth_output": [0, 0, 0, 2, 2, 2, 1, 1, 1],
        "num_classes": "sequential",
        "adm_in_channels": 32 + 6 * 256,
    }
    return small(rig, "SDXL", unet)


@pytest.mark.parametrize(
    ("family", "layers"),
    [
        (sd2, [Layer(block, 0) for block in (9, 10, 11)]),
        (sdxl, [Layer(block, depth) for block in (3, 4, 5) for depth in (0, 1)]),
    ],
)
def test_sd2_and_sdxl_are_read_from_their_configuration(rig, family, layers, monkeypatch):
    other = family(rig)
    image, style = other.invert(picture(0, 9, 13)), other.invert(picture(1, 12, 8), seed=1)
    assert list(image.backbone.decoder.select()) == layers
    assert error(rig.style(image, image, image, **IDENTITY), picture(0, 9, 13)) < SAME
    assert error(rig.overlay(image, image, end_mask=box(0, 0, 30, 30))[0], picture(0, 9, 13)) < SAME
    restyled = rig.style(image, style)
    assert error(restyled, picture(0, 9, 13)) > CHANGED

    # SDXL is told the picture's size, so a style of another size needs its own conditioning.
    monkeypatch.setattr("signsketch.nodes.illusign.invert.feature_store", lambda: FeatureStore(0))
    assert torch.equal(rig.style(image, other.invert(picture(1, 12, 8), seed=1)), restyled)


def test_the_default_schedule_is_the_papers(rig, inverted):
    schedule = Schedule.of(inverted[0].backbone, 100, 30)
    timesteps = rig.model.model.model_sampling.timestep(torch.tensor(schedule.sigmas[:-1]))
    assert timesteps.tolist() == list(range(691, 0, -10))
    assert schedule.sigmas[0] == pytest.approx(3.217, abs=1e-3) and schedule.sigmas[-1] == 0
    assert len(Schedule.of(inverted[0].backbone, 70, 0)) == 70


@pytest.mark.parametrize(("height", "width"), [(511, 513), (1024, 360)])
def test_pictures_of_any_shape(rig, height, width):
    (prepared,) = rig.comfy.run(
        "SignPreparePicture", image=torch.rand(1, height, width, 3), size=72
    )
    (latent,) = rig.comfy.run("VAEEncode", vae=rig.vae, pixels=prepared)
    rows, columns = latent["samples"].shape[2:]
    assert prepared.shape[1:3] == (8 * rows, 8 * columns)
    start = rig.invert(latent["samples"])
    end = rig.invert(rig.style(start, rig.invert(picture(1, 5, 11), seed=1)), seed=2)

    # With every token claimed but the lowest row, that row is where the outputs may differ.
    upper = torch.zeros(1, height, width)
    upper[:, : height * (rows - 1) // rows] = 1
    exact = torch.ones(1, rows, columns)
    exact[:, -1] = 0
    found, mask, *_ = rig.overlay(start, end, end_mask=upper, quantile=0.0)
    assert torch.equal(found, rig.overlay(start, end, end_mask=exact, quantile=0.0)[0])
    assert found.shape == latent["samples"].shape and mask.shape == prepared.shape[:3]


def test_the_loaders_empty_mask_is_no_mask(rig, inverted):
    names = ("start_mask", "end_mask", "start_hands", "end_hands")
    empty = dict.fromkeys(names, torch.zeros(1, 64, 64))
    assert torch.equal(rig.overlay(*inverted[:2], **empty)[0], rig.overlay(*inverted[:2])[0])


class NoFloat64(TorchDispatchMode):
    """Apple GPUs have no float64."""

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        assert getattr(result, "dtype", None) != torch.float64, function
        return result


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
@pytest.mark.parametrize("device", DEVICES)
def test_half_precision_on_each_device(rig, inverted, dtype, device):
    if not DEVICES[device]:
        pytest.skip(f"no {device} device")
    torch.zeros(1, device=device)  # a ComfyUI that runs on the CPU has not started the device

    def both_stages(rig):
        patched = rig.but(model=rig.comfy.run("SignFreeU", model=rig.model)[0])
        image, style = patched.inversions(2, skip=3, steps=5)
        return image, rig.style(image, style), rig.overlay(image, style, quantile=0.0, style=style)

    _, expected, (overlaid, *_) = both_stages(rig)
    half = small(rig, "SD15", dtype=dtype, device=device)
    with NoFloat64():
        image, found, (found_overlaid, *_) = both_stages(half)
    assert found.dtype == torch.float32 and found.device.type == "cpu"
    assert error(found, expected) < 0.05 < error(expected, picture(0))
    assert error(found_overlaid, overlaid) < 0.05
    assert image.shelf.nbytes == 2 * 3 * 64 * 32 * 2  # steps, layers, tokens, channels, bytes
