"""Draft alt text: which hands, where, and how they move. An editor should check it."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ...signing.keyframe import KeyFrame
from ...signing.landmarks import EYE, FINGERTIPS, MOUTH, NOSE, SHOULDER, SIDE_NAMES, SIDES
from ...signing.masks_shapes import has_hand
from ...signing.sign import Sign
from ..marks.gestures import OUTLINE, WAVE, corners
from ..marks.mark import RINGS, TAPERED, Mark
from ..marks.pairs import move_as_one
from ..marks.paths import WHOLE_HAND, hand_path
from ..poses import nearness_to_face, signing_sides, travel
from ..readability import start_sides
from ..steps import Step, of_step, steps

_TWISTS = {"both_ways": "twists to and fro at the wrist", "arrow": "turns over"}


def alt_text(sign: Sign, marks: Sequence[Mark], mirror: bool = False, caption: str = "") -> str:
    """Left and right are those of the signer as drawn. The movement is read from the marks."""
    gloss = " ".join(caption.split())
    sentences = [f"Drawing of the sign {gloss}." if gloss else "Drawing of a sign."]
    if sign.facing != "front":
        sentences.append("The signer is seen half from the side.")
    parts = steps(sign)
    for part, step in enumerate(parts):
        own = [mark for mark in marks if min(mark.part, len(parts) - 1) == part]
        text = _step_text(of_step(sign, step), step, own, mirror)
        lead = "" if len(parts) == 1 else "then " if part else "first "
        sentences.append((lead + text)[0].upper() + (lead + text)[1:] + ".")
    return " ".join(sentences)


def _step_text(sign: Sign, step: Step, marks: Sequence[Mark], mirror: bool) -> str:
    sides = signing_sides(sign)
    lead = next((side for side in sides if side in sign.movement.moving), sides[-1])
    clauses = {}
    for side in sorted(sides, key=lambda side: side not in sign.movement.moving):
        own = [m for m in marks if m.side == side or (m.side is None and side == lead)]
        if not own and side in sign.movement.moving and _joined(sign, step):  # they share a mark
            alike = len({(m.kind, m.side) for m in marks}) == 1
            own = [m for m in marks if m.kind != "contact"] if alike else []
        clauses[side] = _hand_text(sign, step, side, own)
    if len(sides) == 2 and len(set(clauses.values())) == 1:
        return f"each hand {clauses[lead]}" + (", in turn" if sign.movement.alternating else "")
    return "; ".join(f"the {SIDE_NAMES[s ^ mirror]} hand {text}" for s, text in clauses.items())


def _joined(sign: Sign, step: Step) -> bool:
    paths = {
        side: p for side in SIDES if (p := hand_path(sign, step, side, WHOLE_HAND)) is not None
    }
    return len(paths) == 2 and move_as_one(sign.filmed, step, paths)


def _hand_text(sign: Sign, step: Step, side: int, marks: Sequence[Mark]) -> str:
    start, end = sign.keys[step.start], sign.keys[step.end]
    twists = _TWISTS if (sign.movement.kind, sign.movement.local) == ("local", "twist") else {}
    actions = [twists.get(mark.kind) or _action(mark, end, side) for mark in marks]
    for push in ("moves forward", "moves back"):
        if actions.count(push) > 1:
            actions = [f"{push} repeatedly" if action == push else action for action in actions]
    if side in sign.movement.handshape_changes:
        actions.append("changes shape")
    before, after = _place(start.filmed, side), _place(end.filmed, side)
    twice = side in start_sides(sign, step)
    if not actions:
        moves = side in sign.movement.moving
        actions = ["moves" if moves else "is held still"]
    elif before and after and before != after and travel(start, end, side) > 0.8 and twice:
        return f"starts {before}, {', '.join(dict.fromkeys(actions))} and ends {after}"
    return f"{' and '.join(dict.fromkeys(actions))} {after or before}".strip()


def _place(key: KeyFrame, side: int) -> str:
    if not has_hand(key, side):
        return ""
    span, pose = key.shoulder_width, key.pose[:, :2]
    x, y = key.hands[side, 5:, :2].mean(axis=0)
    eyes, mouth, (middle, shoulders) = (pose[i, :].mean(axis=0) for i in (EYE, MOUTH, SHOULDER))
    if y < eyes[1] - 0.42 * span:
        return "above the head"
    if y < shoulders - 0.1 * span:
        if nearness_to_face(key, side) < 0.8:
            return "beside the head"
        tips = key.hands[side, FINGERTIPS, :2]
        tip = np.median(tips[np.argsort(np.abs(tips[:, 0] - pose[NOSE, 0]))[:3], 1])
        if tip < eyes[1] - 0.06 * span:
            return "at the forehead"
        return "at the chin" if tip > mouth[1] + 0.05 * span else "at the face"
    height = "shoulder" if y < shoulders + 0.08 * span else "chest"
    height = "waist" if y > shoulders + 0.85 * span else height
    if abs(x - middle) > 0.65 * span:
        return f"out to the side at {height} height"
    return f"in front of the body at {height} height"


def _action(mark: Mark, key: KeyFrame, side: int) -> str:
    fixed = {
        "twist": "twists at the wrist",
        "wiggle": "wiggles its fingers",
        "contact": "makes contact",
        "bar": "makes contact",
        "toward": "moves forward",
        "away": "moves back",
    }
    if mark.kind in TAPERED and len(mark.points) == WAVE:
        return f"{fixed[mark.kind]} in a winding line"
    if mark.kind in fixed:
        return fixed[mark.kind]
    if mark.kind in RINGS:
        return "circles repeatedly" if mark.kind == "double_ring" else "draws a circle"
    across, down = np.subtract(mark.points[-1], mark.points[0])
    if mark.kind == "both_ways":
        return "moves up and down" if abs(down) > abs(across) else "moves from side to side"
    if len(mark.points) == OUTLINE:
        legs = np.diff(corners(np.array(mark.points), key.shoulder_width), axis=0)
        sides = (_direction(leg[0], leg[1], key, side) for leg in legs)
        return "moves " + ", then ".join(way for way, _ in groupby(sides))
    shape = " in a wavy line" if len(mark.points) > 12 else " in an arc" * (len(mark.points) > 2)
    manner = " repeatedly" if mark.kind == "double" else shape
    return f"moves {_direction(across, down, key, side)}".strip() + manner


def _direction(across: float, down: float, key: KeyFrame, side: int) -> str:
    outward = across * (key.pose[SHOULDER[side], 0] - key.pose[SHOULDER[1 - side], 0]) > 0
    ways = ["down" if down > 0 else "up"] if abs(down) > 0.45 * abs(across) else []
    ways += ["outward" if outward else "inward"] if abs(across) > 0.45 * abs(down) else []
    return " and ".join(ways)
