"""Render synthetic signers: python -m signsketch.tools.synth COMMAND."""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from ...signing.errors import SignSketchError
from .calibrate import calibrate
from .clip import SyntheticClip
from .gesture import MOTIONS, random_gesture
from .samples import SAMPLE_NAMES, sample
from .scene import random_scene
from .signer import SKIN_TONES, random_signer
from .training import write_training_set

ROOT = Path(__file__).resolve().parents[2]


def _clips(args: argparse.Namespace) -> None:
    for seed in range(args.seed, args.seed + args.count):
        signer = random_signer(seed)
        clip = SyntheticClip(
            replace(signer, skin_tone=args.skin_tone or signer.skin_tone),
            random_gesture(seed, args.motion),
            random_scene(seed, size=args.size),
            name=f"synthetic{seed:04}",
            shutter=0.5 if args.blur else 0,
        )
        clip.save(args.output, args.crf)
        print(args.output / f"{clip.name}.mp4")


def _samples(args: argparse.Namespace) -> None:
    for name in args.only or SAMPLE_NAMES:
        sample(name).save(args.output, arrays=False)
        print(args.output / f"{name}.mp4")


def _training(args: argparse.Namespace) -> None:
    write_training_set(args.output, args.signers, args.poses, args.seed, args.workers)


def _calibrate(_: argparse.Namespace) -> None:
    for part, distance in calibrate().items():
        print(f"{part}: {distance:.4f} shoulder widths from the tracker's landmarks (median)")


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-9]\d*[02468])x([1-9]\d*[02468])", text)
    if not match:
        raise argparse.ArgumentTypeError("give an even width and height, such as 640x480")
    return int(match[1]), int(match[2])


def seed(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m signsketch.tools.synth", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    clips = commands.add_parser("clips", help="random clips, each with all of its truth")
    clips.add_argument("-o", "--output", type=Path, required=True)
    clips.add_argument("--count", type=count, default=1)
    clips.add_argument("--seed", type=seed, default=0, help="of the first clip")
    clips.add_argument("--size", type=_size, default=(640, 480))
    clips.add_argument("--motion", choices=MOTIONS)
    clips.add_argument("--skin-tone", choices=SKIN_TONES)
    clips.add_argument("--blur", action="store_true", help="a shutter open for half a frame")
    clips.add_argument(
        "--crf", type=int, choices=range(52), default=18, metavar="0..51", help="H.264 compression"
    )
    clips.set_defaults(run=_clips)

    samples = commands.add_parser("samples", help="the clips in samples/")
    samples.add_argument("-o", "--output", type=Path, default=ROOT / "samples")
    samples.add_argument("--only", nargs="+", choices=SAMPLE_NAMES)
    samples.set_defaults(run=_samples)

    training = commands.add_parser("training", help="a training set for PENet")
    training.add_argument("-o", "--output", type=Path, required=True)
    training.add_argument("--signers", type=count, default=300)
    training.add_argument("--poses", type=count, default=16)
    training.add_argument("--seed", type=seed, default=0)
    training.add_argument("--workers", type=count, default=1, help="processes")
    training.set_defaults(run=_training)

    calibration = commands.add_parser("calibrate", help="fit the rig's landmarks to the tracker's")
    calibration.set_defaults(run=_calibrate)

    args = parser.parse_args(arguments)
    try:
        args.run(args)
    except (SignSketchError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
