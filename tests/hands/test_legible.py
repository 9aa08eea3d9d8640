"""Turning a hand must make its handshape clearer, and never change it."""

import numpy as np
import pytest
import shapely
from plain_hands import NUMBERS, PALM, placed, posed
from scipy.spatial.distance import cdist, pdist
from scipy.spatial.transform import Rotation
from signsketch.signing.hand.legible import legible, normal
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.landmarks import RIGHT


def facing(hand):
    """1 for a right palm toward the viewer, -1 for its back."""
    normal = np.cross(hand[5] - hand[17], hand[9] - hand[0])
    return -normal[2] / np.linalg.norm(normal)


@pytest.mark.parametrize("name", NUMBERS)
def test_a_hand_is_only_ever_turned_and_not_far(name):
    for x, y, z in np.random.default_rng(NUMBERS[name]).uniform(-180, 180, (6, 3)):
        before = posed(name, x=x, y=y, z=z)
        after = legible(before, RIGHT)
        scales = pdist(after) / pdist(before)
        assert np.ptp(scales) < 1e-6 and scales[0] == pytest.approx(1)
        assert (after[9] - after[0]) @ (before[9] - before[0]) > np.cos(np.radians(41)) * PALM**2


@pytest.mark.parametrize(("name", "turn"), [("5", 0), ("flat", 180), ("V", 10), ("S", 70)])
def test_a_hand_that_reads_is_left(name, turn):
    assert legible(posed(name, y=turn), RIGHT) == pytest.approx(posed(name, y=turn))


@pytest.mark.parametrize("turn", [82, 90, 100, -90])
def test_an_edge_on_flat_hand_stays_edge_on_and_in_place_with_its_fingers_just_parted(turn):
    before = posed("flat", y=turn)
    after = legible(before, RIGHT)
    assert 0.08 < abs(normal(after)[2]) < 0.25
    assert np.abs(after - before)[[0, 12], :2].max() < 0.08 * PALM


def test_a_bent_hand_keeps_its_profile():
    after = legible(posed("bent", y=90), RIGHT)
    assert abs(after[12, 0] - after[9, 0]) > 0.85 * abs(np.diff(posed("bent", y=90)[[9, 12], 0]))


@pytest.mark.parametrize("tip", [75, 90, 105])
@pytest.mark.parametrize("palm_up", [False, True])
def test_a_level_hand_that_points_at_the_viewer_stays_level_and_shows_some_length(tip, palm_up):
    before = posed("flat", y=180 * palm_up, x=tip)
    after = legible(before, RIGHT)
    assert normal(after)[1] * normal(before)[1] > 0.88  # it faces up or down as it did
    assert abs(facing(after)) > 0.1
    assert np.linalg.norm((after[12] - after[0])[:2]) > 0.8 * PALM


@pytest.mark.parametrize("roll", [-75, -60, 60, 75])
def test_a_hand_that_shows_its_length_stays_where_it_is(roll):
    before = posed("flat", y=roll, z=60)
    assert (
        np.linalg.norm((legible(before, RIGHT) - before)[8::4, :2], axis=1).max()
        < 0.08 * PALM / 0.28
    )


@pytest.mark.parametrize("lean", [-10, 0, 10])
def test_a_flat_hand_on_its_edge_that_points_at_the_viewer_shows_long_fingers(lean):
    before = posed("flat", y=90, x=90)
    before = before[0] + Rotation.from_euler("y", lean, degrees=True).apply(before - before[0])
    after = legible(before, RIGHT)
    x, y, _ = (after[12] - after[9]) / np.linalg.norm(after[12] - after[9])
    assert abs(x) > 0.4 and abs(y) < 0.2 and facing(after) < 0


def test_a_ring_is_turned_until_its_hole_shows():
    def hole(hand):
        return shapely.Polygon(hand[[2, 3, 4, 8, 7, 6, 5], :2]).convex_hull.area

    before = posed("F", y=25)
    assert hole(legible(before, RIGHT)) > 1.3 * hole(before)


def test_a_finger_that_points_at_the_viewer_shows_its_length():
    before = posed("1", x=90)
    lengths = [np.linalg.norm((hand[8] - hand[5])[:2]) for hand in (before, legible(before, RIGHT))]
    assert lengths[0] < 0.15 * PALM < 0.3 * PALM < lengths[1]


def test_a_flat_hand_on_its_edge_that_only_tips_toward_the_viewer_stays_slim():
    assert abs(facing(legible(posed("flat", y=90, x=58), RIGHT))) < 0.25


@pytest.mark.parametrize("roll", [0, -20, 20])
def test_fingers_that_rise_toward_the_viewer_keep_the_palm_in_view(roll):
    before = posed("flat", x=93)
    lift = Rotation.from_euler("x", -25, degrees=True)
    before[5:] = np.concatenate([f[0] + lift.apply(f - f[0]) for f in before[5:].reshape(4, 4, 3)])
    before = before[0] + Rotation.from_euler("z", roll, degrees=True).apply(before - before[0])
    assert -0.2 < normal(before)[2] < 0
    assert normal(legible(before, RIGHT))[2] < -0.1


def test_a_c_that_leans_at_the_viewer_keeps_its_fingers_off_its_thumb():
    def mouth(hand):
        return cdist(hand[8::4, :2], hand[3:5, :2]).min() / PALM

    spread_with_thumb_opposed = neat_shapes()[8]
    before = placed(spread_with_thumb_opposed, y=-110, x=35)
    assert mouth(legible(before, RIGHT)) > mouth(before) + 0.3


@pytest.mark.parametrize("across", [-2, 2])
def test_a_level_hand_that_points_at_the_viewer_does_not_swing_back_over_its_forearm(across):
    before = posed("flat", x=90)
    after = legible(before, RIGHT, before[0] + (across * PALM, 0, 0))
    assert -np.sign(across) * (after[12] - after[9])[0] > 0.2 * PALM
