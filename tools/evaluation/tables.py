"""Scores as Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from .overlap import Overlap, mean_iou
from .synthetic import Score

MEASURES = ("Frames right", "Hands found", "Joints right", "Mask mIoU", "Drawn mIoU")
WIDEST_GAP = 0.05  # between any skin tone and the best


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def overlap_table(title: str, groups: Mapping[str, Sequence[Overlap]]) -> str:
    rows = [
        (name, len(group), *("none" if np.isnan(v) else f"{v:.3f}" for v in mean_iou(group)))
        for name, group in groups.items()
    ]
    return table((title, "Hands", "Left", "Right", "Overall"), rows)


def means(scores: Sequence[Score]) -> np.ndarray:
    """One value for each of MEASURES."""
    shares = np.mean([(score.frames, score.found, score.joints) for score in scores], axis=0)
    masks = mean_iou(overlap for score in scores for overlap in score.masks)[-1]
    drawn = mean_iou(overlap for score in scores for overlap in score.drawn)[-1]
    return np.array([*shares, masks, drawn])


def score_table(title: str, groups: Mapping[str, Sequence[Score]]) -> str:
    rows = []
    for name, scores in groups.items():
        *shares, masks, drawn = means(scores)
        rows.append((name, len(scores), *map(percent, shares), f"{masks:.3f}", f"{drawn:.3f}"))
    return table((title, "Clips", *MEASURES), rows)


def lagging(tones: Mapping[str, Sequence[Score]]) -> list[str]:
    """A sentence for each skin tone and measure that is too far below the best tone."""
    values = np.array([means(scores) for scores in tones.values()])
    return [
        f"{tone}: {measure} is {100 * gap:.1f} points below the best skin tone."
        for tone, gaps in zip(tones, values.max(axis=0) - values, strict=True)
        for measure, gap in zip(MEASURES, gaps, strict=True)
        if gap > WIDEST_GAP + 1e-9
    ]
