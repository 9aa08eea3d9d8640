"""SignSketch: sign-language video to dictionary illustration, as a ComfyUI node pack."""

from typing import Any

WEB_DIRECTORY = "./web"


async def comfy_entrypoint() -> Any:
    # Imported here so that the command line works where ComfyUI and torch are absent.
    from .nodes import SignSketchExtension

    return SignSketchExtension()
