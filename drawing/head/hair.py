"""The outlines of hair, of a head scarf and of the face within them, in the head's frame."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ..body.study import Study
from ..curves import perpendicular, resample, spread, through, unit
from ..figure import Line
from ..pen import area, bowed, eased, ellipse, kept, rim, rounded, within, wrapped
from .hair_back import (
    back_of_head,
    back_strands,
    gathered,
    hangs_loose,
    knot_of,
    loose_ends,
    on_neck,
    over_neck,
)
from .hair_fit import Hair
from .hair_kind import HAIRLESS
from .hair_locks import between, cuts, fall, pointed, uneven
from .hair_rays import CROWN, DIRECTIONS, FAN, SIDE, STEP, side_rays
from .hair_strands import (
    brushed_to,
    hairline,
    has_temples,
    is_cut_short,
    lock_edges,
    strands,
    waved,
)
from .hair_tone import FAIR

_COILS = ((2.4, 0, 75), (2.2, 105, 180), (0.9, 0, 60), (0.7, 125, 180))


def face_opening(study: Study, hair: Hair) -> BaseGeometry:
    """The face's skin: its outline below the temples, the hairline or the bare skull above."""
    face = study.face
    ears = _before_ears(study, hair)
    level = ears[0, 1]
    whole = area(face.drawn_outline)
    jaw = whole.intersection(shapely.box(-30, level, 30, 30))
    fan = np.arange(SIDE + 2, SIDE + FAN - 2)
    if hair.kind in HAIRLESS:
        dome = hair.at(fan[5:-5], 1.0)
        if face.shows_side(-face.far):
            dome = np.vstack([dome, back_of_head(study, hair, -face.far)])
        skull = shapely.multipoints(np.vstack([dome, face.drawn_outline])).convex_hull
        return area(eased(rim(skull, STEP), 5)) if skull.area else skull
    skin = jaw.union(area(hairline(hair, ears + np.array([0, 0.03]), face.aside * face.far)))
    if not hair.falls[-face.far].ear:
        skin = skin.difference(over_neck(study, hair, ears))
    if has_temples(hair):
        skin = skin.union(wrapped(face.across(33, 123)).buffer(0.45).intersection(whole))
        skin = skin if hair.lie == "fringe" else rounded(skin, 0, 1.7)
    else:
        skin = skin.union(wrapped(face.across(70, 33, 123)).buffer(0.45).intersection(whole))
        skin = rounded(skin, 3, 4.5) if hair.kind == "scarf" else _eased_sides(skin, level)
    if abs(face.yaw) > 0.5:  # the nose stands out past the far cheek
        nose = area(face.marks(1, 6, 4, 1, 2, 129)).buffer(0.35)
        skin = skin.union(rounded(skin.union(nose), 0.5).intersection(nose.buffer(1)))
    return skin


def _before_ears(study: Study, hair: Hair) -> np.ndarray:
    """(2, 2): where the hairline meets the face's outline, or ends on the near cheek."""
    bared = hair.tied and hair.lie != "fringe"
    level = hair.origins[SIDE, 1] + (1.9 if bared else 3.6 if has_temples(hair) else 2.8)
    face = study.face
    ears = face.edges(level)
    drawn_back = hair.tied or (hair.lie == "parted" and hair.falls[-face.far].ear)  # no sideburn
    ears[int(face.far < 0), 0] += (0.45 if drawn_back else 1.1) * face.aside * face.far
    return ears


def _eased_sides(skin: BaseGeometry, level: float) -> BaseGeometry:
    """Smooth where hairline and cheek meet, and leave the tufts above as they are."""
    left, _, right, _ = skin.bounds
    lower = shapely.box(-30, level - 5.5, 30, 30) - shapely.box(left + 2.2, -30, right - 2.2, level)
    return rounded(skin, 2.5, 2.5).intersection(lower).union(skin.difference(lower.buffer(-0.1)))


