"""Evening out fingers that belong together.

In a handshape, fingers act in groups: those of a flat or a bent hand lie side by side. The
tracker's noise crosses them and makes them uneven, which a drawing would teach.
"""

from dataclasses import replace

import numpy as np
import shapely

from ..landmarks import PALM
from .fit import HandFit, Problem, strain
from .model import CHAINS, FLEX, PARAMETERS, SPREAD

_ALIKE = 0.8  # radians, over the first two joints, within which neighbours bend alike
_FEWEST = 3  # two fingers may be meant to cross, or to bend a little apart
_CURLED = 0.5  # radians at the middle joints; curled fingers are often staggered on purpose
_PITCH, _NOISE = 0.18, 0.12  # palms between two closed fingers, and the error in tracking them
_CLOSE = 0.135  # palms by which an evened finger may miss its landmarks


def tidied(fit: HandFit, landmarks: np.ndarray, side: int) -> HandFit:
    """`fit` with its group of like fingers made even, if it has one and the landmarks allow."""
    bends = fit.parameters[FLEX].reshape(5, 3)[1:, :2]
    groups = np.r_[0, np.cumsum(np.abs(np.diff(bends, axis=0)).sum(axis=1) > _ALIKE)]
    group = np.flatnonzero(groups == np.bincount(groups).argmax()) + 1
    if len(group) < _FEWEST or bends[group - 1, 1].mean() > _CURLED:
        return fit
    if _parted(fit, landmarks[CHAINS[group], :2]):
        return fit

    def prior(x: np.ndarray, joints: np.ndarray) -> np.ndarray:
        flex = x[:, FLEX].reshape(-1, 5, 3)[:, group]
        gaps = -np.diff(x[:, SPREAD][:, group], axis=1)
        return np.hstack(
            [
                strain(x[:, :PARAMETERS], joints),
                x[:, -1:] / 0.1,
                np.diff(flex, axis=1).reshape(len(x), -1) / 0.03,
                np.minimum(gaps + 0.02, 0) / 0.01,
                np.diff(gaps, axis=1) / 0.03,
            ]
        )

    problem, chains = Problem(landmarks, side, fit.unit), CHAINS[group]
    best = problem.solve(problem.unknowns(fit), prior).x
    exact, followed = problem.fit(best, 0), problem.fit(best)
    off = np.linalg.norm((landmarks - exact.landmarks)[chains[:, 2:], :2], axis=-1)
    if off.mean(axis=1).max() > _CLOSE * fit.unit:
        return fit
    joints = followed.joints.copy()  # the group follows its landmarks as one
    joints[chains] = exact.joints[chains] + (joints - exact.joints)[chains].mean(axis=0)
    joints[CHAINS[0], 2] = fit.joints[CHAINS[0], 2] + (joints - fit.joints)[PALM, 2].mean()
    return replace(followed, joints=joints)


def _parted(fit: HandFit, fingers: np.ndarray) -> bool:
    """Whether two neighbours show farther apart than closed fingers could from this side."""
    bones, tips = shapely.linestrings(fingers), shapely.points(fingers[:, -1])
    gaps = np.minimum(
        shapely.distance(tips[1:], bones[:-1]), shapely.distance(tips[:-1], bones[1:])
    )
    return bool(gaps.max() > (_NOISE + _PITCH * abs(fit.rotation[2, 2])) * fit.unit)
