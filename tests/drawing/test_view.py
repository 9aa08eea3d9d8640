"""Which signs are turned, and where their hands and marks then lie. No picture is used."""

from dataclasses import replace

import numpy as np
import pytest
from acted_signs import SPAN, acted_sign, on_canvas
from acted_tracks import CHIN, Script
from plain_hands import PALM, posed
from signsketch.drawing.curves import unit
from signsketch.drawing.marks.planning import plan_marks
from signsketch.drawing.page.alt_text import alt_text
from signsketch.drawing.poses import face_area, hand_area
from signsketch.drawing.view import choice
from signsketch.drawing.view.choice import viewed
from signsketch.drawing.view.hands import facing, pointing
from signsketch.signing.errors import SignSketchError
from signsketch.signing.keyframe import CANVAS
from signsketch.signing.landmarks import ELBOW, LEFT, RIGHT, SHOULDER, WRIST

HIGH, LOW = (-0.45, 0.35), (-0.45, 0.75)
UPRIGHT, PALM_DOWN, PALM_UP = {}, {"x": 90}, {"y": 180, "x": 90}
WAYS = {"left": -1, "right": 1}


def with_hands(sign, shape="flat", turns=PALM_UP, sides=(RIGHT,)):
    """Those hands have that shape at true depth, over an elbow that is behind them."""
    keys = []
    for key in sign.keys:
        hands, pose = key.hands.copy(), key.pose.copy()
        hands[[side for side in (LEFT, RIGHT) if side not in sides]] = np.nan
        for side in sides:
            hand = posed(shape, side, **turns) * 0.3 * SPAN / PALM
            hands[side] = hand - hand.mean(axis=0) + key.hands[side].mean(axis=0)
            pose[WRIST[side]] = hands[side, 0]
            pose[ELBOW[side]] = pose[SHOULDER[side]] + (0, 0.8 * SPAN, 0)
        solid = {side: hands[side] for side in sides}
        keys.append(replace(key, hands=hands, pose=pose, solid=solid, restored=solid))
    return replace(sign, keys=tuple(keys))


def offering(kind="line", start=HIGH, end=LOW, turns=PALM_UP, **movement):
    return with_hands(acted_sign(kind, Script(start).move(end), **movement), turns=turns)


def swinging():
    script = Script(HIGH).move((0.3, 0.35)).move(HIGH).move((0.3, 0.35)).move(HIGH)
    return with_hands(acted_sign("repeat", script))


def two_hands(across, **movement):
    scripts = [Script((-across, 0.35)).move((-across, 0.7)) for _ in range(2)]
    return with_hands(acted_sign("line", *scripts, **movement), sides=(LEFT, RIGHT))


def test_a_palm_that_is_up_is_turned_toward_its_own_side_and_shown():
    sign = offering()
    assert facing(sign.end.hands[RIGHT], RIGHT)[1] < -0.9 and pointing(sign.end.hands[RIGHT])[2] < 0
    turned = viewed(sign)
    hand = turned.end.drawn_hand(RIGHT)
    assert turned.facing == "left"
    assert pointing(hand)[0] < -0.6 and abs(pointing(hand)[1]) < 0.3
    assert facing(hand, RIGHT)[1] < -0.8 and facing(hand, RIGHT)[2] < -0.2
    assert len(turned.doubts) == len(sign.doubts) + 1 and "turned" in turned.doubts[-1]
    assert turned.filmed.keys == sign.keys


def test_a_left_handed_signer_is_turned_the_other_way():
    acted = acted_sign("line", Script(), Script(HIGH).move(LOW), "left", moving=(LEFT,))
    assert viewed(with_hands(acted, sides=(LEFT,))).facing == "right"


def test_two_like_hands_are_turned_toward_the_right_one():
    assert viewed(two_hands(0.5)).facing == "left"


def test_a_palm_that_is_down_shows_its_back():
    hand = viewed(offering(turns=PALM_DOWN), "left").end.drawn_hand(RIGHT)
    assert facing(hand, RIGHT)[1] > 0.8 and facing(hand, RIGHT)[2] > 0.2


def corrected(sign):
    return replace(sign, keys=tuple(replace(key, solid={}, restored={}) for key in sign.keys))


def with_a_fist(sign):
    fists = with_hands(sign, "S", sides=(LEFT,)).keys
    keys = (replace(k, solid=k.solid | f.solid) for k, f in zip(sign.keys, fists, strict=True))
    return replace(sign, keys=tuple(keys))


def filmed_from_the_side(sign):
    keys = [replace(key, pose=key.pose.copy()) for key in sign.keys]
    for key in keys:
        key.pose[SHOULDER[LEFT]] += (-0.5 * SPAN, 0, 2 * SPAN)
    return replace(sign, keys=tuple(keys))


