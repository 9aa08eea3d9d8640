"""One head of hair from several frames, since a shadow, a hand or a nod can mislead in any one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..body.study import Study
from .hair_fit import Hair, fit_hair
from .hair_rays import DROPS
from .hair_tone import FAIR

_VOTERS = 3
_WORSE = 0.3  # a frame that shows the head so much worse than the best has no vote


def agreed_hair(studies: Sequence[Study]) -> Hair:
    """That of the frame which differs least from the others. Of equals, the most even."""
    shown = np.array([head_shown(study) for study in studies])
    hairs: list[Hair] = []
    for index in np.argsort(-shown, kind="stable")[:_VOTERS]:
        if shown[index] < shown.max() - _WORSE or (len(hairs) == 2 and not _differences(*hairs)):
            break
        hairs.append(fit_hair(studies[index]))
    hair = min(hairs, key=lambda own: (sum(_differences(own, h) for h in hairs), _lopsided(own)))
    return replace(hair, tone=float(np.median([other.tone for other in hairs])))


def head_shown(study: Study) -> float:
    """At most 2, for a face that was found, faces the camera and has no hand near it."""
    around = np.stack(np.meshgrid(np.linspace(-12, 12, 13), np.linspace(-12, 14, 14)), axis=-1)
    turned = max(abs(study.face.yaw) - 0.2, 0)
    return round(float(study.clear(around).mean()), 2) + study.face.measured - turned


def _lopsided(hair: Hair) -> float:
    """A true difference between the sides shows in every frame, and errors only add to it."""
    return sum(
        float(np.abs(edge - edge[::-1])[DROPS < 8].mean()) for edge in (hair.inner, hair.outer)
    )


def _differences(one: Hair, other: Hair) -> int:
    """Length, kind and being tied matter most, and so count twice."""
    return sum(a != b for a, b in zip(_traits(one), _traits(other), strict=True))


def _traits(hair: Hair) -> list[object]:
    falls = hair.falls.values()
    plain = hair.kind in ("hair", "cropped")
    return [
        *[any(fall.rays for fall in falls), plain or hair.kind] * 2,
        any(fall.rays and not fall.clear for fall in falls),
        any(fall.lock for fall in falls),
        any(fall.tail for fall in falls),
        hair.bun is None,
        hair.lie,
        *[hair.tied] * 2,
        hair.tone > FAIR,
    ]
