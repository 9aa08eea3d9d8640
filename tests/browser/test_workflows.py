"""The shipped workflows and blueprints, opened as a new user would."""

import json
import shutil
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from comfy_host import PACK
from PIL import Image
from shapely import box
from signsketch.tools.workflows.illusign import CHECKPOINT

WORKFLOWS = sorted(PACK.glob("workflows/*.json"))
BLUEPRINTS = sorted(PACK.glob("subgraphs/*.json"))
# Each node's box on the canvas, title included, as the renderer in use has laid it out.
BOXES = """() => app.graph.nodes.map((node) => {
  const element = document.querySelector(`.lg-node[data-node-id="${node.id}"]`);
  const size = [element?.offsetWidth ?? node.size[0], element?.offsetHeight ?? node.size[1] + 30];
  const [x, y] = [node.pos[0], node.pos[1] - 30];
  return {name: `${node.type} ${node.id}`, box: [x, y, x + size[0], y + size[1]]};
})"""


@pytest.fixture(scope="module")
def checkpoint(server):
    """A stand-in that is never loaded. Were it missing, the editor would look it up online."""
    path = server.base / "models" / "checkpoints" / CHECKPOINT["name"]
    ours = not path.exists()
    path.touch()
    yield
    if ours:
        path.unlink()


@pytest.fixture(scope="module", params=["canvas", "vue"])
def session(request, server, checkpoint):
    with server.editor(vue=request.param == "vue", size=(1000, 700)) as editor:
        yield editor


@pytest.fixture
def editor(session):
    session.errors.clear()
    yield session
    assert session.errors == []


def assert_tidy(editor):
    nodes = {node["name"]: box(*node["box"]) for node in editor.page.evaluate(BOXES)}
    assert [
        pair for pair in combinations(nodes, 2) if nodes[pair[0]].intersects(nodes[pair[1]])
    ] == []
    bounds = (group["bounding"] for group in editor.save()["groups"])
    groups = [box(x, y, x + width, y + height) for x, y, width, height in bounds]
    assert [name for name, node in nodes.items() if not any(map(node.within, groups))] == []


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.stem)
def test_a_workflow_opens_whole_and_tidy(editor, path):
    shipped = json.loads(path.read_text("utf-8"))
    editor.open(path)
    assert editor.page.evaluate(
        "() => app.graph.nodes.every((node) => node.type in LiteGraph.registered_node_types)"
    )
    opened = editor.save()
    assert len(opened["links"]) == len(shipped["links"])
    values = {node["id"]: node.get("widgets_values", []) for node in opened["nodes"]}
    for node in shipped["nodes"]:
        assert values[node["id"]][: len(node["widgets_values"])] == node["widgets_values"], node
    assert any(node["type"] == "MarkdownNote" for node in shipped["nodes"])
    assert_tidy(editor)


@pytest.mark.parametrize("name", ["ink", "ink_masks", "ink_lineart"])
def test_an_ink_workflow_runs_with_nothing_uploaded_and_stays_tidy(editor, name, models):
    editor.open(PACK / "workflows" / f"{name}.json")
    run = editor.queue()
    record = json.loads(run.files(".json")[0].read_text("utf-8"))
    assert (record["hands"], record["marks"]["marks"][0]["kind"]) == ("right", "arrow")
    assert_tidy(editor)


def add_blueprint(editor, name):
    """On an empty canvas, through the search box, with a Load Video wired to it."""
    editor.open({"nodes": [], "links": [], "version": 0.4, "last_node_id": 0, "last_link_id": 0})
    page = editor.page
    page.evaluate("() => app.extensionManager.command.execute('Workspace.SearchBox.Toggle')")
    page.get_by_role("dialog").get_by_role("combobox").fill(name)
    page.get_by_role("option").filter(has_text=name).first.click()
    page.wait_for_function("() => app.graph.nodes.length === 1")
    page.get_by_role("dialog").wait_for(state="hidden")
    page.evaluate(
        """(name) => {
          const loader = LiteGraph.createNode("LoadVideo");
          app.graph.add(loader);
          loader.connect(0, findNode(name), "video");
        }""",
        name,
    )
    editor.set("LoadVideo", "file", "signsketch_line.mp4")


@pytest.mark.parametrize("path", BLUEPRINTS, ids=lambda path: path.stem)
def test_a_blueprint_is_one_node_that_unfolds_into_its_route(editor, path):
    (subgraph,) = json.loads(path.read_text("utf-8"))["definitions"]["subgraphs"]
    add_blueprint(editor, path.stem)
    assert len(editor.save()["nodes"]) == 2
    prompt = editor.page.evaluate("async () => (await app.graphToPrompt()).output")
    inner = sorted(node["class_type"] for key, node in prompt.items() if ":" in key)
    assert inner == sorted(node["type"] for node in subgraph["nodes"])
    (tracker,) = (node for node in prompt.values() if node["class_type"] == "SignTrack")
    assert prompt[tracker["inputs"]["video"][0]]["class_type"] == "LoadVideo"


def test_the_ink_blueprint_draws_and_can_be_corrected_inside(editor, models):
    add_blueprint(editor, "SignSketch Ink")
    editor.page.evaluate(
        """() => {
          const saver = LiteGraph.createNode("SignSave");
          app.graph.add(saver);
          findNode("SignSketch Ink").connect(0, saver, 0);
        }"""
    )
    editor.set("SignSave", "size", 128)
    editor.set("SignSketch Ink", "caption", "手語 <b>")
    first = json.loads(editor.queue().files(".json")[0].read_text("utf-8"))
    assert (first["caption"], first["hands"]) == ("手語 <b>", "right")

    editor.page.evaluate(
        "(name) => app.canvas.openSubgraph(findNode(name).subgraph, findNode(name))",
        "SignSketch Ink",
    )
    editor.settle()
    editor.panel("SignSegment").get_by_role("slider", name="end frame").press("ArrowLeft")
    second = json.loads(editor.queue().files(".json")[0].read_text("utf-8"))
    assert second["end_frame"] == first["end_frame"] - 1


@pytest.mark.parametrize("session", ["canvas"], indirect=True)
def test_the_ink_workflow_draws_a_real_clip(editor, server, shared_data, models):
    clip = next(shared_data.glob("clips/asl_sky_us01.*"))
    shutil.copy(clip, server.base / "input")
    editor.open(PACK / "workflows" / "ink.json")
    editor.set("LoadVideo", "file", clip.name)
    run = editor.queue()

    record = json.loads(run.files(".json")[0].read_text("utf-8"))
    assert record["clip"] == clip.name and record["start_frame"] < record["end_frame"]
    pixels = np.asarray(Image.open(run.files(".png")[0]).convert("RGB")).astype(int)
    assert max(pixels.shape) == 2048
    assert (pixels.min(axis=2) > 250).mean() > 0.8  # paper, and no background
    assert 0.005 < (pixels.max(axis=2) < 60).mean() < 0.15  # ink
    assert (np.abs(pixels - (0xF2, 0x6A, 0)).max(axis=2) < 10).mean() > 0.0005  # an arrow
    layers = [group.get("id") for group in ElementTree.parse(run.files(".svg")[0]).getroot()]
    assert {"marks", "hands"} <= {layer.rpartition("-")[2] for layer in layers if layer}
