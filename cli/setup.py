"""`signsketch setup`: put the tracking models in place."""

import argparse
from pathlib import Path
from typing import Any


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser("setup", help="put the tracking models in place")
    parser.add_argument(
        "--wheel", type=Path, help="a copy of the MediaPipe 0.10.21 wheel, for a machine offline"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ..signing import models

    installed = models.install(args.wheel)
    print(f"Tracking models {'installed' if installed else 'are in place'} in {models.folder()}")
