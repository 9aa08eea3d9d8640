"""Generation, with the checkpoint that ships."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from signsketch.cli.main import main
from signsketch.penet.checkpoint import STARTER
from signsketch.penet.generate import choose_identity, render
from signsketch.penet.handcheck import HandCheck
from signsketch.penet.movie import encode_mp4, steady_frames
from signsketch.penet.reference import reference_pair
from signsketch.penet.training.dataset import read_footage
from signsketch.signing.interchange.openpose import keypoints_from_track
from signsketch.signing.landmarks import RIGHT
from signsketch.signing.video import FileClip
from torch.utils.flop_counter import FlopCounterMode

HEAD, HANDS, TORSO = range(3)


@pytest.fixture
def pose(performance, signing_frame):
    return performance.poses[signing_frame]


def draw(model, pose, seed=0, reference=None, **choices):
    return next(render(model, [pose], choose_identity(model, seed, choices, reference)))


def colour(frame, part):
    return np.median(frame.image[frame.masks[part] > 0.5], axis=0)


def overlap(a, b):
    return ((a > 0.5) & (b > 0.5)).sum() / ((a > 0.5) | (b > 0.5)).sum()


def test_the_starter_is_small_and_has_its_attributes(starter, pose):
    with FlopCounterMode(display=False) as counter:
        frame = draw(starter, pose)
    assert frame.image.shape == (256, 256, 3) and counter.get_total_flops() < 10e9
    assert STARTER.stat().st_size < 30e6
    names = ["skin_tone", "gender_presentation", "age", "clothing_colour"]
    assert list(starter.attributes.values) == names


@pytest.mark.parametrize("seed", range(3))
def test_an_attribute_changes_itself_and_not_the_pose(starter, pose, seed):
    tones = "very dark", "tan", "very light"
    dark, tan, light = (
        draw(starter, pose, seed, skin_tone=t, clothing_colour="red") for t in tones
    )
    assert colour(dark, HANDS).mean() + 20 < colour(tan, HANDS).mean()
    assert colour(tan, HANDS).mean() + 20 < colour(light, HANDS).mean()
    blue = draw(starter, pose, seed, skin_tone="tan", clothing_colour="blue")
    assert colour(tan, TORSO).argmax() == 0 and colour(blue, TORSO).argmax() == 2
    assert np.abs(colour(blue, HANDS) - colour(tan, HANDS)).max() < 20
    assert overlap(dark.masks[HANDS], light.masks[HANDS]) > 0.85


def test_a_feminine_presentation_brings_longer_hair(starter, pose):
    """The head's mask includes the neck, so only what lies beside the jaw counts as hair."""
    (left, top), (right, _) = pose.face[[2, 14]].astype(int)
    beside = np.zeros((256, 256), bool)
    beside[top : int(pose.face[8, 1])] = True
    beside[:, left:right] = False

    def hair(value):
        frames = (draw(starter, pose, seed, gender_presentation=value) for seed in range(8))
        return np.mean([frame.masks[0][beside].sum() for frame in frames])

    assert hair("feminine") > 1.5 * hair("masculine")


def test_a_seed_repeats_and_seeds_differ(starter, pose):
    fixed = starter.attributes.choose({}, 0)
    frames = [draw(starter, pose, seed, **fixed).image.astype(int) for seed in (0, 0, 1, 2, 3)]
    changed = [(np.abs(frame - frames[0]).max(axis=2) > 20).mean() for frame in frames[1:]]
    assert changed[0] == 0 and min(changed[1:]) > 0.005


def test_one_identity_holds_whatever_the_chunks(starter, performance, signing_frame):
    poses = performance.poses[signing_frame - 12 : signing_frame + 3 : 3]
    identity = choose_identity(starter, 4, {})
    single, chunked = (list(render(starter, poses, identity, chunk=size)) for size in (1, 3))
    for a, b in zip(single, chunked, strict=True):
        assert np.abs(a.image.astype(int) - b.image).max() <= 1
    assert np.ptp([colour(frame, TORSO) for frame in single], axis=0).max() < 10


