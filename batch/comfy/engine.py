"""A ComfyUI server as the engine of a run."""

import json
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

import requests

from ...signing.errors import SignSketchError
from ..engine import EngineLost, Files
from ..entry import Entry
from ..job import clip_of, record_file
from ..naming import safe_stem
from ..store import checksum
from .binding import FOLDER, clip_loaders, with_choices, with_clip
from .graph import Prompt, load_workflow, to_prompt

_POLL = 0.25  # seconds
_TIMEOUT = (15, 600)  # a server that is sampling can be slow to answer


class ComfyServer:
    def __init__(self, workflow: Path, url: str, captions: bool = True) -> None:
        self._url = (url if "://" in url else f"http://{url}").split("#")[0].rstrip("/")
        self._name, self._captions = workflow.name, captions
        self._queued: set[str] = set()
        self._uploaded: dict[Path, str] = {}
        self._uploading, self._closed = threading.Lock(), threading.Event()
        saved = load_workflow(workflow)
        try:
            schemas = self._json("object_info")
        except EngineLost as error:
            raise SignSketchError(str(error)) from error
        self._prompt = to_prompt(saved, schemas, workflow.name)
        self._loaders = clip_loaders(self._prompt, workflow.name)

    @property
    def recipe(self) -> Any:
        """What runs, so that moving or renaming a node redoes nothing."""
        nodes = with_clip(self._prompt, self._loaders, "")
        for node in nodes.values():  # nor does the default that an older workflow has gained
            if node["class_type"] == "SignInk" and node["inputs"].get("view") == "front":
                del node["inputs"]["view"]
        return [self._captions, {k: [n["class_type"], n["inputs"]] for k, n in nodes.items()}]

    def open(self, jobs: int) -> int:
        return min(jobs, 2)  # one runs while the next is sent

    def draw(self, entry: Entry) -> Files:
        assert entry.video
        next(clip_of(entry).frames())  # what cannot be read here is not sent
        prompt = with_choices(self._prompt, self._loaders, entry, self._captions)
        prompt = with_clip(prompt, self._loaders, self._upload(entry.video))
        outputs = self._wait(self._queue(prompt))
        # Our own save node first, so that its files get the plain names.
        keys = sorted(outputs, key=lambda k: (prompt.get(k, {}).get("class_type") != "SignSave", k))
        shown = [item for key in keys for items in outputs[key].values() for item in _items(items)]
        files = self._download([item for item in shown if item.get("type") == "output"])
        doubts = dict.fromkeys(doubt for item in shown for doubt in item.get("doubts", ()))
        return files | _record(files.get(".json"), entry, list(doubts))

    def close(self) -> None:
        self._closed.set()
        with suppress(EngineLost):
            for prompt_id in list(self._queued):  # ours only: the server may be shared
                self._call("queue", json={"delete": [prompt_id]})
                self._call("interrupt", json={"prompt_id": prompt_id})

    def _call(self, route: str, **request: Any) -> requests.Response:
        method = "POST" if {"json", "files"} & request.keys() else "GET"
        try:
            with requests.Session() as session:
                # Footage for this machine must not go through a proxy, nor any follow a redirect.
                session.trust_env = urlsplit(self._url).hostname not in (
                    "localhost",
                    "127.0.0.1",
                    "::1",
                )
                address = f"{self._url}/{route}"
                return session.request(
                    method, address, timeout=_TIMEOUT, allow_redirects=False, **request
                )
        except (requests.RequestException, ValueError) as error:
            raise EngineLost(f"no ComfyUI server answers at {self._url}") from error

    def _json(self, route: str, **request: Any) -> Any:
        reply = self._call(route, **request)
        if reply.status_code == 413:
            raise SignSketchError("is larger than the server takes; see its --max-upload-size")
        with suppress(ValueError):
            if reply.status_code == 200 or (reply.status_code, route) == (400, "prompt"):
                return reply.json()
        raise EngineLost(f"{self._url} does not answer as ComfyUI does (HTTP {reply.status_code})")

    def _upload(self, video: Path) -> str:
        with self._uploading:
            if video not in self._uploaded:
                with video.open("rb") as file:
                    stored = self._json(
                        "upload/image",
                        files={"image": (safe_stem(video.stem) + video.suffix, file)},
                        data={"subfolder": f"{FOLDER}/{checksum(video)}", "overwrite": "false"},
                    )
                self._uploaded[video] = f"{stored['subfolder']}/{stored['name']}"
            return self._uploaded[video]

    def _queue(self, prompt: Prompt) -> str:
        if self._closed.is_set():
            raise SignSketchError("was cancelled")
        reply = self._json("prompt", json={"prompt": prompt})
        if "prompt_id" in reply:
            self._queued.add(reply["prompt_id"])
        causes = [
            f"{node['class_type']}: {error['message']} ({error['details']})"
            for node in (reply.get("node_errors") or {}).values()
            for error in node["errors"]
        ]
        if causes or "error" in reply:
            cause = "; ".join(causes) or reply["error"]["message"]
            raise EngineLost(f"the server refuses {self._name}: {cause}")
        return reply["prompt_id"]

    def _wait(self, prompt_id: str) -> dict[str, Any]:
        while not self._closed.wait(_POLL):
            # In this order, since a prompt enters the history as it leaves the queue.
            queue = self._json("queue")
            if any(item[1] == prompt_id for items in queue.values() for item in items):
                continue
            self._queued.discard(prompt_id)
            if not (past := self._json(f"history/{prompt_id}").get(prompt_id)):
                break
            messages = dict(past["status"]["messages"])
            if error := messages.get("execution_error"):
                raise SignSketchError(f"{error['node_type']}: {error['exception_message'].strip()}")
            if "execution_interrupted" in messages:
                break
            return past["outputs"]
        raise SignSketchError("was cancelled on the server")

    def _download(self, saved: list[dict[str, Any]]) -> Files:
        files: Files = {}
        counts: Counter[str] = Counter()
        for item in saved:
            place = {key: item.get(key, "") for key in ("filename", "subfolder", "type")}
            reply = self._call("view", params=place)
            if reply.status_code != 200:
                raise SignSketchError(f"the server does not give out {item['filename']}")
            suffix = "." + safe_stem(PurePosixPath(item["filename"]).suffix[1:9].lower())
            counts[suffix] += 1
            files[suffix if counts[suffix] == 1 else f"~{counts[suffix]}{suffix}"] = reply.content
        if not files:
            raise EngineLost(f"{self._name} saves nothing; end it with a save node")
        return files


def _items(shown: Any) -> list[dict[str, Any]]:
    """Of what a node shows, the objects: files and reports."""
    return [item for item in shown if isinstance(item, dict)] if isinstance(shown, list) else []


def _record(saved: bytes | None, entry: Entry, doubts: list[str]) -> Files:
    """The saved record with the entry's names; without one, at least the doubts are kept."""
    try:
        record = json.loads(saved) if saved else {"version": 1, "doubts": doubts}
        return {".json": record_file(record, entry)}
    except (ValueError, TypeError):
        return {}