@pytest.mark.parametrize(
    "sign",
    [
        pytest.param(lambda: offering(turns=UPRIGHT), id="upright"),
        pytest.param(lambda: offering(start=CHIN), id="from the chin"),
        pytest.param(lambda: offering(start=(-0.8, 0.5), end=(0.1, 0.5)), id="across"),
        pytest.param(swinging, id="to and fro across"),
        pytest.param(lambda: offering("circle"), id="circle"),
        pytest.param(lambda: filmed_from_the_side(offering()), id="already turned"),
        pytest.param(lambda: with_a_fist(two_hands(0.5)), id="unlike"),
        pytest.param(lambda: corrected(offering()), id="corrected"),
        pytest.param(lambda: two_hands(0.12, moving=(RIGHT,)), id="on a still hand"),
        pytest.param(lambda: two_hands(0.3, moving=(RIGHT,)), id="beside a still hand"),
    ],
)
def test_a_sign_that_a_turn_could_falsify_stays_as_filmed(sign):
    sign = sign()
    assert viewed(sign) is sign


def test_the_front_view_can_be_asked_for_and_an_unknown_one_cannot():
    sign = offering()
    assert viewed(sign, "front") is sign
    with pytest.raises(SignSketchError, match="view"):
        viewed(sign, "behind")


@pytest.mark.parametrize("view", WAYS)
@pytest.mark.parametrize(("across", "touching"), [(0.12, True), (0.5, False)])
def test_hands_touch_only_if_they_did(view, across, touching):
    sign = two_hands(across)
    for key in (sign.end, viewed(sign, view).end):
        assert (hand_area(key, LEFT).distance(hand_area(key, RIGHT)) < 0.03 * SPAN) == touching


@pytest.mark.parametrize("view", WAYS)
def test_a_hand_keeps_its_height_and_stays_on_the_canvas(view):
    sign = offering()
    for key in viewed(sign, view).keys:
        hand = key.drawn_hand(RIGHT)
        assert abs(hand[:, 1].mean() - key.filmed.hands[RIGHT, :, 1].mean()) < 0.02 * SPAN
        assert hand[:, 0].min() > 0 and hand[:, 0].max() < CANVAS


@pytest.mark.parametrize("view", WAYS)
def test_a_hand_on_the_chin_stays_there_and_one_on_the_chest_stays_near_it(view):
    key = viewed(offering(start=CHIN, turns={"y": 180}), view).start
    assert hand_area(key, RIGHT).intersects(face_area(key))
    flat, pointed = (
        viewed(offering(start=(0, 0.3), end=(0, 0.6), turns=turns), view).end
        for turns in ({"y": 180, "z": 90}, PALM_DOWN)
    )
    near, far = (
        WAYS[view] * (key.hands[RIGHT, :, 0].mean() - key.pose[SHOULDER, 0].mean()) / SPAN
        for key in (flat, pointed)
    )
    assert near < 0.4 < 0.55 < far


@pytest.mark.parametrize("view", WAYS)
@pytest.mark.parametrize("kind", ["line", "repeat"])
@pytest.mark.parametrize(("depth", "sense"), [("toward", 1), ("away", -1)])
def test_a_push_runs_the_way_that_the_figure_faces(view, kind, depth, sense):
    sign = viewed(offering(kind, end=(-0.45, 0.38), depth=depth), view)
    marks = plan_marks(sign)
    assert {mark.kind for mark in marks} == {depth}
    for mark in marks:
        assert unit(np.subtract(mark.points[-1], mark.points[0]))[0] * WAYS[view] * sense > 0.9


@pytest.mark.parametrize("view", WAYS)
@pytest.mark.parametrize("seed", range(6))
def test_marks_keep_their_kind_and_sense_and_lie_by_the_turned_hand(view, seed):
    random = np.random.default_rng(seed)
    move = 0.45 * unit(random.normal(size=2))
    sign = offering(end=tuple(np.add((-0.45, 0.55), move)), start=(-0.45, 0.55))
    turned = viewed(sign, view)
    (front,), (mark,) = plan_marks(sign), plan_marks(turned)
    before, after = (unit(np.subtract(m.points[-1], m.points[0])) for m in (front, mark))
    assert mark.kind == front.kind and before @ after > 0.9
    hands = np.concatenate([key.hands[RIGHT, :, :2] for key in turned.keys])
    assert np.linalg.norm(hands[:, None] - mark.points, axis=2).min() < 0.3 * SPAN


def test_the_alt_text_names_the_view_and_the_filmed_place():
    turned = viewed(offering())
    assert abs(turned.end.filmed.hands[RIGHT, :, 0].mean() - on_canvas(LOW)[0]) < 0.2 * SPAN
    text = alt_text(turned, plan_marks(turned))
    assert "half from the side" in text and "in front of the body" in text


def test_a_slight_gain_is_not_worth_a_turn(monkeypatch):
    signs = [offering(turns={"x": tilt}) for tilt in (58, 90)]
    assert [viewed(sign).facing for sign in signs] == ["front", "left"]
    monkeypatch.setattr(choice, "_GAIN", 0)
    assert viewed(signs[0]).facing == "left"


@pytest.mark.parametrize("roll", [0, -25])
def test_a_palm_that_is_up_shows_well_even_if_it_leans_away_from_the_viewer(roll):
    turned = viewed(offering(turns=PALM_UP | {"z": roll}), "left")
    _, down, away = facing(turned.end.drawn_hand(RIGHT), RIGHT)
    assert down < -0.8 and away < -0.38
