from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import shapely
from posed_signers import posed, with_glasses, with_scarf
from scipy.spatial.transform import Rotation
from signsketch.drawing.body.looks import own_looks
from signsketch.drawing.body.study import study_of
from signsketch.drawing.head.face import draw_ear, draw_features
from signsketch.drawing.head.glasses import Glasses, draw_glasses
from signsketch.drawing.head.hair import draw_hair, face_opening
from signsketch.drawing.head.hair_back import gathered, knot_of
from signsketch.drawing.head.hair_kind import Fall
from signsketch.drawing.head.hair_rays import CROWN
from signsketch.drawing.head.hair_strands import strands
from signsketch.drawing.head.turned import turned_head
from signsketch.drawing.head.whole import head_parts
from signsketch.drawing.pen import area
from signsketch.signing.masks import part_masks
from signsketch.signing.masks_shapes import fill
from signsketch.tools.synth.clip import SyntheticClip
from signsketch.tools.synth.gesture import random_gesture
from signsketch.tools.synth.scene import random_scene
from signsketch.tools.synth.signer import random_signer

LOOKS = {"hair_colour": (30, 26, 25), "beard": 0, "skin_tone": "medium", "pattern": "plain"}
TURN = np.radians(28)
WAYS = pytest.mark.parametrize("way", [-1, 1])


def head_of(key):
    masks = part_masks(key)
    study, looks = study_of(key, masks), own_looks(key, masks)
    return study, looks.hair_on(study), looks


@cache
def head(hair="short", **looks):
    return head_of(posed(7, hair=hair, **LOOKS | looks)[0])


def inks(study):
    """Two brows, two eyes and the mouth."""
    marks = draw_features(study, glasses=False, fringe=False, frowning=False)
    return [mark.shape for mark in marks if getattr(mark, "material", "") == "ink"]


def silhouette(parts):
    return shapely.union_all([part.silhouette for part in parts])


@WAYS
def test_the_nose_goes_that_way_and_the_skull_stays_on_the_neck(way):
    study, hair, looks = head()
    turned = turned_head(study, hair, way * TURN)
    before, after = (s.face.to_canvas(s.face.marks(1, 4))[0, 0] for s in (study, turned[0]))
    assert 4 < way * (after - before) / study.face.centimetre < 7
    front, side = (silhouette(head_parts(*pair, looks)) for pair in ((study, hair), turned))
    assert (front & side).area > 0.85 * (front | side).area


def test_no_turn_changes_nothing():
    study, hair, looks = head()
    front, same = (head_parts(*p, looks) for p in ((study, hair), turned_head(study, hair, 0)))
    assert (silhouette(front) ^ silhouette(same)).area < 0.002 * silhouette(front).area


def test_a_turn_adds_to_the_signers_own_up_to_a_limit():
    study, hair, _ = head()
    own, little, far = (np.arcsin(turned_head(study, hair, a)[0].face.yaw) for a in (0, 0.3, 1.5))
    assert little - own == pytest.approx(0.3, abs=0.01) and 0.5 < far < 0.6


@pytest.mark.parametrize("style", ["bald", "short", "bob"])
@WAYS
def test_the_outline_is_that_of_a_head_filmed_from_the_side(style, way):
    """Measured from between the eyes, at the level of the brows."""
    study, hair, looks = head(style)
    scene = random_scene(7, size=(512, 512))
    scene = replace(scene, yaw=scene.yaw - way * np.degrees(TURN))
    clip = SyntheticClip(random_signer(7, hair=style, **LOOKS), random_gesture(7, "line"), scene)
    index = clip.truth["end_frame"]
    x, y = clip.landmarks(index, as_tracked=True).face[[105, 334], :2].mean(axis=0)
    columns = np.flatnonzero(clip.picture(index).parts[round(y)])
    true = (columns[[0, -1]] - x) * study.key.detail / study.face.centimetre
    turned = turned_head(study, hair, way * TURN)
    x, y = turned[0].face.to_canvas(turned[0].face.across(105)).mean(axis=0)
    row = silhouette(head_parts(*turned, looks)) & shapely.box(0, y, 1024, y + 1)
    drawn = (np.array(row.bounds[::2]) - x) / study.face.centimetre
    assert np.abs(drawn - true).max() < 1.5


