"""Hands in the network's own handshapes, posed without a picture."""

import numpy as np
from scipy.spatial.transform import Rotation
from scipy.special import log_softmax
from signsketch.signing import landmarks
from signsketch.signing.hand.model import FROM_WRIST
from signsketch.signing.hand.network import Estimate, neat_shapes, plain_shapes
from signsketch.signing.keyframe import CANVAS, KeyFrame
from signsketch.signing.landmarks import ELBOW, LEFT, RIGHT, SHOULDER
from signsketch.tools.handnet.inventory import inventory
from signsketch.tools.synth.hand import shape_angles
from signsketch.tools.synth.handshapes import HANDSHAPES

PALM, WRIST = 120, np.array([300.0, 500, 0])


def number(name):
    """The plain shape that is nearest to one of the synthetic signer's."""
    angles = np.array([shape_angles(shape) for shape, _ in inventory()])
    return int(np.linalg.norm(angles - shape_angles(HANDSHAPES[name]), axis=1).argmin())


NUMBERS = {
    name: number(name)
    for name in ("flat", "5", "bent", "S", "1", "V", "F", "8", "flat-O", "R", "K")
}


def placed(own, side=RIGHT, **turns):
    """Palm to the viewer and fingers up, then turned about the picture's axes in turn."""
    hand = own * (-1 if side == RIGHT else 1, -1, -1) * PALM
    for axis, degrees in turns.items():
        hand = Rotation.from_euler(axis, degrees, degrees=True).apply(hand)
    return hand + WRIST


def posed(name, side=RIGHT, **turns):
    return placed(neat_shapes()[NUMBERS[name]], side, **turns)


def reading(shares, side=RIGHT, **turns):
    """What the network gives when it takes a hand for these shapes, by these shares."""
    weights = np.full(len(plain_shapes()), 1e-5)
    weights[[NUMBERS[name] for name in shares]] = list(shares.values())
    own = np.tensordot(weights / weights.sum(), plain_shapes(), 1)
    return Estimate(placed(own, side, **turns), own, np.full(6, 0.1), log_softmax(np.log(weights)))


def raised(hand):
    """Which of the four fingers are stretched out."""
    length = np.linalg.norm(np.diff(hand[FROM_WRIST], axis=1), axis=-1).sum(axis=1)
    return tuple(np.flatnonzero(np.linalg.norm(hand[8::4] - hand[0], axis=1) > 0.88 * length))


def key_frame(left=None, right=None, image=None):
    pose, hands = np.zeros((33, 3)), np.full((2, 21, 3), np.nan)
    pose[:, :2] = 800, 150
    pose[SHOULDER, :2] = (1000, 400), (600, 400)
    for side, hand in ((LEFT, left), (RIGHT, right)):
        if hand is not None:
            hands[side] = hand
            pose[landmarks.WRIST[side]], pose[ELBOW[side]] = hand[0], hand[0] + (0, 300, 0)
    image = np.zeros((CANVAS, CANVAS, 3), np.uint8) if image is None else image
    blank = np.zeros((CANVAS, CANVAS), np.uint8)
    return KeyFrame(
        0, image, blank, (0, 0, CANVAS, CANVAS), 1, pose, np.ones(33), hands, np.zeros((468, 3))
    )
