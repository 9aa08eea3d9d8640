"""The hand model against hands posed by the model itself, so that the truth is known."""

import numpy as np
import pytest
import shapely
from plain_hands import key_frame
from plain_hands import posed as neatly_posed
from scipy.spatial.transform import Rotation
from signsketch.drawing.figure import Part
from signsketch.drawing.hand.contours import draw_hand
from signsketch.drawing.hand.liberties import fanned, snug
from signsketch.drawing.hand.order import far_to_near, stacked
from signsketch.drawing.hand.pieces import Pieces
from signsketch.signing.hand.evidence import gather
from signsketch.signing.hand.fit import fit_hand
from signsketch.signing.hand.model import FLEX, PARAMETERS, SPREAD, hand_model
from signsketch.signing.hand.snap import missed_thumb, snap_fingers
from signsketch.signing.keyframe import CANVAS
from signsketch.signing.landmarks import ELBOW, FINGERTIPS, LEFT, RIGHT, WRIST

UNIT, PALM = 400, 120
PALM_TO_VIEWER, BACK_TO_VIEWER = np.diag([1.0, -1, -1]), np.diag([-1.0, -1, 1])


def posed(curled=(), facing=PALM_TO_VIEWER, side=RIGHT, at=(300, 600), thumb=(0, 0.1, 0)):
    parameters = np.zeros(PARAMETERS)
    parameters[FLEX] = [
        *thumb,
        *(a for f in range(4) for a in ((1.3, 1.6, 0.9) if f in curled else (0.05,) * 3)),
    ]
    parameters[SPREAD][1:] = [0 if f in curled else (0.2, 0, -0.15, -0.35)[f] for f in range(4)]
    joints = hand_model().skeleton(parameters[None])[0][0] @ facing.T * PALM
    return joints * (-1 if side == LEFT else 1, 1, 1) + (*at, 0)


def paint(image, hand, side, colour):
    key = key_frame(*((hand, None) if side == LEFT else (None, hand)))
    rows, columns = np.mgrid[:CANVAS, :CANVAS] + 0.5
    image[shapely.contains_xy(draw_hand(key, side).silhouette, columns, rows)] = colour
    return image


def backdrop():
    return np.full((CANVAS, CANVAS, 3), (40, 70, 130), np.uint8)


@pytest.mark.parametrize("seed", range(12))
def test_the_fit_recovers_curled_fingers_from_noisy_landmarks(seed):
    random = np.random.default_rng(seed)
    curled, side = np.flatnonzero(random.random(4) < 0.5), seed % 2
    truth = posed(curled, Rotation.random(random_state=seed).as_matrix(), side)
    fit = fit_hand(truth + random.normal(0, (2, 2, 8), (21, 3)), side, UNIT)
    bend = fit.parameters[FLEX].reshape(5, 3)[1:].sum(axis=1)
    # Only depth, which is noisy, tells a finger that points at the camera from a curled one.
    in_view = np.linalg.norm((truth[8::4] - truth[5::4])[:, :2], axis=1) > 0.1 * PALM
    assert ((bend > 2) == np.isin(range(4), curled))[in_view].all()
    assert np.abs(fit.joints - truth)[FINGERTIPS, :2].max() < 0.08 * PALM


@pytest.mark.parametrize("side", [LEFT, RIGHT])
@pytest.mark.parametrize("depth", [1, 0], ids=["with depth", "flat landmarks"])
def test_nails_show_on_the_back_of_a_hand_and_not_on_its_palm(side, depth):
    def nails(facing):
        hand = posed(facing=facing, side=side) * (1, 1, depth)
        part = draw_hand(key_frame(*((hand, None) if side == LEFT else (None, hand))), side)
        return sum(line.closed for line in part.lines)

    assert nails(BACK_TO_VIEWER) >= 4
    assert nails(PALM_TO_VIEWER) == 0


@pytest.mark.parametrize("curled", [(), (3,), (2, 3), (1, 2, 3), (1, 2)])
def test_each_raised_finger_stands_apart(curled):
    hand = posed(curled)
    part = draw_hand(key_frame(right=hand), RIGHT)
    arc = shapely.Point(hand[0, :2]).buffer(1.36 * PALM).boundary
    crossings = shapely.get_parts(shapely.line_merge(arc.intersection(part.silhouette)))
    assert len(crossings) == 4 - len(curled)


def test_a_spread_hand_shows_four_fingers_even_if_one_lies_behind_another():
    def separate(joints):
        tips = fanned(fit_hand(joints, RIGHT, UNIT))[FINGERTIPS[1:], 0]
        return np.diff(tips).max() < -0.12 * PALM  # and in their own order

    hand = posed()
    hand[14:17, 0] = hand[10:13, 0] - 0.03 * PALM
    assert separate(hand)
    edge_on = Rotation.from_euler("y", 85, degrees=True).as_matrix() @ PALM_TO_VIEWER
    for unchanged in (posed(facing=edge_on), posed((2, 3))):
        fit = fit_hand(unchanged, RIGHT, UNIT)
        assert np.array_equal(fanned(fit), fit.joints)


