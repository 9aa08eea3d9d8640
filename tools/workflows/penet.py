"""PENet's workflows."""

from collections.abc import Iterator

from .builder import Node, Workflow, sample

_LOOKS = (
    ("very dark", "feminine", "young", "yellow"),
    ("light", "masculine", "older", "blue"),
    ("tan", "androgynous", "middle", "green"),
    ("very light", "feminine", "older", "purple"),
    ("dark", "masculine", "middle", "white"),
    ("medium", "masculine", "young", "red"),
)
_NAMES = ("skin_tone", "gender_presentation", "age", "clothing_colour")


def _source(flow: Workflow) -> tuple[Node, Node]:
    flow.group(
        "1. Clip",
        "**Press Run** to try the sample, then upload a clip of your own. A new appearance is "
        "**not anonymity**: movement and proportions also identify a person.",
    )
    track = flow.add("SignTrack", video=flow.add("LoadVideo", file=sample("line.mp4")))
    return track, flow.add("PENetLoader")


def _signer(flow: Workflow, track: Node, model: Node, attributes: str) -> Node:
    flow.group(
        "2. New signer",
        "Change the **seed**, or write attributes as Load PENet lists them. "
        "Frames whose handshape could not be confirmed are listed on the node.",
    )
    return flow.add("PENetGenerate", model=model, track=track, seed=1, attributes=attributes)


def video() -> Workflow:
    flow = Workflow("penet_video")
    track, model = _source(flow)
    signer = _signer(flow, track, model, "skin_tone=tan\nclothing_colour=blue")
    flow.group("3. Video", "The starter looks computer-rendered. Compare the hands with the clip.")
    flow.add("SaveVideo", video=signer["video"], filename_prefix="signsketch/new_signer")
    flow.column()
    flow.add("PreviewImage", images=flow.add("PENetSkeleton", track=track))
    return flow


def grid() -> Workflow:
    flow = Workflow("penet_grid")
    track, model = _source(flow)
    flow.group("2. Pose", "The sign's **start frame** is the pose. Drag its handle to change it.")
    sign = flow.add("SignSegment", track=track)
    flow.row()
    flow.group("3. Appearances", "Each has its own seed and attributes.")
    pictures = []
    for seed, look in enumerate(_LOOKS):
        if seed and seed % 2 == 0:
            flow.column()
        text = "\n".join(f"{name}={value}" for name, value in zip(_NAMES, look, strict=True))
        inputs = {"model": model, "sign": sign, "seed": seed, "attributes": text, "frame_count": 1}
        pictures.append(flow.add("PENetGenerate", **inputs)["images"])  # type: ignore[arg-type]
    flow.group("4. Grid")
    rows = []
    for first, second, third in (pictures[:3], pictures[3:]):
        pair = flow.add("ImageStitch", image1=first, image2=second)
        rows.append(flow.add("ImageStitch", image1=pair, image2=third))
    flow.column()
    whole = flow.add("ImageStitch", image1=rows[0], image2=rows[1], direction="down")
    flow.add("SaveImage", images=whole, filename_prefix="signsketch/appearances")
    return flow


def illustration() -> Workflow:
    flow = Workflow("penet_illustration")
    track, model = _source(flow)
    signer = _signer(flow, track, model, "gender_presentation=feminine\nclothing_colour=green")
    flow.group(
        "3. Frames",
        "The new frames come with the source's landmarks, so nothing is tracked twice.",
    )
    sign = flow.add("SignSegment", track=signer["track"])
    flow.row()
    flow.group("4. Drawing", "From here on, this is the ink workflow.")
    arrows = flow.add("SplineArrows", drawing=flow.add("SignInk", sign=sign, view="auto"))
    flow.column()
    page = flow.add("SignLayout", drawing=arrows)
    flow.add("SignSave", illustration=page)
    flow.column()
    flow.add("SignReview", illustration=page)
    return flow


def build() -> Iterator[Workflow]:
    yield from (video(), grid(), illustration())
