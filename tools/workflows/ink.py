"""The ink route's workflows."""

from collections.abc import Iterator

from .builder import Node, Workflow, sample


def _sign(flow: Workflow) -> Node:
    flow.group(
        "1. Clip",
        "**Press Run** to draw the sample, then upload a clip of your own: one signer, facing "
        "the camera, with head and shoulders in view.",
    )
    video = flow.add("LoadVideo", file=sample("line.mp4"))
    track = flow.add("SignTrack", video=video)
    flow.group(
        "2. Frames",
        "Wrong start or end? **Drag a blue handle**, or click it and use the arrow keys, "
        "then Run again. Tracking is not repeated.",
    )
    return flow.add("SignSegment", track=track)


def _hands(flow: Workflow, segment: Node) -> Node:
    flow.group(
        "3. Hands",
        "A wrong handshape teaches a wrong word. **Drag the joints** onto the fingers "
        "where they are off, in the start pose and in the end pose.",
    )
    return flow.add("SignHands", sign=segment)


def _page(flow: Workflow, number: int, sign: Node, masks: Node | None = None) -> None:
    flow.group(
        f"{number}. Ink",
        "Keep one style for all the signs of a dictionary. If the hands point at the camera, "
        "try the **view** `left` or `right`.",
    )
    style = flow.add("SignStyle")
    ink = flow.add(
        "SignInk", sign=sign, style=style, view="auto", **({"masks": masks} if masks else {})
    )
    flow.row()
    flow.group(
        f"{number + 1}. Movement",
        "**Click a mark** to move it, bend it, reverse it or change its kind. "
        "Your edits are saved with this workflow.",
    )
    arrows = flow.add("SplineArrows", drawing=ink)
    flow.group(
        f"{number + 2}. Page",
        "Saves PNG, SVG and JSON in `output/signsketch`. Add a caption in any script.",
    )
    page = flow.add("SignLayout", drawing=arrows)
    flow.column()
    flow.add("SignSave", illustration=page)
    flow.group(
        f"{number + 3}. Review",
        "**Compare before you print:** handshapes, place on the body, direction. "
        "Anything that SignSketch is unsure of is listed below the pictures.",
    )
    flow.add("SignReview", illustration=page)


def ink() -> Workflow:
    flow = Workflow("ink")
    _page(flow, 4, _hands(flow, _sign(flow)))
    return flow


def ink_masks() -> Workflow:
    flow = Workflow("ink_masks")
    sign = _hands(flow, _sign(flow))
    flow.group(
        "4. Masks",
        "Masks decide the outline of hair, clothes and arms. Choose a pose and a part, Run, "
        "then press **Paint**. The method `sam` is slower and downloads Segment Anything.",
    )
    masks = flow.add("SignMasks", sign=sign)
    flow.column()
    _page(flow, 5, sign, flow.add("SignPaintMask", masks=masks, part="head"))
    return flow


def ink_lineart() -> Workflow:
    flow = Workflow("ink_lineart")
    segment = _sign(flow)
    flow.group(
        "3. Line art",
        "The start frame as line art, without its background. Any node that makes an IMAGE "
        "of the same crop can take this one's place.",
    )
    lines = flow.add("LineartEdges", image=segment["start_image"], sign=segment, pose="start")
    flow.add("PreviewImage", images=lines)
    flow.group("4. Movement", "Arrows go on any picture of the sign's crop, at any size.")
    arrows = flow.add("SplineArrows", image=lines, sign=segment)
    flow.group("5. Save", "Saves PNG, SVG and JSON in `output/signsketch`.")
    flow.add("SignSave", illustration=arrows, filename_prefix="signsketch/lineart")
    return flow


def build() -> Iterator[Workflow]:
    yield from (ink(), ink_masks(), ink_lineart())
