"""Describing a stroke's movement: its class, parts, moving hands, depth and contacts."""

from collections.abc import Callable
from itertools import compress

import numpy as np

from .errors import SignSketchError
from .movement_class import FLOURISH, IN_PLACE, TWIST, classify, fingers_alone, may_be_a_lap, twists
from .movement_contact import contact_samples, stay_joined
from .movement_depth import (
    Depth,
    may_push,
    reaches_along,
    repeat_depth,
    stroke_depth,
    winds_forward,
)
from .movement_hand import NEW_HANDSHAPE, PULSE, HandCourse, handshape_difference
from .movement_parts import compound_parts, forced_parts, traces_a_shape, without_transition
from .movement_path import likeness, winding
from .movement_travel import RHYTHMIC
from .stroke import MOVEMENT_KINDS, LocalKind, Movement, MovementKind, Stroke
from .stroke_motion import Span, length, motion_of, within
from .track import Track

_RESHAPED = 0.8 * NEW_HANDSHAPE  # showing both handshapes needlessly does no harm
_UNLIKE = 0.8 * NEW_HANDSHAPE
_ROUND = 0.35  # a path that is less round in the picture goes to and fro there
_FLIPPED = 240  # no forearm turns so far, so the tracker has taken the palm for the back
_END_ON = "A hand that points at the camera is hard to track, so the movement may be wrong."
_TWO_PARTS = "The sign is drawn as one movement, but may be a compound of two."
_LAP = "The movement is drawn as a swing to and fro, but may be a level circle."
_MAY_PUSH = "The hands seem to hold still, but may move toward or away from the camera."


def describe_movement(track: Track, stroke: Stroke, kind: MovementKind | None = None) -> Movement:
    """How the hands move in a stroke. `kind` overrides the class; the rest is measured to suit."""
    if kind is not None and kind not in MOVEMENT_KINDS:
        raise SignSketchError(f"{kind!r} is no movement; choose from {', '.join(MOVEMENT_KINDS)}.")
    motion = motion_of(track)
    span = motion.sample(stroke.start), motion.sample(stroke.end)
    hands = [HandCourse(motion, span, s) for s in stroke.sides]
    lead = max(hands, key=_effort)

    def frame(at: int) -> int:
        ends = {0: stroke.start, span[1] - span[0]: stroke.end}
        return ends.get(at, min(max(motion.frame(span[0] + at), stroke.start), stroke.end))

    moving = [hand for hand in hands if _effort(hand) >= 0.42 * _effort(lead)]
    cuts = [compound_parts(hand, hands) for hand in sorted(moving, key=_absence)]
    parts = without_transition(max((cut.parts for cut in cuts), key=len), hands)
    found = "compound" if parts else classify(lead)
    if parts and kind is None and any(traces_a_shape(hand, hands, parts) for hand in moving):
        parts = [(0, span[1] - span[0])]
    moving = [h for h in moving if parts or not (_supports(h, lead) or _guessed(h, lead))]
    if found == "circle" and len(moving) == 2 and _only_swing(moving):
        found = "repeat"
    rocks = found == "circle" and len(moving) == 2 and _rock(*moving)
    # A hand that acts on a still one stays with it.
    winds = found == "repeat" and len(moving) == len(hands) and winds_forward(moving)
    chosen = kind is not None
    kind = kind or ("repeat" if rocks else "line" if winds else found)
    if kind == "hold":
        pushes = not chosen and may_push(hands)
        return Movement(kind, (), doubts=(_MAY_PUSH,) if pushes else ())

    depth = "toward" if winds and kind == "line" else _depth(lead, moving, kind)
    if depth:  # a push shows little in the picture, so the lesser hand may do just as much
        moving = [hand for hand in hands if hand in moving or reaches_along(hand, lead)]
    cyclic = kind in ("repeat", "circle")
    alternating = cyclic and len(moving) == 2 and _alternate(*moving)
    # Fingers that flick open touch nothing by it, and hands that alternate only pass each other.
    stops = kind != "circle" and not (rocks or lead.pulses or alternating)
    touches = contact_samples(lead, len(hands) == 2, kind == "repeat") if stops else []
    doubts: tuple[str, ...] = ()
    if found == "hold" and kind != "local":
        doubts = (f"The hands hardly move, so the mark for a {kind} movement may point anywhere.",)
    local = _in_place(lead) if kind == "local" else _on_the_way(lead, moving, kind)
    if not chosen and all(_unsure(hand, local) for hand in moving):
        doubts += (_END_ON,)
    if not chosen and kind == "repeat" and may_be_a_lap(lead):
        doubts += (_LAP,)
    if not (chosen or parts) and any(cut.nearly for cut in cuts):
        doubts += (_TWO_PARTS,)
    return Movement(
        kind,
        moving=tuple(hand.side for hand in moving),
        parts=_frames(parts or forced_parts(lead), frame) if kind == "compound" else (),
        local=local,
        alternating=alternating,
        depth=depth,
        handshape_changes=tuple(hand.side for hand in hands if _changes_shape(hand)),
        contacts=tuple(dict.fromkeys((lead.side, frame(at)) for at in touches)),
        doubts=doubts,
    )


