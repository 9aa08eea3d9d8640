"""Where training runs: on one device, or through `accelerate` on several."""

import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor

from ...signing.errors import SignSketchError
from ..device import default_device

_WORKERS = 6


def fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)
    return device.type == "cpu" and bool(native())


class Runtime:
    """One process on one device. It keeps no global state, so it can run inside ComfyUI."""

    rank, processes = 0, 1
    workers = 0  # processes that draw batches ahead

    def __init__(self, device: torch.device, precision: str = "auto") -> None:
        self.device = device
        self.mixed = precision == "bf16" or (precision == "auto" and fast_bfloat16(device))

    def autocast(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.mixed)

    def average(self, tensors: Sequence[Tensor]) -> None:
        """Replace each tensor by its mean over the processes."""

    def anyone(self, flag: bool) -> bool:
        """Whether the flag is set in any process. All wait here for each other."""
        return flag


class Accelerated(Runtime):
    def __init__(self, precision: str = "auto") -> None:
        from accelerate import Accelerator

        super().__init__(default_device(), precision)
        self._accelerator = Accelerator(
            mixed_precision="bf16" if self.mixed else "no", cpu=self.device.type == "cpu"
        )
        self.device = self._accelerator.device
        self.rank = self._accelerator.process_index
        self.processes = self._accelerator.num_processes

    def autocast(self) -> AbstractContextManager[Any]:
        return self._accelerator.autocast()

    def average(self, tensors: Sequence[Tensor]) -> None:
        # One exchange a step; wrapping the networks in DDP would not suit their several passes.
        if self.processes > 1:
            flat = self._accelerator.reduce(torch.cat([t.flatten() for t in tensors]), "mean")
            for tensor, mean in zip(tensors, flat.split([t.numel() for t in tensors]), strict=True):
                tensor.copy_(mean.view(tensor.shape))

    def anyone(self, flag: bool) -> bool:
        share = torch.tensor([float(flag)], device=self.device)
        self.average([share])
        return bool(share > 0)


def command_runtime(precision: str) -> Runtime:
    if find_spec("accelerate"):
        runtime: Runtime = Accelerated(precision)
    elif int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise SignSketchError("Training in several processes needs `pip install accelerate`.")
    else:
        runtime = Runtime(default_device(), precision)
    if runtime.device.type == "cuda" and sys.platform == "linux":  # workers are forked
        cores = len(os.sched_getaffinity(0)) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        runtime.workers = max(0, min(_WORKERS, cores - 1))
    return runtime
