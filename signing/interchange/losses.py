"""Saying where a track has lost a hand for longer than can be bridged."""

import numpy as np
from scipy.ndimage import find_objects, label

from ..landmarks import SHOULDER, SIDE_NAMES, SIDES, WRIST
from ..repair import LONGEST_GAP
from ..track import Track


def long_losses(track: Track) -> tuple[str, ...]:
    """A sentence for each stretch in which an arm is raised and in view but has no hand."""
    waist = track.pose[:, SHOULDER, 1].mean(axis=1) + track.shoulder_width
    sentences = []
    for side in SIDES:
        raised = track.pose[:, WRIST[side], 1] < np.minimum(waist, track.size[1])
        lost = raised & (track.visibility[:, WRIST[side]] >= 0.5)
        lost &= np.isnan(track.hands[:, side, 0, 0])
        for (run,) in find_objects(label(lost)[0]):
            if (run.stop - run.start + 1) / track.rate > LONGEST_GAP:
                sentences.append(
                    f"The {SIDE_NAMES[side]} hand is lost in frames {run.start} to {run.stop - 1}."
                )
    return tuple(sentences)
