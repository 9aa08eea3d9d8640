"""The whole turned figure, from synthetic clips that are tracked."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from signsketch.drawing.body.arms_facing import SHORTEST
from signsketch.drawing.body.arms_rest import is_far
from signsketch.drawing.body.study import study_of
from signsketch.drawing.body.turned import turned_limb
from signsketch.drawing.illustrate import Options, choose_sign, illustrate_sign
from signsketch.drawing.ink import draw_figure
from signsketch.drawing.poses import hand_area
from signsketch.drawing.style import Style
from signsketch.drawing.view.choice import viewed
from signsketch.drawing.view.hands import facing, pointing
from signsketch.signing.landmarks import LEFT, RIGHT
from signsketch.signing.masks import part_masks
from signsketch.signing.tracker import track_clip
from signsketch.tools.synth.clip import SyntheticClip
from signsketch.tools.synth.gesture import Gesture, Posture
from signsketch.tools.synth.scene import Scene
from signsketch.tools.synth.signer import random_signer


@pytest.fixture(scope="module")
def palm_up(models):
    postures = tuple(Posture("5", (1.3, height, 3.4), "up", "forward") for height in (4.3, 3.2))
    clip = SyntheticClip(random_signer(3), Gesture("line", postures), Scene((448, 448)), rate=12)
    return choose_sign(clip, track_clip(clip))


def named(figure, name):
    return [part for part in figure.parts if part.name == name]


def test_a_palm_up_hand_is_drawn_from_the_side_by_default(palm_up):
    page = illustrate_sign(palm_up)
    hand = page.drawing.sign.end.drawn_hand(RIGHT)
    assert page.record["view"] == "left" and any("turned" in doubt for doubt in page.doubts)
    assert pointing(hand)[0] < -0.6 and facing(hand, RIGHT)[1] < -0.7
    (body,), (drawn,) = (named(page.drawing.figures[-1], name) for name in ("body", "right hand"))
    assert not drawn.silhouette.intersects(body.silhouette)
    assert illustrate_sign(palm_up, Options(view="front")).record["view"] == "front"


@pytest.mark.parametrize(("view", "far"), [("left", RIGHT), ("right", LEFT)])
def test_the_far_upper_arm_is_behind_the_chest_and_the_near_one_before_it(palm_up, view, far):
    key = viewed(palm_up, view).end
    figure = draw_figure(key)
    chest = named(figure, "body")[0].silhouette.buffer(-0.04 * key.body_size)
    for side, name in ((LEFT, "left arm"), (RIGHT, "right arm")):
        lines = [shapely.LineString(line.points) for line in named(figure, name)[0].lines]
        assert any(line.intersects(chest) for line in lines) == (side != far)


@pytest.mark.parametrize("view", ["left", "right"])
def test_the_arm_joins_its_hand_and_bends_the_natural_way(palm_up, view):
    for key in viewed(palm_up, view).keys:
        masks = part_masks(key.filmed)
        shoulder, elbow, wrist = study_of(key, masks).limbs[RIGHT].joints / key.body_size
        assert all(SHORTEST < np.linalg.norm(elbow - joint) < 1 for joint in (shoulder, wrist))
        (across, down), (aside, below) = wrist - shoulder, elbow - shoulder
        assert (across * below - down * aside) * np.sign(key.turn.angle) > 0
        figure = draw_figure(key, masks)
        assert named(figure, "right arm")[1].silhouette.intersects(
            named(figure, "right hand")[0].silhouette
        )


def test_a_turned_hand_has_the_colour_that_it_was_filmed_in(palm_up):
    figures = (draw_figure(viewed(palm_up, view).end) for view in ("front", "left"))
    front, turned = (named(figure, "right hand")[0].regions[0].colour for figure in figures)
    assert front == turned


@pytest.mark.parametrize("view", ["left", "right"])
@pytest.mark.parametrize("lost", ["nothing", "hands", "face"])
def test_any_sign_can_be_turned_on_request(sample_sign, view, lost):
    gone = {} if lost == "nothing" else {lost: getattr(sample_sign.end, lost) * np.nan}
    gone |= {"solid": {}, "restored": {}, "shapes": {}} if lost == "hands" else {}
    sign = replace(sample_sign, keys=tuple(replace(key, **gone) for key in sample_sign.keys))
    page = illustrate_sign(sign, Options(view=view, style=Style(fills=True), insets="both"))
    assert page.record["view"] == view and page.record["marks"]["marks"]
    assert "nan" not in page.svg() and (page.image(256) < 128).mean() > 0.01


def test_a_far_elbow_stands_clear_of_the_chest_even_with_its_hand_near(palm_up):
    key = viewed(palm_up, "left").end
    masks = part_masks(key.filmed)
    filmed, trunk = study_of(key.filmed, masks).limbs[RIGHT], study_of(key, masks).trunk
    nearer = key.drawn_hand(RIGHT) + np.array([0.5 * key.body_size, 0, 0])
    limb = turned_limb(replace(key, restored={RIGHT: nearer}), RIGHT, filmed, trunk, key.body_size)
    assert is_far(key, limb)
    assert trunk.shape.distance(shapely.Point(limb.joints[1])) > 0.9 * limb.radii[1]


def test_a_far_elbow_does_not_stand_on_the_other_hand(palm_up):
    key = viewed(palm_up, "left").end
    masks = part_masks(key.filmed)
    filmed, trunk = study_of(key.filmed, masks).limbs[RIGHT], study_of(key, masks).trunk
    alone = turned_limb(key, RIGHT, filmed, trunk, key.body_size)
    hands, hand = key.hands.copy(), key.drawn_hand(RIGHT)
    hands[LEFT] = hand - hand.mean(axis=0) + (*(alone.joints[1] + (0, alone.radii[1])), 0)
    key = replace(key, hands=hands)
    limb = turned_limb(key, RIGHT, filmed, trunk, key.body_size)
    gaps = [hand_area(key, LEFT).distance(shapely.Point(one.joints[1])) for one in (alone, limb)]
    assert gaps[0] < limb.radii[1] < gaps[1]
