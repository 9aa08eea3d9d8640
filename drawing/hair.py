"""Hair or a head scarf: outline, hairline and a few strands, in the head's frame."""

from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from .body_pen import area, bowed, eased, kept, rim, rounded, within
from .body_study import Study
from .curves import perpendicular, resample, spread, through, unit
from .figure import Line
from .hair_fit import FAN, PITCH, SIDE, TOP, Hair, side_rays

_STEP = 0.15
_CROWN = SIDE + FAN // 2
_STRAND = 0.45


def face_opening(study: Study, hair: Hair) -> BaseGeometry:
    """The face's skin: its outline below the temples, the hairline or the bare skull above."""
    face = study.face
    rays = np.arange(SIDE, SIDE + FAN)
    level = hair.origins[SIDE, 1]
    jaw = area(face.outline).intersection(shapely.box(-30, level + 2.6, 30, 30))
    if abs(face.yaw) > 0.5:
        jaw = jaw.union(area(face.marks(1, 6, 4, 1, 2, 0, 17, 152, 10)).buffer(0.4))
    left, _, right, _ = (
        area(face.outline).intersection(shapely.box(-30, level + 2.6, 30, level + 2.9)).bounds
    )
    brow = hair.at(rays, 1.0 if hair.kind == "bald" else 0.0)
    brow[:, 0] = np.clip(brow[:, 0], left - 0.5, right + 0.5)
    top = area(np.vstack([(left, level + 2.9), brow[2:-2], (right, level + 2.9)]))
    return rounded(jaw.union(top), 0.6, 0.5 if hair.kind == "hair" else 4.0)


def draw_hair(study: Study, hair: Hair) -> tuple[BaseGeometry, list[Line]]:
    """The mass of hair that lies behind the face, and in front of the body."""
    face = study.face
    body = shapely.transform(study.trunk.shape, face.from_canvas)
    ends = {side: _lower_edge(study, hair, side) for side in (-1, 1)}
    outline = np.vstack(
        [ends[-1][::-1], hair.at(np.arange(SIDE + 1, SIDE + FAN - 1), 1.0), ends[1]]
    )
    outline = _curled(eased(resample(outline, _STEP), 3), hair.curl)
    shape = area(outline).difference(body)
    locks = {side: _lock(hair, side, body) for side, fall in hair.falls.items() if fall.lock}
    shape = shapely.union_all([shape, *locks.values()])
    behind = body.buffer(0.03).difference(shapely.union_all(list(locks.values())).buffer(0.05))
    lines = []
    for piece in shapely.get_parts(shape):
        if piece.area > 1:
            points = rim(piece, _STEP)
            lines += kept(points, ~within(behind, points), 0.8)
    inside = shape.buffer(-0.2)
    for strand in _strands(study, hair):
        points = resample(strand.points, _STEP)
        lines += kept(points, within(inside, points), 1.2, strand.weight, strand.detail)
    return shape, lines


def _lower_edge(study: Study, hair: Hair, side: int) -> np.ndarray:
    """The outline from the temple down, until it is hidden by the ear, the neck or the body."""
    fall, down = hair.falls[side], side_rays(side)
    if fall.rays == 0:
        temple = hair.at(down[:1] - side, 1.0)[0]
        root = study.face.marks(side, 234)[0]
        behind = max(side * (temple[0] - root[0]), 0)
        return np.array([temple, root + (side * 0.55 * behind, -0.6), root + (-side, 1 + behind)])
    edge = hair.at(down[: fall.rays], 1.0)
    return np.vstack(
        [edge, edge[-1] + (-side * 1.3, 1.0), hair.origins[down[fall.rays - 1]] + (side, 1.2)]
    )


def _curled(outline: np.ndarray, curl: float) -> np.ndarray:
    if curl < 0.5:
        return outline
    along = np.arange(len(outline)) * _STEP
    bumps = np.abs(np.sin(along * 1.25 + 0.6 * np.sin(along * 0.7))) - 0.6
    return outline - perpendicular(unit(np.gradient(outline, axis=0))) * 0.5 * bumps[:, None]


