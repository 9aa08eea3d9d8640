"""A run: skip what is finished, draw the rest side by side, and report."""

import json
import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from ..signing.errors import SignSketchError
from .engine import FRAMES, Engine, EngineLost, Files
from .entry import Entry, Outcome
from .naming import file_stems, with_ids
from .review import FRAMES_FOLDER, REVIEW, review_page
from .sign_list import is_reserved
from .store import Store, checksum
from .summary import SUMMARY, summary_csv

_INDEX = "index"
_RECORDED = ("start_frame", "end_frame", "movement", "view", "hands", "doubts", "alt_text")
# Called with the number of entries that are settled, and the latest of them if it is new.
# It is also called twice a second in between, and may raise to cancel the run.
Watcher = Callable[[int, Outcome | None], object]


@dataclass(frozen=True)
class Result:
    folder: Path
    outcomes: tuple[Outcome, ...]  # in the list's order
    set_aside: tuple[Path, ...]  # edited or foreign files that were in the way

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.error]

    @property
    def sentence(self) -> str:
        skipped = sum(outcome.skipped for outcome in self.outcomes)
        doubtful = sum(outcome.status == "doubtful" for outcome in self.outcomes)
        drawn = len(self.outcomes) - skipped - len(self.failed)
        return (
            f"{drawn} drawn, {skipped} already done, {len(self.failed)} failed; {doubtful} doubtful"
        )


@dataclass(frozen=True)
class _Job:
    outcome: Outcome  # so far without files
    fingerprint: str
    stamp: list[int]  # of the video, when its checksum was taken


def run_batch(
    entries: Sequence[Entry],
    folder: Path,
    engine: Engine,
    watch: Watcher = lambda done, outcome: None,
    force: bool = False,
    base: Path | None = None,
) -> Result:
    """Draw the entries into `folder`. The summary names videos from `base`, or else in full."""
    store = Store(Path(os.path.abspath(folder)))
    with store.locked():
        index = store.read(_INDEX)
        earlier = {row["entry"]["id"]: _revive(row) for row in index.get("outcomes", ())}
        # Owners are noted before any drawing, so that a killed run keeps its names.
        owners = {name: Path(video) for name, video in index.get("owners", {}).items()}
        entries = with_ids(entries, [Entry(*owner) for owner in owners.items()], _has_moved)
        stems = file_stems([entry.id for entry in entries], index.get("stems", {}))
        owners |= {entry.id: entry.video for entry in entries if entry.video}
        index |= {"stems": stems, "owners": {name: str(path) for name, path in owners.items()}}
        store.write(_INDEX, index)

        settled: dict[str, Outcome] = {}
        jobs, digest = [], cache(checksum)
        for entry in entries:
            planned = _plan(Outcome(entry, stems[entry.id]), store, engine.recipe, digest, force)
            if isinstance(planned, _Job):
                jobs.append(planned)
            else:
                settled[entry.id] = planned
            watch(len(settled), settled.get(entry.id))
        with closing(_draw_all(jobs, engine, store)) as drawn:
            for outcome in drawn:
                if outcome:
                    settled[outcome.entry.id] = outcome
                watch(len(settled), outcome)

        outcomes = tuple(settled[entry.id] for entry in entries)
        everything = _with_earlier(outcomes, earlier, store.folder)
        reports = {
            SUMMARY: summary_csv(everything, base),
            REVIEW: review_page(everything, store.folder),
        }
        if any(_drops_corrections(earlier.get(one.entry.id), one) for one in outcomes):
            store.keep(SUMMARY)
        try:
            store.put("reports", reports)
        except PermissionError as error:  # as on Windows, while a spreadsheet has it open
            raise SignSketchError(
                f"The signs are drawn, but {SUMMARY} cannot be replaced. Close it and run again."
            ) from error
        store.write(_INDEX, index | {"outcomes": [_stored(outcome) for outcome in everything]})
    return Result(store.folder, outcomes, tuple(store.set_aside))


def _has_moved(old: Entry, new: Entry) -> bool:
    if old.video == new.video or old.video is None or not old.video.is_file():
        return True
    return bool(new.video and new.video.is_file() and checksum(old.video) == checksum(new.video))


