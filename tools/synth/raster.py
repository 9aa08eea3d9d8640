"""The renderer's inner loops, compiled by numba: skinning, normals, z-buffer and shading."""

import numpy as np
from numba import njit

compiled = njit(cache=True, fastmath=True, error_model="numpy")


@compiled
def vertex_normals(vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    normals = np.zeros((len(vertices), 3))
    for f in range(len(faces)):
        a, b, c = faces[f, 0], faces[f, 1], faces[f, 2]
        for k in range(3):
            i, j = (k + 1) % 3, (k + 2) % 3
            area = (vertices[b, i] - vertices[a, i]) * (vertices[c, j] - vertices[a, j])
            area -= (vertices[b, j] - vertices[a, j]) * (vertices[c, i] - vertices[a, i])
            normals[a, k] += area
            normals[b, k] += area
            normals[c, k] += area
    for n in range(len(normals)):
        length = np.sqrt(normals[n, 0] ** 2 + normals[n, 1] ** 2 + normals[n, 2] ** 2) + 1e-20
        for k in range(3):
            normals[n, k] /= length
    return normals


@compiled
def deform(vertices: np.ndarray, dual: np.ndarray) -> np.ndarray:
    """Move each vertex by its blended dual quaternion (x, y, z, w, twice)."""
    moved = np.empty((len(vertices), 3))
    for n in range(len(vertices)):
        q, v = dual[n], vertices[n]
        twice = 2 / (q[0] ** 2 + q[1] ** 2 + q[2] ** 2 + q[3] ** 2)
        inner = (
            q[1] * v[2] - q[2] * v[1] + q[3] * v[0] + q[4],
            q[2] * v[0] - q[0] * v[2] + q[3] * v[1] + q[5],
            q[0] * v[1] - q[1] * v[0] + q[3] * v[2] + q[6],
        )
        for k in range(3):
            i, j = (k + 1) % 3, (k + 2) % 3
            turn = q[i] * inner[j] - q[j] * inner[i]
            moved[n, k] = v[k] + twice * (turn + q[3] * q[4 + k] - q[7] * q[k])
    return moved


@compiled
def _weights(points: np.ndarray, a: int, b: int, c: int, x: float, y: float) -> tuple:
    bx, by = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
    cx, cy = points[c, 0] - points[a, 0], points[c, 1] - points[a, 1]
    x, y, scale = x - points[a, 0], y - points[a, 1], 1 / (bx * cy - by * cx)
    second, third = (x * cy - y * cx) * scale, (bx * y - by * x) * scale
    return 1 - second - third, second, third


@compiled
def z_buffer(
    points: np.ndarray, faces: np.ndarray, keep: np.ndarray, size: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """The nearest triangle (-1 for none) and its depth at each pixel's centre.

    A surface is cut away where `keep` is negative. Its inside can show only near such a cut, so
    where `keep` is 1 or more, triangles that face away are skipped.
    """
    width, height = size
    nearest = np.full((height, width), -1, np.int32)
    depth = np.full((height, width), 1e3, np.float32)
    for f in range(len(faces)):
        a, b, c = faces[f, 0], faces[f, 1], faces[f, 2]
        ax, bx, cx = points[a, 0], points[b, 0], points[c, 0]
        ay, by, cy = points[a, 1], points[b, 1], points[c, 1]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if abs(area) < 1e-9 or (area > 0 and keep[a] >= 1):
            continue
        left, right = max(int(min(ax, bx, cx) + 0.5), 0), min(int(max(ax, bx, cx) + 0.5), width)
        for row in range(
            max(int(min(ay, by, cy) + 0.5), 0), min(int(max(ay, by, cy) + 0.5), height)
        ):
            y = row + 0.5 - ay
            for column in range(left, right):
                x = column + 0.5 - ax
                q = (x * (cy - ay) - y * (cx - ax)) * (1 / area)
                r = ((bx - ax) * y - (by - ay) * x) * (1 / area)
                p = 1 - q - r
                if min(p, q, r) < -1e-7:
                    continue
                z = p * points[a, 2] + q * points[b, 2] + r * points[c, 2]
                if z < depth[row, column] and p * keep[a] + q * keep[b] + r * keep[c] >= 0:
                    depth[row, column], nearest[row, column] = z, f
    return nearest, depth


@compiled
def _bilinear(image: np.ndarray, layer: int, x: float, y: float) -> tuple:
    last = image.shape[1] - 1.001
    x, y = min(max(x * last, 0), last), min(max(y * last, 0), last)
    i, j = int(y), int(x)
    x, y = x - j, y - i
    a, b, c, d = (1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y
    t = image[layer]
    return (
        a * t[i, j, 0] + b * t[i, j + 1, 0] + c * t[i + 1, j, 0] + d * t[i + 1, j + 1, 0],
        a * t[i, j, 1] + b * t[i, j + 1, 1] + c * t[i + 1, j, 1] + d * t[i + 1, j + 1, 1],
        a * t[i, j, 2] + b * t[i, j + 1, 2] + c * t[i + 1, j, 2] + d * t[i + 1, j + 1, 2],
    )


@compiled
def sunlit(points: np.ndarray, depth: np.ndarray, reach: int) -> np.ndarray:
    """The share of the light that reaches each point, given in the light's own z-buffer."""
    share, size = np.zeros(len(points)), len(depth)
    for n in range(len(points)):
        for i in range(-2, 3):
            for j in range(-2, 3):
                row = min(max(int(points[n, 1]) + i * reach, 0), size - 1)
                column = min(max(int(points[n, 0]) + j * reach, 0), size - 1)
                behind = points[n, 2] - depth[row, column] - 0.05 * (abs(i) + abs(j))
                share[n] += min(max(1 - behind / 0.1, 0), 1) / 25
    return share


@compiled
def shade(
    nearest: np.ndarray,
    points: np.ndarray,
    faces: np.ndarray,
    values: np.ndarray,
    layers: np.ndarray,
    textures: np.ndarray,
) -> np.ndarray:
    """Premultiplied linear RGBA at half the z-buffer's size.

    `values` holds, for each vertex, lit colour (3), highlight (1) and texture coordinates (2).
    """
    image = np.zeros((nearest.shape[0] // 2, nearest.shape[1] // 2, 4), np.float32)
    mixed = np.empty(6)
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            i, j = 2 * row, 2 * column
            whole = nearest[i, j] == nearest[i, j + 1] == nearest[i + 1, j] == nearest[i + 1, j + 1]
            share, centre = (1.0, 1.0) if whole else (0.25, 0.5)
            for sample in range(1 if whole else 4):
                y, x = i + sample // 2, j + sample % 2
                f = nearest[y, x]
                if f < 0:
                    continue
                a, b, c = faces[f, 0], faces[f, 1], faces[f, 2]
                p, q, r = _weights(points, a, b, c, x + centre, y + centre)
                for k in range(6):
                    mixed[k] = p * values[a, k] + q * values[b, k] + r * values[c, k]
                texel = _bilinear(textures, layers[f], mixed[4], mixed[5])
                for k in range(3):
                    image[row, column, k] += share * (mixed[k] * texel[k] + mixed[3])
                image[row, column, 3] += share
    return image
