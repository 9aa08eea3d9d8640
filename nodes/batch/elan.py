"""Spans of signs from and to ELAN."""

from pathlib import Path

from comfy_api.latest import Input, io

from ...signing.errors import SignSketchError
from ...signing.interchange.elan import eaf_from_strokes, read_annotations
from ...signing.segment import find_signs
from ...signing.source import TrackedClip
from ...signing.video import FileClip
from ..host.display import report
from ..host.folders import input_path
from ..host.video import to_clip
from ..sockets import Menu, TrackSocket
from .fields import prefix_input, save, stamp_of, tier_input


class SignLoadElan(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignLoadElan",
            display_name="Trim to ELAN Span",
            category=Menu.POSES,
            description="Cuts one annotated sign out of a longer video.",
            search_aliases=["eaf", "annotation", "segmentation"],
            inputs=[
                io.Video.Input("video", tooltip="The whole video that was annotated."),
                io.String.Input(
                    "file", default="", tooltip="An .eaf file in ComfyUI's input folder."
                ),
                tier_input(),
                io.Int.Input(
                    "span_number",
                    default=1,
                    min=1,
                    max=999999,
                    tooltip="Which of the tier's annotations, from 1, in order of time.",
                ),
            ],
            outputs=[
                io.Video.Output("video", tooltip="That span, for Track Signer."),
                io.String.Output("gloss", tooltip="The annotation's text, for a caption."),
            ],
            has_intermediate_output=True,
        )

    @classmethod
    def fingerprint_inputs(cls, file: str = "", **inputs: object) -> object:
        return stamp_of(file)

    @classmethod
    def execute(cls, video: Input.Video, file: str, tier: str, span_number: int) -> io.NodeOutput:
        annotations = read_annotations(input_path(file), tier)
        count = len(annotations.spans)
        if not 1 <= span_number <= count:
            raise SignSketchError(f"{file}: span {span_number} was asked for, but it has {count}.")
        span, clip = annotations.spans[span_number - 1], to_clip(video)
        # The spans are times in the whole file, even if a node before this one has trimmed it.
        start = span.start + annotations.offset(clip.name) - getattr(clip, "start", 0)
        trimmed = start >= 0 and video.as_trimmed(start, span.end - span.start, False)
        if not trimmed:
            raise SignSketchError(f"{file}: span {span_number} lies outside the video.")
        summary = f"Span {span_number} of {count}, {span.start:g} to {span.end:g} s. {span.text}"
        return io.NodeOutput(trimmed, span.text, ui=report(summary))


class SignSaveElan(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignSaveElan",
            display_name="Save ELAN File",
            category=Menu.POSES,
            description="Saves the clip's signs and their movement phases as tiers for ELAN.",
            search_aliases=["eaf", "annotation"],
            inputs=[TrackSocket.Input("track", tooltip="From Track Signer."), prefix_input()],
            is_output_node=True,
        )

    @classmethod
    def execute(cls, track: TrackedClip, filename_prefix: str) -> io.NodeOutput:
        link, offset = "", 0.0
        if isinstance(track.clip, FileClip) and not isinstance(track.clip.source, bytes):
            link, offset = Path(track.clip.source).name, track.clip.start
        content = eaf_from_strokes(track.track, find_signs(track.track), link, offset=offset)
        return save(filename_prefix, ".eaf", content)
