import pytest
import torch
from signsketch.penet.training import run
from signsketch.penet.training.pretrained import Features
from signsketch.penet.training.signers import read_entries


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """Three synthetic signers that the starter has not seen."""
    from signsketch.tools.synth.training import write_training_set

    folder = tmp_path_factory.mktemp("prepared")
    write_training_set(folder, signers=3, poses=4, seed=7)
    return folder


@pytest.fixture(scope="session")
def entries(prepared):
    return read_entries(prepared / "signers.csv", prepared.joinpath)


@pytest.fixture(scope="session")
def random_resnet():
    torch.manual_seed(0)
    return Features("resnet18", None)


@pytest.fixture
def offline(monkeypatch, random_resnet):
    """ResNet-18 with random weights; neither VGG19 nor CLIP is to be had."""

    def refuse(*_):
        raise run.Unavailable("No weights.")

    monkeypatch.setattr(run, "clip_table", refuse)
    monkeypatch.setattr(
        run, "load_features", lambda name: random_resnet if name == "resnet18" else refuse()
    )


@pytest.fixture(scope="session")
def starter():
    from signsketch.penet.checkpoint import load_checkpoint

    return load_checkpoint().model


@pytest.fixture(scope="session")
def performance(sample_track):
    from signsketch.penet.performance import perform

    return perform(sample_track)


@pytest.fixture(scope="session")
def signing_frame(performance):
    """A frame in the middle of the sample's sign: the right hand shows a V."""
    raised = performance.signing[:, 1].nonzero()[0]
    return int(raised[len(raised) // 2])
