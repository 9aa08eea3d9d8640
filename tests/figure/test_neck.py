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
from signsketch.signing.masks_survey import SCALE, probe, survey

PLAIN = {"hair": "short", "beard": 0, "sleeves": "short", "neckline": "crew", "pattern": "plain"}


@pytest.fixture(scope="module")
def signer():
    key = posed(3, **PLAIN)[0]
    return key, part_masks(key)


def bared(signer, shape, depth=0.18):
    """With a close neckline, from 1, a V, to 2, a U, on plain cloth, and no hand in the way."""
    study = study_of(*signer)
    unit, nape = study.seen.unit, study.fitted.nape
    half = study.fitted.halves[1].neck[-1, 0] - nape[0] + 0.02 * unit
    across = np.linspace(-1, 1, 41)
    edge = np.column_stack(
        [across * half, (1 - abs(across) ** shape) ** (1 / shape) * depth * unit]
    )
    bare = fill(study.seen.skin.shape, (nape + edge) * SCALE)
    bare[: int(nape[1] * SCALE) + 1] = True
    seen = replace(
        study.seen, skin=np.where(bare, *np.float32([1, -1])), clear=np.ones_like(study.seen.clear)
    )
    key = replace(study.key, image=np.full_like(study.key.image, 200))
    return replace(study, seen=seen, key=key)


@pytest.mark.parametrize(
    ("height", "shape", "collar"), [(0.03, 1, False), (0.12, 1, True), (0.12, 2, False)]
)
def test_a_collar_stands_up_beside_the_neck_and_meets_in_a_point(signer, height, shape, collar):
    study = bared(signer, shape)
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
def test_a_placket_under_the_throat_is_a_collar_but_a_striped_cloth_is_not(signer, across, collar):
    plain = bared(signer, 1)
    image, unit = plain.key.image.copy(), plain.seen.unit
    for x in across:
        column = int(plain.fitted.nape[0] + x * unit)
        image[:, column - 2 : column + 2] = 150
    assert not find_opening([plain]).has_collar
    assert find_opening([replace(plain, key=replace(plain.key, image=image))]).has_collar == collar


def test_one_clear_frame_decides_the_neckline_against_several_with_a_hand_on_it(signer):
    clear, misleading = bared(signer, 1, 0.3), bared(signer, 2)
    seen = misleading.seen
    hand = ring(np.add(misleading.fitted.nape, (0, 0.2 * seen.unit)), 0.14 * seen.unit)
    seen = replace(seen, clear=seen.clear * ~fill(seen.clear.shape, hand * SCALE))
    opening = find_opening([*[replace(misleading, seen=seen)] * 3, clear])
    assert opening == find_opening([clear]) and opening.shape < 1.4


def test_a_bare_chest_is_not_taken_for_the_colour_of_the_clothes(signer):
    key, masks = signer
    study = study_of(key, masks)
    unit, nape = study.seen.unit, study.fitted.nape
    scoop = fill(masks.person.shape, nape + ring(np.zeros(2), unit) * (0.26, 0.7)) & ~masks.head
    image = np.where((scoop & masks.person)[..., None], np.uint8(study.seen.skin_colour), key.image)
    seen = survey(replace(key, image=image), masks.person, masks.hands)
    assert probe(seen.skin, nape + np.array([(0, 0.4 * unit)]))[0] > 0.9
