"""The few strands that show how the hair lies, in the head's frame."""

from collections.abc import Iterator

import numpy as np

from ..curves import distances, perpendicular, resample, spread, through, unit
from ..figure import Line
from ..pen import bowed, eased, ellipse
from .hair_fit import Hair
from .hair_rays import CROWN, FAN, PITCH, SIDE, side_rays

_JAW = int(7 / PITCH)  # the ray down the side at which a lock leaves the head


def strands(hair: Hair) -> list[Line]:
    part, fringe = float(hair.parting), hair.lie == "fringe"
    if hair.kind == "curls":
        curves = list(_waves(hair) if hair.falls[1].rays else _curls(hair))
    elif is_cut_short(hair):
        curves = list(_stubble(hair) if hair.kind == "cropped" else _tufts(hair))
    elif hair.lie in ("swept", "tufted"):
        curves = list(_swept(hair, part))
    else:
        parting = hair.at(np.full(8, part), np.linspace(0, 0.75, 8))
        curves = [*_combed(hair, part, -1, fringe), *_combed(hair, part, 1, fringe)]
        curves += _fringe(hair, part) if fringe else [parting]
    return [Line(curve, 0.45, detail=1) for curve in curves]


def is_cut_short(hair: Hair) -> bool:
    return hair.lie == "tufted" and hair.kind in ("hair", "cropped") and not hair.bun


def hairline(hair: Hair) -> np.ndarray:
    """From temple to temple. Cut hair ends in small tufts."""
    rays = np.linspace(SIDE + 2, SIDE + FAN - 3, 240)
    line = hair.at(rays, 0.0)
    middle = np.clip((21 - np.abs(rays - CROWN)) / 5, 0, 1)
    if hair.kind == "curls" and not hair.falls[1].rays:
        return line - np.outer(middle * (0.3 - 0.5 * np.abs(np.sin(rays / 2.1))), (0, 1))
    if hair.lie == "fringe" and hair.kind != "scarf":
        tuft = teeth(np.abs(rays - hair.parting) / 9.5 + 0.1)
        return line + np.outer(middle * (tuft - 0.8), (0, 0.4))
    if is_cut_short(hair) and hair.kind == "hair":
        tuft = middle * teeth(rays / 7.5 * _lean(hair))
        return line + np.outer(tuft - 0.5 * middle, (0.35 * _lean(hair), 0.45))
    return line


def teeth(phase: np.ndarray) -> np.ndarray:
    """An uneven saw from 0 to 1, with about one tooth for each whole number."""
    return np.interp((phase + 0.16 * np.sin(2.4 * phase)) % 1, (0, 0.4, 0.78, 1), (0, 0.35, 1, 0))


def _lean(hair: Hair) -> int:
    """The side of the picture toward which short hair is brushed."""
    return 1 if hair.parting < CROWN else -1


