from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed
from signsketch.drawing.body.arms import draw_arm
from signsketch.drawing.body.arms_shapes import forearm
from signsketch.drawing.body.study import study_of
from signsketch.drawing.figure import Line
from signsketch.drawing.hand.contours import draw_hand
from signsketch.drawing.hand.wrist import weld
from signsketch.drawing.ink import draw_figure
from signsketch.drawing.overlay import overlaid
from signsketch.signing.landmarks import ELBOW, SHOULDER, WRIST
from signsketch.signing.masks import part_masks
from signsketch.signing.masks_limbs import Limb
from signsketch.signing.masks_shapes import has_hand

PLAIN = {"hair": "short", "beard": 0, "neckline": "crew", "pattern": "plain"}


def signer(sleeves="long"):
    key = posed(3, **PLAIN, sleeves=sleeves)[0]
    return key, int(has_hand(key, 1))


def with_wrist_at(key, side, place):
    pose, hands = key.pose.copy(), key.hands.copy()
    hands[side, :, :2] += place - hands[side, 0, :2]
    pose[WRIST[side], :2] = place
    return replace(key, pose=pose, hands=hands)


def limb_of(key, side):
    return study_of(key, part_masks(key)).limbs[side]


def ink(lines):
    return shapely.multilinestrings([shapely.LineString(line.points) for line in lines])


def test_a_forearm_that_points_at_the_viewer_shows_its_length():
    key, side = signer()
    key = with_wrist_at(key, side, key.pose[ELBOW[side], :2] - (0, 8))
    shoulder, elbow, wrist = limb_of(key, side).joints / key.shoulder_width
    assert wrist == pytest.approx(key.hands[side, 0, :2] / key.shoulder_width)
    assert np.linalg.norm(wrist - elbow) > 0.38
    assert 0.5 < np.linalg.norm(elbow - shoulder) < 1


def test_the_arm_meets_the_hand_that_is_drawn_at_its_place_and_size():
    key, side = signer()
    hand = key.hands[side]
    near = hand[0] + 1.8 * (hand - hand[0]) + (20, 10, 0)
    limb = limb_of(replace(key, restored={side: near}), side)
    assert limb.joints[2] == pytest.approx(near[0, :2])
    assert limb.radii[2] > 1.2 * limb_of(key, side).radii[2]


@pytest.mark.parametrize("length", [0.42, 0.55, 0.8])
def test_a_cuff_runs_from_edge_to_edge(length):
    joints = np.array([(0, 0), (0, 0.8), (length, 0.8)]) * 300
    _, sleeve = forearm(Limb(joints, np.array([0.175, 0.135, 0.066]) * 300, 1, 2.0), 300)
    (band,) = sleeve.marks
    assert shapely.distance(shapely.points(band.points[[0, -1]]), sleeve.shape.boundary).max() < 1.5


@pytest.mark.parametrize("aside", np.linspace(-0.15, 0.15, 5))
def test_a_forearm_before_its_upper_arm_keeps_both_edges(aside):
    key, side = signer()
    shoulder, elbow = key.pose[[SHOULDER[side], ELBOW[side]], :2]
    key = with_wrist_at(key, side, 0.8 * shoulder + 0.2 * elbow + (aside * key.shoulder_width, 0))
    masks = part_masks(key)
    limb, (_, fore) = study_of(key, masks).limbs[side], draw_arm(key, masks, side)
    for place in (1.45, 1.55):
        across = shapely.LineString(limb.at(place) + np.outer((-200, 200), limb.normal(1)))
        assert shapely.get_num_geometries(ink(fore.lines) & across) >= 2


@pytest.mark.parametrize("sleeves", ["short", "long"])
def test_a_start_hand_is_open_at_the_wrist_and_hides_nothing_beyond_its_lines(sleeves):
    end, side = signer(sleeves)
    unit, chest = end.shoulder_width, end.pose[SHOULDER, :2].mean(axis=0)
    start = with_wrist_at(end, side, chest + np.array([0, 0.45 * unit]))
    stack = overlaid((draw_figure(start), draw_figure(end)), (start, end), {side: np.zeros(2)})
    (hand,) = (placed.part for placed in stack if placed.light and placed.is_hand)
    assert ink(hand.lines).convex_hull.buffer(0.03 * unit).contains(hand.silhouette)
    _, elbow, wrist = limb_of(start, side).joints
    assert not ink(hand.lines).intersects(shapely.LineString([0.9 * wrist + 0.1 * elbow, elbow]))


def test_a_start_wrist_does_not_cut_into_a_bold_forearm():
    end, side = signer("short")
    _, elbow, wrist = limb_of(end, side).joints
    start = with_wrist_at(end, side, wrist + 0.1 * (elbow - wrist))
    figures = draw_figure(start), draw_figure(end)
    stack = overlaid(figures, (start, end), {side: np.zeros(2)})
    (hand,) = (placed.part for placed in stack if placed.light and placed.is_hand)
    (alone,) = (part for part in figures[0].parts if part.name == hand.name)
    bold = [p.part for p in stack if p.side == side and not (p.light or p.is_hand)][-1]
    assert ((hand.silhouette - alone.silhouette) & bold.silhouette).area < 5


