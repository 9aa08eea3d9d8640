"""The whole signer in one pose: every part, in the order in which they hide one another."""

from collections.abc import Sequence
from dataclasses import replace

from ..signing.keyframe import KeyFrame
from ..signing.landmarks import ELBOW, SIDES
from ..signing.masks import PartMasks, part_masks
from ..signing.sign import Sign
from ..signing.threads import one_blas_thread
from .body.arms import draw_arm
from .body.arms_rest import hangs
from .body.looks import Looks, read_looks
from .body.study import study_of
from .body.torso import draw_body
from .figure import Figure, Part
from .hand.contours import draw_hand, unknown_hand
from .hand.crossed import with_thumbs_apart, with_tips_clear
from .hand.interlaced import interlaced
from .hand.met import in_touch, tip_to_tip
from .hand.order import far_to_near, stacked
from .hand.wrist import reaches_wrist, weld
from .head.whole import draw_head


def draw_figure(
    key: KeyFrame, masks: PartMasks | None = None, looks: Looks | None = None
) -> Figure:
    masks = masks or part_masks(key.filmed)
    body, study = draw_body(key, masks, looks), study_of(key, masks)
    waist = max(part.silhouette.bounds[3] for part in body)
    posed = with_tips_clear(with_thumbs_apart(_with_drawn_elbows(key, masks)))
    uppers: list[Part] = []
    limbs: list[tuple[Part, ...]] = []
    for side in SIDES:
        upper, forearm = draw_arm(key, masks, side, looks)
        uppers.append(upper)
        hand = draw_hand(posed, side)
        if hand is None and not hangs(key, side, study.limbs[side], study.trunk):
            hand = unknown_hand(key, side, forearm, waist)
        if hand and reaches_wrist(forearm, key, side):
            limbs.append(weld(forearm, hand, posed, side))
        else:
            limbs.append((forearm,))
    order = far_to_near(key, limbs)
    far, near = (limbs[side] for side in order)
    if len(far) == len(near) == 2:
        limbs[order[1]] = near[0], interlaced(posed, order[1], near[1], far[1])
    parts = (
        *body,
        *(uppers[side] for side in order),
        *draw_head(key, masks, looks),
        *stacked(key, limbs, order),
    )
    return Figure(key.index, parts)


def _with_drawn_elbows(key: KeyFrame, masks: PartMasks) -> KeyFrame:
    """A wrist must bend toward the forearm as it is drawn, not as it was tracked."""
    pose = key.pose.copy()
    pose[ELBOW, :2] = [limb.joints[1] for limb in study_of(key, masks).limbs]
    return replace(key, pose=pose)


@one_blas_thread()
def draw_figures(sign: Sign, masks: Sequence[PartMasks] | None = None) -> tuple[Figure, ...]:
    """A figure for each key frame, all with the same hair, glasses, collar and sleeves."""
    masks = masks or [part_masks(key.filmed) for key in sign.keys]
    both = len(sign.stroke.sides) == 2
    keys = [tip_to_tip(in_touch(key) if both else key) for key in sign.keys]
    looks = read_looks([key.filmed for key in keys], masks, sign.portraits)
    return tuple(draw_figure(key, own, looks) for key, own in zip(keys, masks, strict=True))
