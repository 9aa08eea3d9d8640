"""Where the hair lies and what kind it is, in centimetres in the head's frame."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening, median_filter

from ..signing.masks_colour import colour_bins, density
from ..signing.masks_survey import median_colour, probe
from .body_study import Study
from .hair_rays import (
    ANGLES,
    CROWN,
    DIRECTIONS,
    DROPS,
    FAN,
    PITCH,
    RADII,
    SIDE,
    STEP,
    TOP,
    Rays,
    side_rays,
    span,
)

Kind = Literal["bald", "balding", "cropped", "hair", "curls", "scarf"]
Lie = Literal["swept", "parted", "fringe"]
HAIRLESS = ("bald", "balding")  # on top; a balding head keeps its hair above the ears
_FEW = 20  # samples, below which a colour is unknown
_EAR_LOBE = 7.5  # hair that ends above this level is short
_SIDES = (-1, 1)


@dataclass(frozen=True)
class Fall:
    """The hair on one side of the face."""

    rays: int = 0  # how many rays down the side it reaches; 0 if it ends at the ear
    ear: bool = True  # whether the ear shows
    lock: float = 0.0  # the level down to which it lies in front of the shoulder, if it does


@dataclass(frozen=True, eq=False)
class Hair:
    origins: np.ndarray  # (rays, 2)
    inner: np.ndarray  # (rays,) where the face or neck ends and the hair begins
    outer: np.ndarray
    falls: dict[int, Fall]  # -1 is the picture's left
    kind: Kind
    lie: Lie
    parting: int  # a ray
    bun: int | None  # the ray on which one stands
    colour: tuple[int, int, int]

    def at(self, rays: np.ndarray, share: np.ndarray | float) -> np.ndarray:
        """Points on fractional rays, from the hairline (share 0) to the outline (1)."""
        inner, outer = (
            np.stack([np.interp(rays, np.arange(len(edge)), axis) for axis in edge.T], axis=-1)
            for edge in (self.origins + r[:, None] * DIRECTIONS for r in (self.inner, self.outer))
        )
        return inner + np.asarray(share)[..., None] * (outer - inner)


def fit_hair(study: Study, like: Hair | None = None) -> Hair:
    """`like`, the same hair seen in another frame, settles its kind and length."""
    rays = Rays(study)
    outer, bun = _without_bun(rays, _outline(rays))
    cap = span(np.maximum(rays.face + 0.5, outer - 2.2), outer - 0.4)
    cap &= rays.clear & rays.person & (np.abs(ANGLES) < 1.25)[:, None]
    cheeks = span(1.5, rays.face - 1.5) & rays.clear & (np.abs(DROPS - 4.2) < 1.2)[:, None]
    odds, cover = _hair_odds(rays, cap, cheeks)
    inner = _hairline(rays, odds, outer)
    falls = like.falls if like else _falls(study, rays, odds, cover)
    kind = like.kind if like else _kind(study, rays, cover, inner, outer, falls)
    if kind in HAIRLESS:
        falls = dict.fromkeys(_SIDES, Fall())
    elif kind == "scarf":
        falls = dict.fromkeys(_SIDES, Fall(SIDE - 10, ear=False))
    for side, fall in falls.items():
        if not fall.rays:  # ears are no part of the outline
            down = side_rays(side)
            outer[down] = outer[down[0] - side]
    parting, lie = _lie(rays, inner, outer, long=falls[1].rays > 0)
    if like:
        lie, bun = like.lie, like.bun
    inner[TOP] = _tidied(inner, parting, lie)
    if kind not in HAIRLESS:
        outer[TOP] = np.maximum(outer, inner + 0.7 + 0.7 * np.cos(ANGLES))[TOP]
    outer = gaussian_filter1d(outer, 2.4 if kind in ("hair", "curls") else 4)
    colour = median_colour(probe(study.key.image, rays.canvas), cover)
    inner = np.minimum(inner, outer - 0.3)
    return Hair(rays.origins, inner, outer, falls, kind, lie, parting, bun, colour)


def _lie(rays: Rays, inner: np.ndarray, outer: np.ndarray, long: bool) -> tuple[int, Lie]:
    """The ray of the parting, where the hairline peaks, and how the hair leaves it."""
    front = np.arange(CROWN - 13, CROWN + 14)
    height = inner * np.cos(ANGLES)
    parting = int(front[np.argmax(inner[front] - 0.005 * (front - CROWN) ** 2)])
    if np.percentile((inner - rays.brows)[front], 45) < 1.3:
        return (parting + 2 * CROWN) // 3, "fringe"
    peak = height[parting] - height[[parting - 12, parting + 12]].max()
    sleek = np.mean((outer - rays.skull)[TOP]) < 2.15
    return parting, "parted" if long or peak > (0.4 if sleek else 1.9) else "swept"


def _tidied(inner: np.ndarray, parting: int, lie: Lie) -> np.ndarray:
    """The hairline as an artist would simplify it: one curve, or two that meet at the parting."""
    if lie != "parted":
        return gaussian_filter1d(inner[TOP], 1.8 if lie == "swept" else 2.6, mode="nearest")
    fan = np.arange(SIDE, SIDE + FAN)
    away = (fan - parting) / FAN
    terms = [np.ones(FAN)] + [np.maximum(s * away, 0) ** n for s in _SIDES for n in (1, 2, 3)]
    peaked = inner[TOP] + 0.5 * np.exp(-np.abs(fan - parting) / 3)
    return np.array(terms).T @ np.linalg.lstsq(np.array(terms).T, peaked, rcond=None)[0]


def _outline(rays: Rays) -> np.ndarray:
    """A stretch that a hand or the picture's edge hides is taken from the other side."""
    radius, plain = rays.edge
    known, spare = plain | plain[::-1], radius - rays.skull
    if known[TOP].sum() < 8:
        return np.maximum(rays.skull, rays.face) + 0.9 + 1.2 * np.cos(ANGLES)
    spare, index = np.where(plain, spare, spare[::-1]), np.arange(len(radius))
    spare = median_filter(np.interp(index, index[known], spare[known]), 9, mode="nearest")
    spare = np.minimum(spare, spare[::-1] + 2.5 + 0.2 * DROPS)
    spare -= 0.15 + 0.3 * np.maximum(spare - 3, 0)  # the mask takes in flyaway hairs
    outer = rays.skull + np.clip(spare, np.where(DROPS > 3, -3, -1), 7)
    outer[TOP] = np.maximum(outer, rays.face + 0.5 + 1.7 * np.cos(ANGLES) ** 2)[TOP]
    return outer


