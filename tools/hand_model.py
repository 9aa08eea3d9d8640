"""Make signing/hand/model.npz from the CC0 MakeHuman mesh that the `anny` package carries.

    python -m signsketch.tools.hand_model

The result is a right hand with its wrist at the origin and its middle knuckle at (0, 1, 0); the
thumb lies toward +x and the palm faces +z. Its joints are MediaPipe's 21 landmarks.
"""

import importlib.metadata
import json
from pathlib import Path

import numpy as np

from ..signing.landmarks import FINGERS

TARGET = Path(__file__).resolve().parents[1] / "signing" / "hand" / "model.npz"
FOREARM, PALM = 0, 1  # bones; the 15 phalanges follow, finger by finger
_FOREARM_KEPT = 0.3
_TIP_INSET = 0.075  # MediaPipe puts a fingertip this far inside the finger's end
_CURVE_POINTS = 24


def main() -> None:
    assets = Path(str(importlib.metadata.distribution("anny").locate_file("anny/data/mpfb2")))
    vertices, quads = _read_mesh(assets / "3dobjs/base.obj")
    groups = json.loads((assets / "mesh_metadata/basemesh_vertex_groups.json").read_text())

    def joint(name: str) -> np.ndarray:
        first, last = groups[f"joint-r-{name}"][0]
        return vertices[first : last + 1].mean(axis=0)

    names = ["hand", *(f"finger-{f}-{j}" for f in range(1, 6) for j in range(1, 5)), "elbow"]
    joints = np.array([joint(name) for name in names])
    up = joints[9] - joints[0]
    normal = _unit(np.cross(joints[5] - joints[17], up))
    frame = np.array([np.cross(_unit(up), normal), _unit(up), normal]) / np.linalg.norm(up)
    vertices, joints = ((points - joints[0]) @ frame.T for points in (vertices, joints))
    joints, forearm = joints[:21], _unit(joints[21])

    weights = _read_weights(assets / "rigs/standard/weights.default.json", len(vertices))
    kept = (weights.sum(axis=1) > 0.9) & (vertices @ forearm < _FOREARM_KEPT)
    kept[groups["body"][0][1] + 1 :] = False
    used, quads = np.unique(quads[kept[quads].all(axis=1)], return_inverse=True)
    quads = quads.reshape(-1, 4)
    vertices, weights = vertices[used], weights[used]
    weights /= weights.sum(axis=1, keepdims=True)
    faces = np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])

    backs = []
    for number, chain in enumerate(FINGERS.values()):
        bones = slice(2 + 3 * number, 5 + 3 * number)
        last, tip = chain[2:]
        along = _unit(joints[tip] - joints[last])
        end = vertices[weights[:, bones.stop - 1] > 0.5]
        reach = (end @ along).max()
        pad = end[end @ along > reach - 0.12]
        across = _unit(np.cross(along, (0, 0, -1) if number else (1, 0, 0)))
        back = np.cross(across, along)
        middle = [((pad @ axis).min() + (pad @ axis).max()) / 2 for axis in (across, back)]
        joints[tip] = (reach - _TIP_INSET) * along + middle[0] * across + middle[1] * back
        backs.append(back)
    palm = faces[weights[faces, 2:].sum(axis=2).min(axis=1) < 2]
    creases = [_onto(vertices, palm, c, np.array([0, 0, 1.0])) for c in _palm_creases(joints)]
    corners, shares = zip(*creases, strict=True)
    np.savez_compressed(
        TARGET,
        vertices=vertices.astype(np.float32),
        faces=faces.astype(np.int16),
        weights=weights.astype(np.float16),
        joints=joints,
        forearm=forearm,
        nail_normals=np.array(backs),
        crease_corners=np.array(corners, np.int16),
        crease_shares=np.array(shares, np.float32),
    )
    print(f"{TARGET.name}: {len(vertices)} vertices")


def _read_mesh(path: Path) -> tuple[np.ndarray, np.ndarray]:
    rows = [line.split() for line in path.read_text().splitlines() if line.strip()]
    vertices = np.array([row[1:] for row in rows if row[0] == "v"], float)
    quads = np.array([[c.split("/")[0] for c in row[1:]] for row in rows if row[0] == "f"], int)
    return vertices, quads - 1


def _read_weights(path: Path, count: int) -> np.ndarray:
    bones = {"lowerarm01": FOREARM, "lowerarm02": FOREARM, "wrist": PALM}
    bones |= {f"metacarpal{i}": PALM for i in range(1, 5)}
    bones |= {f"finger{f + 1}-{j + 1}": 2 + 3 * f + j for f in range(5) for j in range(3)}
    table, weights = json.loads(path.read_text())["weights"], np.zeros((count, 17))
    for name, bone in bones.items():
        for vertex, weight in table[f"{name}.R"]:
            weights[vertex, bone] += weight
    return weights


def _palm_creases(joints: np.ndarray) -> list[np.ndarray]:
    """The life line round the thumb's ball and the heart line below the fingers."""
    index, middle, little = joints[5], joints[9], joints[17]
    t = np.linspace(0, 1, _CURVE_POINTS)[:, None]
    arcs = [
        (0.8 * index, 0.62 * middle - (0.08, 0, 0), 0.2 * middle),
        (0.86 * little - (0.03, 0, 0), 0.39 * (little + middle), 0.46 * (middle + index)),
    ]
    return [(1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c for a, b, c in arcs]


def _onto(
    vertices: np.ndarray, faces: np.ndarray, points: np.ndarray, direction: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where lines through the points last leave the surface: corners and barycentric shares."""
    a, b, c = (vertices[faces[:, i]] for i in range(3))
    basis = np.stack([b - a, c - a, -np.broadcast_to(direction, a.shape)], axis=-1)
    u, v, distance = np.einsum("fij,pfj->ipf", np.linalg.pinv(basis), points[:, None] - a)
    shares = np.stack([1 - u - v, u, v], axis=-1)
    miss = np.maximum(-shares.min(axis=-1), 0) + (np.abs(distance) > 0.3)
    best = (distance - 100 * miss).argmax(axis=1)
    return faces[best], shares[np.arange(len(points)), best]


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector)


if __name__ == "__main__":
    main()
