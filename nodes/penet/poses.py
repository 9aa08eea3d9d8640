"""The inputs from which PENet's nodes take their poses."""

from typing import Any

from comfy_api.latest import io

from ...penet.performance import Performance, perform, perform_keypoints
from ...signing.errors import SignSketchError
from ...signing.sign import Sign
from ...signing.source import TrackedClip
from ..sockets import PoseKeypoints, SignSocket, TrackSocket


def pose_inputs() -> list[io.Input]:
    return [
        TrackSocket.Input("track", optional=True, tooltip="A whole clip, from Track Signer."),
        SignSocket.Input("sign", optional=True, tooltip="Or one sign, from its start to its end."),
        PoseKeypoints.Input(
            "pose_keypoint", optional=True, tooltip="Or poses from DWPose, OpenPose or SDPose."
        ),
        io.Int.Input(
            "first_frame", default=0, min=0, max=10**6, tooltip="How many frames to skip."
        ),
        io.Int.Input(
            "frame_count", default=0, min=0, max=10**6, tooltip="How many to draw; 0 is all."
        ),
        io.Float.Input(
            "frame_rate",
            default=25.0,
            min=1.0,
            max=1000.0,
            step=0.01,
            tooltip="Frames a second of pose_keypoint. A track or sign brings its own times.",
        ),
    ]


def read_poses(
    first_frame: int,
    frame_count: int,
    frame_rate: float,
    track: TrackedClip | None = None,
    sign: Sign | None = None,
    pose_keypoint: Any = None,
) -> Performance:
    if sum(source is not None for source in (track, sign, pose_keypoint)) != 1:
        raise SignSketchError("Connect exactly one of track, sign and pose_keypoint.")
    if track is not None:
        whole = perform(track.track)
    elif sign is not None:
        whole = perform(sign.track).part(sign.stroke.start, sign.stroke.end + 1 - sign.stroke.start)
    else:
        whole = perform_keypoints(pose_keypoint, frame_rate)
    return whole.part(first_frame, frame_count or len(whole.poses))
