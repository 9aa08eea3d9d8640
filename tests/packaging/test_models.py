import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from signsketch.signing import models as store
from signsketch.signing.errors import SignSketchError

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def copy(models, tmp_path, monkeypatch):
    folder = shutil.copytree(models, tmp_path / "Modèles 手")
    monkeypatch.setenv("SIGNSKETCH_MODELS", str(folder))
    return folder


def test_missing_and_half_downloaded_models_say_what_to_run(copy):
    (copy / store.POSE).unlink()
    (copy / store.HAND).write_bytes((copy / store.HAND).read_bytes()[:100_000])
    assert store.missing() == [store.POSE, store.HAND]
    for name, state in ((store.POSE, "missing"), (store.HAND, "damaged")):
        with pytest.raises(SignSketchError, match=rf"{state}\. Run `signsketch setup`"):
            store.read(name)


def test_an_installation_without_the_eyelids_is_told_to_add_them(copy):
    (copy / store.EYELIDS).unlink()
    assert store.missing() == [store.EYELIDS]
    with pytest.raises(SignSketchError, match=r"missing\. Run `signsketch setup`"):
        store.eyelid_network()


def test_a_wheel_with_another_hash_installs_nothing(copy, tmp_path):
    (copy / store.FACE).unlink()
    before = sorted(copy.iterdir())
    (wheel := tmp_path / "mediapipe.whl").write_bytes(b"something else")
    with pytest.raises(SignSketchError, match="SHA-256"):
        store.install(wheel)
    assert sorted(copy.iterdir()) == before


def test_set_up_without_a_network_says_so(copy, monkeypatch):
    (copy / store.FACE).unlink()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(SignSketchError, match="Connect to the network"):
        store.install()


def test_install_py_restores_the_same_bytes_and_leaves_sound_files_alone(copy, tmp_path):
    original, untouched = (copy / store.FACE).read_bytes(), (copy / store.POSE).stat().st_mtime_ns
    (copy / store.FACE).write_bytes(original[:999])
    subprocess.run([sys.executable, ROOT / "install.py"], cwd=tmp_path, check=True)
    assert (copy / store.FACE).read_bytes() == original
    assert (copy / store.POSE).stat().st_mtime_ns == untouched
