"""`signsketch illustrate`: clips, folders, lists and ELAN files to drawings."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..batch import cells
from ..batch.engine import EXPORTS, Engine, Settings
from ..batch.entry import Entry, Outcome
from ..batch.paper import PAPERS, Printing
from ..drawing.style import ARROW_LOOKS, START_LOOKS, ArrowStyle, Style
from ..signing.errors import SignSketchError

if TYPE_CHECKING:
    from ..batch.run import Result

_CHOICES = ("gloss", "start", "end", "movement", "mirror", "view", "sign")


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "illustrate",
        help="draw the sign in each clip",
        description="Write a PNG, an SVG and a JSON record for each sign, then summary.csv and "
        "review.html. A rerun skips what is finished and redoes what has changed.",
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="a clip, a folder, a CSV list or an ELAN file")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the output folder")
    add("--force", action="store_true", help="draw finished signs again")
    _add_sign_options(parser.add_argument_group("the sign (where the list does not say)"))
    _add_look_options(parser.add_argument_group("the look"))

    add = parser.add_argument_group("other formats").add_argument
    add("--tier", default="", help="the ELAN tier that holds the signs (default: SIGN)")
    add("--poses", action="store_true", help="take landmarks from the .pose file beside each clip")
    add("--export", action="append", choices=EXPORTS, default=[], help="write this file as well")
    add("--sheets", type=int, metavar="N", help="write sheets.pdf, with N signs a page (1 to 15)")
    add("--cards", type=int, metavar="N", help="write cards.pdf, with N flash cards a page")
    add("--paper", type=str.capitalize, choices=PAPERS, default="A4")

    group = parser.add_argument_group("where it runs")
    add = group.add_mutually_exclusive_group().add_argument
    add("--workers", type=_reader(cells.sign_number), metavar="N", help="default: one a core")
    add("--scheduler", metavar="ADDRESS", help="send the clips to this Dask cluster")
    add("--server", metavar="URL", help="send the clips to this ComfyUI server")
    group.add_argument("--workflow", type=Path, metavar="FILE", help="the graph for --server")


def _add_sign_options(group: Any) -> None:
    add = group.add_argument
    add("--gloss", help="the caption")
    add("--start", type=_reader(cells.moment), help="a frame from 0, or a time such as 1.2s")
    add("--end", type=_reader(cells.moment), help="likewise")
    add("--sign", type=_reader(cells.sign_number), metavar="N", help="which of several, from 1")
    add("--movement", type=_reader(cells.movement), help=", ".join(cells.MOVEMENT_KINDS))
    add("--mirror", action="store_const", const=True, help="swap left and right")
    add("--view", type=_reader(cells.view), help="auto, front, or the figure facing left or right")


def _add_look_options(group: Any) -> None:
    add, usual = group.add_argument, Settings()
    style, arrow = usual.style, usual.style.arrow
    add("--size", type=int, default=usual.size, help="the PNG's longer side (%(default)s)")
    add("--transparent", action="store_true", help="leave the PNG's background clear")
    add("--no-caption", action="store_true", help="leave the gloss out of the drawing")
    add("--layout", default=usual.arrangement, help="auto, overlay, side-by-side or panels")
    add("--insets", default=usual.insets, help="auto, none, start, end or both")
    add("--weight", type=float, default=style.weight, help="of the lines (%(default)s)")
    add("--detail", type=int, choices=(0, 1, 2), default=style.detail)
    add("--start-look", choices=START_LOOKS, default=style.start)
    add("--fills", action="store_true", help="flat colours")
    add("--no-taper", action="store_true", help="lines of even width")
    add(
        "--solid-hair",
        action=argparse.BooleanOptionalAction,
        default=style.solid_hair,
        help="fill dark hair with ink",
    )
    add("--arrow-look", choices=ARROW_LOOKS, default=arrow.look)
    add("--arrow-colour", default=arrow.colour, metavar="COLOUR", help="a name or #rrggbb")
    add("--arrow-width", type=float, default=arrow.width, metavar="FACTOR")
    add("--masks", choices=("refined", "sam"), default=usual.masks, help="sam is finer and slow")


def _reader(read: Callable[[str], Any]) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(f"'{text}' {error}") from None

    return convert


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from ..batch.inputs import collect
    from ..batch.run import run_batch

    wanted = ((False, args.sheets), (True, args.cards))
    printings = [Printing(cards, count, args.paper) for cards, count in wanted if count is not None]
    engine = _engine(args)
    entries = [_with_defaults(entry, args) for entry in collect(args.inputs, args.tier)]
    if own := dict.fromkeys(title for entry in entries for title in entry.notes):
        print(f"Columns passed through unread: {', '.join(own)}", file=sys.stderr)

    with tqdm(total=len(entries), unit="sign", disable=None, leave=False, smoothing=0.05) as bar:

        def watch(done: int, outcome: Outcome | None) -> None:
            bar.update(done - bar.n)
            if outcome and outcome.error:
                bar.write(f"signsketch: {outcome.error}", sys.stderr)
            elif outcome and not outcome.skipped:
                name = outcome.file(".png", "")
                bar.write(f"[{done}/{len(entries)}] {name} {' '.join(outcome.doubts)}".strip())
                sys.stdout.flush()

        result = run_batch(entries, args.output, engine, watch, args.force)
    _report(result, printings)
    return 1 if result.failed else 0


def _with_defaults(entry: Entry, args: argparse.Namespace) -> Entry:
    given = {name: getattr(args, name) for name in _CHOICES if getattr(entry, name) in (None, "")}
    if args.poses and entry.video and not entry.pose:
        given["pose"] = entry.video.with_suffix(".pose")
    return replace(entry, **{name: value for name, value in given.items() if value is not None})


def _engine(args: argparse.Namespace) -> Engine:
    arrow = ArrowStyle(args.arrow_look, args.arrow_colour, args.arrow_width)
    style = Style(args.weight, args.detail, args.start_look, args.fills, not args.no_taper, arrow)
    settings = Settings(
        replace(style, solid_hair=args.solid_hair),
        args.layout.replace("-", " "),
        args.insets,
        args.masks,
        not args.no_caption,
        args.size,
        args.transparent,
        tuple(args.export),
    )
    if bool(args.server) != bool(args.workflow):
        raise SignSketchError("--workflow and --server go together")
    if args.server:
        from ..batch.comfy.engine import ComfyServer

        if settings != Settings(captions=settings.captions):
            raise SignSketchError("with --workflow, the look and the files are set in the workflow")
        return ComfyServer(args.workflow, args.server, settings.captions)
    settings.check()
    if args.scheduler:
        from ..batch.cluster import Cluster

        return Cluster(settings, args.scheduler)
    from ..batch.workers import LocalWorkers

    return LocalWorkers(settings, args.workers)


def _report(result: "Result", printings: list[Printing]) -> None:
    for path in result.set_aside:
        print(f"Kept, since it may hold your own work: {path}")
    print(f"{result.sentence}. See {result.folder / 'review.html'}")
    for printing in printings:
        from ..batch.printing import print_signs

        printed = print_signs(result.outcomes, result.folder, printing)
        print(f"{printed.path}: {printed.sentence}.", *printed.doubts)