def lock_edges(hair: Hair, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The inner and the outer edge of hair that falls from the jaw over the shoulder."""
    fall, down = hair.falls[side], side_rays(side)
    inner, outer = (hair.at(down[_JAW], share) for share in (0.0, 1.0))
    shoulder = hair.at(down[max(fall.rays - 12, _JAW + 3)], 1.0)
    axis = hair.origins[down[-1]]
    level = hair.origins[SIDE, 1] + max(fall.lock, (fall.rays - 10) * PITCH + 5) + 2
    reach = float(np.clip(side * (shoulder[0] - axis[0]), 8.5, 12))
    near, far = (np.array([axis[0] + side * out, level]) for out in (reach - 4.2, reach - 0.3))
    inner = inner - (1.3 * side, 0)
    inside = bowed(inner, np.array([axis[0] + 3.7 * side, (inner[1] + level) / 2 - 2]), near, 40)
    shoulder[0] = axis[0] + side * (reach + 0.15)
    return spread(inside, 40), spread(through(np.array([outer, shoulder, far])), 40)


def _thickness(hair: Hair, ray: float) -> float:
    return float(np.interp(ray, np.arange(len(hair.outer)), hair.outer - hair.inner))


def _fringe(hair: Hair, part: float) -> list[np.ndarray]:
    crown, curves = hair.at(np.array(part), 0.92), []
    ends = spread(hair.at(np.arange(CROWN - 23, CROWN + 24), 0.12), 9)
    for count, end in enumerate(ends):
        pull = crown + (end - crown) * (1.0, 0.2)
        curves.append(spread(bowed(crown, pull, end), 20, *((0.15, 0.8), (0.4, 1))[count % 2]))
    return curves


def _combed(hair: Hair, part: float, side: int, fringe: bool) -> Iterator[np.ndarray]:
    """Long strands that leave the parting and follow the head down one side."""
    fall, down = hair.falls[side], side_rays(side)
    start = CROWN + (20 if fall.rays else 14) * side if fringe else part
    rays = np.linspace(start, down[_JAW if fall.lock else max(fall.rays - 1, 0)], 80)
    thick = np.median([_thickness(hair, ray) for ray in rays[::8]])
    # Each: how far from hairline to outline it runs, and the stretch of its length that is drawn.
    runs = [
        (0.25, 0.02, 0.5),
        (0.5, 0.1, 0.95),
        (0.74, 0.03, 0.38),
        (0.78, 0.52, 0.9),
        (0.24, 0.6, 0.93),
    ]
    if thick < 2.4:
        runs = [(0.36, 0.02, 0.45), (0.68, 0.05, 0.3), (0.55, 0.5, 0.94)]
    for share, first, last in runs:
        if fringe and not fall.rays:
            first, last = (0.1, 0.95) if share == runs[1][0] else (0, 0)
            share = 0.7
        strand = eased(hair.at(rays, share * (1 - 0.35 * np.exp(-np.abs(rays - part) / 4))), 4)
        if fall.lock:
            inside, outside = lock_edges(hair, side)
            below = (inside + share * (outside - inside))[4:]
            strand = eased(resample(np.vstack([strand, below]), 0.4), 5)
        if last > first + 0.15:
            yield spread(strand, 60, first, last)


def _swept(hair: Hair, part: float) -> Iterator[np.ndarray]:
    """Strokes that rise from the hairline and bend away from a parting at one side."""
    ends = (SIDE + 8, SIDE + FAN - 9)
    roots = np.r_[np.arange(part - 0.2, ends[0], -4), np.arange(part + 0.2, ends[1], 4)]
    for count, ray in enumerate(roots):
        thick, room = _thickness(hair, ray), FAN / 2 - (ray - CROWN) * np.sign(ray - part)
        if thick < 1.1:
            continue
        sweep = np.sign(ray - part) * min(2.6 * thick, 11, 0.6 * room, 5 + abs(ray - part))
        rays = ray + sweep * np.array([0, 0.3 * min(abs(ray - part) / 4, 1), 1])
        stroke = bowed(*hair.at(rays, np.array([0, 0.62, 0.78])))
        yield spread(stroke, 24, *((0, 0.85), (0.25, 1), (0, 1))[count % 3])


def _rows(hair: Hair, apart: float, margin: float) -> Iterator[tuple[float, float, float]]:
    """Places about `apart` centimetres from each other all over the hair: ray, share and chance."""
    for column, ray in enumerate(np.arange(SIDE + 3, SIDE + FAN - 3, apart / 0.47)):
        room = _thickness(hair, ray) - 2 * margin
        count = int(np.ceil(room / (1.25 * apart)))
        for row in range(count):
            if row == 0 and count > 2 and column % 2:  # rays crowd toward the hairline
                continue
            chance = (0.618 * column + 0.41 * row) % 1
            depth = margin + room * (row + 0.25 + 0.5 * (column % 2)) / count
            yield ray + chance - 0.5, depth / (room + 2 * margin), chance


def _tufts(hair: Hair) -> Iterator[np.ndarray]:
    """Short strokes that fall from a whorl at one side of the crown."""
    whorl = hair.at(np.array(CROWN - 5.0 * _lean(hair)), 1.0)
    for ray, share, chance in _rows(hair, 1.75, 0.7):
        centre = hair.at(np.array(ray), share)
        away = centre - whorl
        if np.linalg.norm(away) > 1.5:
            size = min(0.8 + 0.5 * chance, 0.3 * _thickness(hair, ray))
            aside = np.tanh(away[0] / 2 + 0.3 * _lean(hair)) * np.exp(-max(away[1], 0) / 5)
            start, end = unit(np.array([(2.2 * aside, 0.6), (0.7 * aside, 0.8)])) * size
            yield bowed(centre - start, centre, centre + end, 10)


def _waves(hair: Hair) -> Iterator[np.ndarray]:
    """Long curly hair hangs in waves."""
    for side in (-1, 1):
        for count, strand in enumerate(_combed(hair, hair.parting, side, fringe=False)):
            sway = 0.3 * np.sin(1.7 * distances(strand) + 2.1 * count + side)
            yield strand + perpendicular(unit(np.gradient(strand, axis=0))) * sway[:, None]


def _stubble(hair: Hair) -> Iterator[np.ndarray]:
    for ray, share, chance in _rows(hair, 1.25, 0.45):
        turn = 150 + 110 * chance
        centre = hair.at(np.array(ray), share)
        yield ellipse(centre, np.array([0.27, 0]), np.array([0, 0.27]), turn, turn + 120)


def _curls(hair: Hair) -> Iterator[np.ndarray]:
    for ray, share, chance in _rows(hair, 1.9, 0.7):
        centre, size, turn = hair.at(np.array(ray), share), 0.55 + 0.25 * chance, 720 * chance
        yield ellipse(centre, np.array([size, 0]), np.array([0, size]), turn, turn + 190)
