"""Find where the tracker puts each landmark on the rig, and write `calibration.json`."""

import json

import numpy as np
from tqdm import tqdm

from ...signing.landmarks import HAND_POINTS, HIP, POSE_POINTS
from ...signing.tracker import track_clip
from ...signing.video import ArrayClip
from .assets import template
from .avatar import Avatar
from .landmarks import BODY_POINTS, CALIBRATION, anchors
from .poses import random_pose
from .render import render
from .scene import Scene
from .signer import random_signer
from .skin import body_labels
from .surface import HAND_LABELS, Label

_SCENE = Scene(span=10.0, centre=(0.0, 4.4), wall=(150, 178, 204))
_FIRST_SEED = 500_000  # apart from the signers used for anything else


def calibrate(signers: int = 40, poses: int = 4) -> dict[str, float]:
    """Writes the file, and gives the median distances that remain, in shoulder widths."""
    base = template()
    head = np.unique(base.groups["body"][body_labels() == Label.HEAD])
    head = head[base.vertices[head, 2] > 0.3]
    rows = []
    for seed in tqdm(range(_FIRST_SEED, _FIRST_SEED + signers), unit="signer", disable=None):
        avatar, rng = Avatar(random_signer(seed, beard=0)), np.random.default_rng(seed)
        for _ in range(poses):
            posed = avatar.pose(random_pose(rng, avatar.rig))
            picture = render(avatar, posed, _SCENE)
            track = track_clip(ArrayClip(np.stack([picture.image] * 2), 25))
            found = np.vstack([track.pose[1], *track.hands[1], track.face[1]])
            x, y = np.nan_to_num(track.face[1, :, :2]).astype(int).T
            if np.isin(picture.parts[y, x], HAND_LABELS).any():
                found[BODY_POINTS:] = np.nan
            points, turns = anchors(avatar, posed)
            seen = _SCENE.project(np.vstack([points, posed.body[head]]), avatar.rig)
            # Both in the template's decimetres, across the picture and up it.
            scale = np.array([1, -1, -1]) * _SCENE.span / _SCENE.size[1]
            seen[:, 2] *= _SCENE.pixels(avatar.rig)
            rows.append((found * scale, seen * scale, turns))
    found, seen, turns = map(np.array, zip(*rows, strict=True))

    misses = (found[:, :BODY_POINTS] - seen[:, :BODY_POINTS])[..., :2]
    body = [_offset(misses[:, point], turns[:, point]) for point in range(BODY_POINTS)]
    offsets = np.array([offset for offset, _ in body])
    offsets[HIP[1] + 1 : POSE_POINTS] = 0  # the legs are out of the picture
    hands = offsets[POSE_POINTS:].reshape(2, HAND_POINTS, 3)
    hands[:] = (hands + hands[::-1] * [-1, 1, 1]) / 2
    face = _fit_face(found[:, BODY_POINTS:], seen[:, BODY_POINTS:], turns[:, 0])
    saved = {
        "body": offsets.round(3).tolist(),
        "face": [[int(head[vertex]), *offset.round(3).tolist()] for vertex, offset, _ in face],
    }
    CALIBRATION.write_text(json.dumps(saved, separators=(",", ":")) + "\n", "utf-8")
    width = np.nanmedian(np.abs(found[:, 11, 0] - found[:, 12, 0]))
    left = [distance for _, distance in body]
    return {
        "arms": float(np.median(left[11:17]) / width),
        "hands": float(np.median(left[POSE_POINTS:]) / width),
        "face": float(np.median([distance for _, _, distance in face]) / width),
    }


def _offset(misses: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, float]:
    """The offset on a turning bone that best explains the misses (N, 2), ignoring outliers."""
    known = np.isfinite(misses[:, 0])
    misses, across, offset = misses[known], turns[known, :2], np.zeros(3)
    for _ in range(6):
        left = np.linalg.norm(misses - across @ offset, axis=1)
        weights = 1 / (1 + (left / np.median(left)) ** 2)
        normal = np.einsum("n,nij,nik->jk", weights, across, across) + 0.5 * np.eye(3)
        offset = np.linalg.solve(normal, np.einsum("n,nij,ni->j", weights, across, misses))
    return offset, float(np.median(np.linalg.norm(misses - across @ offset, axis=1)))


def _fit_face(
    found: np.ndarray, vertices: np.ndarray, turns: np.ndarray
) -> list[tuple[int, np.ndarray, float]]:
    """For each face point, the nearby vertex that moves most like it, and the offset from that."""
    known = np.isfinite(found[:, 0, 0])
    found, vertices, turns = found[known], vertices[known], turns[known]
    nose = vertices[..., 2].mean(axis=0).argmax()
    found[..., 2] += (vertices[:, nose, 2] - found[:, 4, 2])[:, None]  # depths from the nose's tip
    fits = []
    for point in found.swapaxes(0, 1):
        apart = (point.mean(axis=0) - vertices.mean(axis=0)) * [1, 1, 0.4]
        near = np.argsort(np.linalg.norm(apart, axis=1))[:30]
        misses = (point[:, None] - vertices[:, near])[..., :2]
        best = int(misses.var(axis=0).sum(axis=1).argmin())
        fits.append((int(near[best]), *_offset(misses[:, best], turns)))
    return fits
