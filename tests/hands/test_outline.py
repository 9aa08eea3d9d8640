"""Fitting a hand to a picture's outline, and choosing the account of it that suits the picture."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely
from plain_hands import NUMBERS, PALM, key_frame, posed
from scipy.spatial.distance import pdist
from signsketch.drawing.hand.pieces import Pieces
from signsketch.signing.hand.choice import Account, Model, chosen, known_shape
from signsketch.signing.hand.evidence import gather
from signsketch.signing.hand.fit import fit_hand
from signsketch.signing.hand.form import Formed
from signsketch.signing.hand.measure import Measured
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.hand.outline import on_the_outline
from signsketch.signing.hand.surroundings import Surroundings
from signsketch.signing.landmarks import ELBOW, RIGHT

LIGHT, DARK, WALL = (225, 170, 140), (85, 55, 40), (120, 140, 170)


def filmed(hand, rough, skin=LIGHT):
    """The surroundings of a hand painted on a wall, as found from `rough` landmarks."""
    key, fit = key_frame(right=hand), fit_hand(hand, RIGHT, 400, true_depth=True)
    flesh = shapely.union_all(Pieces(fit, fit.skin(key.pose[ELBOW[RIGHT], :2])).shapes)
    image = np.full_like(key.image, WALL)
    arm = shapely.LineString([hand[0, :2], key.pose[ELBOW[RIGHT], :2]]).buffer(0.22 * PALM)
    for area in (flesh, arm):
        rings = [np.int32(ring.coords) for ring in shapely.get_rings(shapely.get_parts(area))]
        cv2.fillPoly(image, rings, skin)
    image, hands = cv2.GaussianBlur(image, (0, 0), 1.5), key_frame(right=rough).hands
    pixels = gather(image, key.pose, hands, RIGHT)
    return Surroundings(image, pixels, hands, RIGHT, key.pose[ELBOW[RIGHT], :2], PALM)


def miss(hand, true):
    return np.linalg.norm((hand - true)[4::4, :2], axis=1).mean() / PALM


def formed(name, sureness=0.9, own=0.9, **turns):
    return Formed(posed(name, **turns), neat_shapes()[NUMBERS[name]], sureness, own, 0.1, 0.1)


def measured(hand):
    return Measured(key_frame(right=hand).hands, {RIGHT: "disputed"}, {})


@pytest.mark.parametrize("skin", [LIGHT, DARK])
@pytest.mark.parametrize(("name", "turn"), [("5", 0), ("flat", 180), ("V", 20), ("flat", 80)])
def test_a_hand_that_is_a_little_off_goes_to_the_outline(name, turn, skin):
    true, rough = posed(name, y=turn), posed(name, y=turn, z=3) + np.array([0, 0.09 * PALM, 0])
    fitted = on_the_outline(rough, RIGHT, True, filmed(true, rough, skin))
    assert miss(fitted, true) < 0.5 * miss(rough, true)


def test_a_picture_without_edges_moves_nothing():
    hand = posed("V")
    assert miss(on_the_outline(hand, RIGHT, True, filmed(hand, hand, WALL)), hand) < 0.03


def test_fingers_held_together_stay_together():
    rough = posed("flat")
    fitted = on_the_outline(rough, RIGHT, True, filmed(posed("5"), rough))
    gaps = (np.linalg.norm(np.diff(hand[8::4], axis=0), axis=1) for hand in (fitted, rough))
    assert np.subtract(*gaps).max() < 0.08 * PALM


def test_a_pinch_keeps_its_ring():
    rough = posed("F", y=-50)
    fitted = on_the_outline(rough, RIGHT, True, filmed(posed("5", y=-50), rough))
    assert np.abs(pdist(fitted[[3, 4, 6, 8]]) - pdist(rough[[3, 4, 6, 8]])).max() < 0.08 * PALM


@pytest.mark.parametrize("true", ["1", "V"])
def test_the_picture_chooses_between_two_likely_handshapes(true):
    hand = replace(formed("1", 0.55), rival=formed("V", 0.4))
    account = chosen(RIGHT, measured(posed("1")), hand, [], filmed(posed(true), posed("1")))
    assert miss(account.landmarks, posed(true)) < 0.1
    assert np.array_equal(account.formed.shape, neat_shapes()[NUMBERS[true]])


def test_a_believed_handshape_that_the_picture_denies_is_given_up():
    true = posed("V")
    account = chosen(RIGHT, measured(true), formed("flat"), [], filmed(true, true))
    assert account.formed is None and miss(account.landmarks, true) < 0.1


@pytest.mark.parametrize(("turns", "roll"), [({"x": 88}, 20), ({"y": 90}, 50)])
def test_a_hand_that_is_hard_to_see_copies_a_surer_one_that_suits_the_picture(turns, roll):
    true, misread = formed("flat", **turns), formed("flat", own=0.3, **turns, z=roll)
    misread.landmarks[:] += (true.landmarks - misread.landmarks).mean(axis=0)
    around = filmed(true.landmarks, true.landmarks)
    alone, copied = (
        chosen(RIGHT, measured(misread.landmarks), misread, models, around).landmarks
        for models in ([], [Model(Account(true.landmarks, True, true), True)])
    )
    assert miss(copied, true.landmarks) < min(0.05, miss(alone, true.landmarks))


def test_an_edge_on_hand_mirrors_a_partner_that_points_at_the_camera():
    partner, own = formed("flat", x=85), formed("flat", x=85, y=45)
    models = [Model(Account(partner.landmarks, True, partner), True)]
    drawn = chosen(RIGHT, measured(own.landmarks), own, models, filmed(*[own.landmarks] * 2))
    assert np.ptp(drawn.landmarks - partner.landmarks, axis=0).max() < 1e-6


def test_a_hand_never_copies_another_handshape():
    hand, other = formed("flat", own=0.3, y=90), formed("1", y=90)
    around = filmed(other.landmarks, hand.landmarks)
    account = chosen(
        RIGHT,
        measured(hand.landmarks),
        hand,
        [Model(Account(other.landmarks, True, other), True)],
        around,
    )
    assert np.linalg.norm(account.landmarks[12] - account.landmarks[9]) > 0.7 * PALM


@pytest.mark.parametrize(
    ("name", "sureness", "turn", "known"),
    [
        ("flat-O", 0.9, 90, True),
        ("flat-O", 0.4, 90, False),
        ("flat-O", 0.9, 180, False),
        ("1", 0.9, 180, True),
    ],
)
def test_a_handshape_is_shown_alone_only_if_it_is_more_than_a_guess(name, sureness, turn, known):
    hand = formed(name, sureness, y=turn)
    assert (known_shape(Account(hand.landmarks, False, hand), RIGHT) is not None) == known


def test_a_hand_that_faces_up_does_not_copy_one_that_faces_down():
    up, down = formed("5", own=0.3, y=180, x=88), formed("5", x=88)
    models = [Model(Account(down.landmarks, True, down), True)]
    around = filmed(up.landmarks, up.landmarks)
    account = chosen(RIGHT, measured(up.landmarks), up, models, around)
    assert miss(account.landmarks, up.landmarks) < 0.1


def test_a_finger_that_points_another_way_is_not_copied_from_the_partner():
    partner, own = formed("1", x=85), formed("1", x=30)
    models = [Model(Account(partner.landmarks, True, partner), True)]
    drawn = chosen(RIGHT, measured(own.landmarks), own, models, filmed(*[own.landmarks] * 2))
    assert miss(drawn.landmarks, own.landmarks) < 0.1


@pytest.mark.parametrize(
    ("sureness", "turn", "known"), [(0.75, 180, False), (0.99, 180, True), (0.75, 90, True)]
)
def test_a_bunch_that_is_named_from_behind_is_shown_alone_only_if_certain(sureness, turn, known):
    hand = formed("flat-O", sureness, y=turn)
    assert (known_shape(Account(hand.landmarks, True, hand), RIGHT) is not None) == known
