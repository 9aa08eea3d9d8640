"""Where the hair lies, measured along rays that fan out over the head and down both its sides.

Everything is in centimetres in the head's frame.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from ..signing.masks_colour import colour_bins, density
from ..signing.masks_survey import median_colour, probe
from .body_pen import area, within
from .body_study import Study

FAN, SIDE, PITCH = 61, 50, 0.55  # rays over the top; rays down each side, and their spacing
TOP = slice(SIDE, SIDE + FAN)
_RADII = np.arange(0, 20, 0.15)
_ANGLES = np.pad(np.linspace(-np.pi / 2, np.pi / 2, FAN), SIDE, "edge")
DIRECTIONS = np.column_stack([np.sin(_ANGLES), -np.cos(_ANGLES)])
DROPS = PITCH * np.r_[SIDE:0:-1, np.zeros(FAN), 1 : SIDE + 1]


@dataclass(frozen=True)
class Fall:
    """The hair on one side of the face."""

    rays: int  # how many rays down the side it reaches; 0 if it ends at the ear
    ear: bool  # whether the ear shows
    lock: tuple[float, float] | None = None  # the tip of hair that lies in front of the shoulder


@dataclass(frozen=True, eq=False)
class Hair:
    origins: np.ndarray  # (rays, 2)
    inner: np.ndarray  # (rays,) where the face or neck ends and the hair begins
    outer: np.ndarray
    falls: dict[int, Fall]  # -1 is the picture's left
    kind: str  # "bald", "hair" or "scarf"
    curl: float  # 0 for straight hair, to 1
    colour: tuple[int, int, int]

    def at(self, rays: np.ndarray, share: np.ndarray | float) -> np.ndarray:
        """Points on fractional rays, from the hairline (share 0) to the outline (1)."""
        inner, outer = (
            np.stack([np.interp(rays, np.arange(len(edge)), axis) for axis in edge.T], axis=-1)
            for edge in (self.origins + r[:, None] * DIRECTIONS for r in (self.inner, self.outer))
        )
        return inner + np.asarray(share)[..., None] * (outer - inner)


def side_rays(side: int) -> np.ndarray:
    """The rays down one side, from the top."""
    return np.arange(SIDE)[::-1] if side < 0 else SIDE + FAN + np.arange(SIDE)


class _Rays:
    """The picture, sampled on every ray at every radius."""

    def __init__(self, study: Study) -> None:
        face = study.face
        centre = face.place((0, -1.5, 1.6))[0]
        centre[1] = 0.5 * centre[1] + 0.5 * (face.marks(-1, 6)[0, 1] - 1.5)
        nape = face.from_canvas(study.trunk.nape)
        sway = np.interp(DROPS, (4, 14), (0, np.clip(nape[0] - centre[0], -4, 4)))
        self.origins = centre + np.column_stack([sway, DROPS])
        points = self.origins[:, None] + _RADII[:, None] * DIRECTIONS[:, None]
        self.canvas = face.to_canvas(points)
        self.lab = study.colours(points)
        self.bins = colour_bins(self.lab)
        self.clear, self.person = study.clear(points), study.on_person(points)
        self.on_face = within(area(face.outline), points)
        self.on_body = within(study.trunk.shape, self.canvas)
        self.face = (self.on_face * _RADII).max(axis=1)
        brows = np.vstack([face.marks(side, 107, 105, 70, 33) for side in (-1, 1)])
        self.brows = (
            within(area(np.vstack([brows[:4], brows[:3:-1]])).buffer(0.5), points) * _RADII
        ).max(axis=1)
        wide = np.hypot(7.6 * np.sqrt(1 - face.yaw**2), 9.3 * face.yaw)
        self.skull = 1 / np.hypot(DIRECTIONS[:, 0] / wide, DIRECTIONS[:, 1] / 9.0)
        cheeks = np.vstack([face.across(205, 174), face.across(123, 6)])
        cheeks = (cheeks[:, None] * 0.6 + cheeks * 0.4).reshape(-1, 2)
        self.tone = np.median(study.colours(cheeks), axis=0)

    @cached_property
    def edge(self) -> tuple[np.ndarray, np.ndarray]:
        """The radius at which each ray leaves the person, and whether that was plainly seen."""
        beyond = np.maximum(self.face, 4)[:, None] < _RADII
        leaves = np.argmax((~self.person & beyond) | (_RADII[-1] == _RADII), axis=1)
        radius = _RADII[leaves]
        path = (np.minimum(radius, self.skull)[:, None] - 1 < _RADII) & (
            radius[:, None] + 0.4 > _RADII
        )
        return radius, ~(path & (~self.clear | self.on_body)).any(axis=1) & (radius < 17)


def fit_hair(study: Study) -> Hair:
    rays = _Rays(study)
    radius, plain = rays.edge
    outer = _outline(rays)
    band = (np.maximum(rays.face + 0.8, outer - 2.2)[:, None] < _RADII) & (
        outer[:, None] - 0.45 > _RADII
    )
    band &= rays.clear & rays.person & (np.abs(_ANGLES) < 1.2)[:, None]
    brow = rays.on_face & rays.clear & (rays.face[:, None] - 0.6 > _RADII) & (DROPS < 6)[:, None]
    odds = _hair_odds(rays, band, brow)
    inner = _hairline(rays, odds, outer)
    bald = _is_bald(rays, band, inner, outer)
    falls = {
        side: Fall(0, True) if bald else _fall(study, rays, odds, band, side) for side in (-1, 1)
    }
    for side, fall in falls.items():
        down = side_rays(side)
        if fall.rays == 0:
            outer[down] = outer[down[0] + (-side)]
    outer = gaussian_filter1d(outer, 1.6)
    rough = np.abs(radius - gaussian_filter1d(median_filter(radius, 9), 3))[TOP][plain[TOP]]
    kind = "bald" if bald else "scarf" if _is_scarf(study, rays, odds, falls) else "hair"
    curl = float(np.clip((rough.mean() - 0.14) / 0.12, 0, 1)) if len(rough) > 20 else 0.0
    colour = median_colour(probe(study.key.image, rays.canvas), band)
    return Hair(rays.origins, np.minimum(inner, outer), outer, falls, kind, curl, colour)


def _outline(rays: _Rays) -> np.ndarray:
    """A stretch that a hand or the picture's edge hides is taken from the other side."""
    radius, plain = rays.edge
    known = plain | plain[::-1]
    spare = np.where(plain, radius - rays.skull, (radius - rays.skull)[::-1])
    index = np.arange(len(radius))
    if known[TOP].sum() < 8:
        return rays.skull + 0.9
    spare = median_filter(np.interp(index, index[known], spare[known]), 7, mode="nearest")
    outer = rays.skull + np.clip(spare, np.where(DROPS > 3, -3, -1), 7)
    outer[TOP] = np.maximum(outer, rays.face + 0.25 + 1.6 * np.cos(_ANGLES) ** 2)[TOP]
    return outer


