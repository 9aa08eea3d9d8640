"""The shapes of an arm and its sleeve, built around the fitted joints."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ...signing.masks_limbs import Limb
from ...signing.masks_shapes import ring
from ..curves import resample
from ..curves import unit as direction
from ..figure import Line
from ..pen import bowed, ellipse, rounded, wrapped
from .arms_folded import splay

SLEEVELESS = 0.2  # a sleeve that ends before this share of the upper arm is only an armhole
GAP = 0.024  # shoulder widths between two outlines, below which only the nearer is drawn
_BARED = 0.085  # and the least of an upper arm that shows between hem and forearm
_LOOSE = 0.036  # and the most by which a hem stands off the arm; a wider sleeve looks like a cape
_DELTOID = 0.022  # and by which the upper arm swells outward, just below the shoulder
_CUFF, _BLOUSE = 0.065, 0.022  # a cuff's length, and the least by which the sleeve overhangs it
_LONGEST = 0.7  # the share of the upper arm that a short sleeve may cover
_HEM = 0.3  # the depth of a cuff's curve, as a share of its radius
# Along the forearm from elbow to wrist: how much of the elbow's extra girth is left there.
_PLACES = np.array([0, 0.12, 0.27, 0.42, 0.57, 0.72, 0.86, 1])
_BARE = np.array([0.84, 0.97, 1.0, 0.88, 0.63, 0.34, 0.11, 0])
_CLOTHED = np.array([0.94, 1.0, 1.0, 0.97, 0.88, 0.74, 0.58, 0.4])


@dataclass(frozen=True, eq=False)
class Piece:
    shape: BaseGeometry
    cloth: bool
    marks: tuple[Line, ...] = ()  # the seam of a cuff
    tucked: bool = False  # whether its inner side is cut away, to lie behind the forearm


def arm_pieces(limb: Limb, unit: float, heel: float = 0) -> tuple[list[Piece], list[Piece]]:
    """Upper arm and forearm. What would show as a mere sliver beside the forearm is tucked in."""
    upper, fore = upper_arm(limb, unit), forearm(limb, unit, heel)
    if np.linalg.norm(_bend(limb)) < 0.6:
        return upper, fore
    front = shapely.union_all([piece.shape for piece in fore])
    crest = shapely.Point(limb.joints[0]).buffer(limb.radii[0] - 1)
    inside, below_armpit = _inner_side(limb, -0.3), _inner_side(limb, 0.9)
    lowered = direction(limb.joints[1] - limb.joints[0])[1] > 0.55  # else the armpit must show
    whole = shapely.union_all([piece.shape for piece in upper])
    inner = whole.intersection(below_armpit).difference(front)
    long_and_thin = (
        inner.convex_hull.length > 0.2 * unit and inner.buffer(-1.5 * GAP * unit).is_empty
    )
    tuck = lowered and long_and_thin and splay(limb, unit) @ limb.normal(0) >= 0
    tuck = tuck and np.linalg.norm(_bend(limb)) > 0.9  # else it would be a bite out of the arm
    tuck = tuck or _barely_peeps(limb, upper[-1].shape.intersection(inside), front, unit)
    tucked = inside.difference(front.buffer(-5)) if tuck else shapely.Polygon()
    for index in reversed(range(len(upper))):
        shape = upper[index].shape.difference(tucked)
        for shown in shapely.get_parts(shape.difference(front)):
            if shown.buffer(-0.8 * GAP * unit).is_empty and not shown.intersects(crest):
                shape = shape.difference(shown.buffer(2))
        if not shape.is_empty:
            upper[index] = replace(upper[index], shape=shape, tucked=bool(tuck))
        front = front.union(shape)
    return upper, fore


def _barely_peeps(limb: Limb, inner: BaseGeometry, forearm: BaseGeometry, unit: float) -> bool:
    """Whether a forearm that lies along its upper arm leaves only a sliver of the inner side."""
    _, elbow, wrist = limb.joints
    hand = shapely.LineString([wrist, 2 * wrist - elbow]).buffer(limb.radii[2])
    shown = inner.difference(forearm).difference(hand)
    thin = shown.buffer(-1.2 * GAP * unit).is_empty and not shown.buffer(-0.3 * GAP * unit).is_empty
    return bool(thin and np.linalg.norm(_bend(limb)) > 0.95)


def _inner_side(limb: Limb, first: float) -> BaseGeometry:
    """What lies toward the chest from the bones of both upper arm and forearm.

    It starts so many shoulder radii down.
    """
    shoulder, elbow, wrist = limb.joints
    start, inward = shoulder + first * limb.radii[0] * direction(elbow - shoulder), -limb.normal(0)
    side = wrapped(*(np.array([start, elbow]) + out * limb.radii[0] * inward for out in (0.3, 3)))
    axis = elbow + np.outer((-4, 8), limb.radii[0] * direction(wrist - elbow))
    beyond = limb.normal(1) * np.sign(limb.normal(1) @ inward)
    return side.intersection(wrapped(axis, axis + 8 * limb.radii[0] * beyond))


def upper_arm(limb: Limb, unit: float) -> list[Piece]:
    """From far to near; the first piece reaches the elbow."""
    shoulder, elbow, _ = limb.joints
    ball, along = ring(shoulder, limb.radii[0], 48), direction(elbow - shoulder + (0, 1e-6))
    aside = splay(limb, unit)
    if limb.sleeve > 1:
        swell = np.interp(np.linalg.norm(_bend(limb)), (0.1, 0.45), (0.004, 0.014)) * unit
        shape = _with_crook(
            limb, unit, _swollen(limb, limb.radii[0], swell, aside, _DELTOID * unit)
        )
        return [Piece(shape, True)]
    if limb.sleeve < SLEEVELESS:
        bare = _swollen(limb, limb.radii[0], 0.004 * unit, aside, _DELTOID * unit)
        return [Piece(_with_crook(limb, unit, bare), False)]
    skin = _with_crook(limb, unit, _swollen(limb, 0.74 * limb.radii[0], 0.01 * unit, aside))
    centre = shoulder + sleeve_length(limb, unit) * along + 0.8 * aside
    across = limb.normal(0)
    wide = np.minimum(limb.hem, limb.radii[1] + _LOOSE * unit)
    top, inner = shoulder + limb.radii[0] * across, centre - wide[1] * across
    outer = _past_forearm(limb, top, centre + wide[0] * across, unit)
    hem = bowed(outer, centre + 0.045 * unit * along, inner)
    swell = bowed(top, 0.7 * top + 0.3 * outer + 1.7 * _DELTOID * unit * across, outer)
    return [Piece(skin, False), Piece(wrapped(ball, hem, swell), True)]


def sleeve_length(limb: Limb, unit: float) -> float:
    """Of a short sleeve. Its hem keeps clear of the elbow, where other lines meet."""
    bone = float(np.linalg.norm(limb.joints[1] - limb.joints[0]))
    longest = bone - (1.2 + 0.6 * np.linalg.norm(_bend(limb))) * limb.radii[1]
    length = min(float(np.clip(limb.sleeve, 0.35, _LONGEST)) * bone, longest)
    # A sliver of bare arm between hem and forearm would be a stray box.
    tries = length - np.linspace(0, 0.12 * unit, 13)
    inward = limb.normal(0) * -np.sign(limb.normal(0) @ _bend(limb))
    gaps = _from_forearm(limb, limb.at(tries / (bone + 1e-6)) + 0.8 * limb.radii[1] * inward)
    if gaps[0] > 0 and gaps[-1] > _BARED * unit:
        length = tries[np.argmax(gaps > _BARED * unit)]
    return float(max(length, 1.1 * limb.radii[0]))


def _from_forearm(limb: Limb, points: np.ndarray) -> np.ndarray:
    """How far each point is from the bare forearm; negative behind it."""
    girths = [_girth(limb, place, False) for place in _PLACES]
    places = np.linspace(0, 1, 21)
    gaps = np.linalg.norm(points[:, None] - limb.at(1 + places), axis=2)
    return (gaps - np.interp(places, _PLACES, girths)).min(axis=1)


def _past_forearm(limb: Limb, top: np.ndarray, corner: np.ndarray, unit: float) -> np.ndarray:
    """A sleeve that just peeps out from behind the forearm has its hem moved out, to show well."""
    tries = np.vstack([top, corner + np.linspace(0, 0.08 * unit, 17)[:, None] * limb.normal(0)])
    shown = _from_forearm(limb, tries)
    if shown[1] < (-0.025 if shown[0] > 0 else 0.012) * unit or shown[-1] < 0.04 * unit:
        return corner
    return tries[1 + np.minimum(shown[1:], 0.06 * unit).argmax()]


def forearm(limb: Limb, unit: float, heel: float = 0) -> list[Piece]:
    """From far to near; the first piece starts at the elbow.

    A cuff is pushed back from a hand that reaches `heel` pixels back past the wrist.
    """
    _, elbow, wrist = limb.joints
    span = float(np.linalg.norm(wrist - elbow)) + 1
    along, across = direction(wrist - elbow + (0, 1e-6)), limb.normal(1)
    # A forearm that points at the viewer is short, and its cross-sections open into circles.
    facing = float(np.sqrt(max(1 - (span / (0.58 * unit)) ** 2, 0.09)))

    def section(place: float, radius: float, end: float = 360, depth: float = facing) -> np.ndarray:
        return ellipse(limb.at(1 + place), radius * across, -radius * depth * along, 0, end)

    def sections(first: float, last: float, cloth: bool) -> list[np.ndarray]:
        return [section(p, _girth(limb, p, cloth)) for p in np.linspace(first, last, 10)]

    if limb.sleeve <= 1:
        bare = _tube([_elbow(limb), *sections(0.14, 1, False)])
        return [Piece(bare.convex_hull if facing > 0.6 else bare, False)]  # or it would bulge
    reach = 1 if facing > 0.65 else limb.sleeve - 1
    bared = max(min(0.085 * unit / span, 0.25), min((heel + 0.06 * unit) / span, 0.36))
    hem = float(np.clip(reach, 0.48, 1 - bared))
    cuff = max(hem - _CUFF * unit / span, hem / 2)
    opening = _girth(limb, hem, False) + 0.009 * unit
    mouth, seam = section(hem, opening, 180, _HEM), section(cuff, 1.08 * opening, 180, _HEM)
    body = []
    for place in cuff * (1 - np.linspace(0, 0.85, 14) ** 2):  # full, and gathered into the cuff
        full = max(_girth(limb, place, True) - 1.08 * opening, _BLOUSE * unit)
        gathered = np.exp((place - cuff) * span / (0.03 * unit))
        body.append(section(place, 1.08 * opening + (1 - gathered) * full, 180, 0))
    sleeve = wrapped(_elbow(limb), *body, seam) | wrapped(seam, mouth)
    sleeve -= wrapped(mouth, mouth[[0, -1]] + 0.3 * unit * along)
    skin = _tube(sections((cuff + hem) / 2, 1, False)) - wrapped(seam, _elbow(limb))
    return [
        Piece(skin - sleeve.buffer(-2), False),
        Piece(sleeve, True, (Line(resample(seam, 1), 0.6, detail=1),)),
    ]


def _tube(sections: list[np.ndarray]) -> BaseGeometry:
    return shapely.union_all([wrapped(*pair) for pair in pairwise(sections)])


def _girth(limb: Limb, place: float, cloth: bool) -> float:
    spare = np.interp(place, _PLACES, _CLOTHED if cloth else _BARE)
    if place < _PLACES[2]:  # a straight arm has no waist at the elbow
        spare += (1 - spare) * np.clip(1 - np.hypot(*_bend(limb)) / 0.4, 0, 0.85)
    if limb.sleeve > 1 and not cloth:  # the elbow's radius is the sleeve's
        spare *= 0.62
    return float(limb.radii[2] + spare * (limb.radii[1] - limb.radii[2]))


def _bend(limb: Limb) -> np.ndarray:
    """Toward the point of the elbow; 0 long for a straight arm, 1 for a folded one."""
    shoulder, elbow, wrist = limb.joints
    return (direction(elbow - shoulder) + direction(elbow - wrist)) / 2


def is_straight(limb: Limb) -> bool:
    """Nearly enough for the elbow to have no crease."""
    return bool(np.linalg.norm(_bend(limb)) < 0.45)


def _elbow(limb: Limb) -> np.ndarray:
    """A ball smaller than the arm, set toward the outside of the bend, gives the elbow a point."""
    radius = _girth(limb, 0, limb.sleeve > 1)
    return ring(limb.joints[1] + _bend(limb) * (limb.radii[1] - radius), radius, 40)


def _swollen(
    limb: Limb, top: float, swell: float, aside: np.ndarray, deltoid: float = 0.0
) -> BaseGeometry:
    """The upper arm, with gently curved sides."""
    low = _girth(limb, 0, limb.sleeve > 1)
    rings = [
        ring(
            limb.at(t)
            + np.sin(np.pi * t**1.6) * aside
            + 6.75 * t * (1 - t) ** 2 * deltoid * limb.normal(0),
            top + t * (low - top) + 4 * t * (1 - t) * swell,
            48,
        )
        for t in np.linspace(0, 0.96, 16)
    ]
    return wrapped(*rings, _elbow(limb))


def _with_crook(limb: Limb, unit: float, upper: BaseGeometry) -> BaseGeometry:
    """A slight bend has no crease: its inner side runs on into the forearm in one curve."""
    if not is_straight(limb):
        return upper
    stump = wrapped(_elbow(limb), ring(limb.at(1.3), _girth(limb, 0.3, limb.sleeve > 1) - 0.1))
    return upper.union(rounded(upper.union(stump), 0.6 * unit).difference(stump.buffer(-2)))
