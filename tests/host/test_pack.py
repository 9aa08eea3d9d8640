"""What holds for every node and every shipped workflow of the pack."""

import asyncio
import copy
import json
import re
import sys
import tomllib
from importlib import import_module

import pytest
from comfy_host import PACK
from PIL import Image
from signsketch.tools.workflows.__main__ import built_files
from signsketch.tools.workflows.contract import RECORD, breaches, current_contract

WORKFLOWS = sorted(PACK.glob("workflows/*.json"))


@pytest.fixture(scope="module")
def served(server):
    """Our nodes' descriptions as the editor gets them, from the pack loaded by path."""
    return {
        node_id: info
        for node_id, info in server.request("/object_info").items()
        if info["python_module"] == "custom_nodes.signsketch"
    }


def inputs_of(info):
    return {**info["input"].get("required", {}), **info["input"].get("optional", {})}


def test_every_node_in_the_source_registers(comfy, served):
    from comfy_api.latest import io

    defined = set()
    for path in PACK.glob("nodes/*/*.py"):
        module = import_module(f"signsketch.nodes.{path.parent.name}.{path.stem}")
        for value in vars(module).values():
            is_node = isinstance(value, type) and issubclass(value, io.ComfyNode)
            if is_node and value.__module__ == module.__name__:
                defined.add(value.GET_SCHEMA().node_id)
    assert defined == set(served) >= {"SignSegment", "LineartEdges", "SplineArrows"}


def test_every_node_is_in_one_menu_and_explains_itself(served):
    missing = []
    for node_id, info in served.items():
        assert re.fullmatch(r"SignSketch/[^/]+", info["category"]), node_id
        assert info["description"] and info["display_name"], node_id
        tips = {name: spec[1].get("tooltip") for name, spec in inputs_of(info).items()}
        outputs = zip(info["output_name"], info["output_tooltips"], strict=True)
        missing += [f"{node_id}.{name}" for name, tip in (*tips.items(), *outputs) if not tip]
    assert not missing


def test_every_node_has_a_help_page_that_names_its_inputs(server, served):
    assert {page.stem for page in PACK.glob("web/docs/*.md")} == set(served)
    missing = []
    for node_id, info in served.items():
        page = server.request(f"/extensions/signsketch/docs/{node_id}.md").decode()
        missing += [f"{node_id}.{name}" for name in inputs_of(info) if name not in page]
    assert not missing


def test_the_manual_lists_every_node(served):
    manual = (PACK / "docs" / "nodes.md").read_text("utf-8")
    assert [node_id for node_id in served if f"(../web/docs/{node_id}.md)" not in manual] == []


def test_released_nodes_keep_their_ids_sockets_and_widget_order(comfy):
    released, current = json.loads(RECORD.read_text("utf-8")), current_contract()
    assert list(breaches(released, current)) == []
    assert current == released, "record it: python -m signsketch.tools.workflows.contract"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda terms: terms["widgets"].reverse(), "widgets must begin"),
        (lambda terms: terms["widgets"].insert(0, "new: INT"), "widgets must begin"),
        (lambda terms: terms["sockets"].pop(), "sockets must begin"),
        (lambda terms: terms["outputs"].reverse(), "outputs must begin"),
        (lambda terms: terms["required"].append("new"), "must be optional"),
        (lambda terms: terms["choices"].pop(), "is gone"),
        (lambda terms: terms["widgets"].append("new: INT"), None),
    ],
)
def test_the_contract_tells_breaking_changes_from_additions(change, complaint):
    released = json.loads(RECORD.read_text("utf-8"))
    changed = copy.deepcopy(released)
    change(changed["SplineArrows"])
    found = list(breaches(released, changed))
    assert [complaint in breach for breach in found] == ([True] if complaint else [])


