"""The handshape network on synthetic signers that it has not seen, and the tool that trains it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from plain_hands import raised
from signsketch.signing.framing import frame_sign
from signsketch.signing.hand import network, trunk
from signsketch.signing.hand.reading import Region
from signsketch.signing.landmarkers import landmarkers
from signsketch.signing.landmarks import LEFT, RIGHT
from signsketch.signing.movement import describe_movement
from signsketch.signing.segment import manual_stroke
from signsketch.signing.tracker import track_clip
from signsketch.tools.handnet import __main__ as tool
from signsketch.tools.handnet import store
from signsketch.tools.handnet.hands import close_ups, neat_shapes, plain_shapes
from signsketch.tools.handnet.model import Network
from signsketch.tools.handnet.trunk import FROZEN, mediapipe_hand
from signsketch.tools.handparts.features import trunk_maps
from signsketch.tools.synth.clip import SyntheticClip
from signsketch.tools.synth.gesture import Gesture, Posture
from signsketch.tools.synth.scene import Scene
from signsketch.tools.synth.signer import random_signer


@pytest.fixture(scope="module")
def hands(models):
    return [hand for seed in range(9000, 9004) for hand in close_ups(seed, 12, lax=seed % 2)]


def read(hand):
    region = Region.of_hand(hand.points, hand.unit)
    return network.estimate(network.view(hand.image, region, LEFT, hand.elbow, hand.unit))


def test_the_stored_handshapes_are_those_of_the_inventory():
    assert network.plain_shapes() == pytest.approx(plain_shapes(), abs=0.02)
    assert network.neat_shapes() == pytest.approx(neat_shapes(), abs=0.02)


def test_it_finds_fingertips_better_than_the_network_it_started_from(hands):
    errors = []
    for hand in hands:
        with landmarkers() as tools:
            before = Region.of_hand(hand.points, hand.unit).read(tools, hand.image)
        if before:
            both = np.array([before.points, read(hand).points])
            errors.append(np.linalg.norm((both - hand.points)[:, 4::4], axis=-1).mean(axis=1))
    before, after = np.mean(errors, axis=0)
    assert len(errors) > 30 and after < 0.65 * before


def test_a_right_hand_is_read_as_the_mirror_of_a_left(hands):
    hand, flip = hands[0], np.array([-1, 1, 1])
    shift = np.array([hand.image.shape[1], 0, 0])
    region = Region.of_hand(hand.points * flip + shift, hand.unit)
    elbow = hand.elbow * flip[:2] + shift[:2]
    image = hand.image[:, ::-1].copy()
    right = network.estimate(network.view(image, region, RIGHT, elbow, hand.unit))
    assert right.points == pytest.approx(read(hand).points * flip + shift, abs=1)
    assert right.own == pytest.approx(read(hand).own, abs=0.02)


@pytest.mark.parametrize(
    ("shape", "fingers"), [("open-B", (0, 1, 2, 3)), ("V", (0, 1)), ("1", (0,)), ("S", ())]
)
def test_a_hand_that_ends_pointing_at_the_camera_keeps_its_handshape(models, shape, fingers):
    start = Posture(shape, (1.6, 5.0, 2.8))
    end = replace(start, place=(1.3, 4.2, 3.6), palm="down", fingers="forward")
    clip = SyntheticClip(random_signer(9100), Gesture("line", (start, end)), Scene(), rate=10)
    track = track_clip(clip)
    stroke = manual_stroke(track, clip.truth["start_frame"], clip.truth["end_frame"])
    key = frame_sign(clip, track, stroke, describe_movement(track, stroke)).end
    hand = key.drawn_hand(RIGHT)
    assert raised(hand) == fingers
    assert hand[9, 2] < hand[0, 2]
    if fingers:
        assert np.linalg.norm((hand[8] - hand[5])[:2]) > 0.06 * key.shoulder_width


def test_the_trunk_gives_the_maps_that_the_networks_were_trained_on(hands):
    patch = Region.of_hand(hands[0].points, hands[0].unit).patch(hands[0].image)
    with torch.no_grad():
        wanted = trunk_maps(torch.tensor(patch).permute(2, 0, 1)[None] / 255)
    found = trunk.trunk_maps(patch)
    for name in trunk.MAPS:
        assert np.corrcoef(found[name].ravel(), wanted[name].ravel())[0, 1] > 0.99, name


def test_trained_weights_run_without_torch_as_they_did_with_it(hands, tmp_path, monkeypatch):
    for module in ("store", "features"):
        monkeypatch.setattr(f"{store.__package__}.{module}.HANDS", 8)
    weights, options = tmp_path / "network.npz", ["--signers", "5", "--steps", "30"]
    tool.main([str(tmp_path), *options, "-o", str(weights)])
    trained = Network(len(network.plain_shapes())).eval()
    trained.load_state_dict(torch.load(tmp_path / "varied.pt")[0])

    hand, blocks = hands[0], mediapipe_hand()[0]
    region = Region.of_hand(hand.points, hand.unit)
    with torch.no_grad():
        fine = blocks[: FROZEN - 1](
            torch.tensor(region.patch(hand.image)).permute(2, 0, 1)[None] / 255
        )
        maps = {"fine": fine, "coarse": blocks[FROZEN - 1](fine)}
        batch = {name: values.permute(0, 2, 3, 1) for name, values in maps.items()}
        context = network.context(region, False, hand.elbow, hand.unit)
        wanted = trained(batch | {"context": torch.tensor(context[None]).float()})
    monkeypatch.setattr(trunk, "WEIGHTS", weights)
    for name in ("stored", "_trunk"):
        monkeypatch.setattr(trunk, name, cache(getattr(trunk, name).__wrapped__))
    monkeypatch.setattr(network, "stored", trunk.stored)
    found = read(hand)
    points = (found.points - (*region.centre, 0)) @ region.axes() / region.side
    assert points == pytest.approx(wanted["points"][0].numpy(), abs=0.02)
    assert found.own == pytest.approx(wanted["own"][0].numpy(), abs=0.05)
