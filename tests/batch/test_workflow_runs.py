"""`--workflow FILE --server URL` against a real ComfyUI, and the editor as the judge of a graph."""

import json
import socket

import pytest
from comfy_host import PACK
from PIL import Image, PngImagePlugin
from signsketch.batch.comfy.binding import with_choices
from signsketch.batch.comfy.engine import ComfyServer
from signsketch.batch.comfy.graph import load_workflow, to_prompt
from signsketch.batch.entry import Entry
from signsketch.cli.main import main
from signsketch.signing.errors import SignSketchError
from video.encoding import encode, pattern

# What people do to a graph: a reroute, a primitive, a bypass, a mute, and nested subgraphs, one of
# them with a widget that is set from outside.
REWORK = """() => {
  const graph = app.graph;
  const add = (type) => { const node = LiteGraph.createNode(type); graph.add(node); return node; };
  const slot = (node, name) => node.inputs.findIndex((input) => input.name === name);
  const [track, segment, layout] = ["SignTrack", "SignSegment", "SignLayout"].map(findNode);
  const reroute = add("Reroute");
  track.connect(0, reroute, 0);
  reroute.connect(0, segment, 0);
  const primitive = add("PrimitiveNode");
  primitive.connect(0, segment, slot(segment, "sign_number"));
  primitive.widgets[0].value = 3;
  const text = add("PrimitiveString");
  text.connect(0, layout, slot(layout, "caption"));
  findNode("SignHands").mode = 4;
  findNode("SignStyle").mode = 2;
  const inner = graph.convertToSubgraph(new Set([layout, findNode("SplineArrows")])).node;
  graph.remove(text);
  inner.widgets.find((widget) => widget.name === "caption").value = "from outside";
  graph.convertToSubgraph(new Set([inner, findNode("SignInk")]));
}"""


def comparable(prompt, schemas):
    """Without the titles, and the editor's own widgets, which the server ignores."""

    def known(node):
        declared = schemas[node["class_type"]]["input"]
        names = {*declared.get("required", ()), *declared.get("optional", ())}
        return {k: v for k, v in node["inputs"].items() if k.partition(".")[0] in names}

    return {key: (node["class_type"], known(node)) for key, node in prompt.items()}


def test_saved_workflows_become_the_prompts_that_the_editor_would_queue(server):
    schemas = server.request("/object_info")
    with server.editor() as editor:

        def assert_as_the_editor(workflow):
            queued = editor.page.evaluate("async () => (await app.graphToPrompt()).output")
            ours = comparable(to_prompt(workflow, schemas, "a.json"), schemas)
            assert ours == comparable(queued, schemas)
            assert to_prompt(queued, schemas, "exported.json") == queued
            return ours

        for name in ("illusign", "poses", "ink"):
            path = PACK / "workflows" / f"{name}.json"
            editor.open(path)
            assert_as_the_editor(load_workflow(path))
            assert_as_the_editor(editor.save())
        editor.page.evaluate(REWORK)
        editor.settle()
        reworked = assert_as_the_editor(editor.save())
    ((key, layout),) = [
        (k, inputs) for k, (kind, inputs) in reworked.items() if kind == "SignLayout"
    ]
    assert key.count(":") == 2 and layout["caption"] == "from outside"


def illustrate(server, workflow, source, out):
    return main(
        ["illustrate", str(source), "-o", str(out), "--workflow", str(workflow), "--server", server]
    )


def test_the_ink_workflow_takes_each_rows_choices(server, models, sample_clip, tmp_path, capsys):
    encode(tmp_path / "room.mp4", pattern())
    rows = "id,video,gloss,start,end,movement,mirror,span_start,span_end,view\n0,room.mp4\n"
    rows += f"ā,{sample_clip},手,2,16,arc,yes,0.88s,1.68s,left"
    (tmp_path / "list.csv").write_text(rows, "utf-8")
    arguments = (
        server.url,
        PACK / "workflows" / "ink.json",
        tmp_path / "list.csv",
        tmp_path / "out",
    )
    assert illustrate(*arguments) == 1
    assert "room.mp4: nobody" in capsys.readouterr().err
    record = json.loads((tmp_path / "out" / "ā.json").read_bytes())
    chosen = [record[key] for key in ("start_frame", "end_frame", "movement", "mirror", "caption")]
    assert chosen == [2, 16, "arc", True, "手"] and record["clip"] == sample_clip.name
    assert record["view"] == "left"
    assert (tmp_path / "out" / "ā.svg").is_file() and (tmp_path / "out" / "ā.png").is_file()
    illustrate(*arguments)
    assert "0 drawn, 1 already done" in capsys.readouterr().out


