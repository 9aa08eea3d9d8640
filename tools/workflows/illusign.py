"""The IlluSign route's workflows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from .builder import Node, Output, Workflow, sample

CHECKPOINT = {
    "name": "v1-5-pruned-emaonly-fp16.safetensors",
    "url": "https://huggingface.co/Comfy-Org/stable-diffusion-v1-5-archive/resolve/main/"
    "v1-5-pruned-emaonly-fp16.safetensors?download=true",
    "directory": "checkpoints",
}
POSES = ("start", "end")
UNSEEN = "This route is verified numerically, but has not been seen on trained weights."


@dataclass
class Diffusion:
    """The model, prompt and size that all of a workflow's inversions share."""

    flow: Workflow
    vae: Node
    size: Node
    inputs: dict[str, Any]
    seeds: Iterator[int]

    def invert(self, name: str, latent: Node) -> Node:
        seed = next(self.seeds)
        return self.flow.add(
            "DDPMInvert", f"Invert {name}", latent=latent, seed=seed, **self.inputs
        )

    def invert_picture(self, name: str, image: Node | Output, **options: Any) -> Node:
        add = self.flow.add
        picture = add(
            "SignPreparePicture", f"Prepare {name}", image=image, size=self.size, **options
        )
        return self.invert(name, add("VAEEncode", pixels=picture, vae=self.vae))

    def decode(self, latent: Node) -> Node:
        return self.flow.add("VAEDecode", samples=latent, vae=self.vae)


def _model(flow: Workflow, title: str, prompt: str, public_code: bool = False) -> Diffusion:
    note = f"Needs a Stable Diffusion 1.5 checkpoint, and in practice a GPU. {UNSEEN}"
    if public_code:
        note += (
            "\n\nSet as the method's public code: its **FreeU**, **replay_unguided** under text "
            "guidance 3.5 on every inversion, and **structure_steps** on both samplers."
        )
    flow.group(title, note)
    loader = flow.add(
        "CheckpointLoaderSimple", _properties={"models": [CHECKPOINT]}, ckpt_name=CHECKPOINT["name"]
    )
    size = flow.add("PrimitiveInt", "Size", value=512)
    inputs: dict[str, Any] = {
        "model": flow.add("SignFreeU", model=loader) if public_code else loader
    }
    flow.column()
    inputs["positive"] = flow.add("CLIPTextEncode", "Prompt", clip=loader, text=prompt)
    if public_code:
        inputs["negative"] = flow.add("CLIPTextEncode", "Empty prompt", clip=loader, text="")
        inputs |= {"text_guidance": 3.5, "replay_unguided": True}
    return Diffusion(flow, loader, size, inputs, count(1))


def _style(diffusion: Diffusion, title: str) -> Node:
    flow = diffusion.flow
    flow.group(
        title,
        "For **your own style**, put a Load Image here and connect its IMAGE and MASK to Prepare "
        "Picture. The style is inverted once, and kept from run to run.",
    )
    picture = flow.add("SignStylePicture", name="pen")
    flow.add("PreviewImage", "Style", images=picture)
    flow.column()
    return diffusion.invert_picture("style", picture)


def sign_workflow(name: str, public_code: bool = False, ink_edges: bool = False) -> Workflow:
    flow = Workflow(name)
    flow.group(
        "1. Clip",
        "Upload a clip of one signer who faces the camera. Wrong start or end? "
        "**Drag a blue handle** and Run again.",
    )
    track = flow.add("SignTrack", video=flow.add("LoadVideo", file=sample("line.mp4")))
    flow.column()
    sign = flow.add("SignSegment", track=track)
    masks = flow.add("SignMasks", sign=sign)
    ink = flow.add("SignInk", sign=sign, masks=masks) if ink_edges else None
    diffusion = _model(flow, "2. Model", "a person", public_code)
    style = _style(diffusion, "3. Style")

    flow.row()
    about_edges = (
        "The ink drawing gives the edges, so the hands are the tracked ones."
        if ink
        else "The paper's line art is the method **learned**, which downloads its weights."
    )
    illustrations = {}
    for number, pose in enumerate(POSES, 4):
        flow.group(
            f"{number}. {pose.capitalize()} pose",
            f"{about_edges} Raise **delta** to follow the edges more, **gamma** to follow the "
            "frame more. Moving a slider repeats no inversion of frame, edges or style.",
        )
        frame = sign[f"{pose}_image"]
        edges: Node | Output
        if ink:
            edges = ink[f"{pose}_image"]
        else:
            title = f"Edges of the {pose}"
            edges = flow.add("LineartEdges", title, image=frame, sign=sign, masks=masks, pose=pose)
        sources = {"image": diffusion.invert_picture(f"{pose} frame", frame)}
        flow.column()
        sources["edges"] = diffusion.invert_picture(f"{pose} edges", edges, line_art=True)
        flow.column()
        illustrations[pose] = flow.add(
            "StyleInjectKSampler",
            f"Style the {pose}",
            style=style,
            structure_steps=public_code,
            **sources,
        )

    flow.row()
    flow.group(
        "6. Overlay",
        "Both poses in one picture. When the **moving hands overlap**, the overlay is skipped, as "
        "in the paper, and the poses stand side by side; **force** overlays them anyway.",
    )
    wires = {
        f"{pose}_{socket}": flow.add("SignPickMask", masks=masks, pose=pose, part=part)
        for socket, part in (("mask", "hands and arms"), ("hands", "moving hands"))
        for pose in POSES
    }
    flow.column()
    wires |= {pose: diffusion.invert(f"{pose} illustration", illustrations[pose]) for pose in POSES}
    flow.column()
    overlay = flow.add("QueryOverlay", start_latent=illustrations["start"], **wires)
    flow.column()
    pictures = {pose: diffusion.decode(illustrations[pose]) for pose in POSES}
    pictures["overlay"] = diffusion.decode(overlay)
    drawing = flow.add("SignPictures", sign=sign, overlay_skipped=overlay["skipped"], **pictures)
    flow.column()
    flow.add("MaskPreview", "Dissimilarity", mask=overlay["dissimilarity"])

    flow.group("7. Movement", "**Click a mark** to edit it. No diffusion is repeated.")
    arrows = flow.add("SplineArrows", drawing=drawing, plain_spline=not ink_edges)
    flow.group(
        "8. Save",
        "Saves in `output/signsketch`. **Compare the hands with the clip before you print:** "
        "a diffusion model can change a handshape.",
    )
    flow.add("SignSave", illustration=arrows, filename_prefix=f"signsketch/{name}")
    return flow


def style_workflow() -> Workflow:
    flow = Workflow("illusign_style_transfer")
    diffusion = _model(flow, "1. Model", "a person")
    style = _style(diffusion, "2. Style")
    flow.row()
    flow.group("3. Picture", "Any picture, of any shape. Name its subject in the prompt.")
    picture = flow.add("LoadImage", image=sample("portrait.jpg"))
    flow.column()
    image = diffusion.invert_picture("picture", picture, transparency=picture)
    flow.group(
        "4. Transfer",
        "For a line-drawing style, also invert the picture's Lineart Edges and connect them to "
        "**edges**.",
    )
    latent = flow.add("StyleInjectKSampler", image=image, style=style)
    decoded = diffusion.decode(latent)
    flow.column()
    flow.add("SaveImage", images=decoded, filename_prefix="signsketch/style_transfer")
    return flow


def build() -> Iterator[Workflow]:
    yield sign_workflow("illusign")
    yield sign_workflow("illusign_public_code", public_code=True)
    yield sign_workflow("illusign_ink_edges", ink_edges=True)
    yield style_workflow()