def _hair_odds(rays: _Rays, band: np.ndarray, brow: np.ndarray) -> np.ndarray:
    """From -1 for the face's skin to 1 for hair."""
    if band.sum() < 20 or brow.sum() < 20:
        return np.zeros(band.shape)
    hair = density(rays.bins[band])
    # A fringe lies within the face's outline: the sample of skin must lose the hair's colours.
    low = brow & (DROPS > 2)[:, None]
    first = np.log((hair + 1e-4) / (density(rays.bins[low if low.sum() > 20 else brow]) + 4e-4))
    skin = density(rays.bins[brow & (first[rays.bins] < 1.5)])
    return np.tanh(np.log((hair + 1e-4) / (skin + 1e-4)) / 2)[rays.bins]


def _hairline(rays: _Rays, odds: np.ndarray, outer: np.ndarray) -> np.ndarray:
    """The smooth path that best parts skin from hair, found by dynamic programming."""
    votes = odds * rays.clear * (outer[:, None] > _RADII)
    usual = rays.face + 1.0 * np.cos(_ANGLES) ** 2 - 0.3
    cost = np.cumsum(votes, axis=1) * 0.15 + 0.035 * (_RADII - usual[:, None]) ** 2
    nearest = np.maximum(rays.brows, np.where(np.abs(_ANGLES) > 1.3, rays.face - 1.6, 0))
    cost += 50 * ((nearest[:, None] > _RADII) | (outer[:, None] < _RADII))
    bend = 0.5 * np.abs(_RADII[:, None] - _RADII) ** 1.5
    total, steps = cost[SIDE], []
    for row in cost[TOP][1:]:
        options = total + bend
        steps.append(options.argmin(axis=1))
        total = options.min(axis=1) + row
    path = [int(total.argmin())]
    for step in steps[::-1]:
        path.append(step[path[-1]])
    inner = np.maximum(rays.face, 4.5)
    inner[TOP] = gaussian_filter1d(_RADII[path[::-1]], 1.1, mode="nearest")
    return inner