def _frames(parts: list[Span], frame: Callable[[int], int]) -> tuple[tuple[int, int], ...]:
    """A part too short for two frames is dropped, unless it begins or ends the sign."""
    framed = [(frame(first), frame(last)) for first, last in parts]
    kept = (a < b or at in (0, len(parts) - 1) for at, (a, b) in enumerate(framed))
    return tuple(dict.fromkeys(compress(framed, kept)))


def _changes_shape(hand: HandCourse) -> bool:
    if hand.slips:
        return False
    pulsed = bool(hand.pulses) and abs(hand.opening[-1] - hand.opening[0]) > PULSE
    return pulsed or hand.reshaping > _RESHAPED or fingers_alone(hand)


def _effort(hand: HandCourse) -> float:
    """How much a hand does: a supporting hand may shift once, but it does not swing."""
    if hand.slips:
        return hand.arm_travel
    own = hand.travel + 0.4 * hand.flourish
    return (own if hand.twist < _FLIPPED else min(own, 1.3 * hand.arm_travel)) * np.sqrt(
        np.clip(len(hand.turns), 1, 3)
    )


def _absence(hand: HandCourse) -> tuple[float, float]:
    """Least for the hand that signs throughout, and of two such for the busier."""
    resting = hand.motion.lift[within(hand.span), hand.side] < 0.25
    return round(float(resting.mean()), 1), -_effort(hand)


def _supports(hand: HandCourse, lead: HandCourse) -> bool:
    """Two hands that both move share a handshape, so a lesser hand with another only gives way."""
    if min(hand.seen, lead.seen) < 0.9:
        return False  # a hand that was lost on the way may have done more than it seems
    if hand.travel > 0.7 * lead.travel and likeness(hand.path, lead.path) > 0.7:
        return False  # side by side and in step
    unlike = handshape_difference(*(np.median(one.reach, axis=0) for one in (hand, lead)))
    share = 0.85 if unlike > 1.6 * _UNLIKE else 0.75
    lesser = hand.travel < 2 * IN_PLACE and _effort(hand) < share * _effort(lead)
    return bool(lesser and unlike > _UNLIKE)


def _guessed(hand: HandCourse, lead: HandCourse) -> bool:
    """A hand that was never seen is only believed to move if it mirrors the one that was."""
    unseen = hand.seen < 0.2 and lead.seen > 0.5
    return unseen and likeness(hand.path * (-1, 1), lead.path) < 0.7


def _only_swing(moving: list[HandCourse]) -> bool:
    """Two hands move alike, so a circle that shows only in depth needs both to bear it out."""
    flat = max(hand.roundness for hand in moving) < _ROUND
    return flat and any(classify(hand) == "repeat" for hand in moving)


def _rock(left: HandCourse, right: HandCourse) -> bool:
    """Hands that never let go of each other cannot circle in mirror image; they only rock."""
    mirrored = winding(left.path) * winding(right.path) < 0
    return mirrored and stay_joined(left, right) and not _alternate(left, right)


