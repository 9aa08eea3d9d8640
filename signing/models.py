"""The tracker's model files: where they live, and putting them there.

They are assembled from the networks in Google's own MediaPipe 0.10.21 wheel (Apache-2.0), which
is downloaded and never installed, so that everybody who can use pip gets the same bytes.
"""

import hashlib
import io
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import platformdirs

from .errors import SignSketchError

WHEEL = "mediapipe==0.10.21"
WHEEL_SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
POSE, HAND, FACE = "pose_landmarker.task", "hand_landmarker.task", "face_landmarker.task"
EYELIDS = "eyelids.task"
_BUNDLES = {
    POSE: {
        "pose_detector.tflite": "pose_detection/pose_detection",
        "pose_landmarks_detector.tflite": "pose_landmark/pose_landmark_full",
    },
    HAND: {
        "hand_detector.tflite": "palm_detection/palm_detection_full",
        "hand_landmarks_detector.tflite": "hand_landmark/hand_landmark_full",
    },
    FACE: {
        "face_detector.tflite": "face_detection/face_detection_short_range",
        "face_landmarks_detector.tflite": "face_landmark/face_landmark",
    },
    EYELIDS: {"eyelids.tflite": "face_landmark/face_landmark_with_attention"},
}


def folder() -> Path:
    """One folder for ComfyUI and the command alike; SIGNSKETCH_MODELS moves it."""
    chosen = os.environ.get("SIGNSKETCH_MODELS")
    return Path(chosen) if chosen else platformdirs.user_data_path("signsketch", False) / "models"


def read(name: str) -> bytes:
    """A whole, undamaged model bundle. Native code gets bytes, so any path name works."""
    path = folder() / name
    try:
        content = path.read_bytes()
        with zipfile.ZipFile(io.BytesIO(content)) as bundle:
            if bundle.testzip() is None and set(_BUNDLES[name]) <= set(bundle.namelist()):
                return content
    except (FileNotFoundError, zipfile.BadZipFile):
        pass
    raise SignSketchError(
        f"The tracking model {path} is {'damaged' if path.exists() else 'missing'}. Run "
        "`signsketch setup`, or `python install.py` in the pack's folder with ComfyUI's Python."
    )


def hand_network() -> bytes:
    with zipfile.ZipFile(io.BytesIO(read(HAND))) as bundle:
        return bundle.read("hand_landmarks_detector.tflite")


def eyelid_network() -> bytes:
    with zipfile.ZipFile(io.BytesIO(read(EYELIDS))) as bundle:
        return bundle.read("eyelids.tflite")


def aimed_hand_bundle() -> bytes:
    """The installed hand network behind a detector that takes the whole picture for the hand."""
    from .tflite import whole_picture_detector

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as bundle:
        bundle.writestr("hand_detector.tflite", whole_picture_detector())
        bundle.writestr("hand_landmarks_detector.tflite", hand_network())
    return content.getvalue()


def missing() -> list[str]:
    names = []
    for name in _BUNDLES:
        try:
            read(name)
        except SignSketchError:
            names.append(name)
    return names


def install(wheel: Path | None = None) -> list[str]:
    """Put missing or damaged models in place and name them. Sound files are left as they are."""
    names = missing()
    if not names:
        return names
    folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder(), prefix=".setup-") as scratch:
        wheel = wheel or _download(Path(scratch))
        if not wheel.is_file():
            raise SignSketchError(f"{wheel} does not exist.")
        if hashlib.sha256(wheel.read_bytes()).hexdigest() != WHEEL_SHA256:
            raise SignSketchError(
                f"{wheel.name} is not the expected file (SHA-256 {WHEEL_SHA256}); nothing was "
                "installed. Download it again."
            )
        with zipfile.ZipFile(wheel) as source:
            for name in names:
                draft = Path(scratch) / name
                _write_bundle(draft, source, _BUNDLES[name])
                draft.replace(folder() / name)
    return names


def _download(target: Path) -> Path:
    platform = ["--python-version", "3.11", "--platform", "manylinux_2_28_x86_64"]
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:"]
    done = subprocess.run(
        [*pip, *platform, "--dest", str(target), WHEEL], capture_output=True, errors="replace"
    )
    if done.returncode:
        raise SignSketchError(
            f"pip could not download {WHEEL}, which holds the tracking models. Connect to the "
            "network and run the set-up again, or give it a copy with --wheel. pip said:\n"
            + done.stderr.strip()[-600:]
        )
    return next(target.glob("*.whl"))


def _write_bundle(path: Path, source: zipfile.ZipFile, members: dict[str, str]) -> None:
    from . import tflite  # needs MediaPipe, which the pack must load without

    adapters = {
        "pose_landmarks_detector.tflite": tflite.with_image_metadata,
        "face_landmarks_detector.tflite": tflite.with_iris_padding,
        "eyelids.tflite": tflite.with_image_metadata,
    }
    with zipfile.ZipFile(path, "w") as bundle:
        for member, origin in members.items():
            network = source.read(f"mediapipe/modules/{origin}.tflite")
            if member in adapters:
                network = adapters[member](network)
            entry = zipfile.ZipInfo(member)  # a fixed date and system keep the bytes repeatable
            entry.create_system = 3
            bundle.writestr(entry, network)
