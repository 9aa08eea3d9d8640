"""python -m signsketch.tools.handparts FOLDER

Renders the hands into FOLDER, trains, and writes the weights. Run it again to go on after a stop.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from ...signing.hand.parts import WEIGHTS
from ..handnet.store import TEST_EVERY, varied_signers, write_signer
from .features import read_features, write_features
from .model import Network
from .training import scores, train


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--signers", type=int, default=600)
    parser.add_argument("--steps", type=int, default=12000)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    options = parser.parse_args(arguments)
    options.folder.mkdir(parents=True, exist_ok=True)
    learnt, tested = list[Path](), list[Path]()
    for seed in tqdm(varied_signers(options.signers), unit="signer", disable=None):
        path = write_features(write_signer(options.folder, seed))
        (learnt if seed % TEST_EVERY else tested).append(path)
    torch.manual_seed(0)
    network = Network()
    train(network, learnt, options.steps, options.folder / "parts.pt")
    np.savez_compressed(options.output, allow_pickle=False, **network.arrays())
    print(scores(network, read_features(tested)))


if __name__ == "__main__":
    main()
