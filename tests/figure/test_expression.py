from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed
from scipy.spatial.transform import Rotation
from signsketch.drawing.body.looks import own_looks
from signsketch.drawing.body.study import study_of
from signsketch.drawing.figure import Region
from signsketch.drawing.head import whole
from signsketch.drawing.head.face import draw_features
from signsketch.drawing.head.frown import frowns, frowns_deeply, is_lined, is_wrinkled
from signsketch.drawing.head.hair_fit import fit_hair
from signsketch.drawing.head.hair_rays import side_rays
from signsketch.drawing.head.mesh import AVERAGE
from signsketch.drawing.head.seam import seam_sag
from signsketch.signing.masks import part_masks
from signsketch.signing.masks_shapes import fill

LOOKS = {"hair": "short", "beard": 0, "skin_tone": "medium", "pattern": "plain"}


def studied(furrow=0.0, broad=0.13, **looks):
    """`furrow` is the share of light that a crease between the brows takes."""
    key = posed(7, **LOOKS | looks)[0]
    face = study_of(key, part_masks(key)).face
    box = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    patch, crease = (
        fill(key.person.shape, face.to_canvas(face.across(107).mean(axis=0) + box * (wide, 2)))
        for wide in (1.8, broad)
    )
    image = key.image.copy()
    image[patch] = np.median(image[patch], axis=0)
    image[crease] = image[crease] * (1 - furrow)
    key = replace(key, image=image)
    return study_of(key, part_masks(key))


def reshaped(study, landmarks=(), drop=0.0, **face):
    shape = AVERAGE.copy()
    shape[list(landmarks), 1] += drop
    return replace(study, face=replace(study.face, shape=shape, **{"turn": np.eye(3)} | face))


def dip(study, index):
    """How far the right end of the left brow (0) or of the mouth (-1) lies below its middle."""
    marks = draw_features(study, glasses=True, fringe=False, frowning=False)
    shape = [m.shape for m in marks if isinstance(m, Region) and m.material == "ink"][index]
    left, _, right, _ = shape.bounds
    cuts = (shapely.box(x - 0.15, -30, x, 30) for x in (right, (left + right) / 2))
    end, middle = ((shape & cut).centroid.y for cut in cuts)
    return end - middle


def test_a_faint_furrow_is_a_frown_only_beside_a_deep_one():
    smooth, faint, deep = studied(), studied(0.06), studied(0.3)
    assert frowns_deeply([smooth, deep]) and not frowns_deeply([smooth, faint])
    assert frowns(faint, True) and not frowns(faint, False) and not frowns(smooth, True)


def test_brows_scowl_only_in_a_frown():
    plain, frowning = (reshaped(studied(f), (107, 55, 336, 285), 0.7) for f in (0, 0.3))
    assert dip(plain, 0) < 0.5 < 0.8 < dip(frowning, 0)


def test_a_broad_fold_is_a_frown_only_if_it_comes_and_goes_with_the_brows():
    smooth, folded = studied(), studied(0.2, 0.33)
    knitted = reshaped(folded, (107, 55, 336, 285, 159, 386), 0.3)
    assert is_lined([folded, folded]) and not is_lined([folded, smooth])
    assert frowns(knitted, False, lined=False) and not frowns(knitted, False, lined=True)
    assert not frowns(reshaped(folded), False, lined=False)


def test_a_deep_fold_under_low_brows_is_a_frown_even_on_a_lined_face():
    assert frowns(reshaped(studied(0.45, 0.33), (107, 55, 336, 285), 0.3), False, lined=True)


def test_low_brows_over_a_pout_are_angry():
    assert dip(reshaped(studied(0.3), (61, 291, 107, 55, 336, 285), 0.4), 0) > 0.3


def test_eyes_that_are_narrow_or_look_down_are_drawn_open():
    lowered = reshaped(studied(), (159, 386, 161, 388, 157, 384), 0.62)
    marks = draw_features(lowered, glasses=True, fringe=False, frowning=False)
    eyes = [m.shape for m in marks if isinstance(m, Region) and m.material == "white"][:2]
    assert len(eyes) == 2 and all(eye.bounds[3] - eye.bounds[1] > 0.55 for eye in eyes)


def test_a_frown_deepens_a_pout():
    plain, frowning = (reshaped(studied(f), (61, 291), 0.25) for f in (0, 0.3))
    assert dip(frowning, -1) > dip(plain, -1) + 0.3


def test_a_mouth_seen_from_below_does_not_sulk():
    raised = reshaped(studied(), turn=Rotation.from_euler("x", -0.4).as_matrix())
    assert np.diff(raised.face.marks(1, 13, 61)[:, 1]) > 0.3
    assert dip(raised, -1) < 0.12


def test_no_hair_juts_out_beyond_the_far_cheek_of_a_turned_head():
    study = studied(hair="long")
    turned = reshaped(study, turn=Rotation.from_euler("y", -0.55).as_matrix())
    hair = fit_hair(study)
    bushy = replace(hair, outer=hair.outer + 6)
    hidden = replace(turned, seen=replace(study.seen, clear=0 * study.seen.clear))
    far, near = (fit_hair(hidden, bushy).outer[side_rays(side)[6:12]] for side in (1, -1))
    assert turned.face.yaw > 0.5 and far.max() < 10 < near.min()


