"""A signer as one dressed, rigged mesh."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from .assets import facial_action, template
from .clothes import clothes_surface
from .hair import hair_surfaces
from .raster import deform
from .rig import Pose, Rig
from .shape import body_shape
from .signer import Signer
from .skin import skin_surfaces
from .surface import TEXTURE


@dataclass(frozen=True, eq=False)
class Posed:
    vertices: np.ndarray  # (N, 3) of the avatar's mesh
    body: np.ndarray  # (V, 3) the template's vertices, shaped and posed
    turns: np.ndarray  # (B, 3, 3) each bone's rotation from rest
    joints: np.ndarray  # (B, 3)


class Avatar:
    def __init__(self, signer: Signer, shape: np.ndarray | None = None) -> None:
        """`shape` replaces the signer's own body."""
        self.signer, self.shape = signer, body_shape(signer) if shape is None else shape
        self.rig = Rig(self.shape)
        parts = [
            *skin_surfaces(signer, self.shape),
            clothes_surface(signer, self.shape),
            *hair_surfaces(signer, self.shape),
        ]
        counts = [len(part.vertices) for part in parts]
        starts = np.cumsum([0, *counts[:-1]])

        def joined(name: str, default: Any) -> np.ndarray:
            values = (getattr(part, name) for part in parts)
            return np.concatenate(
                [
                    np.full((count, *np.shape(default)), default) if value is None else value
                    for value, count in zip(values, counts, strict=True)
                ]
            )

        self.vertices, self.colour = joined("vertices", None), joined("colour", None)
        self.uv, self.keep = joined("uv", (0.0, 0.0)), joined("keep", 1.0)
        self.gloss = np.repeat([part.gloss for part in parts], counts)
        faces = np.vstack([part.faces + start for part, start in zip(parts, starts, strict=True)])
        shown = (self.keep[faces] >= 0).any(axis=1)
        self.faces, self.labels = faces[shown], joined("labels", None).astype(np.uint8)[shown]
        self.layers = np.repeat(np.arange(len(parts)), [len(part.faces) for part in parts])[shown]
        blank = np.ones((TEXTURE, TEXTURE, 3))
        self.textures = np.array(
            [blank if part.texture is None else part.texture for part in parts], np.float32
        )
        self._source = sparse.vstack([part.source for part in parts], format="csr")
        self._weights = self._source @ template().weights

    def bones(self) -> np.ndarray:
        """For each triangle, the bone that it follows most."""
        first, second, third = (self._weights[corners] for corners in self.faces.T)
        return np.asarray((first + second + third).argmax(axis=1))

    def pose(self, pose: Pose) -> Posed:
        turns, joints = self.rig.transforms(pose)
        dual = self.rig.dual_quaternions(turns, joints)
        offsets = np.zeros(self.shape.shape, np.float32)
        for name, amount in pose.face.items():
            offsets += np.float32(amount * self.rig.scale) * facial_action(name)
        return Posed(
            deform(self.vertices + self._source @ offsets, self._weights @ dual),
            deform(self.shape + offsets, template().weights @ dual),
            turns,
            joints,
        )
