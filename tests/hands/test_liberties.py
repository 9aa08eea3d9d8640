"""Flat hands edge-on, claws and thumbs, which would mislead if they were drawn as they lie."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from plain_hands import NUMBERS, PALM, key_frame, number, placed, posed
from scipy.spatial.transform import Rotation
from signsketch.drawing.hand.blade import bladed
from signsketch.drawing.hand.contours import draw_hand
from signsketch.drawing.hand.lengthened import thumb_swung_out
from signsketch.drawing.hand.liberties import clawed, opposed
from signsketch.drawing.hand.staggered import staggered
from signsketch.signing.hand.fit import fit_hand
from signsketch.signing.hand.model import CHAINS
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.hand.sight import shown_bones, straightness
from signsketch.signing.landmarks import RIGHT, SIDES


def fitted(hand, side=RIGHT):
    return fit_hand(hand, side, 400, true_depth=True)


def drawn(hand):
    return draw_hand(replace(key_frame(right=hand), restored={RIGHT: hand}), RIGHT)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("turn", [-100, -85, 85, 100])
@pytest.mark.parametrize("name", ["flat", "bent"])
def test_edge_on_straight_fingers_stay_straight_slim_and_in_place(name, turn, side):
    fit = fitted(posed(name, side, y=turn), side)
    joints = bladed(fit)[:, :2]
    assert straightness(joints).min() > 0.999
    middle = shapely.LineString(joints[[9, 12]])
    assert middle.distance(shapely.points(joints[CHAINS[1:, 2]])).max() < 0.2 * PALM
    assert np.linalg.norm(joints - fit.joints[:, :2], axis=1)[12] < 0.1 * PALM
    # No step is left between the back of the hand and its fingers.
    back = -fit.rotation[:2, 2] if name == "flat" else fit.rotation[:2, 1]
    assert (joints[5::4] @ back).max() > (fit.joints[5::4, :2] @ back).max() - 0.04 * PALM


@pytest.mark.parametrize("turn", [-95, 95])
def test_edge_on_a_flat_hand_shows_three_fingers(turn):
    hand = posed("flat", y=turn)
    across = shapely.LineString([(0, hand[19, 1]), (900, hand[19, 1])])
    ink = shapely.MultiLineString([line.points for line in drawn(hand).lines if line.weight > 0.5])
    assert len(ink.intersection(across).geoms) == 4


@pytest.mark.parametrize(("name", "turn"), [("flat", 0), ("flat", 140), ("V", 90), ("S", 90)])
def test_other_hands_are_no_blades(name, turn):
    assert bladed(fitted(posed(name, y=turn))) is None


@pytest.mark.parametrize("turn", [150, 180, 210])
def test_a_claw_from_behind_has_three_gaps(turn):
    hand = placed(neat_shapes()[number("claw")], y=turn)
    across = shapely.LineString(clawed(fitted(hand))[6::4, :2])
    assert shapely.get_num_geometries(across.difference(drawn(hand).silhouette)) == 3


@pytest.mark.parametrize("name", NUMBERS)
def test_no_other_shape_is_made_a_claw(name):
    fit = fitted(posed(name, y=180))
    assert np.array_equal(clawed(fit), fit.joints)


def test_a_thumb_under_the_fingers_of_a_pinch_comes_out_and_still_touches():
    fit = fitted(posed("flat-O", y=-40, x=30))
    before, after = fit.joints / fit.unit, opposed(fit) / fit.unit
    shown = shown_bones(np.array([before, after]))[:, 0, 1:].sum(axis=1)
    assert shown[1] > shown[0] + 0.1
    assert np.linalg.norm((after[8] - after[4])[:2]) < 0.25
    fist = fitted(posed("S"))
    assert np.array_equal(opposed(fist), fist.joints)


@pytest.mark.parametrize(("turn", "nail"), [(180, True), (200, True), (-60, False)])
def test_a_free_thumb_has_a_nail_unless_its_pad_is_seen(turn, nail):
    hand = posed("5", y=turn)
    nails = [line.points.mean(axis=0) for line in drawn(hand).lines if line.closed]
    assert any(np.linalg.norm(one - hand[4, :2]) < 0.12 * PALM for one in nails) == nail


@pytest.mark.parametrize("side", SIDES)
def test_a_thumb_that_points_at_the_viewer_stands_out_from_an_open_palm(side):
    opposite = max(neat_shapes()[:9], key=lambda shape: shape[4, 2])
    fit = fitted(placed(opposite, side, x=35), side)
    joints = thumb_swung_out(fit)
    palm = shapely.multipoints(joints[[0, 1, 5, 17], :2]).convex_hull
    before, after = (palm.distance(shapely.Point(one[4, :2])) for one in (fit.joints, joints))
    assert before < 0.2 * PALM < 0.35 * PALM < after
    assert joints[5:] == pytest.approx(fit.joints[5:])
    for plain in (fitted(posed("5", side, y=180), side), fitted(posed("S", side), side)):
        assert thumb_swung_out(plain) == pytest.approx(plain.joints)


def test_an_edge_on_hand_that_tips_toward_the_viewer_is_still_a_blade():
    assert bladed(fitted(posed("flat", y=90, x=36))) is not None
    assert bladed(fitted(posed("flat", y=90, x=70))) is None


@pytest.mark.parametrize("side", SIDES)
def test_a_flat_hand_whose_knuckles_show_abreast_is_not_slimmed_to_a_step(side):
    fit = fitted(posed("flat", side, y=-66 if side == RIGHT else 66), side)
    fingers = fit.joints[CHAINS[1:]]
    fingers[:, 1:, 0] += 0.5 * (fingers[:, 1:, 0].mean(axis=0) - fingers[:, 1:, 0])
    fit.joints[CHAINS[1:]] = fingers
    assert bladed(fit) is None


def test_splayed_hooks_seen_from_the_thumb_are_not_slid_behind_one_another():
    fit = fitted(placed(neat_shapes()[number("C")], y=80))
    assert not np.allclose(staggered(fit), fit.joints)
    for chain, degrees in zip(CHAINS[2:], (20, 40, 60), strict=True):
        root, curl = fit.joints[chain[0]], Rotation.from_euler("z", degrees, degrees=True)
        fit.joints[chain] = root + curl.apply(fit.joints[chain] - root)
    assert np.allclose(staggered(fit), fit.joints)
