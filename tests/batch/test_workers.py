"""Real processes that crash, hang and are killed, here and under Dask."""

import subprocess
import sys
import time

import psutil
import pytest
from distributed import LocalCluster
from signsketch.batch import workers
from signsketch.batch.cluster import Cluster
from signsketch.batch.engine import Settings
from signsketch.batch.inputs import collect
from signsketch.batch.run import run_batch
from signsketch.cli.main import main

from batch import stand_in


@pytest.fixture(autouse=True)
def stand_in_workers(monkeypatch, models):
    monkeypatch.setattr(workers, "COMMAND", stand_in.COMMAND)


def clips(folder, *contents):
    folder.mkdir()
    for number, content in enumerate(contents):
        (folder / f"{number}.mp4").write_text(content)
    return folder


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_crash_or_a_bug_costs_only_its_clip(tmp_path, capsys):
    folder = clips(tmp_path / "in", "a", "crash", "b", "bug", "crash", "unreadable", "c")
    assert main(["illustrate", str(folder), "-o", str(tmp_path / "out"), "--workers", "2"]) == 1
    assert sorted(path.stem for path in tmp_path.glob("out/*.png")) == ["0", "2", "6"]
    out, err = capsys.readouterr()
    assert "1.mp4: the worker crashed" in err and "5.mp4: is not a video" in err
    assert "3.mp4: unexpected ZeroDivisionError" in err and "Traceback" not in err
    assert "3 drawn, 0 already done, 4 failed" in out


def test_a_hung_worker_is_stopped(tmp_path, monkeypatch):
    entries = collect([clips(tmp_path / "in", "hang", "a")])

    def watch(done, outcome):
        hanging = not done and (tmp_path / "in" / "0.pid").exists()
        monkeypatch.setattr(workers, "PATIENCE", 0 if hanging else 900)

    result = run_batch(entries, tmp_path / "out", workers.LocalWorkers(Settings(), 1), watch)
    assert "hung" in result.outcomes[0].error and result.outcomes[1].status == "ok"


def test_after_kill_9_no_worker_lives_on_and_the_rerun_equals_a_clean_run(tmp_path, capsys):
    folder, out, clean = (
        clips(tmp_path / "in", "a", "b", "slow", "c"),
        tmp_path / "o",
        tmp_path / "c",
    )
    script = (
        f"from signsketch.batch import workers; workers.COMMAND = {stand_in.COMMAND!r}\n"
        "from signsketch.cli.main import main; main()"
    )
    command = ["illustrate", str(folder), "--workers", "1", "-o"]
    with subprocess.Popen([sys.executable, "-P", "-c", script, *command, out]) as run:
        pid = folder / "2.pid"
        wait_for(lambda: pid.exists() and pid.read_text())
        worker = psutil.Process(int(pid.read_text()))
        run.kill()

    def gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(gone)
    (folder / "go").touch()
    assert main([*command, str(out)]) == 0
    assert "2 drawn, 2 already done" in capsys.readouterr().out
    assert main([*command, str(clean)]) == 0
    files = [{p.name: p.read_bytes() for p in one.iterdir() if p.is_file()} for one in (out, clean)]
    assert files[0] == files[1] and len(files[0]) == 14


def test_missing_models_are_named_once_before_any_clip(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SIGNSKETCH_MODELS", str(tmp_path))
    assert main(["illustrate", str(clips(tmp_path / "in", "a", "b")), "-o", str(tmp_path)]) == 1
    assert capsys.readouterr().err.count("signsketch setup") == 1


def test_a_dask_cluster_takes_the_same_jobs_and_survives_a_crash(tmp_path):
    entries = collect([clips(tmp_path / "in", "a", "crash", "unreadable", "b")])
    place = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **place) as cluster:
        engine = Cluster(Settings(), cluster.scheduler_address)
        result = run_batch(entries, tmp_path / "out", engine)
    errors = [outcome.error for outcome in result.outcomes]
    assert errors[0] == errors[3] == "" and "1.mp4: the worker crashed" in errors[1]
    assert errors[2] == "2.mp4: is not a video"
    again = run_batch(entries[::3], tmp_path / "out", workers.LocalWorkers(Settings()))
    assert all(outcome.skipped for outcome in again.outcomes)
