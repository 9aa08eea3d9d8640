"""Score frame choice, active hands and movement class against a labelled folder of clips.

    python benchmarks/accuracy.py FOLDER [--cache DIR] [--misses] [--robustness]

FOLDER holds `clips/` and `labels.csv`; docs/figures/accuracy.md describes both and the scoring.
"""

import argparse
import csv
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
from signsketch.signing.errors import SignSketchError
from signsketch.signing.hand.clearest import with_clearest_frames
from signsketch.signing.landmarks import NOSE, POSE_POINTS
from signsketch.signing.movement import describe_movement
from signsketch.signing.segment import find_signs
from signsketch.signing.track import Track
from signsketch.signing.tracker import track_clip
from signsketch.signing.video import FileClip
from tqdm import tqdm

TOLERANCE = 0.080  # seconds by which each labelled window is widened
PER_FRAME = ("times", "pose", "visibility", "hands", "hand_seen", "sharpness", "face")
MEASURES = ("frames", "hands", "movement", "one sign")


@dataclass(frozen=True)
class Label:
    file: str
    start: tuple[int, int]
    end: tuple[int, int]
    hands: str
    movement: str
    sure: bool

    @property
    def signer(self) -> str:
        return Path(self.file).stem.rpartition("_")[2]


def read_labels(path: Path) -> list[Label]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return [
            Label(
                row["file"],
                (int(row["start_from"]), int(row["start_to"])),
                (int(row["end_from"]), int(row["end_to"])),
                row["hands"],
                row["movement"],
                row["sure"] == "yes",
            )
            for row in csv.DictReader(file)
        ]


def held_out(labels: list[Label]) -> list[str]:
    """The signers that no rule is tuned on: every fourth, from the third."""
    return sorted({label.signer for label in labels})[2::4]


def cache_file(clip: Path, cache: Path) -> Path:
    with clip.open("rb") as file:
        return cache / f"{clip.stem}-{hashlib.file_digest(file, 'sha256').hexdigest()[:12]}.npz"


def load_track(clip: Path, cache: Path | None) -> Track:
    stored = cache and cache_file(clip, cache)
    if stored and stored.exists():
        with np.load(stored) as arrays:
            width, height = arrays["size"].tolist()
            return Track(clip.name, (width, height), **{key: arrays[key] for key in PER_FRAME})

    track = track_clip(FileClip(clip))
    if stored:
        stored.parent.mkdir(parents=True, exist_ok=True)
        np.savez(stored, **{field.name: getattr(track, field.name) for field in fields(track)})
    return track


def judge(
    label: Label, track: Track, times: np.ndarray, clip: Path | None = None
) -> dict[str, str]:
    """What is wrong, by measure. `times` are those of the frames that the label counts. An altered
    track has no `clip`."""
    try:
        signs = find_signs(track)
    except SignSketchError as error:
        return dict.fromkeys(MEASURES, str(error))
    stroke = with_clearest_frames(FileClip(clip), track, signs[0]) if clip else signs[0]
    kind = describe_movement(track, stroke).kind

    def inside(frame: int, window: tuple[int, int]) -> bool:
        first, last = times.take(window, mode="clip")
        return bool(first - TOLERANCE - 1e-6 <= track.times[frame] <= last + TOLERANCE + 1e-6)

    wrong = {}
    if not (inside(stroke.start, label.start) and inside(stroke.end, label.end)):
        wrong["frames"] = f"{stroke.start}, {stroke.end} for {label.start}, {label.end}"
    if stroke.hands != label.hands:
        wrong["hands"] = f"{stroke.hands} for {label.hands}"
    if kind != label.movement and {kind, label.movement} != {"line", "arc"}:
        wrong["movement"] = f"{kind} for {label.movement}"
    if len(signs) != 1:
        wrong["one sign"] = f"{len(signs)} signs"
    return wrong


def other_handed(label: Label) -> Label:
    return replace(label, hands={"left": "right", "right": "left"}.get(label.hands, label.hands))


