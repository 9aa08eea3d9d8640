"""From doubtful readings to one handshape."""

from dataclasses import replace

import numpy as np
import pytest
from plain_hands import NUMBERS, PALM, WRIST, number, posed, raised, reading
from signsketch.signing.hand.belief import beliefs, evidence, shared, supporting, unlikeness
from signsketch.signing.hand.choice import best_as_measured
from signsketch.signing.hand.doubts import in_the_reading
from signsketch.signing.hand.evidence import Evidence
from signsketch.signing.hand.form import Sighting
from signsketch.signing.hand.network import plain_shapes
from signsketch.signing.hand.pair import meshed, unlike
from signsketch.signing.hand.sight import thumb_gaps
from signsketch.signing.keyframe import Crop
from signsketch.signing.landmarks import LEFT, RIGHT, SIDES


def believed(*frames):
    return beliefs(np.array([evidence(reading(shares).odds, 1) for shares in frames]))


def sighted(one, side=RIGHT, steady=True):
    return Sighting([one], one.points, steady, side)


def test_a_frame_that_hides_the_fingers_is_settled_by_the_others():
    assert believed({"S": 0.7, "1": 0.3})[0].argmax() == NUMBERS["S"]
    assert believed(*[{"1": 1}] * 4, {"S": 0.7, "1": 0.3})[-1].argmax() == NUMBERS["1"]


def test_a_hand_that_closes_is_not_opened_again():
    found = believed(*[{"5": 1}] * 6, {"S": 1}).argmax(axis=1)
    assert found.tolist() == [NUMBERS["5"]] * 6 + [NUMBERS["S"]]


def test_a_hand_takes_the_others_shape_only_when_it_is_in_doubt():
    def beside_f(shares):
        both = [[evidence(reading(one).odds, 1)] for one in (shares, {"F": 1})]
        return shared(np.array(both))[0, 0].argmax()

    assert beside_f({"flat": 0.7, "F": 0.3}) == NUMBERS["F"]
    assert beside_f({"S": 1}) == NUMBERS["S"]


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("name", "fingers"), [("1", (0,)), ("V", (0, 1))])
def test_a_blend_of_two_handshapes_becomes_the_one_that_is_believed(side, name, fingers):
    seen = sighted(reading({"1": 0.5, "V": 0.5}, side, y=30), side, steady=False)
    hand = seen.formed(believed({name: 1})[0]).landmarks
    assert raised(hand) == fingers
    assert np.linalg.norm(hand - posed(name, side, y=30), axis=1).mean() < 0.1 * PALM


def test_fingers_that_both_networks_see_cannot_be_overruled():
    allowed = sighted(reading({"5": 1}, y=180)).allowed()
    assert allowed[NUMBERS["5"]] > 0.9 > 0.05 > allowed[NUMBERS["8"]]


def test_a_handshape_that_the_network_has_no_name_for_is_kept():
    one = reading({"V": 1})
    own = one.own.copy()
    own[17:] = reading({"5": 1}).own[17:]
    points = one.points.copy()
    points[17:] = reading({"5": 1}).points[17:]
    formed = sighted(replace(one, own=own, points=points)).formed(believed({"V": 1})[0])
    assert np.linalg.norm((formed.landmarks - points)[20, :2]) < 0.2 * PALM


@pytest.mark.parametrize(("gap", "shut"), [(0, True), (0.3, False)])
def test_a_pinch_is_shut_unless_the_picture_shows_a_gap(gap, shut):
    one = reading({"flat-O": 1}, y=90)
    one.points[3:5, 1] += gap * PALM
    hand = sighted(one).formed(believed({"flat-O": 1})[0]).landmarks
    assert (np.linalg.norm(hand[6:13] - hand[4], axis=1).min() < 0.2 * PALM) == shut


def test_a_supporting_hand_in_doubt_takes_a_simple_shape():
    assert supporting(believed({"V": 0.6, "flat": 0.4})[0]).argmax() == NUMBERS["flat"]
    assert supporting(believed({"V": 1})[0]).argmax() == NUMBERS["V"]


@pytest.mark.parametrize(("turn", "stays_out"), [(0, True), (90, False), (-90, False)])
def test_a_thumb_is_drawn_out_only_where_the_picture_shows_it_out(turn, stays_out):
    hand = sighted(reading({"5": 1}, y=turn)).formed(believed({"5": 1})[0]).landmarks
    assert (np.linalg.norm(hand[4] - hand[5]) > 0.55 * PALM) == stays_out