def test_shipped_files_are_what_the_builder_makes_of_todays_nodes(comfy):
    built = dict(built_files())
    assert set(built) == {*WORKFLOWS, *PACK.glob("subgraphs/*.json")}
    stale = [path.name for path, text in built.items() if path.read_text("utf-8") != text]
    assert not stale, "rebuild them: python -m signsketch.tools.workflows"


def test_a_shipped_workflow_turns_its_ink_figure_unless_it_uses_the_images():
    views = set()
    for path in (*WORKFLOWS, *PACK.glob("subgraphs/*.json")):
        saved = json.loads(path.read_text("utf-8"))
        graphs = (saved, *saved.get("definitions", {}).get("subgraphs", ()))
        for ink in (n for graph in graphs for n in graph["nodes"] if n["type"] == "SignInk"):
            uses_images = any(output["links"] for output in ink["outputs"][1:])
            views.add((uses_images, *ink["widgets_values"]))
    assert views == {(True, "front"), (False, "auto")}


def test_every_workflow_is_a_template_with_a_thumbnail(server):
    listed = server.request("/workflow_templates")["signsketch"]
    assert sorted(listed) == sorted(path.stem for path in WORKFLOWS)
    for path in WORKFLOWS:
        with Image.open(path.with_suffix(".jpg")) as thumbnail:
            assert thumbnail.format == "JPEG" and min(thumbnail.size) >= 256


def test_every_sample_that_a_workflow_names_is_in_the_input_folder(server):
    named = {
        value
        for path in WORKFLOWS
        for node in json.loads(path.read_text("utf-8"))["nodes"]
        for value in node["widgets_values"]
        if isinstance(value, str) and value.startswith("signsketch_")
    }
    assert "signsketch_line.mp4" in named
    assert [name for name in named if not (server.base / "input" / name).exists()] == []


def test_a_users_file_is_never_replaced_by_a_sample(comfy):
    from signsketch.nodes.host.samples import offer_samples

    mine = comfy.base / "input" / "signsketch_line.mp4"
    mine.write_bytes(b"mine")
    offer_samples()
    assert mine.read_bytes() == b"mine"
    mine.unlink()
    offer_samples()
    assert mine.read_bytes() == (PACK / "samples" / "line.mp4").read_bytes()


def test_the_pack_loads_without_mediapipe_and_tracking_says_what_to_install(
    comfy, served, monkeypatch, tmp_path, sample_clip
):
    from comfy_api.latest import InputImpl

    import nodes

    for name in [name for name in sys.modules if name.startswith("mediapipe.")] + ["mediapipe"]:
        monkeypatch.setitem(sys.modules, name, None)
    for registry in ("NODE_CLASS_MAPPINGS", "LOADED_MODULE_DIRS", "EXTENSION_WEB_DIRS"):
        monkeypatch.setattr(nodes, registry, {})
    folder = tmp_path / "ComfyUI-SignSketch"  # a fresh import, under a name that users choose
    folder.symlink_to(PACK, target_is_directory=True)
    assert asyncio.run(nodes.load_custom_node(str(folder)))
    assert set(nodes.NODE_CLASS_MAPPINGS) == set(served)
    with pytest.raises(Exception, match=r"(?i)mediapipe.*install"):
        nodes.NODE_CLASS_MAPPINGS["SignTrack"].execute(
            25, InputImpl.VideoFromFile(str(sample_clip))
        )


def test_registry_metadata_is_readable_and_the_package_keeps_what_the_pack_needs(comfy):
    from comfy_config.config_parser import extract_node_configuration

    assert extract_node_configuration(str(PACK)).tool_comfy.display_name == "SignSketch"
    project = tomllib.loads((PACK / "pyproject.toml").read_text("utf-8"))
    packages = {name.split(".")[1] for name in project["tool"]["setuptools"]["packages"][1:]}
    ignored = {line.strip("/") for line in (PACK / ".comfyignore").read_text().splitlines()}
    assert {"tests", "tools", "benchmarks"} <= ignored
    assert not ignored & {*packages, "web", "workflows", "subgraphs", "samples", "install.py"}
