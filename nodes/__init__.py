"""The ComfyUI nodes. Each package lists its own in `NODES`."""

from importlib import import_module

from comfy_api.latest import ComfyExtension, io

from .host.samples import offer_samples

PACKAGES = [
    "ink",
    "illusign",
    "batch",
    "penet",
]


class SignSketchExtension(ComfyExtension):
    async def on_load(self) -> None:
        offer_samples()

    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        return [node for name in PACKAGES for node in import_module(f".{name}", __name__).NODES]
