from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed, with_glasses, with_hand_at, with_scarf
from signsketch.drawing.body.arms import draw_arm
from signsketch.drawing.body.looks import own_looks, read_looks
from signsketch.drawing.body.neckline import draw_neckline
from signsketch.drawing.body.study import study_of
from signsketch.drawing.body.torso import draw_body
from signsketch.drawing.head.beard import Beard
from signsketch.drawing.head.hair_fit import fit_hair
from signsketch.drawing.head.hair_rays import TOP
from signsketch.drawing.head.whole import draw_head
from signsketch.signing.landmarks import SHOULDER
from signsketch.signing.masks import part_masks
from signsketch.signing.masks_shapes import fill, has_hand
from signsketch.tools.synth.surface import Label

PLAIN = {"hair": "short", "beard": 0, "sleeves": "short", "neckline": "crew", "pattern": "plain"}


def signer(**looks):
    return posed(7, **PLAIN | {"skin_tone": "medium", "clothing": "blue"} | looks)[0]


def looks_of(key):
    return own_looks(key, part_masks(key))


def drawn(key):
    masks = part_masks(key)
    arms = (*draw_arm(key, masks, 0), *draw_arm(key, masks, 1))
    return (*draw_body(key, masks), *draw_head(key, masks), *arms)


def ink(parts):
    return shapely.multilinestrings(
        [shapely.linestrings(line.points) for part in parts for line in part.lines]
    )


def dark(parts, around, radius):
    """The painted area near a point."""
    shapes = [r.shape for part in parts for r in part.regions if r.material == "ink"]
    return shapely.union_all(shapes).intersection(shapely.Point(around[:2]).buffer(radius))


@pytest.mark.parametrize("tone", ["very light", "medium", "very dark"])
def test_beard_and_glasses_are_drawn_only_when_present(tone):
    plain = signer(skin_tone=tone)
    assert looks_of(plain).beard == Beard() and looks_of(plain).glasses is None
    assert looks_of(with_glasses(plain)).glasses
    assert looks_of(signer(skin_tone=tone, beard=0.85, hair_colour=(30, 26, 25))).beard.chin
    assert ink(drawn(with_glasses(plain))).length > ink(drawn(plain)).length + 200


def test_hair_styles_are_told_apart_and_drawn_where_they_are():
    styles = {}
    for style in ("bald", "short", "bob", "long", "bun"):
        key, truth = posed(7, **PLAIN | {"skin_tone": "medium", "clothing": "blue", "hair": style})
        styles[style] = looks_of(key).hair
        parts = draw_head(key, part_masks(key))
        head = shapely.union_all([part.silhouette for part in parts])
        y, x = np.nonzero(truth == Label.HEAD)
        assert shapely.contains_xy(head, x, y).mean() > 0.85
        assert head.area < 1.25 * len(x)
        assert any(part.name == "hair" for part in parts) == (style != "bald")
    assert styles["short"].falls[1].rays == 0 < styles["bob"].falls[1].rays
    assert styles["bob"].falls[1].rays < styles["long"].falls[1].rays
    assert [style for style, hair in styles.items() if hair.bun] == ["bun"]


def test_a_scarf_covers_ears_and_throat():
    key = with_scarf(signer(), (150, 40, 60))
    assert looks_of(key).hair.kind == "scarf"
    scarf, _ = draw_head(key, part_masks(key))
    assert scarf.silhouette.contains(shapely.Point(key.face[152, :2] + np.array([0, 30])))


def test_sleeves_and_necklines_follow_the_clothes():
    short = looks_of(posed(3, **PLAIN)[0])
    long = looks_of(posed(3, **PLAIN | {"sleeves": "long", "neckline": "v"})[0])
    assert max(short.sleeves) < 1 and min(long.sleeves) > 1.4
    assert long.opening.depth > short.opening.depth and long.opening.shape < short.opening.shape
    assert not short.opening.has_collar and not long.opening.has_collar


