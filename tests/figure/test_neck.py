from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed
from signsketch.drawing.body.looks import own_looks
from signsketch.drawing.body.neckline import Opening, find_opening
from signsketch.drawing.body.study import study_of
from signsketch.drawing.body.torso import draw_body
from signsketch.drawing.curves import resample
from signsketch.signing.masks import part_masks
from signsketch.signing.masks_shapes import fill, ring
from signsketch.signing.masks_survey import SCALE

PLAIN = {"hair": "short", "beard": 0, "sleeves": "short", "neckline": "crew", "pattern": "plain"}


@pytest.fixture(scope="module")
def signer():
    key = posed(3, **PLAIN)[0]
    return key, part_masks(key)


@pytest.mark.parametrize(("height", "collar"), [(0.03, False), (0.12, True)])
def test_only_cloth_that_stands_up_beside_the_neck_is_a_collar(signer, height, collar):
    study = study_of(*signer)
    seen = study.seen
    top = 0.075 - height  # the shoulder slopes down by this much from the neck
    corners = np.array([(-0.1, 0.16), (-0.045, top), (0.04, top), (0.05, 0.16)])
    stands = (h.neck[-1] + corners * (s, 1) * seen.unit for s, h in study.trunk.halves.items())
    cloth = fill(seen.skin.shape, *(stand * SCALE for stand in stands))
    seen = replace(
        seen, skin=np.where(cloth, -1, seen.skin), depth=np.where(cloth, 0.02, seen.depth)
    )
    assert find_opening([replace(study, seen=seen)]).has_collar == collar


def test_the_neck_runs_into_the_shoulder_in_a_curve(signer):
    for half in study_of(*signer).trunk.halves.values():
        steps = np.diff(resample(np.vstack([half.neck, half.shoulder]), 2), axis=0)
        assert np.abs(np.diff(np.unwrap(np.arctan2(*steps.T)))).max() < np.radians(12)


def test_neck_collar_and_shoulder_are_one_line(signer):
    looks = replace(own_looks(*signer), opening=Opening(-0.035, 0.2, 1.5, 0))
    lines = [shapely.LineString(line.points) for line in draw_body(*signer, looks)[0].lines]
    for half in study_of(*signer).trunk.halves.values():
        ends = shapely.points([half.neck[0], half.shoulder[-1]])
        assert any(shapely.dwithin(line, ends, 1).all() for line in lines)


@pytest.mark.parametrize(("across", "collar"), [((0,), True), ((-0.15, 0, 0.15), False)])
def test_a_button_under_the_throat_is_a_collar_but_a_spotted_cloth_is_not(signer, across, collar):
    study = study_of(*signer)
    unit, nape = study.seen.unit, study.fitted.nape
    half = abs(study.fitted.halves[1].neck[-1, 0] - nape[0]) + 0.02 * unit
    close = fill(study.seen.skin.shape, (nape + ring(np.zeros(2), 1) * (half, 0.15 * unit)) * SCALE)
    close[: int(nape[1] * SCALE)] = True
    seen = replace(
        study.seen,
        skin=np.where(close, np.float32(1), np.float32(-1)),
        clear=np.ones_like(study.seen.clear),
    )
    image = np.full_like(study.key.image, 200)
    plain = replace(study, seen=seen, key=replace(study.key, image=image.copy()))
    for x in across:
        image[fill(image.shape[:2], ring(nape + np.array([x, 0.3]) * unit, 0.013 * unit))] = 90
    assert not find_opening([plain]).has_collar
    assert find_opening([replace(plain, key=replace(plain.key, image=image))]).has_collar == collar