def _is_bald(rays: _Rays, band: np.ndarray, inner: np.ndarray, outer: np.ndarray) -> bool:
    forehead = (rays.brows[:, None] + 0.5 < _RADII) & (rays.face[:, None] > _RADII) & rays.clear
    forehead &= (np.abs(_ANGLES) < 0.8)[:, None]
    if band.sum() < 20 or forehead.sum() < 20:
        return False
    top, below = np.median(rays.lab[band], axis=0), np.median(rays.lab[forehead], axis=0)
    if np.abs(below[0] - rays.tone[0]) > 25:
        below = rays.tone
    hue = np.linalg.norm(top[1:] / (top[0] + 16) - below[1:] / (below[0] + 16))
    light = (top[0] + 16) / (below[0] + 16)
    bulk = np.mean((outer - rays.skull)[TOP])
    DEBUG.update(hue=hue, light=light, bulk=bulk)
    return bool(hue < 0.08 and light > 0.8 and bulk < 0.7)


def _fall(study: Study, rays: _Rays, odds: np.ndarray, band: np.ndarray, side: int) -> Fall:
    down = side_rays(side)
    radius, _ = rays.edge
    beside = (
        rays.person & ~rays.on_face & ~rays.on_body & (np.minimum(radius, 15)[:, None] > _RADII)
    )
    beside &= np.maximum(rays.face, 4.5)[:, None] + 0.3 < _RADII
    hair = np.log((density(rays.bins[band]) + 1e-4) / (study.seen.cloth_density + 3e-4))[rays.bins]
    hairy = beside & rays.clear & (odds > -0.3) & (hair > -1.2)
    amount = hairy.sum(axis=1) * 0.15
    hidden = (beside & ~rays.clear).sum(axis=1) * 0.15 > 1
    amount = np.where(hidden, np.where(hidden[::-1], 0.8, amount[::-1]), amount)[down]
    neck = (rays.on_body & (_RADII > 8)).any(axis=1)[down]
    shoulder = int(neck.argmax()) if neck.any() else SIDE
    votes = np.clip(amount - 0.8, -0.8, 0.8)[:shoulder]
    length = int(np.argmax(np.r_[0, np.cumsum(votes)]))
    at_ear = down[3:11]
    zone = (rays.face[at_ear, None] + 0.1 < _RADII) & (rays.face[at_ear, None] + 1.3 > _RADII)
    zone &= rays.clear[at_ear] & rays.person[at_ear]
    ear = bool(zone.sum() > 10 and odds[at_ear][zone].mean() < -0.1)
    DEBUG[f"f{side}"] = (length, shoulder, ear)
    if length * PITCH < 7.5:
        return Fall(0, True)
    if length < shoulder - 3:
        return Fall(length, ear)
    chest = rays.on_body & rays.clear & (hair > 1) & (odds > -0.2) & (_RADII > 3.5) & (_RADII < 12)
    widths = chest[down[shoulder:]].sum(axis=1) * 0.15
    extra = int(np.argmax(np.r_[0, np.cumsum(np.clip(widths - 1.6, -1.6, 1.6))]))
    if extra * PITCH < 3:
        return Fall(min(shoulder + 10, SIDE), ear)
    last = down[shoulder + extra - 4 : shoulder + extra]
    out = float(np.clip((chest[last] * _RADII).sum() / max(chest[last].sum(), 1), 6, 10.5))
    x, y = rays.origins[last[-1]] + (side * out, 1.0)
    return Fall(min(shoulder + 10, SIDE), ear, (x, y))


def _is_scarf(study: Study, rays: _Rays, odds: np.ndarray, falls: dict[int, Fall]) -> bool:
    return False


DEBUG: dict = {}
