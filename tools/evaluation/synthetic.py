"""The ink route on one synthetic clip, scored against the clip's truth."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...benchmarks.accuracy import Label, judge, load_track
from ...drawing.illustrate import choose_sign
from ...drawing.ink import draw_figures
from ...signing.errors import SignSketchError
from ...signing.masks import part_masks
from ...signing.track import Track
from ...signing.video import FileClip
from ..synth.clip import SyntheticClip
from .overlap import Overlap, drawn_hand, iou, signing_sides, true_hands

NEAR = 0.2  # palm lengths, about 2 cm: a landmark this close to its joint is right


@dataclass(frozen=True)
class Score:
    frames: bool  # the start and the end frame are both right
    found: float  # the share of the signing hands that were measured, from start pose to end pose
    joints: float  # the share of their landmarks that are right
    masks: tuple[Overlap, ...]  # each signing hand in the chosen start and end frame
    drawn: tuple[Overlap, ...]


def score(clip: SyntheticClip, video: Path, cache: Path | None = None) -> Score:
    """A clip that the pipeline refuses scores nothing; it is never left out."""
    truth, sides = clip.truth, signing_sides(clip)
    try:
        track = load_track(video, cache)
        sign = choose_sign(FileClip(video), track)
    except SignSketchError:
        nothing = tuple((side, 0.0) for side in sides) * 2
        return Score(False, 0, 0, nothing, nothing)
    windows = truth["start_window"], truth["end_window"]
    label = Label(video.name, *windows, truth["hands"], truth["movement"], sure=True)
    wrong = judge(label, track, track.times)
    parts = [part_masks(key) for key in sign.keys]
    figures = draw_figures(sign, parts)
    masks, drawn = [], []
    for pose in (0, -1):
        key = sign.keys[pose]
        true = true_hands(clip, key.index, sign.crop)
        for side in sides:
            masks.append((side, iou(parts[pose].hands[side], true[side])))
            drawn.append((side, iou(drawn_hand(figures[pose], side), true[side])))
    found, joints = hand_tracking(clip, track)
    return Score("frames" not in wrong, found, joints, tuple(masks), tuple(drawn))


def hand_tracking(clip: SyntheticClip, track: Track) -> tuple[float, float]:
    """The share of signing hands that were measured, and of their landmarks that are right."""
    truth, sides = clip.truth, signing_sides(clip)
    frames = np.arange(truth["start_window"][0], truth["end_window"][1] + 1)
    true = np.array([clip.landmarks(frame).hands[sides] for frame in frames])
    palm = np.median(np.linalg.norm(true[:, :, 9] - true[:, :, 0], axis=-1))
    errors = np.linalg.norm((track.hands[frames][:, sides] - true)[..., :2], axis=-1)
    return float(track.hand_seen[frames][:, sides].mean()), float((errors < NEAR * palm).mean())
