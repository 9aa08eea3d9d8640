from dataclasses import replace

import numpy as np
import pytest
import shapely
from signsketch.drawing.compose import compose
from signsketch.drawing.curves import bernstein, segments
from signsketch.drawing.figure import Line, Part, Region
from signsketch.drawing.overlay import Placed
from signsketch.drawing.style import Style

NOWHERE = shapely.box(0, 0, 1, 1)


def part(name, *lines, shape=NOWHERE, weight=1.0, regions=()):
    return Placed(
        Part(name, shape, tuple(Line(np.array(p, float), weight) for p in lines), regions)
    )


def solid(name, *box):
    shape = shapely.box(*box)
    return part(name, shape.exterior.coords, shape=shape)


def items(layer, *stack, **style):
    layers = compose(stack, Style(taper=False, **style), 1)
    return next(found.items for found in layers if found.name == layer)


def inked(layer, *stack, **style):
    """The centre lines."""
    return [
        shapely.LineString((bernstein(np.linspace(0, 1, 30)) @ segments(s.paths[0])).reshape(-1, 2))
        for s in items(layer, *stack, **style)
    ]


def test_an_outline_beside_a_forearm_bends_into_it_and_is_not_doubled():
    flank = part("body", [(400, 200), (495, 400), (495, 800)])
    (line,) = inked("Body", flank, solid("left arm", 500, 300, 600, 900))
    assert line.bounds[3] < 420
    assert line.bounds[2] == pytest.approx(500, abs=1)


def test_a_line_that_crosses_behind_a_forearm_stays_straight():
    flank = part("body", [(300, 400), (800, 700)])
    lines = inked("Body", flank, solid("left arm", 500, 300, 600, 900))
    straight = shapely.LineString(flank.part.lines[0].points).buffer(0.6)
    assert len(lines) == 2 and all(straight.contains(line) for line in lines)


def test_a_line_that_links_two_nearer_ones_leaves_no_gap():
    forearm = part("left arm", [(200, 500), (490, 500)], [(515, 506), (800, 506)])
    (link,) = inked("Body", part("body", [(300, 503), (700, 503)]), forearm)
    assert link.bounds[0] <= 490 and link.bounds[2] >= 515 and link.length < 80


@pytest.mark.parametrize(("short", "end"), [(12, 500), (-12, 500), (60, 440)])
def test_a_near_miss_and_an_overshoot_become_joints(short, end):
    body = part("body", [(200, 500), (500 - short, 500)], [(500, 500), (500, 800)])
    assert inked("Body", body)[0].bounds[2] == pytest.approx(end, abs=1.5)


def test_the_crease_of_an_elbow_keeps_its_free_end():
    upper = part("left arm", [(500, 200), (500, 500)])
    forearm = part("left arm", [(200, 800), (200, 500), (512, 500)], [(100, 800), (300, 800)])
    assert max(line.bounds[2] for line in inked("Arms", upper, forearm)) > 510


def test_shoulder_and_arm_run_in_one_curve():
    stack = part("body", [(200, 500), (510, 500)]), part("left arm", [(500, 503), (800, 503)])
    (shoulder,), (arm,) = inked("Body", *stack), inked("Arms", *stack)
    assert shoulder.coords[-1] == pytest.approx(arm.coords[0], abs=0.1)


@pytest.mark.parametrize(("length", "left"), [(35, 0), (90, 1)])
@pytest.mark.parametrize("weight", [0.1, 1])
def test_a_floating_dash_is_dropped(length, left, weight):
    dash = part("left arm", [(500, 500), (500, 500 + length)])
    assert len(inked("Arms", dash, weight=weight)) == left


def test_a_broad_pen_loses_no_line():
    assert inked("Arms", part("left arm", [(500, 500), (500, 700)]), weight=10)


def test_a_jaw_runs_right_up_to_a_hand_but_not_between_its_fingers():
    fingers = solid("left hand", 400, 400, 440, 600).part.silhouette | shapely.box(
        455, 400, 500, 600
    )
    jaw = part("face", [(200, 500), (700, 500)])
    lines = inked("Face", jaw, part("left hand", shape=fingers))
    assert len(lines) == 2 and all(line.distance(fingers) < 1 for line in lines)


