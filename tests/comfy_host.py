"""The real ComfyUI for tests: `comfy` in this process, and `server` as a process of its own.

Every tests/*/custom_nodes/*.py is loaded into both as a test-only custom node.
"""

import json
import os
import socket
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from signsketch.tools import host

__all__ = ["comfy", "server"]

PACK = host.PACK
TEST_NODES = sorted(PACK.glob("tests/*/custom_nodes/*.py"))
PATIENCE = 900  # seconds; only a hung run waits this long
_LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.1)
    return result


class Outputs(tuple):
    """A node's outputs in order, with what it shows in the editor as `ui`."""

    ui = None


@dataclass
class Comfy:
    base: Path  # holds input/, output/ and models/
    nodes: dict  # node id -> class

    def run(self, node_id, /, **inputs):
        """Run one node, stock or ours, as the executor would. Widgets take their defaults."""
        import torch

        node = self.nodes[node_id]
        inputs = {**widget_defaults(node.INPUT_TYPES()), **inputs}
        if hasattr(node, "PREPARE_CLASS_CLONE"):
            node = node.PREPARE_CLASS_CLONE({"hidden_inputs": {}})
        else:
            node = node()
        with torch.inference_mode():
            result = getattr(node, node.FUNCTION)(**inputs)
        if isinstance(result, tuple):
            return Outputs(result)
        values, ui = (
            (result.get("result"), result.get("ui"))
            if isinstance(result, dict)
            else (result.result, result.ui)
        )
        outputs = Outputs(values or ())
        outputs.ui = ui.as_dict() if hasattr(ui, "as_dict") else ui
        return outputs


def widget_defaults(input_types):
    defaults = {}
    for name, (kind, *rest) in input_types.get("required", {}).items():
        options = rest[0] if rest else {}
        choices = kind if isinstance(kind, list) else options.get("options")
        if "default" in options or choices:
            defaults[name] = options["default"] if "default" in options else choices[0]
    return defaults


class RunFailed(AssertionError):
    """The server refused a prompt, or a node raised. The message is the server's."""


@dataclass
class Run:
    outputs: dict  # node id in the graph -> what the node showed, e.g. {"images": [...]}
    cached: set  # ids of the nodes that did not run again
    prompt: dict
    base: Path

    def of(self, class_type):
        """What the first node of this type showed."""
        ids = (key for key, node in self.prompt.items() if node["class_type"] == class_type)
        return self.outputs[next(ids)]

    def ran(self):
        """The types of the nodes that were not served from the cache."""
        return {node["class_type"] for key, node in self.prompt.items() if key not in self.cached}

    def path(self, reference):
        return self.base / reference["type"] / reference["subfolder"] / reference["filename"]

    def files(self, suffix=""):
        """Every file that the run reported in the output folder."""
        return [
            self.path(item)
            for shown in self.outputs.values()
            for items in shown.values()
            for item in items
            if isinstance(item, dict)
            and item.get("type") == "output"
            and item["filename"].endswith(suffix)
        ]


@dataclass
class Server:
    url: str
    base: Path  # holds input/, output/, models/ and server.log
    process: subprocess.Popen

    def request(self, route, body=None):
        """GET a route, or POST JSON to it; JSON replies are parsed."""
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(
            self.url + route, data, {"Content-Type": "application/json"}
        )
        with _LOCAL.open(request, timeout=PATIENCE) as reply:
            content = reply.read()
            return json.loads(content) if "json" in reply.headers.get_content_type() else content

    def node(self, class_type, /, **inputs):
        """One node of an API prompt, with its widgets' defaults filled in."""
        schema = self.request(f"/object_info/{class_type}")[class_type]
        return {"class_type": class_type, "inputs": widget_defaults(schema["input"]) | inputs}

    def run(self, prompt, **body):
        """Queue an API-format prompt and wait for it."""
        try:
            queued = self.request("/prompt", {"prompt": prompt, "client_id": "tests", **body})
        except urllib.error.HTTPError as error:
            raise RunFailed(error.read().decode()) from None
        if queued["node_errors"]:
            raise RunFailed(json.dumps(queued["node_errors"]))
        return self.wait(queued["prompt_id"])

    def wait(self, prompt_id):
        def finished():
            self.check_alive()
            return self.request(f"/history/{prompt_id}").get(prompt_id)

        entry = wait_for(finished, "the run to finish")
        messages = dict(entry["status"]["messages"])
        if error := messages.get("execution_error"):
            trace = "".join(error["traceback"])
            raise RunFailed(f"{error['node_type']}: {error['exception_message']}\n{trace}")
        if "execution_interrupted" in messages:
            raise RunFailed("interrupted")
        cached = set(messages["execution_cached"]["nodes"])
        return Run(entry["outputs"], cached, entry["prompt"][2], self.base)

    def check_alive(self):
        assert self.process.poll() is None, (self.base / "server.log").read_text()[-4000:]

    def editor(self, **options):
        """A context manager for the node editor in headless Chromium; see `open_editor`."""
        from comfy_editor import open_editor

        return open_editor(self, **options)

    def queue_workflow(self, path, widgets=None):
        """Open a workflow file in the browser, press Run, and return the finished `Run`.

        `widgets` changes values first: {("node type or title", "widget name"): value}.
        """
        with self.editor() as editor:
            editor.open(path)
            for (node, name), value in (widgets or {}).items():
                editor.set(node, name, value)
            return editor.queue()


@contextmanager
def running_server(base):
    host.prepare(base, TEST_NODES)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = host.server_command(
        base, "--cpu", "--use-pytorch-cross-attention", "--disable-auto-launch", "--port", str(port)
    )
    with (base / "server.log").open("w") as log:
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        process = subprocess.Popen(command, cwd=base, env=environment, stdout=log, stderr=log)
    server = Server(f"http://127.0.0.1:{port}", base, process)

    def answers():
        server.check_alive()
        try:
            return server.request("/prompt")
        except OSError:
            return None

    try:
        wait_for(answers, "ComfyUI to start")
        yield server
    finally:
        process.kill()
        process.wait()


def require_comfy():
    if not (host.comfy_path() / "main.py").exists():
        pytest.fail("ComfyUI is missing: run `python tools/host.py install`.", pytrace=False)


# Each module that imports a fixture gets a copy of it, so the instances are kept here.
_started = {}


@pytest.fixture(scope="session")
def comfy(tmp_path_factory):
    require_comfy()
    if "comfy" not in _started:
        base = tmp_path_factory.mktemp("comfy")
        _started["comfy"] = Comfy(base, host.import_comfy(base, TEST_NODES).NODE_CLASS_MAPPINGS)
    return _started["comfy"]


@pytest.fixture(scope="session")
def server(tmp_path_factory, pytestconfig):
    require_comfy()
    if "server" not in _started:
        stack = ExitStack()
        pytestconfig.add_cleanup(stack.close)
        _started["server"] = stack.enter_context(running_server(tmp_path_factory.mktemp("server")))
    return _started["server"]
