"""Handshape insets: beside a hand whose fingers hide or point at the viewer, its shape alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from ...signing.hand.chart import as_drawn, charted, is_yet_to_close, obscure, side_on
from ...signing.hand.fit import PALM_LENGTH
from ...signing.hand.model import CHAINS
from ...signing.hand.neat import same_shape
from ...signing.keyframe import KeyFrame
from ...signing.landmarks import ELBOW, SHOULDER, SIDE_NAMES
from ...signing.masks_shapes import has_hand
from ...signing.sign import Sign
from ...signing.signer import body_size
from ..compose import OUTLINE, compose
from ..curves import circle
from ..drawing import Drawing
from ..figure import Part
from ..hand.contours import draw_hand, hand_pieces
from ..overlay import Placed
from ..pen import within
from ..poses import hand_area, misread, pen_scale, shoulder_width, signing_sides
from ..readability import start_sides
from ..scene import Layer, Shape, moved, outline, points_on
from ..steps import Step
from ..style import INK

_RADIUS, _GAP = 0.37, 0.06  # in shoulder widths
_OFF_MARKS = 0.22  # nearer, an arrow would seem to point at the inset
_COVERED = 0.4  # the share of a hand's fingers that lies on or under the other


@dataclass(frozen=True)
class Shown:
    key: int
    side: int
    light: bool  # it is the start pose of an overlay


def wanted(drawing: Drawing, step: Step, earlier: Sequence[Shown]) -> list[Shown]:
    """Of the hands in one panel, one for each known handshape that is hard to read there, and
    that no `earlier` panel has an inset for."""
    found: list[Shown] = []
    if drawing.pictures:
        return found
    keys = drawing.sign.keys
    hands = [Shown(step.end, side, False) for side in signing_sides(drawing.sign)[::-1]]
    hands += [Shown(step.start, side, True) for side in start_sides(drawing.sign, step)[::-1]]
    for hand in hands:
        key = keys[hand.key]
        shape = key.shapes.get(hand.side)
        unsure = drawing.sign.movement.kind != "compound" and misread(drawing.sign, key)
        if shape is None or unsure or _filmed(drawing, hand) is None:
            continue
        if is_yet_to_close(key.drawn_hand(hand.side), shape):
            continue
        fingers = key.drawn_hand(hand.side)[CHAINS[1:, 1:], :2]
        covered = within(hand_area(key, 1 - hand.side), fingers).mean()
        hard = covered > _COVERED or obscure(key.drawn_hand(hand.side), shape, hand.side)
        if hard and not any(_serves(drawing.sign, other, hand) for other in (*earlier, *found)):
            found.append(hand)
    return found


def _serves(sign: Sign, inset: Shown, hand: Shown) -> bool:
    """Whether an inset does for this hand too. The thumb of a hand that keeps its shape is often
    hidden in one pose, and a second inset for it would show a change."""
    shown, own = (sign.keys[one.key].shapes[one.side].copy() for one in (inset, hand))
    keeps = sign.movement.kind != "compound" and hand.side not in sign.movement.handshape_changes
    if keeps and inset.side == hand.side:
        own[CHAINS[0]] = shown[CHAINS[0]]
    return same_shape(shown, own)


def with_handshapes(drawing: Drawing, panel: list[Layer], hands: Sequence[Shown]) -> list[Layer]:
    """The panel, with an inset for each of the `hands` in the free space nearest to it."""
    radius = _RADIUS * shoulder_width(drawing.sign)
    for number, hand in enumerate(hands, 1):
        key = drawing.sign.keys[hand.key]
        centre = _place(panel, key, hand.side, radius)
        items = [i for layer in moved(_inset(drawing, hand, radius), centre) for i in layer.items]
        panel = [*panel, Layer(f"Handshape {number}", tuple(items))]
    return panel


def _filmed(drawing: Drawing, shown: Shown) -> Part | None:
    """None for a hand that hangs out of the drawing."""
    name = f"{SIDE_NAMES[shown.side]} hand"
    return next((part for part in drawing.figures[shown.key].parts if part.name == name), None)


def _inset(drawing: Drawing, shown: Shown, radius: float) -> list[Layer]:
    key, side = drawing.sign.keys[shown.key], shown.side
    hand = side_on(charted(as_drawn(key.drawn_hand(side), key.shapes[side], side), side), side)
    # Its fingers are drawn a little off their landmarks.
    joints = hand_pieces(_alone(key, side, hand, radius), side).fit.joints[:, :2] / radius
    span = shapely.minimum_bounding_circle(shapely.multipoints(joints))
    centre = shapely.get_coordinates(span.centroid)[0]
    palm = radius / max(np.linalg.norm(joints - centre, axis=1).max() + 0.27, 1.0)
    part = draw_hand(_alone(key, side, hand - (*centre, 0), palm), side)
    filmed = _filmed(drawing, shown)
    assert part and filmed
    regions = tuple(replace(r, colour=filmed.regions[0].colour) for r in part.regions)
    scale = pen_scale(drawing.sign)
    layers = compose([Placed(replace(part, regions=regions), shown.light)], drawing.style, scale)
    rim = outline(shapely.Polygon(circle(np.zeros(2), radius)), 0.1)
    width = 0.7 * OUTLINE * scale * drawing.style.weight
    return [*layers, Layer("Rim", (Shape(rim, None, INK, width, dashed=True),))]


def _alone(key: KeyFrame, side: int, hand: np.ndarray, palm: float) -> KeyFrame:
    """With only this hand, which is given in palms, on an upright forearm."""
    hands, pose = np.full_like(key.hands, np.nan), key.filmed.pose.copy()
    hands[side] = hand * palm
    pose *= palm / PALM_LENGTH / body_size(pose)
    pose[ELBOW[side]] = hands[side, 0] + (0, 2.6 * palm, 0)
    return replace(key.filmed, pose=pose, hands=hands, restored={side: hands[side]})


def _place(panel: list[Layer], key: KeyFrame, side: int, radius: float) -> list[float]:
    """Clear of the figure and on the hand's side of it, widening the panel as little as may be."""
    ink, room = points_on(panel), radius * (1 + _GAP / _RADIUS)
    low, high = ink.min(axis=0), ink.max(axis=0)
    hand, neck = key.drawn_hand(side)[:, :2].mean(axis=0), key.pose[SHOULDER, :2].mean(axis=0)
    reach = room + radius / 2  # enough to get clear of a mark at the panel's edge
    xs = np.arange(low[0] - reach, high[0] + 1.2 * reach, radius / 8)
    ys = np.arange(low[1] - reach, max(neck[1], hand[1] + radius), radius / 8)
    spots = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    # The side of its shoulder, unless the hand lies far across the body.
    way = np.sign(key.pose[SHOULDER[side], 0] + 1.5 * hand[0] - 2.5 * neck[0])
    beside = way * (spots[:, 0] - neck[0]) > np.where(spots[:, 1] < neck[1], 1, 2) * radius
    spots = spots[beside & (KDTree(ink).query(spots)[0] > room)]
    growth = np.maximum(np.maximum(low + radius - spots, spots + radius - high), 0)
    away = np.linalg.norm(spots - hand, axis=1)
    cost = growth @ (1.2, 1.6) + 0.5 * away
    if marks := [layer for layer in panel if layer.name == "Marks" and layer.items]:
        gaps = KDTree(points_on(marks)).query(spots)[0]
        cost += 3 * np.maximum(radius * (1 + _OFF_MARKS / _RADIUS) - gaps, 0)
    other = key.shapes.get(1 - side)
    if has_hand(key, 1 - side) and (other is None or not same_shape(other, key.shapes[side])):
        # It must not pass for the other hand's.
        rival = np.linalg.norm(spots - key.drawn_hand(1 - side)[:, :2].mean(axis=0), axis=1)
        cost += 4 * np.maximum(away - 0.8 * rival, 0)
    return spots[cost.argmin()].tolist()