def _in_place(hand: HandCourse) -> LocalKind:
    if hand.shakes and hand.flexes < 2:
        return "twist"
    bends = hand.nod > 0.4 * hand.flourish and hand.twist < TWIST
    flaps = len(hand.turns) >= 4 and hand.twist < TWIST and not bends
    closes_once = hand.reshaping > NEW_HANDSHAPE and hand.full_swings < 2
    # Fingers seem to flex as the hand turns, so a turn made as often outweighs them.
    rolls_once = hand.end_on and hand.turned > TWIST and hand.full_swings < 2
    flexes = hand.flexes >= 3 and hand.twist < 2 * TWIST and not (closes_once or rolls_once)
    if (flaps or flexes or hand.flutters) and not (hand.twist > TWIST and hand.twistings >= 3):
        return "wiggle"
    if fingers_alone(hand) and not twists(hand):
        return "change"
    if hand.reshaping > NEW_HANDSHAPE * max(1, hand.twist / 90):
        return "change"
    if twists(hand) or hand.flourish < FLOURISH / 2:
        return "twist"
    return "bend" if bends else "wiggle" if hand.flexes >= 2 else "change"


def _unsure(hand: HandCourse, local: LocalKind | None) -> bool:
    """Whether the tracker's flips and jitter on an end-on hand could pass for all that it does."""
    if not hand.end_on or hand.travel > 2 * IN_PLACE or hand.flutters:
        return False
    return hand.garbled or local == "wiggle" or (local == "twist" and not twists(hand))


def _on_the_way(hand: HandCourse, moving: list[HandCourse], kind: MovementKind) -> LocalKind | None:
    # Turning a hand changes its tracked shape too. Two hands bear each other out.
    claws = sum(one.clawings for one in moving if one.twist < 1.5 * TWIST) >= 3
    swung = hand.ripples >= 5 or (hand.flexes >= 6 and hand.twist < 2 * TWIST)
    on_course = kind in ("line", "arc") and len(hand.turns) <= 2
    if not on_course or hand.flickers:
        return None
    if hand.flutters:
        return "wiggle"
    if _turns_over(hand) and min(one.turned for one in moving) > 1.75 * TWIST:
        return "twist"
    if hand.end_on or not (claws or (swung and hand.rhythm > RHYTHMIC)):
        return None
    stiff = max(hand.flexes, hand.clawings) < 2
    return "bend" if stiff and hand.nod > FLOURISH else "wiggle"


def _turns_over(hand: HandCourse) -> bool:
    """Whether it shows its other side at the end, by one turn about its own length. A hand that
    swings round with its arm turns too, but its arrow says so."""
    once = hand.turned > max(1.75 * TWIST if hand.overturned else 130, hand.twist - 30)
    return once and hand.nod < 0.15 and hand.seen == 1


def _depth(lead: HandCourse, moving: list[HandCourse], kind: MovementKind) -> Depth | None:
    if kind == "repeat":  # an end-on hand may lead only by being misread
        partners = [hand for hand in moving if lead.end_on and hand is not lead]
        return next(filter(None, map(repeat_depth, [lead, *partners])), None)
    return stroke_depth(lead) if kind in ("line", "arc") else None


def _alternate(left: HandCourse, right: HandCourse) -> bool:
    """Whether one hand goes up, or forward, as the other goes down, or back."""
    if len(left.path) < 3:
        return False
    across, down = (left.path - right.path).T
    if np.median(np.abs(across)) < np.median(np.abs(down)) and abs(down.mean()) > down.std():
        return False  # one stays above the other, so they open and shut like jaws
    upright = all(np.ptp(hand.path, axis=0) @ (-0.6, 1) > 0 for hand in (left, right))
    if upright and likeness(left.path[:, 1], right.path[:, 1]) < -0.5:
        return True  # plain in the picture, whatever the noise in their sizes
    one, other = (
        np.gradient(np.column_stack([hand.path, 0.7 * hand.sure_size]), axis=0)
        for hand in (left, right)
    )
    opposed = -(one[:, 1:] * other[:, 1:]).sum()
    return bool(opposed > 0.25 * (length(one) * length(other)).sum())
