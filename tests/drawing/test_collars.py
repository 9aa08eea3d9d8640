import numpy as np
import pytest
import shapely
from signsketch.drawing.collars import simplified
from signsketch.drawing.figure import Line, Part

PEN = 4.0


def line(weight, *points):
    return Line(np.array(points, float), weight)


SHOULDERS = line(1, (-200, 0), (-50, 0)), line(1, (50, 0), (200, 0))
COLLAR = tuple(
    line(0.68, *(np.array(points) * (side, 1)))
    for side in (-1, 1)
    for points in ([(50, 0), (0, 80)], [(70, 0), (45, 85), (15, 56)])
)
PLACKET = line(0.48, (0, 80), (0, 180))
SCOOP = line(0.68, (-100, 0), (-80, 180), (80, 180), (100, 0))
BAND = line(0.68, (-50, 0), (0, 60), (50, 0)), line(0.48, (-65, 0), (0, 80), (65, 0))


def left(seams, *limbs):
    body = Part("body", shapely.box(-200, 0, 200, 400), (*seams, *SHOULDERS))
    lines = simplified(body, limbs, [], PEN).lines
    assert set(SHOULDERS) <= set(lines)
    return shapely.MultiLineString([n.points for n in lines if n.weight < 1])


def shows(drawn, seam):
    return drawn.intersection(shapely.LineString(seam.points).buffer(0.5)).length > 10


def test_a_collar_that_no_limb_touches_is_left_as_it_is():
    body = Part("body", shapely.box(-200, 0, 200, 400), (*COLLAR, PLACKET))
    assert simplified(body, [shapely.box(100, 100, 200, 200)], [], PEN) is body


def test_a_shirt_that_is_mostly_hidden_gives_way_to_the_neckline_round_it():
    drawn = left((*COLLAR, PLACKET, SCOOP), shapely.box(-40, -10, 120, 120))
    assert shows(drawn, SCOOP) and not any(shows(drawn, seam) for seam in (*COLLAR, PLACKET))


def test_a_whole_wing_of_a_collar_stays():
    drawn = left((*COLLAR, SCOOP), shapely.box(3, -10, 75, 120))
    assert all(shows(drawn, seam) for seam in (*COLLAR[:2], SCOOP))


def test_the_only_collar_stays_on_both_sides_though_mostly_hidden():
    drawn = left(COLLAR, shapely.box(-120, 35, 120, 200))
    assert all(shows(drawn, seam) for seam in COLLAR)


@pytest.mark.parametrize(("top", "shown"), [(70, False), (130, True)])
def test_no_placket_hangs_from_a_hand(top, shown):
    assert shows(left((*COLLAR, PLACKET), shapely.box(-20, top, 20, top + 25)), PLACKET) == shown


@pytest.mark.parametrize(("top", "shown"), [(25, False), (55, True)])
def test_a_band_that_is_mostly_hidden_is_one_line(top, shown):
    drawn = left(BAND, shapely.box(-99, top, 99, 200))
    assert shows(drawn, BAND[0]) and shows(drawn, BAND[1]) == shown


@pytest.mark.parametrize(("apart", "shown"), [(50, False), (130, True)])
def test_only_a_long_stretch_of_neckline_links_two_hands(apart, shown):
    hands = [shapely.box(side * apart / 2, -10, side * 150, 250) for side in (-1, 1)]
    assert bool(left((SCOOP,), *hands)) == shown


def test_a_neckline_that_barely_peeps_out_does_not_double_a_hand():
    assert not left((SCOOP,), shapely.box(-150, -10, 150, 172))


def test_no_rung_joins_the_shoulder_to_a_hand():
    assert not left((SCOOP,), shapely.box(-150, 15, 150, 250))


@pytest.mark.parametrize("top", [140, 170, 190])
def test_a_placket_stops_well_short_of_a_hand_below_it(top):
    hand = shapely.box(-20, top, 20, top + 25)
    drawn = left((*COLLAR, PLACKET), hand)
    assert shows(drawn, PLACKET) and drawn.distance(hand) > 4.5 * PEN


def test_a_band_stays_if_one_long_stretch_of_it_shows():
    drawn = left(BAND, shapely.box(-99, -10, 20, 200))
    assert all(shows(drawn, seam) for seam in BAND)
