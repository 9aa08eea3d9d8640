"""A list of signs: loaded, drawn and printed."""

import os
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from comfy_api.latest import io

from ...batch.engine import Settings
from ...batch.entry import Entry
from ...batch.inputs import collect
from ...batch.paper import MOST_A_PAGE, PAPERS, Printing
from ...batch.run import Result, run_batch
from ...batch.sign_list import spellings
from ...batch.workers import LocalWorkers, usable_cores
from ...drawing.page.layout import ARRANGEMENTS, INSETS
from ...drawing.style import Style
from ...drawing.view.choice import VIEWS
from ...signing.errors import SignSketchError
from ...signing.masks import MASK_METHODS
from ..host.display import report
from ..host.folders import (
    confine,
    file_reference,
    input_folder,
    input_path,
    output_folder,
    output_path,
)
from ..host.progress import Progress
from ..sockets import Menu, StyleSocket
from .fields import tier_input

ListSocket = io.Custom("SIGN_LIST")  # a tuple of batch.entry.Entry
BatchSocket = io.Custom("SIGN_BATCH")  # batch.run.Result
_SHOWN = 12  # pictures and remarks on a node; the review page has them all


def _locate(folder: Path, name: str) -> Path:
    """A list's file, beside the list or else from the input folder, and never outside that."""
    root = input_folder()
    if Path(name).is_relative_to(root):
        return confine(root, os.path.relpath(name, root), "input")
    if PureWindowsPath(name).anchor or "://" in name:
        raise SignSketchError(f"{name!r} lies outside ComfyUI's input folder.")
    beside = [str(folder.relative_to(root) / one) for one in spellings(name)]
    near = [confine(root, one, "input") for one in beside]
    far = [] if ".." in name else [confine(root, one, "input") for one in spellings(name)]
    return next((path for path in (*near, *far) if os.path.exists(path)), near[0])


class SignList(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignList",
            display_name="Load Sign List",
            category=Menu.BATCH,
            description="The signs of a folder of clips, a CSV list or an ELAN file.",
            search_aliases=["csv", "folder", "dictionary"],
            inputs=[
                io.String.Input(
                    "source",
                    default="",
                    tooltip="A folder, a .csv list or an .eaf file inside ComfyUI's input folder.",
                ),
                tier_input(),
            ],
            outputs=[ListSocket.Output("signs", tooltip="For Illustrate List.")],
            has_intermediate_output=True,
        )

    @classmethod
    def fingerprint_inputs(cls, **inputs: object) -> float:
        # Any clip or drawing may have changed; the run itself skips what has not. It must be a new
        # NaN, since the cache finds one and the same object equal to itself.
        return float("nan")

    @classmethod
    def execute(cls, source: str, tier: str) -> io.NodeOutput:
        if not source.strip():
            raise SignSketchError("Name a folder or a list inside ComfyUI's input folder.")
        entries = tuple(collect([input_path(source.strip())], tier, _locate))
        problems = [f"{entry.id}: {entry.problem}" for entry in entries if entry.problem]
        summary = f"{len(entries)} sign{'s' * (len(entries) != 1)}."
        if own := dict.fromkeys(title for entry in entries for title in entry.notes):
            summary += f" Columns passed through unread: {', '.join(own)}."
        return io.NodeOutput(entries, ui=report(summary, problems[:_SHOWN]))