def draw_hair(study: Study, hair: Hair) -> tuple[BaseGeometry, list[Line]]:
    """The mass of hair that lies behind the face, and in front of the body."""
    body = shapely.transform(study.trunk.shape, study.face.from_canvas)
    over, near = over_neck(study, hair, _before_ears(study, hair)), -study.face.far
    body = body.difference(over)
    outline, splits = _outline(study, hair)
    locks = shapely.union_all([_lock(hair, s) for s, f in hair.falls.items() if f.lock])
    curves = strands(hair)
    if hair.tied:
        curves += [Line(c, 0.42, detail=1) for s in (-1, 1) for c in gathered(study, hair, s)]
    elif study.face.shows_side(near) and not hair.falls[near].rays and hair.kind != "curls":
        curves += [Line(curve, 0.42, detail=1) for curve in back_strands(study, hair, near)]
        if hangs_loose(hair, near):
            locks = loose_ends(study, hair, near)
    mass = area(outline)
    for side in (side for side in (-1, 1) if hangs_loose(hair, side) and not study.face.aside):
        ends, on_ends = draw_nape(study, hair, side)
        mass, curves = mass | ends.buffer(0.02), curves + [line for line in on_ends if line.detail]
    shape = mass.difference(body).union(locks)
    behind = body.buffer(0.03).difference(locks.union(over).buffer(0.05))
    lines = []
    for piece in shapely.get_parts(shape):
        if piece.area > 1:
            points = sharp_rim(piece)
            lines += kept(points, ~within(behind, points), 0.8, 0.8)
    inside = shape.buffer(-0.25)
    for split in splits:
        lines += kept(split, ~within(body, split) & ~within(locks, split), 0.6, 0.42, 1)
    for strand in curves:
        points = resample(strand.points, STEP)
        lines += kept(points, within(inside, points), 0.5, strand.weight, strand.detail)
    return shape, lines


def sharp_rim(shape: BaseGeometry) -> np.ndarray:
    """The outline of the shape's largest piece, densely sampled, with its corners exactly."""
    largest = max(shapely.get_parts(shape), key=lambda piece: piece.area)
    return shapely.get_coordinates(largest.exterior.segmentize(STEP))


def _outline(study: Study, hair: Hair) -> tuple[np.ndarray, list[np.ndarray]]:
    """From the left ends over the crown to the right ones; and the splits between the ends."""
    left, right = (_lower_edge(study, hair, side) for side in (-1, 1))
    top = hair.at(np.arange(SIDE + 1, SIDE + FAN - 1), 1.0)
    outline = eased(resample(np.vstack([left[::-1], top, right]), STEP), 4)
    if not hair.falls[1].rays:
        if hair.kind == "curls":
            return _curled(outline), []
        if is_cut_short(hair) or (hair.lie == "swept" and hair.kind == "hair"):
            depth = 0.14 if hair.kind == "cropped" else 0.45 if is_cut_short(hair) else 0.28
            return _bristled(outline, depth, brushed_to(hair)), []
        return outline, []
    outline = outline[18:-18]
    ahead = unit(outline[[0, -1]] - outline[[5, -6]]) * (0.6, 1)
    if hair.kind in ("waves", "curls"):
        outline = _waved(outline)
    (left, one), (right, other) = (
        _ends(hair, side, outline[end], ahead[end]) for side, end in ((-1, 0), (1, -1))
    )
    outline = np.vstack([left[:0:-1], outline, right[1:]])
    return waved(hair, outline), [waved(hair, split) for split in one + other]


def draw_nape(study: Study, hair: Hair, side: int) -> tuple[BaseGeometry, list[Line]]:
    """Hair that curves from behind the ear in to the neck."""
    body = shapely.transform(study.trunk.shape, study.face.from_canvas)
    lobe = study.face.marks(side, 132)[0]
    neck = study.face.from_canvas(study.trunk.halves[side].neck)
    if hangs_loose(hair, side):
        return _to_collar(lobe, side, np.clip(neck[-1, 1] - lobe[1] - 2.2, 3.4, 5.2), body)
    drop = float(np.clip(hair.falls[side].nape, 3.8, 4.4))
    foot = on_neck(study, side, lobe[1] + drop)
    bulge = 1.2 if hair.tone > FAIR else 0.85  # any fuller, it would be a bob

    def strand(inset: float) -> np.ndarray:
        start = lobe + np.array([side * (0.6 + 0.5 * bulge - inset), -2.5])
        pull = lobe + np.array([side * (bulge + 0.2 - 1.3 * inset), 0.68 * drop])
        return bowed(start, pull, foot - (0.3 * side, 0.9 * inset), 50)

    edge, inner = strand(0), strand(0.75)
    shape = area(np.vstack([edge, strand(3)[::-1]])).difference(body)
    if shape.difference(area(study.face.drawn_outline)).buffer(-0.38).is_empty:
        return shapely.Polygon(), []  # it would only thicken the jaw
    lines = kept(edge, ~within(body, edge), 1, 0.8)
    if hair.tone > FAIR:  # a streak would split so little dark hair into two straps
        lines += kept(inner, ~within(body, inner), 1, 0.42, 1)
    return shape, lines