@pytest.mark.parametrize(("depth", "shows"), [(-0.03, True), (0.3, False)], ids=["over", "under"])
def test_a_thumb_lies_over_or_under_the_fingers_as_the_landmarks_say(depth, shows):
    hand = posed(range(4))
    hand[3], hand[4] = hand[(7, 11),] + np.array([0, 0, depth * PALM])
    hand[2] = (hand[1] + hand[3]) / 2 + (0.15 * PALM, 0, 0)
    fit = fit_hand(hand, RIGHT, UNIT)
    pieces = Pieces(fit, fit.skin(hand[0, :2] + (0, 300)))
    assert pieces.covered(hand[4:5, :2], 2)[0] != shows


@pytest.mark.parametrize("turn", [0, 50, 180])
@pytest.mark.parametrize("name", ["R", "K", "8", "S", "V"])
def test_fingers_that_are_meant_to_differ_are_left(name, turn):
    fit = fit_hand(neatly_posed(name, y=turn), RIGHT, UNIT, true_depth=True)
    for liberty in (fanned,) if name == "S" else (fanned, snug):  # a fist is meant to close up
        assert np.abs(liberty(fit) - fit.joints)[8::4, :2].max() < 0.05 * PALM


def test_a_missing_hand_is_not_drawn():
    assert draw_hand(key_frame(), RIGHT) is None


@pytest.mark.parametrize("near", [LEFT, RIGHT])
def test_the_hand_whose_edges_show_is_in_front(near):
    hands = posed(side=LEFT, at=(345, 640)), posed(at=(300, 600))
    image = paint(backdrop(), hands[1 - near], 1 - near, (170, 120, 100))
    key = key_frame(*hands, paint(image, hands[near], near, (210, 160, 130)))
    assert far_to_near(key, [[draw_hand(key, side)] for side in (LEFT, RIGHT)])[1] == near


@pytest.mark.parametrize("order", [(LEFT, RIGHT), (RIGHT, LEFT)])
def test_folded_arms_leave_each_hand_in_front_of_the_other_elbow(order):
    key = key_frame()
    key.pose[ELBOW, :2], key.pose[WRIST, :2] = [(900, 600), (500, 640)], [(620, 600), (780, 640)]
    limbs = [
        [Part("arm", shapely.box(*arm), ()), Part("hand", shapely.box(*hand), ())]
        for arm, hand in (
            ((620, 560, 940, 640), (480, 570, 620, 630)),
            ((460, 600, 780, 680), (780, 610, 920, 670)),
        )
    ]
    assert [part.name for part in stacked(key, limbs, order)] == ["arm", "arm", "hand", "hand"]


@pytest.mark.parametrize("skin", [(240, 200, 180), (70, 45, 35), (220, 30, 140)])
def test_a_finger_is_moved_onto_its_pixels(skin):
    truth = posed((1, 2, 3))
    off = truth.copy()
    off[6:9, 0] += (6, 9, 11)
    key = key_frame(right=off, image=paint(backdrop(), truth, RIGHT, skin))
    snapped = snap_fingers(off, gather(key.image, key.pose, key.hands, RIGHT), UNIT)
    assert abs(snapped[8, 0] - truth[8, 0]) < 5


def test_a_raised_thumb_that_the_landmarks_miss_is_found_and_a_fist_stays_a_fist():
    fist = posed(range(4), BACK_TO_VIEWER)
    outward = np.array([-0.45, -0.1, 0]) * PALM
    raised = fist.copy()
    fist[3], fist[4] = fist[2] + (0, -30, 20), fist[2] + (12, -48, 35)
    raised[3], raised[4] = raised[2] + 0.8 * outward, raised[2] + 1.4 * outward
    for shown, expected in ((raised, raised[4]), (fist, None)):
        key = key_frame(right=fist, image=paint(backdrop(), shown, RIGHT, (200, 150, 120)))
        found = missed_thumb(fist, gather(key.image, key.pose, key.hands, RIGHT), UNIT)
        assert found is None if expected is None else np.abs(found[4] - expected)[:2].max() < 14

    # Its tip merges with a hand of the same colour that rests on it.
    above = posed((), PALM_TO_VIEWER, LEFT)
    above += raised[4] + 0.3 * outward - above[17]
    image = paint(paint(backdrop(), raised, RIGHT, (200, 150, 120)), above, LEFT, (200, 150, 120))
    key = key_frame(above, fist, image=image)
    found = missed_thumb(fist, gather(key.image, key.pose, key.hands, RIGHT), UNIT)
    assert np.abs(found[4] - raised[4])[:2].max() < 0.25 * PALM
