"""A whole list, and the exchange of landmarks."""

from collections.abc import Iterator

from .builder import Workflow, sample


def batch() -> Workflow:
    flow = Workflow("batch")
    flow.group(
        "1. List",
        "**Press Run** to draw the samples. For your own signs, put a folder of clips in ComfyUI's "
        "`input` folder and name it here, or name a CSV list with the columns `id`, `video` and "
        "`gloss`.",
    )
    signs = flow.add("SignList", _size=(380, 240), source=f"{sample('samples')}/list.csv")
    style = flow.add("SignStyle")
    flow.group(
        "2. Drawings",
        "You can cancel at any time: the next run skips what is finished. Open `review.html` in "
        "the output folder to check each sign. **To correct one,** edit its row in `summary.csv`, "
        "save that in `input`, and name it as the list.",
    )
    drawn = flow.add("SignBatch", _size=(480, 820), signs=signs, style=style)
    flow.group(
        "3. Print",
        "The PDFs are saved beside the drawings. Print flash cards on both sides, "
        "turned on the long edge.",
    )
    flow.add("SignPrint", "Print Sheets", (340, 260), batch=drawn, per_page=12)
    flow.add("SignPrint", "Print Flash Cards", (340, 260), batch=drawn, kind="flash cards")
    return flow


def poses() -> Workflow:
    flow = Workflow("poses")
    flow.group("1. Clip", "**Press Run** to track the sample, then upload a clip of your own.")
    track = flow.add("SignTrack", video=flow.add("LoadVideo", file=sample("line.mp4")))
    flow.group(
        "2. Files for other tools",
        "Saved in `output/signsketch`. A `.pose` file needs the package `pose-format`, and an ELAN "
        "file `pympi-ling`. Install them in ComfyUI's Python, then select these nodes and press "
        "Ctrl+B to switch them on.",
    )
    flow.add("SignSavePose", _size=(360, 220), _bypassed=True, track=track)
    flow.add("SignSaveElan", _size=(360, 190), _bypassed=True, track=track)
    flow.group(
        "3. Keypoints for other packs",
        "OpenPose keypoints, for ControlNet. **Track from Keypoints** goes the other way.",
    )
    keypoints = flow.add("SignToKeypoints", track=track)
    skeleton = flow.add("SDPoseDrawKeypoints", keypoints=keypoints)
    flow.column()
    video = flow.add("CreateVideo", images=skeleton, fps=keypoints["frame_rate"])
    flow.add("SaveVideo", video=video, filename_prefix="signsketch/skeleton")
    return flow


def build() -> Iterator[Workflow]:
    yield batch()
    yield poses()
