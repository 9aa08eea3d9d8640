from dataclasses import replace

import numpy as np
import pytest
import shapely
from acted_signs import acted_sign, stick_drawing
from acted_tracks import BROW, CHEST, CHIN, SIDE, Script
from shapely.affinity import translate
from signsketch.drawing.compose import compose
from signsketch.drawing.drawing import ink_drawing
from signsketch.drawing.figure import Line, Part
from signsketch.drawing.overlay import Placed, overlaid
from signsketch.drawing.page.layout import Layout, lay_out
from signsketch.drawing.poses import DIFFERENT, change_of_look, hand_area, hidden_share
from signsketch.drawing.readability import crowded, start_shift, start_sides
from signsketch.drawing.steps import whole_step
from signsketch.drawing.style import Style
from signsketch.signing.errors import SignSketchError
from signsketch.signing.landmarks import ELBOW, LEFT, RIGHT, WRIST


@pytest.fixture(scope="module")
def sweep():
    return acted_sign("line", Script(BROW).move(SIDE), Script(CHEST).wait(0.4), moving=(RIGHT,))


def layers_of(drawing):
    return {layer.name: layer.items for layer in drawing.overlay_layers(drawing.whole)}


def nodes(shapes):
    return shapely.points(np.concatenate([path[::3] for shape in shapes for path in shape.paths]))


def test_only_the_moving_hand_has_a_start_pose(sweep):
    drawing = stick_drawing(sweep)
    assert start_sides(sweep, drawing.whole) == (RIGHT,)
    light = nodes(layers_of(drawing)["Start pose"])
    assert shapely.distance(light, hand_area(sweep.start, RIGHT)).min() < 3
    assert shapely.distance(light, hand_area(sweep.start, LEFT)).min() > 20


def test_nothing_shows_through_a_hand(sweep):
    image = stick_drawing(sweep).with_marks([]).image()
    rows, columns = np.nonzero(image.min(axis=2) < 250)
    for key, side in ((sweep.start, RIGHT), (sweep.end, RIGHT), (sweep.end, LEFT)):
        assert not shapely.contains_xy(hand_area(key, side).buffer(-6), columns, rows).any()


def test_the_start_pose_is_lighter_in_every_look(sweep):
    def ink_on(drawing, key):
        darkness = 1 - drawing.with_marks([]).image(512).mean(axis=2) / 255
        rows, columns = np.indices(darkness.shape) * 2
        near = hand_area(key, RIGHT).buffer(3)
        return darkness[shapely.contains_xy(near, columns, rows)].sum()

    for look in ("grey", "thin", "dashed"):
        drawing = stick_drawing(sweep, Style(start=look))
        assert 0.15 < ink_on(drawing, sweep.start) / ink_on(drawing, sweep.end) < 0.65


def test_a_start_hand_over_the_eyes_is_drawn_apart():
    for place, apart in (((0, -0.55), True), ((-0.7, -0.55), False)):
        sign = acted_sign("line", Script(place).move((-0.1, 0.8)))
        assert crowded(sign, stick_drawing(sign).whole) == apart


def test_a_hold_is_one_pose():
    drawing = stick_drawing(acted_sign("hold", Script(CHEST).wait(0.4), moving=()))
    assert not layers_of(drawing)["Start pose"]


def test_a_fist_behind_an_open_hand_slides_into_view():
    sign = acted_sign("local", Script(CHEST, curl=1).move(curl=0), handshape_changes=(RIGHT,))
    fist, cover = hand_area(sign.start, RIGHT), hand_area(sign.end, RIGHT)
    assert hidden_share(fist, cover) > 0.8
    shown = translate(fist, *start_shift(sign, stick_drawing(sign).whole, RIGHT))
    assert hidden_share(shown, cover) < 0.15
    assert shown.distance(cover) < 30


def test_a_start_hand_on_the_face_follows_the_head():
    sign = acted_sign("line", Script(CHIN).move(SIDE))
    pose = sign.end.pose.copy()
    pose[:11, :2] += (30, 20)
    bowed = replace(sign, keys=(sign.start, replace(sign.end, pose=pose)))
    assert start_shift(bowed, stick_drawing(bowed).whole, RIGHT) == pytest.approx((30, 20), abs=2)


