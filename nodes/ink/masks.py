"""Masks of the signer's parts: made, taken out as a MASK, replaced and painted."""

import torch
from comfy_api.latest import io

from ...signing.corrections.masks import PART_GROUPS, PARTS, SignMasks, correct_masks, read_masks
from ...signing.errors import SignSketchError
from ...signing.keyframe import CANVAS
from ...signing.masks import MASK_METHODS, part_masks
from ...signing.sign import Sign
from ...signing.source import fingerprint
from ..host.display import report, temp_picture
from ..host.progress import Progress
from ..host.tensors import from_mask, to_mask
from ..sockets import MasksSocket, Menu, SignSocket
from .fields import correction_input, key_number, pose_input
from .views import mask_view, tinted


def _masks_input() -> io.Input:
    return MasksSocket.Input("masks", tooltip="From Sign Masks, or from a node that changed them.")


def _part_input(*groups: str) -> io.Combo.Input:
    return io.Combo.Input(
        "part",
        [*PARTS, *groups],
        default="right hand",
        tooltip="Which part. Left and right are the signer's own.",
    )


class SignMasksNode(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignMasks",
            display_name="Sign Masks",
            category=Menu.MASKS,
            description="Masks of each hand, each arm, head, torso and person, "
            "for every key frame.",
            search_aliases=["segment anything", "sam", "hand mask"],
            inputs=[
                SignSocket.Input("sign", tooltip="From Sign Segment or Correct Hands."),
                io.Combo.Input(
                    "method",
                    list(MASK_METHODS),
                    tooltip="refined: landmarks fitted to the pixels, with no further model. "
                    "sam: Segment Anything, far slower, and downloaded on first use.",
                ),
            ],
            outputs=[
                MasksSocket.Output("masks", tooltip="All of them. Pick Mask takes one out."),
                io.Mask.Output("person", tooltip="The whole signer, one mask a key frame."),
                io.Mask.Output("hands", tooltip="Both hands, one mask a key frame."),
            ],
        )

    @classmethod
    def execute(cls, sign: Sign, method: str) -> io.NodeOutput:
        progress, made = Progress(len(sign.keys)), []
        for key in sign.keys:
            made.append(part_masks(key, method))  # type: ignore[arg-type]
            progress(len(made))
        masks = SignMasks(sign, tuple(made))
        person, hands = (
            to_mask([masks.pick(key, part) for key in range(len(made))])
            for part in ("person", "both hands")
        )
        return io.NodeOutput(masks, person, hands)


class SignPickMask(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignPickMask",
            display_name="Pick Mask",
            category=Menu.MASKS,
            description="One part of one pose, as an ordinary MASK.",
            inputs=[_masks_input(), pose_input(), _part_input(*PART_GROUPS)],
            outputs=[io.Mask.Output("mask", tooltip="1 on the part; it fits the sign's crop.")],
        )

    @classmethod
    def execute(cls, masks: SignMasks, pose: str, part: str) -> io.NodeOutput:
        return io.NodeOutput(to_mask([masks.pick(key_number(masks.sign, pose), part)]))


class SignSetMask(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignSetMask",
            display_name="Set Mask",
            category=Menu.MASKS,
            description="Replaces one part of one pose with a MASK from any other node.",
            inputs=[
                _masks_input(),
                io.Mask.Input(
                    "mask", tooltip="1 on the part, made from the pose's image at any size."
                ),
                pose_input(),
                _part_input(),
            ],
            outputs=[MasksSocket.Output("masks", tooltip="The masks with that part replaced.")],
        )

    @classmethod
    def execute(cls, masks: SignMasks, mask: torch.Tensor, pose: str, part: str) -> io.NodeOutput:
        planes = from_mask(mask, (CANVAS, CANVAS))
        if planes is None:
            return io.NodeOutput(masks)
        key = key_number(masks.sign, pose)
        if len(planes) not in (1, len(masks.keys)):
            raise SignSketchError(
                f"Got {len(planes)} masks. Connect one, or one for each of the sign's "
                f"{len(masks.keys)} key frames."
            )
        return io.NodeOutput(masks.with_part(key, part, planes[key % len(planes)] > 0.5))


class SignPaintMask(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="SignPaintMask",
            display_name="Paint Mask",
            category=Menu.MASKS,
            description="Opens a part's mask in ComfyUI's mask editor, "
            "and keeps what you paint inside the workflow.",
            search_aliases=["mask editor"],
            inputs=[_masks_input(), pose_input(), _part_input(), correction_input("mask editor")],
            outputs=[
                MasksSocket.Output("masks", tooltip="The masks with every painted part."),
                io.Mask.Output("mask", tooltip="The part that is shown, as an ordinary MASK."),
            ],
            has_intermediate_output=True,
        )

    @classmethod
    def execute(cls, masks: SignMasks, pose: str, part: str, correction: str) -> io.NodeOutput:
        sign, key = masks.sign, key_number(masks.sign, pose)
        clip = fingerprint(sign.clip, len(sign.track))
        masks = correct_masks(masks, clip, read_masks(correction))
        mask = masks.pick(key, part)
        view = mask_view(masks, clip, correction, key, part) | {"pose": pose}
        shown = report(f"The {part} in frame {view['frame']}.", masks.doubts, **view)
        shown["images"] = [temp_picture(tinted(sign.keys[key].image, mask))]
        return io.NodeOutput(masks, to_mask([mask]), ui=shown)
