"""Shut fingers as an illustrator draws them: plain, parallel rolls, and not coils or a lump."""

import numpy as np

from ...signing.hand.fit import HandFit
from ...signing.hand.model import CHAINS, FLEX
from ..curves import unit
from .pieces import SHUT

# Lengths in palms.
_PAST = 0.125  # from behind, a roll reaches so far past its knuckle
_TIP = 0.075  # from the palm, so far past its second bone
_END_ON = 0.23  # a first bone that looks shorter points away
_FOLDED = 0.9  # radians at the knuckle; with less, a curled finger is a claw's or an E's


def knuckled(fit: HandFit) -> np.ndarray:
    """The joints, with fingers that fold straight away from the viewer showing as a row of
    knuckles. The rest of each hides behind its own, or the edge would be ragged."""
    own, shut = fit.joints / fit.unit, CHAINS[_shut(fit)]
    if len(shut) and fit.rotation[2, 2] > 0.7:
        ahead, bone = unit(fit.rotation[:2, 1]), (own[shut[:, 1]] - own[shut[:, 0]]).mean(0)[:2]
        if bone @ ahead < _PAST and np.linalg.norm(bone) < _END_ON:
            own[shut[:, 1:], :2] = own[shut[:, :1], :2] + np.outer((1, 0.5, 0), _PAST * ahead)
    return own * fit.unit


def rolled(fit: HandFit) -> tuple[np.ndarray, tuple[int, ...]]:
    """The joints, and the digits that are rolls: shut fingers that lie before the palm, with their
    last two bones in one line. Curled tips would nest in one another like a snail's shell."""
    own, digits = fit.joints / fit.unit, _shut(fit)
    fingers = own[CHAINS[digits]]
    way = unit((0.7 * fingers[:, 2] + 0.3 * fingers[:, 3] - fingers[:, 1]).sum(axis=0))
    from_thumb, back = -fit.rotation[2, 0], fit.rotation[2, 2]
    if not len(digits) or back > -0.1 or from_thumb > 0.6 or abs(way[2]) > 0.75:
        return fit.joints, ()
    bones = np.linalg.norm(fingers[:, 2] - fingers[:, 1], axis=1) + _TIP
    own[CHAINS[digits, 2:]] = fingers[:, 1:2] + np.outer(bones, (0.6, 1))[..., None] * way
    return own * fit.unit, tuple(digits.tolist())


def _shut(fit: HandFit) -> np.ndarray:
    """The digits, unless there is only one: that is a ring or a hook."""
    shut = np.linalg.norm(fit.joints[8::4] - fit.joints[5::4], axis=1) < SHUT * fit.unit
    shut &= fit.parameters[FLEX][3::3] > _FOLDED
    return 1 + np.flatnonzero(shut & (shut.sum() > 1))