def test_hair_shows_between_two_hands():
    strand = part("hair", [(500, 420), (500, 580)], weight=0.45)
    hands = solid("left hand", 360, 300, 460, 700), solid("right hand", 540, 300, 640, 700)
    assert inked("Hair", strand, *hands)


@pytest.mark.parametrize(("hand_to", "shown"), [(410, True), (424, True), (431, False)])
def test_an_eye_that_is_mostly_hidden_leaves_no_scraps(hand_to, shown):
    eye = shapely.box(400, 395, 440, 407)
    regions = Region(eye, "white"), Region(eye.buffer(-1), "ink")
    face = part(
        "face", [(400, 391), (441, 391)], shape=shapely.box(380, 300, 540, 520), regions=regions
    )
    assert bool(items("Face", face, solid("left hand", 300, 300, hand_to, 500))) == shown


def test_a_line_that_barely_peeps_out_leaves_no_bump():
    flank = part("body", [(520, 400), (497, 500), (520, 600)])
    assert not inked("Body", flank, solid("left arm", 500, 300, 600, 900))


def test_a_neckline_that_would_double_the_jaw_runs_into_it():
    neckline = part("body", [(400, 506), (600, 506), (700, 600)], weight=0.85)
    (line,) = inked("Body", neckline, part("face", [(380, 500), (620, 500)]))
    assert line.bounds[0] > 590 and line.bounds[1] == pytest.approx(500, abs=1)


PALM, FINGER = shapely.box(500, 400, 620, 520), shapely.box(550, 280, 570, 400)
HAND = part("left hand", (PALM | FINGER).exterior.coords, shape=PALM | FINGER)


def gap(line, hand=HAND, name="body", weight=1.0):
    (drawn,) = inked(name.title(), part(name, line, weight=weight), hand)
    return drawn.distance(hand.part.silhouette)


def test_an_outline_meets_a_finger_and_the_palm():
    assert gap([(200, 320), (560, 320)]) < 1
    assert gap([(200, 460), (560, 460)]) < 1


def test_a_short_outline_such_as_the_neck_still_meets_a_finger():
    assert gap([(480, 320), (560, 320)]) < 1


def test_a_strand_stops_short_of_the_palm_but_a_neckline_meets_it():
    assert 5 < gap([(200, 460), (560, 460)], name="hair", weight=0.45) < 12
    assert gap([(200, 460), (560, 460)], weight=0.85) < 1


@pytest.mark.parametrize("weight", [0.45, 0.56, 0.9])
def test_outline_and_hairline_show_in_the_c_of_a_hand_but_no_strand(weight):
    shape = shapely.box(400, 400, 600, 560) - shapely.box(440, 430, 600, 530)
    hair = part("hair", [(480, 410), (480, 550)], weight=weight)
    assert bool(inked("Hair", hair, part("left hand", shape=shape))) == (weight > 0.5)


def test_the_outline_of_the_hair_meets_a_finger():
    assert gap([(200, 320), (560, 320)], name="hair", weight=0.8) < 1


@pytest.mark.parametrize(("hand_to", "shown"), [(460, True), (482, False)])
def test_a_mouth_that_is_mostly_hidden_leaves_no_scraps(hand_to, shown):
    lips = (Region(shapely.box(420, 470, 500, 473), "ink"),)
    shape = shapely.box(380, 300, 540, 520)
    face = part("face", [(425, 481), (499, 481)], shape=shape, regions=lips)
    assert bool(items("Face", face, solid("left hand", 300, 440, hand_to, 600))) == shown


def test_the_outline_of_the_hair_shows_beside_a_raised_finger():
    assert inked("Hair", part("hair", [(505, 410), (560, 330)], weight=0.9), HAND)


