"""Each route's main workflow, folded into one node."""

from collections.abc import Iterator

from . import illusign, ink, penet
from .folding import Blueprint


def build() -> Iterator[Blueprint]:
    flow = ink.ink()
    page = flow.find("SignLayout")
    yield Blueprint(
        "SignSketch Ink",
        "A clip of a sign as an ink illustration. Open the node to correct any step.",
        flow,
        {"illustration": page["illustration"], "image": page["image"]},
        [(flow.find("SignSegment"), "sign_number"), (page, "mirror"), (page, "caption")],
    )

    flow = illusign.sign_workflow("illusign")
    arrows = flow.find("SplineArrows")
    yield Blueprint(
        "SignSketch IlluSign",
        "A clip of a sign illustrated by a Stable Diffusion 1.5 checkpoint. "
        "Open the node to change the style.",
        flow,
        {"drawing": arrows["drawing"], "image": arrows["image"]},
        [(flow.find("SignSegment"), "sign_number")],
    )

    flow = penet.video()
    signer = flow.find("PENetGenerate")
    yield Blueprint(
        "SignSketch PENet",
        "The same signing, rendered with another signer.",
        flow,
        {"video": signer["video"], "track": signer["track"]},
        [(signer, "seed"), (signer, "attributes")],
    )
