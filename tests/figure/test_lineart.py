import numpy as np
import pytest
import torch
from posed_signers import posed, with_hand_at
from signsketch.drawing.lineart import lineart_edges
from signsketch.drawing.lineart_network import LineNetwork
from signsketch.signing.errors import SignSketchError
from signsketch.signing.masks import part_masks
from signsketch.signing.masks_colour import grow
from signsketch.signing.masks_shapes import has_hand

IMAGE = np.random.default_rng(0).integers(0, 255, (33, 47, 3), np.uint8)
PUBLISHED = {
    "model0.1": (64, 3, 7, 7),
    "model1.0": (128, 64, 3, 3),
    "model1.3": (256, 128, 3, 3),
    **{f"model2.{i}.conv_block.{j}": (256, 256, 3, 3) for i in range(3) for j in (1, 5)},
    "model3.0": (256, 128, 3, 3),
    "model3.3": (128, 64, 3, 3),
    "model4.1": (1, 64, 7, 7),
}


def save_weights(path, seed=0):
    torch.manual_seed(seed)
    state = {}
    for name, shape in PUBLISHED.items():
        state[f"{name}.weight"] = 0.03 * torch.randn(shape)
        state[f"{name}.bias"] = torch.zeros(shape[1 if name.startswith("model3") else 0])
    torch.save(state, path)


def test_the_network_has_the_published_size():
    assert sum(weight.numel() for weight in LineNetwork().parameters()) == 4_290_945


def test_each_learned_method_runs_its_own_weights_at_any_size(tmp_path):
    save_weights(tmp_path / "sk_model.pth")
    save_weights(tmp_path / "sk_model2.pth", seed=1)
    fine, coarse = (
        lineart_edges(IMAGE, method, folder=tmp_path, download=False)
        for method in ("learned", "learned coarse")
    )
    assert fine.shape == (33, 47) and fine.dtype == np.float32
    assert fine.std() > 0.05 and np.abs(fine - coarse).mean() > 0.05


def test_missing_weights_are_downloaded_once(tmp_path, monkeypatch):
    asked = []

    def download(repository, name, local_dir):
        asked.append((repository, name))
        save_weights(local_dir / name)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    for _ in range(2):
        lineart_edges(IMAGE, "learned", folder=tmp_path)
    assert asked == [("lllyasviel/Annotators", "sk_model.pth")]


@pytest.mark.parametrize("download", [True, False])
def test_without_weights_the_filter_is_suggested_and_not_swapped_in(
    download, tmp_path, monkeypatch
):
    def offline(*arguments, **named):
        assert download
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(SignSketchError, match=r"(ConnectionError|is off).*sk_model\.pth.*'filter'"):
        lineart_edges(IMAGE, "learned", folder=tmp_path, download=download)


@pytest.mark.parametrize("size", [0, 100, 100_000])
def test_half_downloaded_weights_are_named(size, tmp_path):
    path = tmp_path / "sk_model.pth"
    save_weights(path)
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(SignSketchError, match="damaged"):
        lineart_edges(IMAGE, "learned", folder=tmp_path)


@pytest.mark.parametrize(
    "colours",
    [(200, 120), (60, 25), ((190, 110, 110), (90, 145, 100))],
    ids=["light", "dark", "hue"],
)
def test_the_filter_draws_an_edge_and_nothing_else(colours):
    image = np.zeros((40, 60, 3), np.uint8)
    image[:, :30], image[:, 30:] = colours
    lines = lineart_edges(image, "filter")
    assert lines[:, 27:33].min(axis=1).max() < 0.3
    assert lines[:, :24].min() == lines[:, 36:].min() == 1


def test_a_pose_removes_the_background_and_restores_a_hand_lost_on_the_face():
    key, truth = posed(3, skin_tone="tan", hair="short")
    side = int(has_hand(key, 1))
    key = with_hand_at(key, side, key.face[152, :2], key.image[truth == 2][-1])
    masks = part_masks(key)
    image = np.where(truth[..., None] > 0, np.uint8(128), np.resize(IMAGE, key.image.shape))[
        ::2, ::2
    ]
    plain, with_pose = (lineart_edges(image, "filter", key=k) for k in (None, key))
    behind, hand = ~grow(truth > 0, 16)[::2, ::2], grow(masks.hands[side], -5)[::2, ::2]
    behind &= ~grow(masks.hands[side], 30)[::2, ::2]
    assert plain[behind].mean() < 0.9 and with_pose[behind].min() == 1
    hand &= grow(truth > 0, -10)[::2, ::2]
    assert plain[hand].min() == 1 and (with_pose[hand] < 0.6).sum() > 20


def test_a_picture_that_is_not_the_signs_crop_is_refused():
    with pytest.raises(SignSketchError, match="47x33"):
        lineart_edges(IMAGE, "filter", key=posed(3, skin_tone="tan", hair="short")[0])