def test_a_frown_over_a_pout_lifts_the_inner_brows():
    angry, sad = (reshaped(studied(0.3), (61, 291), drop) for drop in (0, 0.3))
    assert dip(sad, 0) < -0.3 and dip(angry, 0) > 0.3


def with_seam(sag, **looks):
    """A mouth of the average mesh, under which the picture has a seam that sags so far."""
    study = reshaped(studied(**looks))
    face, image = study.face, study.key.image.copy()
    box = np.array([(-4, 4.8), (4, 4.8), (4, 9.5), (-4, 9.5)])
    patch = fill(image.shape[:2], face.to_canvas(box))
    image[patch] = np.median(image[patch], axis=0)
    along = np.linspace(-1.1, 1.1, 40)
    seam = np.column_stack([2.5 * along, 6.8 + sag * np.abs(along) ** 2.5])
    half = np.array([0, 0.1])
    dark = fill(image.shape[:2], face.to_canvas(np.vstack([seam - half, seam[::-1] + half])))
    image[dark] = image[dark] * 0.5
    seen = replace(study.seen, clear=np.ones_like(study.seen.clear))
    return replace(study, key=replace(study.key, image=image), seen=seen)


@pytest.mark.parametrize("tone", ["very light", "very dark"])
def test_corners_that_turn_down_in_the_picture_do_so_in_the_drawing(tone):
    level, glum = (with_seam(sag, skin_tone=tone) for sag in (0, 0.6))
    assert seam_sag(level) == pytest.approx(0, abs=0.1)
    assert seam_sag(glum) == pytest.approx(0.6, abs=0.1)
    assert dip(level, -1) < 0 and dip(glum, -1) > 0.2


def test_no_seam_is_read_under_a_hand_or_between_parted_lips():
    glum = with_seam(0.6)
    assert seam_sag(replace(glum, seen=replace(glum.seen, clear=0 * glum.seen.clear))) is None
    assert seam_sag(reshaped(glum, (14,), 0.8)) is None


def test_a_lowered_head_smiles_less_than_its_mesh():
    lowered = reshaped(studied(), turn=Rotation.from_euler("x", 0.4).as_matrix())
    lowered = replace(lowered, seen=replace(lowered.seen, clear=0 * lowered.seen.clear))
    level = reshaped(lowered)
    by_mesh = np.diff(lowered.face.marks(1, 13, 61)[:, 1])[0]
    assert by_mesh < -0.3 and dip(lowered, -1) - dip(level, -1) > 0.75 * by_mesh


def forehead(rise, wrinkled):
    brows = (107, 55, 336, 285)
    study = reshaped(studied(), brows, -rise)
    face, image = study.face, study.key.image.copy()
    box = np.array([(-4, -1), (4, -1), (4, 1), (-4, 1)])
    skin = np.median(image[fill(image.shape[:2], face.to_canvas(box + np.array([0, 3])))], axis=0)
    for high, light in ((2, 1), (0.12, 0.8 if wrinkled else 1)):
        image[fill(image.shape[:2], face.to_canvas(box * (1, high) - (0, 4.8)))] = skin * light
    return replace(study, key=replace(study.key, image=image))


def forehead_lines(study, at_rest, fringe=False):
    marks = draw_features(study, True, fringe, False, wrinkled=is_wrinkled([study, at_rest]))
    return [m for m in marks if not isinstance(m, Region) and m.points[:, 1].max() < -2.5]


def test_only_high_brows_under_wrinkles_that_come_and_go_are_drawn_as_raised():
    raised, smooth, aged = forehead(0.5, True), forehead(0, False), forehead(0, True)
    assert len(forehead_lines(raised, smooth)) == 2
    assert not forehead_lines(aged, smooth) and not forehead_lines(forehead(0.5, False), smooth)
    assert not forehead_lines(raised, aged) and not forehead_lines(raised, smooth, fringe=True)


def test_a_plain_furrow_is_no_frown_on_a_face_that_always_has_it():
    furrowed = reshaped(studied(0.1))
    assert frowns(furrowed, False, lined=False) and not frowns(furrowed, False, lined=True)


@pytest.mark.parametrize(("hairline", "count"), [(-7, 2), (-3.4, 1), (-2.6, 0)])
def test_no_wrinkle_is_drawn_in_the_hair(monkeypatch, hairline, count):
    study = forehead(0.5, True)
    looks = own_looks(study.key, part_masks(study.key))
    skin = shapely.box(-7, hairline, 7, 12)
    monkeypatch.setattr(whole, "face_opening", lambda *_: skin)
    hair = replace(looks.hair, lie="swept")
    lined, plain = (
        sum(len(p.lines) for p in whole.head_parts(study, hair, replace(looks, wrinkled=always)))
        for always in (False, True)
    )
    assert lined - plain == count
