"""Masked SSIM, PSNR and FID of each part on prepared footage that was not trained on (Table I).

    python benchmarks/penet_images.py FOLDER [--checkpoint FILE] [--frames N] [--no-fid]

z is the posterior's mean for another frame of the same clip.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from kornia.metrics import ssim
from safetensors.torch import load_file
from signsketch.penet.checkpoint import STARTER, load_checkpoint
from signsketch.penet.config import PARTS
from signsketch.penet.generate import as_tensor, choose_identity, render
from signsketch.penet.reference import reference_pair
from signsketch.penet.training.dataset import read_footage
from signsketch.penet.training.signers import LIST_NAME, read_entries
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.models import inception_v3

INCEPTION = "timm/inception_v3.tv_in1k"


def frechet(a: Tensor, b: Tensor) -> float:
    """The Fréchet distance between Gaussians fitted to two sets of rows."""
    x, y = ((rows - rows.mean(dim=0)).double() / (len(rows) - 1) ** 0.5 for rows in (a, b))
    spread = x.square().sum() + y.square().sum() - 2 * torch.linalg.svdvals(x @ y.T).sum()
    return float((a.mean(dim=0) - b.mean(dim=0)).square().sum() + spread)


def load_inception() -> nn.Module | None:
    try:
        weights = load_file(hf_hub_download(INCEPTION, "model.safetensors"))
    except OSError:
        return None
    network = inception_v3(init_weights=False, aux_logits=False)
    network.load_state_dict({name: weights[name] for name in network.state_dict()})
    network.fc = nn.Identity()
    return network.eval()


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--checkpoint", type=Path, default=STARTER)
    parser.add_argument("--frames", type=int, default=2, help="scored in each clip")
    parser.add_argument("--no-fid", action="store_true")
    arguments = parser.parse_args()
    model = load_checkpoint(arguments.checkpoint).model
    inception = None if arguments.no_fid else load_inception()
    scores: dict[tuple[str, str], list] = defaultdict(list)
    for entry in read_entries(arguments.folder / LIST_NAME, arguments.folder.joinpath):
        footage = read_footage(entry.path)
        poses, size = footage.poses(), model.config.reference_size
        pair = reference_pair(footage.images[-1], footage.parts[-1] > 0, poses[-1], size)
        identity = choose_identity(model, 0, entry.choices, pair)
        frames = render(model, poses[:-1][: arguments.frames], identity, "grey")
        for frame, image, labels in zip(frames, footage.images, footage.parts, strict=False):
            both = as_tensor([frame.image, image], torch.device("cpu")).contiguous()
            for label, part in enumerate(PARTS, 1):
                mask = torch.from_numpy(labels == label)
                if not mask.any():
                    continue
                made, true = (both * mask).split(1)
                likeness, error = ssim(made, true, 11)[0], (made - true)[0].square()
                for where, region in (("frame", ...), ("part", (..., mask))):
                    scores[part, f"SSIM over the {where}"].append(likeness[region].mean())
                    scores[part, f"PSNR over the {where}"].append(
                        -10 * error[region].mean().log10()
                    )
                drawn = torch.from_numpy(frame.masks[label - 1] > 0.5)
                scores[part, "mask IoU"].append((drawn & mask).sum() / (drawn | mask).sum())
                if inception:
                    large = F.interpolate(both * mask, 299, mode="bilinear")
                    scores[part, "FID"].append(inception(2 * large - 1))
    for (part, name), values in scores.items():
        stack = torch.stack(values)
        value = frechet(*stack.unbind(dim=1)) if name == "FID" else np.mean(stack.numpy())
        print(f"{part:6} {name:20} {value:8.3f}   ({len(values)} frames)")
    if not inception:
        print("FID: unavailable")


if __name__ == "__main__":
    main()
