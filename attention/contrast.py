"""Attention whose weights are pushed away from their mean after the softmax."""

import torch
from torch import Tensor

# Bytes of attention weights held at once. A CPU is fastest while they fit its cache; a GPU
# prefers few large calls. The softmax needs as much again.
CPU_CHUNK = 2**20
GPU_CHUNK = 2**25


def contrast_attention(q: Tensor, k: Tensor, v: Tensor, heads: int, contrast: float) -> Tensor:
    """clamp(contrast * (A - 1/N) + 1/N, 0, 1) @ v for A = softmax(q k^T / sqrt(dim)) and N keys.

    `q` is (rows, queries, heads * dim), `k` and `v` are (rows, N, heads * dim). The clamp rules
    out a fused kernel, so the weights are built a chunk of queries at a time, in float32.
    """
    queries, keys, values = (_by_head(part, heads) for part in (q, k, v))
    count, dim = keys.shape[1:]
    queries = queries * dim**-0.5
    # clamp(c A - s, 0, 1) = c clamp(A, s / c, (1 + s) / c) - s: one pass over A instead of three.
    shift = (contrast - 1) / count
    low, high = shift / contrast, (1 + shift) / contrast
    chunk = max(1, (CPU_CHUNK if q.device.type == "cpu" else GPU_CHUNK) // (4 * count))

    out = torch.empty_like(queries)
    for head in range(len(queries)):
        for first in range(0, queries.shape[1], chunk):
            part = slice(first, first + chunk)
            weights = (queries[head, part] @ keys[head].T).softmax(-1)
            out[head, part] = weights.clamp_(low, high) @ values[head]
    out = contrast * out - shift * values.sum(1, keepdim=True)
    return out.unflatten(0, (-1, heads)).transpose(1, 2).flatten(2).to(q.dtype)


def _by_head(tokens: Tensor, heads: int) -> Tensor:
    """(rows, tokens, heads * dim) to (rows * heads, tokens, dim) in float32."""
    return tokens.float().unflatten(2, (heads, -1)).transpose(1, 2).flatten(0, 1).contiguous()
