"""Hand overlap for any folder of illustrations of synthetic clips, by segmenting their hands."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from tqdm import tqdm

from ...drawing.illustrate import choose_sign
from ...drawing.page.record import RECORD_VERSION
from ...signing.errors import SignSketchError
from ...signing.keyframe import CANVAS, Crop
from ...signing.tracker import track_clip
from ...signing.video import FileClip
from ..synth.clip import SyntheticClip
from .overlap import Overlap, iou, signing_sides, true_hands
from .pictures import list_pictures, read_picture, split_name, without_arrows

Box = tuple[float, float, float, float]
# From a canvas picture and a loose box round each hand to the hands' masks.
Segmenter = Callable[[np.ndarray, Sequence[Box]], list[np.ndarray]]
_SLACK = 0.08  # of a hand's longer side, added round its box


class SamSegmenter:
    """SAM, told only roughly where a hand is. It is given no shape to favour."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._blank: Any = None

    def __call__(self, image: np.ndarray, boxes: Sequence[Box]) -> list[np.ndarray]:
        import torch

        model, side = self._model, self._model.config.vision_config.image_size
        with torch.inference_mode():
            blank = image.min() == 255
            embedding = self._blank if blank else None
            if embedding is None:
                pixels = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA) / 255
                pixels = (pixels - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
                batch = torch.tensor(pixels, dtype=model.dtype).permute(2, 0, 1)[None]
                embedding = model.get_image_embeddings(batch)
            if blank:
                self._blank = embedding
            output = model(
                image_embeddings=embedding,
                input_boxes=torch.tensor([boxes], dtype=model.dtype) * side / CANVAS,
                multimask_output=False,
            )
        logits = output.pred_masks[0, :, 0].float().numpy()
        return [cv2.resize(logit, (CANVAS, CANVAS)) > 0 for logit in logits]


def score_folder(folder: Path, clips: Path, segment: Segmenter) -> dict[str, list[Overlap]]:
    """The illustrations' overlaps, and those of blank paper: what the boxes alone give away."""
    paths = list_pictures(folder)
    sources = [clips / f"{split_name(path)[0]}.json" for path in paths]
    for path, source in zip(paths, sources, strict=True):
        if not source.is_file():
            raise SignSketchError(
                f"{path.name} has no clip: {source} is missing. Name each picture after its "
                "synthetic clip, as NAME, NAME_start or NAME_end."
            )
    scores: dict[str, list[Overlap]] = {"Illustrations": [], "Blank paper": []}
    records: dict[Path, dict[str, Any]] = {}
    for path, source in zip(tqdm(paths, unit="picture", disable=None), sources, strict=True):
        clip = SyntheticClip.load(source)
        if source not in records:
            records[source] = _record(folder / source.name, source.with_suffix(".mp4"))
        record = _read_record(path.with_suffix(".json")) or records[source]
        crop = Crop(*(record["crop"][name] for name in ("x", "y", "side")))
        for pose, image in _poses(path, record):
            true = true_hands(clip, record[f"{pose}_frame"], crop)
            sides = [side for side in signing_sides(clip) if true[side].any()]
            if not sides:
                continue
            boxes = [_box(true[side]) for side in sides]
            for overlaps, shown in zip(
                scores.values(), (without_arrows(image), np.full_like(image, 255)), strict=True
            ):
                found = zip(sides, segment(shown, boxes), strict=True)
                overlaps += [(side, iou(mask, true[side])) for side, mask in found]
    return scores


def _read_record(path: Path) -> dict[str, Any] | None:
    if not path.is_file():
        return None
    try:
        record = json.loads(path.read_bytes())
    except ValueError as error:
        raise SignSketchError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(record, dict) or record.get("format") != "signsketch-record":
        return None
    if record["version"] > RECORD_VERSION:
        raise SignSketchError(f"{path} was written by a newer SignSketch.")
    return record


def _record(path: Path, video: Path) -> dict[str, Any]:
    """The saved frames and crop, or else those that the pack chooses for the clip."""
    if record := _read_record(path):
        return record
    clip = FileClip(video)
    sign = choose_sign(clip, track_clip(clip))
    return {"start_frame": sign.stroke.start, "end_frame": sign.stroke.end, "crop": vars(sign.crop)}


def _poses(path: Path, record: dict[str, Any]) -> Iterator[tuple[str, np.ndarray]]:
    """Each pose that the picture shows in bold, cut to the canvas."""
    image, pose = read_picture(path), split_name(path)[1]
    height, width = image.shape[:2]
    if pose or "layout" not in record:
        if width != height:
            raise SignSketchError(
                f"{path.name} is {width}x{height}. A picture of one pose is the sign's square "
                "crop; a whole page needs its JSON record beside it."
            )
        yield pose or "end", Crop(0, 0, width).cut(image)
        return
    if record.get("view", "front") != "front":
        raise SignSketchError(
            f"{path.name} shows a turned figure, whose hands are not where the clip has them. "
            "Draw it with --view front."
        )
    layout, mirrored = record["layout"], record["mirror"]
    scale, origins = width / layout["size"][0], layout["origins"]
    shown = {"start": origins[0]} if layout["arrangement"] == "side by side" else {}
    paper = np.pad(image, ((1, 1), (1, 1), (0, 0)), constant_values=255)
    for pose, (x, y) in (shown | {"end": origins[-1]}).items():
        left = (x - CANVAS * mirrored) * scale
        panel = Crop(left + 1, y * scale + 1, CANVAS * scale).cut(paper)
        yield pose, np.ascontiguousarray(panel[:, ::-1]) if mirrored else panel


def _box(mask: np.ndarray) -> Box:
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    slack = _SLACK * max(width, height)
    return x - slack, y - slack, x + width + slack, y + height + slack
