"""From where the hands and head should be to a transform for every bone."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from ...signing.landmarks import SIDES
from .assets import template
from .hand import FINGER_BONES, MIRROR, Hand, cross, frame, rotation, swing, unit

_WRIST_LIMIT = np.radians(68)


@dataclass(frozen=True, eq=False)
class HandPose:
    """Given as for a left hand, with x outward: the same numbers on the right are its mirror."""

    place: np.ndarray  # of the palm's centre, on the template's body
    axes: np.ndarray  # a rotation: y along the fingers, z out of the palm
    angles: np.ndarray  # see `handshape_angles`
    slack: float = 0.0  # 1 lets the wrist straighten, whatever `axes` says


@dataclass(frozen=True, eq=False)
class Pose:
    hands: tuple[HandPose, HandPose]
    head: tuple[float, float, float] = (0, 0, 0)  # nod, turn and tilt in degrees
    lean: tuple[float, float, float] = (0, 0, 0)  # the same for the trunk
    face: dict[str, float] = field(default_factory=dict)  # facial actions


class Rig:
    def __init__(self, shape: np.ndarray) -> None:
        base = template()
        self.joints, self.tips = base.heads @ shape, base.tails @ shape
        self.hand = Hand(shape)
        marks = [base.bones[name] for name in ("pelvis.L", "upperarm01.L", "eye.L")]
        plain, own = (base.heads @ base.vertices)[marks], self.joints[marks]
        self.scale = float((own[2, 1] - own[0, 1]) / (plain[2, 1] - plain[0, 1]))
        self._heights = plain[:, 1], (own - self.scale * plain)[:, 1]
        # Places are kept clear of a fuller chest or belly by moving them forward.
        trunk = np.unique(base.groups["body"])
        trunk = trunk[np.abs(base.vertices[trunk, 0]) < 1.2]
        levels = np.array([1.5, 3.8, 7.0])
        fronts = [trunk[np.abs(base.vertices[trunk, 1] - level) < 0.6] for level in levels]
        fuller = [shape[i, 2].max() - self.scale * base.vertices[i, 2].max() for i in fronts]
        self._fronts = levels, np.array(fuller)

    def fit(self, place: np.ndarray) -> np.ndarray:
        """A place on the template's body, moved to the same place on this one."""
        shift = [0, np.interp(place[1], *self._heights), np.interp(place[1], *self._fronts)]
        return self.scale * place + shift

    def transforms(self, pose: Pose) -> tuple[np.ndarray, np.ndarray]:
        """Each bone's rotation from rest (B, 3, 3), and where its joint then lies (B, 3)."""
        base = template()
        head = np.radians(pose.head)
        own = {base.bones["neck02"]: rotation(head / 2), base.bones["head"]: rotation(head)}
        for side in SIDES:
            flip = MIRROR if side else np.eye(3)
            arm, axes = self._arm(pose.hands[side])[0], self.hand.axes
            bends = self.hand.turns(pose.hands[side].angles).reshape(-1, 3, 3)
            arm |= dict(zip(FINGER_BONES, arm["wrist"] @ axes @ bends @ axes.T, strict=True))
            for name, turn in arm.items():
                own[base.bones[f"{name}.{'LR'[side]}"]] = flip @ turn @ flip
        lean = rotation(np.radians(pose.lean))
        own = {bone: lean @ turn for bone, turn in own.items()} | {base.bones["spine04"]: lean}
        turns, joints = np.tile(np.eye(3), (len(self.joints), 1, 1)), self.joints.copy()
        for bone, parent in enumerate(base.parents):
            if parent >= 0:
                turns[bone] = own.get(bone, turns[parent])
                offset = self.joints[bone] - self.joints[parent]
                joints[bone] = joints[parent] + turns[parent] @ offset
        return turns, joints

    def strain(self, pose: HandPose) -> tuple[float, float]:
        """The wrist's bend and the forearm's roll, in degrees, that a pose asks for."""
        _, bend, roll = self._arm(pose)
        return float(np.degrees(bend)), float(np.degrees(roll))

    def _arm(self, pose: HandPose) -> tuple[dict[str, np.ndarray], float, float]:
        names = ("clavicle", "upperarm01", "lowerarm01", "wrist")
        collar, shoulder, elbow, wrist = (self.joints[template().bones[f"{n}.L"]] for n in names)
        upper, lower = elbow - shoulder, wrist - elbow
        raised = np.interp(pose.place[1], [0, 4, 8], [-0.12, -0.06, 0.08])
        shrug = rotation(np.array([0, -np.interp(pose.place[0], [-1.5, 1.5], [0.25, 0]), raised]))
        shoulder = collar + shrug @ (shoulder - collar)
        goal = self.fit(pose.place) - pose.axes @ self.hand.centre
        to_elbow, to_wrist = _reach(goal - shoulder, upper, lower, pose.axes[:, 1], pose.slack)

        hinge, posed_hinge = cross(upper, lower), cross(to_elbow, to_wrist)
        arm = frame(to_elbow, posed_hinge) @ frame(upper, hinge).T
        forearm = frame(to_wrist, posed_hinge) @ frame(lower, hinge).T
        along, fingers = unit(to_wrist), pose.axes[:, 1]
        bend = np.arccos(np.clip(along @ fingers, -1, 1))
        excess = bend - min(bend, _WRIST_LIMIT) * (1 - pose.slack)
        axes = rotation(unit(cross(fingers, along) + 1e-9) * excess) @ pose.axes
        hand = axes @ self.hand.axes.T
        # The forearm takes up the hand's roll, more of it toward the wrist.
        x, y, z, w = Rotation.from_matrix(hand @ forearm.T).as_quat()
        roll = (2 * np.arctan2(along @ [x, y, z], w) + np.pi) % (2 * np.pi) - np.pi
        half_turned = swing(shrug @ upper, to_elbow) @ shrug
        twist = Rotation.from_matrix(arm @ half_turned.T).as_rotvec()
        turns = {
            "clavicle": shrug,
            "upperarm01": rotation(0.4 * twist) @ half_turned,
            "upperarm02": arm,
            "lowerarm01": rotation(along * 0.2 * roll) @ forearm,
            "lowerarm02": rotation(along * 0.7 * roll) @ forearm,
            "wrist": hand,
        }
        return turns, bend, roll

    def dual_quaternions(self, turns: np.ndarray, joints: np.ndarray) -> np.ndarray:
        """The bones' transforms (B, 8) in a form that blends without collapsing the elbows."""
        real = Rotation.from_matrix(turns).as_quat()
        for bone, parent in enumerate(template().parents):
            if parent >= 0 and real[bone] @ real[parent] < 0:
                real[bone] *= -1
        shift = (joints - np.einsum("bij,bj->bi", turns, self.joints)) / 2
        vector = shift * real[:, 3:] + np.cross(shift, real[:, :3])
        return np.column_stack([real, vector, -(shift * real[:, :3]).sum(axis=1)])


def _reach(
    goal: np.ndarray, upper: np.ndarray, lower: np.ndarray, fingers: np.ndarray, slack: float
) -> tuple[np.ndarray, np.ndarray]:
    """Upper arm and forearm that span `goal`: elbow low and outward, easing the wrist's bend."""
    a, b = np.linalg.norm(upper), np.linalg.norm(lower)
    span = np.clip(np.linalg.norm(goal), 0.3 * (a + b), 0.985 * (a + b))
    along = unit(goal)
    wish = np.array([0.6, -1.0, -0.3]) - 0.4 * (1 - slack) * fingers
    wish[0] = max(wish[0], 0.35) + 0.9 * max(-along[0], 0)
    wish[2] -= slack
    middle = (a * a - b * b + span * span) / (2 * span)
    to_elbow = along * middle + unit(wish - along * (wish @ along)) * np.sqrt(a * a - middle**2)
    return to_elbow, along * span - to_elbow
