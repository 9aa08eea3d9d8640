"""The hairline and the strands that show how the hair lies, in the head's frame."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..curves import distances, perpendicular, resample, spread, through, unit
from ..figure import Line
from ..pen import bowed, eased, ellipse
from .hair_fit import Hair
from .hair_locks import cuts, forelock, pointed, side_lock, temple_rays, temples, uneven
from .hair_rays import CROWN, FAN, PITCH, SIDE, side_rays
from .hair_tone import PARTING

_JAW = int(7 / PITCH)  # the ray down the side at which a lock leaves the head
_STRAND = 0.42
_BLUNT = 0.6  # a fringe whose two sides differ by less was cut straight across
_SHAVED = 3.8  # a band of cropped hair that is deeper than this would be a cap if it were stippled


def strands(hair: Hair) -> list[Line]:
    """Those of tied hair end behind the ears, and so are drawn with the back of the head."""
    sides = (strand for side in (-1, 1) if not hair.tied for strand in _combed(hair, side))
    if hair.kind in ("waves", "curls"):
        curves = list(_waves(hair) if hair.falls[1].rays else _curls(hair))
    elif hair.lie == "fringe":
        curves = [*_fringe(hair), *sides]
    elif hair.lie in ("parted", "aside"):
        parting = hair.at(_parting(hair, np.linspace(0, 0.8, 8)), np.linspace(0, 0.8, 8))
        return [Line(parting, PARTING, detail=1), *_lines(hair, sides)]
    elif not is_cut_short(hair):
        curves = [*_brushed(hair), *_short_sides(hair)]
    elif _is_shaved(hair):
        curves = list(_stubble(hair))
    else:
        curves = [*_tufts(hair), *_short_sides(hair)]
    return _lines(hair, curves)


def _lines(hair: Hair, curves: Iterable[np.ndarray]) -> list[Line]:
    return [Line(waved(hair, curve), _STRAND, detail=1) for curve in curves]


def flows(hair: Hair) -> bool:
    """Whether its strands run side by side, as curls and stubble do not."""
    return not (_is_shaved(hair) or (hair.kind in ("waves", "curls") and not hair.falls[1].rays))


def _is_shaved(hair: Hair) -> bool:
    model = hair.like or hair
    shallow = bool((model.outer - model.inner)[CROWN] < _SHAVED)
    return hair.lie == "tufted" and hair.kind == "cropped" and shallow


def is_cut_short(hair: Hair) -> bool:
    return hair.lie == "tufted" and hair.kind in ("hair", "cropped")


def has_temples(hair: Hair) -> bool:
    """Whether the hairline turns a corner at the temples, and runs out in a point at each ear."""
    return hair.lie != "parted" and hair.kind in ("hair", "cropped")


def hairline(hair: Hair, ears: np.ndarray, turn: float = 0.0) -> np.ndarray:
    """From one to the other of two points on the face's outline, before the ears."""
    if not has_temples(hair):
        rays = np.linspace(SIDE + 2, SIDE + FAN - 3, 240)
        line = hair.at(rays, 0.0)
        if hair.kind == "curls" and not hair.falls[1].rays:
            middle = np.clip((21 - np.abs(rays - CROWN)) / 5, 0, 1)
            line = line - np.outer(middle * (0.3 - 0.5 * np.abs(np.sin(rays / 2.1))), (0, 1))
        return np.vstack([ears[0], line, ears[1]])
    if hair.lie == "fringe":
        splits, notches = _fringe_splits(hair)
        leans = np.sign(2 * hair.sweep + splits[1:] + splits[:-1] - 1)
        front = pointed(forelock(hair, 0.45, hair.sweep), splits, notches, leans)
    elif hair.lie == "aside":
        first, last = temple_rays(hair)
        front = hair.at(np.linspace(first, last, 60), 0.0)
    else:
        left, right = temples(hair)
        middle = hair.at(np.array(CROWN), 0.0) + np.array([0, 0.25])
        arch = 3.2 if hair.lie == "swept" else 1.2
        left[1], right[1] = (min(y, middle[1] + arch) for y in (left[1], right[1]))
        over = hair.at(CROWN + np.array([-7, 0, 7]), 0.0) if hair.lie == "swept" else middle
        front = through(np.vstack([left, over, right]))
    left, right = (side_lock(hair, s, front[end], ears[end], turn) for s, end in ((-1, 0), (1, -1)))
    return np.vstack([left[:0:-1], front, right[1:]])


