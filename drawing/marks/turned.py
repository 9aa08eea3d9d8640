"""A gesture that was read from the front, on a turned figure. It keeps its kind and its sense."""

from dataclasses import replace

import numpy as np

from ..curves import distances, length, spread, unit
from ..view.course import Course
from .gestures import WAVE, Gesture
from .mark import RINGS, TAPERED


def in_view(gesture: Gesture, course: Course | None) -> Gesture:
    """`course` is that of the gesture's hand; None leaves it as it is."""
    if course is None:
        return gesture
    own = gesture.curve if gesture.kind in RINGS else spread(gesture.curve, 64)
    gone = distances(own) / length(own)
    curve = course.of(own, gone if gesture.kind == "arrow" else np.full(len(own), 0.5))
    if gesture.kind in TAPERED:
        curve = _in_depth(gesture, own, curve, gone, course)
    if (nearer := gesture.nearer) is not None:
        # From the front, the width of an upright ring only stands for its depth.
        stands_for = nearer @ (curve[:, 0] - curve[:, 0].mean()) / (nearer @ nearer)
        curve[:, 0] += nearer * (np.sin(course.angle) - stands_for)
    centre = curve.mean(axis=0)  # it must still carry its heads
    return replace(gesture, curve=centre + (curve - centre) * max(length(own) / length(curve), 1))


def _in_depth(
    gesture: Gesture, own: np.ndarray, curve: np.ndarray, gone: np.ndarray, course: Course
) -> np.ndarray:
    """From the front its way is partly a convention, but here it runs as the hand does."""
    chord = course.travel
    if chord is None:
        chord = length(own) * unit(course.forward) * (1 if gesture.kind == "toward" else -1)
    if gesture.nodes != WAVE:
        return curve + np.outer(gone - 0.5, chord - (curve[-1] - curve[0]))
    wave = (own - own.mean(axis=0)) @ (1, 1j)
    wave *= np.exp(1j * np.angle((chord @ (1, 1j)) / (wave[-1] - wave[0])))
    return curve.mean(axis=0) + np.column_stack([wave.real, wave.imag])