def test_weight_fills_and_taper_take_effect(sweep):
    def ink(**style):
        return (stick_drawing(sweep, Style(**style)).with_marks([]).image(256, True)[..., 3]).sum()

    assert ink(weight=2) / ink() == pytest.approx(2, abs=0.25)
    assert ink(fills=True) > 5 * ink()
    plain = layers_of(stick_drawing(sweep, Style(taper=False)))["Hands"]
    assert all(shape.fill is None and shape.stroke for shape in plain)


def test_detail_chooses_the_lines(sweep):
    figures = []
    for figure in stick_drawing(sweep).figures:
        body, *rest = figure.parts
        lines = tuple(replace(body.lines[0], detail=detail) for detail in range(3))
        figures.append(replace(figure, parts=(replace(body, lines=lines), *rest)))
    counts = [
        len(layers_of(ink_drawing(sweep, Style(detail=detail), figures))["Body"])
        for detail in range(3)
    ]
    assert counts == [counts[0], 2 * counts[0], 3 * counts[0]] and counts[0]
    with pytest.raises(SignSketchError, match="2 key frames"):
        ink_drawing(sweep, None, figures[:1])


def doubted(sign, key):
    keys = list(sign.keys)
    keys[key] = replace(keys[key], doubts=("The right hand is blurred.",))
    return stick_drawing(replace(sign, keys=tuple(keys)))


@pytest.mark.parametrize("key", [0, 1])
def test_two_rocking_hands_show_the_pose_that_is_not_in_doubt_and_keep_the_doubt(key):
    sign = acted_sign("repeat", *(Script(CHEST).move(SIDE).move(CHEST).move(SIDE) for _ in "LR"))
    drawing = doubted(sign, key)
    bold = nodes(layers_of(drawing)["Hands"])
    assert shapely.distance(bold, hand_area(sign.keys[1 - key], RIGHT)).min() < 3
    assert shapely.distance(bold, hand_area(sign.keys[key], RIGHT)).min() > 20
    assert drawing.doubts == ("The right hand is blurred.",)
    assert lay_out(drawing, Layout("side by side")).record["layout"]["panels"] == 2


def test_a_line_keeps_both_poses_when_one_is_in_doubt(sweep):
    assert layers_of(doubted(sweep, 1))["Start pose"]


def test_a_repeat_that_changes_handshape_is_drawn_apart():
    script = Script(CHEST, curl=1).move(SIDE, curl=0).move(CHEST, curl=1).move(SIDE, curl=0)
    sign = acted_sign("repeat", script, handshape_changes=(RIGHT,))
    assert lay_out(stick_drawing(sign)).record["layout"]["arrangement"] == "side by side"


def test_a_start_arm_ends_before_it_would_cross_the_body():
    def stub(place):
        sign = acted_sign("line", Script(place).move((0.25, 0.6)))
        drawing = stick_drawing(sign)
        shifts = {RIGHT: start_shift(sign, drawing.whole, RIGHT)}
        stack = overlaid(drawing.figures, sign.keys, shifts)
        return shapely.union_all([p.window for p in stack if p.window is not None]), sign

    top = shapely.LineString([(350, 440), (674, 440)])
    for height in np.linspace(-0.9, -0.3, 7):
        window, sign = stub((-0.4, height))
        bone = shapely.LineString([sign.start.hands[RIGHT, 0, :2], sign.start.pose[14, :2]])
        assert not window.intersection(bone).intersects(top)
    assert not stub((-0.4, -0.9))[0].is_empty


@pytest.mark.parametrize(("joined", "top"), [(False, 520), (True, 500)])
def test_a_mark_leaves_no_loose_end_of_a_line_but_breaks_no_joint(joined, top):
    lines = [Line(np.array([(500.0, 500), (500, 800)]))]
    lines += [Line(np.array([(300.0, 500), (700, 500)]))] * joined
    body = Placed(Part("body", shapely.box(0, 0, 1, 1), tuple(lines), ()))
    layers = compose([body], Style(), 1, marks=shapely.box(400, 520, 600, 540))
    stroke = next(layer for layer in layers if layer.name == "Body").items[0]
    assert shapely.total_bounds(nodes([stroke]))[[1, 3]] == pytest.approx((top, 800), abs=2)


