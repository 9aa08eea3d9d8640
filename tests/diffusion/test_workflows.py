"""The shipped workflows in the real server and editor."""

import shutil

import numpy as np
import pytest
from comfy_host import PACK, RunFailed
from PIL import Image

CHECKPOINT = "v1-5-pruned-emaonly-fp16.safetensors"
SIGN_WORKFLOWS = ("illusign", "illusign_public_code", "illusign_ink_edges")
QUICK = {"Size.value": 64, "DDPMInvert.steps": 3, "DDPMInvert.skip": 1}
QUICK_SIGN = QUICK | {
    "QueryOverlay.free_steps": 1,
    "QueryOverlay.force": True,
    "SignSave.size": 256,
}
SET_ALL = """(widgets) => {
  for (const [target, value] of Object.entries(widgets)) {
    const [kind, name] = target.split(".");
    for (const node of app.graph.nodes.filter((n) => [n.type, n.title].includes(kind)))
      node.widgets.find((widget) => widget.name === name).value = value;
  }
}"""


@pytest.fixture(scope="module")
def stocked(server, small_checkpoint):
    """The server, with the small checkpoint under SD1.5's name."""
    shutil.copyfile(small_checkpoint, server.base / "models" / "checkpoints" / CHECKPOINT)
    return server


@pytest.fixture(scope="module")
def clip(request, stocked, sample_clip):
    """A real clip where there is one, else a sample; in the server's input folder."""
    try:
        path = request.getfixturevalue("shared_data") / "clips" / "asl_hello_us03.mp4"
    except pytest.skip.Exception:
        path = sample_clip
    return shutil.copyfile(path, stocked.base / "input" / f"illusign{path.suffix}").name


@pytest.fixture(scope="module")
def editor(stocked, clip, models):
    with stocked.editor() as editor:
        yield editor


def queue(editor, name, widgets):
    editor.open(PACK / "workflows" / f"{name}.json")
    editor.page.evaluate(SET_ALL, widgets)
    run = editor.queue()
    (loader,) = (n for n in editor.save()["nodes"] if n["type"] == "CheckpointLoaderSimple")
    (download,) = loader["properties"]["models"]
    assert (download["name"], download["directory"]) == (CHECKPOINT, "checkpoints")
    assert f"/{CHECKPOINT}" in download["url"]
    assert editor.errors == []
    (saved,) = run.files(".png")
    return run, np.asarray(Image.open(saved).convert("RGB")).astype(int)


@pytest.mark.parametrize("name", SIGN_WORKFLOWS)
def test_a_sign_workflow_runs_to_its_saved_picture(editor, clip, name):
    run, picture = queue(editor, name, QUICK_SIGN | {"LoadVideo.file": clip})
    assert "skipped" not in run.of("QueryOverlay")["signsketch"][0]["summary"]
    orange = np.abs(picture - (0xF2, 0x6A, 0)).sum(2) < 30
    assert orange.any() and len(np.unique(picture[~orange], axis=0)) > 500

    inversions = [n["inputs"] for n in run.prompt.values() if n["class_type"] == "DDPMInvert"]
    assert len({inputs["seed"] for inputs in inversions}) == 7
    assert {inputs["replay_unguided"] for inputs in inversions} == {"public" in name}


def test_a_skipped_overlay_still_shows_the_end_pose(editor, stocked):
    in_place = shutil.copyfile(PACK / "samples" / "local.mp4", stocked.base / "input" / "own.mp4")
    widgets = QUICK_SIGN | {"LoadVideo.file": in_place.name, "QueryOverlay.force": False}
    run, picture = queue(editor, "illusign", widgets)
    assert "skipped" in run.of("QueryOverlay")["signsketch"][0]["summary"]
    assert picture.shape[1] > 1.5 * picture.shape[0], "two poses stand side by side"


def test_the_style_transfer_workflow_runs_and_a_slider_repeats_no_inversion(editor):
    _, picture = queue(editor, "illusign_style_transfer", QUICK)
    assert picture.shape == (64, 64, 3) and picture.std() > 1
    editor.set("StyleInjectKSampler", "gamma", 0.8)
    assert editor.queue().ran() == {"StyleInjectKSampler", "VAEDecode", "SaveImage"}


def two_inversions(server, **second):
    """An API prompt with the inversions "a" and "b"."""
    node = server.node
    shared = {"model": ["model", 0], "positive": ["text", 0], "latent": ["latent", 0]}
    shared |= {"steps": 2, "skip": 1}
    return {
        "model": node("CheckpointLoaderSimple", ckpt_name=CHECKPOINT),
        "text": node("CLIPTextEncode", clip=["model", 1], text="a person"),
        "latent": node("EmptyLatentImage", width=64, height=64),
        "a": node("DDPMInvert", **shared),
        "b": node("DDPMInvert", **shared | {"seed": 1} | second),
    }


def test_a_skipped_overlay_asks_for_no_inversion(stocked):
    """The inversions are set to fail, so a run that succeeds never reached them."""
    prompt = two_inversions(stocked, skip=2)
    prompt["hands"] = stocked.node("SolidMask")
    prompt["shown"] = stocked.node("PreviewAny", source=["overlay", 3])
    wires = {"end": ["b", 0], "start_hands": ["hands", 0], "end_hands": ["hands", 0]}
    for start in ({"start": ["a", 0]}, {"start": ["b", 0], "start_latent": ["latent", 0]}):
        prompt["overlay"] = stocked.node("QueryOverlay", **wires, **start)
        assert "skipped" in stocked.run(prompt).outputs["shown"]["text"][0]
    prompt["overlay"]["inputs"]["force"] = True
    with pytest.raises(RunFailed, match="Skipping 2 of 2 steps"):
        stocked.run(prompt)
