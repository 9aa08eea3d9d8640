"""How a signer looks, decided once from several frames, so that it cannot change between poses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from ...signing.keyframe import KeyFrame
from ...signing.masks import PartMasks, part_masks
from ...signing.masks_limbs import best_sleeves
from ..head.beard import Beard, find_beard
from ..head.frown import frowns_deeply, is_lined, is_wrinkled
from ..head.glasses import Glasses, find_glasses
from ..head.hair_fit import Hair, fit_hair
from ..head.hair_vote import agreed_hair, head_shown
from ..head.mesh import Face
from .neckline import Opening, find_opening
from .study import Study, study_of

_HALF_HIDDEN = 0.6  # the share of the face in view, below which its mesh is not trusted
_SAME_VIEW = 0.16  # radians between two turns of the head that show the same hair


@dataclass(frozen=True, eq=False)
class Looks:
    sleeves: tuple[float, float]  # where each ends: 0 is the shoulder, 1 the elbow, 2 the wrist
    opening: Opening
    beard: Beard
    glasses: Glasses | None
    hair: Hair
    face: Face  # that of the clearest key frame
    frowning: bool  # deeply, in some key frame
    lined: bool = True  # between the brows, even at rest
    wrinkled: bool = True  # and across the forehead

    def with_head(self, study: Study) -> Study:
        """A face that is half hidden is tracked badly, so it takes this one's size and turn.

        Any face takes from this one the features that a hand hides.
        """
        own = study.face
        clearer = np.clip(np.subtract(self.face.trust, own.trust), 0, 1)
        if own.measured and clearer.any():
            own = replace(own, shape=own.shape + clearer * (self.face.shape - own.shape))
            study = replace(study, face=own)
        marks = own.shape[np.isfinite(own.shape[:, 0])]
        clear = study.clear(own.place(marks))
        if clear.mean() > _HALF_HIDDEN or not self.face.measured:
            return study
        face = replace(
            own, axes=own.axes * self.face.centimetre / own.centimetre, turn=self.face.turn
        )
        off = own.to_canvas(own.place(marks)) - face.to_canvas(face.place(marks))
        origin = own.origin + np.average(off, axis=0, weights=clear + 0.05)
        return replace(study, face=replace(face, origin=origin))

    def hair_on(self, study: Study) -> Hair:
        """The same hair, measured anew only if the head has turned."""
        if np.linalg.norm(study.face.bearing - self.hair.bearing) < _SAME_VIEW:
            return self.hair
        return replace(fit_hair(study, like=self.hair), colour=self.hair.colour)


def read_looks(
    keys: Sequence[KeyFrame], masks: Sequence[PartMasks], portraits: Sequence[KeyFrame] = ()
) -> Looks:
    """What a hand hides in one key frame is taken from the others, and from the portraits. But
    no other frame outvotes a mask that the user has corrected."""
    drawn = [study_of(*pair) for pair in zip(keys, masks, strict=True)]
    studies = [*(study_of(key, part_masks(key)) for key in portraits), *drawn]

    def deciding(*parts: str) -> list[Study]:
        pairs = zip(drawn, masks, strict=True)
        return [study for study, own in pairs if own.corrected.intersection(parts)] or studies

    hair, opening = agreed_hair(deciding("head", "person")[::-1]), find_opening(deciding("torso"))
    if hair.falls[1].lock and opening.start < 0.03:  # hair, not a collar, hid the neck's sides
        opening = replace(opening, start=0.03, shape=2.2)
    beard = find_beard(studies)
    if hair.tied and (beard.moustache or beard.chin):
        # Sleek hair over a beard is far more often cut.
        hair = replace(hair, tied=False, lie="swept" if hair.lie == "parted" else hair.lie)
    return Looks(
        sleeves_of(deciding("left arm", "right arm")),
        opening,
        beard,
        find_glasses(studies),
        hair,
        max(drawn[::-1], key=head_shown).face,
        frowns_deeply(drawn),
        is_lined(studies),
        is_wrinkled(studies),
    )


def sleeves_of(studies: Sequence[Study]) -> tuple[float, float]:
    """No hem can be drawn on the elbow, so it goes to the side that the pixels favour."""
    scores = np.sum([study.sleeve_scores for study in studies], axis=0)
    places = np.linspace(0, 2, scores.shape[1])
    return best_sleeves(np.where((places > 0.92) & (places < 1.37), -np.inf, scores))


_OWN: WeakKeyDictionary[Study, Looks] = WeakKeyDictionary()


def own_looks(key: KeyFrame, masks: PartMasks) -> Looks:
    """The looks by this key frame alone."""
    study = study_of(key, masks)
    if study not in _OWN:
        _OWN[study] = read_looks([key], [masks])
    return _OWN[study]
