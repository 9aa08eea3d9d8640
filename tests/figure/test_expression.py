from dataclasses import replace

import numpy as np
import shapely
from posed_signers import posed
from scipy.spatial.transform import Rotation
from signsketch.drawing.body.study import study_of
from signsketch.drawing.figure import Region
from signsketch.drawing.head.face import draw_features
from signsketch.drawing.head.frown import frowns, frowns_deeply, is_lined
from signsketch.drawing.head.hair_fit import fit_hair
from signsketch.drawing.head.hair_rays import side_rays
from signsketch.drawing.head.mesh import AVERAGE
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
