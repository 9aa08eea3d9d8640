"""A small track with known numbers: both hands raised, each moving along a straight line."""

import numpy as np
from signsketch.signing.landmarks import EAR, ELBOW, EYE, HIP, NOSE, SHOULDER, SIDES, WRIST
from signsketch.signing.track import Track


def made_track(count=40):
    random = np.random.default_rng(0)
    pose, visibility = np.full((count, 33, 3), 900.0), np.zeros((count, 33))
    hands = np.zeros((count, 2, 21, 3))
    pose[:, NOSE], visibility[:, NOSE] = (320, 130, -150), 1
    for side, out in zip(SIDES, (1, -1), strict=True):
        places = {EYE: (15, 115), EAR: (35, 125), SHOULDER: (80, 220), ELBOW: (120, 340)}
        for joint, (x, y) in {**places, WRIST: (70, 320), HIP: (55, 532.8)}.items():
            pose[:, joint[side]] = (320 + out * x, y, 0 if joint == HIP else -60)
            visibility[:, joint[side]] = 1
        pose[:, WRIST[side], 1] -= np.arange(count) * (1 + side)
        shape = random.uniform(-25, 25, (21, 3))
        hands[:, side] = pose[:, WRIST[side], None] * (1, 1, 0) + shape - shape[0]
    mesh = random.uniform(-30, 30, (468, 3))
    face = np.tile(mesh - mesh.mean(axis=0) + (320, 130, 0), (count, 1, 1))
    seen, sharpness = np.ones((count, 2), bool), np.ones((count, 2))
    times = np.arange(count) / 25
    return Track("made", (640, 480), times, pose, visibility, hands, seen, sharpness, face)
