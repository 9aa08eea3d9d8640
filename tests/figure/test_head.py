from dataclasses import replace

import numpy as np
import pytest
import shapely
from posed_signers import posed
from scipy.signal import find_peaks
from signsketch.drawing.body.looks import own_looks, read_looks
from signsketch.drawing.body.study import study_of
from signsketch.drawing.figure import Line, Region
from signsketch.drawing.head.beard import Beard, draw_moustache, find_beard
from signsketch.drawing.head.face import draw_features
from signsketch.drawing.head.fringe import trimmed
from signsketch.drawing.head.glasses import find_glasses
from signsketch.drawing.head.hair import draw_hair, draw_nape, face_opening
from signsketch.drawing.head.hair_fit import fit_hair
from signsketch.drawing.head.hair_grain import sweep, waviness
from signsketch.drawing.head.hair_kind import HAIRLESS, Fall, hair_kind
from signsketch.drawing.head.hair_locks import between, cuts, pointed
from signsketch.drawing.head.hair_rays import TOP, Rays, span
from signsketch.drawing.head.hair_strands import flows, hairline, strands
from signsketch.drawing.head.mesh import AVERAGE
from signsketch.drawing.head.mouth import draw_mouth
from signsketch.drawing.head.whole import draw_head
from signsketch.drawing.pen import area, rim
from signsketch.signing.masks import part_masks

DARK = (30, 26, 25)
LOOKS = {"hair": "short", "hair_colour": DARK, "beard": 0, "skin_tone": "medium"}
PATCH = np.array([(-4, -5), (4, -5), (4, 3), (-4, 3)], float)


def studied(**looks):
    key = posed(7, **LOOKS | {"pattern": "plain", "clothing": "blue"} | looks)[0]
    return study_of(key, part_masks(key))


def painted(study, where, colour):
    """`where` and `colour` are functions of x and y in the head's frame; a colour may be plain."""
    pixels = np.dstack(np.meshgrid(*[np.arange(1024) + 0.5] * 2))
    x, y = np.moveaxis(study.face.from_canvas(pixels), -1, 0)
    paint = colour(x, y)[..., None] if callable(colour) else np.array(colour)
    image = np.where(where(x, y)[..., None], paint, study.key.image).astype(np.uint8)
    return replace(study, key=replace(study.key, image=image))


def streaked(phase):
    return painted(studied(), lambda x, y: y < 9, lambda x, y: 70 + 30 * np.sin(5 * phase(x, y)))


def average(study, landmarks=(), drop=0.0):
    shape = AVERAGE.copy()
    shape[list(landmarks), 1] += drop
    return replace(study, face=replace(study.face, shape=shape, turn=np.eye(3)))


def regions(marks, material):
    return [m.shape for m in marks if isinstance(m, Region) and m.material == material]


def test_streaks_give_the_side_to_which_hair_is_swept():
    right, left, down, level = (
        sweep(streaked(lambda x, y, a=a, b=b: a * x + b * y), PATCH)
        for a, b in ((1, -0.6), (1, 0.6), (1, 0), (0, 1))
    )
    assert right > 0.8 and left < -0.8 and max(abs(down), abs(level)) < 0.15


def test_winding_streaks_are_waves():
    straight, winding = streaked(lambda x, y: x), streaked(lambda x, y: x + 1.2 * np.sin(y))
    assert waviness(straight, [PATCH]) < 0.05 and waviness(winding, [PATCH]) > 0.27


def test_locks_end_in_one_point_each():
    left, right = (np.linspace((x, 0), (x, 10), 20) for x in (0, 8))
    ends = pointed(between(left, right), cuts(4), np.full(5, 0.7), 0.5)
    tips = ends[find_peaks(ends[:, 1])[0]]
    assert tips[:, 1] == pytest.approx([10] * 4) and ends[:, 1].min() == pytest.approx(7)
    assert (np.diff(ends[:, 0]) >= 0).all()


