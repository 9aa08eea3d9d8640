"""ComfyUI's folders. A workflow may come from a stranger, so no name in it leads out of them."""

from collections.abc import Collection
from pathlib import Path, PureWindowsPath

import folder_paths

from ...signing.errors import SignSketchError


def input_folder() -> Path:
    return Path(folder_paths.get_input_directory()).resolve()


def output_folder() -> Path:
    return Path(folder_paths.get_output_directory()).resolve()


def temp_folder() -> Path:
    return Path(folder_paths.get_temp_directory()).resolve()


def input_path(name: str) -> Path:
    """An existing file or folder inside the input folder."""
    path = confine(input_folder(), name, "input")
    if not path.exists():
        raise SignSketchError(f"{name}: not found in ComfyUI's input folder.")
    return path


def output_path(name: str) -> Path:
    """A place inside the output folder. Nothing is created."""
    return confine(output_folder(), name, "output")


def confine(folder: Path, name: str, label: str) -> Path:
    """`name` below a resolved folder, with links followed. Either slash separates folders."""
    # Refused before resolving, since on Windows resolving a network path would contact its host.
    if "\0" not in name and not PureWindowsPath(name).anchor:
        path = (folder / name.replace("\\", "/")).resolve()
        if path.is_relative_to(folder):
            return path
    raise SignSketchError(f"{name!r} lies outside ComfyUI's {label} folder. Name a path inside it.")


def input_files(suffixes: Collection[str]) -> list[str]:
    """The choices for a combo: files below the input folder that end in, say, ".csv"."""
    folder = input_folder()
    found = (path for path in folder.rglob("*") if path.suffix.lower() in suffixes)
    return sorted(path.relative_to(folder).as_posix() for path in found if path.is_file())


def file_stamp(path: Path) -> tuple[int, int, int]:
    """For `fingerprint_inputs`: changes when a file is replaced under the same name."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def numbered_output(prefix: str, width: int = 0, height: int = 0) -> Path:
    """An unused `<prefix>_00001_` in the output folder, as Save Image names its files.

    Append the suffix to the name; `with_suffix` would cut a prefix that holds a dot.
    """
    prefix = prefix.replace("\\", "/")
    if output_path(prefix) == output_folder():
        raise SignSketchError("The file name prefix is empty. Give one, such as signs/hello.")
    folder, name, counter, _, _ = folder_paths.get_save_image_path(
        prefix, str(output_folder()), width, height
    )
    return Path(folder) / f"{name}_{counter:05}_"


def file_reference(path: Path) -> dict[str, str]:
    """How the editor and the /view route name a file in the output or temp folder."""
    kind = "temp" if path.is_relative_to(temp_folder()) else "output"
    folder = temp_folder() if kind == "temp" else output_folder()
    subfolder = "/".join(path.relative_to(folder).parts[:-1])
    return {"filename": path.name, "subfolder": subfolder, "type": kind}


def model_folder(name: str) -> Path:
    """Register models/<name>, so that `folder_paths.get_filename_list(name)` lists it."""
    folder = Path(folder_paths.models_dir) / name
    folder_paths.add_model_folder_path(name, str(folder))
    return folder
