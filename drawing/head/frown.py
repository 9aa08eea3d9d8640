"""Knitted and raised brows, which show as furrows of which the face mesh knows nothing."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..body.study import Study
from .mesh import Face

# The contrast of a furrow: one that may be a frown, one that is, and one that is a deep frown.
_FAINT, _PLAIN, _DEEP = 0.03, 0.05, 0.1
_FOLD, _DEEP_FOLD = 0.045, 0.17  # that of a broader shadow, and of one that age alone cannot leave
_NARROWED, _LOWERED = 0.78, 2.0  # centimetres: the height of an eye, and of the brows over it
_RAISED, _WRINKLE = 2.15, 0.03  # that of brows that may be raised, and the contrast that proves it


def frowns_deeply(studies: Sequence[Study]) -> bool:
    return any(_furrow(study) >= _DEEP for study in studies)


def is_lined(studies: Sequence[Study]) -> bool:
    """Whether a fold between the brows never goes, as one of age does not."""
    return all(fold is None or fold > 0.7 * _FOLD for fold in map(_fold, studies))


def frowns(study: Study, deeply_elsewhere: bool, lined: bool = True) -> bool:
    """An expression lasts through a sign, so beside a deep frown a faint furrow is one too. A
    lined face has a plain one at rest."""
    if _furrow(study) >= (_FAINT if deeply_elsewhere else _DEEP if lined else _PLAIN):
        return True
    face = study.face.filmed
    if brow_height(face) > _LOWERED:
        return False
    lids = np.diff(face.shape[[[159, 145], [386, 374]], 1]).mean()
    return (_fold(study) or 0) > (_DEEP_FOLD if lined or lids > _NARROWED else _FOLD)


def is_wrinkled(studies: Sequence[Study]) -> bool:
    """Whether lines across the forehead never go."""
    return all(line is None or line > 0.5 * _WRINKLE for line in map(_wrinkle, studies))


def raises_brows(study: Study) -> bool:
    """As in a question, on a forehead that is smooth at rest."""
    return brow_height(study.face.filmed) > _RAISED and (_wrinkle(study) or 0) > _WRINKLE


def _wrinkle(study: Study) -> float | None:
    """The contrast of the plainest line across the forehead, if that shows."""
    offsets = np.dstack(np.meshgrid(np.linspace(-3, 3, 21), np.linspace(-3.4, -0.8, 18)))
    return _crease(study, offsets.swapaxes(0, 1), 2, 9)


def brow_height(face: Face) -> float:
    """Of their inner ends, above the eyes' inner corners."""
    return float(face.shape[[133, 362], 1].mean() - face.shape[[55, 285, 107, 336], 1].mean())


def _fold(study: Study) -> float | None:
    """The contrast of the plainest broad, upright shadow between the brows, if those show."""
    offsets = np.dstack(np.meshgrid(np.linspace(-1.35, 1.35, 19), np.linspace(-1, 1.6, 14)))
    return _crease(study, offsets, 3, 6)


def _crease(study: Study, offsets: np.ndarray, half: int, length: int) -> float | None:
    """The contrast of the plainest dark line of that half width and length, down the columns of a
    grid of `offsets` from between the brows. None if a hand is in the way."""
    points = study.face.filmed.across(107).mean(axis=0) + offsets
    if not study.face.measured or not study.clear(points).all():
        return None
    light = np.log(study.colours(points)[..., 0] + 16)
    dips = np.minimum(light[:, : -2 * half], light[:, 2 * half :]) - light[:, half:-half]
    runs = sliding_window_view(np.maximum(dips[:, 1:], dips[:, :-1]), length, axis=0)
    return float(np.percentile(runs, 25, axis=-1).max())


def _furrow(study: Study) -> float:
    face = study.face.filmed
    offsets = np.dstack(np.meshgrid(np.linspace(-1.2, 1.2, 17), np.linspace(0.2, 1.4, 5)))
    middle = face.across(107).mean(axis=0)
    if not face.measured or not study.clear(middle + offsets * (1.6, 1)).all():
        return 0.0  # a finger's shadow would pass for one
    light = study.colours(middle + offsets)[..., 0] + 16
    furrows = (np.minimum(light[:, :-4], light[:, 4:]) - light[:, 2:-2]) / light.mean()
    return float(np.median(furrows, axis=0).max())
