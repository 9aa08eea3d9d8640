"""The picture round one hand: where an outline finds edges in it, and how well a hand suits it."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax

from ..keyframe import Crop
from .division import Division
from .evidence import Evidence
from .flesh import Rim, distance, nearest_rim, rim

# Lengths in palms.
_SPAN, _SIZE = 4, 200  # the patch, and its pixels
_RAY = np.linspace(-0.3, 0.3, 41)
_CLUE = 0.09  # of outline that counts as one observation
_BLUR = 0.02  # no edge is known better than this
_PATCH, _LOOSE = 0.008, 0.04  # the same for an area of one digit, and for its edge
_CELL = 0.08
_GRID = np.mgrid[-1.8:1.8:_CELL, -1.8:1.8:_CELL].reshape(2, -1).T
_COLOUR, _PARTS = 0.35, 0.75  # their say in what is hand
_EDGES = 0.3  # the worth of a sharp outline, against a palm squared of the hand's colour


class Surroundings:
    """Hands are given to it as (21, 2) frame points divided by `palm`."""

    def __init__(
        self,
        image: np.ndarray,
        pixels: Evidence,
        hands: np.ndarray,
        side: int,
        elbow: np.ndarray,
        palm: float,
        division: Division | None = None,
    ) -> None:
        """`hands` need be only roughly right; the other one is NaN if it is missing."""
        self.palm, self._pixels, self._other = palm, pixels, hands[1 - side, :, :2] / palm
        self._division = division
        self._centre = hands[side, :, :2].mean(axis=0)
        self._elbow = np.where(np.isfinite(elbow), elbow, hands[side, 0, :2]) / palm
        self._crop = Crop.around(self._centre, _SPAN * palm)
        rgb = self._crop.cut(image, _SIZE).astype(np.float32) / 255
        # Lightness counts for less, since light and shade make edges within the hand.
        lab = cv2.cvtColor(rgb, cv2.COLOR_RGB2LAB) * np.array([0.7, 1.3, 1.3], np.float32)
        self._lab = cv2.GaussianBlur(lab, (0, 0), 0.7)

    def edges(self, hand: np.ndarray, reach: float) -> tuple[Rim, np.ndarray, np.ndarray]:
        """The hand's outline, how far out from each of its points the picture's edge lies, and
        the reciprocal of that figure's error."""
        outline = rim(hand, self._elbow)
        rays = _rays(outline)
        # Past the middle of a gap, or the far side of a finger, an edge belongs to something else.
        free = (_RAY <= 0) | (distance(rays, hand, self._elbow) > 0.35 * _RAY - 0.02)
        within = free.cumprod(axis=1) * (-np.maximum(2.2 * outline.radii, 0.2)[:, None] < _RAY)
        parted = 0.55 * np.cumsum(self._votes(rays) * within, axis=1)
        score = parted + 0.9 * self._sharpness(rays) - 2 * (_RAY / reach) ** 2
        shares = softmax(score - 50 * (1 - within), axis=1)
        offsets = shares @ _RAY
        variances = shares @ _RAY**2 - offsets**2
        known = 1 / (variances + _BLUR**2) - 1 / (reach**2 / 4 + _BLUR**2)
        weights = known.clip(0) * outline.lengths / _CLUE / (1 + (offsets / (0.6 * reach)) ** 2)
        if np.isfinite(self._other).all():  # an edge there may be the other hand's
            weights[distance(outline.points, self._other, self._other[0]) < 0.04] *= 0.15
        return outline, offsets, np.sqrt(weights)

    def pulls(self, hand: np.ndarray, reach: float) -> list[tuple[Rim, np.ndarray, np.ndarray]]:
        """The `edges`, and the like for places that show a digit which the hand lacks there."""
        found = [self.edges(hand, reach)]
        if self._division:
            places, digits, areas = self._division.digits
            outline, gaps = nearest_rim(places / self.palm, digits, hand)
            weights = (gaps > 0) * areas / self.palm**2 / _PATCH / (1 + (gaps / reach) ** 2)
            found.append((outline, gaps, np.sqrt(weights) / _LOOSE))
        return found

    def suits(self, hand: np.ndarray) -> float:
        """Higher for a hand, given with its depth, that covers the hand in the picture and nothing
        else, with its outline on edges and each finger on its own pixels. Only figures from the
        same surroundings can be compared."""
        cells, flat = _GRID + self._centre / self.palm, hand[:, :2]
        inside = np.clip(0.5 - distance(cells, flat, self._elbow) / _CELL, 0, 1)
        outline = rim(flat, self._elbow)
        on_edges = self._sharpness(_rays(outline))[:, np.abs(_RAY) < 2 * _BLUR].max(axis=1)
        sharp = np.average(on_edges, weights=outline.lengths)
        score = float(inside @ self._votes(cells) * _CELL**2 + _EDGES * sharp)
        if not self._division:
            return score
        return (score - self._division.misfit(hand, self._elbow, self.palm)) / 2

    def _votes(self, points: np.ndarray) -> np.ndarray:
        votes = self._pixels.at(points * self.palm)
        votes = np.minimum(votes, 0.6 * votes)  # a blurred edge votes for the hand on both sides
        if not self._division:
            return votes
        return _COLOUR * votes + _PARTS * self._division.votes(points * self.palm)

    def _sharpness(self, rays: np.ndarray) -> np.ndarray:
        corner = self._crop.x, self._crop.y
        places = (rays * self.palm - corner) * (_SIZE / self._crop.side) - 0.5
        x, y = np.moveaxis(places, -1, 0).astype(np.float32)
        colours = cv2.remap(self._lab, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        steps = np.linalg.norm(gaussian_filter1d(colours, 1.3, axis=1, order=1), axis=-1)
        return np.log1p((steps / 1.2) ** 2)


def _rays(outline: Rim) -> np.ndarray:
    return outline.points[:, None] + _RAY[:, None] * outline.normals[:, None]
