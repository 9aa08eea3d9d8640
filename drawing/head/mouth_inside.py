"""What the picture shows between the lips. All measures are centimetres in the head's frame."""

import numpy as np

from ..body.study import Study

_ROW = 0.1  # between the rows in which the colours are read
_LIP = 0.5  # read beyond the gap, on either side
# Shares of the cheeks' light.
UNLIT = 0.66  # the inside of a mouth has less
_DIM, _RIDGE = 0.56, 0.04  # teeth have more, and outshine the shadows above and below by this


def inside(study: Study) -> tuple[float, float]:
    """For what height teeth show, and the least share of the cheeks' light; both 0 if unseen.

    Teeth are seldom brighter than skin. But they lie between two shadows, as the lower lip does
    not, and are less red than those.
    """
    face = study.face.filmed
    upper, lower = face.marks(1, 13, 14)
    gap = max(lower[1] - upper[1], _ROW)
    levels = np.arange(-_LIP, gap + _LIP, _ROW)
    points = upper + np.dstack(np.meshgrid(np.linspace(-0.8, 0.8, 7), levels))
    if not face.measured or study.clear(points).mean() < 0.5:
        return 0.0, 0.0
    offset = np.array([16, 3, 0])
    cheek = np.median(study.colours(face.across(123, 205, 174)), axis=0) + offset
    rows = study.colours(points).mean(axis=1) + offset
    light = rows[:, 0] / cheek[0]
    red = rows[:, 1] / max(cheek[1], 3) / light
    shadows = np.maximum(np.minimum.accumulate(light), np.minimum.accumulate(light[::-1])[::-1])
    ridge, beyond = light - shadows, np.abs(levels - gap / 2) - gap / 2
    lit = (ridge > max(_RIDGE, 0.3 * ridge.max())) & (light > _DIM)
    count = int((lit & (beyond < _ROW) & (red < 0.8 * red.max())).sum())
    return _ROW * count * (count > 1), float(light[beyond < 0.35].min())
