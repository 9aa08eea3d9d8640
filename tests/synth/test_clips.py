import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from signsketch.signing.errors import SignSketchError
from signsketch.signing.landmarks import LEFT, RIGHT
from signsketch.signing.stroke import MOVEMENT_KINDS
from signsketch.signing.video import FileClip
from signsketch.tools.synth.__main__ import ROOT, main
from signsketch.tools.synth.clip import SyntheticClip
from signsketch.tools.synth.gesture import MOTIONS, Gesture, Posture, random_gesture
from signsketch.tools.synth.performance import Performance
from signsketch.tools.synth.samples import SAMPLE_NAMES, sample
from signsketch.tools.synth.surface import Label

SAMPLES = ROOT / "samples"


def path_of(gesture, side=None):
    timing = Performance(gesture)
    side = gesture.dominant if side is None else side
    times = np.linspace(timing.start, timing.end, 61)
    return np.array([timing.pose(time).hands[side].place for time in times])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("motion", "low", "high"),
    [("line", 0.97, 1), ("arc", 0.7, 0.9), ("circle", 0, 0.03), ("repeat", 0.18, 0.22)],
)
def test_a_path_is_as_direct_as_its_class_says(seed, motion, low, high):
    path = path_of(random_gesture(seed, motion))
    length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    assert length > 1
    assert low <= np.linalg.norm(path[-1] - path[0]) / length <= high


@pytest.mark.parametrize("motion", ["twist", "change", "hold"])
def test_a_local_movement_and_a_hold_stay_in_place(motion):
    gesture = random_gesture(4, motion)
    timing = Performance(gesture)
    first, last = (timing.pose(t).hands[gesture.dominant] for t in (timing.start, timing.end))
    assert np.ptp(path_of(gesture), axis=0).max() < 0.05
    assert (first.axes[:, 2] @ last.axes[:, 2] < -0.5) == (motion == "twist")
    assert (np.abs(first.angles - last.angles).max() > 30) == (motion == "change")


def test_the_other_hand_mirrors_alternates_or_keeps_still():
    gesture = Gesture("repeat", (Posture("S", "neutral"), Posture("S", "shoulder")))

    def heights(other):
        return [path_of(replace(gesture, other=other), side)[:, 1] for side in (LEFT, RIGHT)]

    assert np.corrcoef(heights("mirror"))[0, 1] > 0.99
    assert np.corrcoef(heights("alternate"))[0, 1] < -0.99
    assert np.ptp(heights(Posture("flat", "waist", "up", "in"))[0]) < 0.05


@pytest.mark.parametrize("seed", range(len(MOTIONS)))
def test_hands_are_still_in_both_windows_and_never_jump(seed):
    clip = replace(sample("line"), gesture=random_gesture(seed, MOTIONS[seed]))
    truth, side = clip.truth, clip.gesture.dominant
    hands = np.array([clip.landmarks(i).hands[side, :, :2] for i in range(len(clip))])
    steps = np.linalg.norm(np.diff(hands, axis=0), axis=-1).max(axis=1) / clip.scene.size[1]
    for first, last in (truth["start_window"], truth["end_window"]):
        assert steps[first:last].max() < 0.004
    assert 0.03 < steps.max() < 0.2
    covered = [i for phase in truth["phases"] for i in range(phase["first"], phase["last"] + 1)]
    assert covered == list(range(len(clip)))


def test_random_gestures_are_repeatable_and_cover_every_class():
    gestures = [random_gesture(seed) for seed in range(80)]
    assert gestures == [random_gesture(seed) for seed in range(80)]
    assert {gesture.movement for gesture in gestures} == set(MOVEMENT_KINDS)
    assert {gesture.hands for gesture in gestures} == {"left", "right", "both"}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Posture("Z", "chest"), "not a handshape"),
        (lambda: Posture("V", "knee"), "not a place"),
        (lambda: Posture("V", "chest", "sideways"), "not a direction"),
        (lambda: Posture("V", "chest", "up", "up"), "cannot face"),
        (lambda: Gesture("line", (Posture("V", "chest"),)), "takes 2 postures"),
    ],
)
def test_an_impossible_description_is_refused(make, message):
    with pytest.raises(SignSketchError, match=message):
        make()


def test_an_open_shutter_blurs_the_moving_hand_only():
    sharp = sample("line")
    sharp = replace(sharp, scene=replace(sharp.scene, size=(256, 256)))
    middle = (sharp.truth["start_frame"] + sharp.truth["end_frame"]) // 2
    picture = sharp.picture(middle)
    change = np.abs(replace(sharp, shutter=0.8).image(middle) - picture.image.astype(int)).mean(-1)
    assert change[picture.parts == Label.RIGHT_HAND].mean() > 8
    assert change[picture.parts == Label.LEFT_ARM].mean() < 1


