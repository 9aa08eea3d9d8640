"""A whole illustration against bare decoding and MediaPipe, side by side in one run.

    python benchmarks/speed.py [CLIP ...]

Both sides have their models loaded and take turns on each clip. Memory is the peak of a separate
process that only illustrates.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from signsketch.drawing.illustrate import illustrate
from signsketch.signing import models
from signsketch.signing.video import FileClip

SAMPLES = Path(__file__).resolve().parents[1] / "samples"


class Baseline:
    """Decode, then run the pose, two-hand and face landmarkers on each whole frame."""

    def __init__(self) -> None:
        import mediapipe

        self._mp, vision, self._clock = mediapipe, mediapipe.tasks.vision, 0
        self._tasks = [
            getattr(vision, f"{kind}Landmarker").create_from_options(
                getattr(vision, f"{kind}LandmarkerOptions")(
                    mediapipe.tasks.BaseOptions(model_asset_buffer=models.read(bundle)),
                    running_mode=vision.RunningMode.VIDEO,
                    **options,
                )
            )
            for kind, bundle, options in (
                ("Pose", models.POSE, {}),
                ("Hand", models.HAND, {"num_hands": 2}),
                ("Face", models.FACE, {}),
            )
        ]

    def __call__(self, clip: Path) -> None:
        for frame in FileClip(clip).frames():
            picture = self._mp.Image(self._mp.ImageFormat.SRGB, frame.image)
            self._clock += 40
            for task in self._tasks:
                task.detect_for_video(picture, self._clock)

    def close(self) -> None:
        for task in self._tasks:
            task.close()


def draw(clip: Path) -> tuple[float, float, float]:
    """Wall and CPU seconds, and this process's peak memory in MB."""
    with tempfile.TemporaryDirectory() as folder:
        wall, cpu = time.perf_counter(), time.process_time()
        illustrate(FileClip(clip)).save(Path(folder), "drawing")
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return wall, cpu, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="*", type=Path, default=sorted(SAMPLES.glob("*.mp4")))
    clips = parser.parse_args().clips
    rows = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
        worker.submit(draw, clips[0]).result()
        baseline = Baseline()
        baseline(clips[0])
        for clip in clips:
            wall, cpu = time.perf_counter(), time.process_time()
            baseline(clip)
            bare = time.perf_counter() - wall, time.process_time() - cpu
            *ours, peak = worker.submit(draw, clip).result()
            rows.append((bare, ours))
            print(f"{clip.name:34} {bare[0]:5.1f} s  {ours[0]:5.1f} s  x{ours[0] / bare[0]:.2f}")
        baseline.close()
    bare_total, our_total = np.sum(rows, axis=0)
    wall, cpu = our_total / bare_total
    print(
        f"{len(clips)} clips: x{wall:.2f} in wall time, x{cpu:.2f} in CPU time, peak {peak:.0f} MB"
    )


if __name__ == "__main__":
    main()
