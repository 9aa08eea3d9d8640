"""The same as `signsketch setup`, for a clone in custom_nodes. ComfyUI-Manager runs this."""

import importlib
import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    # The folder may have any name, so load it as a package by its path, as ComfyUI does.
    spec = importlib.util.spec_from_file_location(
        "signsketch", Path(__file__).with_name("__init__.py")
    )
    assert spec is not None
    sys.modules["signsketch"] = importlib.util.module_from_spec(spec)
    sys.exit(importlib.import_module("signsketch.cli.main").main(["setup", *sys.argv[1:]]))