def waved(hair: Hair, points: np.ndarray) -> np.ndarray:
    """Wavy hair swings from side to side, the more the lower it hangs."""
    x, y = (points - hair.origins[CROWN]).T
    depth = 0.55 * hair.wave * np.clip((y + 3) / 9, 0, 1)
    return points + np.outer(depth * np.sin(0.95 * y - 0.3 * np.abs(x)) * np.sign(x), (1, 0))


def lock_edges(hair: Hair, side: int) -> tuple[np.ndarray, np.ndarray]:
    """The inner and the outer edge of hair that falls from the jaw, to its ends."""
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


def brushed_to(hair: Hair) -> int:
    """The side of the picture toward which short hair is brushed."""
    if abs(hair.sweep) > 0.25:
        return 1 if hair.sweep > 0 else -1
    return 1 if hair.parting < CROWN else -1


def _thickness(hair: Hair, ray: float) -> float:
    return float(np.interp(ray, np.arange(len(hair.outer)), hair.depths))


def _is_widened(hair: Hair, ray: float) -> bool:
    """Whether a turn of the head has brought more hair into view there, which needs strands."""
    return _thickness(hair, ray) > (hair.outer - hair.inner)[int(ray)] + 1.2


def _parting(hair: Hair, share: np.ndarray | float) -> np.ndarray:
    """The parting's ray at a share of the way from hairline to outline."""
    return hair.parting + 0.3 * (CROWN - hair.parting) * np.asarray(share)


def _fringe_splits(hair: Hair) -> tuple[np.ndarray, np.ndarray]:
    """A swept fringe falls in a few broad locks, a straight one in more; a blunt one is level."""
    left, right = hair.at(CROWN + np.array([-11, 11]), 0.0)
    if abs(left[1] - right[1]) < _BLUNT:
        count, notches = 8, 0.86 + 0.09 * uneven(9)
    else:
        count = 4 if abs(hair.sweep) > 0.5 else 6
        notches = 0.72 + 0.15 * uneven(count + 3)[2:]
    notches[[0, -1]] = 0.8
    return cuts(count), notches


def _fringe(hair: Hair) -> Iterator[np.ndarray]:
    """Each split between two locks runs on up toward the crown, and a strand lies on each lock."""
    sheet, (splits, notches) = forelock(hair, 0.45, hair.sweep), _fringe_splits(hair)
    for index, (split, notch) in enumerate(zip(splits, notches, strict=True)):
        yield sheet(split, np.linspace((0.08, 0.36)[index % 2], notch, 30))
    for index, middle in enumerate((splits[1:] + splits[:-1]) / 2):
        yield sheet(middle, np.linspace(*((0.4, 0.86), (0.14, 0.72))[index % 2], 24))


def _tufts(hair: Hair) -> Iterator[np.ndarray]:
    """Short strokes in two ranks, which rise from the hairline and lean to one side."""
    lean = brushed_to(hair)
    for count, low, high in ((9, 0.0, 0.42), (8, 0.45, 0.85)):
        for offset, chance in zip(
            np.linspace(-1.7, 1.5, count) * count, uneven(count), strict=True
        ):
            rays = CROWN + lean * (offset + np.array([0, 0.3, 3]))
            top = high - 0.14 * chance
            yield bowed(*hair.at(rays, np.array([low, 0.35 * low + 0.65 * top, top])))


def _short_sides(hair: Hair) -> Iterator[np.ndarray]:
    """Strokes that run down and back over the ears."""
    for side in (-1, 1):
        for first, last, share in ((16, 23, 0.75), (21, 28, 0.4), (24, 31, 0.72), (29, 34, 0.42)):
            if _thickness(hair, CROWN + side * last) > 1.3 and (first > 20 or is_cut_short(hair)):
                rays = CROWN + side * np.linspace(first, last, 12)
                yield eased(hair.at(rays, share + np.linspace(-0.1, 0.1, 12)), 2)
        for first, last, share in ((24, 30, 0.57), (26, 32, 0.16)):
            if _is_widened(hair, CROWN + side * last):
                yield eased(hair.at(CROWN + side * np.linspace(first, last, 12), share), 2)


