"""A head that was filmed from the front, turned on its neck for a three-quarter view.

The face has a shape in depth, and simply turns. The hair is known only as a picture, so its
hairline slides round a dome, and its outline becomes that of a skull seen from the side.
"""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from ..body.study import Study
from .hair_fit import Hair
from .hair_kind import HAIRLESS, Fall
from .hair_rays import ANGLES, CENTRE, CROWN, DIRECTIONS, DROPS, FAN, SIDE, TOP
from .mesh import Face

_WIDEST = 0.56  # radians; beyond this the far eye runs into the outline
_PIVOT = np.array([0, 5.0, 3.6])  # on the neck's axis
_BROWS = np.array([0, -2.0, -4.0])
_FULLY = 0.3  # radians of turn from which a face is wholly evened
_UNPITCHED = 0.65  # much of a face's pitch is only the height of the camera
# Depths in the head's frame: the axis round which the hairline runs, the middle of the skull,
# that of hair which hangs, and the ends of locks that lie on the chest.
_SCALP, _SKULL, _HANGING, _LOCKS = 2.5, 3.8, 4.4, 0.6
_DOME = 11.0  # its height above the centre of the rays
_THINNEST = 0.7  # the hair that still shows beyond the far hairline
_BUN = 7  # the rays by which a bun, which sits behind the crown, would move in a full profile


def turned_head(study: Study, hair: Hair, angle: float) -> tuple[Study, Hair]:
    """With the nose `angle` radians further to the picture's right, as far as features can show.

    The face may be moved afterwards, and takes the hair along.
    """
    face = _turned_face(study.face, angle)
    return replace(study, face=face), _turned_hair(hair, study.face, face)


def _turned_face(own: Face, angle: float) -> Face:
    yaw = np.arcsin(own.yaw)
    angle = np.clip(yaw + angle, min(yaw, -_WIDEST), max(yaw, _WIDEST)) - yaw
    # Depths are only guessed, and a jaw that is seen from below and aside looks skewed.
    share = min(abs(angle) / _FULLY, 1)
    pitch = np.arcsin(own.turn[1, 2]) * _UNPITCHED * share
    turn = Rotation.from_euler("x", pitch).as_matrix() @ own.turn
    turn = turn @ Rotation.from_euler("y", -angle).as_matrix()
    face = replace(own, turn=turn, shape=own.evened(share), turned_from=own.filmed)
    return replace(face, origin=own.to_canvas(_anchor(own)) - _anchor(face) @ own.axes)


def _anchor(face: Face) -> np.ndarray:
    """What stays in place: the neck's axis, at the level of the brows."""
    return np.array([face.place(_PIVOT)[0, 0], face.place(_BROWS)[0, 1]])


def _turned_hair(hair: Hair, own: Face, face: Face) -> Hair:
    swing, moved = face.yaw - own.yaw, _anchor(face) - _anchor(own)
    origins = hair.origins + moved
    if hair.falls[1].lock:  # the far one keeps to the neck, or it would bare the shoulder
        forward = np.where(ANGLES * swing < 0, _PIVOT[2] - _LOCKS, -1.8)
        origins[:, 0] += np.interp(DROPS, (12, 24), (0, swing)) * forward
    first, middle = (_round_scalp(hair, own, face, share) - moved[0] for share in (0, 0.5))
    last = _at_outline(hair, own, face) - moved[0]
    slides = gaussian_filter1d([first, 0.4 * middle + 0.3 * (first + last), last], 2.5)
    turned = replace(
        hair,
        origins=origins,
        slides=slides + 0j,
        falls=_behind_neck(hair.falls, face.far) if face.aside > own.aside else hair.falls,
        bun=hair.bun and hair.bun - round(_BUN * swing),
    )
    if hair.kind in HAIRLESS:
        return turned
    return replace(turned, slides=slides + np.outer((0, 0.5, 1), _lacking(turned)))


def _behind_neck(falls: dict[int, Fall], far: int) -> dict[int, Fall]:
    """A tail, or hair at the nape, comes out on the near side, wherever it was seen."""
    tail, nape = any(f.tail for f in falls.values()), max(f.nape for f in falls.values())
    return {
        side: replace(fall, tail=tail and side != far, nape=nape * (side != far))
        for side, fall in falls.items()
    }


def _round_scalp(hair: Hair, own: Face, face: Face, share: float) -> np.ndarray:
    """How far points of the hair go sideways on a dome, at whose far edge they stop."""
    x, y = (hair.at(np.arange(len(ANGLES)), share) - hair.origins).T
    thick = share * hair.depths
    wide = np.ptp(own.shape[[127, 356], 0]) / 2 + 0.2 + thick
    wide *= np.sqrt(np.clip(1 - (y / (_DOME + thick)) ** 2, 0.05, 1))
    before = np.arcsin(np.clip((x + (_SCALP - CENTRE[2]) * own.yaw) / wide, -1, 1))
    after = np.clip(before + np.arcsin(face.yaw) - np.arcsin(own.yaw), -np.pi / 2, np.pi / 2)
    return wide * (np.sin(after) - np.sin(before)) - _SCALP * (face.yaw - own.yaw)


def _at_outline(hair: Hair, own: Face, face: Face) -> np.ndarray:
    """A skull is longer than it is wide. Hair that hangs is flatter, and lies behind the neck."""
    swing = face.yaw - own.yaw
    longer = np.interp(DROPS, (2, 14), (2.2, -1.5)) * (face.yaw**2 - own.yaw**2)
    slides = longer * DIRECTIONS[:, 0] - np.interp(DROPS, (0, 10), (_SKULL, _HANGING)) * swing
    # What the picture showed on one side of the head only is shared between both.
    lopsided = hair.at(np.array([SIDE + 3, SIDE + FAN - 4]), 1.0)[:, 0].mean() + _SKULL * own.yaw
    slides -= lopsided * min(3 * abs(swing), 1) * np.interp(DROPS, (2, 12), (1, 0))
    if hair.kind in HAIRLESS or hair.falls[1].rays or hair.falls[1].mop:
        return slides
    low = np.interp(face.far * ANGLES, (0.8, np.pi / 2), (0, 1)) ** 1.5  # it goes behind the temple
    return slides - face.far * max(face.aside - own.aside, 0) * 0.5 * low * hair.depths


def _lacking(hair: Hair) -> np.ndarray:
    """How far each ray's outline must move out, as x + iy, to stay clear of the hairline."""
    rays = np.arange(len(ANGLES))
    inner, outer = ((hair.at(rays, share) - hair.origins[CROWN]) @ (1, 1j) for share in (0, 1))
    order = np.argsort(inner[TOP].real / np.abs(inner[TOP]))
    line = inner[TOP][order]
    reach = np.interp(outer.real / np.abs(outer), line.real / np.abs(line), np.abs(line))
    lack = np.minimum(hair.outer - hair.inner, _THINNEST) + reach - np.abs(outer)
    return gaussian_filter1d(np.maximum(lack, 0) * (DROPS == 0), 3) * (DIRECTIONS @ (1, 1j))
