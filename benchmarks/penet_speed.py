"""A checkpoint's size, work and speed on the CPU, from poses to finished frames.

python benchmarks/penet_speed.py [--checkpoint FILE] [--frames N]
"""

import argparse
import time
from pathlib import Path

import cv2
import torch
from signsketch.penet.checkpoint import STARTER, load_checkpoint
from signsketch.penet.generate import choose_identity, render
from signsketch.penet.handcheck import HandCheck
from signsketch.penet.performance import perform
from signsketch.signing.tracker import track_clip
from signsketch.signing.video import FileClip
from torch.utils.flop_counter import FlopCounterMode

SAMPLE = Path(__file__).parents[1] / "samples" / "line.mp4"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checkpoint", type=Path, default=STARTER)
    parser.add_argument("--frames", type=int, default=60)
    arguments = parser.parse_args()
    model = load_checkpoint(arguments.checkpoint).model
    source = perform(track_clip(FileClip(SAMPLE))).part(0, arguments.frames)
    identity, count = choose_identity(model, 0, {}), len(source.poses)
    with FlopCounterMode(display=False) as counter:
        next(render(model, source.poses, identity))
    print(
        f"{arguments.checkpoint.stat().st_size / 1e6:.2f} MB, "
        f"{sum(weight.numel() for weight in model.parameters()) / 1e6:.2f} M parameters, "
        f"{counter.get_total_flops() / 1e9:.2f} GFLOP a frame"
    )
    cv2.setNumThreads(1)
    for threads, checked in ((1, False), (2, False), (1, True)):
        torch.set_num_threads(threads)
        check, wall, cpu = HandCheck(source), time.perf_counter(), time.process_time()
        for index, frame in enumerate(render(model, source.poses, identity)):
            if checked:
                check.look(index, frame.image)
        print(
            f"{threads} thread(s){', with the hand check' * checked}: "
            f"{count / (time.perf_counter() - wall):.1f} frames a second, "
            f"{count / (time.process_time() - cpu):.1f} a CPU-second"
        )


if __name__ == "__main__":
    main()