@pytest.mark.parametrize("side", [-1, 1])
def test_a_fringe_has_pointed_locks_that_follow_its_sweep_and_spare_the_eyes(side):
    study = studied(hair="bob")
    hair = replace(fit_hair(study), lie="fringe", sweep=side)
    skin = face_opening(study, hair)
    assert skin.contains(shapely.multipoints(study.face.across(33, 159, 133)))
    edge = rim(skin, 0.05)
    brow = edge[(edge[:, 1] < 0) & (np.abs(edge[:, 0]) < 5.5)]
    assert len(find_peaks(brow[:, 1], prominence=0.5)[0]) >= 2
    over = [s.points for s in strands(hair) if np.abs(s.points[-1, 0]) < 3]
    assert over and all(side * (points[-1, 0] - points[-3, 0]) > 0 for points in over)


def test_a_fringe_is_trimmed_only_as_far_as_it_hides_the_brows():
    study = studied(hair="bob")
    hair, features = (
        replace(fit_hair(study), lie="fringe"),
        draw_features(study, False, True, False),
    )
    brows = shapely.union_all(regions(features, "ink")[:2]) & shapely.box(-4, -9, 4, 0)
    low, high = (replace(hair, inner=Rays(study).brows + above) for above in (-0.6, 2))
    assert not face_opening(study, low).contains(brows)
    assert face_opening(study, trimmed(study, low, features)).contains(brows.buffer(0.1))
    assert np.array_equal(trimmed(study, high, features).inner, high.inner)


