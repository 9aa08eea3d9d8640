"""Copy a labelled folder's sure clips, altered as another camera or signer might give them.

    python benchmarks/altered.py FOLDER OUT {mirrored,small}

The labels still hold, but the tracker errs anew. So OUT shows which results on FOLDER were luck.
"""

import argparse
import csv
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from accuracy import Label, other_handed, read_labels
from signsketch.signing.video import FileClip
from signsketch.tools.synth.clip import encode
from tqdm import tqdm

COLUMNS = ("file", "start_from", "start_to", "end_from", "end_to", "hands", "movement", "sure")


def small(image: np.ndarray) -> np.ndarray:
    """At most 360 pixels high."""
    scale = min(360 / len(image), 1)
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


# What is done to each frame and to the label, and the H.264 compression.
ALTERATIONS: dict[str, tuple[Callable[[np.ndarray], np.ndarray], Callable[[Label], Label], int]] = {
    "mirrored": (np.fliplr, other_handed, 12),
    "small": (small, lambda label: label, 28),
}


def even(image: np.ndarray) -> np.ndarray:
    """The codec takes no odd sides."""
    return np.ascontiguousarray(image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds clips/ and labels.csv")
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("alteration", choices=ALTERATIONS)
    args = parser.parse_args()
    if args.out.exists():
        parser.error(f"{args.out} exists already")
    labels = read_labels(args.folder / "labels.csv")
    of_frame, of_label, crf = ALTERATIONS[args.alteration]

    (args.out / "clips").mkdir(parents=True)
    with (args.out / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(COLUMNS)
        for label in tqdm(labels, unit="clip", disable=None, leave=False):
            new = replace(of_label(label), file=f"{Path(label.file).stem}.mp4")
            sure = "yes" if label.sure else "no"
            rows.writerow([new.file, *new.start, *new.end, new.hands, new.movement, sure])
            if label.sure:  # the other rows keep the same signers held out
                clip = FileClip(args.folder / "clips" / label.file)
                rate = round(1 / np.diff(clip.times()).mean())
                images = (even(of_frame(frame.image)) for frame in clip.frames())
                (args.out / "clips" / new.file).write_bytes(encode(images, rate, crf))


if __name__ == "__main__":
    main()
