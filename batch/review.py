"""A static page for checking every drawing beside its frames, with the doubtful ones first."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment

from .entry import Outcome
from .summary import SUMMARY

REVIEW, FRAMES_FOLDER = "review.html", "review"
_ORDER = ("doubtful", "failed", "ok")


def review_page(outcomes: Sequence[Outcome], folder: Path) -> bytes:
    def link(path: Path | str) -> str:
        try:
            return quote(os.fsencode(Path(os.path.relpath(folder / path, folder)).as_posix()))
        except ValueError:  # on another drive
            return Path(path).as_uri()

    source = Path(__file__).with_name("review.html").read_text("utf-8")
    template = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(
        source
    )
    page = template.render(
        outcomes=sorted(outcomes, key=lambda one: (_ORDER.index(one.status), -len(one.doubts))),
        counts=Counter(outcome.status for outcome in outcomes),
        order=_ORDER,
        link=link,
        summary=SUMMARY,
        frames_folder=FRAMES_FOLDER,
    )
    return page.encode(errors="replace")