def test_a_level_fringe_is_cut_blunt_and_a_slanting_one_falls_in_long_locks():
    hair, ears = replace(fit_hair(studied(hair="bob")), lie="fringe"), np.array([(-7.0, 1), (7, 1)])
    level = (hair.inner + hair.inner[::-1]) / 2

    def deepest_notch(slant):
        inner = level + slant * np.clip((np.arange(len(level)) - len(level) // 2) / 11, -1, 1)
        line = hairline(replace(hair, inner=inner), ears)
        return find_peaks(line[np.abs(line[:, 0]) < 4, 1], prominence=0.05)[1]["prominences"].max()

    assert deepest_notch(0) < 0.7 * deepest_notch(0.6)


@pytest.mark.parametrize("seed", [101, 102])
def test_a_low_bun_is_found(seed):
    key = posed(seed, hair="bun", beard=0, gender="feminine")[0]
    assert own_looks(key, part_masks(key)).hair.bun


def test_a_moustache_takes_the_place_of_the_upper_lip():
    study = average(studied())
    bare, hairy = (draw_mouth(study, False, moustache) for moustache in (False, True))
    highest = [min(m.points[:, 1].min() for m in ms if isinstance(m, Line)) for ms in (bare, hairy)]
    assert highest[0] < AVERAGE[13, 1] < highest[1]


@pytest.mark.parametrize("moustache", [False, True])
def test_a_grey_edge_to_the_chin_is_a_beard_only_under_a_moustache(moustache):
    study = painted(average(studied()), lambda x, y: y > 0, (200, 150, 115))
    study = painted(study, lambda x, y: y > 11.1, (120, 105, 95))
    if moustache:
        study = painted(study, lambda x, y: np.abs(y - 5.5) < 0.7, DARK)
    beard = find_beard([study])
    assert beard.moustache == beard.chin == moustache and not beard.full


@pytest.mark.parametrize(("colour", "solid"), [(DARK, True), ((175, 175, 175), False)])
def test_a_beard_is_inked_as_the_hair_is_and_spares_the_mouth(colour, solid):
    key = studied(beard=0.85, hair_colour=colour).key
    *_, face, beard = draw_head(key, part_masks(key))
    inked = sum(shape.area for shape in regions(beard.regions, "ink")) / beard.silhouette.area
    assert (face.name, beard.name) == ("face", "hair") and (inked > 0.8 if solid else inked == 0)
    assert not beard.silhouette.intersects(shapely.multipoints(key.face[[61, 14, 291], :2]))
    assert sum(line.detail == 0 for line in beard.lines) > 8


def test_only_a_dense_moustache_is_solid():
    face = average(studied()).face
    dense, sparse = (draw_moustache(face, Beard(True, dense=dense)) for dense in (True, False))
    assert len(dense) == len(regions(dense, "ink")) == 1 and not regions(sparse, "ink")
    assert all(abs(m.points[-1, 0]) > abs(m.points[0, 0]) for m in sparse if isinstance(m, Line))


def test_faint_rims_are_glasses_only_with_arms():
    def worn(reach):
        def light(x, y):
            rims = np.abs(np.hypot(np.abs(x) - 3.3, y - 0.3) - 2.2) < 0.12
            level = np.abs(y + 0.3) < 0.12
            arms = level & (np.abs(x) > 5.4) & (np.abs(x) < reach)
            return 170 - 9 * rims - 14 * (level & (np.abs(x) < 1)) - 50 * arms

        return find_glasses([painted(average(studied()), lambda x, y: np.abs(y) < 5, light)])

    assert worn(8) and not worn(0)


def test_brushed_hair_has_no_parting():
    hair = replace(fit_hair(studied()), kind="hair", lie="swept", sweep=1.0)
    top = [s.points for s in strands(hair) if np.abs(s.points[0, 0]) < 3]
    assert len(top) > 2 and all(points[-1, 0] > points[0, 0] for points in top)


def test_wavy_hair_is_drawn_winding():
    study = studied(hair="long")
    hair = fit_hair(study)
    assert hair.wave == 0
    straight, wavy = (draw_hair(study, replace(hair, wave=wave))[0] for wave in (0, 1))
    assert wavy.symmetric_difference(straight).area > 3
    assert wavy.area == pytest.approx(straight.area, rel=0.05)


def test_dark_hair_under_the_ears_is_drawn_behind_the_jaw():
    study = studied()
    lobes = study.face.across(132)
    face = area(study.face.outline)

    def nape(x, y):
        beside = (x > lobes[0, 0] - 0.3) & (x < lobes[1, 0] + 0.3) & (np.abs(x) > 4.5)
        return (
            beside & (np.abs(y - lobes[:, 1].mean() - 1.2) < 1.6) & ~shapely.contains_xy(face, x, y)
        )

    key = painted(study, nape, DARK).key
    key = replace(key, person=np.where((key.image == DARK).all(axis=2), np.uint8(255), key.person))
    shorn = painted(
        study, lambda x, y: (np.abs(x) > 4.5) & (np.abs(y - 6.5) < 3.5), study.seen.skin_colour
    )
    assert not any(fall.nape for fall in fit_hair(shorn).falls.values())
    assert all(fall.nape for fall in own_looks(key, part_masks(key)).hair.falls.values())

    def parted(key):
        masks = part_masks(key)
        looks = own_looks(key, masks)
        return draw_head(key, masks, replace(looks, hair=replace(looks.hair, lie="parted")))

    heads = (parted(k) for k in (shorn.key, key))
    bare, tied = (shapely.union_all([part.silhouette for part in head]).area for head in heads)
    assert tied > bare + 2 * study.face.centimetre**2


def test_the_jaw_is_tapered_but_the_chin_stays_where_signs_touch_it():
    face = studied().face
    found, drawn = area(face.outline), area(face.drawn_outline)
    assert 0.93 < drawn.area / found.area < 0.99
    assert drawn.bounds[3] == pytest.approx(found.bounds[3])


@pytest.mark.parametrize(("teeth", "white"), [(0, (0, 0)), (0.6, (0.1, 0.4)), (1.6, (0.5, 1))])
def test_teeth_fill_as_much_of_the_mouth_as_in_the_picture(teeth, white):
    study = average(studied(), (88, 87, 14, 317, 318, 91, 84, 17, 314, 321), 1.6)
    study = painted(study, lambda x, y: (np.abs(x) < 2.4) & (np.abs(y - 7.6) < 1.4), (110, 35, 40))
    study = painted(
        study, lambda x, y: (np.abs(x) < 2) & (y > 6.8) & (y < 6.8 + teeth), (215, 210, 195)
    )
    marks = draw_mouth(study, frown=False)
    light, dark = (sum(s.area for s in regions(marks, kind)) for kind in ("white", "ink"))
    assert white[0] <= light / (light + dark) <= white[1]
    if teeth > 1:  # one line between the rows, one under the lip, and no single teeth
        spans = [np.ptp(mark.points, axis=0) for mark in marks if isinstance(mark, Line)]
        assert len(spans) == 2 and all(wide > 3 * high for wide, high in spans)


def test_an_open_mouth_under_a_finger_is_drawn_closed():
    study = average(studied(), (88, 87, 14, 317, 318, 91, 84, 17, 314, 321), 1.2)
    study = painted(study, lambda x, y: np.abs(y - 7.4) < 1.1, (40, 15, 15))
    covered = replace(study, seen=replace(study.seen, clear=0 * study.seen.clear))
    free, hidden = (regions(draw_mouth(s, frown=False), "ink")[0] for s in (study, covered))
    assert hidden.area < 0.5 * free.area


def test_short_hair_has_no_fringe():
    hair = replace(fit_hair(studied()), kind="hair", lie="tufted")
    line = hairline(hair, np.array([(-7.0, 1), (7, 1)]))
    assert len(find_peaks(line[:, 1], prominence=0.2)[0]) == 0


@pytest.mark.parametrize(("depth", "stippled"), [(3, True), (5, False)])
def test_only_a_shallow_band_of_cropped_hair_is_stippled(depth, stippled):
    hair = fit_hair(studied())
    hair = replace(hair, kind="cropped", lie="tufted", outer=hair.inner + depth)
    assert (max(np.ptp(line.points, axis=0).max() for line in strands(hair)) < 1) == stippled


@pytest.mark.parametrize(("rays", "kept"), [(17, 0), (26, 26)])
def test_curls_that_end_above_the_jaw_are_not_a_bob(rays, kept):
    study = studied()
    like = replace(fit_hair(study), kind="curls", falls=dict.fromkeys((-1, 1), Fall(rays)))
    assert fit_hair(study, like).falls[1].rays == kept


def iris_offset(study):
    marks = draw_features(study, glasses=True, fringe=False, frowning=False)
    whites, irises = regions(marks, "white")[:2], regions(marks, "ink")[2:4]
    return np.mean([(w & i).centroid.x - w.centroid.x for w, i in zip(whites, irises, strict=True)])


def test_the_eyes_follow_a_glance_but_not_shade_from_one_side():
    def eyes(glance, shade):
        def light(x, y):
            iris = np.abs(np.abs(x - glance) - 3.15) < 0.55
            return np.where(iris, 70, 210) * np.exp(-shade * (x % 6.3) / 3)

        return painted(average(studied()), lambda x, y: np.abs(y) < 1, light)

    ahead = iris_offset(eyes(0, 0))
    assert iris_offset(eyes(0.6, 0)) > ahead + 0.3
    assert iris_offset(eyes(0, 0.9)) == pytest.approx(ahead)


def test_curls_to_the_jaw_cover_the_ears():
    study = studied(hair="bob")
    curls = replace(fit_hair(study), kind="curls")
    short, mop = (
        fit_hair(study, replace(curls, falls=dict.fromkeys((-1, 1), Fall(rays))))
        for rays in (0, 17)
    )
    lobes = shapely.multipoints(study.face.across(132) + np.outer((-0.8, 0.8), (1, 0)))
    assert draw_hair(study, mop)[0].contains(lobes) and not mop.falls[1].ear
    assert not draw_hair(study, short)[0].intersects(lobes)


def test_a_squint_is_drawn_no_wider_than_it_is_and_does_not_glance(monkeypatch):
    monkeypatch.setattr("signsketch.drawing.head.face.frowns", lambda *_: True)
    study = average(studied(), (159, 386, 161, 388, 157, 384), 0.38)
    study = painted(study, lambda x, y: np.abs(y) < 1, lambda x, y: 200 - 130 * (x % 6.3 > 3.3))
    eye = regions(draw_features(study, glasses=True, fringe=False, frowning=False), "white")[0]
    assert eye.bounds[3] - eye.bounds[1] < 1.1 * np.ptp(study.face.marks(1, 159, 145)[:, 1])
    assert abs(iris_offset(study)) < 0.15


def test_bared_teeth_have_an_upper_lip_that_is_one_stroke_with_the_mouth():
    study = average(studied(), (88, 87, 14, 317, 318, 91, 84, 17, 314, 321), 1.6)
    study = painted(study, lambda x, y: np.abs(y - 7.6) < 1.4, (110, 35, 40))
    study = painted(study, lambda x, y: np.abs(y - 7.6) < 0.8, (215, 210, 195))
    marks = draw_mouth(study, frown=False)
    (mouth,), (teeth,) = regions(marks, "ink"), regions(marks, "white")
    above, below = teeth.bounds[1] - mouth.bounds[1], mouth.bounds[3] - teeth.bounds[3]
    assert mouth.geom_type == "Polygon" and above > below + 0.15
    assert all(m.points[:, 1].min() > teeth.bounds[1] for m in marks if isinstance(m, Line))


def test_ears_that_show_among_curls_are_drawn():
    study = studied(hair="bob")
    curls = replace(fit_hair(study), kind="curls", falls=dict.fromkeys((-1, 1), Fall(17)))
    bared = painted(
        study, lambda x, y: (np.abs(np.abs(x) - 8) < 1.5) & (np.abs(y - 3) < 2.5), (190, 140, 105)
    )
    assert fit_hair(bared, curls).falls[1].ear


def test_loose_hair_hangs_further_from_the_neck_than_a_trimmed_nape():
    study = studied()
    hair = replace(fit_hair(study), lie="swept")
    trimmed, loose = (
        draw_nape(study, replace(hair, falls=dict.fromkeys((-1, 1), fall)), 1)[0]
        for fall in (Fall(nape=4.4), Fall(nape=4.4, loose=True))
    )
    beside_jaw = shapely.Point(study.face.marks(1, 132)[0] + (0.8, 2.5))
    assert loose.contains(beside_jaw) and not trimmed.contains(beside_jaw)


@pytest.mark.parametrize(
    ("wider", "parted", "bared"), [(1.25, 0.3, True), (1, 0.3, False), (1.25, 0, False)]
)
def test_lips_that_are_stretched_and_parted_bare_the_teeth_even_in_shade(wider, parted, bared):
    study = average(studied(), (88, 87, 14, 317, 318), parted)
    study.face.shape[[61, 291, 78, 308], 0] *= wider
    study = painted(study, lambda x, y: np.abs(y - 7) < 1, (60, 35, 35))
    assert bool(regions(draw_mouth(study, frown=False), "white")) == bared


@pytest.mark.parametrize(("colour", "teeth"), [((205, 140, 120), True), ((40, 15, 15), False)])
def test_only_a_mouth_that_is_dark_inside_is_a_black_hole(colour, teeth):
    study = average(studied(), (88, 87, 14, 317, 318, 91, 84, 17, 314, 321), 1.0)
    study = painted(study, lambda x, y: np.abs(y - 7.3) < 1.1, colour)
    assert bool(regions(draw_mouth(study, frown=False), "white")) == teeth


@pytest.mark.parametrize(("until", "teeth"), [(7.6, True), (9.0, False)])
def test_a_dim_band_between_two_shadows_is_teeth_but_a_light_lower_lip_is_not(until, teeth):
    study = average(studied(), (88, 87, 14, 317, 318, 91, 84, 17, 314, 321), 1.0)
    study = painted(study, lambda x, y: np.abs(y - 7.3) < 1.1, (70, 25, 25))
    study = painted(study, lambda x, y: (y > 7.2) & (y < until), (135, 115, 110))
    assert bool(regions(draw_mouth(study, frown=False), "white")) == teeth


def test_a_burnt_out_chin_is_no_grey_beard():
    study = painted(average(studied()), lambda x, y: y > 0, (240, 190, 170))
    grey, burnt = (painted(study, lambda x, y: y > 5, (light,) * 3) for light in (190, 252))
    assert find_beard([grey]).chin and find_beard([burnt]) == Beard()


@pytest.mark.parametrize(("lower", "bend"), [(0.0, 1), (-0.35, -1)])
def test_lowered_lids_hang_and_eyes_screwed_shut_arch(lower, bend):
    study = average(studied(), (145, 374), lower)
    study.face.shape[[159, 386], 1] = study.face.shape[145, 1] - 0.1
    marks = draw_features(study, glasses=True, fringe=False, frowning=False)
    for side, lid in zip((-1, 1), regions(marks, "ink")[2:4], strict=True):
        corners = study.face.marks(side, 33, 133).mean(axis=0)
        assert lid.area < 1 and bend * (lid.centroid.y - corners[1]) > 0.1


def test_one_brow_that_shows_under_a_slanting_fringe_sets_both():
    def level(brow):
        def light(x, y):
            return np.where((np.abs(y - brow) < 0.25) | (y < -3.2) | (x > 0), 50, 190)

        study = painted(average(studied()), lambda x, y: y < -0.4, light)
        brows = regions(draw_features(study, False, True, False), "ink")[:2]
        return np.array([brow.centroid.y for brow in brows])

    assert (level(-1.4) > level(-2.1) + 0.4).all()


def test_a_ragged_bob_is_loose_waves_and_not_tight_curls():
    study = studied(hair="bob")
    rays, hair = Rays(study), fit_hair(study)
    radius, plain = rays.edge
    rays.edge = radius + 0.5 * np.sin(np.arange(len(radius))), plain
    cover = span(hair.inner + 0.5, hair.outer - 0.5)
    loose, tight = (
        hair_kind(study, rays, cover, hair.inner, rays.skull + bulk, hair.falls)
        for bulk in (2.4, 4)
    )
    assert (loose, tight) == ("waves", "curls")


def test_hair_that_melts_into_the_backdrop_keeps_a_plain_outline():
    study = studied(hair="bun")
    assert fit_hair(study).bun
    image = np.where(part_masks(study.key).person[..., None], study.key.image, np.uint8(DARK))
    key = replace(study.key, image=image)
    hair = fit_hair(dark := study_of(key, part_masks(key)))
    assert hair.kind not in HAIRLESS and not (hair.bun or hair.tied)
    assert (hair.outer - Rays(dark).skull)[TOP][5:-5].min() > 0.6


def test_a_hidden_chin_is_taken_from_the_clearest_frame():
    study = average(studied())
    trust = np.ones((len(AVERAGE), 1))
    long = replace(average(study, (152, 10), 1.0).face, trust=trust.copy())
    trust[152] = 0
    looks = replace(read_looks([study.key], [part_masks(study.key)]), face=long)
    face = looks.with_head(replace(study, face=replace(study.face, trust=trust))).face
    assert (face.shape - AVERAGE)[[152, 10], 1] == pytest.approx((1, 0))


@pytest.mark.parametrize("depth", [0.5, 8])
def test_cropped_hair_keeps_its_strokes_when_it_is_measured_anew(depth):
    study = studied()
    hair = fit_hair(study)
    hair = replace(hair, kind="cropped", lie="tufted", outer=hair.inner + depth)
    assert flows(fit_hair(study, like=hair)) == flows(hair) == (depth > 4)