@pytest.mark.parametrize("turn", [70, 90, -90])
def test_a_thumb_that_pinches_is_never_laid_aside(turn):
    hand = sighted(reading({"F": 1}, y=turn)).formed(believed({"F": 1})[0]).landmarks
    assert np.linalg.norm(hand[4] - hand[8]) < 0.25 * PALM


@pytest.mark.parametrize("right", ["V", "1"])
def test_the_pixels_choose_between_the_two_networks(right):
    one, measured = reading({"1": 1}), posed("V")
    crop = Crop.around(WRIST[:2] - (0, PALM), 4 * PALM)
    pixels = Evidence(crop, np.full((160, 160), -1.0))
    for x, y in pixels.to_patch(posed(right)).astype(int):
        pixels.vote[y - 4 : y + 5, x - 4 : x + 5] = 1
    pixels.vote[75:] = 0  # over the palm, colour says nothing
    tip = Sighting([one], measured, right == "1", RIGHT, pixels).points[12, :2]
    assert np.linalg.norm(tip - posed(right)[12, :2]) < 0.35 * PALM


@pytest.mark.parametrize(
    ("shares", "drawn", "tip", "verdict", "doubt"),
    [
        ({"V": 1}, {"V": 1}, 0, "steady", None),
        ({"V": 1}, {"V": 1}, 85, "disputed", "points at the camera"),
        ({"S": 1}, {"1": 1}, 0, "steady", "from other frames"),
        (dict.fromkeys("SV5", 1 / 3), dict.fromkeys("SV5", 1 / 3), 0, "steady", "several ways"),
    ],
)
def test_a_doubt_names_its_cause(shares, drawn, tip, verdict, doubt):
    formed = sighted(reading(shares, x=tip)).formed(believed(drawn)[0])
    found = in_the_reading(verdict, formed)
    assert found is None if doubt is None else doubt in found


def test_a_hand_that_the_parts_network_cannot_make_out_is_in_doubt():
    formed = sighted(reading({"1": 1})).formed(believed({"1": 1})[0])
    assert in_the_reading("steady", replace(formed, vague=0.1)) is None
    assert "hard to make out" in in_the_reading("steady", replace(formed, vague=0.3))


@pytest.mark.parametrize(
    ("vague", "miss", "apart", "doubted"),
    [(0.08, 0.1, 0.1, False), (0.15, 0.1, 0.1, True), (0.08, 0.3, 0.1, True), (0.08, 0.1, 1, True)],
)
def test_an_unsure_name_matters_unless_a_clear_picture_is_followed(vague, miss, apart, doubted):
    formed = sighted(reading({"1": 1})).formed(believed({"1": 1})[0])
    unsure = replace(formed, sureness=0.4, own=0.1, vague=vague, miss=miss, apart=apart)
    assert bool(in_the_reading("steady", unsure)) == doubted


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("read", "drawn", "turn", "left_alone"),
    [
        ("S", "S", 180, True),
        ("S", "S", 90, True),
        ("S", "S", 0, False),
        ("flat", "flat", 180, False),
        ("V", "1", 180, False),
        ("1", "1", 180, False),
        ("F", "F", 90, False),
        ("F", "F", 180, True),
    ],
)
def test_only_an_undisputed_curled_hand_that_hides_its_palm_is_left_as_measured(
    side, read, drawn, turn, left_alone
):
    seen = sighted(reading({read: 1}, side, y=turn), side)
    assert best_as_measured(seen.points, seen.formed(believed({drawn: 1})[0]), side) == left_alone


@pytest.mark.parametrize("tip", [0, 40])
def test_two_hands_are_unlike_by_their_shape_and_not_by_their_turn(tip):
    assert not unlike(np.array([posed("V", LEFT, x=tip), posed("V")]))
    assert unlike(np.array([posed("flat", LEFT, x=tip), posed("S")]))


