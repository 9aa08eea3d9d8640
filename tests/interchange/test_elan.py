import pytest
from interchange.made_track import made_track
from pympi import Eaf
from signsketch.signing.errors import SignSketchError
from signsketch.signing.interchange.elan import (
    Span,
    eaf_from_strokes,
    linked_video,
    read_annotations,
)
from signsketch.signing.stroke import Phase, Stroke


def write_eaf(path, tiers, link=None, origin=None):
    document = Eaf()
    for tier, rows in tiers.items():
        document.add_tier(tier)
        for row in rows:
            document.add_annotation(tier, *row)
    if link:
        document.add_linked_file(link, mimetype="video/mp4", time_origin=origin)
    document.to_file(path)
    return path


def test_strokes_and_phases_are_written_and_read_back(tmp_path):
    phases = (Phase("preparation", 0, 5), Phase("stroke", 5, 9))
    strokes = [Stroke(5, 9, "right", phases), Stroke(20, 39, "both")]
    path = tmp_path / "out.eaf"
    path.write_bytes(eaf_from_strokes(made_track(), strokes, "clips/a b.mp4", ["<Ā & 手>"]))
    assert read_annotations(path).spans == (Span(0.2, 0.4, "<Ā & 手>"), Span(0.8, 1.6, ""))
    assert read_annotations(path, "phase").spans == (
        Span(0, 0.24, "preparation"),
        Span(0.24, 0.4, "stroke"),
    )
    (tmp_path / "clips").mkdir()
    (tmp_path / "clips" / "a b.mp4").touch()
    assert linked_video(path, read_annotations(path)) == tmp_path / "clips" / "a b.mp4"


def test_the_segmentation_models_sign_tier_is_chosen_and_other_tiers_are_never_guessed(tmp_path):
    rows = {"SENTENCE": [(0, 900, "")], "SIGN": [(500, 900, ""), (0, 400, "")]}
    spans = read_annotations(write_eaf(tmp_path / "a.eaf", rows)).spans
    assert [span.start for span in spans] == [0, 0.5]
    path = write_eaf(tmp_path / "b.eaf", {"RH": [(0, 9, "A")], "LH": [(0, 9, "B")]})
    with pytest.raises(SignSketchError, match=r"b\.eaf.*RH, LH"):
        read_annotations(path)
    assert read_annotations(path, "LH").spans[0].text == "B"


@pytest.mark.parametrize("link", ["file:///C:/Users/x/my%20clip.mp4", "file:///gone/my clip.mp4"])
def test_a_stale_link_finds_the_video_beside_the_file_and_keeps_its_offset(tmp_path, link):
    path = write_eaf(tmp_path / "a.eaf", {"SIGN": [(0, 9, "")]}, link, origin=1500)
    annotations = read_annotations(path)
    with pytest.raises(SignSketchError, match="video was not found"):
        linked_video(path, annotations)
    (tmp_path / "my clip.mp4").touch()
    assert linked_video(path, annotations) == tmp_path / "my clip.mp4"
    assert annotations.offset("my clip.mp4") == 1.5


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "a.eaf").write_text("<ANNOTATION_DOCUMENT")
    with pytest.raises(SignSketchError, match=r"a\.eaf: is not an ELAN file"):
        read_annotations(tmp_path / "a.eaf")


def test_files_written_by_elan(shared_data):
    folder = shared_data / "poses"
    assert read_annotations(folder / "elan_example.eaf", "words").spans[0] == Span(0.49, 1.59, "I")
    assert read_annotations(folder / "elan_example.eaf", "pos").spans[1] == Span(2.01, 3.67, "verb")
    assert len(read_annotations(folder / "elan_pympi-2.8.eaf", "words-pos").spans) == 1995
    with pytest.raises(SignSketchError, match="no annotations"):
        read_annotations(folder / "elan_no-annotations.eaf")
