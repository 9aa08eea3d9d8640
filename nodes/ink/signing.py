"""From a clip to a sign: tracking, the choice of frames, and the hands."""

import numpy as np
import torch
from comfy_api.latest import Input, io

from ...signing.corrections.frames import corrected_stroke, read_frames
from ...signing.corrections.hands import correct_hands, read_hands
from ...signing.framing import frame_sign
from ...signing.movement import describe_movement
from ...signing.sign import Sign
from ...signing.source import TrackedClip, fingerprint
from ...signing.tracker import track_clip
from ..host.display import report
from ..host.progress import Progress
from ..host.tensors import to_image
from ..host.video import expected_frames, to_clip
from ..sockets import Menu, SignSocket, TrackSocket
from .fields import correction_input
from .views import hands_view, timeline_view

HAND_WORDS = {"left": "left hand", "right": "right hand", "both": "both hands"}


class SignTrack(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignTrack",
            display_name="Track Signer",
            category=Menu.SIGNING,
            description="Finds the signer's body, hands and face on every frame. "
            "It is the slow step, and later edits do not repeat it.",
            search_aliases=["mediapipe", "landmarks", "sign language"],
            inputs=[
                io.Video.Input("video", optional=True, tooltip="The clip. A trim is honoured."),
                io.Image.Input(
                    "images", optional=True, tooltip="The clip as a batch, instead of a video."
                ),
                io.Float.Input(
                    "frame_rate",
                    default=25.0,
                    min=1.0,
                    max=1000.0,
                    step=0.01,
                    tooltip="Frames a second of the images. A video brings its own times.",
                ),
            ],
            outputs=[TrackSocket.Output("track", tooltip="The clip with its landmarks.")],
            has_intermediate_output=True,
        )

    @classmethod
    def execute(
        cls, frame_rate: float, video: Input.Video | None = None, images: torch.Tensor | None = None
    ) -> io.NodeOutput:
        clip = to_clip(video, images, frame_rate)
        track = track_clip(clip, Progress(expected_frames(video, images)))
        in_view = int(np.isfinite(track.pose[:, 0, 0]).sum())
        summary = f"{len(track)} frames at {track.rate:.4g} a second; signer found in {in_view}."
        return io.NodeOutput(TrackedClip(clip, track), ui=report(summary))


class SignSegment(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignSegment",
            display_name="Sign Segment",
            category=Menu.SIGNING,
            description="Finds a sign's start and end frames and one square crop for both. "
            "Drag the timeline's handles to choose other frames.",
            search_aliases=["timeline", "key frames", "stroke"],
            inputs=[
                TrackSocket.Input("track", tooltip="From Track Signer."),
                io.Int.Input(
                    "sign_number",
                    default=1,
                    min=1,
                    max=9999,
                    tooltip="Which of the clip's signs, from 1. A second showing does not count.",
                ),
                correction_input("timeline"),
                *(
                    io.Int.Input(
                        f"{edge}_frame",
                        optional=True,
                        force_input=True,
                        tooltip=f"The {edge} frame, from 0, when another node knows it. "
                        "It overrides the timeline, whatever the clip.",
                    )
                    for edge in ("start", "end")
                ),
            ],
            outputs=[
                SignSocket.Output("sign", tooltip="The sign: its frames, crop and movement."),
                io.Image.Output("start_image", tooltip="The cropped start frame, 1024 px square."),
                io.Image.Output("end_image", tooltip="The end frame, in the same crop."),
                io.Int.Output("start_frame", tooltip="The start frame's number, from 0."),
                io.Int.Output("end_frame", tooltip="The end frame's number, from 0."),
            ],
            has_intermediate_output=True,
        )

    @classmethod
    def execute(
        cls,
        track: TrackedClip,
        sign_number: int,
        correction: str,
        start_frame: int | None = None,
        end_frame: int | None = None,
    ) -> io.NodeOutput:
        clip = fingerprint(track.clip, len(track.track))
        frames = read_frames(correction)
        choice = corrected_stroke(
            track.clip, track.track, clip, sign_number, frames, start_frame, end_frame
        )
        stroke = choice.stroke
        sign = frame_sign(track.clip, track.track, stroke, describe_movement(track.track, stroke))
        wired = start_frame is not None or end_frame is not None
        summary = (
            f"Frames {stroke.start} to {stroke.end}{', set by an input' if wired else ''}: "
            f"{HAND_WORDS[stroke.hands]}, {sign.movement.kind}."
        )
        view = timeline_view(sign, clip, correction, sign_number, choice.found)
        return io.NodeOutput(
            sign,
            to_image([sign.start.image]),
            to_image([sign.end.image]),
            int(stroke.start),
            int(stroke.end),
            ui=report(summary, sign.doubts, **view, wired=wired),
        )


class SignHands(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignHands",
            display_name="Correct Hands",
            category=Menu.SIGNING,
            description="Shows each key frame's hands, enlarged. "
            "Drag the finger joints where the tracker got a handshape wrong.",
            search_aliases=["hand editor", "fingers", "handshape"],
            inputs=[
                SignSocket.Input("sign", tooltip="From Sign Segment."),
                correction_input("hand editor"),
            ],
            outputs=[SignSocket.Output("sign", tooltip="The sign with the corrected hands.")],
            has_intermediate_output=True,
        )

    @classmethod
    def execute(cls, sign: Sign, correction: str) -> io.NodeOutput:
        clip = fingerprint(sign.clip, len(sign.track))
        corrected = correct_hands(sign, clip, read_hands(correction))
        changed = sum(new is not old for new, old in zip(corrected.keys, sign.keys, strict=True))
        summary = f"Corrected in {changed} of {len(sign.keys)} poses." if changed else "As tracked."
        view = hands_view(sign, clip, correction)
        return io.NodeOutput(corrected, ui=report(summary, corrected.doubts, **view))
