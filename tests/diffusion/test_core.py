"""The parts that need torch only."""

import gc
from dataclasses import dataclass, field

import pytest
import torch
from illusign_rig import box, picture
from signsketch.attention import contrast
from signsketch.attention.features import Capture, Layer, LayerInput
from signsketch.attention.injection import Injection, WeightedQueries
from signsketch.attention.overlay import OverlaidQueries, token_mask
from signsketch.diffusion import style
from signsketch.diffusion.decoder import Decoder
from signsketch.diffusion.freeu import FreeUSettings, reweigh_backbone
from signsketch.diffusion.inversion import InversionSettings, invert
from signsketch.diffusion.overlay import OverlaySettings, hands_overlap, overlay
from signsketch.diffusion.sampling import swap_strengths
from signsketch.diffusion.store import FeatureStore, Shelf
from signsketch.signing.errors import SignSketchError
from torch._subclasses import FakeTensorMode

SD1 = Decoder.from_config(
    {"num_res_blocks": [2] * 4, "transformer_depth_output": [1] * 9 + [0] * 3}, "SD1"
)
SDXL = Decoder.from_config(
    {"num_res_blocks": [2] * 3, "transformer_depth_output": [0] * 3 + [2] * 3 + [10] * 3}, "SDXL"
)


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


@pytest.mark.parametrize("factor", [0.5, 1.67, 4.0])
def test_chunked_contrast_is_the_formula(factor, monkeypatch):
    monkeypatch.setattr(contrast, "CPU_CHUNK", 4 * 50 * 7)
    q, k, v = 3 * torch.randn(2, 30, 12), torch.randn(2, 50, 12), torch.randn(2, 50, 12)
    hq, hk, hv = (part.double().unflatten(2, (3, 4)).transpose(1, 2) for part in (q, k, v))
    weights = factor * (hq @ hk.mT / 2).softmax(3) - (factor - 1) / 50
    assert factor < 1 or weights.min() < 0 < 1 < weights.max(), "both clamps must matter"
    expected = (weights.clamp(0, 1) @ hv).transpose(1, 2).flatten(2)
    assert torch.allclose(
        contrast.contrast_attention(q, k, v, 3, factor), expected.float(), atol=1e-5
    )


def test_a_finger_thinner_than_a_token_survives():
    finger = box(0, 17, 64, 20)
    assert token_mask(finger, (8, 8), 0.25).reshape(8, 8).sum(0).tolist() == [
        0,
        0,
        8,
        0,
        0,
        0,
        0,
        0,
    ]


def test_hands_overlap_at_any_two_sizes():
    assert hands_overlap(box(0, 0, 32, 32), box(60, 60, 128, 128, 128)).tolist() == [True]
    assert hands_overlap(box(0, 0, 32, 32), box(64, 64, 128, 128, 128)[0]).tolist() == [False]
    assert hands_overlap(box(0, 0, 32, 32), None).tolist() == [False]


def test_no_tensor_is_left_on_the_wrong_device():
    """Fake tensors check devices as real ones do, with no GPU."""
    layer = Layer(9, 0)
    with FakeTensorMode():
        own = LayerInput(*[torch.ones(2, 16, 8, dtype=torch.half, device="cuda")] * 3)
        kept = {layer: dict.fromkeys("ab", LayerInput(*[torch.ones(1, 16, 8).half()] * 3))}
        mask = torch.ones(1, 9, 9)
        for mix in (WeightedQueries((1, 0.5)), OverlaidQueries((mask, mask), (4, 4), 0.1, 0.25)):
            injection = Injection((layer,), (kept, kept), mix, kept)
            inputs = injection.inputs(layer, "ab", own)
            out = injection.attend(*inputs, 2, (4, 4), lambda q, k, v: q + k + v)
            assert (out.device.type, out.dtype, out.shape) == ("cuda", torch.half, (2, 16, 8))


@pytest.mark.parametrize("shape", [(8, 8), (7, 12), (2, 3)])
def test_freeu_scales_the_four_lowest_bins(shape):
    backbone = torch.randn(2, 6, *shape)
    given = backbone.clone()
    spectrum = torch.fft.fft2(backbone * torch.tensor([1.4] * 3 + [1.0] * 3)[:, None, None])
    spectrum[..., [0, 0, -1, -1], [0, -1, 0, -1]] *= 0.2
    expected = torch.fft.ifft2(spectrum).real
    assert torch.allclose(reweigh_backbone(backbone, 1.4, 0.2), expected, atol=1e-5)
    assert torch.equal(backbone, given)