def test_the_expression_is_read_where_the_face_was_filmed():
    study, hair, _ = head()
    turned, _ = turned_head(study, hair, TURN)
    moved = replace(turned, face=replace(turned.face, origin=turned.face.origin + 300))
    assert all(a.equals(b) for a, b in zip(inks(turned), inks(moved), strict=True))
    for front, side in zip(inks(study)[:2], inks(turned)[:2], strict=True):
        thick = [brow.area / brow.length for brow in (front, side)]
        assert thick[1] == pytest.approx(thick[0], rel=0.12)


@WAYS
def test_a_glance_stays_a_glance(way):
    study, hair, _ = head()
    box = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])

    def irises(glance):
        image = study.key.image.copy()
        for side in (-1, 1):
            eye = study.face.marks(side, 33, 133).mean(axis=0)
            for offset, size, light in ((0, (2.2, 0.8), 230), (glance, (0.45, 0.8), 20)):
                corners = study.face.to_canvas(eye + np.array([offset, 0]) + box * size)
                image[fill(image.shape[:2], corners)] = light
        turned, _ = turned_head(replace(study, key=replace(study.key, image=image)), hair, TURN)
        return np.mean([eye.centroid.x for eye in inks(turned)[2:4]])

    assert way * (irises(0.6 * way) - irises(0)) > 0.15


@WAYS
def test_the_parting_goes_with_the_face_and_more_hair_shows_on_the_near_side(way):
    study, hair, _ = head("long")
    turned, moved = turned_head(study, hair, way * TURN)
    ray = np.array(hair.parting)
    before, after = (
        h.at(ray, 0) - s.face.marks(1, 10)[0] for s, h in ((study, hair), (turned, moved))
    )
    assert abs(after[0] - before[0]) < 1.2
    near, far = CROWN - 24 * way, CROWN + 24 * way
    assert (
        moved.depths[near] > hair.depths[near] + 1.5 and 0.3 < moved.depths[far] < hair.depths[far]
    )
    before, after = (
        sum(way * s.points[:, 0].mean() < -2 for s in strands(h)) for h in (hair, moved)
    )
    assert after > before + 2


@WAYS
def test_the_far_ear_hides_and_the_near_one_lies_on_the_hair(way):
    study, hair, looks = head()
    turned, moved = turned_head(study, hair, way * TURN)
    face, ear = (part for part in head_parts(turned, moved, looks) if part.name == "face")
    assert way * (face.silhouette.centroid.x - ear.silhouette.centroid.x) > 0
    shape = draw_ear(turned.face, -way)[0]
    assert (shape & draw_hair(turned, moved)[0]).area > 0.7 * shape.area


@WAYS
def test_a_bob_hangs_over_the_near_cheek(way):
    study, hair, _ = head("bob")
    turned, moved = turned_head(study, hair, way * TURN)
    cheek = area(turned.face.drawn_outline) & shapely.box(-20, 2, 20, 6)
    covered = cheek - face_opening(turned, moved).buffer(0.1)
    assert covered.area > 1 and way * covered.centroid.x < -5
    assert draw_hair(turned, moved)[0].buffer(0.1).contains(covered)


@WAYS
def test_a_tail_and_a_bun_come_out_on_the_near_side(way):
    study, hair, _ = head()
    tied = replace(hair, bun=CROWN, falls={-1: Fall(), 1: Fall(tail=True)})
    _, moved = turned_head(study, tied, way * TURN)
    assert moved.falls[-way].tail and not moved.falls[way].tail and way * (moved.bun - CROWN) < 0


def drawn_back(**looks):
    """Hair as for a bun, with the bun out of sight, and as deep over the ears as on top."""
    key = posed(7, hair="bun", **LOOKS | looks)[0]
    face = study_of(key, part_masks(key)).face
    x, y = np.moveaxis(face.from_canvas(np.dstack(np.mgrid[:1024, :1024][::-1])), -1, 0)
    dome, above = np.hypot(x / 9.6, (y + 1.5) / 10.2), y < 0.5
    image = np.where((above & (dome >= 1))[..., None], key.image[5, 5], key.image)
    hair = (
        above & (dome < 1) & (np.hypot(x / 6.8, (y + 1.5) / 7.4) > 1 - 0.02 * np.abs(x) * (y < -4))
    )
    image[hair] = 30, 26, 25
    person = np.where(above, np.uint8(255) * (dome < 1), key.person)
    return head_of(replace(key, image=image, person=person))


