"""Small marks that would be stray strokes in the wrong place."""

from dataclasses import replace

import pytest
import shapely
from plain_hands import PALM, key_frame, posed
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
