"""What kind of hair a head has, and how far down it falls."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...signing.masks_colour import colour_bins, density
from ...signing.masks_survey import probe
from ..body.study import Study
from .hair_rays import ANGLES, CROWN, DROPS, FEW, PITCH, RADII, SIDE, STEP, Rays, side_rays, span
from .hair_tail import tail_side

Kind = Literal["bald", "balding", "cropped", "hair", "waves", "curls", "scarf"]
HAIRLESS = ("bald", "balding")  # on top; a balding head keeps its hair above the ears
_EAR_LOBE = 7.5  # hair that ends above this level is short
_TO_COLLAR = 4.0  # hair that shows so far below both ears is more than a trimmed nape
_FULL = 3.1  # only tight curls stand so far out from the skull
# The least width of a bob beside the jaw, its least step in to the neck, and the most left there.
_BOB, _STEP_IN, _NOTCH = 2.2, 1.4, 2.5
# Hair that frames the face is wider than this; and, under a receding hairline, than this.
_SCANT, _SHAGGY = 2.2, 3.4
_SLIVER = 3.2  # what stands out further below the ear is a shoulder or a collar
_FLARE = 0.4  # loose hair stands further out from the jaw than this, and a neck in shade does not
_SIDES = (-1, 1)


@dataclass(frozen=True)
class Fall:
    """The hair on one side of the face."""

    rays: int = 0  # how many rays down the side it reaches; 0 if it ends at the ear
    ear: bool = True  # whether the ear shows
    lock: float = 0.0  # the level down to which it lies in front of the shoulder, if it does
    tail: bool = False  # whether tied hair shows behind the neck
    nape: float = 0.0  # how far below the ear's lobe hair shows behind the jaw
    mop: int = 0  # how many rays down the side curls stand out, which do not hang
    clear: bool = False  # whether hanging hair ends above the shoulder
    loose: bool = False  # whether the hair at the nape hangs to the collar


def _best_run(votes: np.ndarray) -> int:
    """How many of the first votes give the highest sum."""
    return int(np.argmax(np.r_[0, np.cumsum(votes)]))


def hair_falls(
    study: Study, rays: Rays, odds: np.ndarray, cover: np.ndarray, receded: bool
) -> dict[int, Fall]:
    """Hair is seldom long on one side only, so each side's evidence counts for the other too."""
    shades = rays.lab[cover][::4, None] * np.array([[0.7] * 3, [1] * 3, [1.25] * 3], np.float32)
    hair = density(colour_bins(shades).ravel())
    unlike_cloth = np.log((hair + 1e-4) / (study.seen.cloth_density + 3e-4))[colour_bins(rays.lab)]
    # Fair hair has the colours of skin. Then only its place tells it from an ear or the neck.
    fair = not cover.any() or np.mean(probe(study.seen.skin, rays.canvas)[cover] > 0) > 0.6
    hairy = rays.clear & (odds > (-0.9 if fair else -0.3))
    if not fair and cover.sum() >= FEW:
        lit = rays.shades(cover)
        hairy &= rays.distance(np.vstack([lit, 0.45 * lit[:1], 1.3 * lit[2:]])) < 12
    ear = np.where(fair & (DROPS < 7), 1.4, 0.4)
    beside = span(np.maximum(rays.face + ear, 6.2), np.minimum(rays.edge[0], 15)) & ~rays.on_body
    widths = STEP * (beside & hairy & (unlike_cloth > -1.2)).sum(axis=1)
    framing = _beside_cheeks(rays)
    if abs(rays.yaw) < 0.3 and np.percentile(framing, 12) > _BOB + 0.4:  # hair, in any light
        widths = np.where(DROPS < 10.5, np.maximum(widths, _BOB), widths)
    hidden = STEP * (beside & ~rays.clear).sum(axis=1) > 1
    votes = np.clip(widths - 0.8, -0.8, 1.6)
    neck = slice(int(9 / PITCH), int(13.5 / PITCH))
    tails = {side: bool(np.median(widths[side_rays(side)[neck]]) > 1.8) for side in _SIDES}
    votes = np.where(hidden, np.where(hidden[::-1], -0.05, votes[::-1]), votes)
    votes = 0.35 * votes + 0.65 * np.minimum(votes, votes[::-1])
    if abs(study.face.yaw) > 0.3:  # the face hides the far side, so a thick mass must do
        near = np.where(ANGLES * study.face.yaw < 0, widths, widths[::-1])
        votes = np.maximum(votes, np.clip(near - 2.8, -0.8, 1.6))
    chest_band = span(5.5, 12)
    chest = chest_band & rays.on_body & hairy & (unlike_cloth > 1)
    in_front = np.clip(STEP * chest.sum(axis=1) - 1.5, -1.5, 1.5) * (rays.clear | ~chest_band).all(
        axis=1
    )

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
    end = _overhang(study, rays)
    scant = np.percentile(framing, 65) < (_SHAGGY if receded else _SCANT)
    short = length * PITCH < _EAR_LOBE + 1 and not end
    if short or (scant and in_front.clip(0).sum() < 4):
        napes = {side: _nape(study, rays, cover, side) for side in _SIDES}
        if receded and (not short or max(napes.values()) > _TO_COLLAR):
            napes = dict.fromkeys(_SIDES, _TO_COLLAR + 0.4)
        if not any([*tails.values(), *napes.values()]) and (side := tail_side(study)):
            tails[side] = True
        loose = min(napes.values()) > _TO_COLLAR and (receded or _flare(study, rays) > _FLARE)
        if abs(study.face.yaw) < 0.15:  # seen from the front, it lies behind both ears
            napes = dict.fromkeys(_SIDES, max(napes.values()))
        return {side: Fall(tail=tails[side], nape=napes[side], loose=loose) for side in _SIDES}
    if rays.in_profile:  # nape and shoulder are not where the rays expect them
        return dict.fromkeys(_SIDES, Fall(min(length, int(10 / PITCH)), ear=False))
    shown = {side: bool(not fair and ears[side] < -0.4 and ears[-side] < 0.3) for side in _SIDES}
    if end or length < min(shoulders.values()) - 2:
        return {s: Fall(end or (length + lengths[s]) // 2, shown[s], clear=True) for s in _SIDES}
    below = max(shoulders.values())
    extra = _best_run(np.sum([in_front[side_rays(side)[below:]] for side in _SIDES], axis=0))
    lock = (below + extra) * PITCH if extra * PITCH > 2 else 0.0
    return {side: Fall(min(shoulders[side] + 10, SIDE), shown[side], lock) for side in _SIDES}


def _beside_cheeks(rays: Rays) -> np.ndarray:
    """How far the outline stands out from the face, from the ears to the jaw, where no hand is."""
    cheeks = np.abs(DROPS - 7) < 3
    seen = cheeks & (rays.clear | ~span(rays.face, rays.edge[0] + 0.5)).all(axis=1)
    return (
        (rays.edge[0] - np.maximum(rays.face, 5.5))[seen] if seen.sum() > 8 else np.array([_SCANT])
    )


def _flare(study: Study, rays: Rays) -> float:
    """How far the outline beside the neck stands out from the corners of the jaw."""
    lobes = study.face.across(132)
    neck = np.abs(rays.origins[:, 1] - lobes[:, 1].mean() - 2.7) < 1.3
    return float(rays.edge[0][neck].mean() - np.ptp(lobes[:, 0]) / 2) if neck.any() else 0.0


def _overhang(study: Study, rays: Rays) -> int:
    """The ray at which a mass below both ears steps in to the neck, or 0.

    Whatever its colour, and that of the clothes, this is hair that ends there.
    """
    lobes = study.face.across(132)[:, 1].mean() - rays.origins[SIDE, 1]
    first = int(max(lobes + 0.7, _EAR_LOBE) / PITCH)
    down = np.array([side_rays(side)[first : first + 14] for side in _SIDES])
    radius = rays.edge[0]
    widths = (radius - np.maximum(rays.face, 5.5))[down]
    neck = int(widths.mean(axis=0).argmin())
    seen = (rays.clear | ~span(rays.face, radius + 1))[down[:, : neck + 1]].all()
    if abs(rays.yaw) > 0.3 or not (seen and neck) or widths[:, neck].mean() > _NOTCH:
        return 0
    steps = widths[:, :neck].max(axis=1) - widths[:, neck]
    if widths[:, :neck].mean(axis=0).max() < _BOB:  # an ear, or hair that is tucked behind it
        return 0
    if steps.mean() < _STEP_IN or steps.min() < 0.4 * _STEP_IN:
        return 0
    hairy = widths[:, :neck].mean(axis=0) > widths[:, neck].mean() + 0.4 * steps.mean()
    return first + 1 + int(np.max(np.flatnonzero(hairy), initial=0))


def ears_show(rays: Rays, odds: np.ndarray) -> bool:
    """Whether skin shows among the hair beside either cheek, even if curls cover most of an ear."""
    zone = span(rays.face + 0.7, rays.face + 1.6) & rays.clear & rays.person
    sides = [odds[down][zone[down]] for down in (side_rays(side)[4:12] for side in _SIDES)]
    return any(len(side) > FEW and np.mean(side < 0) > 0.24 for side in sides)


def _nape(study: Study, rays: Rays, cover: np.ndarray, side: int) -> float:
    """A sliver under the ear that is as dark as the hair, and unlike the jaw and the backdrop."""
    lobe = study.face.marks(side, 132)[0, 1] - rays.origins[SIDE, 1]
    below = side_rays(side)[int(np.clip(lobe / PITCH - 1, 0, 20)) :][:8]
    light, depth = rays.lab[below, :, 0], probe(study.seen.depth, rays.canvas[below])
    jaw = (span(rays.face - 1.8, rays.face - 0.3) & rays.clear)[below]
    backdrop = (depth < -0.02) & (depth > -0.08) & rays.clear[below]
    if min(jaw.sum(), backdrop.sum(), cover.sum()) < FEW:
        return 0.0
    skin, hair = np.percentile(light[jaw], 30), np.median(rays.lab[cover][:, 0])
    if skin < hair + 12:
        return 0.0
    dark = (light < (skin + hair) / 2) & (depth > -0.012) & rays.clear[below]
    dark &= (
        np.linalg.norm(rays.lab[below] - np.median(rays.lab[below][backdrop], axis=0), axis=2) > 14
    )
    dark &= span(np.maximum(rays.face - 0.6, 4), 9.5)[below]
    dark &= rays.distance(rays.shades(cover))[below] < 28
    plain = rays.stands_out & (rays.edge[0] - np.maximum(rays.face, 5.5) < _SLIVER)
    widths = STEP * dark.sum(axis=1) * plain[below]
    length = PITCH * _best_run(np.minimum(widths - 0.2, 0.4))
    return length if length > 1.5 and widths[:4].max() > 0.4 else 0.0


def hair_kind(
    study: Study,
    rays: Rays,
    cover: np.ndarray,
    inner: np.ndarray,
    outer: np.ndarray,
    falls: dict[int, Fall],
) -> Kind:
    front = (np.abs(ANGLES) < 0.8)[:, None] & rays.clear & rays.person
    forehead, crown = span(rays.brows + 0.3, inner) & front, span(outer - 2, outer - 0.5) & front
    if min(forehead.sum(), crown.sum()) < FEW:
        forehead = span(0, rays.brows) & front
    if min(forehead.sum(), crown.sum(), cover.sum()) < FEW:
        return "hair"
    bulk = rays.bulk(outer)
    # A head that ends below the top of its skull has hair which the mask lost.
    domed = np.median((rays.edge[0] - rays.skull)[np.abs(ANGLES) < 0.3]) > -0.8
    if domed and _skin_like(rays, crown, forehead, 0.78) and bulk < 1.9 and not falls[1].rays:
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
    above = max(falls[1].rays * PITCH - 2, 1)  # the ends of the hair are ragged in any style
    sound = (gaussian_filter1d((~plain).astype(float), 3) < 0.02) & (above > DROPS)
    sound &= gaussian_filter1d((~rays.stands_out).astype(float), 3) < 0.2
    rough = float(np.mean(np.minimum(bumps[sound], 0.5))) if sound.sum() > FEW else 0.0
    sides = (outer - rays.skull)[np.abs(np.abs(ANGLES) - 1.15) < 0.2].reshape(2, -1).mean(axis=1)
    full = study.face.measured and not falls[1].rays and sides.min() > 2.8 and bulk > _FULL
    full = full and (inner - rays.brows)[CROWN] > 2  # over a fringe, it is a thick, straight cut
    sharp = study.face.centimetre / study.key.detail > 4.5  # blur makes any hair look full
    if sharp and (full or (rough > 0.16 and bulk > 2)):
        return "waves" if falls[1].rays and bulk < _FULL else "curls"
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
    if throat.sum() < 3 * FEW:
        return False
    alike = rays.distance(rays.shades(cover))[throat] < 12
    bare = probe(study.seen.skin, rays.canvas)[throat] > 0
    jaw = span(-1, rays.face - 1) & rays.clear & (np.abs(DROPS - chin.max() + 2) < 1)[:, None]
    bearded = jaw.any() and np.median(rays.distance(rays.shades(cover))[jaw]) < 10
    return bool(alike.mean() > 0.7 and bare.mean() < 0.12 and not bearded)
