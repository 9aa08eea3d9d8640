from dataclasses import replace

import numpy as np
import pytest
from acted_tracks import BROW, CHEST, CHIN, SIDE, WIDTH, Script, act, ease, lowered, raised
from signsketch.signing.errors import SignSketchError
from signsketch.signing.landmarks import ELBOW, LEFT, PALM, RIGHT
from signsketch.signing.movement import describe_movement
from signsketch.signing.segment import find_signs, manual_stroke
from signsketch.signing.stroke import MOVEMENT_KINDS

HIGH, LOW = (-0.5, 0.0), (-0.5, 0.6)


def to_and_fro(script, there, back, times=2, seconds=0.2):
    for _ in range(times):
        script.move(seconds=seconds, **there).move(seconds=seconds, **back)
    return script


def shuttle(one, other, **pace):
    return to_and_fro(raised(one), {"place": other}, {"place": one}, **pace)


def box():
    return raised((-0.2, -0.3)).move((-1, -0.3)).move((-1, 0.6)).move((-0.2, 0.6))


SIGNS = {
    "line": ("line", lambda: raised(CHEST).move(SIDE)),
    "short line": ("line", lambda: raised(CHEST).move((-0.25, 0.43), 0.2)),
    "closing line": ("line", lambda: raised(CHIN).move(SIDE, 0.9, curl=1)),
    "arc": ("arc", lambda: raised(CHEST).move(SIDE, 0.6, bow=0.4)),
    "one circle": ("circle", lambda: raised(CHEST).circle(0.25, 1, 0.9)),
    "small circles": ("circle", lambda: raised(CHEST).circle(0.06, 3, 1.4)),
    "to and fro": ("repeat", lambda: shuttle(CHEST, SIDE, seconds=0.3)),
    "taps": ("repeat", lambda: shuttle(CHIN, (0, -0.28))),
    "twist": ("local", lambda: raised(CHEST).move(twist=120)),
    "change": ("local", lambda: raised(CHEST).move(curl=1)),
    "wiggle": ("local", lambda: to_and_fro(raised(CHEST), {"curl": 0.6}, {"curl": 0}, 3)),
    "hold": ("hold", lambda: raised(CHIN).wait(0.7)),
    "drifting hold": ("hold", lambda: raised(CHIN).move((0, -0.28), 0.9)),
    "line, then taps": (
        "compound",
        lambda: to_and_fro(raised((0.1, 0.3)).move(SIDE), {"place": (-0.9, 0.15)}, {"place": SIDE}),
    ),
    "box": ("compound", box),
    "two handshapes": (
        "compound",
        lambda: shuttle(BROW, (-0.5, -0.8), times=1).move(CHEST, 0.3, curl=1).move(SIDE, 0.5),
    ),
}


def described(right, left=None, kind=None, **options):
    track = act(lowered(right), left and lowered(left), **options)
    return describe_movement(track, find_signs(track)[0], kind)


@pytest.mark.parametrize("rate", [12, 30, 60])
@pytest.mark.parametrize("name", SIGNS)
def test_class(name, rate):
    kind, script = SIGNS[name]
    movement = described(script(), rate=rate)
    assert movement.kind == kind
    assert movement.moving == (() if kind == "hold" else (RIGHT,))
    assert not movement.doubts


@pytest.mark.parametrize("name", ["twist", "change", "wiggle"])
@pytest.mark.parametrize("depth", [1, 0, np.nan])
def test_what_happens_in_place_with_and_without_depth(name, depth):
    track = act(lowered(SIGNS[name][1]()))
    track = replace(track, hands=track.hands * (1, 1, depth))
    movement = describe_movement(track, find_signs(track)[0])
    assert movement.local == name
    assert movement.handshape_changes == ((RIGHT,) if name == "change" else ())


def test_a_wiggle_on_the_way():
    script = raised(CHEST)
    for step in range(1, 9):
        script.move((-0.25 - 0.1 * step, 0.3), 0.14, curl=0.6 * (step % 2))
    movement = described(script)
    assert (movement.kind, movement.local) == ("line", "wiggle")


def test_a_stiff_hand_that_flaps_on_its_way_bends():
    track = act(Script((-0.7, 0.8)).trace(1.2, lambda t: (0, -1.4 * t, 0, 0, 0)))
    hands = track.hands.copy()
    flat = hands[:, RIGHT, :, :2] @ (1, 1j)
    turns = np.exp(0.6j * np.sin(np.linspace(0, 8 * np.pi, len(track))))[:, None]
    flat = flat[:, :1] + (flat - flat[:, :1]) * turns
    hands[:, RIGHT, :, :2] = np.dstack([flat.real, flat.imag])
    track = replace(track, hands=hands)
    movement = describe_movement(track, manual_stroke(track, 0, len(track) - 1))
    assert (movement.kind, movement.local) == ("line", "bend")


