"""A fringe, trimmed so that the brows show. All measures are centimetres in the head's frame."""

from dataclasses import replace

import numpy as np
import shapely

from ..body.study import Study
from ..figure import Region
from .brush import Marks
from .hair import face_opening
from .hair_fit import Hair
from .hair_rays import ANGLES

_GAP, _MOST, _TRIM = 0.15, 1.5, 0.15  # left over the brows; cut off at most, and at a time
_FRONT = shapely.box(-4.5, -30, 4.5, 0)  # farther out, a brow may run under the side locks


def trimmed(study: Study, hair: Hair, features: Marks) -> Hair:
    """In ink, locks that reach the brows fuse with them, and the expression is lost."""
    inked = shapely.union_all([mark.shape for mark in features if isinstance(mark, Region)])
    brows = inked.buffer(_GAP, quad_segs=2) & _FRONT
    room = np.maximum(0.5 * (hair.outer - hair.inner), 0)
    front = np.interp(np.abs(ANGLES), (1.0, 1.4), (1, 0)) / np.maximum(np.cos(ANGLES), 0.5)
    for cut in np.arange(0, _MOST + _TRIM / 2, _TRIM):
        shorter = replace(hair, inner=hair.inner + np.minimum(cut * front, room))
        if face_opening(study, shorter).contains(brows):
            break
    return shorter
