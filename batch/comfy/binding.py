"""Putting one entry of a list into a prompt."""

import copy
from typing import Any

from ...signing.errors import SignSketchError
from ...signing.source import fingerprint
from ..entry import Entry
from ..job import clip_of, frames_of
from .graph import Prompt

FOLDER = "signsketch-batch"  # in the server's input and output folders
# Nodes that load a video from the input folder, and the widget that names it.
_LOADERS = {"LoadVideo": "file", "VHS_LoadVideo": "video", "VHS_LoadVideoFFmpeg": "video"}
_CORRECTED = ("SignSegment", "SignHands", "SignPaintMask", "SplineArrows")
_DRAWINGS = ("SignInk", "SignPictures", "SplineArrows")
_TRIM = "Video Slice"


def clip_loaders(prompt: Prompt, name: str) -> list[str]:
    """The nodes that get each clip: those titled "clip", or all if they load the same file."""
    loaders = {key: node for key, node in prompt.items() if node["class_type"] in _LOADERS}
    if not loaders:
        raise SignSketchError(f"{name}: has no Load Video node to put each clip in")
    titles = {key: node.get("_meta", {}).get("title", "") for key, node in loaders.items()}
    if titled := [key for key, title in titles.items() if title.strip().casefold() == "clip"]:
        return titled
    if (
        len({str(node["inputs"].get(_LOADERS[node["class_type"]])) for node in loaders.values()})
        > 1
    ):
        raise SignSketchError(
            f"{name}: loads several videos; give the title 'clip' to the node for the list's clips"
        )
    return list(loaders)


def with_clip(prompt: Prompt, loaders: list[str], uploaded: str) -> Prompt:
    prompt = copy.deepcopy(prompt)
    for key in loaders:
        prompt[key]["inputs"][_LOADERS[prompt[key]["class_type"]]] = uploaded
    return prompt


def with_choices(prompt: Prompt, loaders: list[str], entry: Entry, captions: bool) -> Prompt:
    """The workflow's own values hold where the entry has none. Its caption never does."""
    prompt = copy.deepcopy(prompt)

    def put(kind: str, widget: str, value: Any, column: str) -> None:
        nodes = [node for node in prompt.values() if node["class_type"] == kind]
        if value is not None and value is not False and not nodes:
            raise SignSketchError(f"the workflow has no {kind} node to take its {column}")
        for node in nodes if value is not None else ():
            node["inputs"][widget] = value

    if entry.pose:
        raise SignSketchError("a workflow cannot be given a pose file")
    if entry.mirror or (entry.gloss and captions):
        _ensure_layout(prompt)
    start, end = frames_of(entry)
    put("SignSegment", "start_frame", start, "start")
    put("SignSegment", "end_frame", end, "end")
    put("SignSegment", "sign_number", entry.sign, "sign number")
    put("SplineArrows", "movement", entry.movement, "movement")
    put("SignLayout", "mirror", entry.mirror, "mirror")
    if entry.view:
        _put_view(prompt, entry.view)
    own = fingerprint(clip_of(entry), 0)
    for node in prompt.values():
        inputs = node["inputs"]
        if node["class_type"] == "SignLayout" and not isinstance(inputs.get("caption"), list):
            inputs["caption"] = entry.gloss if captions else ""
        correction = inputs.get("correction") if node["class_type"] in _CORRECTED else None
        if isinstance(correction, str) and own not in correction:
            inputs["correction"] = ""  # it would only raise a doubt on every other clip
        if isinstance(inputs.get("filename_prefix"), str):
            inputs["filename_prefix"] = f"{FOLDER}/{own}"
    if entry.since or entry.until:
        _trim(prompt, loaders, entry)
    return prompt


def _put_view(prompt: Prompt, view: str) -> None:
    """Not on a node that only gives images: turned, they would be out of line with the frames."""
    wires = [value for node in prompt.values() for value in node["inputs"].values()]
    inks = [n for key, n in prompt.items() if n["class_type"] == "SignInk" and [key, 0] in wires]
    if not inks and view not in ("auto", "front"):
        raise SignSketchError("the workflow uses no SignInk node's drawing, so it cannot be turned")
    for node in inks:
        node["inputs"]["view"] = view


def _ensure_layout(prompt: Prompt) -> None:
    """A save node lays a bare drawing out by itself, but takes no caption and no mirror."""
    for key, node in list(prompt.items()):
        page = node["inputs"].get("illustration") if node["class_type"] == "SignSave" else None
        if isinstance(page, list) and prompt.get(page[0], {}).get("class_type") in _DRAWINGS:
            usual = {"arrangement": "auto", "insets": "auto", "mirror": False, "image_size": 64}
            prompt[f"{key}-page"] = {
                "class_type": "SignLayout",
                "inputs": {"drawing": page, **usual},
            }
            node["inputs"]["illustration"] = [f"{key}-page", 0]


def _trim(prompt: Prompt, loaders: list[str], entry: Entry) -> None:
    clip = clip_of(entry)
    window = {"start_time": clip.start, "duration": clip.duration or 0, "strict_duration": False}
    for key in loaders:
        if prompt[key]["class_type"] != "LoadVideo":
            raise SignSketchError("a span needs ComfyUI's own Load Video node in the workflow")
        for node in prompt.values():
            for name, value in node["inputs"].items():
                if value == [key, 0]:
                    node["inputs"][name] = [f"{key}-span", 0]
        prompt[f"{key}-span"] = {"class_type": _TRIM, "inputs": {"video": [key, 0], **window}}
