"""From users' videos to prepared footage: tracking, choice of frames, and masks."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...signing.errors import SignSketchError
from ...signing.interchange.openpose import FACE_68
from ...signing.landmarks import SHOULDER, WRIST
from ...signing.track import Track
from ...signing.tracker import track_clip
from ...signing.video import Clip, FileClip
from ..cutout import cut_out
from ..pose import RAISED, into_square, signer_square
from .dataset import VERSION, Footage, write_footage
from .runtime import Runtime
from .signers import LIST_NAME, Entry, write_entries


def prepare(
    entries: Sequence[Entry],
    run: Path,
    most: int,
    runtime: Runtime,
    say: Callable[[str], None],
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> list[Entry]:
    """The entries with each video replaced by its footage in `run`/prepared.

    Footage is named by the video's content, so no video is tracked twice and a replaced one is.
    A video that cannot be used is reported and left out.
    """
    folder = run / "prepared"
    videos = {e.path: folder / _name(e.path, most) for e in entries if e.path.suffix != ".npz"}
    faults = []
    for number, (video, target) in enumerate(videos.items()):
        if number % runtime.processes == runtime.rank and not target.exists():
            clip = FileClip(video)
            try:
                track = track_clip(clip, lambda _, done=number: progress(done, len(videos)))  # type: ignore[misc, arg-type]
                write_footage(target, footage(clip, track, most))
            except SignSketchError as error:
                faults.append(str(error))
                say(f"Left out: {error}")
        if (number + 1) % runtime.processes == 0 or number + 1 == len(videos):
            runtime.anyone(False)  # keeps the processes together, so that none times out waiting
        progress(number + 1, len(videos))
    ready = [replace(entry, path=videos.get(entry.path, entry.path)) for entry in entries]
    ready = [entry for entry in ready if entry.path.exists()]
    if not ready:
        raise SignSketchError(" ".join(["None of the videos can be used.", *faults[:1]]))
    if runtime.rank == 0 and (own := [entry for entry in ready if entry.path.parent == folder]):
        write_entries(folder / LIST_NAME, own)
    return ready


def _name(video: Path, most: int) -> str:
    with video.open("rb") as file:
        return f"{hashlib.file_digest(file, 'sha256').hexdigest()[:20]}-{most}-v{VERSION}.npz"


def useful_frames(track: Track, most: int) -> np.ndarray:
    """Frames whose face and raised hands were measured, spread evenly; few of them idle."""
    shoulders = track.pose[:, list(SHOULDER), 1].mean(axis=1, keepdims=True)
    raised = track.pose[:, list(WRIST), 1] - shoulders < RAISED * track.shoulder_width
    whole = np.isfinite(track.face[:, list(FACE_68), 0]).all(axis=1) & np.isfinite(shoulders[:, 0])
    whole &= (track.hand_seen | ~raised).all(axis=1)

    def spread(chosen: np.ndarray, count: int) -> np.ndarray:
        indices = np.flatnonzero(chosen)
        return indices[np.linspace(0, len(indices) - 1, min(count, len(indices))).astype(int)]

    idle = spread(whole & ~raised.any(axis=1), most // 8)
    return np.union1d(idle, spread(whole & raised.any(axis=1), most - len(idle)))


def footage(clip: Clip, track: Track, most: int) -> Footage:
    square, indices = signer_square(track), useful_frames(track, most)
    wanted = set(indices.tolist())
    if not wanted:
        raise SignSketchError(f"{clip.name}: no frame shows the face and the signing hands.")
    cuts = [cut_out(f.image, track, f.index, square) for f in clip.frames() if f.index in wanted]
    images, parts = (np.stack(column) for column in zip(*cuts, strict=True))
    points = (into_square(part[indices], square) for part in (track.pose, track.hands, track.face))
    return Footage(images, parts, *points)