def _plan(
    outcome: Outcome, store: Store, recipe: Any, digest: Callable[[Path], str], force: bool
) -> Outcome | _Job:
    entry, receipt = outcome.entry, store.read(f"{outcome.stem}.receipt")
    if entry.problem or entry.video is None:
        return replace(outcome, error=f"{entry.id}: {entry.problem}")
    try:
        for path in filter(None, (entry.video, entry.pose)):
            if not path.is_file():
                return replace(outcome, error=f"{path.name}: no such file in {path.parent}")
        status = entry.video.stat()
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        video = receipt["video"] if receipt.get("stamp") == stamp else digest(entry.video)
        pose = entry.pose and digest(entry.pose)
    except OSError as error:
        return replace(outcome, error=f"{entry.video.name}: cannot be opened: {error.strerror}")
    if entry.checksum not in ("", video) and (entry.start, entry.end) != (None, None):
        return replace(
            outcome,
            checksum=entry.checksum,
            error=f"{entry.video.name}: has changed since its frames were chosen; empty the start "
            "and end cells, or the checksum cell to keep them",
        )
    choices = [entry.id, entry.gloss, entry.start, entry.end, entry.movement, entry.mirror]
    choices += [entry.view] if entry.view else []  # so that receipts without a view still match
    source = [video, entry.video.name, pose, entry.sign, entry.since or 0, entry.until]
    fingerprint = checksum(json.dumps([choices, source, recipe], sort_keys=True).encode())
    outcome = replace(outcome, checksum=video)
    if not force and receipt.get("fingerprint") == fingerprint and store.is_whole(receipt):
        return replace(
            outcome, files=tuple(receipt["files"]), record=receipt["record"], skipped=True
        )
    return _Job(outcome, fingerprint, stamp)


def _draw_all(jobs: list[_Job], engine: Engine, store: Store) -> Generator[Outcome | None]:
    """Outcomes as they come, and None while waiting. Only a few results are ever in memory."""
    if not jobs:
        return
    slots, waiting = engine.open(len(jobs)), iter(jobs)
    running: dict[Future[Files], _Job] = {}
    with ThreadPoolExecutor(slots) as threads, closing(engine):
        while True:
            for job in islice(waiting, slots - len(running)):
                running[threads.submit(engine.draw, job.outcome.entry)] = job
            if not running:
                return
            finished = wait(running, 0.5, FIRST_COMPLETED).done
            for future in finished:
                yield _settle(running.pop(future), future, store)
            if not finished:
                yield None


def _settle(job: _Job, future: Future[Files], store: Store) -> Outcome:
    outcome, video = job.outcome, job.outcome.entry.video
    assert video
    try:
        made = future.result()
    except EngineLost as error:
        raise SignSketchError(f"{error}. What is finished is kept; run again to go on.") from error
    except (SignSketchError, OSError) as error:
        named = str(error).startswith(video.name)
        return replace(outcome, error=str(error) if named else f"{video.name}: {error}")
    files = {
        f"{FRAMES_FOLDER}/{outcome.stem}.jpg" if end == FRAMES else outcome.stem + end: content
        for end, content in made.items()
    }
    if {store.folder / name for name in files} & {video, outcome.entry.pose}:
        cause = "its result would take the place of its source; choose another output folder"
        return replace(outcome, error=f"{video.name}: {cause}")
    record = _record(made.get(".json", b""))
    facts = {"video": outcome.checksum, "stamp": job.stamp, "record": record}
    store.put(f"{outcome.stem}.receipt", files, fingerprint=job.fingerprint, **facts)
    return replace(outcome, files=tuple(files), record=record)


def _record(content: bytes) -> dict[str, Any]:
    try:
        record = json.loads(content)
        return {key: record[key] for key in _RECORDED if key in record}
    except (ValueError, TypeError):  # a workflow need not save a record
        return {}


def _with_earlier(
    outcomes: Sequence[Outcome], earlier: dict[str, Outcome], folder: Path
) -> list[Outcome]:
    """The reports cover the whole folder, so that a run over three corrections keeps the rest."""
    now = {outcome.entry.id: outcome for outcome in outcomes}
    kept = {
        name: old
        for name, old in earlier.items()
        if name in now
        or any((folder / file).is_file() for file in old.files if "/" not in file)
        or (old.error and old.entry.video and old.entry.video.is_file())
    }
    return list((now if kept.keys() <= now.keys() else kept | now).values())


def _drops_corrections(old: Outcome | None, new: Outcome) -> bool:
    """As when the first list is run again, after its summary was corrected."""
    return old is not None and any(
        getattr(old.entry, name) is not None and getattr(new.entry, name) is None
        for name in ("start", "end", "movement", "mirror", "view", "sign")
    )


def _stored(outcome: Outcome) -> dict[str, Any]:
    return vars(outcome) | {"entry": outcome.entry.to_json(), "skipped": True}


def _revive(row: dict[str, Any]) -> Outcome:
    entry = Entry.from_json(row["entry"])
    # A column of the user's, stored before its title became one of ours, must not double that one.
    notes = {f"{t} (own)" if is_reserved(t) else t: cell for t, cell in entry.notes.items()}
    return replace(Outcome(**row), entry=replace(entry, notes=notes), files=tuple(row["files"]))