@pytest.mark.parametrize("joined", [False, True])
def test_a_short_body_line_stays_only_where_it_joins_two_others(joined):
    heights = (500, 512) if joined else (500, 560)
    lines = [Line(np.array([(300.0, y), (700, y)])) for y in heights]
    lines.append(Line(np.array([(500.0, 500), (500, 512)])))
    layers = compose([Placed(Part("body", shapely.box(0, 0, 1, 1), tuple(lines), ()))], Style(), 1)
    assert len(next(layer for layer in layers if layer.name == "Body").items) == 2 + joined


@pytest.mark.parametrize(("height", "apart"), [(0.15, True), (-0.45, False)])
def test_a_start_hand_that_touches_the_other_hand_is_drawn_apart(height, apart):
    still = Script((-0.75, 0.55)).wait(0.4)
    sign = acted_sign("line", Script((0.8, height)).move((-0.9, -0.4)), still, moving=(RIGHT,))
    assert crowded(sign, stick_drawing(sign).whole) == apart


@pytest.mark.parametrize(("place", "apart"), [((-0.35, 0.05), True), ((-1.1, 0.05), False)])
def test_a_start_hand_that_hides_a_shoulder_is_drawn_apart(place, apart):
    sign = acted_sign("line", Script(place).move((-0.1, 1.0)))
    assert crowded(sign, stick_drawing(sign).whole) == apart


@pytest.mark.parametrize("name", ["body", "hair"])
@pytest.mark.parametrize(("between", "shown"), [(12, False), (80, True)])
def test_no_speck_of_a_line_is_left_between_two_marks(name, between, shown):
    part = Part(name, shapely.box(0, 0, 1, 1), (Line(np.array([(500.0, 200), (500, 900)])),))
    marks = shapely.box(400, 480, 600, 500) | shapely.box(400, 500 + between, 600, 620)
    layers = compose([Placed(part)], Style(), 1, marks=marks)
    strokes = next(layer for layer in layers if layer.name == name.title()).items
    spans = [shapely.total_bounds(nodes([stroke]))[[1, 3]] for stroke in strokes]
    assert any(top < 506 < bottom for top, bottom in spans) == shown
    assert any(top < 495 < bottom for top, bottom in spans)  # it runs on under the mark


@pytest.mark.parametrize(("place", "apart"), [((-0.7, 0.7), True), ((-1.2, 0.7), False)])
def test_a_start_hand_that_hides_an_upper_arm_is_drawn_apart(place, apart):
    sign = acted_sign("line", Script(place).move((-0.1, 1.2)))
    assert crowded(sign, stick_drawing(sign).whole) == apart


@pytest.mark.parametrize(("local", "needed"), [("twist", (RIGHT,)), ("wiggle", ())])
def test_a_twist_in_place_shows_its_start_even_if_the_hand_looks_much_the_same(local, needed):
    sign = acted_sign("local", Script(CHEST).move(twist=85), local=local)
    assert 0.6 * DIFFERENT < change_of_look(sign.start, sign.end, RIGHT) < DIFFERENT
    assert start_sides(sign, whole_step(sign)) == needed


@pytest.mark.parametrize(("there", "sides"), [((-0.35, 0.4), ()), ((-0.9, -0.4), (RIGHT,))])
def test_a_repeat_shows_its_start_only_if_it_swings_far(there, sides):
    sign = acted_sign("repeat", Script(there).move(CHEST).move(there).move(CHEST))
    assert start_sides(sign, whole_step(sign)) == sides


@pytest.mark.parametrize(("height", "apart"), [(-1, True), (-1.3, False)])
def test_start_hands_that_hide_the_top_of_the_head_are_drawn_apart(height, apart):
    sign = acted_sign("line", *(Script((-0.2, height)).move((-1.2, 0.5)) for _ in "LR"))
    pose = sign.start.pose
    pose[ELBOW, 1] = pose[WRIST, 1] - 0.3 * sign.start.shoulder_width  # or they cross the eyes
    assert crowded(sign, whole_step(sign)) == apart
