from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely
from posed_signers import posed, with_scarf
from signsketch.drawing.body.looks import own_looks
from signsketch.drawing.compose import compose
from signsketch.drawing.figure import Line, Part, Region
from signsketch.drawing.head.hair_tone import FAIR, hatched, toned
from signsketch.drawing.head.whole import draw_head
from signsketch.drawing.overlay import Placed
from signsketch.drawing.scene import Scene
from signsketch.drawing.style import Style
from signsketch.drawing.svg import to_pixels
from signsketch.signing.masks import part_masks

BLACK, BLOND, GREY = (30, 26, 25), (200, 165, 105), (170, 170, 170)
LOOKS = {"hair": "bob", "beard": 0, "pattern": "plain", "clothing": "blue"}


def signer(colour, skin="medium"):
    return posed(7, **LOOKS, hair_colour=colour, skin_tone=skin)[0]


def solid_share(key):
    hair = [part for part in draw_head(key, part_masks(key)) if part.name == "hair"]
    inked = sum(r.shape.area for part in hair for r in part.regions if r.material == "ink")
    return inked / sum(part.silhouette.area for part in hair)


@pytest.mark.parametrize("skin", ["very light", "medium", "very dark"])
def test_only_dark_hair_is_solid_on_any_skin(skin):
    assert 0.8 < solid_share(signer(BLACK, skin)) < 0.99
    assert solid_share(signer(BLOND, skin)) == solid_share(signer(GREY, skin)) == 0


@pytest.mark.parametrize(("gain", "haze"), [(0.55, 0), (0.8, 45)])
@pytest.mark.parametrize("colour", [BLACK, BLOND])
def test_dim_or_faded_video_keeps_the_tone(colour, gain, haze):
    key = signer(colour)
    key = replace(key, image=(gain * key.image + haze).astype(np.uint8))
    assert (own_looks(key, part_masks(key)).hair.tone > FAIR) == (colour == BLOND)


@pytest.mark.parametrize(("gain", "haze"), [(0.5, 0), (0.6, 55)])
def test_the_tone_of_brown_hair_hardly_follows_the_exposure(gain, haze):
    key = signer((105, 68, 35), "light")
    changed = replace(key, image=(gain * key.image + haze).astype(np.uint8))
    before, after = (own_looks(k, part_masks(k)).hair.tone for k in (key, changed))
    assert after == pytest.approx(before, abs=0.12)


def test_brown_hair_is_drawn_in_line_and_black_hair_under_a_brown_haze_solid():
    assert solid_share(signer((105, 68, 35), "very light")) == 0
    key = signer(BLACK)
    assert solid_share(replace(key, image=(0.7 * key.image + (70, 55, 30)).astype(np.uint8))) > 0.8


def test_red_hair_is_not_taken_for_faded_black_where_nothing_else_is_dark():
    assert solid_share(posed(34)[0]) == 0


def test_a_dark_scarf_is_not_inked_as_hair():
    assert solid_share(with_scarf(signer(BLACK), (25, 25, 60))) == 0


def test_streaks_keep_apart_and_are_broader_in_brown_hair():
    shape = shapely.box(0, 0, 10, 10)
    strands = [Line(np.linspace((x, 1), (x, 9), 9)) for x in (2, 2.5, 6)]
    black, brown = (toned(shape, strands, tone) for tone in (0.2, FAIR))
    assert len(black.interiors) == 2 and brown.area < black.area - 1


def test_the_darker_hair_in_line_is_the_closer_its_strands_run_and_none_cross():
    shape = shapely.box(0, 0, 10, 10)
    strands = [Line(np.linspace((x, 1), (x, 9), 9), 0.42, detail=1) for x in (1, 3.5, 6, 8.5)]
    brown, fair, blond = (hatched(shape, strands, tone) for tone in (0.55, 0.8, 1.0))
    assert len(brown) > len(fair) > len(blond) == 4
    drawn = shapely.MultiLineString([line.points for line in brown])
    assert (
        shape.contains(drawn) and min(a.distance(b) for a, b in combinations(drawn.geoms, 2)) > 0.29
    )


HEAD = shapely.box(300, 300, 700, 700)
STRAND = Line(np.array([(320.0, 320), (680, 320)]), 0.42, detail=1)
HAIR = Placed(Part("hair", HEAD, (STRAND,), (Region(HEAD, "ink"),)))


def darkness(*stack, **style):
    scene = Scene(1024, 1024, tuple(compose(stack, Style(**style), 1)))
    return 1 - to_pixels(scene, 1024).mean(axis=2) / 255


@pytest.mark.parametrize("light", [False, True])
def test_solid_hair_meets_a_bold_hand_but_leaves_a_rim_round_a_start_hand(light):
    row = darkness(HAIR, Placed(Part("left hand", shapely.box(450, 450, 550, 550), ()), light))[500]
    assert row[452:548].max() < 0.05 and row[310:440].min() > 0.95
    assert row[446:450].max() < 0.05 if light else row[440:450].min() > 0.95


def test_no_hair_shows_through_a_ring_of_fingers():
    ring = shapely.Point(500, 500).buffer(70) - shapely.Point(500, 500).buffer(35)
    assert darkness(HAIR, Placed(Part("left hand", ring, ())))[480:520, 480:520].max() == 0


@pytest.mark.parametrize(
    ("style", "solid", "strand"),
    [({}, True, True), ({"fills": True}, False, True), ({"detail": 0}, False, False)],
)
def test_fills_and_the_least_detail_leave_hair_open(style, solid, strand):
    picture = darkness(HAIR, **style)
    assert (picture[500, 500] > 0.9, picture[318:322, 500].max() > 0.5) == (solid, strand)
