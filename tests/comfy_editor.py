"""ComfyUI's node editor in headless Chromium."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

from comfy_host import PATIENCE, RunFailed
from playwright.sync_api import sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PAGE_SETUP = """
// Start with an empty canvas: the stock first graph looks up its models on the internet.
window.fetch = new Proxy(window.fetch, {apply(fetch, _, request) {
  const graphs = window.comfyAPI?.defaultGraph;
  if (graphs) Object.assign(graphs.defaultGraph, graphs.blankGraph);
  return fetch(...request);
}});
// Without a GPU, repainting the canvas sixty times a second takes a whole core.
window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 100);
window.cancelAnimationFrame = clearTimeout;
window.findNode = (name) => {
  const node = app.canvas.graph.nodes.find((node) => node.title === name)
    ?? app.canvas.graph.nodes.find((node) => node.type === name);
  if (!node) throw new Error(`the graph has no node ${name}`);
  return node;
};
"""


class Editor:
    """Nodes are named by title or, failing that, by type."""

    def __init__(self, server, page):
        self.server, self.page, self.errors = server, page, []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note)

    def _note(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location['url']})")

    def start(self):
        """Load, or reload, the page."""
        self.page.goto(self.server.url)
        self.page.wait_for_function(
            "() => window.app?.extensionManager?.workflow?.activeWorkflow"
            " && !window.app.extensionManager.spinner"
        )
        # A bare ComfyUI asks for optional files, such as user.css, that it does not have.
        self.errors[:] = [error for error in self.errors if "signsketch" in error.lower()]

    def open(self, workflow):
        """Open a workflow, given as a path or as its parsed JSON, the way a dropped file is."""
        is_path = isinstance(workflow, str | Path)
        self.page.evaluate(
            "([text, name]) => app.handleFile(new File([text], name, {type: 'application/json'}))",
            [
                Path(workflow).read_text("utf-8") if is_path else json.dumps(workflow),
                Path(workflow).name if is_path else "saved.json",
            ],
        )
        self.settle()

    def settle(self):
        """Wait until the canvas has been laid out and painted."""
        self.page.evaluate(
            "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }"
        )

    def panel(self, node):
        """Scroll a node into view at full size, and return its SignSketch panel."""
        node_type = self.page.evaluate(
            """(name) => {
              const node = findNode(name);
              app.canvas.ds.scale = 1;
              app.canvas.ds.offset = [140 - node.pos[0], 140 - node.pos[1]];
              app.canvas.setDirty(true, true);
              return node.type;
            }""",
            node,
        )
        self.settle()
        return self.page.locator(f".signsketch[data-node-type={node_type}]")

    def drag(self, target, dx, dy):
        """Drag with the mouse from the middle of a locator, by screen pixels."""
        box = target.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=3)
        self.page.mouse.up()

    def save(self):
        """The workflow as the editor would write it to a file."""
        return json.loads(self.page.evaluate("() => JSON.stringify(app.graph.serialize())"))

    def get(self, node, widget):
        return self.page.evaluate(
            "([node, name]) => findNode(node).widgets.find((w) => w.name === name).value",
            [node, widget],
        )

    def set(self, node, widget, value):
        self.page.evaluate(
            """([node, name, value]) => {
              const widget = findNode(node).widgets.find((w) => w.name === name);
              widget.value = value;
              widget.callback?.(value);
            }""",
            [node, widget, value],
        )

    def queue(self):
        """Run the graph as the Run button does, and return the finished `Run`."""
        with self.page.expect_response(
            lambda reply: reply.url.endswith("/prompt") and reply.request.method == "POST"
        ) as posted:
            self.page.evaluate(
                """() => {
                  window.runEnded = new Promise((resolve) => {
                    for (const end of ["success", "error", "interrupted"])
                      app.api.addEventListener(`execution_${end}`, () => resolve(), {once: true});
                  });
                  return app.queuePrompt(0);
                }"""
            )
        queued = posted.value.json()
        if not posted.value.ok or queued["node_errors"]:
            raise RunFailed(json.dumps(queued))
        run = self.server.wait(queued["prompt_id"])
        self.page.evaluate("() => window.runEnded")
        self.settle()
        return run


@contextmanager
def open_editor(server, vue=False, theme="dark", size=(1400, 1000)):
    """`vue` chooses the "Nodes 2.0" renderer instead of the canvas one."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "The browser tests need Chromium on PATH."
    settings = {
        "Comfy.TutorialCompleted": True,
        "Comfy.VueNodes.Enabled": vue,
        "Comfy.ColorPalette": theme,
        "Comfy.NodeSearchBoxImpl.FollowCursor": False,
        "Comfy.Minimap.Visible": False,
        "Comfy.Graph.CanvasInfo": False,
        "Comfy.Workflow.Persist": False,
        "Comfy.Window.UnloadConfirmation": False,
        "Comfy.Notification.ShowVersionUpdates": False,
    }
    server.request("/settings", settings)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=FLAGS, timeout=PATIENCE * 1000
        )
        try:
            page = browser.new_page(
                viewport={"width": size[0], "height": size[1]},
                reduced_motion="reduce",  # so Review Sign waits for its Play button
            )
            page.set_default_timeout(PATIENCE * 1000 / 3)
            page.add_init_script(PAGE_SETUP)
            editor = Editor(server, page)
            editor.start()
            yield editor
        finally:
            browser.close()
