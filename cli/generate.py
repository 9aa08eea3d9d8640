"""`signsketch generate`: the same signing, performed by a different signer."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..signing.errors import SignSketchError
from ..signing.extras import optional
from .train import at_least


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "generate",
        help="render a clip's signing with a different signer",
        description="Render the signing in a clip with a generated signer (PENet). This is not "
        "anonymity: movement and proportions also identify a person.",
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("clip", type=Path, nargs="?", help="a video, a .pose file, or POSE_KEYPOINT as .json")
    add("-o", "--output", type=Path, metavar="OUT.mp4")
    add("--seed", type=at_least(0), default=0, help="the identity (default: 0)")
    add(
        "--attribute",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="may be repeated; the rest are drawn from the seed",
    )
    add("--list-attributes", action="store_true", help="show the checkpoint's attributes and stop")
    add("--checkpoint", default="starter", metavar="FILE", help="default: the starter")
    add("--reference", type=Path, metavar="IMAGE", help="take the appearance from this picture")
    add("--background", metavar="COLOUR", help="default: light grey")
    add("--rate", type=float, default=25, help="frames a second of a .json file (default: 25)")
    add("--no-check", action="store_true", help="do not read the generated handshapes back")
    add("--force", action="store_true", help="replace OUT.mp4 if it exists")


def _check_paths(clip: Path | None, output: Path | None, force: bool) -> None:
    if clip is None or output is None:
        raise SignSketchError("Name a clip and an output: signsketch generate CLIP -o OUT.mp4")
    if output.suffix.lower() != ".mp4" or output.is_dir():
        raise SignSketchError(f"{output}: the output must be an .mp4 file.")
    if output.exists() and clip.exists() and output.samefile(clip):
        raise SignSketchError(f"{output}: is the clip itself. Name another output.")
    if output.exists() and not force:
        raise SignSketchError(f"{output}: exists. Name another output, or pass --force.")


def run(arguments: argparse.Namespace) -> None:
    if not arguments.list_attributes:
        _check_paths(arguments.clip, arguments.output, arguments.force)
    for module in ("torch", "safetensors"):
        optional(module, "signsketch[penet]", "Generating")
    import numpy as np
    from PIL import Image, ImageOps
    from tqdm import tqdm

    from ..penet import generate
    from ..penet.attributes import parse_choices
    from ..penet.checkpoint import load_checkpoint, named_checkpoint
    from ..penet.device import default_device
    from ..penet.handcheck import HandCheck
    from ..penet.movie import encode_mp4
    from ..penet.performance import perform
    from ..signing.files import write_atomic
    from ..signing.interchange.files import TRACK_SUFFIXES, read_track
    from ..signing.tracker import track_clip
    from ..signing.video import FileClip

    checkpoint = load_checkpoint(named_checkpoint(arguments.checkpoint))
    if arguments.list_attributes:
        print(checkpoint.model.attributes.describe())
        return
    model, reference = checkpoint.model.to(default_device()), None
    background = arguments.background or generate.BACKGROUND
    generate.parse_colour(background)  # so that a mistake shows before the tracking
    if arguments.reference:
        with Image.open(arguments.reference) as file:
            picture = ImageOps.exif_transpose(file).convert("RGBA")
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
        reference = generate.read_reference(np.array(picture.convert("RGB")), model)
    choices = parse_choices(arguments.attribute)
    identity = generate.choose_identity(model, arguments.seed, choices, reference)

    if arguments.clip.suffix.lower() in TRACK_SUFFIXES:
        track = read_track(arguments.clip, arguments.rate)
    else:
        with tqdm(desc="Tracking", unit=" frames", disable=None) as bar:
            track = track_clip(FileClip(arguments.clip), lambda done: bar.update(done - bar.n))
    performance = perform(track)
    check, poses = HandCheck(performance), performance.poses

    def images() -> Iterator[np.ndarray]:
        frames = generate.render(model, poses, identity, background, generate.chunk_size(model))
        for index, frame in enumerate(tqdm(frames, "Generating", len(poses), disable=None)):
            if not arguments.no_check:
                check.look(index, frame.image)
            yield frame.image

    write_atomic(arguments.output, encode_mp4(images(), performance.times, model.config.size))
    print(f"{arguments.output}: {len(poses)} frames. {identity.describe()}".strip())
    if not arguments.no_check:
        print(check.summary())
    for doubt in (*performance.notes, *check.doubts()):
        print(f"Check: {doubt}", file=sys.stderr)
