"""python -m signsketch.tools.handnet FOLDER

Renders the hands into FOLDER, trains, and writes the weights. Run it again to go on after a stop.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from ...signing.hand.trunk import WEIGHTS
from .features import read_features, write_features
from .hands import neat_shapes, plain_shapes
from .inventory import inventory
from .model import Network
from .store import TEST_EVERY, varied_signers, write_signer
from .training import scores, train


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--signers", type=int, default=1000)
    parser.add_argument("--views", type=int, default=2)
    parser.add_argument("--steps", type=int, default=9000)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    options = parser.parse_args(arguments)
    options.folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    shapes = plain_shapes()
    network = Network(len(shapes))
    rounds = {
        "plain": (range(options.signers), range(options.views), 1, 1.6e-3),
        "varied": (varied_signers(round(0.6 * options.signers)), [None], 4 / 9, 5e-4),
    }
    tested = []
    for name, (seeds, views, share, rate) in rounds.items():
        learnt = []
        for seed in tqdm(seeds, unit="signer", disable=None):
            signer = write_signer(options.folder, seed)
            if seed % TEST_EVERY:
                learnt += [write_features(signer, view) for view in views]
            else:
                tested.append(write_features(signer, views[0]))
        steps = round(share * options.steps)
        train(network, read_features(learnt), steps, rate, options.folder / f"{name}.pt")
    weights = np.array([weight for _, weight in inventory()])
    named = {"plain": shapes, "neat": neat_shapes(), "usual": weights / weights.sum()}
    arrays = network.arrays() | named
    np.savez_compressed(options.output, allow_pickle=False, **arrays)
    print(scores(network, read_features(tested)))


if __name__ == "__main__":
    main()
