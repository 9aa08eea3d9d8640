"""The entry point. Each command is a module with `add_parser(subparsers)`, which sets `run`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from ..signing.errors import SignSketchError

# Every module here is imported on every start, so each imports its heavy needs inside `run`.
COMMANDS: list[str] = ["illustrate", "convert", "generate", "train", "setup"]


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="signsketch", description="Turn sign-language video into dictionary illustrations."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        import_module(f".{name}", __package__).add_parser(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status; a command's `run` may return one or None."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a log may be in an encoding that lacks a gloss
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = build_parser().parse_args(argv)
    try:
        return arguments.run(arguments) or 0
    except (SignSketchError, OSError) as error:
        print(f"signsketch: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("signsketch: interrupted", file=sys.stderr)
        return 130
