"""Training in bfloat16, where the processor has it. Emulated, it is far slower than float32."""

import torch

from ...penet.training.runtime import fast_bfloat16

FLOAT = torch.bfloat16 if fast_bfloat16(torch.device("cpu")) else torch.float32


def mixed() -> torch.autocast:
    return torch.autocast("cpu", enabled=torch.bfloat16 == FLOAT)
