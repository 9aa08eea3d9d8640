"""The installed command on a sample, from end to end."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from signsketch.batch.engine import Settings
from signsketch.batch.entry import Entry
from signsketch.batch.inputs import collect
from signsketch.batch.job import draw_entry
from signsketch.cli.main import main
from signsketch.signing.interchange.elan import eaf_from_strokes, read_annotations
from signsketch.signing.interchange.files import read_track, track_file
from signsketch.signing.stroke import Stroke

# Loaded into the command and its workers: the ink route needs neither torch nor the network.
WATCHMAN = """
import os, sys
def watch(event, details):
    if event == "import" and details[0] in ("torch", "comfy") or event in (
        "socket.connect", "socket.getaddrinfo", "socket.sendto"
    ):
        os._exit(86)
sys.addaudithook(watch)
"""


def test_a_list_is_drawn_corrected_and_printed_without_torch_or_network(
    tmp_path, models, sample_clip
):
    (tmp_path / "sitecustomize.py").write_text(WATCHMAN)
    (tmp_path / "cut.mp4").write_bytes(sample_clip.read_bytes()[:30000])
    rows = f"id;video;gloss;start;end\n1;cut.mp4\nTāne;{sample_clip};<a> & b;24;1.6s\n"
    (tmp_path / "list.csv").write_text(rows, "utf-8")
    options = "-o out --size 300 --sheets 2 --export pose --export eaf --arrow-colour blue"
    done = subprocess.run(
        [Path(sys.executable).with_name("signsketch"), "illustrate", "list.csv", *options.split()],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and done.stderr.startswith("signsketch: cut.mp4: is cut off")
    assert len(done.stderr.splitlines()) == 1
    out = tmp_path / "out"
    record = json.loads((out / "Tāne.json").read_bytes())
    assert (record["start_frame"], record["end_frame"], record["hands"]) == (24, 40, "right")
    assert max(Image.open(out / "Tāne.png").size) == 300
    assert [t.text for t in ElementTree.parse(out / "Tāne.svg").findall(".//{*}text")] == [
        "<a> & b"
    ]
    assert "#0000ff" in (out / "Tāne.svg").read_text("utf-8")
    assert len(read_track(out / "Tāne.pose")) == 63
    assert read_annotations(out / "Tāne.eaf").spans[0].start == 0.96
    assert (out / "sheets.pdf").stat().st_size > 10_000 and (out / "review" / "Tāne.jpg").is_file()


def test_the_view_option_holds_where_the_list_gives_none(tmp_path, models, sample_clip):
    rows = f"id,video,view\na,{sample_clip},\nb,{sample_clip},auto"
    (tmp_path / "list.csv").write_text(rows, "utf-8")
    options = ["-o", str(tmp_path), "--size", "64", "--workers", "1", "--view", "right"]
    assert main(["illustrate", str(tmp_path / "list.csv"), *options]) == 0
    views = [json.loads((tmp_path / f"{name}.json").read_bytes())["view"] for name in "ab"]
    assert views == ["right", "front"]


def record_of(entry):
    return json.loads(draw_entry(entry, Settings(size=64), lambda done: None)[".json"])


def test_a_pose_file_takes_the_place_of_tracking(tmp_path, sample_clip, sample_sign, monkeypatch):
    (tmp_path / "a.pose").write_bytes(track_file(sample_sign.track, ".pose"))
    for module in ("drawing.illustrate", "signing.interchange.fit"):
        monkeypatch.delattr(f"signsketch.{module}.track_clip")
    record = record_of(Entry("a", sample_clip, pose=tmp_path / "a.pose"))
    assert record["start_frame"] == pytest.approx(sample_sign.stroke.start, abs=1)
    assert record["end_frame"] == pytest.approx(sample_sign.stroke.end, abs=1)


def test_each_span_of_an_elan_file_is_a_sign(tmp_path, sample_clip, sample_track):
    (tmp_path / "talk.mp4").write_bytes(sample_clip.read_bytes())
    spans = [Stroke(0, 5, "right"), Stroke(20, 46, "right")]
    (tmp_path / "talk.eaf").write_bytes(eaf_from_strokes(sample_track, spans, glosses=["A", "B"]))
    entries = collect([tmp_path / "talk.eaf"])
    assert [(e.id, e.gloss) for e in entries] == [("talk-0000000", "A"), ("talk-0000800", "B")]
    record = record_of(entries[1])
    assert record["span"] == {"start": 0.8, "end": 1.88}
    assert 20 + record["start_frame"] < 28 and 20 + record["end_frame"] > 34


def test_convert_goes_from_format_to_format_and_replaces_nothing(tmp_path, sample_sign, capsys):
    pose, keypoints, eaf = (str(tmp_path / name) for name in ("a.pose", "a.json", "a.eaf"))
    Path(pose).write_bytes(track_file(sample_sign.track, ".pose"))
    assert main(["convert", pose, "-o", keypoints]) == main(["convert", keypoints, "-o", eaf]) == 0
    (span,) = read_annotations(Path(eaf)).spans
    assert span.start == pytest.approx(sample_sign.stroke.start / 25, abs=0.13)
    assert main(["convert", keypoints, "-o", pose]) == 1
    assert "exists already" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--size 0", "size must be"),
        ("--layout grid", "arrangement must be"),
        ("--arrow-colour sky", "not a colour"),
        ("--cards 16", "1 to 15"),
        ("--workflow a.json", "go together"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, capsys, options, cause):
    assert main(["illustrate", "a.mp4", "-o", str(tmp_path / "out"), *options.split()]) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()
