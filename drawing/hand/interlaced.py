"""Fingers of two hands that pass between one another, where neither hand is wholly in front."""

from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial.distance import cdist

from ...signing.hand.model import CHAINS
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import PALM
from ...signing.masks_shapes import has_hand
from ..curves import unit
from ..figure import Line, Part
from ..pen import rounded, within, without
from ..poses import palm_size
from ..tidy import FINE
from .contours import INNER, hand_pieces
from .pieces import Pieces

# In palm lengths.
_SPREAD = 0.26  # between neighbouring fingertips that leave room for a finger
_MEET = 0.17  # between two fingers that overlap in the picture
_LEVEL = 0.06  # the depth by which a finger of the far hand must be the nearer
_EDGE_ON = 0.6  # the share of a palm's breadth that lies in depth
_NARROW = 0.15
_STEPS = np.linspace(0, 3, 13)


def interlaced(key: KeyFrame, side: int, near: Part, far: Part) -> Part:
    """The `near` hand, of this `side`, as it lies on the `far` one. That does not show in the
    narrow gaps between its fingers, where it would be scraps."""
    if not (has_hand(key, 0) and has_hand(key, 1) and near.silhouette.intersects(far.silhouette)):
        return near
    if (woven := _woven(key, side, near, far)) is not near:
        return woven
    webs = rounded(near.silhouette, _NARROW / 2 * palm_size(key.drawn_hand(side)))
    return replace(near, silhouette=near.silhouette | (webs & far.silhouette.buffer(2)))


def _woven(key: KeyFrame, side: int, near: Part, far: Part) -> Part:
    """The `near` hand, less where a finger of the `far` one comes through it.

    Spread fingers that cross are taken to meet at one depth, and each hand's own pose then says
    which lie in front. That needs hands seen from their edge; others may lie flat on one another.
    """
    hands = np.array([key.drawn_hand(side), key.drawn_hand(1 - side)])
    palm = float(np.mean([palm_size(hand) for hand in hands]))
    spread = np.median(np.linalg.norm(np.diff(hands[:, 8::4], axis=1), axis=-1), axis=1)
    stacked = np.abs(unit(hands[:, 5] - hands[:, 17])[:, 2])
    palms = shapely.convex_hull(shapely.multipoints(hands[:, PALM, :2]))
    if spread.min() < _SPREAD * palm or stacked.min() < _EDGE_ON or palms[0].intersects(palms[1]):
        return near
    shares = np.maximum(1 - np.abs(_STEPS[:, None] - np.arange(4)), 0)
    mine, theirs = (shares @ hands[:, CHAINS[1:]]).reshape(2, -1, 3) / palm
    meet = cdist(mine[:, :2], theirs[:, :2]) < _MEET
    crossings = meet.reshape(4, -1, 4, len(_STEPS)).sum(axis=(1, 3))
    if min(crossings.any(axis=0).sum(), crossings.any(axis=1).sum()) < 3:
        return near
    ahead = mine[:, 2, None] - theirs[:, 2]
    ahead = (meet * (ahead - ahead[meet].mean())).reshape(4, -1, 4, len(_STEPS)).sum(axis=(1, 3))
    fingers = [_shown_fingers(hand_pieces(key, one)) for one in (side, 1 - side)]
    through = []
    for theirs_at, finger in enumerate(fingers[1]):
        over = ahead[:, theirs_at] > _LEVEL * crossings[:, theirs_at]
        if over.any():
            under = shapely.union_all(fingers[0][~over]).intersection(near.silhouette)
            through.append(finger.difference(under))
    if not through:
        return near
    gap = shapely.union_all(through).intersection(far.silhouette).difference(palms[0])
    regions = tuple(replace(one, shape=one.shape.difference(gap)) for one in near.regions)
    # What is left of a nail would float on the other hand's finger.
    cut = gap.buffer(_NARROW / 2 * palm, quad_segs=2)
    lines = (n for n in near.lines if n.weight > FINE or not within(cut, n.points).any())
    # The far hand's own lines run only roughly along the gap, and would leave it open.
    edges = shapely.get_parts(shapely.line_merge(gap.buffer(0).boundary & near.silhouette))
    rims = (Line(shapely.get_coordinates(edge), INNER) for edge in edges if edge.length > 2)
    return Part(near.name, near.silhouette.difference(gap), (*without(lines, gap), *rims), regions)


def _shown_fingers(pieces: Pieces) -> np.ndarray:
    """The shape of each finger, less what nearer ones hide."""
    whole = shapely.union_all(np.reshape(pieces.shapes[3:15], (4, 3)), axis=1)
    depths = pieces.fit.joints[CHAINS[1:], 2].mean(axis=1)
    return shapely.difference(whole, [shapely.union_all(whole[depths < one]) for one in depths])
