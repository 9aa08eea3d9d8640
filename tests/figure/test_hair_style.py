"""Styles that are told apart by their measures, on heads painted over a synthetic signer."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed
from signsketch.drawing.body.looks import own_looks, read_looks
from signsketch.drawing.body.study import study_of
from signsketch.drawing.head import hair_vote
from signsketch.drawing.head.hair_fit import fit_hair
from signsketch.drawing.head.hair_flow import flowing
from signsketch.drawing.head.hair_kind import Fall
from signsketch.drawing.head.hair_rays import CROWN
from signsketch.drawing.head.hair_strands import strands
from signsketch.drawing.head.hair_tone import FAIR
from signsketch.drawing.head.whole import draw_head
from signsketch.drawing.pen import ellipse
from signsketch.signing.masks import part_masks

DARK, WALL = (30, 26, 25), (170, 200, 220)
LOOKS = {"hair": "bald", "beard": 0, "skin_tone": "medium", "pattern": "plain", "clothing": "blue"}


def bald():
    key = posed(7, **LOOKS)[0]
    return study_of(key, part_masks(key))


def in_head_frame():
    """The x and y of every pixel."""
    return np.moveaxis(bald().face.from_canvas(np.dstack(np.mgrid[:1024, :1024][::-1])), -1, 0)


def painted_key(wide=9.0, down=0.5, slant=0.0, wall=WALL, masked=True, brow=6.8):
    """A dome of hair that reaches so far out and down, over a hairline with that slant."""
    study = bald()
    x, y = in_head_frame()
    dome = (np.hypot(x / wide, np.minimum(y + 1.5, 0) / (brow + 3.8)) < 1) & (y < down)
    face = np.hypot(x / 7, np.minimum(y + 1.5, 0) / (brow + slant * x.clip(-4, 4))) < 1
    hair, body = dome & ~face, posed(7, **LOOKS)[1] > 0
    image = np.where(body[..., None], study.key.image, np.uint8(wall))
    image[hair] = DARK
    person = np.uint8(255) * (body | (dome & masked))
    return replace(study.key, image=image, person=person)


def hair_of(key):
    return fit_hair(study_of(key, part_masks(key)))


def wearing(*measures, **more):
    return hair_of(painted_key(*measures, **more))


def overpainted(key, where, colour):
    image = np.where(where[..., None], colour, key.image).astype(np.uint8)
    return replace(key, image=image, person=np.where(where, np.uint8(255), key.person))


def with_tail(side, colour=(105, 100, 70), bare=True):
    """Hair that tapers as if it were cut, and a patch behind one side of the neck."""
    (x, y), body, key = in_head_frame(), posed(7, **LOOKS)[1] > 0, painted_key(8.4, brow=7.2)
    if bare:
        key = overpainted(
            key, body & (y > 10) & (np.hypot(x / 12, (y - 12) / 7) < 1), bald().seen.skin_colour
        )
    return overpainted(key, ~body & (np.abs(side * x - 5) < 2.5) & (np.abs(y - 12) < 3), colour)


def long_hair(colour):
    """`colour`, a function of x and y, paints hair that hangs onto the shoulders."""
    key = painted_key(11, 22)
    return hair_of(overpainted(key, (key.image == DARK).all(axis=2), colour(*in_head_frame())))


def test_hair_that_tapers_above_the_ears_is_cut_and_hair_that_does_not_is_tied():
    assert not wearing(8.4).tied and wearing(9.9).tied


@pytest.mark.parametrize("side", [-1, 1])
def test_a_slanting_hairline_is_combed_away_from_the_higher_temple(side):
    hair = wearing(8.4, slant=0.3 * side)
    assert hair.lie == "aside" and side * (hair.parting - CROWN) >= 8
    longest = max((s.points for s in strands(hair)), key=lambda points: np.ptp(points[:, 0]))
    assert side * (longest[-1, 0] - longest[0, 0]) < -4


def test_only_a_broad_mass_beside_the_jaw_is_a_bob():
    assert wearing(10.5, 10).falls[1].rays and not wearing(8, 10).falls[1].rays


def test_hair_that_melts_into_the_backdrop_is_found_by_the_ears_that_it_hides():
    assert wearing(10.5, 14, wall=DARK, masked=False).falls[1].rays
    assert not wearing(8.4, wall=DARK, masked=False).falls[1].rays


def test_scant_hair_under_a_receding_hairline_hangs_loose_and_is_no_bob():
    hair = wearing(9.5, 10, brow=9.0)
    assert hair.lie == "swept" and hair.falls[1].loose and wearing(9.5, 10).falls[1].rays


@pytest.mark.parametrize("side", [-1, 1])
def test_a_thin_light_tail_behind_a_bare_neck_shows_that_hair_is_tied(side):
    hair = hair_of(with_tail(side))
    assert hair.tied and hair.falls[side].tail and not hair.falls[-side].tail


def test_neither_a_collar_nor_skin_in_shade_is_a_tail():
    shade = 0.75 * np.array(bald().seen.skin_colour)
    for key in (with_tail(1, bare=False), with_tail(1, shade), with_tail(0)):
        hair = hair_of(key)
        assert not (hair.tied or hair.falls[1].tail)


def test_hair_that_turns_out_to_be_cut_is_drawn_with_no_tail():
    key = with_tail(1)
    masks = part_masks(key)
    looks = own_looks(key, masks)
    cut = replace(looks, hair=replace(looks.hair, tied=False))
    assert len(draw_head(key, masks, cut)) == len(draw_head(key, masks, looks)) - 1


@pytest.mark.parametrize(("wide", "loose"), [(0.2, False), (0.9, True)])
def test_dark_sides_of_the_neck_are_loose_hair_only_if_they_stand_out_from_the_jaw(wide, loose):
    (x, y), face = in_head_frame(), bald().face
    lobes = face.across(132)
    beside = np.abs(x - lobes[:, 0].mean()) < np.ptp(lobes[:, 0]) / 2 + wide
    beside &= (np.abs(x) > 4) & (np.abs(y - lobes[:, 1].mean() - 2) < 3)
    beside &= ~shapely.contains_xy(shapely.Polygon(face.outline), x, y)
    fall = hair_of(overpainted(painted_key(8.4), beside, DARK)).falls[1]
    assert fall.nape > 4 and fall.loose == loose


@pytest.mark.parametrize(("slant", "swing", "wave"), [(0.7, 0, 0), (0, 1.2, 1)])
def test_long_hair_that_winds_is_wavy_and_hair_that_only_fans_out_is_not(slant, swing, wave):
    def streaks(x, y):
        phase = np.abs(x) - slant * y + swing * np.sin(y)
        return (1.5 + 0.7 * np.sin(5 * phase))[..., None] * DARK

    assert long_hair(streaks).wave == wave


def test_fair_lengths_outweigh_brown_roots_but_not_black_hair():
    brown, black = (
        long_hair(lambda x, y, top=top: np.where(y[..., None] < 3, top, (205, 185, 140))).tone
        for top in ((80, 65, 45), DARK)
    )
    assert brown > 0.9 and black < FAIR


def test_one_frame_that_misreads_the_hair_is_outvoted(monkeypatch):
    short = fit_hair(bald())
    long = replace(short, falls=dict.fromkeys((-1, 1), Fall(30)))
    found = iter([replace(long, tone=0.9), replace(short, tone=0.2), replace(short, tone=0.3)])
    monkeypatch.setattr(hair_vote, "fit_hair", lambda _: next(found))
    hair = hair_vote.agreed_hair([bald()] * 3)
    assert hair.falls == short.falls and hair.tone == 0.3


def test_of_two_frames_that_agree_the_one_that_lost_no_hair_counts(monkeypatch):
    whole = fit_hair(bald())
    dented = replace(whole, outer=whole.outer - 2 * (np.arange(len(whole.outer)) > CROWN))
    found = iter([dented, whole])
    monkeypatch.setattr(hair_vote, "fit_hair", lambda _: next(found))
    assert hair_vote.agreed_hair([bald()] * 2).outer is whole.outer


def test_strands_follow_their_guides_and_stop_at_a_parting():
    guides = [ellipse(np.zeros(2), np.array([r, 0]), np.array([0, r]), 0, 180) for r in (5, 8)]
    shape = shapely.Point(0, 0).buffer(9) - shapely.Point(0, 0).buffer(4) & shapely.box(-9, 0, 9, 9)
    parting = np.array([(0.0, 4), (0, 9)])
    filling = flowing(shape, guides, [parting], 0.6)
    drawn = shapely.MultiLineString(filling)
    assert drawn.is_simple and not drawn.intersects(shapely.LineString(parting))
    assert drawn.length * 0.6 > 0.75 * shape.area
    assert max(np.ptp(np.linalg.norm(strand, axis=1)) for strand in filling) < 0.6


@pytest.mark.parametrize(("painted", "outvoted"), [("left hand", True), ("head", False)])
def test_no_frame_outvotes_a_head_that_the_user_has_painted(painted, outvoted):
    key, usual = painted_key(9.9), painted_key(8.4)
    masks = replace(part_masks(key), corrected=frozenset({painted}))
    hair = read_looks([key], [masks], [usual, usual]).hair
    assert np.array_equal(hair.outer, fit_hair(study_of(key, masks)).outer) != outvoted
