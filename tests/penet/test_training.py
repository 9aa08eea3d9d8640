import os
import shutil
import signal
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from signsketch.cli.main import main
from signsketch.penet.checkpoint import load_checkpoint
from signsketch.penet.config import PRESETS
from signsketch.penet.training import prepare, run
from signsketch.penet.training.batches import Sampler
from signsketch.penet.training.dataset import Dataset, read_footage, sampling_weights
from signsketch.penet.training.pretrained import Unavailable, load_features
from signsketch.penet.training.run import CHECKPOINT, STATE, Run, Settings
from signsketch.penet.training.runtime import Runtime
from signsketch.penet.training.signers import Entry, attributes_of, read_entries
from signsketch.penet.training.trainer import Trainer
from signsketch.signing.errors import SignSketchError

CPU = Runtime(torch.device("cpu"), "fp32")
BRIEF = Settings("test", steps=4, warm_up=2, frames=2)


def start(entries, folder, settings=BRIEF, say=lambda text: None):
    return Run(entries, folder, settings, CPU, say)


def test_lists_are_read_as_spreadsheets_save_them(tmp_path):
    (tmp_path / "tēnā koe.mp4").touch()
    table = tmp_path / "list.csv"
    rows = (
        "File; Signer ;Skin tone;Note\r\ntēnā koe.mp4;Ana;Dark;\r\n;;;\r\ntēnā koe.mp4;ana;dark;x"
    )
    table.write_bytes(rows.encode("utf-8-sig"))
    found = read_entries(table, tmp_path.joinpath)
    assert attributes_of(found).values == {"skin_tone": ("Dark",), "note": ("x",)}
    assert {entry.signer for entry in found} == {"Ana"}
    assert read_entries(table, tmp_path.joinpath, ["skin_tone"])[1].choices == {"skin_tone": "Dark"}
    for data, message in (
        (rows.encode("utf-16"), "not UTF-8"),
        (b"", "needs one column 'file'"),
        (b"file,signer\n", "lists no files"),
        (b"file,signer\nlost.mp4,a", "row 2: there is no file"),
        (b"file,signer\nlost.mp4", "needs a file and a signer"),
        (b"file,signer\na,b,c", "more cells"),
    ):
        table.write_bytes(data)
        with pytest.raises(SignSketchError, match=message):
            read_entries(table, tmp_path.joinpath)


def test_sampling_evens_out_signers_and_rare_values():
    listed = [Entry(Path(), s, {"tone": t}) for s, t in ("al", "al", "al", "bl", "cd")]
    np.testing.assert_allclose(sampling_weights(listed), [1 / 12] * 3 + [1 / 4, 1 / 2])


def test_augmented_skeletons_stay_on_their_pictures(entries, tmp_path):
    sampler = Sampler(Dataset(entries, attributes_of(entries), tmp_path), PRESETS["starter"][0])
    _, batch = sampler.batch(np.random.default_rng(0), 8, crop=64)
    red, green, _ = batch.skeleton.unbind(dim=1)
    drawn, true = (red > 0.6) & (green < 0.55), batch.masks[:, 2] > 0.5
    assert (drawn & true).sum() / (drawn | true).sum() > 0.65
    torch.testing.assert_close(batch.masks.sum(dim=1), torch.ones(32, 64, 64), atol=0.02, rtol=0)


def test_training_learns_with_every_loss_of_the_paper(entries, tmp_path, offline):
    said = []
    job = start(entries, tmp_path, Settings("test", steps=42, warm_up=40, frames=2), said.append)
    first = job.trainer.step()
    assert job.train()
    last = job.log[-1]
    assert job.log[1]["pixel"] < 0.7 * first["pixel"] and last["mask"] < 0.5 * first["mask"]
    assert {"perceptual", "adversarial", "matching", "edge", "attribute", "kl"} < set(last)
    assert len(said) == 2 and (tmp_path / "samples" / "0000042.png").is_file()
    assert "perceptual" in (tmp_path / "losses.csv").read_text()
    checkpoint = load_checkpoint(tmp_path / CHECKPOINT)
    assert (checkpoint.table, checkpoint.training["perceptual"]) == ("learned", "resnet18")


@pytest.mark.parametrize("preset", ["test", "starter"])
def test_a_run_that_dies_resumes_to_the_very_same_weights(
    entries, tmp_path, offline, monkeypatch, preset
):
    settings = replace(BRIEF, preset=preset, warm_up=1, frames=1)
    whole = start(entries, tmp_path / "whole", settings)
    whole.train()
    monkeypatch.setattr(run, "_SAVE_EVERY", -1)
    dying = start(entries, tmp_path / "killed", settings)
    step = dying.trainer.step
    dying.trainer.step = lambda: step() if dying.trainer.done < 2 else (step(), sys.exit())
    with pytest.raises(SystemExit):
        dying.train()
    resumed = start(entries, tmp_path / "killed", Settings())
    assert resumed.trainer.done == 2 and resumed.train()
    torch.testing.assert_close(resumed.trainer.state(), whole.trainer.state(), atol=0, rtol=0)


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked")
def test_batches_drawn_ahead_by_workers_give_the_very_same_weights(entries, tmp_path, offline):
    ahead = Runtime(CPU.device, "fp32")
    ahead.workers = 2
    jobs = start(entries, tmp_path / "a"), Run(entries, tmp_path / "b", BRIEF, ahead, print)
    assert all(job.train() for job in jobs)
    torch.testing.assert_close(*(job.trainer.state() for job in jobs), atol=0, rtol=0)