@pytest.mark.parametrize(
    ("hands", "swings", "local"), [(1, 4, "wiggle"), (2, 2, "wiggle"), (1, 2, None), (2, 1, None)]
)
def test_slight_clawing_on_the_way_is_a_wiggle_if_it_recurs(hands, swings, local):
    def offsets(t):
        return -0.7 * t, 0, 0.07 * (1 - np.cos(swings * np.pi * t)), 0, 0

    track = act(*(Script(CHEST, curl=0.2).trace(0.9, offsets) for _ in range(hands)))
    movement = describe_movement(track, manual_stroke(track, 0, len(track) - 1))
    assert (movement.kind, movement.local) == ("line", local)


@pytest.mark.parametrize(("across", "kind"), [(-0.06, "repeat"), (-0.5, "circle")])
def test_joined_hands_rock_where_free_ones_circle(across, kind):
    def offsets(t):
        return 0.05 * np.sin(4 * np.pi * t), 0.1 * np.cos(4 * np.pi * t) - 0.1, 0, 0, 0

    track = act(*(Script((across, 0.5)).trace(1.2, offsets) for _ in "LR"))
    movement = describe_movement(track, manual_stroke(track, 0, len(track) - 1))
    assert (movement.kind, movement.contacts) == (kind, ())


def test_a_supporting_hand_does_not_move():
    assert described(raised(CHEST).move(SIDE), raised(LOW).wait(0.45)).moving == (RIGHT,)
    assert described(raised(CHEST).move(SIDE), raised(CHEST).move(SIDE)).moving == (LEFT, RIGHT)


@pytest.mark.parametrize("curl, moving", [(0, (LEFT, RIGHT)), (1, (RIGHT,))])
def test_a_hand_that_gives_a_little_moves_only_if_it_shares_the_handshape(curl, moving):
    base = raised((-0.25, 0.7), curl=curl).move((-0.25, 0.95))
    assert described(raised(CHEST).move((-0.25, 0.72)), base).moving == moving


@pytest.mark.parametrize(
    "right, left, alternating",
    [
        ((HIGH, LOW), (LOW, HIGH), True),
        ((HIGH, LOW), (HIGH, LOW), False),
        ((CHEST, SIDE), (SIDE, CHEST), False),  # both sway the same way
    ],
)
def test_alternating(right, left, alternating):
    movement = described(shuttle(*right, seconds=0.3), shuttle(*left, seconds=0.3))
    assert (movement.kind, movement.alternating) == ("repeat", alternating)


@pytest.mark.parametrize("size, depth", [(1.3, "toward"), (0.75, "away"), (1, None)])
def test_depth_shows_in_the_size_of_the_hand(size, depth):
    movement = described(raised(CHEST).move((-0.3, 0.5), size=size))
    assert (movement.kind, movement.depth) == ("line", depth)


def test_a_push_straight_at_the_camera_is_a_line():
    movement = described(raised(CHEST).move(size=1.3))
    assert (movement.kind, movement.depth) == ("line", "toward")


def test_a_traced_shape_is_one_part_and_is_cut_at_its_corners_on_request():
    track = act(lowered(box()))
    stroke = find_signs(track)[0]
    assert describe_movement(track, stroke).parts == ((stroke.start, stroke.end),)
    parts = describe_movement(track, stroke, "compound").parts
    assert (parts[0][0], parts[-1][1]) == (stroke.start, stroke.end)
    assert track.times[[last for _, last in parts[:-1]]] == pytest.approx([1.6, 2.05], abs=0.08)


def test_the_move_between_two_handshapes_belongs_to_neither_part():
    first, second = described(SIGNS["two handshapes"][1]()).parts
    assert second[0] - first[1] == pytest.approx(0.3 * 30, abs=2)


def test_two_hands_that_move_unalike_make_a_compound():
    right = raised(CHEST).move(SIDE).move(CHEST)
    assert described(right, raised(HIGH).wait(0.45).move((0.1, 0.8))).kind == "compound"


def test_contact_where_a_hand_lands_on_the_other():
    track = act(
        lowered(raised((-0.9, 0.3)).move((-0.1, 0.3))), lowered(raised((-0.1, 0.3)).wait(0.45))
    )
    stroke = find_signs(track)[0]
    assert describe_movement(track, stroke).contacts == ((RIGHT, stroke.end),)


