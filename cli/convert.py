"""`signsketch convert`: a clip or its landmarks to the files of other tools."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from ..signing.errors import SignSketchError


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "convert",
        help="write landmarks (.pose, POSE_KEYPOINT .json) or sign spans (ELAN .eaf)",
        description="Track a clip, or read a .pose or POSE_KEYPOINT .json file, and write the "
        "format that the output's suffix names. An .eaf file gets every sign and its phases.",
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("input", type=Path, metavar="INPUT", help="a clip, a .pose file or a .json file")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help=".pose, .json or .eaf")
    add("--rate", type=float, default=25, help="frames a second of a .json input (%(default)s)")
    add("--force", action="store_true", help="replace the output file if it exists")


def run(args: argparse.Namespace) -> None:
    from ..signing.files import write_atomic
    from ..signing.interchange.elan import eaf_from_strokes
    from ..signing.interchange.files import TRACK_SUFFIXES, read_track, track_file
    from ..signing.interchange.losses import long_losses
    from ..signing.segment import find_signs
    from ..signing.tracker import track_clip
    from ..signing.video import FileClip

    suffix = args.output.suffix.lower()
    if suffix not in (*TRACK_SUFFIXES, ".eaf"):
        raise SignSketchError(f"{args.output}: the output must end in .pose, .json or .eaf")
    if args.output.exists() and not args.force:
        raise SignSketchError(f"{args.output}: exists already; add --force to replace it")
    is_video = args.input.suffix.lower() not in TRACK_SUFFIXES
    track = track_clip(FileClip(args.input)) if is_video else read_track(args.input, args.rate)
    for sentence in long_losses(track):
        print(f"{args.input.name}: {sentence}", file=sys.stderr)
    if suffix == ".eaf":
        link = Path(os.path.relpath(args.input, args.output.parent)).as_posix() if is_video else ""
        content = eaf_from_strokes(track, find_signs(track), link)
    else:
        content = track_file(track, suffix)
    write_atomic(args.output, content)
    print(args.output)
