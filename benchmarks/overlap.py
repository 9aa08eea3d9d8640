"""Count the signs whose moving hands overlap between start and end, so that QueryOverlay skips.

    python benchmarks/overlap.py FOLDER [--cache DIR]

FOLDER and the cache of tracks are those of benchmarks/accuracy.py. Only the sure clips count.
Frames and masks are the ones that the IlluSign workflow finds by itself.
"""

import argparse
from pathlib import Path

import torch
from accuracy import load_track, read_labels
from signsketch.diffusion.overlay import hands_overlap
from signsketch.drawing.illustrate import Options, choose_sign
from signsketch.signing.corrections.masks import SignMasks
from signsketch.signing.masks import part_masks
from signsketch.signing.sign import Sign
from signsketch.signing.video import FileClip
from tqdm import tqdm

PARTS = ("moving hands", "both hands", "hands and arms")


def overlapping_parts(sign: Sign) -> list[bool]:
    masks = SignMasks(sign, (part_masks(sign.start), part_masks(sign.end)))
    return [
        bool(hands_overlap(*(torch.from_numpy(masks.pick(key, part)) for key in (0, 1))))
        for part in PARTS
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="keep tracks here between runs")
    options = parser.parse_args()
    by_class: dict[str, list[list[bool]]] = {}
    for label in tqdm([row for row in read_labels(options.folder / "labels.csv") if row.sure]):
        path = options.folder / "clips" / label.file
        sign = choose_sign(FileClip(path), load_track(path, options.cache), Options())
        by_class.setdefault(label.movement, []).append(overlapping_parts(sign))
    rows = dict(sorted(by_class.items())) | {"all": [r for rs in by_class.values() for r in rs]}
    print("| Labelled movement | Clips |", " | ".join(PARTS), "|")
    for name, found in rows.items():
        counts = (str(sum(column)) for column in zip(*found, strict=True))
        print(f"| {name} | {len(found)} |", " | ".join(counts), "|")


if __name__ == "__main__":
    main()
