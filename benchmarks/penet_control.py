"""Do attributes and seeds change the appearance, and only that? Does one identity hold?

    python benchmarks/penet_control.py FOLDER [--checkpoint FILE] [--clip VIDEO] [--sheet OUT.png]

FOLDER is prepared footage. A linear probe on ResNet-18 learns each attribute from its true frames
and then reads generated ones. The probe is no part of the product or of its training.
"""

import argparse
from itertools import combinations
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from signsketch.penet.checkpoint import STARTER, load_checkpoint
from signsketch.penet.generate import Rendered, as_tensor, choose_identity, render
from signsketch.penet.model import PENet
from signsketch.penet.performance import perform
from signsketch.penet.pose import Pose
from signsketch.penet.training.dataset import read_footage
from signsketch.penet.training.pretrained import Features, load_features
from signsketch.penet.training.signers import LIST_NAME, read_entries
from signsketch.signing.keyframe import Crop
from signsketch.signing.tracker import track_clip
from signsketch.signing.video import FileClip

SAMPLE = Path(__file__).parents[1] / "samples" / "arc.mp4"


def one(model: PENet, pose: Pose, seed: int, choices: dict[str, str]) -> Rendered:
    return next(render(model, [pose], choose_identity(model, seed, choices), "grey"))


def describe(network: Features, image: np.ndarray, pose: Pose) -> np.ndarray:
    """Features of the head and chest."""
    crop = Crop.around(pose.face.mean(axis=0) + np.array([0, 0.2 * pose.unit]), 1.5 * pose.unit)
    layers = network(as_tensor([crop.cut(image, 128)], torch.device("cpu")), 4)
    return torch.cat([layer.mean(dim=(2, 3))[0] for layer in layers]).numpy()


def probe(known: np.ndarray, labels: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Ridge regression to one-hot labels."""
    mean, spread = known.mean(axis=0), known.std(axis=0) + 1e-3
    x, targets = (known - mean) / spread, np.eye(labels.max() + 1)[labels]
    weights = np.linalg.solve(x.T @ x + 300 * np.eye(x.shape[1]), x.T @ targets)
    return ((asked - mean) / spread @ weights + targets.mean(axis=0)).argmax(axis=1)


def overlap(a: Rendered, b: Rendered) -> float:
    first, second = a.masks[1] > 0.5, b.masks[1] > 0.5
    return float((first & second).sum() / (first | second).sum())


def colours(frame: Rendered) -> np.ndarray:
    """(3 parts, 3): each part's median colour."""
    return np.array([np.median(frame.image[mask > 0.5], axis=0) for mask in frame.masks])


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--checkpoint", type=Path, default=STARTER)
    parser.add_argument("--clip", type=Path, default=SAMPLE)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--sheet", type=Path, help="write one row an attribute, and one of seeds")
    arguments = parser.parse_args()
    model, network = load_checkpoint(arguments.checkpoint).model, load_features("resnet18")
    source = perform(track_clip(FileClip(arguments.clip)))
    poses = [p for p, up in zip(source.poses, source.signing, strict=True) if up.any()]
    pose, seeds = poses[len(poses) // 2], range(arguments.seeds)

    known, labels = [], []
    for entry in read_entries(arguments.folder / LIST_NAME, arguments.folder.joinpath):
        footage = read_footage(entry.path)
        known.append(describe(network, footage.images[0], footage.poses()[0]))
        labels.append(model.attributes.indices(entry.choices))
    features, truth, split = np.array(known), np.array(labels), len(known) * 4 // 5
    rows = []
    print("attribute: read as asked (on true frames; by chance); others unchanged; hand-mask IoU")
    for column, (name, values) in enumerate(model.attributes.values.items()):
        made = [[one(model, pose, seed, {name: value}) for value in values] for seed in seeds]
        rows.append(made[0])
        asked = np.array([describe(network, f.image, pose) for row in made for f in row])
        read = np.array([probe(features, c, asked).reshape(len(made), -1) for c in truth.T])
        others = np.delete(read, column, axis=0)
        control = probe(features[:split], truth[:split, column], features[split:])
        print(
            f"  {name}: {np.mean(read[column] == np.arange(len(values))):.0%} "
            f"({np.mean(control == truth[split:, column]):.0%}; {1 / len(values):.0%}); "
            f"{np.mean(others[..., 1:] == others[..., :-1]):.0%}; "
            f"{np.mean([overlap(*pair) for row in made for pair in combinations(row, 2)]):.3f}"
        )

    fixed = model.attributes.choose({}, 0)
    for title, choices in (("attributes drawn too", {}), ("attributes fixed", fixed)):
        rows.append([one(model, pose, seed, choices) for seed in seeds])
        changed = [
            (np.abs(a.image.astype(int) - b.image).max(axis=2) > 20)[a.masks.sum(0) > 0.5].mean()
            for a, b in combinations(rows[-1], 2)
        ]
        print(f"two seeds, {title}: {np.mean(changed):.0%} of the signer differs by over 20 of 255")
    clips = [render(model, poses[:25], choose_identity(model, seed, {})) for seed in seeds[:4]]
    medians = np.array([[colours(frame) for frame in clip] for clip in clips])
    steps = np.abs(np.diff(medians, axis=1)).mean(axis=(0, 1, 3))
    print("median colour, frame to frame (head, hands, torso), of 255:", steps.round(2))
    if arguments.sheet:
        sheet = Image.new("RGB", (256 * 8, 256 * len(rows)), "grey")
        for number, row in enumerate(rows):
            sheet.paste(Image.fromarray(np.hstack([f.image for f in row])), (0, 256 * number))
        sheet.save(arguments.sheet)


if __name__ == "__main__":
    main()
