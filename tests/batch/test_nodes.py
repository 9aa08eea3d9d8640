"""The batch and interchange nodes, in a real ComfyUI."""

import json
import shutil

import numpy as np
import pytest
from comfy_host import PACK, RunFailed
from signsketch.batch.comfy.graph import to_prompt
from signsketch.batch.entry import Entry
from signsketch.signing.errors import SignSketchError
from signsketch.signing.source import TrackedClip
from signsketch.signing.video import FileClip


@pytest.fixture
def tracked(sample_clip, sample_track):
    return TrackedClip(FileClip(sample_clip), sample_track)


@pytest.fixture
def video(comfy, sample_clip):
    shutil.copy(sample_clip, comfy.base / "input" / "talk.mp4")
    return comfy.run("LoadVideo", file="talk.mp4")[0]


def as_input(comfy, saved, name):
    (file,) = saved.ui["files"]
    shutil.copy(
        comfy.base / "output" / file["subfolder"] / file["filename"], comfy.base / "input" / name
    )
    return name


def test_the_shipped_workflow_draws_prints_and_takes_its_summary_back(server, models):
    workflow = json.loads((PACK / "workflows" / "batch.json").read_text("utf-8"))
    prompt = to_prompt(workflow, server.request("/object_info"), "batch.json")
    listing = next(node["inputs"] for node in prompt.values() if node["class_type"] == "SignList")
    assert (server.base / "input" / listing["source"]).is_file()
    mine = server.base / "input" / "mine.csv"
    mine.write_text("id,video,gloss\n1,signsketch_samples/line.mp4,ONE\n2,gone.mp4,TWO")
    listing["source"] = "mine.csv"
    run = server.run(prompt)
    assert sorted(path.name for path in run.files()) == ["1.png", "cards.pdf", "sheets.pdf"]
    shown = run.of("SignBatch")["signsketch"][0]
    assert "1 drawn" in shown["summary"] and "gone.mp4" in shown["doubts"][0]

    summary = run.files(".png")[0].with_name("summary.csv").read_text("utf-8-sig")
    assert "\n1,signsketch_samples/line.mp4,ONE" in summary
    mine.write_text(summary.rpartition("\n2,")[0], "utf-8")  # the same name, another list
    again = server.run(prompt).of("SignBatch")["signsketch"][0]
    assert again["summary"].startswith("0 drawn, 1 already done, 0 failed")

    next(n for n in prompt.values() if n["class_type"] == "SignBatch")["inputs"]["folder"] = "../x"
    with pytest.raises(RunFailed, match="outside ComfyUI's output"):
        server.run(prompt)


def test_the_nodes_view_holds_where_the_list_gives_none(comfy, models, sample_clip):
    signs = (Entry("a", sample_clip), Entry("b", sample_clip, view="right"))
    (batch,) = comfy.run("SignBatch", signs=signs, size=64, workers=1, view="left")
    assert [outcome.record["view"] for outcome in batch.outcomes] == ["left", "right"]


def test_a_list_reaches_nothing_outside_the_input_folder(comfy, tmp_path):
    folder = comfy.base / "input" / "lists"
    (folder / "sub").mkdir(parents=True)
    outside = tmp_path / "private.mp4"
    outside.touch()
    (folder / "inside.mp4").touch()
    (folder / "link.mp4").symlink_to(outside)
    names = ["../inside.mp4", "lists/inside.mp4", folder / "inside.mp4"]
    names += [outside, "../../../private.mp4", "../link.mp4", f"{folder}/../../private.mp4"]
    (folder / "sub" / "a.csv").write_text("\n".join(map(str, ["video", *names])))
    (entries,) = comfy.run("SignList", source="lists/sub/a.csv")
    assert [entry.video for entry in entries] == [folder / "inside.mp4"] * 3 + [None] * 4
    assert all("outside" in entry.problem for entry in entries[3:])
    (entries,) = comfy.run("SignList", source="lists")
    assert [entry.video for entry in entries] == [folder / "inside.mp4", None]
    with pytest.raises(SignSketchError, match="outside"):
        comfy.run("SignList", source=str(tmp_path))


def test_keypoints_go_to_comfyuis_own_drawer_and_come_back_as_a_track(comfy, tracked):
    keypoints, rate = comfy.run("SignToKeypoints", track=tracked)
    assert comfy.run("SDPoseDrawKeypoints", keypoints=keypoints[30:31])[0].max() > 0.5
    (back,) = comfy.run("SignFromKeypoints", keypoints=keypoints, frame_rate=rate)
    np.testing.assert_allclose(back.track.hands[30, ..., :2], tracked.track.hands[30, ..., :2])
    with pytest.raises(SignSketchError, match="needs the video"):
        comfy.run("SignSegment", track=back)


def test_keypoints_with_their_video_can_be_drawn(comfy, tracked, video):
    keypoints, _ = comfy.run("SignToKeypoints", track=tracked)
    with pytest.raises(SignSketchError, match=r"has 62 frames, but talk\.mp4 has 63"):
        comfy.run("SignFromKeypoints", keypoints=keypoints[1:], video=video)
    part = comfy.run("Video Slice", video=video, start_time=0.92, duration=0.64)[0]
    (track,) = comfy.run("SignFromKeypoints", keypoints=keypoints[23:39], video=part)
    sign = comfy.run("SignSegment", track=track, start_frame=0, end_frame=15)[0]
    assert sign.stroke.hands == "right" and np.isfinite(sign.end.face).all()
    assert comfy.run("SignInk", sign=sign)[1].min() < 0.1


@pytest.mark.parametrize("kind", [".pose", "POSE_KEYPOINT .json"])
def test_a_saved_pose_file_loads_again(comfy, tracked, kind):
    saved = comfy.run("SignSavePose", track=tracked, format=kind)
    name = as_input(comfy, saved, f"a{kind[-5:]}")
    (back,) = comfy.run("SignLoadPose", file=name)
    expected = tracked.track.hands[30, ..., :2]
    np.testing.assert_allclose(back.track.hands[30, ..., :2], expected, atol=0.01)
    node = comfy.nodes["SignLoadPose"]
    before = node.fingerprint_inputs(file=name)
    (comfy.base / "input" / name).write_text("replaced")
    assert node.fingerprint_inputs(file=name) != before


def test_a_saved_elan_span_trims_the_video_to_the_stroke(comfy, tracked, video, sample_sign):
    name = as_input(comfy, comfy.run("SignSaveElan", track=tracked), "a.eaf")
    part, _ = comfy.run("SignLoadElan", video=video, file=name)
    start, end = sample_sign.stroke.start, sample_sign.stroke.end
    assert part.get_active_trim_window() == pytest.approx((start / 25, (end + 1 - start) / 25))
    with pytest.raises(SignSketchError, match="span 2 was asked for, but it has 1"):
        comfy.run("SignLoadElan", video=video, file=name, span_number=2)
