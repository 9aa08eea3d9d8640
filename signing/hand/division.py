"""The picture of one hand, divided into its parts, and how well landmarks agree with that."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.ndimage import map_coordinates

from ..keyframe import Crop
from .flesh import FOREARM_ROD, nearest_rods
from .network import View
from .parts import NOTHING, OTHER_HAND, OWN_ARM, OWN_PALM, PARTS, PHALANGES, divide
from .trunk import sampled

_SIZE = 64
_CELLS = np.dstack(np.meshgrid(*[(np.arange(_SIZE) + 0.5) / _SIZE] * 2))
_PEAK = 0.22  # palms round a joint's likeliest place, within which it is sought
_SURE = 0.45, 0.85  # the probability of a digit, over which a cell comes to count
_LEAST = 0.03  # no cell rules a part out


@dataclass(frozen=True, eq=False)
class Division:
    crop: Crop
    parts: np.ndarray  # (_SIZE, _SIZE, PARTS): the probability of each part in each cell
    joints: np.ndarray  # (_SIZE, _SIZE, 21): that of each cell for each joint

    @classmethod
    def of(cls, views: Sequence[View]) -> "Division":
        """The mean of several views of one hand, which see it round about the first."""
        crop = Crop.around(views[0].region.centre, 1.05 * views[0].region.side)
        places = _CELLS * crop.side + (crop.x, crop.y)
        parts, joints = np.zeros((_SIZE, _SIZE, PARTS)), np.zeros((_SIZE, _SIZE, 21))
        parts[..., NOTHING] = 1e-6
        for view in views:
            at = view.to_patch(places)
            within = np.clip(20 * (0.5 - np.abs(at).max(axis=-1, keepdims=True)), 0, 1)
            own, heat = (
                np.exp(sampled(np.log(m + 1e-9), at)) for m in divide(view.maps, view.context)
            )
            parts += within * own
            joints += within * heat
        return cls(crop, parts / parts.sum(axis=2, keepdims=True), joints / joints.sum(axis=(0, 1)))

    @property
    def places(self) -> np.ndarray:
        return _CELLS * self.crop.side + (self.crop.x, self.crop.y)

    def own(self, points: np.ndarray) -> np.ndarray:
        """The probability that the hand shows at these frame points."""
        return self._read(self.parts[..., OWN_PALM:].sum(axis=2), points)

    @cached_property
    def digits(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The cells that show a digit: their places, which digit, and their sure area in pixels."""
        shares = self.parts[..., PHALANGES].reshape(_SIZE, _SIZE, 5, 3).sum(axis=3)
        sure = np.interp(shares.max(axis=2), _SURE, (0, 1))
        cells = sure > 0
        return (
            self.places[cells],
            shares.argmax(axis=2)[cells],
            sure[cells] * (self.crop.side / _SIZE) ** 2,
        )

    def votes(self, points: np.ndarray) -> np.ndarray:
        """1 where the hand shows, -1 where it surely is not, and between where it may be hidden."""
        signs = np.ones(PARTS)
        signs[[NOTHING, OWN_ARM, OTHER_HAND]] = -1, -0.5, -0.4
        return self._read(self.parts @ signs, points)

    def landmarks(self, hints: np.ndarray, palm: float) -> tuple[np.ndarray, np.ndarray]:
        """Each joint's place, and how far off that may be in palms. Of several likely places, one
        near the (N, 21, 2) `hints` is preferred."""
        places = (self.places @ (1, 1j)).ravel() / palm
        heat = self.joints.reshape(-1, 21).T
        near = np.exp(-(np.abs(places - (hints @ (1, 1j))[..., None] / palm) ** 2) / 0.3**2)
        heat = heat * (0.25 + near.mean(axis=0))
        found = places[heat.argmax(axis=1)]
        for _ in range(3):
            shares = heat * np.exp(-(np.abs(places - found[:, None]) ** 2) / (2 * _PEAK**2))
            found = shares @ places / shares.sum(axis=1)
        errors = (heat * np.abs(places - found[:, None]).clip(0, 0.7)).sum(1) / heat.sum(axis=1)
        return palm * np.c_[found.real, found.imag], errors

    def misfit(self, hand: np.ndarray, elbow: np.ndarray, palm: float) -> float:
        """The surprise at what the cells show, were this the hand, summed over their area in palms.
        Hand and elbow are frame points divided by `palm`."""
        rods = nearest_rods(self.places / palm, hand, elbow)
        odds = np.log(self.parts @ _looks().T + _LEAST)
        surprise = odds.max(axis=2) - np.take_along_axis(odds, rods[..., None], 2)[..., 0]
        return float(surprise.sum() * (self.crop.side / _SIZE / palm) ** 2)

    def _read(self, values: np.ndarray, points: np.ndarray) -> np.ndarray:
        x, y = np.moveaxis((points - (self.crop.x, self.crop.y)) * _SIZE / self.crop.side, -1, 0)
        return map_coordinates(values, [y - 0.5, x - 0.5], order=1)


@cache
def _looks() -> np.ndarray:
    """For each rod, and last for none, how well it suits each part."""
    looks, phalanges = np.zeros((FOREARM_ROD + 2, PARTS)), np.arange(15)
    digits, places = np.divmod(phalanges, 3)
    across, along = (np.abs(one[:, None] - one) for one in (digits, places))
    looks[:15, PHALANGES] = np.maximum(0.3**across * 0.6**along, 0.15)
    looks[:15, OWN_PALM] = np.where(phalanges, np.where(places, 0.15, 0.7), 1)
    looks[15:-1, PHALANGES], looks[15:-1, OWN_PALM] = looks[:15, OWN_PALM], 1
    looks[15:-1, OWN_ARM], looks[:-1, OTHER_HAND] = 0.6, 0.6
    looks[FOREARM_ROD, [NOTHING, OWN_ARM]] = 1
    looks[-1, [NOTHING, OWN_ARM, OTHER_HAND]] = 1
    return looks