def _without_bun(rays: Rays, outer: np.ndarray) -> tuple[np.ndarray, int | None]:
    """A narrow bump on the crown is a bun. Left in the outline, it would make the head a cone."""
    spare = outer - rays.skull
    level = grey_opening(spare, 21)
    middle = np.arange(CROWN - 10, CROWN + 11)
    bump = (spare - level)[middle]
    if bump.max() < 1.7:
        return outer, None
    outer = outer.copy()
    outer[TOP] = (rays.skull + level)[TOP]
    return outer, round(np.average(middle, weights=bump))


def _hair_odds(rays: Rays, cap: np.ndarray, cheeks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From -1 for the face's skin to 1 for what covers the head; and a sample of that cover."""
    if cap.sum() < _FEW or cheeks.sum() < _FEW:
        return np.zeros(cap.shape), cap
    to_skin = rays.distance(rays.shades(cheeks))
    cover = cap & (to_skin >= np.percentile(to_skin[cap], 30))
    to_hair = rays.distance(rays.shades(cover))
    # The forehead is often lit unlike the cheeks, so what of it is no fringe joins the sample.
    forehead = span(rays.brows + 0.3, rays.face - 0.3) & rays.clear & (to_skin < to_hair)
    forehead &= (np.abs(ANGLES) < 1.1)[:, None]
    if forehead.sum() > _FEW:
        to_skin = np.minimum(to_skin, rays.distance(rays.shades(forehead)))
    return np.tanh(2.5 * (to_skin - to_hair) / (to_skin + to_hair + 3)), cover


def _hairline(rays: Rays, odds: np.ndarray, outer: np.ndarray) -> np.ndarray:
    """The smooth path that best parts skin from hair, found by dynamic programming."""
    usable = rays.clear & span(-1, outer - 0.2)
    change = np.linalg.norm(np.roll(rays.lab, -2, 1) - np.roll(rays.lab, 2, 1), axis=2)
    edges = np.tanh(change / 18) * (np.roll(odds, -3, 1) > np.roll(odds, 3, 1)) * usable
    usual = rays.face + 1.2 * np.cos(ANGLES) ** 2 - 0.2
    cost = STEP * np.cumsum(odds * usable, axis=1) - 0.9 * edges
    cost += 0.04 * (RADII - usual[:, None]) ** 2
    nearest = np.maximum(rays.brows, np.where(np.abs(ANGLES) > 1.2, rays.face - 1.3, 0))
    cost += 50 * ~span(nearest, np.minimum(outer, rays.face + 0.25 + 3.2 * np.cos(ANGLES) ** 3))
    bend = 1.1 * np.abs(RADII[:, None] - RADII) ** 1.6
    total, steps = cost[SIDE], []
    for row in cost[TOP][1:]:
        options = total + bend
        steps.append(options.argmin(axis=1))
        total = options.min(axis=1) + row
    path = [int(total.argmin())]
    for step in steps[::-1]:
        path.append(step[path[-1]])
    inner = np.maximum(rays.face, 4.5)
    inner[TOP] = gaussian_filter1d(RADII[path[::-1]], 1.7, mode="nearest")
    return inner


def _best_run(votes: np.ndarray) -> int:
    """How many of the first votes give the highest sum."""
    return int(np.argmax(np.r_[0, np.cumsum(votes)]))


def _falls(study: Study, rays: Rays, odds: np.ndarray, cover: np.ndarray) -> dict[int, Fall]:
    """Hair is seldom long on one side only, so each side's evidence counts for the other too."""
    shades = rays.lab[cover][::4, None] * np.float32([[0.7] * 3, [1] * 3, [1.25] * 3])
    hair = density(colour_bins(shades).ravel())
    unlike_cloth = np.log((hair + 1e-4) / (study.seen.cloth_density + 3e-4))[colour_bins(rays.lab)]
    # Fair hair has the colours of skin. Then only its place tells it from an ear or the neck.
    fair = not cover.any() or np.mean(probe(study.seen.skin, rays.canvas)[cover] > 0) > 0.6
    hairy = rays.clear & (odds > (-0.9 if fair else -0.3))
    if not fair and cover.sum() >= _FEW:
        lit = rays.shades(cover)
        hairy &= rays.distance(np.vstack([lit, 0.45 * lit[:1], 1.3 * lit[2:]])) < 12
    ear = np.where(fair & (DROPS < 7), 1.4, 0.4)
    beside = span(np.maximum(rays.face + ear, 6.2), np.minimum(rays.edge[0], 15)) & ~rays.on_body
    widths = STEP * (beside & hairy & (unlike_cloth > -1.2)).sum(axis=1)
    hidden = STEP * (beside & ~rays.clear).sum(axis=1) > 1
    votes = np.clip(widths - 0.8, -0.8, 1.6)
    votes = np.where(hidden, np.where(hidden[::-1], -0.05, votes[::-1]), votes)
    votes = 0.35 * votes + 0.65 * np.minimum(votes, votes[::-1])
    chest = span(5.5, 12) & rays.on_body & hairy & (unlike_cloth > 1)
    in_front = np.clip(STEP * chest.sum(axis=1) - 1.5, -1.5, 1.5) * rays.clear[:, 50]

    first = int(5 / PITCH)  # above this, an ear may stand in front of the hair
    lengths, shoulders, ears = {}, {}, {}
    for side in _SIDES:
        down = side_rays(side)
        reaches = (rays.on_body & (RADII > 8.5)).any(axis=1)[down]
        shoulders[side] = max(int(reaches.argmax()) if reaches.any() else SIDE, first)
        lengths[side] = first + _best_run(votes[down[first : shoulders[side]]])
        zone = (span(rays.face + 0.1, rays.face + 1.3) & rays.clear & rays.person)[down[3:11]]
        ears[side] = odds[down[3:11]][zone].mean() if zone.sum() > 10 else 0.0
    length = int(np.mean(list(lengths.values())))
    if length * PITCH < _EAR_LOBE + 1:
        return dict.fromkeys(_SIDES, Fall())
    shown = {side: bool(not fair and ears[side] < -0.4 and ears[-side] < 0.3) for side in _SIDES}
    if length < min(shoulders.values()) - 2:
        return {side: Fall((length + lengths[side]) // 2, shown[side]) for side in _SIDES}
    below = max(shoulders.values())
    extra = _best_run(sum(in_front[side_rays(side)[below:]] for side in _SIDES))
    lock = (below + extra) * PITCH if extra * PITCH > 2 else 0.0
    return {side: Fall(min(shoulders[side] + 10, SIDE), shown[side], lock) for side in _SIDES}


def _kind(
    study: Study,
    rays: Rays,
    cover: np.ndarray,
    inner: np.ndarray,
    outer: np.ndarray,
    falls: dict[int, Fall],
) -> Kind:
    front = (np.abs(ANGLES) < 0.8)[:, None] & rays.clear & rays.person
    forehead, crown = span(rays.brows + 0.3, inner) & front, span(outer - 2, outer - 0.5) & front
    if min(forehead.sum(), crown.sum()) < _FEW:
        forehead = span(0, rays.brows) & front
    if min(forehead.sum(), crown.sum(), cover.sum()) < _FEW:
        return "hair"
    bulk = np.mean((outer - rays.skull)[TOP])
    if _skin_like(rays, crown, forehead, 0.78) and bulk < 1.9 and not falls[1].rays:
        temples = span(outer - 1.5, outer - 0.3) & rays.clear & rays.person
        temples &= (np.abs(np.abs(ANGLES) - 1.2) < 0.2)[:, None]
        light = rays.lab[..., 0] + 16
        if not temples.any() or np.percentile(light[temples], 60) > 0.66 * light[forehead].mean():
            return "bald"
        if _skin_like(rays, crown, forehead, 0.88):
            return "balding"
    if falls[1].rays and _throat_is_wrapped(study, rays, cover):
        return "scarf"
    radius, plain = rays.edge
    bumps = np.abs(gaussian_filter1d(radius, 0.8) - gaussian_filter1d(radius, 3))
    sound = (gaussian_filter1d((~plain).astype(float), 3) < 0.02) & (DROPS < 1)
    rough = float(np.median(bumps[sound])) if sound.sum() > _FEW else 0.0
    sides = (outer - rays.skull)[np.abs(np.abs(ANGLES) - 1.15) < 0.2].reshape(2, -1).mean(axis=1)
    full = study.face.measured and not falls[1].rays and sides.min() > 2.8 and bulk > 3.1
    if full or (rough > 0.13 and bulk > 2):
        return "curls"
    return "cropped" if bulk < 1.7 and not falls[1].rays else "hair"


def _skin_like(rays: Rays, sample: np.ndarray, skin: np.ndarray, darkest: float) -> bool:
    """Whether a sample has the skin's hue, and at least that share of its lightness."""
    one, other = (np.median(rays.lab[w], axis=0) + np.array([16, 0, 0]) for w in (sample, skin))
    hue = np.linalg.norm(one[1:] / one[0] - other[1:] / other[0])
    light = one[0] / other[0]
    return bool(light > darkest and hue < (0.11 if 0.82 < light < 1 else 0.085))


def _throat_is_wrapped(study: Study, rays: Rays, cover: np.ndarray) -> bool:
    """Whether what covers the head also runs under the chin, leaving no skin on the neck."""
    chin = rays.on_face.any(axis=1) * DROPS
    throat = span(-1, 4) & rays.clear & (np.abs(DROPS - chin.max() - 2.8) < 2.2)[:, None]
    if throat.sum() < 3 * _FEW:
        return False
    alike = rays.distance(rays.shades(cover))[throat] < 12
    bare = probe(study.seen.skin, rays.canvas)[throat] > 0
    jaw = span(-1, rays.face - 1) & rays.clear & (np.abs(DROPS - chin.max() + 2) < 1)[:, None]
    bearded = jaw.any() and np.median(rays.distance(rays.shades(cover))[jaw]) < 10
    return bool(alike.mean() > 0.7 and bare.mean() < 0.12 and not bearded)