def test_only_fingers_that_lie_across_each_other_are_meshed():
    unit = PALM / 0.28

    def pair(apart):
        right = posed("flat", z=40) - WRIST - (apart * unit / 2, 0, 0)
        return np.array([right * (-1, 1, 1), right])

    assert meshed(pair(0.5), unit)
    assert not meshed(pair(1.0), unit)
    lost = pair(0.5)
    lost[LEFT] = np.nan
    assert not meshed(lost, unit)


def test_a_lone_finger_does_not_drop_out_of_a_group_as_readily_as_the_group_closes():
    def changes(end):
        return believed(*[{"V": 1}] * 4, {end: 0.97, "V": 0.03})[-1, NUMBERS[end]]

    assert changes("1") < 0.2 * changes("S")


def test_a_supporting_hand_that_may_be_flat_or_a_fist_is_flat():
    even = np.zeros(len(believed({"S": 1})[0]))
    even[[NUMBERS["S"], NUMBERS["flat"]]] = 0.55, 0.45
    assert supporting(even).argmax() == NUMBERS["flat"]


@pytest.mark.parametrize(("shares", "rival"), [({"V": 1}, None), ({"V": 0.8, "1": 0.2}, "1")])
def test_a_second_handshape_is_formed_only_if_it_has_a_chance(shares, rival):
    belief = np.exp(reading(shares).odds)
    found = sighted(reading(shares), steady=False).formed(belief)
    assert raised(found.landmarks) == (0, 1)
    assert found.rival is None if rival is None else raised(found.rival.landmarks) == (0,)


@pytest.mark.parametrize(("turn", "out"), [(0, True), (90, False)])
def test_the_handshape_has_no_thumb_out_that_the_picture_hides(turn, out):
    shape = sighted(reading({"5": 1}, y=turn)).formed(believed({"5": 1})[0]).shape
    assert (np.linalg.norm(shape[4] - shape[5]) > 0.55) == out


def test_a_pinch_that_may_as_well_be_open_is_not_sure():
    pinch, shapes = NUMBERS["flat-O"], plain_shapes()
    opened = np.array([thumb_gaps(shape)[0] > 0.3 for shape in shapes])
    near = np.where(opened, unlikeness()[pinch], np.inf).argmin()
    belief = np.zeros(len(shapes))
    belief[[pinch, near]] = 0.5
    assert unlikeness()[pinch, near] < 0.45
    assert sighted(reading({"flat-O": 1})).formed(belief).sureness == pytest.approx(0.5)


@pytest.mark.parametrize(("meets", "steady"), [(True, True), (True, False), (False, True)])
def test_a_thumb_that_is_steadily_tracked_on_the_index_speaks_against_pointing(meets, steady):
    one = reading({"1": 1}, y=180)  # from behind, where the thumb's place is not followed
    measured = one.points.copy()
    measured[4] = measured[8] if meets else measured[4]
    allowed = Sighting([one], measured, steady, RIGHT).allowed()
    assert (allowed[NUMBERS["1"]] < 0.1) == (meets and steady)


def test_a_flat_hand_folds_all_its_fingers_alike():
    fist, key = number("A"), len(plain_shapes()) - 1  # the second has a raised, hooked index
    unsure = np.full(len(plain_shapes()), 1e-5)
    unsure[[fist, key]] = 0.3, 0.7
    folded, flat = evidence(np.log(unsure), 1), evidence(reading({"flat": 1}).odds, 1)
    alone, after = (beliefs(np.array([first] * 4 + [folded] * 2))[-1] for first in (folded, flat))
    assert alone.argmax() == key and after.argmax() == fist


def test_a_hand_that_is_drawn_in_its_second_likeliest_shape_is_in_doubt_however_plain():
    formed = sighted(reading({"1": 1})).formed(believed({"V": 0.8, "1": 0.2})[0])
    rival = replace(formed.rival, vague=0.05, miss=0.05, sureness=0.3)
    assert "several ways" in in_the_reading("steady", rival)
    assert in_the_reading("steady", replace(rival, second=False)) is None


@pytest.mark.parametrize(("sureness", "left_alone"), [(0.99, False), (0.7, True)])
def test_fingers_that_are_surely_bunched_are_named_even_from_behind(sureness, left_alone):
    seen = sighted(reading({"flat-O": 1}, y=180))
    formed = replace(seen.formed(believed({"flat-O": 1})[0]), sureness=sureness)
    assert best_as_measured(seen.points, formed, RIGHT) == left_alone
