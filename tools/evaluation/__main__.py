"""Evaluate SignSketch. With no command: the ink route on synthetic clips, against exact truth."""

import argparse
import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from ...signing import models
from ...signing.errors import SignSketchError
from ...signing.masks_sam import load_sam
from ..synth.__main__ import count
from .cases import by_resolution, by_skin_tone, filmed
from .illustrations import SamSegmenter, score_folder
from .real import real_table
from .synthetic import score
from .tables import lagging, overlap_table, score_table, table

ROOT = Path(__file__).resolve().parents[2]


def _pipeline(args: argparse.Namespace) -> None:
    models.install()  # or every clip would merely score nothing
    real = real_table(args.real, args.cache) if args.real else None
    tones, sizes = by_skin_tone(range(args.seeds)), by_resolution(range(args.seeds))
    cases = {case for group in (*tones.values(), *sizes.values()) for case in group}
    scores = {}
    with tempfile.TemporaryDirectory() as scratch:
        for case in tqdm(sorted(cases), unit="clip", disable=None):
            clip = case.clip()
            scores[case] = score(clip, filmed(clip, args.cache or Path(scratch)), args.cache)
    by_tone, by_size = (
        {name: [scores[case] for case in group] for name, group in groups.items()}
        for groups in (tones, sizes)
    )
    main = [one for group in by_tone.values() for one in group]
    overlaps = {
        "Masks": [overlap for one in main for overlap in one.masks],
        "Drawn hands": [overlap for one in main for overlap in one.drawn],
    }
    sections = [
        overlap_table("Synthetic hand mIoU", overlaps),
        score_table("Skin tone", by_tone),
        "\n".join(lagging(by_tone)) or "No skin tone is more than 5 points below the best.",
        score_table("Resolution", by_size),
        real,
    ]
    print("\n\n".join(filter(None, sections)))
    if args.json:
        rows = [asdict(case) | asdict(one) for case, one in scores.items()]
        args.json.write_text(json.dumps(rows, indent=1), "utf-8")


def _hands(args: argparse.Namespace) -> None:
    scores = score_folder(args.folder, args.clips, SamSegmenter(load_sam()))
    print(overlap_table("Hand mIoU", scores))


def _style(args: argparse.Namespace) -> None:
    from .style import pair_up, pretrained, style_scores  # loads torch

    pairs = pair_up(args.results, args.references, args.all_pairs)
    scores = style_scores(pairs, pretrained(args.download))
    rows = [(name, v if isinstance(v, str) else f"{v:.4f}") for name, v in scores.items()]
    print(table(("Measure", f"Mean of {len(pairs)} pairs"), rows))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m signsketch.tools.evaluation", description=__doc__)
    parser.add_argument("--seeds", type=count, default=16, help="clips for each skin tone and size")
    parser.add_argument("--real", type=Path, help="also this folder of labelled real clips")
    parser.add_argument(
        "--cache", type=Path, help="keeps videos and tracks; empty it when their code changes"
    )
    parser.add_argument("--json", type=Path, help="also write each clip's scores here")
    parser.set_defaults(run=_pipeline)
    commands = parser.add_subparsers(metavar="COMMAND")

    hands = commands.add_parser("hands", help="hand mIoU of a folder of illustrations")
    hands.add_argument("folder", type=Path)
    hands.add_argument("--clips", type=Path, default=ROOT / "samples", help="the clips they show")
    hands.set_defaults(run=_hands)

    style = commands.add_parser("style", help="style measures against reference drawings")
    style.add_argument("results", type=Path)
    style.add_argument("references", type=Path)
    style.add_argument("--all-pairs", action="store_true", help="do not pair them by name")
    style.add_argument("--download", action="store_true", help="fetch missing weights (1.4 GB)")
    style.set_defaults(run=_style)

    args = parser.parse_args(arguments)
    try:
        args.run(args)
    except (SignSketchError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
