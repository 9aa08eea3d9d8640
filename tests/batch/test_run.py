"""Naming, skipping, resuming and reporting, with a stand-in for the drawing itself."""

import csv
import json
import os
from contextlib import suppress
from dataclasses import replace
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from batch.stand_in import StandIn
from hypothesis import given, settings
from hypothesis import strategies as st
from signsketch.batch import store
from signsketch.batch.entry import Entry
from signsketch.batch.inputs import collect
from signsketch.batch.naming import file_stems
from signsketch.batch.run import run_batch
from signsketch.signing.errors import SignSketchError


@pytest.fixture
def clips(tmp_path):
    folder = tmp_path / "Māori ü 手話"
    folder.mkdir()
    for name, content in {"a": "fine", "b": "blurred", "c": "also fine"}.items():
        (folder / f"{name}.mp4").write_text(content)
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out ā"


def run(source, out, recipe="usual", **options):
    """The ids that were drawn."""
    engine = StandIn(recipe)
    run_batch(source if isinstance(source, list) else collect([source]), out, engine, **options)
    return engine.drawn


def summary(out):
    with (out / "summary.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def save(rows, path):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, next(iter(rows)), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return path


def visible(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_rerun_skips_what_is_finished_and_redoes_what_changed(clips, out):
    assert run(clips, out) == ["a", "b", "c"]
    before = visible(out)
    os.utime(clips / "a.mp4")
    assert run(clips, out) == [] and visible(out) == before

    status = (clips / "a.mp4").stat()
    (clips / "a.mp4").write_text("FINE")  # replaced, with the same name, size and date
    os.utime(clips / "a.mp4", ns=(status.st_atime_ns, status.st_mtime_ns))
    (out / "b.svg").unlink()
    assert run(clips, out) == ["a", "b"]
    (out / "c.png").write_bytes(before["c.png"][:40])
    assert run(clips, out) == ["c"]
    assert run(clips, out, "bolder") == run(clips, out, "bolder", force=True) == ["a", "b", "c"]


def test_a_list_replaced_under_its_name_is_read_again(clips, out):
    (clips / "list.csv").write_text("id,video,gloss\n1,a.mp4,ONE\n2,b.mp4,TWO")
    run(clips / "list.csv", out)
    (clips / "list.csv").write_text("id,video,gloss\n1,a.mp4,ONE\n2,b.mp4,DUO")
    assert run(clips / "list.csv", out) == ["2"] and "DUO" in (out / "2.svg").read_text()


@pytest.mark.parametrize("writes", range(1, 7))
def test_a_crash_between_any_two_writes_is_never_taken_for_done(
    clips, out, tmp_path, monkeypatch, writes
):
    run(clips, out)
    (clips / "a.mp4").write_text("replaced")
    allowed, write = iter(range(writes)), store.write_atomic
    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):

        def dying(path, content):
            if next(allowed, None) is None:
                path.with_name(f".{'0' * 32}.partial").write_bytes(content[:5])
                raise KeyboardInterrupt
            write(path, content)

        patch.setattr(store, "write_atomic", dying)
        run(clips, out)
    assert set(run(clips, out)) <= {"a"}
    run(clips, tmp_path / "clean")
    assert visible(out) == visible(tmp_path / "clean") and not (out / "replaced").exists()


def test_an_artists_edit_is_kept_and_set_aside_if_the_sign_must_be_redrawn(clips, out):
    run(clips, out)
    edited = (out / "a.svg").read_text().replace("#000000", "#123456")
    (out / "a.svg").write_text(edited)
    assert run(clips, out) == [] and (out / "a.svg").read_text() == edited
    (out / "d.json").write_text("somebody else's")
    (clips / "d.mp4").write_text("fine")
    result = run_batch(collect([clips]), out, StandIn("bolder"))
    assert [path.read_text() for path in result.set_aside] == [edited, "somebody else's"]


def test_a_bad_clip_costs_only_that_clip_and_is_tried_again(clips, out):
    (clips / "b.mp4").write_text("unreadable")
    entries = collect([clips, clips / "gone.mp4"])
    assert run(entries, out) == ["a", "b", "c"] and run(entries, out) == ["b"]
    rows = summary(out)
    assert [row["status"] for row in rows.values()] == ["ok", "failed", "ok", "failed"]
    assert rows["b"]["error"] == "b.mp4: is not a video"
    assert "gone.mp4: no such file" in rows["gone"]["error"]


def test_no_id_or_gloss_overwrites_another_or_leaves_the_folder(clips, out):
    ids = [
        "a/b",
        "a:b",
        "a_b",
        "A_B",
        "../up",
        "CON",
        "what?*",
        "é",
        "e\u0301",
        "x" * 400,
        "x" * 401,
    ]
    entries = [Entry(name, clips / "a.mp4", "one / gloss : ? *") for name in ids]
    run(entries, out)
    drawings = [row["drawing"] for row in summary(out).values()]
    assert drawings[:7] == [
        f"{s}.png" for s in ("a_b-3", "a_b-4", "a_b", "A_B-2", "_._up", "_CON", "what__")
    ]
    assert sorted(drawings) == sorted(path.name for path in out.parent.rglob("*.png"))
    assert run(entries[::-1], out) == []


def test_clips_with_one_name_keep_their_own_drawings_across_runs(clips, out):
    (clips / "more").mkdir()
    (clips / "more" / "a.mp4").write_text("another signer")
    assert run(clips / "a.mp4", out) == ["a"]
    assert run(clips / "more", out) == ["a-2"]
    assert run(clips, out) == ["b", "c"]
    moved = clips.rename(clips.with_name("moved"))
    assert run(moved, out) == []
    (moved / "a.mp4").unlink()
    assert run(moved, out) == []


def test_a_result_never_takes_the_place_of_its_clip(clips):
    engine = StandIn()
    engine.draw = lambda entry: {".mp4": b"another signer"}
    result = run_batch(collect([clips / "a.mp4"]), clips, engine)
    assert "another output folder" in result.failed[0].error
    assert (clips / "a.mp4").read_text() == "fine"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text(st.sampled_from("aA/\\.: ~-2\0é"), min_size=1, max_size=4), unique=True))