def test_hair_that_is_drawn_back_is_tied_unless_there_is_a_beard():
    assert drawn_back()[1].tied and not drawn_back(beard=0.85)[1].tied
    assert not any(head(style)[1].tied for style in ("bald", "cropped", "short", "bob", "bun"))


@WAYS
def test_tied_hair_runs_back_to_a_knot_that_only_the_turned_view_shows(way):
    study, hair, looks = drawn_back()
    turned, moved = turned_head(study, hair, way * TURN)
    knot, mass, *rest = (part.silhouette for part in head_parts(turned, moved, looks))
    filmed_so = replace(turned, face=replace(turned.face, turned_from=None))
    assert len(head_parts(filmed_so, moved, looks)) == 1 + len(rest)
    x, y = turned.face.from_canvas(np.array(knot.centroid.coords[0]))
    assert way * x < -8 and 1 < y < 8 and 0.3 < (knot - mass).area / knot.area < 0.9
    for strand in gathered(turned, moved, -way):
        assert np.linalg.norm(strand[-1] - knot_of(turned, moved, -way)) < 3


@WAYS
def test_a_lopsided_face_seen_from_below_turns_without_a_jutting_chin(way):
    study, hair, _ = head()
    shape = study.face.shape.copy()
    shape[:, 0] += 0.1 * way * np.clip(shape[:, 1] - 4, 0, None)
    face = replace(study.face, shape=shape, turn=Rotation.from_euler("x", -0.25).as_matrix())
    turned = turned_head(replace(study, face=face), hair, way * TURN)[0].face
    bridge, chin = turned.marks(1, 6, 152)
    assert way * (bridge[0] - chin[0]) > 1 and abs(turned.turn[1, 2]) < 0.12


@WAYS
def test_the_nose_hides_the_far_lens(way):
    face = turned_head(*head()[:2], way * TURN)[0].face
    nose = area(face.marks(way, 174, 4, 49)) | shapely.LineString(face.marks(way, 174, 4))
    lines = draw_glasses(face, Glasses((2.5, 2.8, 2.6), 0, 0.7))
    assert not any(nose.intersects(shapely.LineString(line.points)) for line in lines)
    assert sum(np.allclose(line.points[0], line.points[-1]) for line in lines) == 1


def _kinds():
    key = posed(7, hair="short", **LOOKS | {"beard": 0.85})[0]
    yield head_of(with_glasses(key))
    yield head_of(with_scarf(posed(7, hair="short", **LOOKS)[0], (150, 40, 60)))
    yield head_of(replace(key, face=np.full_like(key.face, np.nan)))
    study, hair, looks = head()
    for change in (
        {"kind": "balding"},
        {"lie": "fringe"},
        {"lie": "fringe", "tied": True},
        {"kind": "waves", "falls": dict.fromkeys((-1, 1), Fall(17))},
        {"kind": "curls", "falls": dict.fromkeys((-1, 1), Fall(mop=16))},
        {"lie": "swept", "falls": dict.fromkeys((-1, 1), Fall(nape=4.4, loose=True))},
    ):
        yield study, replace(hair, **change), looks
    study, hair, looks = head("long")
    yield study, replace(hair, falls=dict.fromkeys((-1, 1), Fall(40, False, 20))), looks


@WAYS
def test_every_kind_of_head_turns_in_one_piece(way):
    for study, hair, looks in _kinds():
        parts = head_parts(*turned_head(study, hair, way * TURN), looks)
        assert all(np.isfinite(line.points).all() for part in parts for line in part.lines)
        front, side = silhouette(head_parts(study, hair, looks)), silhouette(parts).buffer(1)
        assert side.geom_type == "Polygon" and 0.85 < side.area / front.area < 1.2
