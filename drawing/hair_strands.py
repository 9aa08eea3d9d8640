"""The few strands that show how the hair lies, in the head's frame."""

from collections.abc import Iterator

import numpy as np

from .body_pen import bowed, eased, ellipse
from .curves import resample, spread, through
from .figure import Line
from .hair_fit import Hair
from .hair_rays import CROWN, FAN, PITCH, SIDE, side_rays

_JAW = int(7 / PITCH)  # the ray down the side at which a lock leaves the head


def strands(hair: Hair) -> list[Line]:
    part, fringe = float(hair.parting), hair.lie == "fringe"
    if hair.kind == "curls":
        curves = list(_curls(hair))
    elif hair.kind == "cropped" and hair.lie == "swept" and not hair.bun:
        curves = list(_stubble(hair))
    elif hair.lie == "swept":
        curves = list(_swept(hair, part))
    else:
        parting = hair.at(np.full(8, part), np.linspace(0, 0.75, 8))
        curves = [*_combed(hair, part, -1, fringe), *_combed(hair, part, 1, fringe)]
        curves += _fringe(hair, part) if fringe else [parting]
    return [Line(curve, 0.45, detail=1) for curve in curves]


def hairline(hair: Hair) -> np.ndarray:
    """From temple to temple. A fringe ends in small tufts."""
    rays = np.linspace(SIDE + 2, SIDE + FAN - 3, 240)
    line = hair.at(rays, 0.0)
    if hair.kind == "scarf" or hair.lie != "fringe":
        return line
    away = np.abs(rays - hair.parting)
    phase = (away / 6.5 + 0.12 * np.sin(away / 2.3)) % 1
    tuft = np.interp(phase, (0, 0.45, 0.82, 1), (0, 0.3, 1, 0))
    return line + np.outer(tuft * np.clip((20 - np.abs(rays - CROWN)) / 5, 0, 1), (0, 0.55))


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
    for count, end in enumerate(spread(hair.at(np.arange(CROWN - 21, CROWN + 22), 0.03), 8)):
        pull = crown + (end - crown) * (0.95, 0.25)
        curves.append(spread(bowed(crown, pull, end), 20, (0.3, 0.5)[count % 2]))
    return curves


def _combed(hair: Hair, part: float, side: int, fringe: bool) -> Iterator[np.ndarray]:
    """Long strands that leave the parting and follow the head down one side."""
    fall, down = hair.falls[side], side_rays(side)
    start = CROWN + 20 * side if fringe else part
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
            first, last = (0, 0.9) if share == runs[1][0] else (0, 0)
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


def _stubble(hair: Hair) -> Iterator[np.ndarray]:
    for count, ray in enumerate(np.linspace(SIDE + 7, SIDE + FAN - 8, 19)):
        thick, lean = _thickness(hair, ray), np.tanh((ray - CROWN) / 9)
        if thick > 1.2:
            share = (0.2, 0.55)[count % 2] if thick > 2 else 0.22
            ends = hair.at(ray + np.array([0, 0.9 * lean]), np.array([share, share + 0.8 / thick]))
            yield np.linspace(ends[0], ends[1], 6)


def _curls(hair: Hair) -> Iterator[np.ndarray]:
    first, last = SIDE - hair.falls[-1].rays, SIDE + FAN + hair.falls[1].rays
    for count, ray in enumerate(np.arange(first + 3, last - 2, 3.2)):
        if _thickness(hair, ray) > 1.8:
            centre = hair.at(np.array(ray), (0.35, 0.66)[count % 2])
            turn = 137.5 * count
            yield ellipse(centre, np.array([0.62, 0]), np.array([0, 0.62]), turn, turn + 190)