def bent_back(key, side, degrees):
    """With the hand turned about its wrist, to that angle from straight."""
    elbow, wrist = limb_of(key, side).joints[1:] @ (1, 1j)
    hand = key.drawn_hand(side).copy()
    flat = hand[:, :2] @ (1, 1j) - wrist
    flat *= np.exp(1j * (np.angle((wrist - elbow) / flat[9]) + np.radians(degrees)))
    hand[:, :2] = np.column_stack([(flat + wrist).real, (flat + wrist).imag])
    return replace(key, restored={side: hand})


@pytest.mark.parametrize("degrees", [-110, -70, 70, 110])
def test_the_joint_at_the_wrist_leaves_every_fingertip_its_outline(degrees):
    key, side = signer("short")
    key = bent_back(key, side, degrees)
    hand = draw_hand(key, side)
    _, welded = weld(draw_arm(key, part_masks(key), side)[1], hand, key, side)
    tips = shapely.multipoints(key.drawn_hand(side)[4::4, :2]).buffer(0.035 * key.shoulder_width)
    outline = ink(line for line in hand.lines if line.weight >= 0.8) & tips
    assert outline.length and ink(welded.lines).buffer(1).contains(outline)


def test_a_cuff_is_pushed_back_from_a_hand_that_bends_over_it():
    key, side = signer()

    def bared(degrees):
        bent = bent_back(key, side, degrees)
        sleeve = draw_arm(bent, part_masks(bent), side)[1].regions[-1].shape
        return sleeve.distance(shapely.Point(bent.drawn_hand(side)[0, :2])) / key.shoulder_width

    assert bared(120) > bared(0) + 0.02


def test_a_hand_that_hides_its_wrist_is_open_toward_the_forearm():
    key, side = signer("short")
    key = bent_back(key, side, 0)
    _, elbow, wrist = limb_of(key, side).joints
    arm, pose = draw_arm(key, part_masks(key), side)[1], key.pose.copy()
    pose[ELBOW[side], :2] = elbow
    palm = shapely.Point(wrist).buffer(0.16 * key.shoulder_width)
    outline = Line(shapely.get_coordinates(palm.exterior.segmentize(1)), 0.9)
    hand = replace(draw_hand(key, side), silhouette=palm, lines=(outline,))
    _, welded = weld(arm, hand, replace(key, pose=pose), side)
    assert not ink(welded.lines).intersects(shapely.LineString([wrist, elbow]))
    assert ink(welded.lines).length > 0.7 * palm.length


def test_a_thumb_that_lies_along_the_forearm_keeps_the_line_at_its_root():
    key, side = signer("short")
    key = bent_back(key, side, 0)
    _, elbow, wrist = limb_of(key, side).joints
    arm, pose, size = draw_arm(key, part_masks(key), side)[1], key.pose.copy(), key.shoulder_width
    pose[ELBOW[side], :2] = elbow
    palm = shapely.Point(wrist).buffer(0.16 * size)
    outline = Line(shapely.get_coordinates(palm.exterior.segmentize(1)), 0.9)
    hand = replace(draw_hand(key, side), silhouette=palm, lines=(outline,))
    joints, back = key.drawn_hand(side).copy(), (elbow - wrist) / np.linalg.norm(elbow - wrist)
    joints[2:5, :2] = wrist + size * np.outer((0.2, 0.25, 0.3), back)
    _, welded = weld(arm, hand, replace(key, pose=pose, restored={side: joints}), side)
    assert ink(welded.lines).intersects(shapely.LineString([wrist, elbow]))


@pytest.mark.parametrize("degrees", [-130, -90, -50, 50, 90, 130])
def test_the_outline_has_no_gap_round_a_bent_wrist(degrees):
    key, side = signer("short")
    key = bent_back(key, side, degrees)
    parts = weld(draw_arm(key, part_masks(key), side)[1], draw_hand(key, side), key, side)
    edge = shapely.union_all([part.silhouette for part in parts]).buffer(0.1).exterior
    edge &= shapely.Point(key.drawn_hand(side)[0, :2]).buffer(0.2 * key.shoulder_width)
    assert edge.difference(ink([*parts[0].lines, *parts[1].lines]).buffer(1.5)).length < 0.5


def test_the_joint_does_not_overdraw_a_fine_stretch_of_the_hands_outline():
    key, side = signer("short")
    key = bent_back(key, side, 70)
    arm, hand = draw_arm(key, part_masks(key), side)[1], draw_hand(key, side)
    lines = [replace(line, weight=min(line.weight, 0.58)) for line in hand.lines]
    fine = replace(hand, lines=(*lines, Line(np.array([(0.0, 0), (20, 0)]), 0.8)))
    bold, thin = (
        ink(line for line in weld(arm, one, key, side)[1].lines if line.weight == 0.81).length
        for one in (hand, fine)
    )
    assert thin == pytest.approx(bold)
