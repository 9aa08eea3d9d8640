"""A hand as an illustrator builds it: a palm and fifteen phalanges, each a whole shape, in layers.

Of two pieces, one is wholly in front. So a finger keeps its full outline where a rendering of the
skin would let it sink into its neighbour.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import shapely
from scipy.spatial.distance import cdist
from shapely.geometry.base import BaseGeometry

from ...signing.hand.fit import HandFit
from ...signing.hand.flesh import RADII
from ...signing.hand.model import CHAINS, WRIST_END, hand_model
from ..curves import circle, unit
from ..pen import area, rounded, within, wrapped
from .strokes import RESOLUTION, smooth

# The pen takes up part of a fingertip, and would leave it pointed and too narrow for its nail.
GIRTHS = RADII * np.array([(0.92, 0.84, 0.95, 1), *4 * [(0.98, 0.97, 1.01, 1.1)]])
PALM = 15  # the pieces before it are the phalanges, three to a digit, thumb first
# Lengths in palms.
_KNUCKLE, _ARCH = 0.003, 0.016  # how far a bent joint juts out, and the bones beside it
PINCH, SHUT = 0.36, 0.47  # from a fingertip to the thumb's, and to its own knuckle
_WEB = 0.14  # the radius of the hollow between thumb and palm
_ROUND = circle(np.zeros(2), 1, 32)


@dataclass(frozen=True, eq=False)
class Pieces:
    fit: HandFit
    skin: np.ndarray  # the mesh's vertices in the picture
    rolls: tuple[int, ...] = ()  # the shut fingers whose tips are drawn straight

    @cached_property
    def heads(self) -> np.ndarray:
        return self.fit.joints[CHAINS[:, :3].ravel()]

    @cached_property
    def bones(self) -> np.ndarray:
        return self.fit.joints[CHAINS[:, 1:].ravel()] - self.heads

    @cached_property
    def backs(self) -> np.ndarray:
        """(15, 3): the way that the back of each phalanx faces."""
        ways = unit(self.bones)
        backs = hand_model().backs(self.fit.parameters).reshape(15, 3) @ self.fit.rotation.T
        return unit(backs - (backs * ways).sum(axis=1, keepdims=True) * ways)

    @cached_property
    def shapes(self) -> list[BaseGeometry]:
        size, shapes = self.fit.unit, []
        for joints, radii, ways in zip(
            self.fit.joints[CHAINS],
            GIRTHS * size,
            unit(self.bones).reshape(5, 3, 3),
            strict=True,
        ):
            juts = np.r_[[0 * ways[0]], -_KNUCKLE * size * np.diff(ways, axis=0), [0 * ways[0]]]
            juts[3] = 0.36 * radii[3] * ways[2]  # a fingertip is a little pointed
            balls = [
                np.r_[joint + radius * _ROUND, joint + jut + 0.68 * radius * _ROUND]
                for joint, radius, jut in zip(joints[:, :2], radii, juts[:, :2], strict=True)
            ]
            # A curled finger's bones arch outward, or a fist would be a box.
            bends = np.r_[ways[:1], ways[:2]] - np.r_[ways[1:], ways[2:]]
            bends -= (bends * ways).sum(axis=1, keepdims=True) * ways
            middles = ((joints[:3] + joints[1:]) / 2 + _ARCH * size * bends)[:, None, :2]
            arches = middles + (radii[:3] + radii[1:])[:, None, None] / 2 * _ROUND
            shapes += [wrapped(*balls[first : first + 2], arches[first]) for first in range(3)]
        knuckles = self.heads[3::3, None, :2] + 0.8 * size * GIRTHS[1:, :1, None] * _ROUND
        palm = self._palm().union(wrapped(*knuckles, self.fit.joints[:2, :2]))
        return [*shapes, rounded(palm.union(shapes[0]), _WEB * size)]

    @cached_property
    def wrist(self) -> BaseGeometry:
        """Where the hand ends and the arm begins."""
        past = hand_model().rest @ hand_model().forearm - WRIST_END
        return wrapped(self.skin[(past > -0.03) & (past < 0.12), :2])

    @cached_property
    def lead(self) -> np.ndarray:
        """(16, 16): by how many palms one piece is nearer than another, where they meet."""
        axes = self.heads[:, None] + np.linspace(0, 1, 6)[:, None] * self.bones[:, None]
        palm = self.skin[_in_palm() & (hand_model().rest[:, 1] > 0.1)]
        points = np.r_[axes.reshape(-1, 3), palm[::2]] / self.fit.unit
        owners = np.eye(16)[np.minimum(np.arange(len(points)) // 6, PALM)]
        meet = np.exp(-cdist(points[:, :2], points[:, :2], "sqeuclidean") / 0.13**2) + 1e-30
        ahead = owners.T @ (meet * (points[:, 2] - points[:, None, 2])) @ owners
        weight = owners.T @ meet @ owners
        # Two digits that lie level settle it as wholes, or their border would hop to and fro.
        digits = np.arange(16) // 3
        same = (digits[:, None] == digits).astype(float)
        whole = (same @ ahead @ same) / (same @ weight @ same)
        whole[PALM], whole[:, PALM] = 0, 0
        return ahead / weight + np.clip(whole, -0.06, 0.06)

    def inside(self, points: np.ndarray, margin: float = 0) -> np.ndarray:
        """(N, 16): whether each point lies in each piece, grown by `margin` palms."""
        if margin not in self._grown:
            self._grown[margin] = shapely.buffer(self.shapes, margin * self.fit.unit, quad_segs=2)
            shapely.prepare(self._grown[margin])
        return shapely.contains_xy(self._grown[margin], points[:, :1], points[:, 1:2])

    def along(self, points: np.ndarray) -> np.ndarray:
        """(N, 15): where each point lies beside each phalanx, from 0 at its base to 1."""
        bones = self.bones[:, :2]
        products = ((points[:, None] - self.heads[:, :2]) * bones).sum(axis=-1)
        return products / ((bones**2).sum(axis=1) + 1e-9)

    def covered(self, points: np.ndarray, piece: int, margin: float = 0) -> np.ndarray:
        """Whether a nearer piece lies over each point. Pieces that it grows from do not count."""
        nearer = self.lead[:, piece] > 0
        if piece != PALM:
            nearer[max(piece - 1, piece // 3 * 3) : min(piece + 2, piece // 3 * 3 + 3)] = False
            nearer[PALM] &= piece % 3 > 0 or self.lead[PALM, piece] > 0.08
        hidden = (self.inside(points, margin) & nearer).any(axis=1)
        for first, crook in self.crooks.items():
            if 3 <= piece < PALM and piece // 3 != first // 3 and self.lead[first + 1, piece] > 0.1:
                hidden |= within(crook, points)
        return hidden

    @cached_property
    def crooks(self) -> dict[int, BaseGeometry]:
        """What each shut finger encloses, by its first piece. Others would show there as scraps."""
        fingers = self.fit.joints[CHAINS[1:]]
        shut = np.linalg.norm(fingers[:, 3] - fingers[:, 0], axis=1) < SHUT * self.fit.unit
        shut[[digit - 1 for digit in self.rolls]] = True
        return {3 + 3 * at: wrapped(fingers[at, :, :2]) for at in np.flatnonzero(shut).tolist()}

    @cached_property
    def _grown(self) -> dict[float, np.ndarray]:
        return {}

    def _palm(self) -> BaseGeometry:
        """The outline of the mesh without its fingers, for the wrist and the thumb's web."""
        model, scale = hand_model(), RESOLUTION / self.fit.unit
        wanted = _in_palm() & (model.rest @ model.forearm < WRIST_END + 0.04)
        faces = self.skin[model.faces[wanted[model.faces].all(axis=1)], :2] * scale
        origin = faces.min(axis=(0, 1)) - 3
        corners = np.round((faces - origin) * 8).astype(np.int32)
        filled = np.zeros(corners.max(axis=(0, 1))[::-1] // 8 + 4, np.uint8)
        for face in corners:
            cv2.fillConvexPoly(filled, face, 1, shift=3)
        ring = max(cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
        return area((smooth(ring[:, 0], closed=True)[::2] + origin) / scale)


def _in_palm() -> np.ndarray:
    weights = hand_model().weights
    return weights[:, :3].sum(axis=1) + 0.45 * weights[:, 3] > 0.6
