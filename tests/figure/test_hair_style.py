"""Styles that are told apart by their measures, on heads painted over a synthetic signer."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed
from signsketch.drawing.body.looks import read_looks
from signsketch.drawing.body.study import study_of
from signsketch.drawing.head import hair_vote
from signsketch.drawing.head.hair_fit import fit_hair
from signsketch.drawing.head.hair_flow import flowing
from signsketch.drawing.head.hair_kind import Fall
from signsketch.drawing.head.hair_rays import CROWN
from signsketch.drawing.head.hair_strands import strands
from signsketch.drawing.pen import ellipse
from signsketch.signing.masks import part_masks

DARK, WALL = (30, 26, 25), (170, 200, 220)
LOOKS = {"hair": "bald", "beard": 0, "skin_tone": "medium", "pattern": "plain", "clothing": "blue"}


def bald():
    key = posed(7, **LOOKS)[0]
    return study_of(key, part_masks(key))


def painted_key(wide=9.0, down=0.5, slant=0.0, wall=WALL, masked=True, brow=6.8):
    """A dome of hair that reaches so far out and down, over a hairline with that slant."""
    study = bald()
    x, y = np.moveaxis(study.face.from_canvas(np.dstack(np.mgrid[:1024, :1024][::-1])), -1, 0)
    dome = (np.hypot(x / wide, np.minimum(y + 1.5, 0) / (brow + 3.8)) < 1) & (y < down)
    face = np.hypot(x / 7, np.minimum(y + 1.5, 0) / (brow + slant * x.clip(-4, 4))) < 1
    hair, body = dome & ~face, posed(7, **LOOKS)[1] > 0
    image = np.where(body[..., None], study.key.image, np.uint8(wall))
    image[hair] = DARK
    person = np.uint8(255) * (body | (dome & masked))
    return replace(study.key, image=image, person=person)


def wearing(*measures, **more):
    key = painted_key(*measures, **more)
    return fit_hair(study_of(key, part_masks(key)))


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
