import ast
import subprocess
import tomllib
from fnmatch import fnmatch
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
MAY_IMPORT = {
    "signing": set(),
    "attention": set(),
    "diffusion": {"attention", "signing"},
    "drawing": {"signing"},
    "penet": {"signing"},
    "batch": {"drawing", "signing"},
    "cli": {"batch", "drawing", "penet", "signing"},
    "nodes": {"attention", "batch", "diffusion", "drawing", "penet", "signing"},
}
COMFYUI = {"comfy", "comfy_api", "comfy_extras", "folder_paths", "latent_preview", "server"}


def package_of(path):
    return ".".join(("signsketch", *path.relative_to(ROOT).parts[:-1]))


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_run_one_way_and_are_relative(package):
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level:
                name = resolve_name("." * node.level + (node.module or ""), package_of(path))
                assert name.split(".")[1] in {package, *MAY_IMPORT[package]}, (path, name)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                name = getattr(node, "module", None) or node.names[0].name
                banned = {"signsketch", *(() if package == "nodes" else COMFYUI)}
                assert name.split(".")[0] not in banned, (path, name)


def test_the_wheel_lists_every_package_and_data_file():
    settings = PROJECT["tool"]["setuptools"]
    listing = subprocess.check_output(["git", "ls-files", *MAY_IMPORT], cwd=ROOT, text=True)
    files = [ROOT / name for name in listing.splitlines()]
    packages = {package_of(path) for path in files if path.suffix == ".py"}
    assert set(settings["packages"]) == {"signsketch", *packages}
    patterns = [
        "/".join((*package.split(".")[1:], pattern))
        for package, own in settings["package-data"].items()
        for pattern in own
    ]
    for name in listing.splitlines():
        assert name.endswith(".py") or any(fnmatch(name, pattern) for pattern in patterns), name


def test_requirements_txt_covers_the_package_and_pins_nothing_of_comfyui():
    lines = [
        line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] != "#"
    ]
    assert set(PROJECT["project"]["dependencies"]) <= set(lines)
    assert [line for line in lines if "==" in line or "<" in line] == ["mediapipe==0.10.32"]
    assert not any("opencv" in line for line in lines)
