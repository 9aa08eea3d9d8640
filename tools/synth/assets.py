"""The MakeHuman mesh, rig and shape targets that the `anny` package ships.

They are read straight from its data folder. `anny.Anny()` would first parse every target, for
all ages, which takes minutes; an adult signer needs a few dozen, and no torch.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
from scipy import sparse

from ...signing.errors import SignSketchError


@dataclass(frozen=True, eq=False)
class Template:
    vertices: np.ndarray  # (V, 3), with the helper geometry: eyes, teeth, a garment shell, joints
    uv: np.ndarray  # (V, 2)
    groups: dict[str, np.ndarray]  # name -> (F, 3) triangles
    bones: dict[str, int]  # parents come before their children
    parents: tuple[int, ...]  # -1 for the root
    heads: sparse.csr_array  # (B, V): times the vertices, where each bone starts
    tails: sparse.csr_array
    weights: sparse.csr_array  # (V, B) skinning weights

    def weight_of(self, *prefixes: str) -> np.ndarray:
        """How much of each vertex follows the bones whose names start with a prefix."""
        return self.weights @ np.array([name.startswith(prefixes) for name in self.bones], float)


def _data() -> Path:
    spec = find_spec("anny")
    if spec is None or spec.origin is None:
        raise SignSketchError("Synthetic signers need the anny package: pip install anny")
    return Path(spec.origin).parent / "data"


@cache
def template() -> Template:
    vertices, uv, groups = _read_obj(_data() / "mpfb2/3dobjs/base.obj")
    folder = _data() / "mpfb2/rigs/standard"
    rig = json.loads((folder / "rig.default.json").read_bytes())
    names = [name for name, bone in rig.items() if not bone["parent"]]
    for name in names:  # grows while it is read: breadth first
        names += [child for child, bone in rig.items() if bone["parent"] == name]
    bones = {name: index for index, name in enumerate(names)}

    def regressor(end: str) -> sparse.csr_array:
        matrix = sparse.lil_array((len(names), len(vertices)))
        for name, row in bones.items():
            rule = rig[name][end]
            if rule["strategy"] == "CUBE":
                around = np.unique(groups[rule["cube_name"]])
            else:
                around = np.array(rule.get("vertex_indices") or [rule["vertex_index"]])
            matrix[row, around] = 1 / len(around)
        return matrix.tocsr()

    listed = json.loads((folder / "weights.default.json").read_bytes())["weights"]
    rows, columns, values = zip(
        *((vertex, bones[name], w) for name in listed for vertex, w in listed[name]), strict=True
    )
    weights = sparse.csr_array((values, (rows, columns)), shape=(len(vertices), len(names)))
    weights = sparse.diags_array(1 / np.maximum(weights.sum(axis=1), 1e-9)) @ weights
    parents = tuple(bones.get(rig[name]["parent"], -1) for name in names)
    return Template(
        vertices, uv, groups, bones, parents, regressor("head"), regressor("tail"), weights.tocsr()
    )


def _read_obj(path: Path) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    vertices, texture = [], []
    quads: dict[str, list[list[list[str]]]] = {}
    for kind, *values in filter(None, map(str.split, path.read_text("utf-8").splitlines())):
        if kind == "v":
            vertices.append(values)
        elif kind == "vt":
            texture.append(values)
        elif kind == "g":
            group = quads.setdefault(values[0], [])
        elif kind == "f":
            group.append([corner.split("/") for corner in values])
    uv, coordinates, groups = np.zeros((len(vertices), 2)), np.array(texture, float), {}
    for name, faces in quads.items():
        corners = np.array(faces, int) - 1
        uv[corners[..., 0]] = coordinates[corners[..., 1]]
        groups[name] = corners[:, [[0, 1, 2], [0, 2, 3]], 0].reshape(-1, 3)
    return np.array(vertices, float), uv, groups


@cache
def shape_target(name: str) -> np.ndarray:
    """Vertex offsets (V, 3) of a MakeHuman target, such as "nose/nose-hump-incr"."""
    return _read_target(_data() / f"mpfb2/targets/{name}.target.gz")


@cache
def facial_action(name: str) -> np.ndarray:
    """Vertex offsets (V, 3) of a facial action, by its ARKit name, such as "jawOpen"."""
    return _read_target(_data() / f"faceunits01/targets/faceunits/{name}.target")


def _read_target(path: Path) -> np.ndarray:
    with np.lib.npyio.DataSource(None).open(str(path), "rt") as lines:  # plain or gzipped
        rows = [line.split() for line in lines if line[:1].isdigit()]
    table = np.array(rows, np.float32).reshape(-1, 4)  # an average build has no rows
    offsets = np.zeros(template().vertices.shape, np.float32)
    offsets[table[:, 0].astype(int)] = table[:, 1:]
    return offsets


@cache
def region(name: str) -> np.ndarray:
    """How far (0..1) each vertex is in a painted region: "lips", "fingernails", "ears", ..."""
    image = cv2.imread(str(_data() / f"mpfb2/textures/mpfb_{name}.jpg"), cv2.IMREAD_GRAYSCALE)
    columns, rows = (template().uv * (len(image) - 1)).round().astype(int).T
    return image[::-1][rows, columns] / 255