def test_any_ids_get_distinct_plain_names(ids):
    stems = list(file_stems(ids, {}).values())
    assert len({stem.casefold() for stem in stems}) == len(ids)
    assert not any(set(stem) & set("/\\:~\0") or stem != stem.strip(". ") for stem in stems)


def test_an_edited_summary_redoes_only_the_corrected_signs(clips, out):
    run([Entry(f"00{n}", clips / f"{name}.mp4") for n, name in enumerate("abc", 1)], out)
    assert run(out / "summary.csv", out) == []
    rows = [row | {"id": row["id"][-1], "Checked by": "AB"} for row in summary(out).values()]
    rows[1] |= {"start": "12", "mirror": "x"}  # and the spreadsheet has dropped the ids' zeros
    assert run(save(rows, out / "summary.csv"), out) == ["002"]
    record = json.loads((out / "002.json").read_text())
    assert (record["start_frame"], record["end_frame"], record["seen"][2]) == (12, 20, True)
    row = summary(out)["002"]
    assert (row["start"], row["auto_start"], row["Checked by"]) == ("12", "", "AB")
    assert run(out / "summary.csv", out) == []

    (clips / "a.mp4").write_text("filmed again")
    (clips / "b.mp4").write_text("filmed again")
    for _ in range(2):
        run(out / "summary.csv", out)
        assert summary(out)["001"]["status"] == "ok"
        assert "has changed since its frames were chosen" in summary(out)["002"]["error"]


def test_a_run_over_a_few_rows_keeps_the_others_and_no_edited_summary_is_lost(clips, out, tmp_path):
    run(clips, out)
    rows = summary(out)
    assert run(save([rows["c"] | {"movement": "arc"}], tmp_path / "few.csv"), out) == ["c"]
    assert [row["movement"] for row in summary(out).values()] == ["line", "line", "arc"]
    corrected = (out / "summary.csv").read_bytes()
    run(clips, out)  # the bare folder again, which knows nothing of the correction
    assert corrected in [path.read_bytes() for path in out.glob("replaced/summary*.csv")]


def test_a_view_is_corrected_in_the_summary_like_a_movement(clips, out):
    run(clips, out)
    rows = summary(out)
    assert (rows["a"]["view"], rows["a"]["auto_view"]) == ("front", "front")
    rows["b"]["view"] = "Left"
    assert run(save(list(rows.values()), out / "summary.csv"), out) == ["b"]
    assert (summary(out)["b"]["view"], summary(out)["b"]["auto_view"]) == ("left", "")
    assert "viewleft" in Page(out / "review.html").text
    assert run(out / "summary.csv", out) == []
    corrected = (out / "summary.csv").read_bytes()
    assert run(clips, out) == ["b"]
    assert corrected in [path.read_bytes() for path in out.glob("replaced/summary*.csv")]


def test_a_folder_from_before_views_stays_finished_and_keeps_a_column_of_that_name(clips, out):
    run(clips, out)
    receipt = store.Store(out).read("a.receipt")
    source = [receipt["video"], "a.mp4", None, None, 0, None]
    asked = json.dumps([["a", "", None, None, None, None], source, "usual"])
    assert receipt["fingerprint"] == store.checksum(asked.encode())
    del receipt["record"]["view"]
    store.Store(out).write("a.receipt", receipt)
    index = store.Store(out).read("index")
    for row in index["outcomes"]:
        del row["entry"]["view"], row["record"]["view"]
        row["entry"]["notes"] = {"View": "side"}
    store.Store(out).write("index", index)

    assert run(clips / "a.mp4", out) == []
    assert (summary(out)["b"]["view"], summary(out)["b"]["View (own)"]) == ("", "side")
    assert run(out / "summary.csv", out) == []


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_reports_put_doubts_first_and_keep_glosses_as_text(clips, out):
    hostile = '"><script>alert(1)</script>'
    entries = [Entry("#1%", clips / "a.mp4", hostile), Entry("2", clips / "b.mp4", "=SUM(1)")]
    run([*entries, replace(entries[0], id="3", video=clips / "<gone>.mp4")], out)
    page = Page(out / "review.html")
    order = [attributes["class"] for tag, attributes in page.tags if tag == "article"]
    assert order == ["doubtful", "failed", "ok"]
    assert hostile in page.text and "<gone>" in page.text and "hand is blurred" in page.text
    assert [tag for tag, _ in page.tags].count("script") == 1
    links = [one[key] for _, one in page.tags for key in ("src", "data-src", "href") if key in one]
    assert len(links) > 8 and all((out / unquote(link)).is_file() for link in links)
    assert summary(out)["2"]["gloss"] == "'=SUM(1)"


def test_two_runs_never_share_a_folder_and_a_newer_folder_is_refused(clips, out):
    with store.Store(out).locked(), pytest.raises(SignSketchError, match="another run"):
        run(clips, out)
    (out / ".signsketch" / "index").write_text('{"version": 2}')
    with pytest.raises(SignSketchError, match="newer SignSketch"):
        run(clips, out)
