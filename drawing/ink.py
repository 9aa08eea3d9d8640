"""The whole signer in one pose: every part, in the order in which they hide one another."""

from ..signing.keyframe import KeyFrame
from ..signing.landmarks import SIDES, WRIST
from ..signing.masks import PartMasks, part_masks
from ..signing.sign import Sign
from .arms import draw_arm
from .body import draw_body
from .figure import Figure
from .hand import draw_hand
from .head import draw_head


def draw_figure(key: KeyFrame, masks: PartMasks | None = None) -> Figure:
    masks = masks or part_masks(key)
    order = sorted(SIDES, key=lambda side: -key.pose[WRIST[side], 2])
    arms = {side: draw_arm(key, masks, side) for side in order}
    parts = [*draw_body(key, masks), *(p for side in order for p in arms[side][:1])]
    parts += draw_head(key, masks)
    for side in order:
        parts += arms[side][1:]
        if hand := draw_hand(key, side):
            parts.append(hand)
    return Figure(key.index, tuple(parts))


def draw_figures(sign: Sign) -> tuple[Figure, ...]:
    return tuple(draw_figure(key) for key in sign.keys)
