"""The parts network on synthetic signers that it has not seen, and what is made of its maps."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from plain_hands import PALM, WRIST, key_frame, posed
from signsketch.drawing.hand.contours import draw_hand
from signsketch.drawing.hand.order import far_to_near
from signsketch.signing.hand import network, parts
from signsketch.signing.hand.division import Division
from signsketch.signing.hand.evidence import Evidence
from signsketch.signing.hand.flesh import nearest_rods
from signsketch.signing.hand.outline import on_the_outline
from signsketch.signing.hand.pair import left_ahead
from signsketch.signing.hand.reading import Region
from signsketch.signing.hand.surroundings import Surroundings
from signsketch.signing.keyframe import Crop
from signsketch.signing.landmarks import LEFT, RIGHT
from signsketch.tools.handnet import store
from signsketch.tools.handnet.hands import close_ups
from signsketch.tools.handparts import __main__ as tool
from signsketch.tools.handparts.model import Network

PIXELS = np.dstack(np.meshgrid(*[np.arange(224) + 0.5] * 2))
ELBOW = WRIST[:2] + np.array([0, 300])


@pytest.fixture(scope="module")
def hands(models):
    """Before the face and neck, where colour says nothing."""
    return [hand for seed in range(9000, 9004) for hand in close_ups(seed, 12, True, "on skin")]


def viewed(hand):
    region = Region.of_hand(hand.points, hand.unit)
    return network.view(hand.image, region, LEFT, hand.elbow, hand.unit)


def palm_of(hand):
    return np.linalg.norm(hand.points[9] - hand.points[0])


def painted(hand, hidden_by=None):
    """The division that a faultless network would give."""
    blank = Division(Crop.around(WRIST[:2] - (0, PALM), 4 * PALM), None, None)

    def rods(one):
        return nearest_rods(blank.places / PALM, one / PALM, ELBOW / PALM)

    names = [*range(4, 19), *[parts.OWN_PALM] * 4, parts.OWN_ARM, parts.NOTHING]
    labels = np.array(names)[rods(hand)]
    if hidden_by is not None:
        labels[rods(hidden_by) >= 0] = parts.OTHER_HAND
    return replace(blank, parts=np.eye(parts.PARTS)[labels])


def test_it_finds_a_hand_against_other_skin(hands):
    overlaps = []
    for hand in hands:
        found, true = Division.of([viewed(hand)]).own(PIXELS) > 0.5, hand.parts >= parts.OWN_PALM
        overlaps.append((found & true).sum() / (found | true).sum())
    assert np.median(overlaps) > 0.85


def test_it_places_fingertips_better_than_the_handshape_network(hands):
    errors = []
    for hand in hands:
        before = network.estimate(one := viewed(hand)).points[:, :2]
        after, _ = Division.of([one]).landmarks(before[None], palm_of(hand))
        off = np.array([before, after]) - hand.points[:, :2]
        errors.append(np.linalg.norm(off[:, 4::4], axis=-1).mean(axis=1) / palm_of(hand))
    before, after = np.mean(errors, axis=0)
    assert after < 0.9 * before


def test_it_expects_more_error_where_it_makes_more(hands):
    expected, made = [], []
    for hand in hands:
        one = viewed(hand)
        found, errors = Division.of([one]).landmarks(
            network.estimate(one).points[None, :, :2], palm_of(hand)
        )
        expected += errors.tolist()
        made += (np.linalg.norm(found - hand.points[:, :2], axis=1) / palm_of(hand)).tolist()
    assert np.corrcoef(expected, made)[0, 1] > 0.5


def test_a_right_hand_is_divided_as_the_mirror_of_a_left(hands):
    hand, flip, shift = hands[0], np.array([-1, 1, 1]), np.array([224, 0, 0])
    region = Region.of_hand(hand.points * flip + shift, hand.unit)
    elbow = hand.elbow * flip[:2] + shift[:2]
    right = network.view(hand.image[:, ::-1].copy(), region, RIGHT, elbow, hand.unit)
    left = Division.of([viewed(hand)]).parts
    assert np.abs(Division.of([right]).parts[:, ::-1] - left).mean() < 0.002


@pytest.mark.parametrize("true", ["1", "V", "S", "5"])
def test_the_true_handshape_fits_its_parts_best(true):
    division = painted(posed(true))
    misfits = {
        name: division.misfit(posed(name) / PALM, ELBOW / PALM, PALM)
        for name in ("1", "V", "S", "5")
    }
    assert misfits.pop(true) < 0.2 * min(misfits.values())


def test_the_palm_is_told_from_the_back_where_the_outline_is_the_same():
    front, back = posed("S"), posed("S") * (1, 1, -1)
    division = painted(front)
    misfits = [division.misfit(hand / PALM, ELBOW / PALM, PALM) for hand in (front, back)]
    assert misfits[0] + 0.3 < misfits[1]


def test_a_finger_goes_to_its_pixels_where_colour_and_edges_show_nothing():
    true, rough = posed("1"), posed("1", z=9)
    key, division = key_frame(right=rough), painted(true)
    nothing = Evidence(division.crop, np.zeros((160, 160)))
    around = Surroundings(key.image, nothing, key.hands, RIGHT, ELBOW, PALM, division)
    fitted = on_the_outline(rough, RIGHT, True, around)
    before, after = (np.linalg.norm((one - true)[8, :2]) for one in (rough, fitted))
    assert after < 0.35 * before


@pytest.mark.parametrize("near", [LEFT, RIGHT])
def test_the_hand_that_shows_where_two_overlap_is_drawn_in_front(near):
    both = np.array([posed("flat", LEFT, z=-15), posed("flat", RIGHT, z=15)])
    divisions = [painted(both[s], None if s == near else both[near]) for s in (LEFT, RIGHT)]
    key = replace(key_frame(*both), left_ahead=left_ahead(both, *divisions))
    assert far_to_near(key, [[draw_hand(key, side)] for side in (LEFT, RIGHT)])[1] == near


def test_hands_that_lie_apart_have_no_order():
    both = np.array([posed("flat", LEFT) + np.array([2 * PALM, 0, 0]), posed("flat")])
    assert left_ahead(both, painted(both[0]), painted(both[1])) == 0


def test_trained_weights_run_without_torch_as_they_did_with_it(hands, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "HANDS", 8)
    weights = tmp_path / "parts.npz"
    for steps in ("10", "25"):  # the second run goes on from the first
        tool.main([str(tmp_path), "--signers", "3", "--steps", steps, "-o", str(weights)])
    state, *_, done = torch.load(tmp_path / "parts.pt")
    trained, one = Network().eval(), viewed(hands[0])
    trained.load_state_dict(state)
    given = one.maps | {"context": one.context, "rough": one.maps["rough"][:, :2]}
    with torch.no_grad():
        wanted = trained({name: torch.tensor(v[None]).float() for name, v in given.items()})
    monkeypatch.setattr(parts, "WEIGHTS", weights)
    monkeypatch.setattr(parts, "_weights", cache(parts._weights.__wrapped__))
    found = parts.divide(one.maps, one.context)
    odds = wanted["parts"][0].float().log_softmax(0), wanted["joints"][0].float()
    odds = odds[0], odds[1] - odds[1].logsumexp((1, 2), keepdim=True)
    assert done == 25
    for shares, logs in zip(found, odds, strict=True):
        off = np.log(shares) - logs.permute(1, 2, 0).numpy()
        assert np.abs(off).mean() < 0.05 * logs.std()
