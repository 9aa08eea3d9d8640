"""Signs and stick figures made from acted tracks, so that the right drawing is known."""

import numpy as np
import shapely
from acted_tracks import NECK, WIDTH, act
from signsketch.drawing.drawing import ink_drawing
from signsketch.drawing.figure import Figure, Line, Part, Region
from signsketch.drawing.marks.planning import plan_marks
from signsketch.drawing.poses import face_area, hand_area
from signsketch.signing import landmarks as lm
from signsketch.signing.keyframe import CANVAS, Crop, KeyFrame
from signsketch.signing.sign import Sign
from signsketch.signing.stroke import Movement, Stroke

CROP = Crop(NECK[0] - 1.5 * WIDTH, NECK[1] - 1.3 * WIDTH, 3 * WIDTH)
SPAN = CANVAS / 3
BLANK = np.zeros((CANVAS, CANVAS, 3), np.uint8)


def on_canvas(place):
    return CROP.to_canvas(NECK[:2] + WIDTH * np.array(place))


def acted_sign(kind, right, left=None, hands=None, seed=0, **movement):
    """The scripts' whole length is the stroke."""
    track = act(right, left, seed=seed)
    stroke = Stroke(0, len(track) - 1, hands or ("both" if left else "right"))
    movement.setdefault("moving", lm.SIDES if left else (lm.RIGHT,))
    movement = Movement(kind, **movement)
    frames = sorted({stroke.start, stroke.end, *(i for part in movement.parts for i in part)})
    keys = tuple(
        KeyFrame(
            index=index,
            image=BLANK,
            person=BLANK[..., 0],
            bounds=(0, 0, CANVAS, CANVAS),
            detail=CANVAS / CROP.side,
            pose=CROP.to_canvas(track.pose[index]),
            visibility=track.visibility[index],
            hands=CROP.to_canvas(track.hands[index]),
            face=track.face[index],
        )
        for index in frames
    )
    return Sign(None, track, stroke, movement, CROP, keys)


def outlined(name, area, material="skin"):
    rings = (polygon.exterior for polygon in shapely.get_parts(area))
    lines = tuple(Line(np.array(ring.coords)[:-1], closed=True) for ring in rings)
    return Part(name, area, lines, (Region(area, material, (90, 60, 40)),))


def stick_figure(key):
    parts = [outlined("body", shapely.box(350, 440, 674, 960), "cloth")]
    parts.append(outlined("face", face_area(key)))
    for side, name in enumerate(lm.SIDE_NAMES):
        joints = key.pose[[lm.SHOULDER[side], lm.ELBOW[side], lm.WRIST[side]], :2]
        for bone in (joints[:2], joints[1:]):
            parts.append(outlined(f"{name} arm", shapely.LineString(bone).buffer(26)))
        parts.append(outlined(f"{name} hand", hand_area(key, side)))
    return Figure(key.index, tuple(parts))


def stick_drawing(sign, style=None):
    figures = [stick_figure(key) for key in sign.keys]
    return ink_drawing(sign, style, figures).with_marks(plan_marks(sign))
