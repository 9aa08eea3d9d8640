"""How a run's time and a worker's memory grow with a clip's length and with the number of clips.

    python benchmarks/scaling.py length --seconds 4 600 --height 1080
    python benchmarks/scaling.py count --clips 10 100

Time is CPU time, of the worker and the run together, without the start-up. It needs Linux.
"""

import argparse
import re
import tempfile
import time
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
import psutil
from signsketch.batch.engine import Settings
from signsketch.batch.entry import Entry, Outcome
from signsketch.batch.run import run_batch
from signsketch.batch.workers import LocalWorkers
from signsketch.signing.video import FileClip

SAMPLE = Path(__file__).resolve().parents[1] / "samples" / "line.mp4"
RATE, LOOP = 25, 100  # frames a second, and frames in one showing with its rest


def looped_clip(path: Path, seconds: int, height: int) -> int:
    """Write the sample over and over in a 16:9 picture, encoded once. Gives the frame count."""
    once, width = path.with_name(f"once-{height}.mp4"), height * 8 // 9 * 2
    if not once.exists():
        images = [frame.image for frame in FileClip(SAMPLE).frames()]
        with av.open(str(once), "w") as container:
            stream = container.add_stream("libx264", RATE, {"preset": "veryfast"})
            stream.codec_context.width, stream.codec_context.height = width, height
            for index in range(LOOP):
                image = images[min(index, len(images) - 1)]
                image = cv2.resize(image, (height * image.shape[1] // image.shape[0], height))
                spare = width - image.shape[1]
                image = cv2.copyMakeBorder(
                    image, 0, 0, spare // 2, spare - spare // 2, cv2.BORDER_REPLICATE
                )
                container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
            container.mux(stream.encode())
    loops = max(seconds * RATE // LOOP, 1)
    with av.open(str(path), "w") as container:
        for loop in range(loops):
            with av.open(str(once)) as source:
                if not loop:
                    copy = container.add_stream_from_template(source.streams.video[0])
                for packet in source.demux():
                    if packet.pts is not None and packet.dts is not None:
                        shift = int(Fraction(loop * LOOP, RATE) / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = copy
                        container.mux(packet)
    return loops * LOOP


def measure(clips: list[Path], folder: Path) -> list[tuple[float, float]]:
    """After each clip: the CPU seconds since a warm-up clip, and the worker's peak memory in MB."""
    readings = []

    def watch(done: int, outcome: Outcome | None) -> None:
        if outcome:
            if outcome.error:
                raise SystemExit(outcome.error)
            (worker,) = psutil.Process().children()
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())
            seconds = sum(worker.cpu_times()[:2]) + time.process_time()
            readings.append((seconds, int(peak[0]) * 1024 / 1e6))

    entries = [Entry(str(number), clip) for number, clip in enumerate([SAMPLE, *clips])]
    run_batch(entries, folder, LocalWorkers(Settings(), 1), watch)
    return [(seconds - readings[0][0], memory) for seconds, memory in readings[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("length", "count"))
    parser.add_argument("--seconds", type=int, nargs="+", default=[4, 600], help="in rising order")
    parser.add_argument("--height", type=int, default=1080)
    parser.add_argument("--clips", type=int, nargs="+", default=[10, 100], help="in rising order")
    args = parser.parse_args()
    rows: list[tuple[Any, ...]] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if args.what == "length":
            clips, before = [folder / f"{seconds}.mp4" for seconds in args.seconds], 0.0
            frames = [looped_clip(clip, int(clip.stem), args.height) for clip in clips]
            for count, (seconds, memory) in zip(frames, measure(clips, folder), strict=True):
                rows.append(
                    (f"{count / RATE:g} s of {args.height}p", count, seconds - before, memory)
                )
                before = seconds
        else:
            readings, each = (
                measure([SAMPLE] * args.clips[-1], folder),
                len(FileClip(SAMPLE).times()),
            )
            rows = [(f"{count} clips", count * each, *readings[count - 1]) for count in args.clips]
    print("| Input | Frames | CPU s | CPU ms a frame | Against the first | Worker's peak MB |")
    print("| --- " * 6 + "|")
    for name, count, seconds, memory in rows:
        growth = seconds / count / (rows[0][2] / rows[0][1])
        each_frame = 1000 * seconds / count
        print(
            f"| {name} | {count} | {seconds:.1f} | {each_frame:.1f} | {growth:.2f} | {memory:.0f} |"
        )


if __name__ == "__main__":
    main()
