"""Where the hair lies: its outline and hairline, in centimetres in the head's frame."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d, grey_opening, median_filter

from ...signing.masks_survey import median_colour, probe
from ..body.study import Study
from .hair_grain import sweep, waviness
from .hair_kind import HAIRLESS, Fall, Kind, ears_show, hair_falls, hair_kind
from .hair_lie import FRONT, Lie, hair_lie, has_receded, is_tied
from .hair_rays import (
    ANGLES,
    CROWN,
    DIRECTIONS,
    DROPS,
    FAN,
    FEW,
    PITCH,
    RADII,
    SIDE,
    STEP,
    TOP,
    Rays,
    side_rays,
    span,
)
from .hair_tone import hair_tone

_SIDES = (-1, 1)
_BUN = 1.2  # the least height of one; tufts and the mask's own bumps reach about 0.7
_JAW = 11.0  # how far down the side of the head its corner lies
_LIT = 0.45, 0.9  # the shares of hanging hair's depth that neither ears nor the neck's shade reach


@dataclass(frozen=True, eq=False)
class Hair:
    origins: np.ndarray  # (rays, 2)
    bearing: np.ndarray  # of the face on which it was seen
    inner: np.ndarray  # (rays,) where the face or neck ends and the hair begins
    outer: np.ndarray
    falls: dict[int, Fall]  # -1 is the picture's left
    kind: Kind
    lie: Lie
    parting: int  # a ray
    bun: int | None  # the ray on which one stands
    colour: tuple[int, int, int]
    sweep: float  # from -1 to 1: how far the front hair is brushed to the picture's right
    wave: float  # from 0 for long hair that hangs straight, to 1
    tone: float  # its share of the face's light
    tied: bool = False  # drawn back over the ears, and gathered out of sight or in a tail
    # On a turned head, how far each ray has moved at the hairline, half way and at the outline.
    slides: np.ndarray | None = None  # (3, rays), as x + iy
    like: "Hair | None" = None  # the same hair in the frame that settles its style

    def at(self, rays: np.ndarray, share: np.ndarray | float) -> np.ndarray:
        """Points on fractional rays, from the hairline (share 0) to the outline (1)."""
        inner, bow, outer = (np.interp(rays, np.arange(len(edge)), edge) for edge in self._edges)
        point = inner + share * (outer - inner + (1 - share) * bow)
        return np.stack([point.real, point.imag], axis=-1)

    @cached_property
    def depths(self) -> np.ndarray:
        """From hairline to outline, on each ray."""
        return np.abs(self._edges[2] - self._edges[0])

    @cached_property
    def _edges(self) -> list[np.ndarray]:
        radii = self.inner, self.outer
        inner, outer = ((self.origins + radius[:, None] * DIRECTIONS) @ (1, 1j) for radius in radii)
        first, middle, last = np.zeros((3, len(inner))) if self.slides is None else self.slides
        return [inner + first, 4 * middle - 2 * (first + last), outer + last]


def fit_hair(study: Study, like: Hair | None = None) -> Hair:
    """`like`, the same hair seen in another frame, settles its kind, and what is hidden here."""
    rays = Rays(study)
    outer, bun = _without_bun(rays, _outline(rays))
    cap = span(np.maximum(rays.face + 0.5, outer - 2.2), outer - 0.4)
    cap &= rays.clear & rays.person & (np.abs(ANGLES) < 1.25)[:, None]
    cheeks = span(1.5, rays.face - 1.5) & rays.clear & (np.abs(DROPS - 4.2) < 1.2)[:, None]
    odds, cover = _hair_odds(rays, cap, cheeks)
    backdrop = span(rays.edge[0] + 0.5, rays.edge[0] + 1.5) & rays.clear & (DROPS == 0)[:, None]
    melts, bare = _alike(rays, cover, backdrop), _alike(rays, cover, cheeks)
    if melts and not bare:  # dents and bumps in such an outline mean nothing
        spare, bun = outer - rays.skull, None
        outer[TOP] = (rays.skull + np.maximum(spare, np.minimum(spare[::-1], 2.5).clip(0.8)))[TOP]
    inner = _hairline(rays, odds, outer)
    falls = like.falls if like else hair_falls(study, rays, odds, cover, has_receded(inner))
    kind = like.kind if like else hair_kind(study, rays, cover, inner, outer, falls)
    # Any hair seems sleek if it melts into the backdrop, and so does a bald head in shade.
    sleek = kind in ("hair", "cropped") and not (bun or falls[1].rays or melts or bare)
    tied = like.tied if like else sleek and is_tied(rays, inner, outer, falls)
    mop = kind == "curls" and 0 < falls[1].rays * PITCH < _JAW  # hanging, it would be a bob
    if kind in HAIRLESS:
        falls = dict.fromkeys(_SIDES, Fall())
    elif mop:
        ears = ears_show(rays, odds)
        falls = {side: Fall(ear=ears, mop=fall.rays) for side, fall in falls.items()}
    elif kind == "waves" and not like:
        falls = {side: replace(fall, ear=ears_show(rays, odds)) for side, fall in falls.items()}
    elif kind != "scarf" and not (tied or bun):  # beside cut hair, a tail is a collar or a shadow
        falls = {side: replace(fall, tail=False) for side, fall in falls.items()}
    elif kind == "scarf":
        falls = dict.fromkeys(_SIDES, Fall(SIDE - 10, ear=False))
    for side, fall in falls.items():
        if not (fall.rays or fall.mop):  # ears are no part of the outline
            down = side_rays(side)
            outer[down] = outer[down[0] - side]
    parting, lie = hair_lie(rays, inner, long=tied or falls[1].rays > 0 or bun is not None)
    brushed = like.sweep if like else sweep(study, _band(rays, inner, outer, FRONT, 0, 0.7))
    if like:
        lie, bun = like.lie, like.bun
        parting = like.parting if lie == "aside" else parting
    if lie == "parted" and abs(parting - CROWN) < 5:  # hair falls away from its parting
        parting -= round(np.interp(brushed, (-1, -0.5, 0.5, 1), (-6, 0, 0, 6)))
    inner[TOP] = _tidied(rays, inner, parting, "swept" if kind == "curls" else lie)
    tone = like.tone if like else _tone(rays, inner, outer, falls, cheeks)
    if not falls[1].rays and kind == "hair":  # drawn, short hair looks taller than it is
        outer -= 0.35 * np.maximum(outer - rays.skull - 1.5, 0)
    if lie == "tufted" and kind in ("hair", "cropped"):  # a deep band of it would be a cap
        excess = np.maximum(outer - inner - 3.5, 0) * np.cos(ANGLES).clip(0) ** 2
        inner, outer = inner + 0.2 * excess, outer - 0.25 * excess
    if lie == "parted":  # and a shallow band of this, a bald brow
        lack = np.clip(1 + 1.5 * np.cos(ANGLES) - outer + inner, 0, 1) * (DROPS == 0)
        inner, outer = inner - 0.6 * lack * np.cos(ANGLES), outer + 0.4 * lack
    if kind not in HAIRLESS:
        outer[TOP] = np.maximum(outer, inner + 0.7 + 0.7 * np.cos(ANGLES))[TOP]
    if like:
        unseen = _unseen(rays, outer)
        inner, outer = inner + unseen * (like.inner - inner), outer + unseen * (like.outer - outer)
    outer = gaussian_filter1d(
        _behind_far_cheek(rays, outer), 2.4 if kind in ("hair", "waves", "curls") else 4
    )
    colour = median_colour(probe(study.key.image, rays.canvas), cover)
    inner = np.minimum(inner, outer - 0.3)
    wave = like.wave if like else _wave(study, rays, inner, outer, falls) * (kind == "hair")
    seen = rays.origins, study.face.bearing, inner, outer
    return Hair(*seen, falls, kind, lie, parting, bun, colour, brushed, wave, tone, tied, like=like)


def _alike(rays: Rays, cover: np.ndarray, other: np.ndarray) -> bool:
    """Whether most of some samples have the colour of what covers the head."""
    if min(cover.sum(), other.sum()) < FEW:
        return False
    return bool(np.median(rays.distance(rays.shades(cover))[other]) < 8)


def _body_of(
    rays: Rays, inner: np.ndarray, outer: np.ndarray, falls: dict[int, Fall]
) -> np.ndarray:
    """The samples that are well within the hair."""
    depth = outer - inner
    above_ends = 0.6 * PITCH * min(fall.rays for fall in falls.values()) >= DROPS
    return span(inner + 0.2 * depth, inner + 0.7 * depth) & rays.clear & above_ends[:, None]


def _band(
    rays: Rays, inner: np.ndarray, outer: np.ndarray, which: np.ndarray, near: float, far: float
) -> np.ndarray:
    """A polygon on some rays, between two shares of the way from hairline to outline."""
    first, last = (
        (rays.origins + (inner + share * (outer - inner))[:, None] * DIRECTIONS)[which]
        for share in (near, far)
    )
    return np.vstack([first, last[::-1]])


def _hanging(
    rays: Rays, inner: np.ndarray, outer: np.ndarray, falls: dict[int, Fall]
) -> list[np.ndarray]:
    """On each side where hair hangs, its rays from the ear to the shoulder or to its ends."""
    landed = (rays.on_body & span((inner + outer) / 2, outer)).any(axis=1)
    sides = (side_rays(side)[: fall.rays] for side, fall in falls.items())
    free = (down[np.cumsum(landed[down]) == 0] for down in sides)
    return [down[6:-1] for down in free if len(down) > 9]


def _wave(
    study: Study, rays: Rays, inner: np.ndarray, outer: np.ndarray, falls: dict[int, Fall]
) -> float:
    hanging = _hanging(rays, inner, outer, falls)
    if not hanging or not study.face.measured or abs(rays.yaw) > 0.3:
        return 0.0  # from the side, the ear and the cheek get in the way
    across = waviness(study, [_band(rays, inner, outer, down, *_LIT) for down in hanging])
    straight = 0.21 if falls[1].clear else 0.12  # the ends of a bob curve in, and so run across
    return float(np.interp(across - straight, (0, 0.035), (0, 1)))


def _tone(
    rays: Rays, inner: np.ndarray, outer: np.ndarray, falls: dict[int, Fall], cheeks: np.ndarray
) -> float:
    depth, lengths = outer - inner, np.zeros_like(cheeks)
    for down in _hanging(rays, inner, outer, falls):
        lengths[down] = (span(*(inner + s * depth for s in _LIT)) & rays.clear & rays.person)[down]
    return hair_tone(rays, _body_of(rays, inner, outer, falls), cheeks, lengths)


def _behind_far_cheek(rays: Rays, outer: np.ndarray) -> np.ndarray:
    """A turned face hides the hair on its far side; what juts out there is a hand or an arm."""
    if abs(rays.yaw) < 0.45:
        return outer
    far = (ANGLES * rays.yaw > 0) & (DROPS > 0)
    return np.where(far, np.minimum(outer, rays.face[far].max() + 1.5), outer)


def _unseen(rays: Rays, outer: np.ndarray) -> np.ndarray:
    """From 0 to 1 for each ray. Hands over much of the hair spoil its colours everywhere."""
    band = span(rays.brows, outer)
    hidden = (band & ~rays.clear).sum(axis=1) / np.maximum(band.sum(axis=1), 1)
    return np.minimum(2 * gaussian_filter1d(hidden, 4) + 3 * hidden[TOP].mean(), 1)


def _tidied(rays: Rays, inner: np.ndarray, parting: int, lie: Lie) -> np.ndarray:
    """The hairline as an artist would simplify it: one curve, or two that meet at the parting."""
    if lie not in ("parted", "aside"):
        return gaussian_filter1d(inner[TOP], 2.0, mode="nearest")
    fan = np.arange(SIDE, SIDE + FAN)
    away = (fan - parting) / FAN
    terms = [np.ones(FAN)] + [np.maximum(s * away, 0) ** n for s in _SIDES for n in (1, 2, 3)]
    peaked = inner[TOP] + 0.5 * np.exp(-np.abs(fan - parting) / 3)
    return np.array(terms).T @ np.linalg.lstsq(np.array(terms).T, peaked, rcond=None)[0]


def _outline(rays: Rays) -> np.ndarray:
    """A stretch that is hidden, or melts into the backdrop, is taken from the other side."""
    radius, plain = rays.edge
    known, spare = plain | plain[::-1], radius - rays.skull
    if known[TOP].sum() < 8 or rays.in_profile:
        return np.maximum(rays.skull, rays.face) + 0.9 + 1.2 * np.cos(ANGLES)
    spare, index = np.where(plain, spare, spare[::-1]), np.arange(len(radius))
    if abs(rays.yaw) < 0.25:
        spare = np.where(
            rays.stands_out < rays.stands_out[::-1], np.maximum(spare, spare[::-1]), spare
        )
    spare = median_filter(np.interp(index, index[known], spare[known]), 9, mode="nearest")
    spare = np.minimum(spare, spare[::-1] + 2.5 + 0.2 * DROPS + 6 * abs(rays.yaw))
    spare -= 0.15 + 0.3 * np.maximum(spare - 3, 0)  # the mask takes in flyaway hairs
    outer = rays.skull + np.clip(spare, np.where(DROPS > 3, -3, -1), 7)
    outer[TOP] = np.maximum(outer, rays.face + 0.5 + 1.7 * np.cos(ANGLES) ** 2)[TOP]
    return outer


def _without_bun(rays: Rays, outer: np.ndarray) -> tuple[np.ndarray, int | None]:
    """A narrow bump on the crown is a bun. Left in the outline, it would make the head a cone."""
    spare = outer - rays.skull
    level = grey_opening(spare, 21)
    middle = np.arange(CROWN - 10, CROWN + 11)
    bump = (spare - np.maximum(level, 0.8))[middle]  # a narrow head has a bump but no bun
    if bump.max() < _BUN:
        return outer, None
    outer = outer.copy()
    outer[TOP] = (rays.skull + level)[TOP]
    return outer, round(np.average(middle, weights=bump))


def _hair_odds(rays: Rays, cap: np.ndarray, cheeks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From -1 for the face's skin to 1 for what covers the head; and a sample of that cover."""
    if cap.sum() < FEW or cheeks.sum() < FEW:
        return np.zeros(cap.shape), cap
    to_skin = rays.distance(rays.shades(cheeks))
    cover = cap & (to_skin >= np.percentile(to_skin[cap], 30))
    to_hair = rays.distance(rays.shades(cover))
    # The forehead is often lit unlike the cheeks, so what of it is no fringe joins the sample.
    forehead = span(rays.brows + 0.3, rays.face - 0.3) & rays.clear & (to_skin < to_hair)
    forehead &= (np.abs(ANGLES) < 1.1)[:, None]
    if forehead.sum() > FEW:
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
    cost += 50 * ~span(nearest, np.minimum(outer, rays.face + 0.25 + 4.6 * np.cos(ANGLES) ** 2))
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
