"""What can be measured on labelled real clips, which have no true masks or joints."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...benchmarks.accuracy import judge, load_track, read_labels
from ...signing.landmarks import SIDE_NAMES, SIDES
from .tables import percent, table

_BANDS = {"up to 360p": (0, 360), "361p to 719p": (361, 719), "720p and more": (720, np.inf)}


def real_table(folder: Path, cache: Path | None) -> str:
    """Frame choice and hands found on the surely labelled clips, by the picture's shorter side."""
    results = []
    labels = [label for label in read_labels(folder / "labels.csv") if label.sure]
    for label in tqdm(labels, unit="clip", disable=None):
        track = load_track(folder / "clips" / label.file, cache)
        sides = [side for side in SIDES if label.hands in (SIDE_NAMES[side], "both")]
        found = track.hand_seen[label.start[0] : label.end[1] + 1, sides].mean()
        results.append((min(track.size), "frames" not in judge(label, track, track.times), found))
    sizes, frames, found = np.reshape(results, (-1, 3)).T
    rows = []
    for name, (low, high) in _BANDS.items():
        if (band := (sizes >= low) & (sizes <= high)).any():
            rows.append(
                (name, band.sum(), percent(frames[band].mean()), percent(found[band].mean()))
            )
    return table(("Real clips", "Clips", "Frames right", "Hands found"), rows)
