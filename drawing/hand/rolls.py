"""Shut fingers as an illustrator draws them: plain, parallel rolls, and not coils or a lump."""

import numpy as np

from ...signing.hand.fit import HandFit
from ...signing.hand.model import CHAINS, FLEX
from ...signing.hand.sight import pinches, shown_bones, straightness, thumb_gaps
from ..curves import perpendicular, unit
from .pieces import PINCH, SHUT

# Lengths in palms.
_PAST = 0.125  # from behind, a roll reaches so far past its knuckle
_TIP = 0.075  # from the palm, so far past its second bone
_END_ON = 0.23  # a first bone that looks shorter points away
_HOLDS = 0.55  # from a thumb's tip to the middle finger that it holds down
_ALONGSIDE = 0.2  # the same in the picture
_PAST_ROLLS, _SLIDE = 0.04, 0.25  # where a lone index rises, and the most that its root moves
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


def thumb_across(fit: HandFit, rolls: tuple[int, ...]) -> np.ndarray:
    """The joints, with a thumb that nearly covers the middle one of the `rolls` laid squarely over
    it. Alongside, their outlines would run together and the hand seem to have no thumb."""
    own = fit.joints / fit.unit
    gap = own[4] - own[10:12].mean(axis=0)
    if _is_clasp(own, rolls) and np.linalg.norm(gap[:2]) < _ALONGSIDE:
        own[3:5, :2] -= np.outer((0.3, 0.9), gap[:2])
        own[3:5, 2] += _lift(own, rolls)
    return own * fit.unit


def clasped(fit: HandFit, rolls: tuple[int, ...]) -> np.ndarray:
    """The joints, with a thumb that holds the `rolls` down lying over them. Behind the nearest,
    it would be a lump with no tip."""
    own = fit.joints / fit.unit
    if _is_clasp(own, rolls) and shown_bones(own[None])[0, 0, 2] < 0.5:
        own[3:5, 2] += _lift(own, rolls)
    return own * fit.unit


def _is_clasp(own: np.ndarray, rolls: tuple[int, ...]) -> bool:
    if 2 not in rolls or (1 not in rolls and thumb_gaps(own)[0] < PINCH):
        return False
    return bool(np.linalg.norm(own[4] - own[10:12].mean(axis=0)) < _HOLDS)


def _lift(own: np.ndarray, rolls: tuple[int, ...]) -> float:
    """The change of depth that brings the thumb's last bone before the `rolls`."""
    return float(min(own[CHAINS[rolls,], 2].min() - 0.05 - own[3:5, 2].mean(), 0))


def index_apart(fit: HandFit, rolls: tuple[int, ...]) -> np.ndarray:
    """The joints, with a lone index rising from the thumb's end of the `rolls`. From behind their
    middle, it would pass for the middle finger. Its tip stays."""
    own = fit.joints / fit.unit
    if rolls != (2, 3, 4) or straightness(own)[0] < 0.93 or pinches(own):
        return fit.joints
    way = unit((own[8] - own[5])[:2])
    aside = perpendicular(way) * np.sign(perpendicular(way) @ (own[5] - own[17])[:2])
    short = np.clip((own[10] - own[5])[:2] @ aside + _PAST_ROLLS, 0, _SLIDE)
    own[CHAINS[1], :2] += np.outer((1, 0.55, 0.25, 0), short * aside)
    return own * fit.unit


def _shut(fit: HandFit) -> np.ndarray:
    """The digits, unless there is only one: that is a ring or a hook."""
    shut = np.linalg.norm(fit.joints[8::4] - fit.joints[5::4], axis=1) < SHUT * fit.unit
    shut &= fit.parameters[FLEX][3::3] > _FOLDED
    return 1 + np.flatnonzero(shut & (shut.sum() > 1))