def test_contact_where_a_hand_leaves_the_face():
    track = act(lowered(raised(CHIN).move(SIDE)))
    stroke = find_signs(track)[0]
    assert describe_movement(track, stroke).contacts == ((RIGHT, stroke.start),)


def test_no_contact_in_passing_the_face():
    assert described(raised((0.8, -0.4)).move((-0.8, -0.4), 0.8)).contacts == ()


@pytest.mark.parametrize("kind", MOVEMENT_KINDS)
@pytest.mark.parametrize("name", ["line", "hold"])
def test_an_overridden_class_gets_the_fields_it_needs(name, kind):
    movement = described(SIGNS[name][1](), kind=kind)
    assert movement.kind == kind
    assert movement.moving == (() if kind == "hold" else (RIGHT,))
    assert len(movement.parts) == (2 if kind == "compound" else 0)
    assert (movement.local is not None) == (kind == "local")
    assert bool(movement.doubts) == (name == "hold" and kind not in ("hold", "local"))


def test_one_frame_is_a_hold():
    track = act(lowered(box()))
    assert describe_movement(track, manual_stroke(track, 40, 40)).kind == "hold"


def test_an_unknown_class_is_named():
    with pytest.raises(SignSketchError, match="'zigzag' is no movement"):
        described(box(), kind="zigzag")


@pytest.mark.parametrize("lag, kind", [(0, "repeat"), (np.pi / 2, "circle")])
def test_a_circle_seen_edge_on_shows_in_the_elbow(lag, kind):
    script = raised(CHEST).trace(1.6, lambda t: (0.2 * np.cos(4 * np.pi * t) - 0.2, 0, 0, 0, 0))
    track = act(lowered(script))
    t = np.clip((track.times - script.marks["start"] - 0.1) / 1.6, 0, 1)
    track.pose[:, ELBOW[RIGHT], 1] += 0.06 * WIDTH * np.cos(4 * np.pi * t - lag)
    assert describe_movement(track, find_signs(track)[0]).kind == kind


def test_a_wind_up_and_a_rebound_make_no_repeat():
    script = Script((-0.45, 0.3)).move(CHEST, 0.2).move((-0.95, 0.3), 0.3).move((-0.78, 0.3), 0.2)
    track = act(script)
    assert describe_movement(track, manual_stroke(track, 0, len(track) - 1)).kind == "line"


@pytest.mark.parametrize("rate", [15, 30])
def test_the_move_from_a_circle_to_taps_is_in_neither_part(rate):
    script = raised(CHEST).circle(0.15, 2, 1.1).wait(0.05).move((-0.9, -0.3), 0.3)
    to_and_fro(script, {"place": (-0.9, -0.1)}, {"place": (-0.9, -0.3)})
    track = act(lowered(script), rate=rate)
    stroke = find_signs(track)[0]
    parts = [replace(stroke, start=a, end=b) for a, b in describe_movement(track, stroke).parts]
    assert [describe_movement(track, part).kind for part in parts] == ["circle", "repeat"]


def test_hands_that_cross_do_not_touch():
    right, left = (raised(SIDE).move((0.08, 0.3), 0.6) for _ in range(2))
    assert described(right, left).contacts == ()


@pytest.mark.parametrize("size, touches", [(1, True), (1.25, False)])
def test_a_hand_that_comes_nearer_ends_before_the_face(size, touches):
    assert bool(described(raised(SIDE).move(CHIN, size=size)).contacts) == touches


def test_a_hand_that_was_never_seen_gets_no_movement_of_its_own():
    track = act(lowered(raised(CHEST).move(SIDE)), lowered(raised(HIGH).move(LOW)))
    track.hands[:, LEFT], track.hand_seen[:, LEFT] = np.nan, False
    assert describe_movement(track, find_signs(track)[0]).moving == (RIGHT,)


def test_a_hand_that_tips_over_at_the_wrist_bends():
    track = act(Script(CHEST).wait(0.6))
    angle = np.radians(70) * ease(0.6)[::8, 0][: len(track), None]
    flat = track.hands[:, RIGHT, :, :2] @ (1, 1j)
    pivot = flat[:, PALM].mean(axis=1, keepdims=True)
    moved = (flat - pivot) * (np.exp(1j * angle) - 1)
    track.hands[:, RIGHT, :, :2] += np.stack([moved.real, moved.imag], axis=-1)
    movement = describe_movement(track, manual_stroke(track, 0, len(track) - 1))
    assert (movement.kind, movement.local) == ("local", "bend")


def test_a_shape_whose_sides_differ_in_handshape_keeps_its_parts():
    script = raised((-0.2, -0.3)).move((-1, -0.3)).move(seconds=0.1, curl=1).move((-1, 0.6))
    assert len(described(script).parts) == 2


