"""Handshape insets: which hands need one, and how it shows the shape."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from acted_signs import acted_sign, stick_drawing
from acted_tracks import BROW, SIDE, Script
from plain_hands import NUMBERS, number, placed, posed
from scipy.spatial.distance import cdist, pdist
from signsketch.drawing.hand.nested import nested
from signsketch.drawing.page.handshapes import Shown, with_handshapes
from signsketch.drawing.page.layout import Layout, lay_out
from signsketch.drawing.poses import palm_size
from signsketch.drawing.scene import Layer, Shape, outline, points_on
from signsketch.signing.hand.chart import (
    as_drawn,
    charted,
    is_yet_to_close,
    obscure,
    side_on,
    unreadable,
)
from signsketch.signing.hand.fit import fit_hand
from signsketch.signing.hand.neat import laid_over, neatened
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.hand.sight import straightness
from signsketch.signing.landmarks import LEFT, RIGHT, SIDES


def shape(name):
    return neat_shapes()[NUMBERS[name]]


@pytest.mark.parametrize("side", SIDES)
def test_every_handshape_is_charted_upright_unchanged_and_plain(side):
    for one in neat_shapes():
        hand = charted(one, side)
        assert pdist(hand) == pytest.approx(pdist(one), abs=1e-3)
        assert hand[9, 1] - hand[0, 1] < -0.95
        assert not obscure(hand, one, side)


def test_a_flat_hand_is_charted_from_its_palm_with_its_thumb_on_its_own_side():
    left, right = (charted(shape("flat"), side) for side in (LEFT, RIGHT))
    assert left[4, 0] < 0 < right[4, 0]
    assert np.ptp(right[8::4, 0]) > 0.45


def test_a_claw_is_charted_with_each_hook_clear_of_the_next():
    claw = max(
        neat_shapes(), key=lambda one: np.ptp(one[8::4, 0]) * (straightness(one).max() < 0.7)
    )
    hooks = shapely.linestrings(charted(claw, RIGHT)[5:, :2].reshape(4, 4, 2)[:, 1:])
    assert shapely.distance(hooks[1:], hooks[:-1]).min() > 0.18


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("name", "turns", "hard"),
    [
        ("flat", {"y": 180}, False),
        ("flat", {"y": 90}, True),
        ("flat", {"x": 90}, True),
        ("V", {"y": 20}, False),
        ("1", {"x": 90}, True),
        ("flat-O", {"y": 180}, True),
        ("S", {"y": 180}, False),
    ],
)
def test_a_hand_is_obscure_when_its_telling_digits_do_not_show(side, name, turns, hard):
    assert obscure(posed(name, side, **turns), shape(name), side) == hard


def page(start, end, layout=None, known=True):
    """A sign whose right hand has these (name, turns) in its two key frames."""
    drawing = stick_drawing(acted_sign("line", Script(BROW).move(SIDE)))
    keys = []
    for key, (name, turns) in zip(drawing.sign.keys, (start, end), strict=True):
        hand, tracked = posed(name, **turns), key.hands[RIGHT]
        hand = (hand - hand[0]) * palm_size(tracked) / palm_size(hand) + tracked[0]
        shapes = {RIGHT: shape(name)} if known else {}
        keys.append(replace(key, restored={RIGHT: hand}, shapes=shapes))
    return lay_out(replace(drawing, sign=replace(drawing.sign, keys=tuple(keys))), layout)


def insets(illustration):
    return [layer for layer in illustration.scene.layers if "Handshape" in layer.name]


PLAIN, END_ON, POINTING = ("flat", {}), ("flat", {"x": 90}), ("1", {"x": 90})


@pytest.mark.parametrize("arrangement", ["overlay", "side by side"])
@pytest.mark.parametrize(
    ("start", "end", "count"),
    [(PLAIN, PLAIN, 0), (PLAIN, END_ON, 1), (END_ON, END_ON, 1), (END_ON, POINTING, 2)],
)
def test_each_handshape_that_is_hard_to_read_gets_one_inset(arrangement, start, end, count):
    illustration = page(start, end, Layout(arrangement))
    assert len(insets(illustration)) == illustration.record["layout"]["insets"] == count


def test_no_inset_is_drawn_for_an_unsure_shape_or_against_the_users_choice():
    assert not insets(page(END_ON, END_ON, known=False))
    assert not insets(page(END_ON, END_ON, Layout(insets="none")))


@pytest.mark.parametrize("mirror", [False, True])
def test_an_inset_lies_on_the_page_clear_of_the_figure_and_on_its_hands_side(mirror):
    illustration = page(END_ON, POINTING, Layout("overlay", mirror=mirror))
    scene = illustration.scene
    for inset in insets(illustration):
        disc = shapely.multipoints(points_on([inset])).convex_hull
        rest = points_on([layer for layer in scene.layers if layer is not inset])
        assert not shapely.contains_xy(disc, *rest.T).any()
        assert shapely.box(0, 0, scene.width, scene.height).contains(disc)
        figure = points_on([layer for layer in scene.layers if layer.name == "Body"])
        assert (disc.centroid.x > figure[:, 0].mean()) == mirror


def test_a_hand_that_is_not_in_the_drawing_gets_no_inset():
    drawing = page(END_ON, END_ON).drawing
    figures = tuple(
        replace(figure, parts=tuple(part for part in figure.parts if "hand" not in part.name))
        for figure in drawing.figures
    )
    assert not insets(lay_out(replace(drawing, figures=figures), Layout("side by side")))


@pytest.mark.parametrize(("other", "count"), [("flat", 1), ("1", 0)])
def test_two_moving_hands_get_an_inset_only_if_they_agree(other, count):
    drawing = stick_drawing(acted_sign("line", *(Script(BROW).move(SIDE) for _ in "LR")))
    keys = []
    for key in drawing.sign.keys:
        hands = {}
        for side, name in ((RIGHT, "flat"), (1 - RIGHT, other)):
            hand, tracked = posed(name, side, x=90), key.hands[side]
            hands[side] = (hand - hand[0]) * palm_size(tracked) / palm_size(hand) + tracked[0]
        keys.append(replace(key, restored=hands, solid=hands, shapes={RIGHT: shape("flat")}))
    sign = replace(drawing.sign, keys=tuple(keys))
    assert len(insets(lay_out(replace(drawing, sign=sign)))) == count


@pytest.mark.parametrize("side", SIDES)
def test_only_a_curled_shape_that_hardly_shows_is_unreadable(side):
    assert unreadable(posed("flat-O", side, y=180), shape("flat-O"), side)
    assert not unreadable(charted(shape("flat-O"), side), shape("flat-O"), side)
    assert not unreadable(posed("flat", side, y=90), shape("flat"), side)


@pytest.mark.parametrize("side", SIDES)
def test_an_inset_does_not_straighten_fingers_that_are_drawn_curved(side):
    flat, curved = shape("flat"), (shape("flat") + neat_shapes()[number("C")]) / 2
    assert as_drawn(placed(flat, side, y=90), flat, side) is flat
    assert 0.7 < straightness(as_drawn(placed(curved, side, y=90), flat, side)).max() < 0.97
    ring = shape("F")
    assert as_drawn(placed(curved, side), ring, side) is ring


@pytest.mark.parametrize("curved", [13, 14, 15, 16])
def test_a_c_is_charted_as_arcs_well_inside_its_rim(curved):
    for side in SIDES:
        hand = side_on(charted(neat_shapes()[curved], side), side) * 100
        assert nested(fit_hand(hand, side, 400, true_depth=True)) is not None
    drawing = page(PLAIN, PLAIN).drawing
    keys = tuple(replace(key, shapes={RIGHT: neat_shapes()[curved]}) for key in drawing.sign.keys)
    drawing = replace(drawing, sign=replace(drawing.sign, keys=keys))
    *_, inset = with_handshapes(drawing, drawing.pose_layers(0), [Shown(0, RIGHT, False)])
    ink, rim = (points_on([replace(inset, items=i)]) for i in (inset.items[:-1], inset.items[-1:]))
    disc = shapely.multipoints(rim).convex_hull
    assert shapely.contains_xy(disc.buffer(-0.02 * np.ptp(rim[:, 0])), *ink.T).all()


def test_an_inset_keeps_further_from_a_mark_than_from_the_figure():
    drawing = stick_drawing(acted_sign("line", Script(BROW).move(SIDE)))
    keys = tuple(replace(key, shapes={RIGHT: shape("flat")}) for key in drawing.sign.keys)
    drawing = replace(drawing, sign=replace(drawing.sign, keys=keys))
    x, y, _ = keys[-1].hands[RIGHT].mean(axis=0)
    bar = (Shape(outline(shapely.box(x - 120, y - 5, x + 40, y + 5), 0.1), "#000000"),)

    def gap(name):
        ink, inset = with_handshapes(drawing, [Layer(name, bar)], [Shown(1, RIGHT, False)])
        return cdist(points_on([ink]), points_on([inset])).min()

    assert gap("Marks") > 2.5 * gap("Body")


@pytest.mark.parametrize("side", SIDES)
def test_an_f_whose_free_fingers_droop_over_its_ring_is_unreadable(side):
    hand = posed("F", side, y=-40 if side == RIGHT else 40)
    assert not unreadable(hand, shape("F"), side)
    hand[12, :2] = hand[8, :2] + 10
    assert unreadable(hand, shape("F"), side)


@pytest.mark.parametrize("side", SIDES)
def test_a_neat_shape_points_as_the_fingers_did(side):
    def heading(hand):
        return np.angle((hand[8::4] - hand[5::4])[:, :2].sum(axis=0) @ (1, 1j), deg=True)

    drooping = placed((shape("F") + neat_shapes()[number("O")]) / 2, side, y=80)
    assert abs(heading(laid_over(shape("F"), drooping, side)) - heading(drooping)) > 10
    neat = neatened(shape("F"), drooping, side)
    assert abs(heading(neat) - heading(drooping)) < 5
    assert np.ptp(pdist(neat) / pdist(shape("F"))) < 1e-4


@pytest.mark.parametrize("side", SIDES)
def test_an_inset_spreads_curved_fingers_that_fan_out_in_the_picture(side):
    together, claw = (neat_shapes()[number(name)] for name in ("C", "claw"))
    assert as_drawn(placed(together, side, y=60), together, side) is together
    charted_shape = as_drawn(placed(claw, side, y=60), together, side)
    assert np.ptp(charted_shape[8::4, 0]) > np.ptp(together[8::4, 0]) + 0.15


@pytest.mark.parametrize(("name", "early"), [("F", False), ("5", True)])
def test_a_pinch_that_is_still_open_waits_for_its_inset(name, early):
    assert is_yet_to_close(posed(name), shape("F")) == early
    assert not is_yet_to_close(posed(name), shape("5"))


def test_a_neat_shape_is_not_spun_round_by_fingers_that_point_at_the_viewer():
    hand = posed("1", x=88)
    hand[8::4, :2] = hand[5::4, :2] - (neatened(shape("1"), hand, RIGHT)[8] - hand[5])[:2] / 50
    neat, laid = neatened(shape("1"), hand, RIGHT), laid_over(shape("1"), hand, RIGHT)
    across = [(one[5] - one[17])[:2] @ (1, 1j) for one in (neat, laid)]
    assert abs(np.angle(across[0] / across[1])) <= 0.31


@pytest.mark.parametrize(("changes", "count"), [((), 1), ((RIGHT,), 2)])
def test_a_thumb_that_differs_gets_a_second_inset_only_if_the_hand_changes(changes, count):
    drawing = page(END_ON, END_ON).drawing
    start, end = drawing.sign.keys
    thumb_out = shape("flat").copy()
    thumb_out[1:5] = shape("5")[1:5]
    sign = replace(
        drawing.sign,
        keys=(start, replace(end, shapes={RIGHT: thumb_out})),
        movement=replace(drawing.sign.movement, handshape_changes=changes),
    )
    assert len(insets(lay_out(replace(drawing, sign=sign), Layout("side by side")))) == count
