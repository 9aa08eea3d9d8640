"""Write workflows/ and subgraphs/: `python -m signsketch.tools.workflows [MODULE...]`."""

import json
import pkgutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from ..host import PACK, import_comfy


def built_files(modules: Sequence[str] = ()) -> Iterator[tuple[Path, str]]:
    """Each file's path and text. ComfyUI must be loaded."""
    found = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    for name in modules or [name for name in found if not name.startswith("_")]:
        for flow in getattr(import_module(f".{name}", __package__), "build", tuple)():
            text = json.dumps(flow.to_json(), indent=1, ensure_ascii=False)
            yield PACK / flow.folder / f"{flow.name}.json", text + "\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as base:
        import_comfy(Path(base))
        for path, text in built_files(sys.argv[1:]):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, "utf-8")
            print(path.relative_to(PACK))


if __name__ == "__main__":
    main()