def test_the_move_into_a_held_last_part_belongs_to_neither_part():
    script = raised(CHEST).circle(0.15, 2, 1.1).move((-0.9, -0.3), 0.4, curl=1).wait(0.4)
    track = act(lowered(script))
    stroke = find_signs(track)[0]
    parts = [replace(stroke, start=a, end=b) for a, b in describe_movement(track, stroke).parts]
    assert [describe_movement(track, part).kind for part in parts] == ["circle", "hold"]


def test_a_quick_compound():
    script = raised(BROW).move((-0.6, -0.8), 0.25).move(CHEST, 0.25, curl=1)
    assert described(script.wait(0.1).move((-0.7, 0.3), 0.3)).kind == "compound"


def test_hands_that_open_and_shut_like_jaws_do_not_alternate():
    upper, lower = shuttle((0, -0.1), (0, 0.3)), shuttle((0, 0.9), (0, 0.5))
    movement = described(upper, lower)
    assert (movement.kind, movement.alternating) == ("repeat", False)


def test_a_circle_of_the_arm_outweighs_fingers_that_seem_to_pulse():
    def offsets(t):
        angle = 4 * np.pi * t
        return 0.12 * np.sin(angle), 0.12 - 0.12 * np.cos(angle), np.sin(angle / 2) ** 2, 0, 0

    assert described(raised(CHEST).trace(1.4, offsets)).kind == "circle"


def test_a_still_hand_that_the_tracker_keeps_misreading_is_not_the_one_that_moves():
    track = act(Script((0, 0.75)).trace(0.8, tapping), Script((0, 0.2)).wait(0.8))
    misread = np.arange(len(track)) // 4 % 2 == 1
    wrists = track.hands[misread, LEFT, :1]
    track.hands[misread, LEFT] = wrists + 0.5 * (track.hands[misread, LEFT] - wrists) + (40, 0, 0)
    movement = describe_movement(track, manual_stroke(track, 0, len(track) - 1))
    assert (movement.kind, movement.moving, movement.handshape_changes) == ("repeat", (RIGHT,), ())


def tapping(t):
    return 0, -0.17 * np.sin(1.5 * np.pi * t) ** 2, 0, 0, 0


def reaching(forward, seconds, with_arm):
    """A hand that goes `forward(t)` of a short way toward a far camera, so that it hardly grows."""
    script = Script(CHEST).trace(seconds, lambda t: np.outer((-0.05, 0.06, 0, 0, 0.09), forward(t)))
    track = act(script)
    gone = forward(track.times / seconds)[:, None]
    track.pose[:, ELBOW[RIGHT], :2] += with_arm * WIDTH * gone * (0.08, -0.04)
    return describe_movement(track, manual_stroke(track, 0, len(track) - 1))


@pytest.mark.parametrize("with_arm, depth", [(True, "toward"), (False, None)])
def test_a_slight_growth_is_a_push_if_the_arm_reaches_out(with_arm, depth):
    assert reaching(lambda t: np.sin(np.pi * t / 2) ** 2, 0.6, with_arm).depth == depth


@pytest.mark.parametrize("swings, depth", [(5, "toward"), (4, "away")])
def test_repeated_pushes_run_in_depth(swings, depth):
    movement = reaching(lambda t: np.sin(swings * np.pi * t / 2) ** 2, 1.6, True)
    assert (movement.kind, movement.depth) == ("repeat", depth)


@pytest.mark.parametrize("lag, kind", [(0, "repeat"), (np.pi / 2, "circle")])
def test_a_circle_seen_edge_on_shows_in_the_size_of_a_rigid_hand(lag, kind):
    def offsets(t):
        return 0.25 * np.cos(4 * np.pi * t) - 0.25, 0, 0, 0, 0.03 * np.cos(4 * np.pi * t - lag)

    assert described(raised(CHEST).trace(1.6, offsets), noise=0.0005).kind == kind


def test_a_hand_that_flickers_on_its_way_does_not_wiggle():
    track = act(Script(CHEST).move(SIDE, 1.8))
    misread = np.arange(len(track)) // 4 % 2 == 1
    wrists = track.hands[misread, RIGHT, :1]
    track.hands[misread, RIGHT] = wrists + 0.4 * (track.hands[misread, RIGHT] - wrists)
    movement = describe_movement(track, manual_stroke(track, 0, len(track) - 1))
    assert movement.kind in ("line", "arc") and movement.local is None


def test_lowering_the_forearm_is_no_push():
    track = act(Script(CHEST).move((-0.25, 0.62), size=1.07))
    assert describe_movement(track, manual_stroke(track, 0, len(track) - 1)).depth is None
