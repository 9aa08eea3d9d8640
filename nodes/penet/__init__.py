"""PENet's nodes: the same signing, performed by a different signer."""

from .generate import PENetGenerate, PENetSkeleton
from .loader import PENetLoader
from .train import PENetTrain

NODES = [PENetLoader, PENetGenerate, PENetSkeleton, PENetTrain]
