"""Is the signing kept? Generate from real clips' poses, track the result, and compare (Table II).

    python benchmarks/penet_pose.py FOLDER [--cache DIR] [--checkpoint FILE] [--sheet OUT.png]

FOLDER holds `clips/` and `labels.csv`, as for accuracy.py. Each signer's first clip gives a run of
frames around its labelled sign. docs/figures/penet.md describes the measures.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from accuracy import held_out, load_track, read_labels
from PIL import Image
from signsketch.penet.checkpoint import STARTER, load_checkpoint
from signsketch.penet.generate import choose_identity, render
from signsketch.penet.handcheck import TOLERANCE, shape_error
from signsketch.penet.performance import Performance, perform
from signsketch.penet.pose import ARMS, FRAME, signer_square
from signsketch.signing.errors import SignSketchError
from signsketch.signing.interchange.openpose import FACE_68
from signsketch.signing.landmarks import SIDE_NAMES, SIDES
from signsketch.signing.tracker import track_clip
from signsketch.signing.video import ArrayClip, FileClip
from tqdm import tqdm

Scores = dict[str, list]


def expression(face: np.ndarray) -> dict[str, np.ndarray]:
    """For (T, 68, 2) faces, in pixels: the gap between the lips, and from eye corners to brows."""
    brows = face[:, [18, 19, 20, 23, 24, 25]].mean(axis=1) - face[:, [36, 39, 42, 45]].mean(axis=1)
    return {
        "mouth opening": np.linalg.norm(face[:, 62] - face[:, 66], axis=1),
        "brow height": np.linalg.norm(brows, axis=1),
    }


def compare(source: Performance, frames: np.ndarray, images: np.ndarray) -> Scores:
    """One value for each frame in which the source has the part; NaN where it is not found."""
    track, unit = source.track, source.poses[0].unit
    try:
        found = track_clip(ArrayClip(images, track.rate / (frames[1] - frames[0])))
        hands = np.where(found.hand_seen[..., None, None], found.hands, np.nan)
        pose, face = found.pose, found.face
    except SignSketchError:
        hands, pose, face = (np.nan * a[frames] for a in (track.hands, track.pose, track.face))

    def apart(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.linalg.norm(a[..., :2] - b[..., :2], axis=-1)

    scores: Scores = defaultdict(list)
    for side in SIDES:
        seen = track.hand_seen[frames, side]
        wanted, got = track.hands[frames, side][seen], hands[seen, side]
        scores[f"{SIDE_NAMES[side]} hand"] += list(apart(wanted, got).mean(axis=1))
        scores["both hands"] += scores[f"{SIDE_NAMES[side]} hand"]
        raised = source.signing[frames, side][seen]
        scores["raised hands"] += list(apart(wanted, got).mean(axis=1)[raised])
        pairs = zip(got[raised], wanted[raised], strict=True)
        scores["handshape"] += [shape_error(a, b, unit) for a, b in pairs]
    wanted, got = track.face[frames][:, list(FACE_68), :2], face[:, list(FACE_68), :2]
    scores["head"] = list(apart(wanted, got).mean(axis=1)[np.isfinite(wanted[:, 0, 0])])
    for name, joints in (("shoulders", ARMS[:, 0]), ("shoulders and elbows", ARMS[:, :2].ravel())):
        points = track.pose[frames][:, joints]
        shown = (track.visibility[frames][:, joints] > 0.5) & (points[..., 1] < FRAME)
        scores[name] = list(apart(points, pose[:, joints])[shown])
    for (name, a), b in zip(expression(wanted).items(), expression(got).values(), strict=True):
        pairs = np.stack([a, b], axis=1)[np.isfinite(a + b)]
        scores[name] = list(pairs - pairs.mean(axis=0)) if len(pairs) else []
    return scores


def show(title: str, scores: Scores) -> None:
    print(f"\n{title}")
    for name, listed in scores.items():
        values = np.array(listed)
        if values.ndim == 2:
            slope, correlation = (
                np.polyfit(values[:, 0], values[:, 1], 1)[0],
                np.corrcoef(values.T)[0, 1],
            )
            print(f"  {name:22} correlation {correlation:.2f}, slope {slope:.2f}")
        elif name == "handshape":
            print(f"  {name:22} found and matching in {np.mean(values <= TOLERANCE):.1%}")
        else:
            print(
                f"  {name:22} found in {np.isfinite(values).mean():6.1%} of {len(values):5}; error "
                f"mean {np.nanmean(values):.2f} px, median {np.nanmedian(values):.2f} px"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder for the source clips' tracks")
    parser.add_argument("--checkpoint", type=Path, default=STARTER)
    parser.add_argument("--frames", type=int, default=12, help="a clip, two source frames apart")
    parser.add_argument("--samples", type=int, default=5, help="of z and attributes, for each clip")
    parser.add_argument("--every", type=int, default=1, help="take every nth signer")
    parser.add_argument("--sheet", type=Path, help="write each clip's frame beside its samples")
    arguments = parser.parse_args()
    model = load_checkpoint(arguments.checkpoint).model
    labels = read_labels(arguments.folder / "labels.csv")
    first = {label.signer: label for label in sorted(labels, key=lambda one: one.file)[::-1]}
    groups: dict[str, Scores] = defaultdict(lambda: defaultdict(list))
    rows = []
    for number, signer in enumerate(tqdm(sorted(first)[:: arguments.every], disable=None)):
        label = first[signer]
        path = arguments.folder / "clips" / label.file
        track = load_track(path, arguments.cache)
        source, span = perform(track), 2 * arguments.frames
        start = max(0, min((label.start[0] + label.end[1] - span) // 2, len(track) - span))
        frames = np.arange(start, min(start + span, len(track)), 2)
        middle, row = len(frames) // 2, []
        for sample in range(arguments.samples):
            identity = choose_identity(model, number * arguments.samples + sample, {})
            made = render(model, [source.poses[index] for index in frames], identity)
            images = np.stack([frame.image for frame in made])
            row.append(images[middle])
            tone = f"skin tone {identity.choices.get('skin_tone')}"
            for name, values in compare(source, frames, images).items():
                groups["All signers"][name] += values
                if signer in held_out(labels):
                    groups["Held-out signers"][name] += values
                if name == "both hands":
                    groups["Hands, by the generated skin tone"][tone] += values
        if arguments.sheet:
            picture = FileClip(path).read([int(frames[middle])])[frames[middle]]
            rows.append(np.hstack([signer_square(track).cut(picture, FRAME), *row]))
    for title, scores in groups.items():
        show(title, scores)
    if arguments.sheet:
        Image.fromarray(np.vstack(rows)).save(arguments.sheet)


if __name__ == "__main__":
    main()