def test_the_samples_are_small_and_one_for_each_class():
    videos = sorted(SAMPLES.glob("*.mp4"))
    assert [video.stem for video in videos] == sorted(MOVEMENT_KINDS)
    assert sum(video.stat().st_size for video in videos) < 3_000_000


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_a_shipped_sample_is_what_the_generator_makes(name):
    saved = json.loads((SAMPLES / f"{name}.json").read_bytes())
    clip = SyntheticClip.load(SAMPLES / f"{name}.json")
    assert saved == json.loads(json.dumps(sample(name).truth))
    assert saved["movement"] == name
    frames = list(FileClip(SAMPLES / f"{name}.mp4").frames())
    assert len(frames) == saved["frames"]
    picture = clip.picture(saved["end_frame"])
    change = np.abs(frames[saved["end_frame"]].image - picture.image.astype(int))
    assert change[picture.parts >= Label.LEFT_HAND].mean() < 5


def test_a_truth_file_from_a_newer_release_or_of_another_kind_is_refused(tmp_path):
    path = tmp_path / "clip.json"
    path.write_text(json.dumps(sample("line").truth | {"version": 99}))
    with pytest.raises(SignSketchError, match="newer"):
        SyntheticClip.load(path)
    path.write_text("[]")
    with pytest.raises(SignSketchError, match="does not describe"):
        SyntheticClip.load(path)


def test_the_command_writes_a_clip_with_all_its_truth(tmp_path):
    main(["clips", "-o", str(tmp_path), "--seed", "3", "--size", "128x96", "--motion", "hold"])
    truth = json.loads((tmp_path / "synthetic0003.json").read_bytes())
    frames = list(FileClip(tmp_path / "synthetic0003.mp4").frames())
    assert (truth["movement"], truth["frames"]) == ("hold", len(frames))
    with np.load(tmp_path / "synthetic0003.npz") as arrays:
        assert arrays["parts"].shape == arrays["depth"].shape == (len(frames), 96, 128)
        assert arrays["hands"].shape == (len(frames), 2, 21, 3)
        assert 1200 < np.median(arrays["depth"][arrays["parts"] > 0]) < 3200
    with pytest.raises(SystemExit):
        main(["clips", "-o", str(tmp_path), "--size", "127x96"])


def test_the_training_set_has_penets_parts_and_framing(tmp_path):
    main(["training", "-o", str(tmp_path), "--signers", "2", "--poses", "3"])
    with (tmp_path / "signers.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["file"] for row in rows] == ["signer0000.npz", "signer0001.npz"]
    with np.load(tmp_path / rows[0]["file"]) as arrays:
        assert arrays["images"].shape == (3, 256, 256, 3)
        assert set(np.unique(arrays["parts"])) == {0, 1, 2, 3}
        shoulders = arrays["pose"][:, 11:13, :2]
    assert np.abs(shoulders.mean(axis=1) - 128).max() < 15
    assert np.abs(np.ptp(shoulders[..., 0], axis=1) - 95).max() < 20


def test_training_hands_often_meet_and_workers_render_the_same_set(tmp_path):
    for workers in "12":
        options = ["--signers", "2", "--poses", "20", "--workers", workers]
        main(["training", "-o", str(tmp_path / workers), *options])
    lists = [(tmp_path / workers / "signers.csv").read_bytes() for workers in "12"]
    one, two = ([dict(np.load(p)) for p in sorted((tmp_path / w).glob("*.npz"))] for w in "12")
    assert lists[0] == lists[1]
    np.testing.assert_equal(one, two)
    left, right = np.concatenate([signer["hands"] for signer in one])[..., :2].swapaxes(0, 1)
    gaps = np.linalg.norm(left[:, :, None] - right[:, None], axis=-1).min(axis=(1, 2))
    assert 0.25 < (gaps < 16).mean() < 0.7  # by chance, one pair in twenty


def test_the_tracker_agrees_with_the_calibrated_landmarks(sample_track):
    clip = sample("line")
    frame = clip.truth["end_frame"]
    true = clip.landmarks(frame, as_tracked=True)
    for found, expected, limit in (
        (sample_track.hands[frame, RIGHT], true.hands[RIGHT], 0.03),
        (sample_track.face[frame], true.face, 0.012),
        (sample_track.pose[frame, :13], true.pose[:13], 0.05),
    ):
        errors = np.linalg.norm((found - expected)[:, :2], axis=1)
        assert np.median(errors) < limit * sample_track.shoulder_width
