"""Whole runs of the command on a folder of real clips. It needs Linux and two idle cores.

    python benchmarks/batch_runs.py resume CLIPS OUT    # OUT/clean and OUT/resumed are kept
    python benchmarks/batch_runs.py workers CLIPS OUT --count 20

`resume` kills a run midway with SIGKILL, resumes it, and compares every file with a clean run's.
`workers` times one worker held to one core against two workers, start-up included.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from signsketch.batch.inputs import collect

COMMAND = [str(Path(sys.executable).with_name("signsketch")), "illustrate"]


def illustrate(clips: list[str], out: Path, cores: int, kill_after: int | None = None) -> float:
    """Run one worker on each of `cores` cores, and give the seconds that it took."""
    allowed, began = sorted(os.sched_getaffinity(0))[:cores], time.perf_counter()
    with subprocess.Popen(
        [*COMMAND, *clips, "-o", str(out), "--workers", str(cores)],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    ) as run:
        for count, line in enumerate(run.stdout or (), 1):
            if count == kill_after:
                run.kill()
                print(f"{out.name}: killed after {count} clips")
                break
            if not line.startswith("["):
                print(f"{out.name}: {line.partition('. See')[0]}")
    if bool(kill_after) == (out / "summary.csv").exists():
        raise SystemExit(
            f"{out.name}: the run {'was not cut short' if kill_after else 'broke off'}"
        )
    return time.perf_counter() - began


def differences(one: Path, other: Path) -> tuple[int, list[str]]:
    """How many files the two folders hold, their own state aside, and which of them differ."""
    paths = (path.relative_to(folder) for folder in (one, other) for path in folder.rglob("*.*"))
    names = {str(path) for path in paths if path.parts[0] != ".signsketch"}

    def content(path: Path) -> bytes | None:
        return path.read_bytes() if path.is_file() else None

    return len(names), sorted(n for n in names if content(one / n) != content(other / n))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("resume", "workers"))
    parser.add_argument("clips", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--count", type=int, help="use only this many clips, evenly spread")
    args = parser.parse_args()
    found = [str(entry.video) for entry in collect([args.clips])]
    count = min(args.count or len(found), len(found))
    clips = [found[number * len(found) // count] for number in range(count)]
    names = ("clean", "resumed") if args.what == "resume" else ("two-workers", "one-worker")
    first, second = (args.out / name for name in names)
    if first.exists() or second.exists():
        parser.error(f"{first} and {second} must not exist yet")

    two = illustrate(clips, first, 2)
    print(f"Two workers: {two:.1f} s for {count} clips")
    if args.what == "resume":
        illustrate(clips, second, 2, kill_after=count // 2)
        illustrate(clips, second, 2)
    else:
        one = illustrate(clips, second, 1)
        print(f"One worker on one core: {one:.1f} s. Two are {one / two:.2f} times as fast.")
    total, different = differences(first, second)
    print(f"{total - len(different)} of {total} files are identical.", *different[:20])
    return bool(different)


if __name__ == "__main__":
    sys.exit(main())