class SignBatch(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignBatch",
            display_name="Illustrate List",
            category=Menu.BATCH,
            description="Draws every sign of a list in ink, on all cores, and writes a summary and "
            "a review page. Run again, it skips what is finished.",
            search_aliases=["batch", "dictionary"],
            inputs=[
                ListSocket.Input("signs", tooltip="From Load Sign List."),
                StyleSocket.Input("style", optional=True, tooltip="One look for all the signs."),
                io.String.Input(
                    "folder",
                    default="signsketch/dictionary",
                    tooltip="Inside ComfyUI's output folder. Files are named by id.",
                ),
                io.Combo.Input(
                    "arrangement", list(ARRANGEMENTS), tooltip="How the poses lie on the page."
                ),
                io.Combo.Input("insets", list(INSETS), tooltip="Which handshapes are enlarged."),
                io.Boolean.Input("captions", default=True, tooltip="Put the gloss in the drawing."),
                io.Int.Input(
                    "size", default=2048, min=64, max=8192, tooltip="The PNG's longer side."
                ),
                io.Combo.Input(
                    "background", ["white", "transparent"], tooltip="The PNG's background."
                ),
                io.Combo.Input("masks", list(MASK_METHODS), tooltip="sam is finer, and slow."),
                io.Int.Input(
                    "workers",
                    default=0,
                    min=0,
                    max=256,
                    tooltip="How many clips at once, up to one a core. 0 means one a core.",
                ),
                io.Boolean.Input("redraw", default=False, tooltip="Draw finished signs again."),
                io.Combo.Input(
                    "view",
                    list(VIEWS),
                    default="auto",
                    optional=True,
                    tooltip="As on Ink Drawing, for the signs whose row gives no view.",
                ),
            ],
            outputs=[BatchSocket.Output("batch", tooltip="The drawings, for Print Signs.")],
            is_output_node=True,
        )

    @classmethod
    def execute(
        cls,
        signs: tuple[Entry, ...],
        folder: str,
        arrangement: str,
        insets: str,
        captions: bool,
        size: int,
        background: str,
        masks: str,
        workers: int,
        redraw: bool,
        style: Style | None = None,
        view: str = "auto",
    ) -> io.NodeOutput:
        if view != "auto":
            signs = tuple(replace(entry, view=entry.view or view) for entry in signs)
        clear = background == "transparent"
        settings = Settings(style or Style(), arrangement, insets, masks, captions, size, clear)
        engine, bar = LocalWorkers(settings, min(workers, usable_cores())), Progress(len(signs))
        result = run_batch(
            signs, output_path(folder), engine, lambda done, _: bar(done), redraw, input_folder()
        )
        remarks = [outcome.error for outcome in result.failed]
        remarks += [f"{one.entry.id}: {doubt}" for one in result.outcomes for doubt in one.doubts]
        remarks += [f"An edited file was moved to replaced/{p.name}." for p in result.set_aside]
        pictures = [name for outcome in result.outcomes if (name := outcome.file(".png"))]
        page = (result.folder / "review.html").relative_to(output_folder()).as_posix()
        shown = report(f"{result.sentence}. Open output/{page} to see them all.", remarks[:_SHOWN])
        images = [file_reference(result.folder / name) for name in pictures[:_SHOWN]]
        return io.NodeOutput(result, ui=shown | {"images": images})


class SignPrint(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignPrint",
            display_name="Print Signs",
            category=Menu.BATCH,
            description="Writes a vector PDF beside the drawings: sheets, or flash cards.",
            search_aliases=["pdf", "flash cards", "handout"],
            inputs=[
                BatchSocket.Input("batch", tooltip="From Illustrate List."),
                io.Combo.Input(
                    "kind",
                    ["sheets", "flash cards"],
                    tooltip="Sheets have the gloss below each sign, flash cards on the back.",
                ),
                io.Int.Input(
                    "per_page", default=6, min=1, max=MOST_A_PAGE, tooltip="Signs a page."
                ),
                io.Combo.Input("paper", list(PAPERS), tooltip="The size of the paper."),
            ],
            is_output_node=True,
        )

    @classmethod
    def execute(cls, batch: Result, kind: str, per_page: int, paper: str) -> io.NodeOutput:
        from ...batch.printing import print_signs  # half a second that most starts do not need

        printing = Printing(kind == "flash cards", per_page, paper)
        printed = print_signs(batch.outcomes, batch.folder, printing, Progress(len(batch.outcomes)))
        shown = report(f"{printed.path.name}: {printed.sentence}.", printed.doubts[:_SHOWN])
        return io.NodeOutput(ui=shown | {"files": [file_reference(printed.path)]})