def _combed(hair: Hair, side: int) -> Iterator[np.ndarray]:
    """Long strands that leave the parting and follow the head down one side."""
    fall, down = hair.falls[side], side_rays(side)
    fringe = hair.lie == "fringe" and hair.kind not in ("waves", "curls")
    end = down[_JAW if fall.lock else max(fall.rays - 1, 2)]
    thick = np.median([_thickness(hair, ray) for ray in np.linspace(hair.parting, end, 10)])
    # Each: how far from hairline to outline it runs, and the stretch of its length that is drawn.
    runs = [(0.33, 0, 0.42), (0.68, 0, 0.3), (0.55, 0.42, 0.95)]
    if thick > 2.0:
        runs = [(0.3, 0, 0.5), (0.66, 0, 0.34), (0.66, 0.4, 0.9), (0.34, 0.58, 1)]
    if thick > 2.9:
        runs = [(0.2, 0, 0.45), (0.42, 0, 0.72), (0.7, 0, 0.33), (0.78, 0.36, 0.7)]
        runs += [(0.22, 0.55, 0.98), (0.6, 0.52, 1), (0.42, 0.78, 0.95), (0.82, 0.76, 0.94)]
    if thick > 2.9 and _is_widened(hair, CROWN + 22 * side):
        runs += [(0.56, 0.1, 0.48), (0.32, 0.3, 0.85), (0.9, 0.25, 0.6), (0.7, 0.66, 0.97)]
    if fringe and not fall.rays and not _is_widened(hair, CROWN + 22 * side):
        runs = [(0.75, 0, 0.55), (0.25, 0.25, 0.9), (0.62, 0.5, 1)]
    elif fringe:
        runs = [(share, max(first, 0.3 - 0.4 * share), last) for share, first, last in runs]
    if fall.lock:
        inside, outside = lock_edges(hair, side)
    for share, first, last in runs:
        start = (
            CROWN + 10 * side - 5 * hair.sweep if fringe else float(_parting(hair, 0.65 * share))
        )
        rays = np.linspace(start, end, 80)
        shares = share * (1 - 0.35 * np.exp(-np.abs(rays - start) / 4))
        if fringe:
            shares = share + (0.85 - share) * np.exp(-np.abs(rays - start) / 12)
        strand = eased(hair.at(rays, shares), 4)
        if fall.lock:
            below = (inside + share * (outside - inside))[4:]
            strand = eased(resample(np.vstack([strand, below]), 0.4), 5)
        yield spread(strand, 80, max(first, 0.015 + 0.03 * share), last)


def _brushed(hair: Hair) -> Iterator[np.ndarray]:
    """Strokes that rise from the hairline and bend over to one side."""
    lean = brushed_to(hair)
    for count, offset in enumerate(np.linspace(-17, 13, 11)):
        ray = CROWN + lean * offset
        thick = _thickness(hair, ray)
        if thick > 1.1:
            sweep = lean * min(2.6 * thick, 3 + 0.45 * (offset + 15), 9)
            rays = ray + sweep * np.array([0, 0.1, 1])
            stroke = bowed(*hair.at(rays, np.array([0, 0.62, 0.84])))
            yield spread(stroke, 24, *((0, 0.9), (0.3, 1), (0, 0.6))[count % 3])


def _rows(hair: Hair, apart: float, margin: float) -> Iterator[tuple[float, float, float]]:
    """Places about `apart` centimetres from each other all over the hair: ray, share and chance."""
    first, last = SIDE + 3 - hair.falls[-1].mop, SIDE + FAN - 3 + hair.falls[1].mop
    for column, ray in enumerate(np.arange(first, last, apart / 0.47)):
        room = _thickness(hair, ray) - 2 * margin
        count = int(np.ceil(room / (1.25 * apart)))
        for row in range(count):
            if row == 0 and count > 2 and column % 2:  # rays crowd toward the hairline
                continue
            chance = (0.618 * column + 0.41 * row) % 1
            depth = margin + room * (row + 0.25 + 0.5 * (column % 2)) / count
            yield ray + chance - 0.5, depth / (room + 2 * margin), chance


def _waves(hair: Hair) -> Iterator[np.ndarray]:
    """Long curly hair hangs in waves."""
    for side in (-1, 1):
        for count, strand in enumerate(_combed(hair, side)):
            sway = 0.32 * np.sin(1.2 * distances(strand) + 0.5 * count + side)
            yield strand + perpendicular(unit(np.gradient(strand, axis=0))) * sway[:, None]


def _stubble(hair: Hair) -> Iterator[np.ndarray]:
    """Straight ticks: video seldom shows whether hair this short curls."""
    whorl = hair.at(np.array(CROWN), 1.0) - (0, 3)
    for ray, share, chance in _rows(hair, 1.15, 0.5):
        centre = hair.at(np.array(ray), share)
        half = unit((centre - whorl) * (0.6, 1)) * (0.3 + 0.15 * chance)
        yield np.linspace(centre - half, centre + half, 6)


def _curls(hair: Hair) -> Iterator[np.ndarray]:
    for ray, share, chance in _rows(hair, 1.9, 0.7):
        centre, size, turn = hair.at(np.array(ray), share), 0.55 + 0.25 * chance, 720 * chance
        yield ellipse(centre, np.array([size, 0]), np.array([0, size]), turn, turn + 190)
