"""python -m signsketch.tools.handnet FOLDER

Renders the hands into FOLDER, trains, and writes the weights. Run it again to go on after a stop.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from ...signing.hand.network import WEIGHTS
from .features import read_features, write_features
from .hands import neat_shapes, plain_shapes
from .inventory import inventory
from .model import Network
from .store import write_signer
from .training import scores, train

_TEST_EVERY = 50  # such signers are kept out of training


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--signers", type=int, default=1000)
    parser.add_argument("--views", type=int, default=2)
    parser.add_argument("--steps", type=int, default=9000)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    options = parser.parse_args(arguments)
    options.folder.mkdir(parents=True, exist_ok=True)
    learnt, tested = [], []
    for seed in tqdm(range(options.signers), unit="signer", disable=None):
        signer = write_signer(options.folder, seed)
        if seed % _TEST_EVERY:
            learnt += [write_features(signer, view) for view in range(options.views)]
        else:
            tested.append(write_features(signer, 0))
    torch.manual_seed(0)
    shapes = plain_shapes()
    network = Network(len(shapes))
    train(network, read_features(learnt), options.steps, options.folder / "checkpoint.pt")
    weights = np.array([weight for _, weight in inventory()])
    named = {"plain": shapes, "neat": neat_shapes(), "usual": weights / weights.sum()}
    arrays = network.arrays() | named
    np.savez_compressed(options.output, allow_pickle=False, **arrays)
    print(scores(network, read_features(tested)))


if __name__ == "__main__":
    main()
