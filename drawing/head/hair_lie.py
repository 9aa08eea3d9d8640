"""How hair lies, as its hairline and its depth show: parted, brushed, in a fringe or tied back."""

from typing import Literal

import numpy as np

from .hair_kind import Fall
from .hair_rays import ANGLES, CROWN, TOP, Rays

Lie = Literal["swept", "tufted", "aside", "parted", "fringe"]
CUT = ("swept", "tufted", "aside")  # the ways in which only short hair lies
FRONT = np.arange(CROWN - 13, CROWN + 14)  # the rays over the forehead
_HIGH_BROW = 7.25  # a hairline above this is one of hair that is combed back
_RECEDED, _BALDING = 8.1, 8.6  # and one above these may have receded, or surely has
_SLEEK = 2.15  # the greatest bulk of hair that is drawn back
_TAPERED = 0.67  # above the ears, cut hair has less than this share of its depth on top
_SLANT = 0.6  # the least by which a side parting bares one temple more than the other
_BROAD = 7.2  # a centimetre below its peak, only a hairline with corners is wider than this
_SQUARE = 8.0  # and only one that was cut, than this


def hair_lie(rays: Rays, inner: np.ndarray, long: bool) -> tuple[int, Lie]:
    """The ray of the parting, where the hairline peaks, and how the hair leaves it."""
    height = inner * np.cos(ANGLES)
    parting = int(FRONT[np.argmax(inner[FRONT] - 0.005 * (FRONT - CROWN) ** 2)])
    if _has_fringe(rays, inner):
        return (parting + 2 * CROWN) // 3, "fringe"
    if long:
        return parting, "parted"
    slant = height[CROWN + 6 : CROWN + 15].mean() - height[CROWN - 14 : CROWN - 5].mean()
    if abs(slant) > _SLANT + 2 * abs(rays.yaw):  # combed across, away from the higher temple
        side = 1 if slant > 0 else -1
        return CROWN + side * max(side * (parting - CROWN), 8), "aside"
    if _peak_width(inner) > _BROAD and _peak(inner) < _HIGH_BROW:  # a broad, level line
        return max((CROWN - 12, CROWN + 12), key=lambda ray: height[ray]), "tufted"
    return parting, "swept"


def is_tied(rays: Rays, inner: np.ndarray, outer: np.ndarray, falls: dict[int, Fall]) -> bool:
    """Hair that is drawn back is sleek, and as deep above the ears as on top. Cut hair tapers.

    A fringe makes any hair deep on top, so with that some must show behind. So does hair that is
    combed across the brow; but a tail settles it, unless the hairline is that of a crop.
    """
    if rays.bulk(outer) > _SLEEK:
        return False
    behind = any(fall.tail or fall.nape for fall in falls.values())
    if _has_fringe(rays, inner):
        return behind
    if any(fall.tail for fall in falls.values()) and _peak_width(inner) < _SQUARE:
        return True
    depth, angles = (outer - inner)[TOP], np.abs(ANGLES[TOP])
    sides, top = depth[angles > 1.3].mean(), depth[angles < 0.4].mean()
    cornered = 0.1 * max(_peak_width(inner) - _BROAD + 0.5, 0)
    return bool(
        sides > (_TAPERED + cornered) * top
        and _peak(inner) < _BALDING
        and not (falls[1].loose and has_receded(inner))
    )


def _peak(inner: np.ndarray) -> float:
    return float((inner * np.cos(ANGLES))[FRONT].max())


def _peak_width(inner: np.ndarray) -> float:
    height = inner * np.cos(ANGLES)
    return float(np.ptp((inner * np.sin(ANGLES))[TOP][height[TOP] > height[FRONT].max() - 1]))


def _has_fringe(rays: Rays, inner: np.ndarray) -> bool:
    return bool(np.percentile((inner - rays.brows)[FRONT], 35) < 2.3)


def has_receded(inner: np.ndarray) -> bool:
    return _peak(inner) > _RECEDED
