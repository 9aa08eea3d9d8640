"""The dark line between closed lips. The face mesh hardly follows corners that turn down."""

import numpy as np
from scipy.special import softmax

from ..body.study import Study
from .mesh import Face

# Centimetres in the head's frame.
_STEP, _LIP = 0.1, 4  # between the curves that are tried, and the steps from a seam to its lips
_LEVELS, _SAGS = np.arange(-10, 11) * _STEP, np.arange(-7, 12) * _STEP
_ALONG = np.linspace(-1.1, 1.1, 23)  # as a share of half the mouth's width
_PARTED = 0.45
_DARK = 0.3  # the contrast past which one spot has no more say
_PLAIN = 0.25  # the share of that which a seam has on average
_CLOSE = 0.015  # between two curves that suit it about as well


def seam_sag(study: Study) -> float | None:
    """How far the corners would lie below the middle if the head were level. None if the lips are
    parted, hidden or too blurred."""
    face = study.face.filmed
    (left, right), lips = face.across(61), face.marks(1, 13, 14)
    if not face.measured or np.ptp(lips[:, 1]) > _PARTED:
        return None
    middle = np.array([(left[0] + right[0]) / 2, lips[:, 1].mean()])
    chord = middle + np.outer(_ALONG, right - left) / 2
    drops = _LEVELS[:, None, None] + np.outer(_SAGS, np.abs(_ALONG) ** 2.5)
    if study.clear(chord).mean() < 0.9:
        return None
    light = np.log(study.colours(chord + drops[..., None] * (0, 1))[..., 0] + 10)
    above, on, below = light[: -2 * _LIP], light[_LIP:-_LIP], light[2 * _LIP :]
    # Partly against the darker lip alone, or the edge of a shadow would do.
    dips = np.minimum(above, below) / 2 + (above + below) / 4 - on
    scores = np.tanh(dips / _DARK).mean(axis=-1).max(axis=0)
    if scores.max() < _PLAIN:
        return None
    return float(_SAGS @ softmax(scores / _CLOSE)) - sag_by_pitch(face)


def mesh_sag(face: Face) -> float:
    """The same by the mesh."""
    return float(face.shape[[61, 291], 1].mean() - face.shape[[13, 14], 1].mean())


def sag_by_pitch(face: Face) -> float:
    """Seen from below a mouth arches as if it sulked, and from above it seems to smile. The mesh
    overstates the second."""
    seen = face.across(61)[:, 1].mean() - face.marks(1, 13, 14)[:, 1].mean()
    excess = float(seen) - mesh_sag(face)
    return max(excess, excess / 2)