@pytest.mark.parametrize(("short", "end"), [(8, 400), (30, 430)])
def test_a_line_between_fingers_meets_the_outline_that_it_stops_just_short_of(short, end):
    lines = (*HAND.part.lines, Line(np.array([(525.0, 480), (525, 400 + short)]), 0.6))
    _, cleft = inked("Hands", Placed(replace(HAND.part, lines=lines)))
    assert cleft.bounds[1::2] == pytest.approx((end, 480), abs=0.5)


def test_the_tip_of_a_flank_goes_with_the_crease_that_it_joined():
    flank = part("body", [(484, 440), (520, 440)])
    crease = part("left arm", [(520, 470), (484, 440), (455, 415)])
    assert not inked("Body", flank, crease, part("left arm"), HAND)


def test_a_bold_line_stops_short_of_a_start_hand():
    assert gap([(200, 460), (560, 460)], replace(HAND, light=True)) > 5


@pytest.mark.parametrize(
    ("apart", "weight", "shown"), [(200, 0.85, True), (45, 0.85, True), (45, 1, False)]
)
def test_a_line_from_hand_to_hand_meets_both_or_is_left_out(apart, weight, shown):
    other = replace(solid("right hand", 380 - apart, 400, 500 - apart, 520), light=True)
    lines = inked(
        "Body", part("body", [(440 - apart, 460), (560, 460)], weight=weight), other, HAND
    )
    assert [line.length for line in lines] == pytest.approx([apart] * shown, abs=2)


@pytest.mark.parametrize(("length", "left"), [(60, 0), (130, 1)])
def test_no_short_crease_grows_out_of_a_hand(length, left):
    upper = part("left arm", [(500 - length, 460), (560, 460)])
    assert len(inked("Arms", upper, part("left arm"), HAND)) == left


def test_a_start_arm_that_fades_out_has_both_edges_and_no_scrap_of_upper_arm():
    upper = part("left arm", [(620, 545), (700, 500)])
    forearm = part("left arm", [(510, 520), (510, 600)], [(610, 520), (610, 543)])
    start = [replace(placed, light=True) for placed in (upper, forearm, HAND)]
    assert len(items("Start pose", *start)) == 3


@pytest.mark.parametrize(("wide", "left"), [(30, 0), (160, 1)])
def test_a_flank_closes_no_tiny_box_in_the_crook_of_an_arm(wide, left):
    edge = [(500, 440), (500 - wide, 500)]
    upper = part("left arm", edge, shape=shapely.Polygon([*edge, (300, 500), (300, 300)]))
    flank = part("body", [(500, 440), (500, 700)])
    assert len(inked("Body", flank, upper, solid("left arm", 250, 500, 700, 800))) == left


def test_a_hand_is_no_lighter_than_the_body():
    stack = (
        part("body", [(100, 100), (400, 100)]),
        part("left hand", [(0, 9), (99, 9)], weight=0.85),
    )
    assert items("Body", *stack)[0].width <= items("Hands", *stack)[0].width


def test_the_middle_of_a_mouth_shows_between_two_hands():
    lips = (Region(shapely.box(420, 470, 500, 473), "ink"),)
    shape = shapely.box(380, 300, 540, 520)
    face = part("face", [(425, 481), (499, 481)], shape=shape, regions=lips)
    hands = solid("left hand", 300, 440, 449, 600), solid("right hand", 471, 440, 600, 600)
    assert items("Face", face, *hands)


def test_a_chin_that_rests_on_a_hand_does_not_double_its_outline():
    jaw = [(380, 400), (440, 494), (560, 494), (620, 400)]
    face = part("face", jaw, shape=shapely.Polygon(jaw).buffer(8))
    hand = solid("left hand", 300, 500, 700, 700)
    sides = inked("Face", face, hand)
    assert len(sides) == 2 and all(side.distance(hand.part.silhouette) < 1 for side in sides)


@pytest.mark.parametrize(("name", "weight"), [("face", 0.85), ("body", 0.68)])
def test_jaw_and_collar_meet_a_hand_even_at_a_slant(name, weight):
    assert gap([(455, 340), (520, 470)], name=name, weight=weight) < 1
    assert gap([(380, 420), (520, 470)], name=name, weight=weight) < 1