def _to_collar(
    lobe: np.ndarray, side: int, drop: float, body: BaseGeometry
) -> tuple[BaseGeometry, list[Line]]:
    """Loose hair that follows the neck and flicks out in points; a full curve would be a bob."""
    places = np.array([(1.2, -8.5), (2.5, -4), (1.8, 0), (1.1, 0.6 * drop), (1.3, drop)])
    outer = spread(lobe + through(places * (side, 1)), 24)
    inner = lobe + bowed(*np.array([(-3, -7), (-3, 0), (-3.4, drop + 0.4)]) * (side, 1))
    shape = area(fall(inner, outer, (0.9, 0.86, 0.82, 0.84))).difference(body)
    if shape.is_empty:
        return shape, []
    edge, sheet = sharp_rim(shape), between(inner, outer)
    lines = kept(edge, ~within(body.buffer(0.03), edge), 1, 0.7)
    for split, first, last in ((cuts(3)[2], 0.6, 0.91), (0.85, 0.3, 0.84), (0.55, 0.6, 0.88)):
        strand = sheet(split, np.linspace(first, last, 30))
        lines += kept(strand, ~within(body, strand), 1, 0.42, 1)
    return shape, lines


def draw_bun(hair: Hair, ray: int) -> tuple[BaseGeometry, list[Line]]:
    return _coiled(hair.at(np.array(ray), 1.0) + 0.5 * DIRECTIONS[ray], DIRECTIONS[ray])


def draw_knot(study: Study, hair: Hair, side: int) -> tuple[BaseGeometry, list[Line]]:
    """A guess at what holds tied hair. It comes out from behind the head as that turns."""
    out = 0.9 * unit(np.array([side, 0.5]))
    return _coiled(knot_of(study, hair, side) + (2.6 * study.face.aside - 1.5) * out, out)


def _coiled(centre: np.ndarray, out: np.ndarray) -> tuple[BaseGeometry, list[Line]]:
    aside = perpendicular(out)
    edge = ellipse(centre, 3.5 * aside, 2.8 * out)
    coils = [ellipse(centre - out, w * aside, 3.1 * out, a, b) for w, a, b in _COILS]
    return area(edge), [Line(edge, 0.9), *(Line(coil, 0.45, detail=1) for coil in coils)]


def draw_tail(study: Study, side: int) -> tuple[BaseGeometry, list[Line]]:
    """Tied hair that hangs from behind the jaw and vanishes behind the shoulder."""
    body = shapely.transform(study.trunk.shape, study.face.from_canvas)
    root = study.face.marks(side, 132)[0] + (1.8 * side * study.face.aside, 0)
    foot = study.face.from_canvas(study.trunk.halves[side].neck[-1])

    def strand(out: float) -> np.ndarray:
        start, end = root + np.array([side * (0.5 * out - 2), -1]), foot + np.array([side * out, 3])
        return bowed(start, (start + end) / 2 + np.array([0.6 * side * out, -1]), end, 60)

    edge = strand(2.8)
    lines = kept(edge, ~within(body, edge), 1, 0.9)
    for inner in (strand(1.8)[14:48], strand(0.8)[20:]):
        lines += kept(inner, ~within(body.buffer(0.3), inner), 1, 0.45, 1)
    return area(np.vstack([edge, strand(-3)[::-1]])).difference(body), lines


def draw_temple(hair: Hair, side: int) -> tuple[BaseGeometry, list[Line]]:
    """What is left of a balding head's hair, above one ear."""
    rays = CROWN + side * np.linspace(17, 31, 20)
    edge, down = hair.at(rays, 1.0), np.linspace(0, 1, 20)[:, None]
    outer = edge + (side * 0.55, 0) * np.sin(np.pi * down**0.7)
    inner = edge - (side * 1.5, 0) * np.sin(0.6 * np.pi * down)
    lines = [Line(outer, 0.9), Line(inner, 0.55), Line(((outer + inner) / 2)[5:-3], 0.45, detail=1)]
    return area(np.vstack([outer, inner[::-1]])), lines


def draw_scarf(study: Study, hair: Hair) -> tuple[BaseGeometry, list[Line]]:
    """A scarf around the head and throat that ends in a curve on the chest."""
    face = study.face
    chin = face.marks(1, 152)[0]
    shoulders = [spread(study.trunk.halves[side].shoulder, 2, 0.3)[0] for side in (-1, 1)]
    left, right = face.from_canvas(np.array(shoulders)) - (0, 0.4)
    head = hair.at(np.arange(SIDE - 15, SIDE + FAN + 15), 1.0)
    outline = eased(resample(np.vstack([left, head, right]), STEP), 9)
    middle = np.array([(left[0] + right[0]) / 2, max(left[1], right[1], chin[1] + 2)])

    def sling(first: np.ndarray, last: np.ndarray, low: np.ndarray) -> np.ndarray:
        return bowed(first, 2 * low - (first + last) / 2, last, 40)

    hem = sling(right, left, middle + np.array([0, 8.5]))
    jaws = hair.at(np.array([SIDE - 16, SIDE + FAN + 15]), 0.6)
    folds = [
        spread(sling(jaws[0], jaws[1], chin + np.array([0, 2.2])), 30, 0.05, 0.8),
        spread(
            sling(left + np.array([2, -1]), right - (2, 1), middle + np.array([0, 5])),
            30,
            0.25,
            0.92,
        ),
        eased(hair.at(np.arange(SIDE - 4, SIDE + FAN + 4), 0.4), 4),
    ]
    lines = [Line(outline), Line(hem), *(Line(fold, 0.5, detail=1) for fold in folds)]
    return area(np.vstack([outline, hem])), lines