def _lock_edges(hair: Hair, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The inner and the outer edge of hair that falls from the jaw over the shoulder."""
    fall, down = hair.falls[side], side_rays(side)
    tip = np.array(fall.lock)
    start = int(min(9 / PITCH, max(fall.rays - 14, 4)))
    inner, outer = (hair.at(down[start : start + 1], share)[0] for share in (0.0, 1.0))
    shoulder = hair.at(down[max(fall.rays - 10, start + 1)][None], 1.0)[0]
    inner = inner - (side * 1.2, 0)
    inside = bowed(
        inner, np.array([inner[0] - side * 0.9, (inner[1] + tip[1]) / 2]), tip - (side * 1.7, 0.9)
    )
    outside = through(np.array([outer, shoulder, tip + (side * 2.0, -1.4)]))
    return inside, spread(outside, len(inside))


def _lock(hair: Hair, side: int, body: BaseGeometry) -> BaseGeometry:
    inside, outside = _lock_edges(hair, side)
    shares = np.linspace(0, 1, 7)[1:-1, None]
    tips = (
        inside[-1]
        + shares * (outside[-1] - inside[-1])
        + np.c_[np.zeros(5), (-0.7, 1.1, -0.6, 0.9, -0.7)]
    )
    return area(np.vstack([inside, tips, outside[::-1]]))


def _parting(hair: Hair) -> float:
    """The ray on which the hairline reaches highest above its own smooth course."""
    rays = np.arange(_CROWN - 16, _CROWN + 17)
    rise = hair.inner[rays] - np.polyval(np.polyfit(rays, hair.inner[rays], 0), rays)
    return float(rays[np.argmax(rise - 0.002 * (rays - _CROWN) ** 2)])


def _strands(study: Study, hair: Hair) -> Iterator[Line]:
    thickness = hair.outer - hair.inner
    part = _parting(hair)
    forehead = (
        study.face.marks(-1, 107)[0, 1] - hair.at(np.arange(_CROWN - 6, _CROWN + 7), 0.0)[:, 1]
    )
    fringe = forehead.mean() < 2.2
    long = any(fall.rays for fall in hair.falls.values())
    if fringe:
        yield from _fringe(hair, part)
    if long or fringe:
        for side in (-1, 1):
            yield from _combed(hair, part, side, fringe)
    elif np.median(thickness[TOP][15:-15]) > 1.2:
        yield from _swept(hair, part)


def _fringe(hair: Hair, part: float) -> Iterator[Line]:
    crown = hair.at(np.array([part]), 0.88)[0]
    for count, ray in enumerate(np.linspace(_CROWN - 17, _CROWN + 17, 8)):
        end = hair.at(np.array([ray]), 0.0)[0]
        pull = np.array([crown[0] + 0.9 * (end[0] - crown[0]), 0.72 * crown[1] + 0.28 * end[1]])
        yield Line(spread(bowed(crown, pull, end), 20, (0.2, 0.45)[count % 2]), _STRAND, detail=1)


def _combed(hair: Hair, part: float, side: int, fringe: bool) -> Iterator[Line]:
    """Long strands that leave the parting and follow the head down one side."""
    fall, down = hair.falls[side], side_rays(side)
    last = (
        down[max(fall.rays - 1, 0)]
        if not fall.lock
        else down[int(min(9 / PITCH, max(fall.rays - 14, 4)))]
    )
    rays = np.linspace(part, last, 80)
    if side > 0 and not fringe:
        yield Line(hair.at(np.full(8, part), np.linspace(0, 0.8, 8)), 0.55, detail=1)
    spans = (
        (0.2, 0.02, 0.55),
        (0.45, 0.04, 0.97),
        (0.72, 0.02, 0.42),
        (0.76, 0.5, 0.93),
        (0.2, 0.62, 0.98),
    )
    for count, (share, first, end) in enumerate(spans):
        if fringe and share < 0.5:
            first = max(first, 0.3)
        shares = share * (1 - 0.35 * np.exp(-np.abs(rays - part) / 4))
        strand = eased(hair.at(rays, shares), 2.5)
        if fall.lock:
            inside, outside = _lock_edges(hair, side)
            strand = eased(
                resample(np.vstack([strand, (inside + share * (outside - inside))[3:]]), 0.4), 4
            )
        if end > first:
            yield Line(spread(strand, 60, first, end), _STRAND, detail=1)


def _swept(hair: Hair, part: float) -> Iterator[Line]:
    """Short strokes that rise from the hairline and bend away from the parting."""
    t = np.linspace(0, 1, 14)
    for count, ray in enumerate(np.linspace(SIDE + 7, SIDE + FAN - 8, 12)):
        thick = float(np.interp(ray, np.arange(len(hair.outer)), hair.outer - hair.inner))
        if thick < 1.1:
            continue
        sweep = np.tanh((ray - part) / 5) * 5.5
        first, last = ((0.0, 0.62), (0.22, 0.85), (0.0, 0.8))[count % 3]
        shares = first + (last - first) * (1 - (1 - t) ** 1.5)
        yield Line(eased(hair.at(ray + sweep * t**1.5, shares), 2), _STRAND, detail=1)