def test_freeu_acts_on_entering_each_level():
    coarse, fine = (1.2, 0.9), (1.4, 0.2)
    assert FreeUSettings().factors(SD1) == {0: coarse, 3: coarse, 6: coarse, 9: fine}
    assert FreeUSettings().factors(SDXL) == {0: coarse, 3: coarse, 6: fine}


def test_layers_by_name():
    assert SD1.select() == SD1.select(" 9 - 10, 11") == (Layer(9, 0), Layer(10, 0), Layer(11, 0))
    assert SDXL.select("Auto") == SDXL.select("3 4 5")
    assert len(SDXL.select("0")) == 10


@pytest.mark.parametrize("blocks", ["2", "9-12", "11-9", "nine", ",", "9.5", "-9"])
def test_wrong_layers_list_the_right_ones(blocks):
    with pytest.raises(SignSketchError, match="has 3, 4, 5, 6, 7, 8, 9, 10, 11"):
        SD1.select(blocks)


def test_swap_guidance_falls_to_half_but_not_below_one():
    assert swap_strengths(3.5, 3) == [3.5, 2.625, 1.75]
    assert swap_strengths(1.5, 2) == [1.5, 1.0]
    assert swap_strengths(1.0, 2) == [1.0, 1.0]


@dataclass
class ToyBackbone:
    """Halves its input, and notes what it was asked. A step's features are 48 bytes."""

    decoder = SD1
    calls: list = field(default_factory=list)

    def sigmas(self, steps):
        return [float(level) for level in range(steps, -1, -1)]

    def difference(self, other):
        return None

    def run(self, work, like, sigmas):
        return work(self.denoise)

    def denoise(self, x, sigma, guidance, attention=None):
        self.calls.append((70 - int(sigma), attention))
        if isinstance(attention, Capture):
            for layer in attention.layers:
                attention.inputs(layer, [0], LayerInput(*[x[:, :, 0, :1]] * 3))
        return x / 2

    def injections(self):
        return {step: call for step, call in self.calls if isinstance(call, Injection)}


def test_the_papers_windows(monkeypatch):
    toy, store = ToyBackbone(), FeatureStore(2**20)
    image, look = (invert(toy, picture(n), InversionSettings(seed=n), store) for n in range(2))
    matched = []
    monkeypatch.setattr(style, "adain", lambda x, to: matched.append(to) or x)

    style.transfer_style(image, look, None, style.StyleSettings(structure_steps=True))
    assert list(toy.injections()) == list(range(70))
    own_keys = [step for step, call in toy.injections().items() if call.context is call.queries[0]]
    assert own_keys == [0, 5, 10, 15, 20, 25, 30, 35]
    assert torch.equal(torch.stack(matched), look.path[26:46])

    toy.calls.clear()
    overlay(image, look, (None, None), None, OverlaySettings())
    assert list(toy.injections()) == list(range(50))


def test_sign_after_sign_within_the_budget_recomputes_nothing():
    """4 GiB holds 7.8 inversions of 525 MiB, and the host may keep the old signs' alive."""
    toy, store, alive = ToyBackbone(), FeatureStore(int(7.8 * 70 * 48)), []

    def inverted():
        alive.append(invert(toy, picture(0), InversionSettings(seed=len(alive)), store))
        return alive[-1]

    look = inverted()
    for expected in (890, 820, 820):
        frames = [(inverted(), inverted()) for _ in range(2)]
        for image, edges in frames:
            style.transfer_style(image, look, edges, style.StyleSettings())
        overlay(inverted(), inverted(), (None, None), None, OverlaySettings())
        assert len(toy.calls) == expected and store.nbytes <= store.budget
        toy.calls.clear()


def test_features_go_with_their_inversion():
    store = FeatureStore(100)
    shelf = Shelf(store)
    shelf.put(0, {Layer(9, 0): {0: LayerInput(*[torch.zeros(5)] * 3)}})
    assert store.nbytes == 20
    del shelf
    gc.collect(0)
    assert store.nbytes == 0