def test_z_carries_the_references_appearance_but_not_its_pose(starter, entries, pose):
    made, true = [], []
    for entry in entries:
        footage, size = read_footage(entry.path), starter.config.reference_size
        views = zip(footage.images[:2], footage.parts > 0, footage.poses(), strict=False)
        a, b = (draw(starter, pose, 0, reference_pair(*view, size)) for view in views)
        assert overlap(a.masks[HANDS], b.masks[HANDS]) > 0.9
        made.append(np.concatenate([colour(a, HANDS), colour(a, TORSO)]))
        pixels = (footage.images[footage.parts == label] for label in (2, 3))
        true.append(np.concatenate([np.median(part, axis=0) for part in pixels]))
    distances = np.linalg.norm(np.array(made)[:, None] - true, axis=2)
    assert list(distances.argmin(axis=1)) == [0, 1, 2]


def test_the_check_passes_the_right_handshape_and_reports_others(
    starter, performance, signing_frame, pose
):
    hands = pose.hands.copy()
    hands[RIGHT, 13:21] = hands[RIGHT, 5:13] + hands[RIGHT, 13] - hands[RIGHT, 5]  # V becomes 4
    images = [draw(starter, p, skin_tone="light").image for p in (pose, replace(pose, hands=hands))]
    doubts = []
    for image in (*images, np.zeros_like(images[0])):
        check = HandCheck(performance.part(signing_frame, 1))
        check.look(0, image)
        doubts.append(" ".join(check.doubts()))
    assert doubts[0] == ""
    assert f"right hand does not match the pose's handshape in frame {signing_frame}" in doubts[1]
    assert "right hand cannot be read back" in doubts[2]


def test_uneven_frame_times_are_kept():
    times = np.array([3, 3.04, 3.08, 3.4, 3.44])
    video = encode_mp4([np.zeros((64, 64, 3), np.uint8)] * 5, times, 64)
    np.testing.assert_allclose([f.time for f in FileClip(video).frames()], times - 3, atol=1e-3)
    assert list(steady_frames(times)) == [0, 2, 2, 3, 4]


def test_the_command_makes_a_video_from_a_clip_and_a_reference(
    starter, models, sample_clip, signing_frame, tmp_path, capsys
):
    images = list(FileClip(sample_clip).read(range(signing_frame, signing_frame + 4)).values())
    clip, output = tmp_path / "tēnā koe.mp4", tmp_path / "new" / "手话.mp4"
    clip.write_bytes(encode_mp4(images, np.arange(4) / 25, len(images[0])))
    Image.fromarray(images[0]).convert("RGBA").save(tmp_path / "her.png")
    options = ["--attribute", "clothing colour=Red", "--reference", str(tmp_path / "her.png")]
    assert main(["generate", str(clip), "-o", str(output), "--background", "white", *options]) == 0
    said = capsys.readouterr().out
    assert "4 frames. clothing_colour=red\n" in said and "of 4 raised hands" in said
    frames = [frame.image for frame in FileClip(output).frames()]
    assert len(frames) == 4 and frames[0][0, 0].min() > 245 and frames[0][220, 140].argmax() == 0


def test_the_command_takes_keypoints_and_refuses_what_would_lose_or_mislead(
    sample_track, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "poses.json").write_text(json.dumps(keypoints_from_track(sample_track)[:3]))
    assert main(["generate", "poses.json", "-o", "a.mp4", "--no-check"]) == 0
    kept = (tmp_path / "a.mp4").read_bytes()
    for arguments, message in (
        ("poses.json -o a.mp4", "--force"),
        ("a.mp4 -o a.mp4 --force", "the clip itself"),
        ("poses.json -o b.avi", ".mp4 file"),
        ("poses.json -o b.mp4 --checkpoint lost.safetensors", "no such PENet checkpoint"),
        ("poses.json -o b.mp4 --attribute age=ancient", "middle, older, young"),
        ("poses.json -o b.mp4 --background nope", "not a colour"),
    ):
        assert main(["generate", *arguments.split()]) == 1
        assert message in capsys.readouterr().err
    assert (tmp_path / "a.mp4").read_bytes() == kept and not (tmp_path / "b.mp4").exists()
