"""A head that was filmed from the front, turned on its neck for a three-quarter view."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from ..body.study import Study
from .hair_fit import Hair
from .hair_kind import HAIRLESS
from .hair_rays import ANGLES, DIRECTIONS, DROPS, FAN, SIDE
from .mesh import Face

_WIDEST = 0.56  # radians; beyond this the far eye runs into the outline
_PIVOT = np.array([0, 5.0, 3.6])  # on the neck's axis
_LEVELLED = 0.6  # not wholly, since some of a face's pitch is only the height of the camera
_SCALP = 2.5  # the depth of the axis round which the hairline runs
_SKULL, _HANGING = 3.2, 4.4  # the depths of the middle of the skull, and of hair that hangs
_BUN = 7  # the rays by which a bun, which sits behind the crown, would move in a full profile


def turned_head(study: Study, hair: Hair, angle: float) -> tuple[Study, Hair]:
    """With the nose `angle` radians further to the picture's right, as far as features can show."""
    own = study.face
    yaw = np.arcsin(own.yaw)
    angle = float(np.clip(yaw + angle, min(yaw, -_WIDEST), max(yaw, _WIDEST)) - yaw)
    turn = own.turn @ Rotation.from_euler("y", -angle).as_matrix()
    # A nodding head that turns on an upright neck keeps its eyes level.
    tilt = _LEVELLED * (_slant(own.turn) - _slant(turn))
    axes = Rotation.from_euler("z", tilt).as_matrix()[:2, :2].T @ own.axes
    origin = own.to_canvas(own.place(_PIVOT)[0]) - (turn @ _PIVOT)[:2] @ axes
    face = replace(own, origin=origin, axes=axes, turn=turn, turned_from=own.filmed)
    return replace(study, face=face), _turned_hair(hair, own, face)


def _slant(turn: np.ndarray) -> float:
    return float(np.arctan2(turn[1, 0], turn[0, 0]))


def _turned_hair(hair: Hair, own: Face, face: Face) -> Hair:
    swing, moved = face.yaw - own.yaw, (face.place(_PIVOT) - own.place(_PIVOT))[0]
    origins = hair.origins + moved
    hanging = DROPS > 6.5  # below the pivot, hair does not tilt with the head
    origins[hanging, 0] = face.from_canvas(own.to_canvas(hair.origins[hanging]))[:, 0]
    first, middle = (
        _round_scalp(hair, own, face, share) + _SCALP * -swing - moved[0] for share in (0, 0.5)
    )
    last = _at_outline(hair, own, face) - moved[0]
    slides = np.array([first, 0.4 * middle + 0.3 * (first + last), last])
    falls = hair.falls
    if face.aside > own.aside:  # what hangs behind the neck comes out on the near side
        tail, nape = any(f.tail for f in falls.values()), max(f.nape for f in falls.values())
        falls = {
            s: replace(f, tail=tail and s != face.far, nape=nape * (s != face.far))
            for s, f in falls.items()
        }
    return replace(
        hair,
        origins=origins,
        slides=gaussian_filter1d(slides, 2.5) + 0j,
        falls=falls,
        bun=hair.bun and hair.bun - round(_BUN * swing),
    )


def _round_scalp(hair: Hair, own: Face, face: Face, share: float) -> np.ndarray:
    """How far points of the hair go sideways on a dome, at whose far edge they stop."""
    x, y = (hair.at(np.arange(len(ANGLES)), share) - hair.origins).T
    x = x + (_SCALP - 1.6) * own.yaw
    thick = share * hair.depths
    wide = np.ptp(own.shape[[127, 356], 0]) / 2 + 0.2 + thick
    wide *= np.sqrt(np.clip(1 - (y / (11 + thick)) ** 2, 0.05, 1))
    before = np.arcsin(np.clip(x / wide, -1, 1))
    after = np.clip(before + np.arcsin(face.yaw) - np.arcsin(own.yaw), -np.pi / 2, np.pi / 2)
    return wide * (np.sin(after) - np.sin(before))


def _at_outline(hair: Hair, own: Face, face: Face) -> np.ndarray:
    """A skull is longer than it is wide, and hair that hangs lies behind the neck."""
    depth = np.interp(DROPS, (0, 10), (_SKULL, _HANGING))
    longer = np.interp(DROPS, (2, 14), (1.8, -1.5)) * (face.yaw**2 - own.yaw**2)
    slides = longer * DIRECTIONS[:, 0] - depth * (face.yaw - own.yaw)
    # What the film showed on one side of the head only is shared between both.
    lopsided = hair.at(np.array([SIDE + 3, SIDE + FAN - 4]), 1.0)[:, 0].mean() + _SKULL * own.yaw
    slides -= lopsided * min(3 * abs(face.yaw - own.yaw), 1) * np.interp(DROPS, (2, 12), (1, 0))
    if not (hair.kind in HAIRLESS or hair.falls[1].rays or hair.falls[1].mop):
        low = np.interp(face.far * ANGLES, (0.8, np.pi / 2), (0, 1)) ** 1.5
        slides -= face.far * max(face.aside - own.aside, 0) * 0.5 * low * hair.depths
    return slides
