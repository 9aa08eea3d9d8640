"""Whether a hand is better drawn from MediaPipe's landmarks than from its named shape."""

import numpy as np

from ..landmarks import RIGHT
from .form import Formed
from .sight import flatness, straightness, telling_digits


def best_as_measured(measured: np.ndarray, formed: Formed, side: int) -> bool:
    """Whether this is a curled hand seen from behind or from the side, on which nobody disagrees.
    Its outline says all there is to say, and a named shape would only guess at what it hides."""
    palm = np.linalg.norm(formed.landmarks[9] - formed.landmarks[0])
    hand = (formed.landmarks - formed.landmarks[0]) / palm
    normal = np.cross(hand[5] - hand[17], hand[9])
    back = normal[2] / np.linalg.norm(normal) * (1 if side == RIGHT else -1)
    spans = np.linalg.norm((measured[8::4] - measured[5::4])[:, :2], axis=1) / palm
    is_open = flatness(hand) > 0.9 or (
        spans.min() > 0.4 and straightness(measured[:, :2]).min() > 0.97
    )
    must_turn = abs(hand[9, 2]) > 0.8 and 0.5 < telling_digits(hand)[1:].sum() < 2.5
    agreed = formed.apart < 0.33 and formed.miss < 0.5
    return bool(back > -0.45 and agreed and not is_open and not must_turn)
