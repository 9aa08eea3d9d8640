"""Landmarks from and to other packs and tools."""

from typing import Any

import torch
from comfy_api.latest import Input, io

from ...signing.interchange.files import read_track, track_file
from ...signing.interchange.fit import NoPictures, fit_to_clip
from ...signing.interchange.losses import long_losses
from ...signing.interchange.openpose import keypoints_from_track, track_from_keypoints
from ...signing.source import TrackedClip
from ...signing.track import Track
from ..host.display import report
from ..host.folders import input_path
from ..host.video import to_clip
from ..sockets import Menu, PoseKeypoints, TrackSocket
from .fields import prefix_input, save, stamp_of

_FORMATS = {".pose": ".pose", "POSE_KEYPOINT .json": ".json"}


def _clip_inputs() -> list[io.Input]:
    return [
        io.Video.Input(
            "video", optional=True, tooltip="The clip that they were measured on; drawing needs it."
        ),
        io.Image.Input("images", optional=True, tooltip="That clip as a batch, instead."),
        io.Float.Input(
            "frame_rate",
            default=25.0,
            min=1.0,
            max=1000.0,
            step=0.01,
            tooltip="Frames a second, where neither a video nor a .pose file says.",
        ),
    ]


def _tracked(track: Track, video: Input.Video | None, images: torch.Tensor | None) -> io.NodeOutput:
    if video is None and images is None:
        tracked = TrackedClip(NoPictures(track.name), track)
    else:
        clip = to_clip(video, images, track.rate)
        tracked = TrackedClip(clip, fit_to_clip(track, clip))
    summary = f"{len(track)} frames at {tracked.track.rate:.4g} a second."
    return io.NodeOutput(tracked, ui=report(summary, long_losses(tracked.track)))


class SignFromKeypoints(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignFromKeypoints",
            display_name="Track from Keypoints",
            category=Menu.POSES,
            description="Takes the landmarks of DWPose, OpenPose or SDPose in place of tracking.",
            inputs=[
                PoseKeypoints.Input("keypoints", tooltip="One set for each frame."),
                *_clip_inputs(),
            ],
            outputs=[TrackSocket.Output("track", tooltip="The main signer, as from Track Signer.")],
            has_intermediate_output=True,
        )

    @classmethod
    def execute(
        cls,
        keypoints: Any,
        frame_rate: float,
        video: Input.Video | None = None,
        images: torch.Tensor | None = None,
    ) -> io.NodeOutput:
        return _tracked(track_from_keypoints(keypoints, frame_rate), video, images)


class SignToKeypoints(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignToKeypoints",
            display_name="Track to Keypoints",
            category=Menu.POSES,
            description="The signer as OpenPose keypoints, for ControlNet and other packs.",
            inputs=[TrackSocket.Input("track", tooltip="From Track Signer or Load Pose File.")],
            outputs=[
                PoseKeypoints.Output("keypoints", tooltip="Body, face and hands, in pixels."),
                io.Float.Output("frame_rate", tooltip="Frames a second, on average."),
            ],
        )

    @classmethod
    def execute(cls, track: TrackedClip) -> io.NodeOutput:
        return io.NodeOutput(keypoints_from_track(track.track), track.track.rate)


class SignLoadPose(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignLoadPose",
            display_name="Load Pose File",
            category=Menu.POSES,
            description="Takes the landmarks of a .pose or keypoint file in place of tracking.",
            search_aliases=["pose-format", "holistic"],
            inputs=[
                io.String.Input(
                    "file", default="", tooltip="A .pose or .json file in ComfyUI's input folder."
                ),
                *_clip_inputs(),
            ],
            outputs=[TrackSocket.Output("track", tooltip="The main signer, as from Track Signer.")],
            has_intermediate_output=True,
        )

    @classmethod
    def fingerprint_inputs(cls, file: str = "", **inputs: object) -> object:
        return stamp_of(file)

    @classmethod
    def execute(
        cls,
        file: str,
        frame_rate: float,
        video: Input.Video | None = None,
        images: torch.Tensor | None = None,
    ) -> io.NodeOutput:
        return _tracked(read_track(input_path(file), frame_rate), video, images)


class SignSavePose(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignSavePose",
            display_name="Save Pose File",
            category=Menu.POSES,
            description="Saves every frame's landmarks in ComfyUI's output folder.",
            search_aliases=["pose-format", "export landmarks"],
            inputs=[
                TrackSocket.Input("track", tooltip="From Track Signer."),
                prefix_input(),
                io.Combo.Input(
                    "format", list(_FORMATS), tooltip=".pose keeps depth and the whole face mesh."
                ),
            ],
            is_output_node=True,
        )

    @classmethod
    def execute(cls, track: TrackedClip, filename_prefix: str, format: str) -> io.NodeOutput:
        content = track_file(track.track, _FORMATS[format])
        return save(filename_prefix, _FORMATS[format], content, long_losses(track.track))
