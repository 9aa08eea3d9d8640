"""The handshape network: from a picture of a left hand to its shape and turn in three dimensions.

Its first layers are those of MediaPipe's hand network, which has seen real hands. The last ones are
trained further on synthetic signers (`tools/handnet`), and a small head follows them. Unlike
MediaPipe's, it is told which hand it sees and where the arm lies, and says how sure it is.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from ..landmarks import RIGHT
from .reading import Region
from .trunk import sampled, stored, trunk_maps

CONTEXT, SAMPLED = 5, 32  # numbers from `context`, and from each map at a landmark
SPLIT = 63, 126, 135, 141  # of the output: moves, own shape, axes, errors, handshapes


@dataclass(frozen=True, eq=False)
class View:
    """A region as the networks see it."""

    region: Region
    mirror: bool
    maps: dict[str, np.ndarray]
    context: np.ndarray

    def to_patch(self, points: np.ndarray) -> np.ndarray:
        """Frame points from the patch's middle, in patch sides."""
        return (
            (points - self.region.centre) @ self.region.axes(self.mirror)[:2, :2] / self.region.side
        )


@dataclass(frozen=True, eq=False)
class Estimate:
    points: np.ndarray  # (21, 3) in frame pixels, at their true depth
    own: np.ndarray  # (21, 3) as a left hand in its own axes, in palms
    errors: np.ndarray  # (6,) expected: of each digit in palms, then of the hand's turn
    odds: np.ndarray  # the logarithm of the probability of each of the `plain_shapes`


def plain_shapes() -> np.ndarray:
    """(N, 21, 3): the handshapes that the network knows by name, like `Estimate.own`."""
    return stored()["plain"]


def neat_shapes() -> np.ndarray:
    """The `plain_shapes` as they are drawn, with fists tight and pinches shut."""
    return stored()["neat"]


def usual_shares() -> np.ndarray:
    """Roughly, the share of signs that have each of the `plain_shapes`."""
    return stored()["usual"]


def context(region: Region, mirror: bool, elbow: np.ndarray, unit: float) -> np.ndarray:
    """What a patch does not show: which way is down, where the elbow is, and how large it is."""
    axes = region.axes(mirror)[:2, :2]
    arm = np.clip(np.nan_to_num((elbow - region.centre) @ axes / unit), -1.5, 1.5)
    return np.r_[axes[1], arm, 3 * np.log(region.side / (0.7 * unit))]


def view(image: np.ndarray, region: Region, side: int, elbow: np.ndarray, unit: float) -> View:
    """`unit` is the shoulder width. A right hand is shown to the network in the mirror."""
    mirror = side == RIGHT
    maps = trunk_maps(region.patch(image, mirror))
    return View(region, mirror, maps, context(region, mirror, elbow, unit))


def estimate(seen_as: View) -> Estimate:
    region, maps, weights = seen_as.region, seen_as.maps, stored()
    fine, coarse, pooled, rough = (maps[name] for name in ("fine", "coarse", "pooled", "rough"))
    seen = [
        (pooled - weights["mean"]) / weights["deviation"],
        _layer("fine", sampled(fine, rough[:, :2]) / 2).clip(0),
        _layer("coarse", sampled(coarse, rough[:, :2]) / 2).clip(0),
        8 * rough,
        2 * seen_as.context,
    ]
    x = _layer("first", np.concatenate(seen, axis=None))
    for one, other in (("hidden0", "hidden1"), ("hidden2", "hidden3")):
        x = x + _layer(other, _layer(one, x.clip(0)).clip(0))
    moves, own, _axes, errors, logits = np.split(_layer("out", x.clip(0)).astype(float), SPLIT)
    points = (rough + 0.05 * moves.reshape(21, 3)) * region.side
    return Estimate(
        points @ region.axes(seen_as.mirror).T + (*region.centre, 0),
        0.5 * own.reshape(21, 3),
        np.exp(errors - 2),
        log_softmax(logits),
    )


def _layer(name: str, x: np.ndarray) -> np.ndarray:
    weights = stored()
    product = np.einsum("...i,oi->...o", x.astype(np.float32), weights[name])
    return product * weights[f"{name}_step"][:, 0] + weights[f"{name}_bias"]
