"""Libraries that only some features need."""

from importlib import import_module
from types import ModuleType

from .errors import SignSketchError


def optional(module: str, package: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise SignSketchError(
            f"{purpose} needs the package {package}: run `pip install {package}` with the Python "
            f"that runs SignSketch ({error})"
        ) from error
