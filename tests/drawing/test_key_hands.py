"""What the hands of the two key frames, read at true depth, add to the tracked movement."""

from dataclasses import replace

import pytest
from acted_signs import acted_sign
from acted_tracks import CHEST, CHIN, SIDE, Script
from plain_hands import NUMBERS, key_frame, posed
from signsketch.drawing.marks.paths import hand_frames, twisting_frames
from signsketch.drawing.readability import start_sides
from signsketch.drawing.steps import whole_step
from signsketch.signing.hand.network import neat_shapes
from signsketch.signing.landmarks import RIGHT, SIDES
from signsketch.signing.movement_keys import as_keys_show, hand_turn
from signsketch.signing.stroke import Movement


def read(name="flat", key=None, sides=(RIGHT,), **turns):
    return replace(
        key or key_frame(),
        solid={side: posed(name, side, **turns) for side in sides},
        shapes=dict.fromkeys(sides, neat_shapes()[NUMBERS[name]]),
    )


@pytest.mark.parametrize(
    ("kind", "turns", "twists"),
    [
        ("local", {"y": 80}, True),
        ("local", {"y": 30}, False),
        ("local", {"x": 80}, False),
        ("line", {"y": 80}, False),
        ("line", {"y": 160}, True),
        ("line", {"y": 160, "z": 100}, False),
        ("circle", {"y": 160}, False),
    ],
)
def test_a_roll_of_one_shape_is_a_twist_and_no_change_of_shape(kind, turns, twists):
    tracked = Movement(kind, moving=(RIGHT,), handshape_changes=(RIGHT,))
    expected = replace(tracked, local="twist", handshape_changes=()) if twists else tracked
    assert as_keys_show(tracked, read(), read(**turns)) == expected


def test_a_hand_that_may_be_misread_shows_no_twist():
    tracked = Movement("local", moving=(RIGHT,), local="change")
    for end in (read("S", y=90), replace(read(y=90), shapes={})):
        assert as_keys_show(tracked, read(), end) == tracked
    both = replace(tracked, moving=SIDES)
    assert as_keys_show(both, read(), read(y=90)) == both


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("degrees", [170, -170])
def test_half_a_turn_takes_the_thumb_past_the_signer_as_a_forearm_does(side, degrees):
    start, end = read(sides=(side,)), read(sides=(side,), y=degrees)
    first, *_, halfway, _, _, _, last = hand_turn(start, end, side).frames(start.solid[side])
    assert halfway[5, 2] > halfway[17, 2]
    assert first == pytest.approx(start.solid[side])
    assert last == pytest.approx(end.solid[side], abs=12)


@pytest.mark.parametrize(("tracked", "believed"), [(20, False), (95, True)])
def test_the_poses_give_the_twist_of_which_the_tracker_saw_little(tracked, believed):
    sign = acted_sign("local", Script(SIDE).move(twist=tracked), local="twist")
    sign = replace(sign, keys=(read(key=sign.start), read(key=sign.end, y=100)))
    frames, seen = (of(sign, whole_step(sign), RIGHT) for of in (twisting_frames, hand_frames))
    expected = seen[-1] if believed else sign.end.solid[RIGHT]
    assert frames[-1] == pytest.approx(expected, abs=12)


@pytest.mark.parametrize(("end", "changes"), [("S", (RIGHT,)), ("flat", ())])
def test_a_held_hand_that_takes_a_new_shape_is_drawn_twice(end, changes):
    sign = acted_sign("hold", Script(SIDE).wait(0.5), moving=())
    keys = read(key=sign.start), read(end, sign.end)
    sign = replace(sign, keys=keys, movement=as_keys_show(sign.movement, *keys))
    assert sign.movement.kind == "hold"
    assert start_sides(sign, whole_step(sign)) == sign.movement.handshape_changes == changes


@pytest.mark.parametrize(("nod", "shown"), [(20, (1, 1)), (70, (0, 1))])
def test_hands_that_nod_far_keep_both_poses_though_one_is_in_doubt(nod, shown):
    sign = acted_sign("repeat", *(Script(CHEST).move(SIDE).move(CHEST).move(SIDE) for _ in "LR"))
    start = replace(read(key=sign.start, sides=SIDES), doubts=("Blurred.",))
    step = whole_step(replace(sign, keys=(start, read(key=sign.end, sides=SIDES, x=nod))))
    assert (step.start, step.end) == shown


@pytest.mark.parametrize(
    ("place", "touches", "corrected", "shown"),
    [
        (CHIN, False, False, 0),
        (CHIN, True, False, 1),
        (CHIN, False, True, 1),
        (SIDE, False, False, 1),
    ],
)
def test_a_circle_that_only_passes_the_face_is_drawn_clear_of_it(place, touches, corrected, shown):
    script = Script((place[0], place[1] + 0.7)).circle(-0.35, 2.5, 1.5)
    sign = acted_sign("circle", script)
    keys = sign.start, sign.end if corrected else read(key=sign.end)
    movement = replace(sign.movement, contacts=((RIGHT, sign.stroke.end),) * touches)
    assert whole_step(replace(sign, keys=keys, movement=movement)).end == shown


@pytest.mark.parametrize(("other", "shown"), [(0.9, 1), (1.15, 0), (1.4, 1)])
def test_a_circle_that_never_meets_the_other_hand_is_drawn_clear_of_it(other, shown):
    circling, still = Script((0, 0.2)).circle(0.2, 2.5, 1.5), Script((0, other)).wait(1.5)
    sign = acted_sign("circle", circling, still, moving=(RIGHT,))
    assert whole_step(replace(sign, keys=(sign.start, read(key=sign.end)))).end == shown


@pytest.mark.parametrize(
    ("turns", "local", "depth"),
    [
        ({"x": 70}, "bend", "toward"),
        ({"x": -70}, "bend", "away"),
        ({"z": 70}, "bend", None),
        ({"x": 30}, "twist", None),
        ({"y": 60, "x": 70}, "twist", None),
    ],
)
def test_a_tracked_twist_in_which_the_hand_only_tips_is_a_bend(turns, local, depth):
    tracked = Movement("local", moving=(RIGHT,), local="twist")
    assert as_keys_show(tracked, read(), read(**turns)) == replace(
        tracked, local=local, depth=depth
    )