def test_a_collar_meets_a_start_hand():
    assert gap([(200, 460), (560, 460)], replace(HAND, light=True), weight=0.68) < 1


def test_no_collar_shows_in_a_hole_between_two_hands():
    hole = shapely.box(440, 440, 560, 560)
    hands = [
        part(f"{side} hand", shape=shapely.box(x, 400, x + 100, 600) - hole)
        for side, x in (("left", 400), ("right", 500))
    ]
    assert not inked("Body", part("body", [(420, 500), (580, 500)], weight=0.68), *hands)


def test_a_short_shoulder_between_two_hands_stays_if_the_neckline_starts_on_it():
    shoulder = part("body", [(400, 460), (560, 460)]).part
    neckline = Line(np.array([(478.0, 460), (478, 700)]), 0.68)
    other = replace(solid("right hand", 335, 400, 455, 520), light=True)
    body = Placed(replace(shoulder, lines=(*shoulder.lines, neckline)))
    assert len(inked("Body", body, other, HAND)) == 2


@pytest.mark.parametrize(("level", "shown"), [(400, True), (360, False)])
def test_a_ring_of_fingers_is_blank_unless_it_frames_an_eye(level, shown):
    eye = Region(shapely.box(400, 395, 440, 407), "white")
    shape = shapely.box(380, 300, 540, 520)
    face = part("face", [(400, level - 8), (440, level - 8)], shape=shape, regions=(eye,))
    middle = shapely.Point(420, level)
    ring = part("left hand", shape=middle.buffer(45) - middle.buffer(25))
    assert bool(inked("Face", face, ring)) == shown


def test_the_line_of_the_lips_shows_in_a_narrow_gap_between_two_hands():
    lips = (Region(shapely.box(420, 470, 500, 473), "ink"),)
    face = part("face", shape=shapely.box(380, 300, 540, 520), regions=lips)
    hands = solid("left hand", 300, 440, 453, 600), solid("right hand", 467, 440, 600, 600)
    assert items("Face", face, *hands)


@pytest.mark.parametrize(("length", "shown"), [(40, False), (100, True)])
def test_no_short_edge_of_the_upper_arm_runs_from_a_thumb_to_the_wrist(length, shown):
    upper = part("left arm", [(590, 500), (590, 700)])
    forearm = solid("left arm", 400, 520 + length, 700, 800)
    lines = inked("Arms", upper, forearm, HAND)
    assert any(line.distance(shapely.Point(590, 540)) < 1 for line in lines) == shown


@pytest.mark.parametrize(("end", "count"), [(535, 2), (700, 3)])
def test_a_flank_leaves_no_stub_between_a_forearm_and_the_lower_edge(end, count):
    flanks = part("body", [(300, 100), (300, end)], [(550, 100), (550, 535)])
    assert len(inked("Body", flanks, solid("left arm", 450, 400, 700, 500))) == count


@pytest.mark.parametrize(("start", "stub"), [(492, False), (420, True)])
def test_a_mark_leaves_no_speck_of_the_jaw(start, stub):
    jaw = part("face", [(start, 400), (800, 400)], weight=0.85)
    body = part("body", [(100, 700), (800, 700)])
    layers = compose([body, jaw], Style(taper=False), 1, marks=shapely.box(500, 380, 540, 420))
    (line,) = next(layer.items for layer in layers if layer.name == "Face")
    assert (segments(line.paths[0])[..., 0].min() < 497) == stub


def test_the_outline_of_the_hair_meets_a_start_hand():
    assert gap([(200, 460), (560, 460)], replace(HAND, light=True), "hair", 0.9) < 1


def test_the_short_end_of_a_hands_outline_is_kept_where_it_carries_on_another_line():
    tip, side = [(400, 300), (500, 300)], [(500, 300), (500, 400)]
    far, near = part("left hand", tip, side, weight=0.8), solid("right hand", 480, 306, 600, 500)
    ink = shapely.union_all(inked("Hands", far, near))
    assert ink.distance(shapely.Point(500, 304)) < 1
