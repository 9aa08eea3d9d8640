"""The correction formats and their effect, without ComfyUI."""

import json
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from signsketch.drawing.corrections import read_marks
from signsketch.signing.corrections.frames import FrameCorrection, corrected_stroke, read_frames
from signsketch.signing.corrections.hands import correct_hands, read_hands
from signsketch.signing.corrections.masks import (
    BODY_PARTS,
    PARTS,
    SignMasks,
    correct_masks,
    read_masks,
)
from signsketch.signing.errors import SignSketchError
from signsketch.signing.keyframe import CANVAS, Crop
from signsketch.signing.masks import part_masks
from signsketch.signing.source import fingerprint
from signsketch.signing.video import ArrayClip, FileClip

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=60)
CLIP = "0123456789abcdef"
JOINTS = [[100 + 3 * i, 200 - 2 * i, -i] for i in range(21)]
# Version 1 of each format, as workflows hold it. These must stay readable.
VALID = {
    read_frames: {"sign": 1, "start": 3, "end": 9},
    read_hands: {"hands": [{"frame": 9, "side": "right", "joints": JOINTS}]},
    read_masks: {
        "masks": [{"frame": 9, "part": "head", "crop": [0, 0, 512], "runs": [5, 7, CANVAS**2 - 12]}]
    },
    read_marks: {
        **{"start": 3, "end": 9, "crop": [10, 20, 512]},
        "marks": [{"kind": "arrow", "points": [[100, 200], [300, 400]], "part": 0, "side": 1}],
    },
}
each_reader = pytest.mark.parametrize("read", VALID, ids=lambda read: read.__name__)
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=4)
    | st.just(10**400),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=5,
)


def text(**fields):
    return json.dumps({"version": 1, "clip": CLIP, **fields})


@each_reader
def test_version_1_is_read_and_empty_text_is_no_correction(read):
    assert read(text(**VALID[read], added_later=True)).clip == CLIP
    assert read("") is None and read(" \n") is None


@each_reader
def test_a_newer_version_asks_for_an_update(read):
    with pytest.raises(SignSketchError, match=r"version 2.*Update SignSketch"):
        read(text(version=2))


@each_reader
@pytest.mark.parametrize(
    "bad", ["{", "[]", "7", "[" * 5000, '{"version": 1}', '{"clip": "a"}'], ids=len
)
def test_text_that_is_no_correction_gets_a_clear_error(read, bad):
    with pytest.raises(SignSketchError, match="correction cannot be used"):
        read(bad)


@each_reader
@SEEDED
@given(data=st.data())
def test_any_value_anywhere_is_read_or_refused_clearly(read, data):
    whole = container = json.loads(text(**VALID[read]))
    while True:
        keys = list(container) if isinstance(container, dict) else range(len(container))
        key = data.draw(st.sampled_from(keys))
        if not isinstance(container[key], dict | list) or data.draw(st.integers(0, 3)) == 3:
            break
        container = container[key]
    container[key] = data.draw(json_values)
    try:
        assert read(json.dumps(whole)).clip == whole["clip"]
    except SignSketchError as error:
        assert "correction" in str(error)


crops = st.builds(Crop, st.floats(-50, 50), st.floats(-50, 50), st.floats(400, 700))


@SEEDED
@given(crops)
def test_marks_keep_their_place_on_the_signer_in_any_crop(crop):
    (mark,) = read_marks(text(**VALID[read_marks])).seen_through(crop)
    assert np.allclose(crop.from_canvas(np.array(mark.points)), [[60, 120], [160, 220]], atol=0.1)


def runs_of(mask):
    return np.diff([0, *np.flatnonzero(np.diff(mask.ravel(), prepend=False)), mask.size]).tolist()


def box(left, top, right, bottom):
    mask = np.zeros((CANVAS, CANVAS), bool)
    mask[top:bottom, left:right] = True
    return mask


def painted(mask, crop, frame=9, part="head"):
    entry = {"frame": frame, "part": part, "crop": [crop.x, crop.y, crop.side]}
    return read_masks(text(masks=[entry | {"runs": runs_of(mask)}]))


@settings(SEEDED, max_examples=15)
@given(crops, crops)
def test_a_painted_mask_is_exact_in_its_crop_and_keeps_its_place_in_another(ours, other):
    mask, nothing = box(300, 320, 420, 400), box(0, 0, 0, 0)
    (stored,) = painted(mask, ours).masks
    assert np.array_equal(stored.seen_through(ours, ~nothing), mask)
    centre = np.argwhere(stored.seen_through(other, nothing)).mean(axis=0)[::-1] + 0.5
    assert np.allclose(other.from_canvas(centre), ours.from_canvas(np.array([360, 360])), atol=0.7)


def test_a_fingerprint_follows_content_and_trim_but_not_the_name(tmp_path, sample_clip):
    copy = shutil.copy(sample_clip, tmp_path / "Māori 手.mp4")
    known = fingerprint(FileClip(sample_clip), 9)
    assert known == fingerprint(FileClip(copy), 9) == fingerprint(FileClip(copy.read_bytes()), 9)
    assert known != fingerprint(FileClip(copy, start=0.2), 9)
    shutil.copy(sample_clip.with_name("arc.mp4"), copy)
    assert known != fingerprint(FileClip(copy), 9)


