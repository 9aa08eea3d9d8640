"""Where a hand's path lies on a turned figure."""

from dataclasses import dataclass

import numpy as np

from ...signing.keyframe import KeyFrame
from ...signing.landmarks import WRIST
from ...signing.masks_shapes import has_hand
from ...signing.sign import Sign
from ..steps import Step


@dataclass(frozen=True, eq=False)
class Course:
    """A path is narrowed as the body is, and led through the hand's places in the key frames."""

    angle: float
    moves: np.ndarray  # (2, 2) what that adds at its start and at its end
    travel: np.ndarray | None  # from the one place to the other, if the hand makes a single stroke

    @property
    def forward(self) -> np.ndarray:
        """The way on the page that leads out from the signer."""
        return np.array([np.sign(self.angle), 0.15])

    def of(self, points: np.ndarray, gone: np.ndarray) -> np.ndarray:
        """(T, ..., 2) filmed canvas points, of which each T has `gone` a share of the way."""
        moves = self.moves[0] + np.outer(gone, self.moves[1] - self.moves[0])
        return points * (np.cos(self.angle), 1) + moves.reshape(-1, *[1] * (points.ndim - 2), 2)


def course_of(sign: Sign, step: Step, side: int, shown: KeyFrame) -> Course | None:
    """None in the front view. Any but a single stroke lies by the hand as it is `shown`."""
    keys = [sign.keys[step.start], sign.keys[step.end]]
    if not (turn := keys[1].turn):
        return None
    seen = [key for key in keys if has_hand(key, side)]
    if sign.movement.kind not in ("line", "arc", "compound") or not seen:
        seen = [shown]
    turned, filmed = (
        np.array([_place(key, side) for key in (one[0], one[-1])])
        for one in (seen, [key.filmed for key in seen])
    )
    moves = turned - filmed * (np.cos(turn.angle), 1)
    return Course(turn.angle, moves, None if seen[0] is seen[-1] else turned[1] - turned[0])


def _place(key: KeyFrame, side: int) -> np.ndarray:
    return (key.hands[side].mean(axis=0) if has_hand(key, side) else key.pose[WRIST[side]])[:2]
