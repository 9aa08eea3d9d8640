"""PENet's nodes and workflows, in the real ComfyUI."""

import shutil

import pytest
import torch
from comfy_host import PACK
from PIL import Image
from signsketch.penet.checkpoint import STARTER
from signsketch.signing.errors import SignSketchError
from signsketch.signing.interchange.openpose import keypoints_from_track
from signsketch.signing.source import TrackedClip
from signsketch.signing.video import FileClip


@pytest.fixture(scope="module")
def model(comfy):
    return comfy.run("PENetLoader")[0]


@pytest.fixture
def track(sample_clip, sample_track):
    return TrackedClip(FileClip(sample_clip), sample_track)


def test_a_track_gives_frames_masks_video_and_a_report(comfy, model, track, signing_frame):
    from comfy import model_management

    inputs = {"first_frame": signing_frame, "frame_count": 3, "attributes": "age=older"}
    images, video, head, hands, torso, made, report = comfy.run(
        "PENetGenerate", model=model, track=track, **inputs
    )
    assert images.shape == (3, 256, 256, 3) and video.get_frame_rate() == 25
    assert head.shape == (3, 256, 256) and (head + hands + torso).max() <= 1.001
    x, y = made.track.hands[0, 1, 9, :2].astype(int)
    assert hands[0, y, x] > 0.9 and len(made.track) == 3
    assert "age=older" in report and "of 3 raised hands" in report
    assert model.patcher in model_management.loaded_models()


def test_one_pose_keypoint_a_sign_and_a_reference(comfy, model, sample_track, sample_sign):
    single = keypoints_from_track(sample_track)[30:31]
    reference = torch.from_numpy(sample_sign.start.image)[None] / 255
    images, *_, report = comfy.run(
        "PENetGenerate", model=model, pose_keypoint=single, reference=reference
    )
    assert len(images) == 1 and "=" not in report  # no attribute was read off the picture
    (skeletons,) = comfy.run("PENetSkeleton", sign=sample_sign)
    assert len(skeletons) == sample_sign.stroke.end - sample_sign.stroke.start + 1


def test_mistakes_are_named(comfy, model, track):
    for inputs, message in (
        ({"model": None, "track": track}, "No checkpoint"),
        ({"model": model}, "exactly one"),
        ({"model": model, "track": track, "first_frame": 999}, "no frame 999"),
        ({"model": model, "track": track, "reference": torch.ones(1, 64, 64, 3)}, "reference"),
    ):
        with pytest.raises(SignSketchError, match=message):
            comfy.run("PENetGenerate", **inputs)


def test_the_loader_offers_safetensors_only(comfy):
    folder = comfy.base / "models" / "penet"
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("mine.safetensors", "old.pt"):
        shutil.copy(STARTER, folder / name)
    try:
        assert "skin_tone: " in comfy.run("PENetLoader", checkpoint="mine.safetensors")[1]
        with pytest.raises(SignSketchError, match="no such checkpoint"):
            comfy.run("PENetLoader", checkpoint="old.pt")
    finally:
        for path in folder.iterdir():
            path.unlink()


def test_training_is_saved_by_cancel_and_resumes(comfy, prepared, track, offline, monkeypatch):
    from comfy import model_management
    from signsketch.penet.training.trainer import Trainer

    shutil.copytree(prepared, comfy.base / "input" / "mine")
    inputs = {"signers": "mine/signers.csv", "preset": "test", "steps": 2}
    step, steps = Trainer.step, []

    def cancel_once(self):
        model_management.interrupt_current_processing(not steps)
        steps.append(self.done)
        return step(self)

    monkeypatch.setattr(Trainer, "step", cancel_once)
    with pytest.raises(model_management.InterruptProcessingException):
        comfy.run("PENetTrain", **inputs)
    trained, samples = comfy.run("PENetTrain", **inputs)
    assert steps == [0, 1] and samples.shape == (1, 256, 256, 3)
    assert comfy.run("PENetGenerate", model=trained, track=track, frame_count=1)[0].shape[1] == 64
    comfy.run("PENetLoader", checkpoint="output/penet/my_signers/penet.safetensors")

    with pytest.raises(SignSketchError, match="outside"):
        comfy.run("PENetTrain", **inputs, run_name="../elsewhere")
    (comfy.base / "input" / "mine" / "signers.csv").write_text("file,signer\n../../a.mp4,a")
    with pytest.raises(SignSketchError, match="outside"):
        comfy.run("PENetTrain", **inputs)
    shutil.rmtree(comfy.base / "output" / "penet")


def test_the_workflows_run_on_the_sample(server, models):
    runs = {}
    with server.editor() as editor:
        for name in ("video", "grid", "illustration"):
            editor.open(PACK / "workflows" / f"penet_{name}.json")
            if name != "grid":
                editor.set("PENetGenerate", "check_hands", False)
            runs[name] = editor.queue()
    assert len(list(FileClip(runs["video"].files(".mp4")[0]).frames())) > 50
    with Image.open(runs["grid"].files(".png")[0]) as grid:
        assert grid.size == (768, 512)
    assert b"<path" in runs["illustration"].files(".svg")[0].read_bytes()
