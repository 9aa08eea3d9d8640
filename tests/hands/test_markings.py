"""Small marks that would be stray strokes in the wrong place."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from plain_hands import PALM, WRIST, key_frame, placed, posed
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation
from signsketch.drawing.hand.contours import draw_hand, hand_pieces
from signsketch.drawing.hand.markings import clefts, markings
from signsketch.signing.landmarks import RIGHT


def alone(hand):
    return replace(key_frame(right=hand), restored={RIGHT: hand})


@pytest.mark.parametrize("turn", [160, 180, 200])
@pytest.mark.parametrize("away", [0, 25, 40])
@pytest.mark.parametrize("aside", [-25, 0, 25])
def test_no_cleft_runs_up_a_raised_index(turn, away, aside):
    hand = posed("1", y=turn)
    lean = Rotation.from_euler("xz", (-away, aside), degrees=True)
    hand[6:9] = hand[5] + lean.apply(hand[6:9] - hand[5])
    pieces, shape = hand_pieces(alone(hand), RIGHT), draw_hand(alone(hand), RIGHT).silhouette
    lines = [shapely.LineString(line.points) for line in clefts(pieces, shape, ())]
    assert len(lines) >= 2
    assert not pieces.shapes[4].buffer(-0.04 * PALM).intersects(lines).any()


def test_a_thumb_whose_tip_is_hidden_has_no_crease():
    seen = set()
    for name in ("flat", "bent", "F", "flat-O"):
        for turn in range(-130, -50, 10):
            pieces = hand_pieces(alone(posed(name, y=turn)), RIGHT)
            joint, tip = pieces.fit.joints[3:5, :2]
            creases = [line.points.mean(axis=0) for line in markings(pieces) if line.weight == 0.36]
            creased = any(abs((at - joint) @ (1, 1j)) < 0.09 * PALM for at in creases)
            seen.add((bool(pieces.covered(tip[None], 2)[0]), creased))
    assert {(True, False), (False, True)} <= seen and (True, True) not in seen


def fine(part, weight):
    return [line.points for line in part.lines if line.weight == weight and not line.closed]


@pytest.mark.parametrize("turn", [90, -90])
def test_from_the_side_fingers_have_half_a_nail_on_their_back(turn):
    hand = posed("flat", y=turn)
    back = -np.sign(placed(np.array([(0, 0, 1.0)]), y=turn)[0, 0] - WRIST[0])
    tips = hand_pieces(alone(hand), RIGHT).fit.joints[8::4, :2]
    halves = [
        (points, tips[cdist(points, tips).mean(axis=0).argmin()])
        for points in fine(draw_hand(alone(hand), RIGHT), 0.35)
        if cdist(points, tips).min() < 0.1 * PALM
    ]
    assert len(halves) >= 2
    assert all(back * (points - tip)[:, 0].min() > -0.02 * PALM for points, tip in halves)
    assert all(back * (points - tip)[:, 0].mean() > 0.02 * PALM for points, tip in halves)


def test_no_finger_has_a_nail_on_its_pad():
    hand = posed("5")
    lines = [line.points for line in draw_hand(alone(hand), RIGHT).lines if line.weight == 0.35]
    assert all(cdist(points, hand[8::4, :2]).min() > 0.2 * PALM for points in lines)


@pytest.mark.parametrize("name", ["5", "S"])
@pytest.mark.parametrize(("turn", "count"), [(180, 3), (90, 0), (0, 0)])
def test_tendons_show_on_the_back_of_a_hand_only(name, turn, count):
    assert len(fine(draw_hand(alone(posed(name, y=turn)), RIGHT), 0.28)) == count


def test_a_fist_from_behind_has_a_row_of_knuckles():
    assert len(fine(draw_hand(alone(posed("S", y=180)), RIGHT), 0.38)) >= 3


@pytest.mark.parametrize("tip", [100, 110])
def test_a_fist_seen_head_on_keeps_its_knuckles_inside_its_outline(tip):
    assert len(fine(draw_hand(alone(posed("S", x=180 - tip)), RIGHT), 0.38)) >= 3
