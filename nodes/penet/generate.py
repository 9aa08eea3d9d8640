"""Generating a new signer, and previewing the skeleton images that guide it."""

from typing import Any

import numpy as np
import torch
from comfy import model_management
from comfy_api.latest import InputImpl, Types, io

from ...penet import generate
from ...penet.attributes import parse_choices
from ...penet.handcheck import HandCheck
from ...penet.movie import frame_rate, steady_frames
from ...penet.skeleton import draw_skeleton
from ...signing.errors import SignSketchError
from ...signing.source import TrackedClip
from ...signing.video import ArrayClip
from ..host.display import report
from ..host.progress import Progress
from ..host.tensors import one_picture, to_image
from ..sockets import Menu, TrackSocket
from .loader import Managed, ModelSocket
from .poses import pose_inputs, read_poses


class PENetGenerate(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PENetGenerate",
            display_name="PENet Generate",
            category=Menu.PENET,
            description="Renders the same signing with a different signer, and reports frames "
            "whose handshape does not match. It is not anonymity: movement identifies a person.",
            search_aliases=["new signer", "avatar", "pose to video"],
            inputs=[
                ModelSocket.Input("model", tooltip="From Load PENet or Train PENet."),
                io.Int.Input(
                    "seed",
                    default=0,
                    min=0,
                    max=2**64 - 1,
                    control_after_generate=True,
                    tooltip="The identity, which holds for the whole clip.",
                ),
                io.String.Input(
                    "attributes",
                    default="",
                    multiline=True,
                    placeholder="skin_tone=dark",
                    tooltip="NAME=VALUE, one a line, as Load PENet lists them. "
                    "The rest are drawn from the seed.",
                ),
                io.String.Input(
                    "background", default=generate.BACKGROUND, tooltip="A CSS colour name or code."
                ),
                io.Boolean.Input(
                    "check_hands",
                    default=True,
                    tooltip="Track the generated hands and compare them with the pose.",
                ),
                *pose_inputs(),
                io.Image.Input(
                    "reference",
                    optional=True,
                    tooltip="A picture of a person's head and shoulders, which sets the appearance "
                    "in place of the seed.",
                ),
            ],
            outputs=[
                io.Image.Output("images", tooltip="One frame for each pose."),
                io.Video.Output("video", tooltip="The frames at the source's pace, without sound."),
                io.Mask.Output("head", tooltip="Head, hair and neck in each frame."),
                io.Mask.Output("hands", tooltip="Both hands in each frame."),
                io.Mask.Output("torso", tooltip="Torso and arms in each frame."),
                TrackSocket.Output(
                    "track", tooltip="The new frames with the source's landmarks, for Sign Segment."
                ),
                io.String.Output("report", tooltip="The attributes used, and frames to check."),
            ],
            has_intermediate_output=True,
        )

    @classmethod
    def execute(
        cls,
        model: Managed | None,
        seed: int,
        attributes: str,
        background: str,
        check_hands: bool,
        reference: torch.Tensor | None = None,
        **poses: Any,
    ) -> io.NodeOutput:
        if model is None:
            raise SignSketchError("No checkpoint is connected. Add Load PENet.")
        performance, network = read_poses(**poses), model.on_device()
        pair = None
        if reference is not None:
            pair = generate.read_reference(one_picture(reference, "reference"), network)
        choices = parse_choices(attributes.splitlines())
        identity = generate.choose_identity(network, seed, choices, pair)

        count, size = len(performance.poses), network.config.size
        pixels = np.empty((count, size, size, 3), np.uint8)
        masks = np.empty((3, count, size, size), np.float32)
        chunk = generate.chunk_size(network, model_management.get_free_memory(network.table.device))
        frames = generate.render(network, performance.poses, identity, background, chunk)
        check, progress = HandCheck(performance), Progress(count)
        for index, frame in enumerate(frames):
            pixels[index], masks[:, index] = frame
            if check_hands:
                check.look(index, frame.image)
            progress(index + 1)

        images, rate = torch.from_numpy(pixels) / 255, frame_rate(performance.times)
        steady = steady_frames(performance.times)
        paced = images if (steady == np.arange(count)).all() else images[steady]
        video = InputImpl.VideoFromComponents(Types.VideoComponents(paced, rate))
        track = TrackedClip(ArrayClip(pixels, float(rate), "generated"), performance.tracked(size))
        lines = [identity.describe(), check.summary() if check_hands else ""]
        summary = "\n".join(filter(None, [f"{count} frame{'s' * (count > 1)}.", *lines]))
        doubts = [*performance.notes, *check.doubts()]
        return io.NodeOutput(
            images,
            video,
            *torch.from_numpy(masks),
            track,
            "\n".join([summary, *doubts]),
            ui=report(summary, doubts),
        )


class PENetSkeleton(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="PENetSkeleton",
            display_name="PENet Skeleton",
            category=Menu.PENET,
            description="Shows the poses as PENet sees them. "
            "A handshape that is wrong here was tracked wrongly, and will be generated wrongly.",
            inputs=pose_inputs(),
            outputs=[io.Image.Output("images", tooltip="One skeleton image for each pose.")],
            has_intermediate_output=True,
        )

    @classmethod
    def execute(cls, **poses: Any) -> io.NodeOutput:
        performance = read_poses(**poses)
        progress, images = Progress(len(performance.poses)), []
        for pose in performance.poses:
            images.append(draw_skeleton(pose))
            progress(len(images))
        return io.NodeOutput(
            to_image(images), ui=report(f"Poses: {len(images)}", performance.notes)
        )
