from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely
from signsketch.drawing.ink import draw_figure
from signsketch.signing.framing import frame_sign
from signsketch.signing.hand.measure import measure_hands
from signsketch.signing.hand.reading import Region
from signsketch.signing.hand.shaping import shape_hands
from signsketch.signing.keyframe import CANVAS, Crop
from signsketch.signing.landmarkers import landmarkers
from signsketch.signing.landmarks import FINGERTIPS, INDEX, NOSE, SHOULDER, WRIST
from signsketch.signing.tracker import track_clip
from signsketch.signing.video import ArrayClip


@pytest.fixture(scope="module")
def scene(sample_sign):
    """The track, the last frame of the stroke with its image, and a moving side."""
    index = sample_sign.stroke.end
    image = sample_sign.clip.read([index])[index]
    return sample_sign.track, index, image, sample_sign.movement.moving[0]


@pytest.mark.parametrize("side", [40, 300, 1000, 2500])
def test_a_crop_puts_pixels_where_it_puts_points(side):
    image = np.zeros((1500, 2000), np.float32)
    image[694:706, 1294:1306] = 1
    crop = Crop.around(np.array([1300 + side / 7, 700 - side / 5]), side)
    cut = cv2.moments(crop.cut(image, 256))
    centre = (np.array([cut["m10"], cut["m01"]]) / cut["m00"] + 0.5) * CANVAS / 256
    assert centre == pytest.approx(crop.to_canvas(np.array([1300.0, 700])), abs=1)


@pytest.mark.parametrize(("zoom", "turn", "mirror"), [(1, 25, False), (1.2, -20, True)])
def test_every_view_of_a_hand_gives_its_landmarks_in_the_frame(scene, zoom, turn, mirror):
    track, index, image, side = scene
    hand, unit = track.hands[index, side], track.shoulder_width
    with landmarkers() as tools:
        reading = Region.of_hand(hand, unit).varied(zoom, turn).read(tools, image, mirror)
    assert np.linalg.norm((reading.points - hand)[:, :2], axis=1).mean() < 0.03 * unit
    assert reading.belief(side) > 0.5
    assert reading.belongs_to(side, track.pose[index])
    assert not reading.belongs_to(1 - side, track.pose[index])


def test_a_track_does_not_depend_on_what_was_tracked_before(sample_sign):
    frames = np.stack(list(sample_sign.clip.read(range(10, 22)).values()))
    first = track_clip(ArrayClip(frames, 25))
    track_clip(ArrayClip(frames[::-4, :, ::-1], 7))
    again = track_clip(ArrayClip(frames, 25))
    for name in ("pose", "hands", "face"):
        np.testing.assert_array_equal(getattr(first, name), getattr(again, name))


def test_one_crop_holds_the_head_and_the_whole_path(sample_sign):
    sign = sample_sign
    frames = slice(sign.stroke.start, sign.stroke.end + 1)
    path = sign.crop.to_canvas(sign.track.hands[frames, sign.movement.moving, :, :2])
    assert 0 < np.nanmin(path) < np.nanmax(path) < CANVAS
    for key in sign.keys:
        assert key.pose[NOSE, 1] > 0.6 * key.shoulder_width
        assert key.person[tuple(key.pose[NOSE, 1::-1].astype(int))] > 128
        assert key.doubts == ()


def measure(track, scene):
    _, index, image, side = scene
    keys = {index: measure_hands(track, index, {index: image}, (side,))}
    return shape_hands(track, {index: image}, keys, (side,))[index]


def test_a_wrong_tracked_handshape_is_outvoted(scene):
    track, index, _, side = scene
    hands = track.hands.copy()
    hands[index, side, FINGERTIPS] = hands[index, side, 0]
    measured = measure(replace(track, hands=hands), scene).hands
    error = np.linalg.norm((measured - track.hands[index])[side, FINGERTIPS, :2], axis=1)
    assert error.max() < 0.06 * track.shoulder_width

    imported = replace(track, hands=hands, imported=True)
    kept = measure(imported, scene).hands
    np.testing.assert_array_equal(kept, hands[index])


def test_blur_and_the_edge_of_the_picture_raise_doubts(scene):
    track, index, _, side = scene
    sharpness = track.sharpness.copy()
    sharpness[index] /= 4
    narrow = (int(np.median(track.hands[index, side, :, 0])), track.size[1])
    for change, words in (({"sharpness": sharpness}, "blurred"), ({"size": narrow}, "leaves")):
        doubts = measure(replace(track, **change), scene).doubts
        assert len(doubts) == 1
        assert words in doubts[0]


def test_a_hand_that_is_not_found_gets_a_doubt_and_no_fingers(sample_sign, scene):
    track, _, _, side = scene
    hands, seen = track.hands.copy(), track.hand_seen.copy()
    hands[:, side], seen[:, side] = np.nan, False
    lost = replace(track, hands=hands, hand_seen=seen, imported=True)
    key = frame_sign(sample_sign.clip, lost, sample_sign.stroke, sample_sign.movement).end
    assert "without fingers" in key.doubts[0]
    name = f"{('left', 'right')[side]} hand"
    (hand,) = (part for part in draw_figure(key).parts if part.name == name)
    inside = hand.silhouette.buffer(-0.02 * key.shoulder_width)
    assert hand.lines
    assert not any(inside.intersects(shapely.LineString(line.points)) for line in hand.lines)


def test_a_hand_that_hangs_through_a_part_of_a_compound_raises_no_doubt(sample_sign):
    track, stroke = sample_sign.track, replace(sample_sign.stroke, hands="both")
    middle = (stroke.start + stroke.end) // 2

    def doubts(*parts):
        movement = replace(sample_sign.movement, kind="compound", parts=parts)
        return " ".join(frame_sign(sample_sign.clip, track, stroke, movement).doubts)

    assert "left hand" in doubts((stroke.start, stroke.end))
    assert "left hand" not in doubts((stroke.start, middle), (middle, stroke.end))


@pytest.mark.parametrize(("drop", "drawn"), [(1.0, True), (1.45, False)])
def test_a_resting_hand_below_the_waist_is_left_out_whatever_its_arm_suggests(scene, drop, drawn):
    track, index, image, side = scene
    pose, hands, seen = track.pose.copy(), track.hands.copy(), track.hand_seen.copy()
    level, unit = pose[index, SHOULDER, 1].mean(), track.shoulder_width
    pose[index, [WRIST[1 - side], INDEX[1 - side]], 1] = level + 1.2 * unit
    hands[index, 1 - side], seen[index] = hands[index, side], True
    hands[index, 1 - side, :, 1] += level + drop * unit - hands[index, side, :, 1].mean()
    track = replace(track, pose=pose, hands=hands, hand_seen=seen)
    measured = measure_hands(track, index, {index: image}, (side,))
    assert np.isfinite(measured.hands[1 - side]).all() == drawn


def test_what_one_clip_hides_does_not_seem_hidden_in_the_next(sample_sign):
    frames = np.stack(list(sample_sign.clip.read(range(6)).values()))
    cut_off = np.ascontiguousarray(frames[:, : frames.shape[1] // 2])
    first = track_clip(ArrayClip(frames, 25))
    other = track_clip(ArrayClip(np.repeat(cut_off, 4, axis=0), 25))
    again = track_clip(ArrayClip(frames, 25))
    assert np.abs(other.visibility[-1] - first.visibility[0]).max() > 0.3
    assert again.visibility == pytest.approx(first.visibility, abs=1e-4)
