"""The RGB skeleton image: one renderer for training and generation.

It is a filled mannequin and not a stick figure, so that the network has mostly local shading to
learn. Any change to its pixels needs a new VERSION, because checkpoints are trained on them.
"""

from functools import cache

import numpy as np

from ..signing.landmarks import LEFT, RIGHT, SIDES
from .pen import Pen
from .pose import BROWS, EYES, FRAME, JAW, LIPS, MOUTH, NOSE_BRIDGE, NOSTRILS, Pose
from .skeleton_hand import draw_hand

VERSION = 1
_STAMP, _STAMP_REACH = 128, 3.6  # pixels, and head radii from its centre to its edge


def draw_skeleton(pose: Pose) -> np.ndarray:
    """(FRAME, FRAME, 3) uint8: the body is blue, the head green and the hands red."""
    pen = Pen(FRAME)
    _draw_torso(pen, pose)
    for side in SIDES:
        _draw_limb(pen, pose.arms[side, :2], 0.135 * pose.unit, 0)
    _draw_head(pen, pose.face)
    far_to_near = sorted(SIDES, key=lambda side: -pose.arms[side, 2, 2])
    for side in far_to_near:
        _draw_limb(pen, pose.arms[side, 1:], 0.105 * pose.unit, 1)
    for side in far_to_near:
        draw_hand(pen, pose.hands[side], side, pose.unit)
    return pen.picture()


def _draw_torso(pen: Pen, pose: Pose) -> None:
    left, right = pose.arms[LEFT, 0, :2], pose.arms[RIGHT, 0, :2]
    centre, across = (left + right) / 2, left - right
    # The trunk leans half as much as the line of the shoulders.
    down = np.array([-across[1] / 2, pose.unit])
    axes = np.stack([across, down])
    half = np.array([(0.17, -0.2), (0.5, -0.07), (0.46, 0.5), (0.43, 1.0), (0.48, 2.2)])
    outline = np.concatenate([half, half[::-1] * (-1, 1)])
    for step in range(6):
        inset = outline * (1 - 0.15 * step, 1) + (0, 0.07 * step)
        pen.fill(centre + inset @ axes, (0, 0, 90 + 16 * step))
    nape = pose.face[[3, 13]].mean(axis=0)
    neck = np.stack([nape, centre - 0.13 * down])
    for radius, level in ((0.19, 40), (0.14, 70), (0.08, 90)):
        pen.stroke(neck, radius * pose.unit, (level, 0, 60))


def _draw_limb(pen: Pen, ends: np.ndarray, radius: float, section: int) -> None:
    """Upper arm (section 0) or forearm (1). Red tells how far along the arm a pixel lies."""
    start, end = ends[:, :2]
    reach = end - start
    length = float(np.hypot(*reach)) + 1e-6
    # The forearm's round end stops at the wrist, and narrows toward it.
    stops = start + np.linspace(0, max(0, 1 - section * 0.4 * radius / length), 5)[:, None] * reach
    radii = radius * np.linspace(1, 0.72 if section else 0.86, 4)
    for share, level in ((1.0, 175), (0.8, 215), (0.45, 255)):
        for piece in range(4):
            colour = (11 * (4 * section + piece), 0, level)
            pen.stroke(stops[piece : piece + 2], share * radii[piece], colour)


@cache
def _hair_field() -> np.ndarray:
    """Where hair may lie: green fades away from the skull, and red grows downward."""
    y, x = np.mgrid[-1 : 1 : _STAMP * 1j, -1 : 1 : _STAMP * 1j] * _STAMP_REACH
    distance = np.hypot(x, np.where(y < 0, y / 1.15, y / 1.8))
    near = np.clip((2 - distance) / 1.3, 0, 1)
    height = np.clip(y + 2, 0, 5) * 12 * np.minimum(1, 4 * near)
    return np.dstack([height, 140 * near, 0 * near]).astype(np.uint8)


def _draw_head(pen: Pen, face: np.ndarray) -> None:
    jaw = face[JAW]
    centre, across = (jaw[0] + jaw[-1]) / 2, (jaw[-1] - jaw[0]) / 2
    down = np.array([-across[1], across[0]])
    linear = np.stack([across, down], axis=1) * (2 * _STAMP_REACH / _STAMP)
    origin = centre - 0.2 * down - linear.sum(axis=1) * _STAMP / 2
    pen.add(_hair_field(), np.column_stack([linear, origin]))

    brow = face[[19, 24]].mean(axis=0) / 2 + face[27] / 2
    sweep = np.linspace(0, np.pi, 9)[1:-1, None]
    forehead = centre + np.cos(sweep) * across + np.sin(sweep) * (brow - 0.6 * down - centre)
    outline, tip = np.concatenate([jaw, forehead]), face[30]
    for step, share in enumerate((1, 0.88, 0.72, 0.5)):
        pen.fill(tip + share * (outline - tip), (20, 175 + 20 * step, 0))
    pen.stroke(face[NOSE_BRIDGE], 1.4, (90, 255, 0))
    pen.stroke(face[NOSTRILS], 0.7, (90, 110, 0))
    for line, eye in zip(BROWS, EYES, strict=True):
        pen.stroke(face[line], 0.9, (0, 50, 0))
        pen.fill(face[eye], (0, 255, 255))
        lids = face[eye][[1, 2, 4, 5]]
        pen.fill((lids + lids.mean(axis=0)) / 2, (0, 90, 255))
    pen.fill(face[LIPS], (170, 200, 110))
    pen.fill(face[MOUTH], (0, 0, 110))
