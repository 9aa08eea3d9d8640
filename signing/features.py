"""Eyelids and lips, which the face mesh hardly measures, read by a network that looks closely.

Lids are kept as a profile: how far each of their points lies below the line between the eye's
corners, in centimetres of an average head. So those of one frame can be put on another's face.
"""

from collections.abc import Mapping
from functools import cache

import cv2
import numpy as np

from .hand.reading import Region
from .landmarkers import landmarkers
from .masks_shapes import hull
from .stroke import Stroke
from .track import Track

# For the eye on the picture's left, then the other: the lower lid from the outer corner to the
# inner one, and the upper lid between them. The network puts them out first, in this order.
_LIDS = np.array(
    [
        (33, 7, 163, 144, 145, 153, 154, 155, 133, 246, 161, 160, 159, 158, 157, 173),
        (263, 249, 390, 373, 374, 380, 381, 382, 362, 466, 388, 387, 386, 385, 384, 398),
    ]
)
# The outer edge of the lips and the inner one, likewise.
_LIPS = np.ravel(
    [
        (61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291, 185, 40, 39, 37, 0, 267, 269, 270, 409),
        (78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308, 191, 80, 81, 82, 13, 312, 311, 310, 415),
    ]
)
_OUTER, _LOWER, _INNER, _UPPER = 0, 4, 8, 12
_INPUT = 192  # the network's picture
_FACE_WIDTH = 15.4
_OPEN = 0.8  # an eye of this height is in no blink
_PARTED = 0.3  # between two lips
_ARCH = np.sin(np.linspace(0, np.pi, 9))
_USUAL = np.r_[0.3 * _ARCH, -0.55 * _ARCH[1:-1]]
_COARSE = 2.4  # pixels a centimetre: with fewer, open eyes too are read as narrow or shut
_FINGER = 1.0  # how far a hand reaches beyond its landmarks
_WIDER = 0.7  # the wider eye's say; hair, shade and a frame of glasses only ever narrow one
_BLINK = 0.4  # seconds that no blink outlasts
_GLANCE = 0.4  # the share of a stroke that no glance at the hands outlasts


def frames_past_a_blink(track: Track, stroke: Stroke) -> set[int]:
    """Frames on both sides of a stroke that is so short that one blink could fill it."""
    lack = round((_BLINK * track.rate - (stroke.end - stroke.start)) / 2)
    ends = {max(stroke.start - lack, 0), min(stroke.end + lack, len(track) - 1)}
    return ends if lack > 0 and not track.imported else set()


def refined_faces(
    track: Track, stroke: Stroke, images: Mapping[int, np.ndarray], keys: list[int]
) -> dict[int, np.ndarray]:
    """Each key frame's face with its lips, and eyes shut or narrowed only as far as that lasts."""
    faces = {key: track.face[key] for key in keys}
    if track.imported:
        return faces
    reach = max(_BLINK * track.rate, _GLANCE * (stroke.end - stroke.start))
    read = cache(lambda i: _read(images[i], track.face[i]))
    found = [index for index in images if np.isfinite(track.face[index]).all()]
    for key in set(keys) & set(found):
        seen = []
        for index in sorted(
            (i for i in found if abs(i - key) <= reach), key=lambda i: abs(i - key)
        ):
            if (lids := _profile(read(index), track.face[index], track.hands[index])) is not None:
                seen.append(lids)
                if _height(lids) >= _OPEN:
                    break
        face = _wearing(faces[key], max(seen, key=_height)) if seen else faces[key]
        faces[key] = _with_lips(face, read(key), track.hands[key])
    return faces


def _with_lips(face: np.ndarray, read: np.ndarray, hands: np.ndarray) -> np.ndarray:
    """Closed lips keep the mesh's curve, since the network flattens a pout."""
    if not all(_clear(face[_LIPS[:20:5], :2], face, hands)):
        return face
    face, lower, upper = face.copy(), _LIPS[21:30], _LIPS[31:]
    if abs(read[14] - read[13]) > _PARTED * _centimetre(face):
        face[_LIPS, :2] = np.column_stack([read[_LIPS].real, read[_LIPS].imag])
    else:
        face[lower] = face[upper] = (face[lower] + face[upper]) / 2
    return face


def _clear(points: np.ndarray, face: np.ndarray, hands: np.ndarray) -> list[bool]:
    covers = [hull(hand).astype(np.float32) for hand in hands if np.isfinite(hand).all()]
    margin = _FINGER * _centimetre(face)
    return [
        all(cv2.pointPolygonTest(c, p, True) < -margin for c in covers) for p in points.tolist()
    ]


def _profile(read: np.ndarray, face: np.ndarray, hands: np.ndarray) -> np.ndarray | None:
    """One for both eyes, from those that no hand hides. They differ mostly by error."""
    centimetre, clear = _centimetre(face), _clear(face[_LIDS, :2].mean(axis=1), face, hands)
    if not any(clear):
        return None
    eyes = sorted(_drops(read[_LIDS])[clear] / centimetre, key=_height)
    lids: np.ndarray = _WIDER * eyes[-1] + (1 - _WIDER) * eyes[0]
    return _USUAL if centimetre < _COARSE and _height(lids) < _OPEN else lids


def _read(image: np.ndarray, face: np.ndarray) -> np.ndarray:
    """The landmarks as x + iy, with lids and lips where the network sees them."""
    points = face[:, :2] @ (1, 1j)
    along = _along(points[_LIDS])
    x, y = (points / along).real, (points / along).imag
    centre = along * complex(x.min() + x.max(), y.min() + y.max()) / 2
    side = 1.5 * max(np.ptp(x), np.ptp(y))
    region = Region(np.array([centre.real, centre.imag]), side, float(np.angle(along)))
    with landmarkers() as tools:
        rows = tools.eyelids.run(region.patch(image))
    for which, row in zip((_LIPS, *_LIDS), rows[1:4], strict=True):
        seen = row.reshape(-1, 2)[: len(which)] / _INPUT - 0.5
        points[which] = centre + along * side * (seen @ (1, 1j))
    return points


def _wearing(face: np.ndarray, profile: np.ndarray) -> np.ndarray:
    lids = face[_LIDS, :2] @ (1, 1j)
    lids += 1j * _along(lids) * (profile * _centimetre(face) - _drops(lids))
    face = face.copy()
    face[_LIDS, :2] = np.dstack([lids.real, lids.imag])
    return face


def _drops(lids: np.ndarray) -> np.ndarray:
    """How far down the face each point lies from the line between its eye's corners."""
    upright = (lids - lids[:, [_OUTER]]) / _along(lids)
    corner = upright[:, [_INNER]]
    return upright.imag - upright.real * np.tan(np.angle(corner))


def _along(lids: np.ndarray) -> complex:
    return complex(np.exp(1j * np.angle(lids[1, _OUTER] - lids[0, _OUTER])))


def _centimetre(face: np.ndarray) -> float:
    return float(np.linalg.norm(face[454] - face[234])) / _FACE_WIDTH


def _height(profile: np.ndarray) -> float:
    return float(profile[_LOWER] - profile[_UPPER])
