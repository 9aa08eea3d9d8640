import json

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from signsketch.penet.attributes import UNSET, Attributes, parse_choices
from signsketch.penet.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from signsketch.penet.config import PRESETS
from signsketch.penet.generator import masks
from signsketch.penet.model import PENet, Prior
from signsketch.penet.training import losses
from signsketch.penet.training.muon import orthogonalise
from signsketch.penet.training.pretrained import Features, clip_table
from signsketch.signing.errors import SignSketchError

ATTRIBUTES = Attributes({"skin_tone": ("dark", "very light"), "iwi": ("Ngāti Porou",)})


@pytest.fixture
def model():
    torch.manual_seed(0)
    return PENet(PRESETS["test"][0], ATTRIBUTES)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_gives_three_parts_and_masks_that_sum_to_one(preset):
    config = PRESETS[preset][0]
    net, side = PENet(config, ATTRIBUTES), config.reference_size
    with torch.no_grad():
        attribute = net.attribute(torch.tensor([[1, UNSET]]))
        mean, _ = net.posterior(*torch.rand(2, 1, 3, side, side), attribute)
        layers = net.generator(torch.rand(1, 3, 64, 64), net.style(mean, attribute))
    assert mean.shape == (1, config.latent) and layers.colours.shape == (1, 3, 3, 64, 64)
    torch.testing.assert_close(masks(layers.logits).sum(dim=1), torch.ones(1, 64, 64))


def test_the_style_reaches_every_level_of_every_decoder(model):
    layers = model.generator(torch.rand(1, 3, 64, 64), torch.randn(1, model.config.width))
    layers.colours[:, 1].sum().backward()
    head, hands, torso = model.generator.decoders
    assert all(level.style.weight.grad.any() for level in hands.levels)
    assert not any(weight.grad.any() for weight in (*head.parameters(), *torso.parameters()))


def test_kl_is_the_divergence_and_not_its_negative():
    mean, log_variance = torch.randn(2, 5, 8, generator=torch.Generator().manual_seed(0))
    normal = torch.distributions.Normal
    true = torch.distributions.kl_divergence(normal(mean, (log_variance / 2).exp()), normal(0, 1))
    torch.testing.assert_close(losses.kl(mean, log_variance), true.sum(dim=1).mean())


def test_the_prior_learns_where_each_attribute_value_puts_z():
    torch.manual_seed(0)
    prior, chosen = Prior(2, 2), torch.eye(2).repeat(200, 1)
    true = torch.tensor([[1.0, 0], [-1, 0.5]]).repeat(200, 1) + 0.3 * torch.randn(400, 1)
    true += 0.1 * torch.randn(400, 2)
    optimiser = torch.optim.Adam(prior.parameters(), 0.02)
    for _ in range(300):
        optimiser.zero_grad()
        (-prior(chosen).log_prob(true).mean()).backward()
        optimiser.step()
    made = prior.sample(chosen, torch.randn(400, 2)).detach()
    for value in (0, 1):
        one, other = made[value::2], true[value::2]
        torch.testing.assert_close(one.mean(dim=0), other.mean(dim=0), atol=0.08, rtol=0)
        torch.testing.assert_close(one.T.cov(), other.T.cov(), atol=0.04, rtol=0)


def test_a_small_hand_counts_as_much_as_a_large_torso():
    labels = torch.full((1, 64, 64), 3)
    labels[:, :16, :16] = 2
    cover = torch.nn.functional.one_hot(labels, 4).permute(0, 3, 1, 2).float()
    wrong = torch.eye(3)[:, None, :, None, None, None].expand(3, 1, 3, 3, 64, 64)
    _, hand, torso = (losses.part_l1(c, torch.zeros(1, 3, 64, 64), cover) for c in wrong)
    assert float(hand) == pytest.approx(float(torso), rel=0.05)


def test_the_edge_loss_sees_blur_but_not_brightness_and_has_a_gradient():
    true = torch.zeros(1, 3, 32, 32)
    true[..., 16:] = 0.5
    blurred = torch.nn.functional.avg_pool2d(true, 5, 1, 2, count_include_pad=False)
    loss = losses.edges(blurred.requires_grad_(), true)
    loss.backward()
    assert loss > 0.01 and blurred.grad.isfinite().all() and blurred.grad.any()
    assert losses.edges(true + 0.25, true) < loss / 2


