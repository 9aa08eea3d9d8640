"""Where a UNet's decoder has self-attention, read from its configuration."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..attention.features import Layer
from ..signing.errors import SignSketchError

AUTO = "auto"


@dataclass(frozen=True)
class Decoder:
    levels: tuple[range, ...]  # the output blocks of each resolution, coarsest first
    layers: tuple[Layer, ...]  # every self-attention layer

    @classmethod
    def from_config(cls, config: Mapping[str, Any], name: str) -> "Decoder":
        """Read a latent-diffusion UNet configuration; `name` is the model's, for the error."""
        levels: list[range] = []
        layers: list[Layer] = []
        if "transformer_depth_output" in config and not config.get("use_temporal_attention"):
            # The configuration lists levels and blocks from fine to coarse.
            depths = config["transformer_depth_output"][::-1]
            counts = config["num_res_blocks"][::-1]
            disabled = (config.get("disable_self_attentions") or [False] * len(counts))[::-1]
            for count, cross_only in zip(counts, disabled, strict=True):
                first = levels[-1].stop if levels else 0
                levels.append(range(first, first + count + 1))
                if not cross_only:
                    layers += [Layer(b, d) for b in levels[-1] for d in range(depths[b])]
        if not layers:
            raise SignSketchError(
                f"The model ({name}) is not an image UNet with self-attention in its decoder. "
                "Load an SD1.x, SD2 or SDXL checkpoint."
            )
        return cls(tuple(levels), tuple(layers))

    def select(self, blocks: str = AUTO) -> tuple[Layer, ...]:
        """The layers of output blocks such as "9, 10, 11" or "6-11".

        "auto" takes the highest resolution that has self-attention.
        """
        if blocks.strip().lower() in (AUTO, ""):
            wanted = set(next(level for level in self.levels if self.layers[-1].block in level))
        else:
            wanted = self._parse(blocks)
        return tuple(layer for layer in self.layers if layer.block in wanted)

    def _parse(self, blocks: str) -> set[int]:
        offered = sorted({layer.block for layer in self.layers})
        wanted: set[int] = set()
        for item in re.findall(r"[^,\s]+", re.sub(r"\s*-\s*", "-", blocks)) or [blocks]:
            match = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", item)
            named = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
            if not named or not set(named) <= set(offered):
                raise SignSketchError(
                    f"layers: {item!r} does not name output blocks with self-attention. This model "
                    f"has {', '.join(map(str, offered))}; give numbers, ranges or {AUTO!r}."
                )
            wanted.update(named)
        return wanted
