"""Worker processes on this machine. Each draws one clip at a time, so a crash costs one clip."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..signing import models
from ..signing.errors import SignSketchError
from .engine import Files, Settings
from .entry import Entry

COMMAND = (sys.executable, "-P", str(Path(__file__).with_name("worker.py")))
PATIENCE = 900  # seconds without a tracked frame or a result, after which a worker has hung
_MEMORY = {"refined": 1.5e9, "sam": 5e9}  # bytes a worker, by mask method
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # a container's share; "max" where it has none
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return max(min(cores or 1, -(-quota // period)), 1)
    return cores or 1


def _workers_that_fit(masks: str) -> int:
    with suppress(AttributeError, ValueError):  # Windows has no sysconf
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        return max(min(int(memory / _MEMORY[masks]), usable_cores()), 1)
    return usable_cores()


class Worker:
    """One process, started when it is first needed and again after it has died."""

    def __init__(self, threads: int = 1) -> None:
        self._environment = os.environ | dict.fromkeys(_THREAD_LIMITS, str(threads))
        self._process: subprocess.Popen[bytes] | None = None
        self._heard = 0.0
        self._stopped = False

    def draw(self, entry: dict[str, Any], settings: dict[str, Any]) -> Files:
        if self._process is None or self._process.poll() is not None:
            self._log = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the process
            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._process = subprocess.Popen(
                COMMAND, env=self._environment, stderr=self._log, **pipes
            )
        if self._stopped:
            self.stop()
        process, finished = self._process, threading.Event()
        assert process.stdin and process.stdout
        self._heard = time.monotonic()
        threading.Thread(target=self._watch, args=(process, finished), daemon=True).start()
        try:
            pickle.dump((entry, settings), process.stdin)
            process.stdin.flush()
            while (reply := pickle.load(process.stdout))[0] == "pulse":
                self._heard = time.monotonic()
        except (EOFError, OSError, pickle.UnpicklingError):
            raise SignSketchError(self._cause_of_death(process)) from None
        finally:
            finished.set()
        if reply[0] == "error":
            raise SignSketchError(reply[1])
        return reply[1]

    def _watch(self, process: subprocess.Popen[bytes], finished: threading.Event) -> None:
        while not finished.wait(1):
            if time.monotonic() - self._heard > PATIENCE:
                process.kill()

    def _cause_of_death(self, process: subprocess.Popen[bytes]) -> str:
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        process.kill()
        code = process.wait()
        if time.monotonic() - self._heard > PATIENCE:
            return f"the worker hung on it and was stopped after {PATIENCE} s"
        if code < 0:
            hint = ", perhaps for lack of memory" if code == -9 else ""
            return f"the worker crashed on it ({signal.strsignal(-code)}{hint})"
        self._log.seek(0)
        last = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        return f"the worker crashed on it (exit status {code}) {last[-300:]}".strip()

    def stop(self) -> None:
        self._stopped = True
        if self._process is not None:
            self._process.kill()
            self._process.wait()


class LocalWorkers:
    def __init__(self, settings: Settings, count: int | None = None) -> None:
        self.recipe = settings.to_json()
        self._count = count or _workers_that_fit(settings.masks)
        self._all: list[Worker] = []
        self._idle: list[Worker] = []

    def open(self, jobs: int) -> int:
        for name in models.missing():
            models.read(name)  # raises the error that says what to run
        count = min(self._count, jobs)
        # Only SAM gains from more threads; elsewhere they spin.
        threads = max(usable_cores() // count, 1) if self.recipe["masks"] == "sam" else 1
        self._all = [Worker(threads) for _ in range(count)]
        self._idle = list(self._all)
        return count

    def draw(self, entry: Entry) -> Files:
        worker = self._idle.pop()
        try:
            return worker.draw(entry.to_json(), self.recipe)
        finally:
            self._idle.append(worker)

    def close(self) -> None:
        for worker in self._all:
            worker.stop()
