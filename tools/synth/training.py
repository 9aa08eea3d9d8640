"""PENet's training set, in the prepared format that `signsketch train` reads."""

import csv
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ...signing.landmarks import SHOULDER
from .avatar import Avatar
from .gesture import Posture
from .landmarks import landmarks
from .poses import beside, clear_of_body, hand_joints, random_pose
from .render import render
from .rig import Pose, Rig
from .scene import Scene
from .signer import HairStyle, Signer, random_signer
from .surface import HAND_LABELS, Label
from .workers import for_each_signer

_COLUMNS = ("file", "signer", "skin_tone", "gender_presentation", "age", "clothing_colour")
_SIDE = 256
_SHOULDERS = (85, 105)  # pixels apart
_MEETING = 0.55  # of the poses with both hands raised
_STUDIO = Scene((_SIDE, _SIDE), light=(-15, 28), background="plain", wall=(128, 128, 128))
# PENet takes the shape of face and shoulders from the source's landmarks, so only grooming can show
# a presentation: its hair styles, and its ranges of beard and make-up.
_GROOMING: dict[str, tuple[tuple[HairStyle, ...], tuple[float, float], tuple[float, float]]] = {
    "feminine": (("long", "long", "bob", "bun"), (0, 0), (0.6, 1)),
    "androgynous": (("curly", "curly", "short", "bob"), (0, 0), (0, 0)),
    "masculine": (("bald", "cropped", "short", "short"), (0.5, 1), (0, 0)),
}
_PARTS = np.full(len(Label), 3, np.uint8)  # PENet's torso includes the arms
_PARTS[Label.BACKGROUND], _PARTS[[Label.HEAD, Label.NECK]], _PARTS[list(HAND_LABELS)] = 0, 1, 2


def write_training_set(
    folder: Path, signers: int, poses: int, seed: int = 0, workers: int = 1
) -> None:
    """One file a signer, and signers.csv. A signer depends on its number and the seed alone."""
    folder.mkdir(parents=True, exist_ok=True)
    write = partial(_write_signer, folder, poses, seed)
    with (folder / "signers.csv").open("w", encoding="utf-8", newline="", buffering=1) as file:
        table = csv.writer(file)
        table.writerow(_COLUMNS)
        # Each row follows its file, so that training can start on an unfinished set.
        table.writerows(for_each_signer(write, signers, workers))


def _write_signer(folder: Path, poses: int, seed: int, number: int) -> tuple[str, ...]:
    """Returns its row of the list."""
    own = 1_000_000 * (seed + 1) + number
    rng = np.random.default_rng(own)
    signer = _signer(own, rng)
    name = f"signer{number:04}"
    frames = _frames(Avatar(signer), poses, rng)
    np.savez_compressed(folder / f"{name}.npz", allow_pickle=False, version=1, **frames)
    age = signer.age.removesuffix("-aged")
    return f"{name}.npz", name, signer.skin_tone, signer.gender, age, signer.clothing


def _signer(seed: int, rng: np.random.Generator) -> Signer:
    # Neither an attribute nor the reference's bust could tell a sleeve's length.
    signer = random_signer(seed, pattern="plain", sleeves="long", hand_size=rng.uniform(-0.6, 0.3))
    styles, beard, make_up = _GROOMING[signer.gender]
    return replace(
        signer,
        hair=styles[rng.integers(len(styles))],
        beard=rng.uniform(*beard),
        make_up=rng.uniform(*make_up),
    )


def _pose(rng: np.random.Generator, rig: Rig) -> Pose:
    """Hands meet far more often in signs than by chance."""
    pose = random_pose(rng, rig)
    left, right = pose.hands
    if rng.random() < _MEETING and not (left.slack or right.slack):
        left = replace(left, place=left.place * (0.4, 1, 1))
        if clear_of_body(hand_joints(left, rig)) and (near := beside(rng, rig, left, right)):
            return replace(pose, hands=(left, near))
    return pose


def _frames(avatar: Avatar, count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    hand = Posture("flat", "neutral").pose()
    upright = landmarks(avatar, avatar.pose(Pose((hand, hand))), _STUDIO, as_tracked=True)
    shoulders = upright.pose[SHOULDER, :2] * _STUDIO.span / _SIDE
    width = float(np.ptp(shoulders[:, 0]))
    height = _STUDIO.centre[1] + _STUDIO.span / 2 - float(shoulders[:, 1].mean())
    rows = []
    for _ in range(count):
        posed = avatar.pose(_pose(rng, avatar.rig))
        scene = replace(
            _STUDIO,
            span=width * _SIDE / rng.uniform(*_SHOULDERS),
            centre=(rng.normal(0, 0.08), height + rng.normal(0, 0.08)),
            distance=rng.uniform(16, 32),
        )
        picture, points = render(avatar, posed, scene), landmarks(avatar, posed, scene, True)
        rows.append((picture.image, _PARTS[picture.parts], points.pose, points.hands, points.face))
    names = ("images", "parts", "pose", "hands", "face")
    return dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))
