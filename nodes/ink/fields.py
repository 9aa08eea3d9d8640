"""Inputs that several nodes share."""

from comfy_api.latest import io

from ...signing.errors import SignSketchError
from ...signing.sign import Sign

POSES = ("start", "end", "middle 1", "middle 2", "middle 3", "middle 4")


def pose_input() -> io.Combo.Input:
    return io.Combo.Input(
        "pose",
        list(POSES),
        default="end",
        tooltip="Which key frame. Only a compound sign has middle ones, between its parts.",
    )


def pose_names(sign: Sign) -> list[str]:
    middles = [f"middle {number}" for number in range(1, len(sign.keys) - 1)]
    return ["start", *middles, "end"][-len(sign.keys) :]


def key_number(sign: Sign, pose: str) -> int:
    """The place in `sign.keys` of a `pose_input` choice."""
    names = pose_names(sign)
    if pose == "start":
        return 0
    if pose not in names:
        raise SignSketchError(f"This sign has no pose '{pose}'. It has: {', '.join(names)}.")
    return names.index(pose)


def correction_input(editor: str) -> io.String.Input:
    return io.String.Input(
        "correction",
        default="",
        dynamic_prompts=False,
        tooltip=f"What you changed in the {editor}, as JSON. Empty means automatic. "
        "It is applied only to the clip that it was made for.",
    )
