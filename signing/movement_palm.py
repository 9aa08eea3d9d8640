"""How one palm turns, tips and grows during a stroke, and how far its tracking can be believed."""

from functools import cached_property

import numpy as np

from .landmarks import HAND_BONES, HAND_WRIST, PALM
from .movement_path import change, extent, likeness, rhythm, swings
from .movement_travel import RHYTHMIC, Travel
from .stroke_motion import length, smooth

# The wrist and the four knuckles of a flat palm of length 1.
_FLAT_PALM = np.array([(0, 0), (0.25, 0.98), (0, 1), (-0.21, 0.93), (-0.41, 0.81)])
_UNFLATTEN = np.linalg.pinv(_FLAT_PALM - _FLAT_PALM.mean(axis=0))
_END_ON = 0.6  # the share of a palm's length that runs toward the viewer, by the tracker's depth
_SAME_LOOK = 0.85


class PalmCourse(Travel):
    @cached_property
    def nod(self) -> float:
        """How far the knuckles go about the wrist, as it bends."""
        shape = self._measured(self.motion.shape)[..., :2]
        return extent(shape[:, PALM[1:]].mean(axis=1) - shape[:, HAND_WRIST])

    @cached_property
    def flickers(self) -> bool:
        """Whether the tracker keeps reading it anew, as it does a hand seen edge-on. A palm is
        rigid, so its size gives that away."""
        return bool(np.std(self.size - smooth(self.size, 0.12)) > 0.07)

    @cached_property
    def slips(self) -> bool:
        """Whether its path is the tracker's doing: it flickers, and the arm goes another way."""
        return self.flickers and likeness(self.path, self.arm_path) < 0.7

    @cached_property
    def end_on(self) -> bool:
        """Whether it points at the viewer. The tracker then guesses how far its fingers are
        stretched, and often which way up it is, so only what the picture shows can be believed."""
        return bool(np.median(self._pointing) > _END_ON)

    @cached_property
    def _pointing(self) -> np.ndarray:
        shape = self._measured(self.motion.shape)
        along = shape[:, HAND_WRIST] - shape[:, PALM[1:]].mean(axis=1)
        return along[:, 2] / np.maximum(length(along), 1e-9)

    @cached_property
    def keeps_look(self) -> bool:
        """Whether its picture only turns, grows or shrinks."""
        return bool(np.abs(self._look).min() > _SAME_LOOK)

    @cached_property
    def garbled(self) -> bool:
        """Whether it is end-on and read anew again and again, so that only its arm is known."""
        return self.end_on and self.flickers and not self.keeps_look

    @cached_property
    def _look(self) -> np.ndarray:
        """(N,) its picture against the first, as complex numbers: the angle is how far it has
        turned in the picture, and the length is 1 if nothing else but its size has changed."""
        points = self._measured(self.motion.shape)[..., :2] @ (1, 1j)
        points = points - points.mean(axis=1, keepdims=True)
        points = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
        return points @ points[0].conj()

    @cached_property
    def twist(self) -> float:
        """The widest turn of the palm about the hand's own length, in degrees."""
        return float(np.ptp(self._roll))

    @cached_property
    def twistings(self) -> int:
        """How often it turns one way or the other, by most of that."""
        return len(swings(self._roll, max(25, 0.6 * self.twist)))

    @cached_property
    def shakes(self) -> bool:
        """Whether it turns to and fro in time, about a still axis. The tracker reads only a third
        of a quick turn from the front, but it keeps the rhythm."""
        still = self.nod < 0.035 and not self.end_on
        return still and self.twist > 15 and rhythm(self._roll) > RHYTHMIC

    @cached_property
    def turned(self) -> float:
        """How much of that turn is left at the end, from 0 to 180."""
        return float(abs((self._roll[-1] + 180) % 360 - 180))

    @cached_property
    def overturned(self) -> bool:
        """Whether a palm that faced down ends facing up, or the other way. The tracker reads far
        less than the whole of this turn, as it sees the hand edge-on before and after."""
        shape = self._measured(self.motion.shape)[[0, -1]]
        normals = np.cross(*(shape[:, knuckle] - shape[:, HAND_WRIST] for knuckle in (5, 17)))
        before, after = normals[:, 1] / np.maximum(length(normals), 1e-9)
        return bool(before * after < -0.2)

    @cached_property
    def _roll(self) -> np.ndarray:
        shape = self._measured(self.motion.shape)
        along = (shape[:, 9] - shape[:, HAND_WRIST]).mean(axis=0)
        along = along / max(1e-9, length(along))
        across = shape[:, 5] - shape[:, 17]
        across = across - np.outer(across @ along, along)
        angle = np.unwrap(np.arctan2(np.cross(across[0], across) @ along, across @ across[0]))
        if self.end_on and not self.garbled:  # a real turn then lies in the picture
            angle = min(angle, np.unwrap(np.angle(self._look)), key=np.ptp)
        return np.degrees(angle)

    @cached_property
    def size(self) -> np.ndarray:
        """The log of its apparent size, which grows as it nears the camera.

        However a flat palm is tilted, one direction in it keeps its length in the picture.
        """
        return np.log(self._palm_axes[:, 0])

    @cached_property
    def spread(self) -> np.ndarray:
        """The log of how large the whole hand looks. From all its points, it jitters far less than
        `size`, but it also changes as the hand tilts or its fingers bend."""
        return np.log(np.maximum(length(self.points.std(axis=1)), 1e-3))

    @cached_property
    def growth(self) -> np.ndarray:
        """The log of its size, about 0, as the middle one of three measures that err unalike:
        by its palm, by all its points, and by the length of its bones."""
        ends = self._of(self.motion.shape)[:, np.transpose(HAND_BONES)]
        bones = np.log(np.maximum(length(ends[:, 0] - ends[:, 1]).sum(axis=1), 1e-3))
        sizes = np.array([self.sure_size, self.spread, bones])
        return np.median(sizes - sizes.mean(axis=1, keepdims=True), axis=0)

    @cached_property
    def sure_size(self) -> np.ndarray:
        """The same without the shrinking of the tracker's palm whenever it is seen edge-on, or its
        collapse in a blurred frame: no arm is long enough to change a hand's size by half."""
        edge_on = self._palm_axes[:, 1] < 0.4 * self._palm_axes[:, 0]
        edge_on &= not (self.end_on and self.keeps_look)  # as thin, but it shows its whole width
        usual = np.median(self.size if edge_on.all() else self.size[~edge_on])
        return np.clip(self.size, usual - 0.4 * ~edge_on, usual + 0.4)

    @cached_property
    def _palm_axes(self) -> np.ndarray:
        view = _UNFLATTEN @ self._of(self.motion.shape)[:, PALM, :2]
        return np.maximum(np.linalg.svd(view, compute_uv=False), 1e-3)

    @cached_property
    def tipping(self) -> np.ndarray:
        """How far the knuckles are before the wrist, from how much shorter the palm looks than at
        its longest. The tracker's own depth is too flat to give more than the sign."""
        along = np.diff(self._of(self.motion.shape)[:, [HAND_WRIST, 9]], axis=1)[:, 0]
        looks = length(along[:, :2])
        if self._pointing.min() > _END_ON:  # it never shows its length
            return np.zeros_like(looks)
        whole = max(looks.max(), 1e-6)
        way = -1 if along[looks.argmin(), 2] > 0.05 else 1
        return way * whole * np.sqrt(1 - np.minimum(looks / (0.65 * whole), 1) ** 2)

    @cached_property
    def approach(self) -> float:
        """How much larger it looks at the end than at the start, as a log."""
        size = self.sure_size[self._of(self.motion.known)]
        return float(change(size, 0.1)) if len(size) else 0.0
