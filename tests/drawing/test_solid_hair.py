import pytest
import shapely
from signsketch.drawing.solid_hair import cut_back

PEN = 4.0
HAIR = shapely.box(0, 0, 200, 200)


def left(*hands, hair=HAIR, covers=(), start=(), marks=None):
    return cut_back(hair, covers, hands, start, marks, PEN)[0]


def test_hair_that_nothing_touches_is_left_as_it_is():
    assert left(shapely.box(300, 0, 400, 99), marks=shapely.box(0, 300, 99, 400)).equals(HAIR)


@pytest.mark.parametrize(("apart", "shown"), [(24, False), (70, True)])
def test_hair_shows_only_in_a_wide_gap_between_the_fingers_of_a_start_hand(apart, shown):
    fingers = shapely.box(40, 60, 60, 260), shapely.box(60 + apart, 60, 80 + apart, 260)
    assert left(start=fingers).contains(shapely.Point(60 + apart / 2, 150)) == shown


def test_a_sliver_beside_a_hand_goes_with_its_outline():
    ink, gone = cut_back(HAIR, [], [shapely.box(7, -50, 100, 250)], [], None, PEN)
    assert ink.bounds[0] == 100 and gone.contains(shapely.LineString([(0, 0), (0, 200)]))
    assert not gone.intersects(shapely.LineString([(200, 0), (200, 200)]))


def test_a_strip_that_the_face_leaves_is_a_sliver_only_beside_a_hand():
    face = shapely.box(7, -50, 100, 250)
    assert left(shapely.box(150, 0, 250, 99), covers=[face]).bounds[0] == 0
    assert left(shapely.box(-50, 150, 50, 250), covers=[face]).bounds[0] == 100


@pytest.mark.parametrize(("high", "streaks"), [(14, 0), (30, 1)])
def test_the_fringe_fills_a_gap_between_two_hands_with_streaks_if_there_is_room(high, streaks):
    gap = shapely.box(80, 80, 120, 80 + high)
    hands = [(shapely.box(x, -50, x + 150, 250) - gap) for x in (-50, 100)]
    (ink,) = left(*hands, hair=HAIR - shapely.box(98, 20, 102, 190)).geoms
    assert shapely.Polygon(ink.exterior).equals(gap) and len(ink.interiors) == streaks


def test_a_streak_stops_short_of_a_hand():
    ink = left(shapely.box(-50, 150, 250, 250), hair=HAIR - shapely.box(98, 20, 102, 190))
    (piece,) = ink.geoms
    (streak,) = piece.interiors
    assert shapely.distance(streak, piece.exterior) > PEN


@pytest.mark.parametrize(("corner", "shown"), [(25, False), (90, True)])
def test_a_mark_cuts_off_no_fragment_and_the_hair_runs_on_under_it(corner, shown):
    mark = shapely.LineString([(-20, corner + 35), (corner + 35, -20)]).buffer(10)
    ink = left(marks=mark)
    assert ink.contains(shapely.Point(5, 5)) == shown and ink.contains(mark.centroid)
