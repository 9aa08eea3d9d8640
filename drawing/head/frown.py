"""Knitted brows, which show as upright furrows of which the face mesh knows nothing."""

from collections.abc import Sequence

import numpy as np

from ..body.study import Study

# The contrast of a furrow: one that may be a frown, one that is, and one that is a deep frown.
_FAINT, _PLAIN, _DEEP = 0.03, 0.05, 0.1


def frowns_deeply(studies: Sequence[Study]) -> bool:
    return any(_furrow(study) >= _DEEP for study in studies)


def frowns(study: Study, deeply_elsewhere: bool) -> bool:
    """An expression lasts through a sign, so beside a deep frown a faint furrow is one too."""
    return _furrow(study) >= (_FAINT if deeply_elsewhere else _PLAIN)


def _furrow(study: Study) -> float:
    face = study.face.filmed
    offsets = np.dstack(np.meshgrid(np.linspace(-1.2, 1.2, 17), np.linspace(0.2, 1.4, 5)))
    middle = face.across(107).mean(axis=0)
    if not face.measured or not study.clear(middle + offsets * (1.6, 1)).all():
        return 0.0  # a finger's shadow would pass for one
    light = study.colours(middle + offsets)[..., 0] + 16
    furrows = (np.minimum(light[:, :-4], light[:, 4:]) - light[:, 2:-2]) / light.mean()
    return float(np.median(furrows, axis=0).max())
