"""A rigged right hand: joint angles in, landmarks and a posed surface out.

Its unit is the palm's length, from the wrist to the middle knuckle. At rest the fingers point to
+y, the thumb lies toward +x and the palm faces +z. `tools/hand_model.py` makes the mesh.
"""

from functools import cache
from pathlib import Path

import numpy as np

from ..landmarks import FINGERS

CHAINS = np.array(list(FINGERS.values()))  # (5, 4)
FROM_WRIST = np.c_[np.zeros(4, int), CHAINS[1:]]  # (4, 5): the four fingers, wrist first

# The places in a vector of parameters. Angles are in radians, with 0 a straight finger.
FLEX = slice(0, 15)  # three joints for each digit, thumb first
SPREAD = slice(15, 20)  # for each digit, toward the thumb's side
THUMB_ROLL = 20
THUMB_SPREAD = 21  # at the thumb's second joint
PROPORTIONS = slice(22, 27)  # logarithms: palm width, the three phalanges, the thumb
PARAMETERS = 27
WRIST_END = 0.05  # palm lengths past the wrist joint, where the hand ends and the arm begins
_CROSS = np.cross(np.eye(3), np.eye(3)[:, None]).reshape(3, 9)  # from an axis to its matrix


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def turn(axis: np.ndarray, angle: np.ndarray) -> np.ndarray:
    """Rotation matrices about unit (..., 3) axes, broadcast against the angles."""
    cross = (axis @ _CROSS).reshape(*axis.shape, 3)
    angle = np.asarray(angle)[..., None, None]
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * (cross @ cross)


class HandModel:
    def __init__(self) -> None:
        with np.load(Path(__file__).with_name("model.npz")) as stored:
            data = dict(stored)
        self.rest = data["vertices"].astype(float)
        self.faces = data["faces"].astype(int)
        self.joints, self.forearm = data["joints"], data["forearm"]
        self._crease_corners, self._crease_shares = data["crease_corners"], data["crease_shares"]
        self.weights = data["weights"].astype(float)
        self.weights /= self.weights.sum(axis=1, keepdims=True)

        self._bones = np.diff(self.joints[CHAINS], axis=1)  # (5, 3, 3)
        along = _unit(self._bones)
        self._hinges = _unit(np.cross(data["nail_normals"], along[:, 2]))
        self._normals = _unit(np.cross(self._hinges, along[:, 0]))
        before = np.concatenate([_unit(self.joints[CHAINS[:, :1]]), along[:, :2]], axis=1)
        sines = np.einsum("fjc,fc->fj", np.cross(before, along), self._hinges)
        self._rest_flex = np.arcsin(sines)
        self._rest_flex[0, 0] = 0  # the thumb's base is measured from its resting place
        self._rest_spread = np.r_[0, np.arctan2(along[1:, 0, 0], along[1:, 0, 1])]

        # How far along each phalanx a vertex lies, and its offset from the bone.
        offsets = self.rest[:, None] - self.joints[CHAINS[:, :3].ravel()]
        bones = self._bones.reshape(15, 3)
        self._share = np.clip((offsets * bones).sum(axis=-1) / (bones**2).sum(axis=-1), 0, 1)
        self._offsets = offsets - self._share[..., None] * bones
        reach = np.linalg.norm(self.rest[:, None] - self.joints[[0, 1, 5, 9, 13, 17]], axis=-1)
        self._palm_pull = (reach + 0.1) ** -4 / ((reach + 0.1) ** -4).sum(axis=1, keepdims=True)

    def skeleton(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For (B, PARAMETERS): joints (B, 21, 3) and the phalanges' rotations (B, 5, 3, 3, 3)."""
        count = len(parameters)
        flex = parameters[:, FLEX].reshape(count, 5, 3) - self._rest_flex
        local = turn(self._hinges[:, None], flex)
        spread = turn(self._normals, self._rest_spread - parameters[:, SPREAD])
        local[:, :, 0] = spread @ local[:, :, 0]
        local[:, 0, 0] = local[:, 0, 0] @ turn(_unit(self._bones[0, 0]), parameters[:, THUMB_ROLL])
        local[:, 0, 1] = turn(self._normals[0], parameters[:, THUMB_SPREAD]) @ local[:, 0, 1]
        for joint in (1, 2):
            local[:, :, joint] = local[:, :, joint - 1] @ local[:, :, joint]

        scales = np.exp(parameters[:, PROPORTIONS])
        lengths = np.repeat(scales[:, None, 1:4], 5, axis=1)
        lengths[:, 0] = scales[:, 4:]
        bones = (local @ self._bones[..., None])[..., 0] * lengths[..., None]
        bases = np.tile(self.joints[CHAINS[:, 0]], (count, 1, 1))
        bases[..., 0] *= scales[:, :1]
        chains = np.concatenate([bases[:, :, None], bones], axis=2).cumsum(axis=2)
        return np.concatenate([np.zeros((count, 1, 3)), chains.reshape(count, 20, 3)], 1), local

    def backs(self, parameters: np.ndarray) -> np.ndarray:
        """(5, 3, 3): the direction in which the back of each phalanx faces."""
        rest = _unit(np.cross(self._bones, self._hinges[:, None]))
        return (self.skeleton(parameters[None])[1][0] @ rest[..., None])[..., 0]

    def palm_creases(self, vertices: np.ndarray) -> np.ndarray:
        """(2, N, 3): the palm's lines on a posed skin."""
        return np.einsum("cpk,cpkd->cpd", self._crease_shares, vertices[self._crease_corners])

    def skin(self, joints: np.ndarray, rotations: np.ndarray, forearm: np.ndarray) -> np.ndarray:
        """Vertices round the joints, which may be a little off the skeleton's own."""
        heads, tails = joints[CHAINS[:, :3].ravel()], joints[CHAINS[:, 1:].ravel()]
        offsets = np.einsum("bij,vbj->vbi", rotations.reshape(15, 3, 3), self._offsets)
        weights = self.weights[:, 2:, None]
        on_bones = (weights * (heads + self._share[..., None] * (tails - heads))).sum(axis=1)
        blended = (weights * offsets).sum(axis=1)
        # Averaging offsets that point different ways would pinch a bent joint.
        length = (weights[..., 0] * np.linalg.norm(offsets, axis=-1)).sum(axis=1)
        blended *= np.minimum(length / (np.linalg.norm(blended, axis=1) + 1e-9), 1.3)[:, None]
        moved = (joints - self.joints)[[0, 1, 5, 9, 13, 17]]
        palm = self.rest + self._palm_pull @ moved
        axis = np.cross(self.forearm, forearm)
        angle = np.arctan2(np.linalg.norm(axis), self.forearm @ forearm)
        arm = self.rest @ turn(_unit(axis + 1e-12), np.minimum(angle, 1.0)).T + joints[0]
        return on_bones + blended + self.weights[:, :1] * arm + self.weights[:, 1:2] * palm


hand_model = cache(HandModel)
