import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from signsketch.batch import cells
from signsketch.batch.entry import Entry, Outcome
from signsketch.batch.inputs import collect
from signsketch.batch.sign_list import read_list
from signsketch.batch.summary import summary_csv
from signsketch.drawing.view.choice import VIEWS
from signsketch.signing.errors import SignSketchError

CLEAN = """id,video,gloss,start,end,movement,mirror
7,a.mp4,"Tāne; man, male",3,9,arc,yes
8,b.mp4,手,,,,
"""
SEMICOLONS = """id;video;gloss;start;end;movement;mirror
7;a.mp4;"Tāne; man, male";3;9;arc;WAHR
8;b.mp4;手
"""
QUICK = settings(max_examples=60, derandomize=True, deadline=None)


def read(folder, text):
    (folder / "list.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return collect([folder / "list.csv"])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        SEMICOLONS,
        "sep=;\r\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t").replace("Tāne\t", "Tāne;"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("id,video,gloss,start,end", " ID, Video ,GLOSS,Start frame,End_Frame"),
        CLEAN.replace("\n", "\n\n,,,,,,\n"),
        CLEAN.replace("\n", ",,\n"),
        'Video\n"Signs, 2026",,\nThe 3" reels\n\n' + CLEAN,
        '"Signs" for class\n' + CLEAN,
        CLEAN.replace("3,9,arc,yes", "3.0, 9 ,Arc,TRUE").replace(",,,,", ",NA,-,auto,"),
        CLEAN.replace("\n8", "\nid,video,gloss,start,end,movement,mirror\n8"),
        CLEAN.replace("\n7", "\n,,,(frame),(frame)\n7"),
        CLEAN.replace("a.mp4", ".\\a.mp4"),
    ],
)
def test_lists_as_spreadsheets_save_them_give_the_same_entries(tmp_path, text):
    assert read(tmp_path, text) == [
        Entry("7", tmp_path / "a.mp4", "Tāne; man, male", 3, 9, "arc", True),
        Entry("8", tmp_path / "b.mp4", "手"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        ("id,video,gloss\n1,a.mp4,Tür".encode("cp1252"), "CSV UTF-8"),
        ("", "no header"),
        ("1,a.mp4,HELLO", "no header"),
        ("id,video\n", "no rows"),
        (CLEAN.replace("\n8,", "\n7,"), "line 3: the id '7' is already on line 2"),
        (CLEAN.replace(",3,", ",1.2,"), r"line 2: start '1\.2'.*such as 1\.2s"),
        (CLEAN.replace(",9,", ",1.000,"), r"end '1\.000'"),
        (CLEAN.replace(",3,", ",-3,"), "start '-3'"),
        (CLEAN.replace(",3,", ",30,"), "end 9 does not come after start 30"),
        (CLEAN.replace("arc", "wave"), "movement 'wave' is not one of line"),
        (CLEAN.replace("yes", "left"), "mirror 'left'"),
        ("video,view\na.mp4,side", "line 2: view 'side' is not one of auto, front, left, right"),
        (CLEAN.replace('"', ""), "line 2: has more cells"),
        (CLEAN.replace('male"', "male"), "line 2: a quotation mark"),
        ("id,file,clip\n1,a.mp4,b.mp4", "'file' and 'clip' both give the video"),
    ],
)
def test_an_ambiguous_list_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(SignSketchError, match=rf"list\.csv: .*{cause}"):
        read(tmp_path, text)


def test_a_view_is_any_that_can_be_drawn_and_auto_is_not_an_empty_cell(tmp_path):
    entries = read(tmp_path, "id,video,View\n1,a.mp4, Left\n2,a.mp4,AUTO\n3,a.mp4,-\n4,a.mp4")
    assert [entry.view for entry in entries] == ["left", "auto", None, None]
    assert cells.VIEWS == VIEWS


def test_times_carry_their_unit(tmp_path):
    (entry,) = read(tmp_path, "video;start;end;span_start\na.mp4;1,5 s;1:02.25;800ms")
    assert (entry.start, entry.end, entry.since) == (1.5, 62.25, 0.8)


def test_a_row_without_a_usable_video_fails_alone(tmp_path):
    entries = read(tmp_path, "id,video\n1,\n2,https://example.org/a.mp4\n3,c.mp4")
    assert "no video" in entries[0].problem and "address" in entries[1].problem
    assert entries[2] == Entry("3", tmp_path / "c.mp4")


def test_a_name_from_macos_is_found(tmp_path):
    path = tmp_path / unicodedata.normalize("NFD", "Tāne ü.mp4")
    path.touch()
    assert read(tmp_path, "video\nTāne ü.mp4")[0].video.samefile(path)


def test_a_folder_gives_its_videos_but_not_hidden_ones_nor_a_runs_output(tmp_path):
    for name in (
        "b.MP4",
        "a.gif",
        "._a.gif",
        "a.txt",
        "in/c.mov",
        "out/.signsketch/x",
        "out/d.mp4",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    entries = collect([tmp_path, tmp_path / "a.gif"])
    assert [entry.video.name for entry in entries] == ["a.gif", "b.MP4", "c.mov"]


WORDS = st.text(st.sampled_from("=+-@'\",;\t\n aā手1"), max_size=8).map(str.strip)
MOMENTS = st.none() | st.integers(0, 5000) | st.integers(0, 9000).map(lambda ms: ms / 1000)


@QUICK
@given(WORDS.filter(bool), WORDS, WORDS, MOMENTS, st.none() | st.booleans())
def test_a_summary_reads_back_as_the_list_that_made_it(
    tmp_path_factory, name, gloss, note, start, mirror
):
    path = tmp_path_factory.getbasetemp() / "summary.csv"
    entry = Entry(name, path.parent / "a.mp4", gloss, start, mirror=mirror, notes={"Topic": note})
    record = {"start_frame": 4, "end_frame": 6000, "movement": "arc", "doubts": ["=1+1"]}
    path.write_bytes(summary_csv([Outcome(entry, "a", record=record)]))
    assert read_list(path) == [entry]


@QUICK
@given(st.text(st.sampled_from("0123456789.,:sm -+e²٣"), max_size=10) | st.text(max_size=5))
def test_any_cell_is_read_or_refused_and_never_negative(cell):
    try:
        value = cells.moment(cell)
    except ValueError as error:
        assert "such as" in str(error)
    else:
        assert value is None or (
            value >= 0 and cells.moment(cells.spell(value)) == pytest.approx(value)
        )
