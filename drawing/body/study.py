"""What body, arms and head must agree on, measured once for a key frame."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from ...signing.keyframe import KeyFrame
from ...signing.masks import PartMasks
from ...signing.masks_colour import to_lab
from ...signing.masks_limbs import Limb, fit_limbs, sleeve_scores, without_forearms
from ...signing.masks_survey import Survey, probe, survey
from ..head.mesh import Face, fit_face
from .arms_facing import lengthened, under_hand
from .arms_folded import is_touched, opened
from .arms_paired import are_parted, like
from .arms_rest import at_rest, hangs, is_resting, nipped
from .shoulders import in_view, sloped
from .trunk import Trunk, fit_trunk, slighter
from .turned import turned_limb, turned_trunk


@dataclass(frozen=True, eq=False)
class Study:
    key: KeyFrame
    seen: Survey  # neither hands nor forearms count as clear
    limbs: tuple[Limb, Limb]
    sleeve_scores: np.ndarray
    face: Face
    trunk: Trunk  # as it is drawn
    fitted: Trunk  # as it was filmed

    def colours(self, points: np.ndarray) -> np.ndarray:
        """The Lab colours at (..., N, 2) points of the filmed head's frame."""
        rgb = probe(self.key.image, self.face.filmed.to_canvas(points))
        return to_lab(rgb.reshape(1, -1, 3)).reshape(rgb.shape)

    def clear(self, points: np.ndarray) -> np.ndarray:
        """Whether the picture shows those points, with no hand in the way."""
        return probe(self.seen.clear, self.face.filmed.to_canvas(points)) > 0.9

    def on_person(self, points: np.ndarray) -> np.ndarray:
        return probe(self.seen.depth, self.face.filmed.to_canvas(points)) > 0


_STUDIES: WeakKeyDictionary[PartMasks, Study] = WeakKeyDictionary()
_TURNED: WeakKeyDictionary[Study, Study] = WeakKeyDictionary()


def study_of(key: KeyFrame, masks: PartMasks) -> Study:
    """Remembered for as long as the masks are."""
    if key.turn:
        filmed = study_of(key.filmed, masks)
        if filmed not in _TURNED or _TURNED[filmed].key is not key:
            _TURNED[filmed] = _turned(key, filmed)
        return _TURNED[filmed]
    if masks not in _STUDIES or _STUDIES[masks].key is not key:
        whole = survey(key, masks.person, masks.hands)
        limbs = fit_limbs(key, whole)
        seen = without_forearms(whole, limbs)
        face = fit_face(key, seen)
        scores, fitted = sleeve_scores(limbs, whole), fit_trunk(key, seen, limbs, face)
        posed, trunk = _posed(key, limbs, fitted, seen.unit)
        _STUDIES[masks] = Study(key, seen, (posed[0], posed[1]), scores, face, trunk, fitted)
    return _STUDIES[masks]


def _turned(key: KeyFrame, filmed: Study) -> Study:
    """The face only moves with the neck; it is turned where it is drawn, together with its hair."""
    assert key.turn
    unit = filmed.seen.unit
    trunk = turned_trunk(key.turn, filmed.fitted, unit)
    left, right = (turned_limb(key, s, limb, trunk, unit) for s, limb in enumerate(filmed.limbs))
    trunk = slighter(trunk, (left, right), unit)
    face = replace(filmed.face, origin=filmed.face.origin + np.array([key.turn.shift, 0]))
    return replace(filmed, key=key, limbs=(left, right), trunk=trunk, face=face)


def _posed(
    key: KeyFrame, limbs: tuple[Limb, Limb], fitted: Trunk, unit: float
) -> tuple[list[Limb], Trunk]:
    """Arms and trunk with the liberties that make them read."""
    posed = [sloped(limb, unit) for limb in limbs]
    trunk, free, needs = slighter(fitted, posed, unit), [], []
    for side, limb in enumerate(posed):
        if hangs(key, side, limb, trunk) and is_resting(limb, trunk, unit):
            trunk = nipped(trunk, limb.outward, unit)
            posed[side] = at_rest(limb, trunk, unit)
            continue
        filmed = lengthened(key, side, under_hand(key, side, limb, unit), unit)
        swung = opened(key, side, filmed, unit)
        posed[side], trunk = in_view(key, side, swung, filmed, trunk, unit)
        if not is_touched(key, side, filmed, unit):
            free.append(filmed)
            spread = limb.outward * (posed[side].joints[1, 0] - posed[side].joints[2, 0])
            needs.append((posed[side] is not swung, spread))
    if len(free) == 2 and are_parted(free, posed, unit):
        side = needs.index(min(needs))  # the model is the arm that was moved, or else the wider
        alike = like(posed[side], posed[1 - side])
        posed[side], trunk = in_view(key, side, alike, alike, trunk, unit)
    return posed, trunk
