"""Turned figures on the nodes, and the arrows that are placed on them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from signsketch.drawing.illustrate import Options, illustrate_sign
from signsketch.signing.landmarks import SHOULDER

ARROW = [[300, 400], [500, 450]]


def shown(outputs):
    return outputs.ui["signsketch"][0]


@pytest.fixture(scope="module")
def sign(sample_sign):
    """The sample, with its fingers pointing at the camera."""

    def pointing(key):
        hand = key.solid[1]
        middle = hand.mean(axis=0)
        turn = Rotation.align_vectors([[0, 0, -1]], [hand[12] - hand[0]])[0]
        hand = turn.apply(hand - middle) + middle
        hands = np.array([key.hands[0], hand])
        return replace(key, hands=hands, solid={1: hand}, restored={1: hand})

    return replace(sample_sign, keys=tuple(map(pointing, sample_sign.keys)))


@pytest.fixture(scope="module")
def inks(comfy, sign):
    masks = comfy.run("SignMasks", sign=sign)[0]
    views = ("front", "left", "right")
    return {view: comfy.run("SignInk", sign=sign, masks=masks, view=view) for view in views}


def arrows_on(comfy, drawing, **fields):
    """A correction as the editor writes it."""
    seen = shown(comfy.run("SplineArrows", drawing=drawing))
    binding = {name: seen[name] for name in ("version", "clip", "start", "end", "crop", "view")}
    return binding | {"marks": [{"kind": "arrow", "points": ARROW}]} | fields


def test_without_a_value_the_node_draws_the_front_and_with_auto_what_the_command_draws(comfy, sign):
    assert comfy.run("SignInk", sign=sign)[0].sign.facing == "front"
    marked = comfy.run("SplineArrows", drawing=comfy.run("SignInk", sign=sign, view="auto")[0])[0]
    page, expected = (
        comfy.run("SignLayout", drawing=marked, image_size=64)[0],
        illustrate_sign(sign),
    )
    assert page.record == expected.record and page.record["view"] != "front"
    assert page.svg() == expected.svg()


def test_masks_of_the_frames_serve_a_turned_figure(comfy, sign, inks):
    marked = comfy.run("SplineArrows", drawing=inks["left"][0])[0]
    page = comfy.run("SignLayout", drawing=marked, mirror=True, image_size=64)[0]
    assert page.svg() == illustrate_sign(sign, Options(view="left", mirror=True)).svg()
    assert page.record["view"] == "left" and sign.facing == "front"


def test_the_node_shows_its_view_and_the_doubt_about_a_turn(inks):
    for view, ink in inks.items():
        assert view in shown(ink)["summary"]
        assert any("turned" in doubt for doubt in shown(ink)["doubts"]) == (view != "front")
    for image in (1, 2, 3):
        assert not inks["left"][image].equal(inks["front"][image])


@pytest.mark.parametrize("made_on", [None, "front", "left"])
def test_arrows_apply_only_to_the_view_that_they_were_placed_on(comfy, inks, made_on):
    own = made_on or "front"
    correction = arrows_on(comfy, inks[own][0])
    if made_on is None:
        del correction["view"]
    doubt = f"The arrow correction was made for the {own} view and was not applied."
    for view, ink in inks.items():
        result = comfy.run("SplineArrows", drawing=ink[0], correction=json.dumps(correction))
        placed = [np.round(mark.points).tolist() for mark in result[0].marks] == [ARROW]
        assert placed == shown(result)["applied"] == (view == own)
        assert (doubt in result[0].doubts) == (doubt in shown(result)["doubts"]) == (view != own)


def test_arrows_stay_on_a_turned_figure_that_moves_on_the_canvas(comfy, sign, inks):
    correction = json.dumps(arrows_on(comfy, inks["left"][0]))
    farther = replace(sign.start, solid={1: sign.start.solid[1] - (300, 0, 0)})
    moved = comfy.run("SignInk", sign=replace(sign, keys=(farther, sign.end)), view="left")[0]
    before, after = (d.sign.end.pose[SHOULDER, 0].mean() for d in (inks["left"][0], moved))
    assert abs(after - before) > 10
    (mark,) = comfy.run("SplineArrows", drawing=moved, correction=correction)[0].marks
    assert np.allclose(mark.points, np.add(ARROW, (after - before, 0)), atol=0.2)


def test_a_placed_hand_brings_auto_to_the_front_and_the_arrows_say_so(comfy, sign):
    correction = arrows_on(comfy, comfy.run("SignInk", sign=sign, view="auto")[0])
    joints = sign.crop.from_canvas(sign.end.hands[1]).tolist()
    hands = [{"frame": int(sign.end.index), "side": "right", "joints": joints}]
    text = json.dumps({"version": 1, "clip": correction["clip"], "hands": hands})
    placed = comfy.run("SignHands", sign=sign, correction=text)[0]

    def arrows(view):
        drawing = comfy.run("SignInk", sign=placed, view=view)[0]
        return shown(comfy.run("SplineArrows", drawing=drawing, correction=json.dumps(correction)))

    fallen = arrows("auto")
    assert fallen["view"] == "front" and f"the {correction['view']} view" in fallen["doubts"][-1]
    assert arrows(correction["view"])["applied"]


@pytest.mark.parametrize("choice", [{"movement": "arc"}, {"plain_spline": True}])
def test_the_arrow_nodes_choices_keep_the_turn(comfy, inks, choice):
    left, right = (
        comfy.run("SplineArrows", drawing=inks[view][0], **choice)[0] for view in ("left", "right")
    )
    assert (left.sign.facing, right.sign.facing) == ("left", "right")
    assert np.mean(left.marks[0].points, axis=0)[0] < np.mean(right.marks[0].points, axis=0)[0]
