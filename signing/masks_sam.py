"""Segment Anything (Kirillov et al., 2023) as a second opinion on the refined masks."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np

from .errors import SignSketchError

MODEL = "facebook/sam-vit-base"
_MEAN, _DEVIATION = (123.675, 116.28, 103.53), (58.395, 57.12, 57.375)
_AGREEMENT = 0.5  # below this overlap with the expected mask, SAM has found something else


@cache
def load_sam(name: str = MODEL) -> Any:
    """From the Hugging Face cache, with no connection, or else downloaded into it."""
    try:
        from transformers import SamModel
    except ImportError as error:
        raise SignSketchError(
            "The mask method 'sam' needs torch and transformers. Install them, or choose 'refined'."
        ) from error
    try:
        return SamModel.from_pretrained(name, local_files_only=True).eval()
    except OSError:
        try:
            return SamModel.from_pretrained(name).eval()
        except OSError as error:
            raise SignSketchError(
                f"{name} is not in the Hugging Face cache and could not be downloaded. Connect to "
                "the network, or choose the mask method 'refined'."
            ) from error


def segment(image: np.ndarray, expected: Sequence[np.ndarray], model: Any) -> list[np.ndarray]:
    """For each expected mask, SAM's nearest candidate, or the mask itself if none resembles it.

    Each is prompted with a box and one inner point: more points make a hand swallow the face.
    """
    import torch

    side = model.config.vision_config.image_size
    pixels = (cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA) - _MEAN) / _DEVIATION

    def tensor(values: Any) -> torch.Tensor:
        return torch.tensor(values, dtype=model.dtype, device=model.device)

    results = list(expected)
    with torch.inference_mode():
        embedding = model.get_image_embeddings(tensor(pixels).permute(2, 0, 1)[None])
        for index, mask in enumerate(expected):
            if not mask.any():
                continue
            x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
            inner = cv2.minMaxLoc(cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3))[3]
            output = model(
                image_embeddings=embedding,
                input_points=tensor([[[inner]]]) * side / len(image),
                input_boxes=tensor([[(x, y, x + width, y + height)]]) * side / len(image),
            )
            logits = output.pred_masks[0, 0].float().cpu().numpy()
            candidates = [cv2.resize(logit, mask.shape[::-1]) > 0 for logit in logits]
            overlaps = [(found & mask).sum() / (found | mask).sum() for found in candidates]
            if max(overlaps) >= _AGREEMENT:
                results[index] = candidates[int(np.argmax(overlaps))]
    return results
