"""Score the finding of compounds on pairs of real signs that are joined into one.

    python benchmarks/compounds.py FOLDER [--cache DIR] [--pairs N]

Labelled compounds are rare, so the tracks of two labelled signs are spliced. They keep their
signers' paths and the tracker's faults. docs/figures/accuracy.md describes FOLDER and the scoring.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from accuracy import PER_FRAME, Label, held_out, load_track, read_labels
from signsketch.signing.landmarks import SHOULDER, WRIST
from signsketch.signing.movement import describe_movement
from signsketch.signing.segment import find_signs
from signsketch.signing.track import Track

RATE = 25
QUICKER = 1.25, 1.1  # than alone, for the first part and the second
LONGEST_FIRST = 1.0  # seconds of the first sign
NEAR = 4  # frames
OUTCOMES = ("cut right", "cut elsewhere", "taken for one movement", "a part lost")

Columns = dict[str, np.ndarray]


def blended(one: Columns, other: Columns, shares: np.ndarray) -> Columns:
    def blend(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        if a.dtype == bool:
            return np.broadcast_to(a & b, (len(shares), *a.shape[1:]))
        return a + shares.reshape(-1, *[1] * (a.ndim - 1)) * (b - a)

    return {key: blend(one[key], other[key]) for key in one}


def played(track: Track, first: int, last: int, speed: float) -> Columns:
    frames = np.arange(first, last + 0.01, speed * track.rate / RATE).clip(0, len(track) - 1)
    before, after = (
        {key: getattr(track, key)[at.astype(int)] for key in PER_FRAME if key != "times"}
        for at in (np.floor(frames), np.ceil(frames))
    )
    return blended(before, after, frames % 1)


def stroke_of(label: Label, track: Track) -> tuple[int, int]:
    if label.movement == "hold":
        middle = sum(label.start) // 2
        return middle, middle + round(0.15 * track.rate)
    return label.start[1] - 1, label.end[0] + 1


def spliced(first: tuple[Label, Track], second: tuple[Label, Track]) -> tuple[Track, np.ndarray]:
    """The compound, and the first and last frame of each of its parts."""
    (_, one), (_, other) = first, second
    (start, end), (resumes, stops) = stroke_of(*first), stroke_of(*second)
    head = played(one, 0, min(end, start + round(LONGEST_FIRST * one.rate)), QUICKER[0])
    tail = played(other, resumes, len(other), QUICKER[1])
    here, there = (
        pose[SHOULDER,].mean(0) * (1, 1, 0) for pose in (head["pose"][-1], tail["pose"][0])
    )
    for key in ("pose", "hands", "face"):
        tail[key] = here + (tail[key] - there) * one.shoulder_width / other.shoulder_width
    way = np.linalg.norm((head["pose"][-1] - tail["pose"][0])[WRIST, :2], axis=1).max()
    steps = round(RATE * (0.14 + 0.16 * way / one.shoulder_width))
    eased = (1 - np.cos(np.linspace(0, np.pi, steps + 2)[1:-1])) / 2
    move = blended({k: head[k][-1:] for k in head}, {k: tail[k][:1] for k in tail}, eased)
    columns = {key: np.concatenate([head[key], move[key], tail[key]]) for key in head}
    leaves, arrives = len(head["pose"]) - 1, len(head["pose"]) + steps
    begins = start * RATE / one.rate / QUICKER[0]
    ends = arrives + (stops - resumes) * RATE / other.rate / QUICKER[1]
    changes: dict[str, Any] = columns | {"times": np.arange(len(columns["pose"])) / RATE}
    return replace(one, **changes), np.array([(begins, leaves), (arrives, ends)])


def outcome(track: Track, parts: np.ndarray) -> str:
    stroke = find_signs(track)[0]
    middles = parts.mean(axis=1)
    if stroke.start > middles[0] + NEAR or stroke.end < middles[1] - NEAR:
        return "a part lost"
    movement = describe_movement(track, stroke)
    if movement.kind != "compound":
        return "taken for one movement"
    cut = np.ravel(movement.parts)[1:-1]
    right = len(cut) == 2 and np.abs(cut - parts.ravel()[1:3]).max() <= NEAR
    return "cut right" if right else "cut elsewhere"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="keep the tracks here between runs")
    parser.add_argument("--pairs", type=int, default=300, help="for each row, at most")
    arguments = parser.parse_args()
    labels = read_labels(arguments.folder / "labels.csv")
    kept_out = held_out(labels)
    simple = [label for label in labels if label.sure and label.movement != "compound"]
    print("| Signs of | Pairs |", " | ".join(name.capitalize() for name in OUTCOMES), "|")
    print("| --- " * (len(OUTCOMES) + 2) + "|")
    for name, apart in (("tuning signers", False), ("held-out signers", True)):
        signs = [
            (label, load_track(arguments.folder / "clips" / label.file, arguments.cache))
            for label in simple
            if (label.signer in kept_out) == apart
        ]
        pairs = np.argwhere(~np.eye(len(signs), dtype=bool))
        pairs = np.random.default_rng(0).permutation(pairs)[: arguments.pairs]
        counts = Counter(outcome(*spliced(signs[a], signs[b])) for a, b in pairs)
        cells = (f"{counts[one]} ({counts[one] / max(len(pairs), 1):.0%})" for one in OUTCOMES)
        print(f"| {name} | {len(pairs)} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