def test_a_cloth_pattern_adds_no_line():
    plain, striped = ink(drawn(signer())), ink(drawn(signer(pattern="stripes")))
    assert striped.length == pytest.approx(plain.length, rel=0.05)


def test_a_dark_hand_over_the_mouth_is_no_beard_and_leaves_the_face_whole():
    key = signer()
    covered = with_hand_at(key, int(has_hand(key, 1)), key.face[17, :2], (45, 32, 28))
    assert looks_of(covered).beard == Beard()
    face, hidden = (draw_head(k, part_masks(k))[-1].silhouette for k in (key, covered))
    assert face.symmetric_difference(hidden).area < 0.08 * face.area


def test_what_a_hand_hides_is_taken_from_the_other_key_frame():
    key = with_glasses(signer())
    covered = with_hand_at(key, int(has_hand(key, 1)), key.face[6, :2], (200, 150, 115))
    assert looks_of(covered).glasses is None
    assert read_looks([key, covered], [part_masks(key), part_masks(covered)]).glasses


def test_mouth_and_eyes_follow_the_landmarks():
    key = signer()
    shut, gaping = key.face.copy(), key.face.copy()
    for face in (shut, gaping):
        face[[88, 87, 14, 317, 318]] = face[[80, 82, 13, 312, 310]]
    shut[[161, 159, 157, 388, 386, 384]] = shut[[163, 145, 154, 390, 374, 381]]
    gaping[[88, 87, 14, 317, 318, 91, 84, 17, 314, 321], 1] += 18
    shut, gaping = (drawn(replace(key, face=face)) for face in (shut, gaping))
    assert dark(gaping, key.face[14], 25).area > 2 * dark(shut, key.face[14], 25).area
    iris = (key.face[145] + key.face[159]) / 2
    assert dark(gaping, iris, 3).area > 2 * dark(shut, iris, 3).area


def test_without_a_mesh_an_average_face_stands_where_the_face_is():
    key = signer()
    face, guess = (
        draw_head(k, part_masks(k))[-1] for k in (key, replace(key, face=key.face * np.nan))
    )
    assert face.silhouette.intersection(guess.silhouette).area > 0.75 * face.silhouette.area
    assert not dark([guess], key.face[159], 16).is_empty


@pytest.mark.parametrize("sleeves", ["short", "long"])
def test_an_arm_joins_the_shoulder_and_is_open_at_the_wrist(sleeves):
    key = signer(sleeves=sleeves)
    masks, side, unit = part_masks(key), int(has_hand(key, 1)), key.shoulder_width
    upper, fore = draw_arm(key, masks, side)
    top = shapely.Point(key.pose[SHOULDER[side], :2] - (0, 0.1 * unit)).buffer(0.2 * unit)
    assert ink([upper]).intersection(top).distance(ink(draw_body(key, masks))) < 2
    wrist = shapely.Point(key.hands[side, 0, :2])
    ends = [shapely.Point(line.points[end]) for line in fore.lines for end in (0, -1)]
    assert fore.silhouette.contains(wrist)
    assert sum(0.05 * unit < wrist.distance(end) < 0.08 * unit for end in ends) >= 2


def _joints(key, rows, values):
    pose = key.pose.copy()
    pose[rows] = values
    return replace(key, pose=pose, hands=key.hands * np.nan)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "spoil",
    [
        lambda key, rng: replace(key, image=0 * key.image),
        lambda key, rng: replace(key, image=rng.integers(0, 255, key.image.shape, np.uint8)),
        lambda key, rng: replace(key, person=np.full_like(key.person, 255)),
        lambda key, rng: replace(key, bounds=(400, 200, 600, 420)),
        lambda key, rng: replace(key, face=key.face + rng.normal(0, 10, key.face.shape)),
        lambda key, rng: _joints(key, slice(13, None), np.nan),
        lambda key, rng: _joints(key, slice(13, 17), key.pose[[11, 12, 11, 12]]),
    ],
    ids=["black", "noise", "all person", "close-up", "bad mesh", "no arms", "arms end-on"],
)
def test_bad_input_still_gives_a_figure_of_human_size(spoil):
    good = signer()
    parts = drawn(spoil(good, np.random.default_rng(0)))
    assert all(part.silhouette.is_valid for part in parts)
    assert np.isfinite(shapely.get_coordinates(ink(parts))).all()
    assert sum(len(part.lines) for part in parts) < 120
    size, usual = (shapely.union_all([p.silhouette for p in f]).area for f in (parts, drawn(good)))
    assert 0.6 < size / usual < 1.4