def _lower_edge(study: Study, hair: Hair, side: int) -> np.ndarray:
    """The outline from the temple down, until it is hidden by the ear, the neck or the body."""
    down, count = side_rays(side), hair.falls[side].rays
    if mop := hair.falls[side].mop:
        edge = eased(hair.at(down[: mop - 2], 1.0), 1.5)
        jaw = hair.origins[down[mop]] + (4 * side, 1)
        return np.vstack([edge[:-1], bowed(edge[-1], np.array([edge[-1, 0], jaw[1]]), jaw)])
    if not count:
        if study.face.shows_side(side):
            return back_of_head(study, hair, side)[: 14 if hangs_loose(hair, side) else None]
        temple = hair.at(down[:1] - side, 1.0)[0]
        root = study.face.marks(side, 234)[0]
        behind = max(side * (temple[0] - root[0]), 0)
        nape = root + np.array([(side * 0.55 * behind, -0.6), (-side, 1 + behind)])
        return np.vstack([temple, nape])
    return eased(hair.at(down[: count - 1], 1.0), 2.5)


def _ends(
    hair: Hair, side: int, corner: np.ndarray, ahead: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The pointed ends of hanging hair from its outline in to the neck, and the splits in them."""
    axis = hair.origins[side_rays(side)[hair.falls[side].rays - 1]]
    end = np.array([corner[0] + 3.6 * ahead[0] - 1.3 * side, axis[1] + 0.9])
    outer = bowed(corner, corner + 2.6 * ahead, end)
    inner = bowed(*(axis + np.array([(5.2, -5), (5.2, -0.5), (3.6, 2.0)]) * (side, 1)))
    count = int(np.clip(abs(end[0] - inner[-1, 0]) / 1.3, 1, 4))
    sheet, splits = between(outer, inner), cuts(count)
    notches = np.r_[0, 0.62 + 0.16 * uneven(count)]
    lines = [
        sheet(s, np.linspace(0.1, n, 16)) for s, n in zip(splits[1:-1], notches[1:-1], strict=True)
    ]
    notches[0] = 0.55
    start = sheet(0.0, np.linspace(0, 0.55, 12))[:-1]
    return np.vstack([start, pointed(sheet, splits, notches, 0.5)]), lines


def _curled(outline: np.ndarray) -> np.ndarray:
    along = np.arange(len(outline)) * STEP
    bumps = np.abs(np.sin(along * 0.95 + 0.7 * np.sin(along * 0.6))) - 0.6
    return outline - perpendicular(unit(np.gradient(outline, axis=0))) * 0.55 * bumps[:, None]


def _waved(outline: np.ndarray) -> np.ndarray:
    along = np.arange(len(outline)) * STEP
    depth = np.interp(np.abs(np.linspace(-1, 1, len(outline))), (0, 0.5), (0.15, 0.42))
    waves = depth * np.sin(along * 1.3 + 0.9 * np.sin(along * 0.55))
    return outline - perpendicular(unit(np.gradient(outline, axis=0))) * waves[:, None]


def _bristled(outline: np.ndarray, depth: float, lean: int) -> np.ndarray:
    """Pointed tufts that lie away from the crown, and die out toward the ears."""
    along = (np.arange(len(outline)) - (0.5 - 0.16 * lean) * len(outline)) * STEP
    ends = np.clip((1 - np.abs(np.linspace(-1, 1, len(outline))) - 0.38) / 0.2, 0, 1)
    phase = np.abs(along) / (0.6 + 4.5 * depth)
    tufts = ends * depth * ((phase + 0.16 * np.sin(2.4 * phase)) % 1) ** 2.2
    ahead = unit(np.gradient(outline, axis=0))
    lift = 0.9 * np.sign(along)[:, None] * ahead - perpendicular(ahead)
    return outline + lift * tufts[:, None] + 0.25 * depth * ends[:, None] * perpendicular(ahead)


def _lock(hair: Hair, side: int) -> BaseGeometry:
    """Hair in front of the shoulder, which runs out in points."""
    return area(waved(hair, fall(*lock_edges(hair, side), (0.7, 0.84, 0.8, 0.68))))