def test_the_discriminator_learns_to_tell_parts_apart_at_two_scales():
    torch.manual_seed(0)
    critic, skeleton = losses.Discriminator(4), torch.rand(2, 3, 32, 32)
    true, made = torch.rand(2, 3, 3, 32, 32), torch.zeros(2, 3, 3, 32, 32)
    optimiser = torch.optim.Adam(critic.parameters(), 0.01)
    for _ in range(25):
        scores = critic(skeleton, true)[0], critic(skeleton, made)[0]
        optimiser.zero_grad()
        losses.critic_hinge(*scores).backward()
        optimiser.step()
    assert [score.shape[-1] for score in scores[0]] == [4, 2]
    assert all(a.mean() > 0 > b.mean() for a, b in zip(*scores, strict=True))


def test_vgg19_loads_torchvisions_weights_and_gives_relu1_1_to_relu5_1():
    from torchvision.models import vgg

    layers = vgg.make_layers(vgg.cfgs["E"])
    features = Features("vgg19", {f"features.{k}": v for k, v in layers.state_dict().items()})
    image = torch.rand(1, 3, 32, 32, requires_grad=True)
    found = features(image)
    assert [tuple(f.shape[1:3]) for f in found] == [
        (64, 32),
        (128, 16),
        (256, 8),
        (512, 4),
        (512, 2),
    ]
    torch.testing.assert_close(found[-1], layers[:30]((image - features.mean) / features.spread))
    losses.feature_distance(found, features(image.detach().flip(-1))).backward()
    assert image.grad.any()


def test_folding_resnets_norms_keeps_its_features():
    from torchvision.models import resnet18

    net, image = resnet18(), torch.rand(2, 3, 32, 32)
    net(image)  # moves the running statistics
    features = Features("resnet18", net.state_dict())
    plain = torch.nn.Sequential(*list(net.eval().children())[:-2])
    expected = plain((image - features.mean) / features.spread)
    torch.testing.assert_close(features(image)[-1], expected, atol=1e-3, rtol=1e-3)


def test_open_clip_gives_one_distinct_row_a_value(model):
    pytest.importorskip("open_clip")
    rows = clip_table(ATTRIBUTES.prompts, pretrained=None)
    assert rows.shape == model.table.shape and torch.pdist(rows).min() > 1


def test_muon_evens_out_singular_values():
    matrix = torch.randn(8, 40, generator=torch.Generator().manual_seed(0))
    values = torch.linalg.svdvals(orthogonalise(matrix * torch.logspace(-1, 0, 8)[:, None]))
    assert values.min() > 0.6 and values.max() < 1.3


def test_attributes_are_matched_loosely_and_mistakes_name_the_choices():
    choices = parse_choices(["", " Skin Tone = Very_Light "])
    assert ATTRIBUTES.indices(choices) == [1, UNSET]
    assert ATTRIBUTES.choose(choices, seed=3) == {"skin_tone": "very light", "iwi": "Ngāti Porou"}
    for lines, message in (
        (["age=old"], "it has skin_tone, iwi"),
        (["skin_tone=blue"], "it has dark, very light"),
        (["dark"], "NAME=VALUE"),
        (["skin_tone=dark", "skin tone=dark"], "twice"),
    ):
        with pytest.raises(SignSketchError, match=message):
            ATTRIBUTES.choose(parse_choices(lines))


def test_a_checkpoint_keeps_weights_and_attributes(model, tmp_path):
    save_checkpoint(Checkpoint(model, "learned"), tmp_path / "模型 ā.safetensors")
    loaded = load_checkpoint(tmp_path / "模型 ā.safetensors").model
    assert loaded.attributes == ATTRIBUTES and loaded.config == model.config
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), atol=2e-3, rtol=1e-3)


def test_nothing_but_a_whole_checkpoint_loads(model, tmp_path):
    path = tmp_path / "a.safetensors"

    def refused(message):
        with pytest.raises(SignSketchError, match=message):
            load_checkpoint(path)

    refused("no such PENet checkpoint")
    save_checkpoint(Checkpoint(model, "learned"), path)
    tensors, data = {k: v.clone() for k, v in load_file(path).items()}, path.read_bytes()
    with safe_open(path, "pt") as file:
        header = json.loads(file.metadata()["signsketch"])
    for change in ({"version": 2}, {"skeleton": 2}):
        save_file(tensors, path, {"signsketch": json.dumps(header | change)})
        refused("newer SignSketch")
    save_file(dict(list(tensors.items())[1:]), path, {"signsketch": json.dumps(header)})
    refused("do not fit")
    save_file(tensors, path)
    refused("is not a PENet checkpoint")
    path.write_bytes(data[: len(data) // 2])
    refused("damaged")
    torch.save(tensors, path)
    refused("not a safetensors file")
