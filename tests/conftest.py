import os
from pathlib import Path

import pytest
from comfy_host import comfy, server  # noqa: F401

os.environ.setdefault("OMP_NUM_THREADS", "1")  # small graphs run far slower on contended threads

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared_data():
    """Real clips and drawings, which the project may not ship."""
    folder = Path(os.environ.get("SIGNSKETCH_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / "labels.csv").is_file():
        pytest.skip("no real clips: set SIGNSKETCH_DATA to a folder with labels.csv and clips/")
    return folder


@pytest.fixture(scope="session")
def models():
    from signsketch.signing import models

    models.install()
    return models.folder()


@pytest.fixture(scope="session")
def sample_clip():
    return ROOT / "samples" / "line.mp4"


@pytest.fixture(scope="session")
def sample_track(models, sample_clip):
    from signsketch.signing.tracker import track_clip
    from signsketch.signing.video import FileClip

    return track_clip(FileClip(sample_clip))


@pytest.fixture(scope="session")
def sample_sign(sample_clip, sample_track):
    from signsketch.signing.framing import frame_sign
    from signsketch.signing.movement import describe_movement
    from signsketch.signing.segment import find_signs
    from signsketch.signing.video import FileClip

    stroke = find_signs(sample_track)[0]
    movement = describe_movement(sample_track, stroke)
    return frame_sign(FileClip(sample_clip), sample_track, stroke, movement)
