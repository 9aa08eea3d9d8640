"""Tracked footage, and the benchmark that scores it."""

import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from signsketch.signing.movement import describe_movement
from signsketch.signing.segment import find_signs
from signsketch.signing.video import FileClip

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "accuracy.py"


@pytest.fixture
def truth(sample_clip):
    return json.loads(sample_clip.with_suffix(".json").read_text(encoding="utf-8"))


def test_the_sample_gives_its_true_frames_hands_and_movement(sample_track, truth):
    (stroke,) = find_signs(sample_track)
    assert truth["start_window"][0] - 2 <= stroke.start <= truth["start_window"][1] + 2
    assert truth["end_window"][0] - 2 <= stroke.end <= truth["end_window"][1] + 2
    assert (stroke.hands, stroke.doubts) == (truth["hands"], ())
    assert describe_movement(sample_track, stroke).kind == truth["movement"]


def test_the_benchmark_counts_misses_and_keeps_its_tracks(
    sample_clip, sample_track, truth, tmp_path, monkeypatch, capsys
):
    windows = ",".join(map(str, truth["start_window"] + truth["end_window"]))
    labels = {
        "right_a.mp4": f"{windows},{truth['hands']},arc,yes",
        "wrong_b.mp4": "0,1,2,3,both,circle,yes",
        "apart_c.mp4": f"{windows},{truth['hands']},hold,yes",
        "unsure_d.mp4": "0,1,2,3,both,circle,no",
    }
    (tmp_path / "clips").mkdir()
    for name in labels:
        shutil.copy(sample_clip, tmp_path / "clips" / name)
    rows = ["file,start_from,start_to,end_from,end_to,hands,movement,sure"]
    (tmp_path / "labels.csv").write_text(
        "\n".join(rows + [",".join(row) for row in labels.items()])
    )
    tracked = []
    monkeypatch.setattr(
        "signsketch.signing.tracker.track_clip", lambda clip: tracked.append(clip) or sample_track
    )
    options = ["--cache", str(tmp_path / "cache"), "--misses", "--robustness"]
    monkeypatch.setattr(sys, "argv", ["accuracy.py", str(tmp_path), *options])

    for _ in range(2):
        runpy.run_path(str(BENCHMARK), run_name="__main__")
        report = capsys.readouterr().out
        assert "| all | 3 | 2 (67%) | 2 (67%) | 1 (33%) | 3 (100%) |" in report
        assert "| all, mirrored | 3 | 2 (67%) | 2 (67%) | 1 (33%) | 3 (100%) |" in report
        assert "| held-out signers | 1 | 1 (100%) | 1 (100%) | 0 (0%) | 1 (100%) |" in report
        assert "wrong_b.mp4: hands: right for both" in report
        assert "apart_c.mp4" not in report
    assert len(tracked) == 3


def test_altered_copies_keep_their_frames_and_their_labels_hold(sample_clip, tmp_path):
    (tmp_path / "clips").mkdir()
    shutil.copy(sample_clip, tmp_path / "clips" / "a_b.mp4")
    header = "file,start_from,start_to,end_from,end_to,hands,movement,sure"
    unsure = "c_d.mp4,1,2,3,4,both,line,no"
    (tmp_path / "labels.csv").write_text(f"{header}\na_b.mp4,1,2,3,4,right,line,yes\n{unsure}\n")
    out = tmp_path / "out"
    command = [sys.executable, BENCHMARK.with_name("altered.py"), tmp_path, out, "mirrored"]
    subprocess.run(command, check=True)
    rows = (out / "labels.csv").read_text().split()
    assert rows == [header, "a_b.mp4,1,2,3,4,left,line,yes", unsure]
    source, copy = FileClip(sample_clip), FileClip(out / "clips" / "a_b.mp4")
    assert copy.times() == pytest.approx(source.times(), abs=1e-3)
    assert np.abs(copy.read([9])[9][:, ::-1].astype(int) - source.read([9])[9]).mean() < 3
    assert "exists already" in subprocess.run(command, capture_output=True, text=True).stderr