def mirrored(label: Label, track: Track) -> tuple[Label, Track]:
    """The same sign by a signer of the other hand."""
    partner = [NOSE, 4, 5, 6, 1, 2, 3] + [i + 1 if i % 2 else i - 1 for i in range(7, POSE_POINTS)]

    def flip(points: np.ndarray) -> np.ndarray:
        return points * (-1, 1, 1) + (track.size[0], 0, 0)

    return other_handed(label), replace(
        track,
        pose=flip(track.pose[:, partner]),
        visibility=track.visibility[:, partner],
        hands=flip(track.hands[:, ::-1]),
        hand_seen=track.hand_seen[:, ::-1],
        sharpness=track.sharpness[:, ::-1],
        face=flip(track.face),
    )


def thinned(label: Label, track: Track) -> tuple[Label, Track]:
    """Every n-th frame, for 12 to 15 frames a second."""
    step = max(1, round(track.rate / 13.5))
    return label, replace(track, **{key: getattr(track, key)[::step] for key in PER_FRAME})


def jittered(label: Label, track: Track) -> tuple[Label, Track]:
    """Independent noise of 0.005 shoulder widths on every landmark."""
    noise = np.random.default_rng(0)
    spread = 0.005 * track.shoulder_width
    return label, replace(
        track, pose=noise.normal(track.pose, spread), hands=noise.normal(track.hands, spread)
    )


def flattened(label: Label, track: Track) -> tuple[Label, Track]:
    """No depth, sharpness or face, as from a two-dimensional tracker."""
    return label, replace(
        track,
        pose=track.pose * (1, 1, 0),
        hands=track.hands * (1, 1, 0),
        sharpness=np.full_like(track.sharpness, np.nan),
        face=np.full_like(track.face, np.nan),
    )


CHANGES: dict[str, Callable[[Label, Track], tuple[Label, Track]]] = {
    "mirrored": mirrored,
    "12-15 frames a second": thinned,
    "jittered": jittered,
    "no depth, sharpness or face": flattened,
}


def table_row(title: str, verdicts: list[dict[str, str]]) -> str:
    right = [sum(measure not in wrong for wrong in verdicts) for measure in MEASURES]
    cells = [f"{count} ({count / max(1, len(verdicts)):.0%})" for count in right]
    return "| " + " | ".join([title, str(len(verdicts)), *cells]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds clips/ and labels.csv")
    parser.add_argument("--cache", type=Path, help="keep the tracks here, for quick reruns")
    parser.add_argument("--misses", action="store_true", help="list the tuning signers' misses")
    parser.add_argument("--robustness", action="store_true", help="also score altered tracks")
    args = parser.parse_args()

    labels = read_labels(args.folder / "labels.csv")
    apart = held_out(labels)
    sure = [label for label in labels if label.sure]
    changes = CHANGES if args.robustness else {}
    verdicts: dict[Label, dict[str, str]] = {}
    altered: dict[str, list[dict[str, str]]] = {title: [] for title in changes}
    for label in tqdm(sure, unit="clip", disable=None, leave=False):
        clip = args.folder / "clips" / label.file
        track = load_track(clip, args.cache)
        verdicts[label] = judge(label, track, track.times, clip)
        for title, change in changes.items():
            altered[title].append(judge(*change(label, track), track.times))

    tuning = [label for label in sure if label.signer not in apart]
    print("| Sure clips | Count | Frame choice | Hands | Movement | One sign found |")
    print("| --- " * 6 + "|")
    print(table_row("all", list(verdicts.values())))
    print(table_row("tuning signers", [verdicts[label] for label in tuning]))
    print(table_row("held-out signers", [verdicts[key] for key in sure if key.signer in apart]))
    for title, results in altered.items():
        print(table_row(f"all, {title}", results))
    print("\nHeld out:", ", ".join(apart))
    for label in tuning if args.misses else ():
        for measure, fault in verdicts[label].items():
            print(f"{label.file}: {measure}: {fault}")


if __name__ == "__main__":
    main()
