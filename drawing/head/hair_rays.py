"""The head, sampled along rays that fan out over its top and run down both its sides.

Rays are numbered from the lower left, over the crown, to the lower right. Lengths are
centimetres in the head's frame.
"""

from functools import cached_property

import numpy as np

from ...signing.masks_colour import to_lab
from ...signing.masks_survey import probe
from ..body.study import Study
from ..pen import area, within, wrapped

FAN, SIDE, PITCH = 61, 50, 0.55  # rays over the top; rays down each side, and their spacing
TOP, CROWN = slice(SIDE, SIDE + FAN), SIDE + FAN // 2
CENTRE = (0, -1.5, 1.6)  # of the fan, in a head that faces the camera
FEW = 20  # samples, below which a colour is unknown
STEP = 0.15
_HALO = 0.4
_UNLIT = 0.45  # no ear has so little of the cheeks' light
_EITHER_SIDE, _CONTRAST = ((-0.9, -0.4), (0.6, 1.2)), 13
RADII = np.arange(0, 20, STEP)
ANGLES = np.pad(np.linspace(-np.pi / 2, np.pi / 2, FAN), SIDE, "edge")
DIRECTIONS = np.column_stack([np.sin(ANGLES), -np.cos(ANGLES)])
DROPS = PITCH * np.r_[SIDE:0:-1, np.zeros(FAN), 1 : SIDE + 1]


def side_rays(side: int) -> np.ndarray:
    """The rays down the picture's left (-1) or right (1), from the top."""
    return np.arange(SIDE)[::-1] if side < 0 else SIDE + FAN + np.arange(SIDE)


def span(near: np.ndarray | float, far: np.ndarray | float) -> np.ndarray:
    """(rays, radii): the samples between two radii, which may differ from ray to ray."""
    low, high = (np.broadcast_to(radius, ANGLES.shape)[:, None] for radius in (near, far))
    return (low < RADII) & (high > RADII)


class Rays:
    """Pictures are (rays, radii); profiles hold one radius for each ray."""

    def __init__(self, study: Study) -> None:
        face, self.yaw = study.face, study.face.yaw
        self.in_profile = not face.measured and abs(face.yaw) > 0.55  # drawn less turned than seen
        centre = face.place(CENTRE)[0]
        centre[1] = (centre[1] + face.marks(-1, 6)[0, 1] - 1.5) / 2
        nape = face.from_canvas(study.trunk.nape)
        sway = np.interp(DROPS, (4, 14), (0, np.clip(nape[0] - centre[0], -4, 4)))
        self.origins = centre + np.column_stack([sway, DROPS])
        points = self.origins[:, None] + RADII[:, None] * DIRECTIONS[:, None]
        self.canvas = face.to_canvas(points)
        self.rgb = probe(study.key.image, self.canvas)
        self.lab, self.clear = to_lab(self.rgb), study.clear(points)
        self.on_face = within(area(face.outline), points)
        self.on_body = within(study.trunk.shape, self.canvas)

        self.face = (self.on_face * RADII).max(axis=1)
        eyes = wrapped(face.across(107, 105, 70, 33)).buffer(0.45)
        self.brows = (within(eyes, points) * RADII).max(axis=1)
        wide = np.hypot(7.6 * np.sqrt(1 - face.yaw**2), 9.3 * face.yaw)
        self.skull = 1 / np.hypot(DIRECTIONS[:, 0] / wide, DIRECTIONS[:, 1] / 9.0)
        # The refined mask loses hair of the backdrop's colour, which the pose's keeps. That one
        # is lumpy and has a halo, so it only restores a plain head.
        posed = probe(study.key.person, face.to_canvas(points + _HALO * DIRECTIONS[:, None])) > 127
        self.person = study.on_person(points) | (
            posed & span(-1, (self.skull + 1.4) * (DROPS == 0))
        )
        self.person |= self._lost_hair()

    def _lost_hair(self) -> np.ndarray:
        """Both masks lose dark hair before a dark backdrop, but it still hides the ears."""
        light, level = self.lab[..., 0], np.abs(DROPS - 4.2)[:, None]
        cheeks = span(1.5, self.face - 1.5) & self.clear & (level < 1.2)
        ears = span(self.face + 0.25, self.face + 1.1) & (level < 2)
        if abs(self.yaw) > 0.3 or cheeks.sum() < FEW or not self.clear[ears].all():
            return np.zeros_like(ears)
        dark = light < _UNLIT * np.median(light[cheeks])
        covered = all(dark[down][ears[down]].mean() > 0.75 for down in map(side_rays, (-1, 1)))
        usual = span(-1, self.skull + 2 + 0.08 * DROPS) & (DROPS < 15)[:, None]
        lost = covered and np.mean(self.person[usual & dark & (level < 4)]) < 0.6
        return usual & (dark | (DROPS == 0)[:, None]) & ~self.on_body & lost

    @cached_property
    def edge(self) -> tuple[np.ndarray, np.ndarray]:
        """The radius at which each ray leaves the person, and whether that was plainly seen."""
        outside = ~self.person & span(np.maximum(self.face, 4), np.inf)
        radius = np.where(outside.any(axis=1), RADII[outside.argmax(axis=1)], RADII[-1])
        path = span(np.minimum(radius, self.skull) - 1, radius + 1.2)
        hidden = ~self.clear | self.on_body & span(-1, radius + 0.4)
        return radius, ~(path & hidden).any(axis=1) & (radius < 17)

    @cached_property
    def stands_out(self) -> np.ndarray:
        """Whether the colour changes where each ray leaves the person. If not, that is a guess."""
        inside, outside = (
            np.take_along_axis(self.lab, np.searchsorted(RADII[:-1], places)[..., None], 1).mean(1)
            for places in (self.edge[0][:, None] + np.linspace(*way, 4) for way in _EITHER_SIDE)
        )
        return np.linalg.norm(inside - outside, axis=1) > _CONTRAST

    def bulk(self, outer: np.ndarray) -> float:
        """How far an outline stands out from the skull."""
        return float(np.mean((outer - self.skull)[TOP]))

    def shades(self, where: np.ndarray) -> np.ndarray:
        """(3, 3): the typical dark, middling and light colour of some samples."""
        colours = self.lab[where]
        thirds = np.array_split(colours[np.argsort(colours[:, 0])], 3)
        return np.array([np.median(third, axis=0) for third in thirds])

    def distance(self, shades: np.ndarray) -> np.ndarray:
        """From each sample to the nearest of some colours. Shading changes lightness most."""
        gaps = (self.lab - shades[:, None, None]) * np.array([0.6, 1, 1], np.float32)
        return np.sqrt(np.einsum("snrc,snrc->snr", gaps, gaps).min(axis=0))