def _painted(key, polygon, paint):
    """`paint` gives the new colours from the old ones."""
    inside = fill(key.person.shape, polygon)[..., None]
    return replace(key, image=np.where(inside, paint(key.image), key.image).astype(np.uint8))


def test_shade_on_the_chin_is_no_beard():
    key = signer()
    (x, y), size = key.face[14, :2], np.ptp(key.face[:, 0])
    below = np.array([(-1, 0), (1, 0), (1, 0.7), (-1, 0.7)]) * size + (x, y)
    assert looks_of(_painted(key, below, lambda image: 0.55 * image)).beard == Beard()


def test_a_crease_across_the_nose_is_a_wince_and_not_glasses():
    key = signer()
    size = np.ptp(key.face[:, 0]) / 15
    crease = np.array([(-1, -0.4), (1, -0.4), (1, -0.15), (-1, -0.15)]) * size + key.face[6, :2]
    wincing = _painted(key, crease, lambda image: 0.72 * image)
    assert looks_of(wincing).glasses is None
    creased, plain = (len(draw_head(k, part_masks(k))[-1].lines) for k in (wincing, key))
    assert creased == plain + 5  # two between the brows, one on the nose, one under each eye


def test_a_white_shirt_inside_a_top_gets_its_collar():
    key, truth = posed(3, **PLAIN | {"neckline": "v", "skin_tone": "medium", "clothing": "blue"})
    assert not looks_of(key).opening.layered
    study = study_of(key, part_masks(key))
    neck = draw_neckline(study, looks_of(key).opening).skin.buffer(0.12 * study.seen.unit)
    shirt = fill(truth.shape, shapely.get_coordinates(neck)) & (truth == Label.TORSO)
    layered = replace(key, image=np.where(shirt[..., None], np.uint8(238), key.image))
    assert looks_of(layered).opening.layered
    assert ink(drawn(layered)).length > ink(drawn(key)).length + study.seen.unit


def test_hair_under_a_hand_is_taken_from_the_other_key_frame():
    key = signer(hair="bob")
    hair = looks_of(key).hair
    covered = with_hand_at(key, int(has_hand(key, 1)), key.face[10, :2], (200, 150, 115))
    again = fit_hair(study_of(covered, part_masks(covered)), like=hair)
    assert np.abs(again.inner - hair.inner)[TOP].max() < 0.5


def test_short_hair_with_a_level_hairline_has_no_parting():
    key = signer(hair_colour=(30, 26, 25))
    face = study_of(key, part_masks(key)).face
    cap = face.to_canvas(np.array([(-6, -6), (6, -6), (4, -9), (-4, -9)]))
    assert looks_of(_painted(key, cap, lambda image: 0 * image + 28)).hair.lie == "tufted"


def test_a_half_hidden_head_keeps_the_size_it_has_in_the_clear_key_frame():
    key = signer()
    centre = key.face.mean(axis=0)
    swollen = replace(key, face=centre + 1.2 * (key.face - centre))
    masks = part_masks(key)
    hand = np.zeros_like(masks.person)
    hand[: int(key.face[13, 1])] = True
    covered = replace(masks, hands=(hand & masks.person, masks.hands[1]))
    looks = read_looks([swollen, key], [covered, masks])
    hidden, clear = (draw_head(*pair, looks)[-1] for pair in ((swollen, covered), (key, masks)))
    assert hidden.silhouette.area == pytest.approx(clear.silhouette.area, rel=0.1)
