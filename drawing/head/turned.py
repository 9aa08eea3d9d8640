"""A head that was filmed from the front, turned on its neck for a three-quarter view."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from ..body.study import Study
from .hair_fit import Hair
from .hair_rays import ANGLES, CROWN
from .mesh import WIDEST_TURN, Face

_PIVOT = np.array([0, 5.0, 2.5])  # on the neck's axis


def turned_head(study: Study, hair: Hair, angle: float) -> tuple[Study, Hair]:
    """With the nose `angle` radians further to the picture's right, as far as features can show."""
    own = study.face
    yaw = np.arcsin(own.yaw)
    angle = float(np.clip(yaw + angle, -WIDEST_TURN, WIDEST_TURN) - yaw)
    turn = own.turn @ Rotation.from_euler("y", -angle).as_matrix()
    moved = ((turn - own.turn) @ _PIVOT)[:2]
    face = replace(own, origin=own.to_canvas(-moved), turn=turn, turned_from=own.filmed)
    return replace(study, face=face), _turned_hair(hair, own, face, moved)


def _turned_hair(hair: Hair, own: Face, face: Face, moved: np.ndarray) -> Hair:
    rays = np.arange(len(ANGLES))
    before, after = np.arcsin([own.yaw, face.yaw])
    centre = hair.origins[CROWN]
    inner, middle, outer = (hair.at(rays, share) - hair.origins for share in (0, 0.5, 1))
    half = np.ptp(own.outline[:, 0]) / 2
    back = -1.5 * (face.yaw - own.yaw)
    wider = np.hypot(np.cos(after), 1.25 * np.sin(after)) / np.hypot(
        np.cos(before), 1.25 * np.sin(before)
    )
    slides = []
    for points, share in ((inner, 0), (middle, 0.5)):
        thick = share * (hair.outer - hair.inner)
        wide = (half + thick) * np.sqrt(np.clip(1 - (points[:, 1] / (11 + thick)) ** 2, 0.05, 1))
        around = np.arcsin(np.clip(points[:, 0] / wide, -1, 1))
        to = np.clip(around + after - before, -np.pi / 2, np.pi / 2)
        slides.append(wide * (np.sin(to) - np.sin(around)))
    last = back + (wider - 1) * outer[:, 0]
    slides = np.array([slides[0], 0.4 * slides[1] + 0.3 * (slides[0] + last), last])
    return replace(hair, origins=hair.origins + moved, slides=slides + 0j)
