"""The same jobs on a Dask cluster. Clips travel with their jobs, so no shared disk is needed."""

import tempfile
import threading
import warnings
from pathlib import Path
from typing import Any

from ..signing.errors import SignSketchError
from ..signing.extras import optional
from .engine import EngineLost, Files, Settings
from .entry import Entry
from .workers import Worker

LARGEST_SENT = 256 << 20  # bytes; a larger file must lie at the same path on every machine
_local = threading.local()


def _task(
    entry: dict[str, Any], settings: dict[str, Any], sent: dict[str, bytes]
) -> tuple[Files, str]:
    """Runs on the cluster, in a child process, so that a crash spares Dask's worker."""
    if not hasattr(_local, "worker"):
        _local.worker = Worker()
    with tempfile.TemporaryDirectory() as scratch:
        for key, content in sent.items():
            path = Path(scratch, key, entry[key])
            path.parent.mkdir()
            path.write_bytes(content)
            entry = entry | {key: str(path)}
        try:
            return _local.worker.draw(entry, settings), ""
        except SignSketchError as error:
            return {}, str(error)


class Cluster:
    def __init__(self, settings: Settings, address: str) -> None:
        self.recipe, self._address = settings.to_json(), address
        self._dask = optional("distributed", "distributed", "A Dask cluster")
        self._client: Any = None

    def open(self, jobs: int) -> int:
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            self._client = self._dask.Client(self._address, timeout=15, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SignSketchError(f"no Dask scheduler answers at {self._address}") from error
        # Enough to keep every thread fed, and some for machines that join later.
        return min(jobs, 2 * sum(self._client.nthreads().values()) + 8)

    def draw(self, entry: Entry) -> Files:
        values, sent = entry.to_json(), {}
        for key, path in (("video", entry.video), ("pose", entry.pose)):
            if path and path.stat().st_size <= LARGEST_SENT:
                values[key], sent[key] = path.name, path.read_bytes()
        try:
            task = self._client.submit(_task, values, self.recipe, sent, pure=False)
            files, error = task.result()
        except self._dask.KilledWorker as killed:
            raise SignSketchError("every Dask worker that tried it died") from killed
        except Exception as failure:
            raise EngineLost(
                f"the cluster at {self._address} failed: {failure!r}. Every machine needs the same "
                "SignSketch installed and set up"
            ) from failure
        if error:
            raise SignSketchError(error)
        return files

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
