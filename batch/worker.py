"""A worker process: jobs come in on standard input, and files go back on standard output.

It is started by path, because ComfyUI loads the pack under a name that a new process cannot import.
Only built-in types cross the pipes.
"""

import importlib.util
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import Any, BinaryIO


def _load_pack() -> None:
    root = Path(__file__).resolve().parents[1]
    spec = importlib.util.spec_from_file_location("signsketch", root / "__init__.py")
    assert spec and spec.loader
    sys.modules["signsketch"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["signsketch"])


def _listen(pipe: BinaryIO, jobs: queue.SimpleQueue[Any]) -> None:
    """The pipe closes when the run ends, even by `kill -9`, so no worker outlives its run."""
    try:
        while True:
            jobs.put(pickle.load(pipe))
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the run's to handle
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever libraries print goes to the log
    _load_pack()
    job, engine, entry, errors = (
        importlib.import_module(f"signsketch.{name}")
        for name in ("batch.job", "batch.engine", "batch.entry", "signing.errors")
    )
    # Only now: on Windows, a read that blocks on standard input stalls the loading of libraries.
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()

    def reply(kind: str, value: object) -> None:
        pickle.dump((kind, value), replies)
        replies.flush()

    while True:
        values, settings = jobs.get()
        try:
            files = job.draw_entry(
                entry.Entry.from_json(values),
                engine.Settings.from_json(settings),
                lambda done: reply("pulse", done),
            )
        except errors.SignSketchError as error:
            reply("error", str(error))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(place.filename).name}, line {place.lineno}"
            reply("error", f"unexpected {type(error).__name__}: {error} ({where})")
        else:
            reply("files", files)


if __name__ == "__main__":
    main()