def test_a_run_is_never_overwritten_by_another(entries, tmp_path, offline):
    start(entries, tmp_path, replace(BRIEF, steps=1)).train()
    with pytest.raises(SignSketchError, match="other footage or labels"):
        start(entries[:2], tmp_path)
    with pytest.raises(SignSketchError, match="other footage or labels"):
        start([replace(e, choices={"iwi": "x"}) for e in entries], tmp_path)
    with pytest.raises(SignSketchError, match="preset test"):
        start(entries, tmp_path, Settings("full"))
    (tmp_path / STATE).unlink()
    with pytest.raises(SignSketchError, match="no state to resume"):
        start(entries, tmp_path)


def test_a_clip_table_is_stored_and_stays_fixed(entries, tmp_path, offline, monkeypatch):
    with pytest.raises(Unavailable):
        start(entries, tmp_path, replace(BRIEF, table="clip"))
    monkeypatch.setattr(run, "clip_table", lambda prompts: torch.ones(len(prompts), 512))
    start(entries, tmp_path, replace(BRIEF, steps=2)).train()
    checkpoint = load_checkpoint(tmp_path / CHECKPOINT)
    assert checkpoint.table.startswith("clip/") and (checkpoint.model.table == 1).all()


def test_fine_tuning_keeps_the_generator_under_other_attributes(
    entries, tmp_path, offline, starter
):
    from signsketch.penet.checkpoint import STARTER

    bare = [replace(entry, choices={}) for entry in entries]
    job = start(bare, tmp_path, Settings(steps=1, warm_up=0, frames=1, start_from=STARTER))
    model = job.trainer.model
    torch.testing.assert_close(model.generator.state_dict(), starter.generator.state_dict())
    assert job.train() and load_checkpoint(tmp_path / CHECKPOINT).model.attributes.values == {}


def test_the_command_prepares_videos_once_and_saves_when_terminated(
    sample_clip, sample_track, tmp_path, offline, monkeypatch, capsys
):
    shutil.copy(sample_clip, tmp_path / "wave ä.mp4")
    (tmp_path / "empty.mp4").touch()
    table = "file,signer,ethnicity\nwave ä.mp4,a,Māori\nempty.mp4,b,Swiss\n"
    (tmp_path / "signers.csv").write_text(table, "utf-8")
    tracked, track_clip, step = [], prepare.track_clip, Trainer.step

    def track(clip, progress):
        tracked.append(clip.name)
        return sample_track if "wave" in clip.name else track_clip(clip)

    monkeypatch.setattr(prepare, "track_clip", track)
    monkeypatch.setattr(Trainer, "step", lambda self: (signal.raise_signal(15), step(self))[1])
    command = ["train", str(tmp_path), "-o", str(tmp_path / "run"), "--preset", "test"]
    command += ["--steps", "3", "--batch", "1", "--frames-per-clip", "3"]
    assert main(command) == 130
    assert "Left out: empty.mp4" in capsys.readouterr().err
    monkeypatch.setattr(Trainer, "step", step)
    assert main(command) == 0
    assert "Resuming at step 1" in capsys.readouterr().err and tracked.count("wave ä.mp4") == 1
    model = load_checkpoint(tmp_path / "run" / CHECKPOINT).model
    assert model.attributes.values == {"ethnicity": ("Māori",)}
    footage = read_footage(next((tmp_path / "run" / "prepared").glob("*.npz")))
    labels, pose = footage.parts[1], footage.poses()[1]
    places = pose.face[30], pose.hands[1, 9, :2], (128, 240)
    assert [labels[int(y), int(x)] for x, y in places] == [1, 2, 3]


# The command, with each process leaving a digest of the weights and of its random numbers.
WORKER = """
import os, sys, pathlib
from signsketch.cli.main import main
from signsketch.penet.training.run import Run
train = Run.train
def watched(self, *arguments):
    batch = self.trainer.feed.random(0).random()
    finished = train(self, *arguments)
    weights = sum(t.double().abs().sum().item() for t in self.trainer.state().values())
    facts = f"{type(self.runtime).__name__} {self.runtime.processes} {weights!r} {batch}"
    pathlib.Path("rank" + os.environ["RANK"]).write_text(facts)
    return finished
Run.train = watched
sys.exit(main(sys.argv[1:]))
"""


def test_two_processes_train_one_model_in_mixed_precision(prepared, tmp_path):
    pytest.importorskip("accelerate")
    try:
        load_features("resnet18")
    except Unavailable as error:
        pytest.skip(str(error))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = "--preset test --steps 3 --warm-up 1 --batch 2 --precision bf16"
    options += " --perceptual resnet18 --table learned"
    command = [sys.executable, "-c", WORKER, "train", prepared, "-o", "run", *options.split()]
    shared = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "CUDA_VISIBLE_DEVICES": ""}
    shared |= {"WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2", "OMP_NUM_THREADS": "1"}
    ranks = [os.environ | shared | {"RANK": rank, "LOCAL_RANK": rank} for rank in "01"]
    workers = [subprocess.Popen(command, cwd=tmp_path, env=rank) for rank in ranks]
    try:
        assert [worker.wait(600) for worker in workers] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()
    first, second = ((tmp_path / f"rank{rank}").read_text().split() for rank in "01")
    assert first[:2] == ["Accelerated", "2"] and first[2] == second[2] and first[3] != second[3]
    assert load_checkpoint(tmp_path / "run" / CHECKPOINT).training["steps"] == 3
