"""`signsketch train`: a PENet checkpoint from the user's own videos."""

import argparse
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..penet.config import PRESETS
from ..signing.extras import optional


def at_least(least: int) -> Callable[[str], int]:
    def integer(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"must be {least} or more, not {text}")
        return int(text)

    return integer


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "train",
        help="train a PENet checkpoint on your own videos",
        description="Track and mask a folder of videos, then train PENet on them. "
        "The same command resumes a run that was stopped.",
    )
    add = parser.add_argument
    add("folder", type=Path, help="the videos, or footage that is already prepared (.npz)")
    add("-o", "--output", type=Path, required=True, metavar="RUN", help="the folder of this run")
    add(
        "--csv",
        type=Path,
        help="columns file, signer and any attributes (default: FOLDER/signers.csv)",
    )
    add("--columns", nargs="+", metavar="NAME", help="the attributes (default: all other columns)")
    add("--preset", choices=PRESETS, help="starter (the default) suits a CPU; full needs a GPU")
    add("--start-from", metavar="CHECKPOINT", help="a checkpoint to fine-tune, or 'starter'")
    add("--steps", type=at_least(1), help="steps in all; raise it to continue a finished run")
    add("--warm-up", type=at_least(0), help="steps of reconstruction alone")
    add("--batch", type=at_least(1), help="frames a step, for each process")
    add("--seed", type=at_least(0))
    add("--frames-per-clip", type=at_least(2), default=60, help="at most (default: 60)")
    add("--sample-every", type=at_least(1), default=500, metavar="STEPS")
    add("--perceptual", choices=("auto", "vgg19", "resnet18"), default="auto")
    add("--table", choices=("auto", "clip", "learned"), default="auto", help="attribute features")
    add("--precision", choices=("auto", "bf16", "fp32"), default="auto")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    for module in ("torch", "torchvision", "kornia", "safetensors", "huggingface_hub"):
        optional(module, "signsketch[train]", "Training")
    from tqdm import tqdm

    from ..penet.checkpoint import named_checkpoint
    from ..penet.training.prepare import prepare
    from ..penet.training.run import CHECKPOINT, Run, Settings
    from ..penet.training.runtime import command_runtime
    from ..penet.training.signers import LIST_NAME, read_entries

    table = arguments.csv or arguments.folder / LIST_NAME
    entries = read_entries(table, arguments.folder.joinpath, arguments.columns)
    settings = Settings(
        preset=arguments.preset,
        steps=arguments.steps,
        warm_up=arguments.warm_up,
        frames=arguments.batch,
        seed=arguments.seed,
        start_from=named_checkpoint(arguments.start_from) if arguments.start_from else None,
        perceptual=arguments.perceptual,
        table=arguments.table,
        sample_every=arguments.sample_every,
    )
    runtime = command_runtime(arguments.precision)
    quiet = runtime.rank > 0

    def say(text: str) -> None:
        if not quiet:
            tqdm.write(text, sys.stderr)

    with tqdm(desc="Preparing", total=len(entries), unit="clip", disable=quiet, delay=1) as bar:
        entries = prepare(
            entries,
            arguments.output,
            arguments.frames_per_clip,
            runtime,
            lambda text: tqdm.write(text, sys.stderr),  # each process has its own clips
            lambda done, _: bar.update(done - bar.n),
        )
    job = Run(entries, arguments.output, settings, runtime, say)

    stopped = threading.Event()
    signals = signal.SIGINT, signal.SIGTERM
    handlers = [signal.signal(number, lambda *_: stopped.set()) for number in signals]
    first, last = job.trainer.done, job.trainer.recipe.steps
    try:
        with tqdm(desc="Training", initial=first, total=last, disable=quiet, mininterval=1) as bar:

            def show(done: int, _: int) -> None:
                if job.log and "pixel" in job.log[-1]:
                    bar.set_postfix(pixel_error=job.log[-1]["pixel"], refresh=False)
                bar.update(done - bar.n)

            finished = job.train(show, stopped.is_set)
    finally:
        for number, handler in zip(signals, handlers, strict=True):
            signal.signal(number, handler)
    if not finished:
        say(f"Stopped and saved at step {job.trainer.done}. The same command resumes.")
        return 130
    if not quiet:
        print(arguments.output / CHECKPOINT)
    return 0