def test_a_rows_view_never_turns_ink_that_serves_as_pictures(server, sample_clip):
    schemas = server.request("/object_info")

    def views(name, view):
        prompt = to_prompt(load_workflow(PACK / "workflows" / f"{name}.json"), schemas, name)
        nodes = with_choices(prompt, [], Entry("a", sample_clip, view=view), True).values()
        return [node["inputs"]["view"] for node in nodes if node["class_type"] == "SignInk"]

    assert (views("ink", None), views("ink", "front")) == (["auto"], ["front"])
    assert (views("illusign_ink_edges", "auto"), views("illusign", "front")) == (["front"], [])
    for name in ("illusign_ink_edges", "illusign"):
        with pytest.raises(SignSketchError, match="cannot be turned"):
            views(name, "left")


def test_a_workflow_saved_without_a_view_keeps_its_recipe(server, tmp_path):
    saved = load_workflow(PACK / "workflows" / "ink.json")
    (ink,) = (node for node in saved["nodes"] if node["type"] == "SignInk")

    def inputs(*values):
        ink["widgets_values"] = values
        (tmp_path / "a.json").write_text(json.dumps(saved))
        return ComfyServer(tmp_path / "a.json", server.url).recipe[1][str(ink["id"])][1]

    assert set(inputs()) == {"sign", "style"} and inputs("auto")["view"] == "auto"


def test_the_illusign_workflow_runs_over_a_list(comfy, server, models, sample_clip, tmp_path):
    from signsketch.tools.random_models import write_small_checkpoint

    write_small_checkpoint(server.base / "models" / "checkpoints" / "batch.safetensors")
    saved = load_workflow(PACK / "workflows" / "illusign.json")
    prompt = to_prompt(saved, server.request("/object_info"), "illusign.json")
    small = {"ckpt_name": "batch.safetensors", "steps": 3, "skip": 0, "free_steps": 1, "value": 64}
    for node in prompt.values():
        node["inputs"] |= {
            k: v for k, v in small.items() if isinstance(node["inputs"].get(k), int | str)
        }
    (tmp_path / "api.json").write_text(json.dumps(prompt))
    (tmp_path / "list.csv").write_text(
        f"video,gloss,span_start,span_end\n{sample_clip},A,0.8s,1.7s"
    )
    assert illustrate(server.url, tmp_path / "api.json", tmp_path / "list.csv", tmp_path) == 0
    record = json.loads((tmp_path / "line.json").read_bytes())
    assert (record["route"], record["caption"]) == ("picture", "A")
    options = ["--workflow", str(tmp_path / "api.json"), "--server", server.url, "--cards", "1"]
    assert main(["illustrate", str(tmp_path / "list.csv"), "-o", str(tmp_path), *options]) == 0
    assert b"/Subtype /Image" in (tmp_path / "cards.pdf").read_bytes()


def stock_graph(last="SaveImage", **more):
    return {
        "1": {"class_type": "LoadVideo", "inputs": {"file": "somebody else's.mp4"}},
        "2": {"class_type": "GetVideoComponents", "inputs": {"video": ["1", 0]}},
        "3": {"class_type": last, "inputs": {"images": ["2", 0], "filename_prefix": "a"}},
        **more,
    }


def test_a_graph_of_stock_nodes_in_a_png_runs_too(server, tmp_path):
    info = PngImagePlugin.PngInfo()
    info.add_text("prompt", json.dumps(stock_graph()))
    Image.new("L", (1, 1)).save(tmp_path / "graph.png", pnginfo=info)
    clip = encode(tmp_path / "Tāne 手.mp4", pattern(2))
    assert illustrate(server.url, tmp_path / "graph.png", clip, tmp_path / "out") == 0
    assert {path.name for path in tmp_path.glob("out/*.png")} == {"Tāne 手.png", "Tāne 手~2.png"}


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (stock_graph("Elsewhere"), "lacks the nodes Elsewhere"),
        (stock_graph("PreviewImage"), "saves nothing"),
        (stock_graph("SaveVideo"), "refuses a.json: SaveVideo: Required input is missing"),
        (stock_graph(x={"class_type": "LoadVideo", "inputs": {"file": "b.mp4"}}), "title 'clip'"),
        ({"3": stock_graph()["3"]}, "no Load Video node"),
        (["a list"], "not a workflow"),
    ],
)
def test_an_unusable_workflow_stops_the_run_with_its_cause(server, tmp_path, capsys, graph, cause):
    (tmp_path / "a.json").write_text(json.dumps(graph))
    clip = encode(tmp_path / "a.mp4", pattern(2))
    assert illustrate(server.url, tmp_path / "a.json", clip, tmp_path / "out") == 1
    assert cause in capsys.readouterr().err


def test_a_server_that_is_down_is_named(tmp_path, capsys):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        assert illustrate(url, PACK / "workflows" / "ink.json", "a.mp4", tmp_path) == 1
    assert f"no ComfyUI server answers at {url}" in capsys.readouterr().err
