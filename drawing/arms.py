"""An arm, from shoulder to wrist."""

import numpy as np
from shapely import Polygon, union_all

from ..signing.keyframe import KeyFrame
from ..signing.landmarks import SIDE_NAMES
from ..signing.masks import PartMasks
from ..signing.masks_shapes import ARM_RADII, arm_joints, capsules
from .figure import Line, Part


def draw_arm(key: KeyFrame, masks: PartMasks, side: int) -> tuple[Part, ...]:
    bones = capsules(arm_joints(key, side), np.array(ARM_RADII) * key.shoulder_width)
    shape = union_all([Polygon(bone) for bone in bones])
    return (Part(f"{SIDE_NAMES[side]} arm", shape, (Line(np.array(shape.exterior.coords)),)),)