def test_the_fingerprint_recipe_never_changes():
    frames = np.arange(5 * 8 * 8 * 3).astype(np.uint8).reshape(5, 8, 8, 3)
    assert fingerprint(FileClip(b"clip", start=1.5), 0) == "7db61d14499d37f9"
    assert fingerprint(ArrayClip(frames, 25), 5) == "8a1ef703caa8eaee"


def test_frames_apply_to_their_own_clip_and_sign_only(sample_clip, sample_track):
    choose = partial(corrected_stroke, FileClip(sample_clip), sample_track, CLIP)
    automatic = choose(1).stroke
    start, end = automatic.start + 2, automatic.end - 3
    correction = FrameCorrection(CLIP, 1, start, end)
    stroke = choose(1, correction).stroke
    assert (stroke.start, stroke.end) == (start, end)
    for foreign, named in [({"clip": "other"}, "another clip"), ({"sign": 2}, "sign 2")]:
        stroke = choose(1, replace(correction, **foreign)).stroke
        assert (stroke.start, stroke.end) == (automatic.start, automatic.end)
        assert named in stroke.doubts[-1]
    stroke = choose(1, correction, end=end + 1).stroke
    assert (stroke.start, stroke.end) == (start, end + 1)
    with pytest.raises(SignSketchError, match="sign 3 was asked for, but one sign was found"):
        choose(3)


def test_a_placed_hand_replaces_that_hand_and_the_doubts_about_it(sample_sign):
    doubts = ("The right hand is blurred.", "The left hand is blurred.")
    end = replace(sample_sign.end, doubts=doubts, restored={1: sample_sign.start.hands[1]})
    end = replace(end, shapes={0: np.zeros((21, 3)), 1: np.zeros((21, 3))})
    sign = replace(sample_sign, keys=(sample_sign.start, end))
    before = sign.end.hands.copy()

    def placed(frame, clip=CLIP):
        hands = [{"frame": int(frame), "side": "right", "joints": JOINTS}]
        return correct_hands(sign, clip, read_hands(text(hands=hands)))

    corrected = placed(sign.end.index)
    assert np.allclose(sign.crop.from_canvas(corrected.end.drawn_hand(1)), JOINTS, atol=0.01)
    assert list(corrected.end.shapes) == [0]
    assert corrected.end.doubts == doubts[1:] and corrected.start is sign.start
    assert np.array_equal(sign.end.hands, before, equal_nan=True)
    for skipped, named in [(placed(1), "frame 1,"), (placed(sign.end.index, "x"), "another clip")]:
        assert skipped.keys == sign.keys
        assert named in skipped.stroke.doubts[-1]


def test_marks_outlast_a_nudge_of_the_frames_but_not_another_sign(sample_sign):
    start, end = int(sample_sign.stroke.start), int(sample_sign.stroke.end)

    def objection(start, end, clip=CLIP):
        marks = read_marks(text(**VALID[read_marks] | {"start": start, "end": end}))
        return marks.objection(sample_sign, clip)

    assert objection(start + 1, end + 2) is None
    assert f"frames {end} to {end + 20}" in objection(end, end + 20)
    assert "another clip" in objection(start, end, "other")


@pytest.mark.parametrize("view", ["auto", "above", None, ["left"]])
def test_marks_name_a_view_that_can_have_been_drawn(view):
    with pytest.raises(SignSketchError, match='"view" must be one of front, left, right'):
        read_marks(text(**VALID[read_marks], view=view))


@pytest.fixture(scope="module")
def masks(sample_sign):
    return SignMasks(sample_sign, (part_masks(sample_sign.start), part_masks(sample_sign.end)))


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("mask", [box(250, 200, 560, 700), box(0, 0, 0, 0)], ids=["box", "empty"])
def test_the_parts_still_add_up_to_the_person_after_any_is_replaced(masks, part, mask):
    before = masks.pick(1, part)
    changed = masks.with_part(1, part, mask)
    assert np.array_equal(changed.pick(1, part), mask)
    planes = [changed.pick(1, name) for name in ("both hands", *BODY_PARTS[2:])]
    assert np.array_equal(np.sum(planes, axis=0), changed.pick(1, "person"))
    assert np.array_equal(masks.pick(1, part), before)


def test_what_a_part_gives_up_joins_its_surroundings(masks):
    rows, columns = np.nonzero(masks.pick(1, "torso"))
    x, y = int(columns.mean()), int(rows.mean())
    on_chest, in_the_air = box(x - 20, y - 20, x + 20, y + 20), box(960, 10, 1000, 50)
    wrong = masks.with_part(1, "left hand", on_chest | in_the_air)
    assert not wrong.pick(1, "torso")[on_chest].any()
    mended = wrong.with_part(1, "left hand", box(0, 0, 0, 0))
    assert mended.pick(1, "torso")[on_chest].all()
    assert not mended.pick(1, "person")[in_the_air].any()


def test_a_painted_mask_applies_to_its_own_clip_and_frame_only(masks):
    mask, sign = box(400, 100, 620, 380), masks.sign
    correction = painted(mask, sign.crop, int(sign.end.index))
    corrected = correct_masks(masks, CLIP, correction)
    assert np.array_equal(corrected.pick(1, "head"), mask) and corrected.keys[0] is masks.keys[0]
    assert "another clip" in correct_masks(masks, "other", correction).doubts[0]
    skipped = correct_masks(masks, CLIP, painted(mask, sign.crop, 1))
    assert skipped.keys == masks.keys and "frame 1," in skipped.doubts[0]
