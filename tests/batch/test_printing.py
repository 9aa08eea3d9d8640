import re
import zlib

import pytest
from batch.stand_in import StandIn
from signsketch.batch.entry import Entry
from signsketch.batch.fonts import fonts_for
from signsketch.batch.paper import PAPERS, Printing
from signsketch.batch.printing import _Book, _grid, print_signs
from signsketch.batch.run import run_batch
from signsketch.signing.errors import SignSketchError


def drawn(folder, glosses):
    (folder / "a.mp4").write_text("fine")
    entries = [Entry(str(n), folder / "a.mp4", gloss) for n, gloss in enumerate(glosses)]
    return run_batch(entries, folder, StandIn()).outcomes


def page_contents(pdf):
    """Each page's drawing operators."""
    objects = dict(re.findall(rb"\n(\d+) 0 obj\n(.*?)\nendobj", pdf, re.DOTALL))
    streams = [objects[number] for number in re.findall(rb"/Contents (\d+) 0 R", pdf)]
    return [zlib.decompress(stream.partition(b"stream\n")[2]) for stream in streams]


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("count", range(1, 16))
def test_cells_lie_on_the_paper_and_apart(paper, count):
    cells, (width, height) = _grid(Printing(False, count, paper)), PAPERS[paper]
    assert len({(cell.x, cell.y) for cell in cells}) == count
    for x, y, wide, high in cells:
        assert x >= 10 and y >= 10 and x + wide < width - 9.9 and y + high < height - 9.9
        assert min(wide, high) > 50


def test_sheets_are_vectors_with_each_gloss_set_once(tmp_path):
    printed = print_signs(
        drawn(tmp_path, ["Tāne", "{nb}", "c"]), tmp_path, Printing(False, 2, "Letter")
    )
    pdf = printed.path.read_bytes()
    assert (printed.pages, printed.doubts) == (2, ())
    assert re.search(rb"/MediaBox \[0 0 612\S* 792", pdf) and b"/Subtype /Image" not in pdf
    assert [page.count(b"90 90 l") for page in page_contents(pdf)] == [2, 1]
    assert b"<007B>" in pdf  # the brace is text, not a page count
    assert b"<0101>" in pdf  # the macron can be searched for and copied


def test_each_cards_gloss_is_on_its_back_and_not_on_its_front(tmp_path, monkeypatch):
    places = {}
    for name in ("picture", "gloss"):

        def noting(book, *arguments, name=name, method=getattr(_Book, name)):  # noqa: B008
            sign, room = arguments[-2:] if name == "picture" else arguments[:2]
            middle = (room.x + room.width / 2, room.y + room.height / 2)
            places[name, sign.entry.id] = (book.page, *middle)
            return method(book, *arguments)

        monkeypatch.setattr(_Book, name, noting)
    printed = print_signs(drawn(tmp_path, "ABCDE"), tmp_path, Printing(True, 4))
    for number in "01234":
        page, x, y = places["picture", number]
        assert places["gloss", number] == pytest.approx((page + 1, 210 - x, y))
    with_text = [
        b"Tj" in page or b"TJ" in page for page in page_contents(printed.path.read_bytes())
    ]
    assert with_text == [False, True, False, True]


def test_glosses_in_any_script_and_of_any_length_are_set_or_the_missing_font_is_named(tmp_path):
    glosses = ["مرحبا", "नमस्ते", "שלום (1)", "Привет " * 30, "x" * 200, "", "a\U0010fffd"]
    printed = print_signs(drawn(tmp_path, glosses), tmp_path, Printing(False, 15))
    lacking = [gloss for gloss in glosses if fonts_for(gloss)[1]]
    assert glosses[-1] in lacking and glosses[3] not in lacking and printed.pages == 1
    assert [doubt.split("'")[1] for doubt in printed.doubts] == lacking


@pytest.mark.parametrize("count", [0, 16])
def test_a_page_holds_1_to_15(count):
    with pytest.raises(SignSketchError, match="1 to 15"):
        Printing(False, count)
