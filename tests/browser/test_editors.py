"""Each correction, made with the mouse in both renderers, against the real server."""

import json
import re
import shutil

import numpy as np
import pytest
from comfy_host import PACK, PATIENCE
from PIL import Image
from playwright.sync_api import expect

expect.set_options(timeout=PATIENCE * 1000 / 10)
BEFORE_SEGMENT = {"LoadVideo", "SignTrack"}
PAGE = {"SplineArrows", "SignLayout", "SignSave", "SignReview"}


class Result:
    def __init__(self, run):
        self.ran = run.ran()
        self.record = json.loads(run.files(".json")[0].read_text("utf-8"))
        self.pixels = np.asarray(Image.open(run.files(".png")[0]))
        self.marks = self.record["marks"]["marks"]

    def looks_like(self, other):
        return np.array_equal(self.pixels, other.pixels)


@pytest.fixture(scope="module", params=["canvas", "vue"])
def session(request, server, models):
    with server.editor(vue=request.param == "vue", size=(1000, 1060)) as editor:
        editor.open(PACK / "workflows" / "ink_masks.json")
        editor.set("SignSave", "size", 512)
        editor.set("SignLayout", "image_size", 64)
        editor.uncorrected = editor.save()
        assert bool(editor.page.locator(".lg-node").count()) == (request.param == "vue")
        yield editor


@pytest.fixture
def editor(session):
    """The workflow just after a run with no corrections, whose result is `editor.automatic`."""
    session.open(session.uncorrected)
    session.automatic = Result(session.queue())
    yield session
    errors, session.errors[:] = list(session.errors), []
    assert not errors


def press(panel, label):
    panel.get_by_role("button", name=label, exact=True).click()


def correction(editor, node):
    return json.loads(editor.get(node, "correction"))


def assert_kept(editor, node, result):
    """Save, open the saved workflow, and get the same drawing."""
    text = editor.get(node, "correction")
    saved = editor.save()
    editor.open(editor.uncorrected)
    assert editor.get(node, "correction") == ""
    editor.open(saved)
    assert editor.get(node, "correction") == text
    assert Result(editor.queue()).looks_like(result)


def test_timeline(editor):
    panel = editor.panel("SignSegment")
    start, end = (panel.get_by_role("slider", name=f"{edge} frame") for edge in ("start", "end"))
    first, last = (editor.automatic.record[f"{edge}_frame"] for edge in ("start", "end"))
    expect(start).to_have_attribute("aria-valuenow", str(first))
    expect(panel.locator(".ss-speeds polyline")).to_have_count(2)
    assert panel.locator(".ss-band.ss-stroke").count() > 0

    frames = int(end.get_attribute("aria-valuemax")) + 1
    editor.drag(end, -6 * panel.locator(".ss-track").bounding_box()["width"] / frames, 0)
    start.click()
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        editor.page.keyboard.press(key)
    for edge, frame in (("start", first + 2), ("end", last - 6)):
        expect(panel.get_by_label(f"The {edge} frame")).to_have_attribute("data-frame", str(frame))
    expect(panel.get_by_role("status")).to_contain_text("Run to redraw")

    result = Result(editor.queue())
    assert (result.record["start_frame"], result.record["end_frame"]) == (first + 2, last - 6)
    assert not result.looks_like(editor.automatic)
    assert not result.ran & BEFORE_SEGMENT
    assert_kept(editor, "SignSegment", result)

    panel = editor.panel("SignSegment")
    expect(end).to_have_attribute("aria-valuenow", str(last - 6))
    press(panel, "Automatic")
    assert editor.get("SignSegment", "correction") == ""
    expect(end).to_have_attribute("aria-valuenow", str(last))


def test_hand_editor(editor):
    panel = editor.panel("SignHands")
    tip = panel.locator("[data-joint='8']")
    before = tip.bounding_box()
    editor.drag(tip, 60, 50)
    after = tip.bounding_box()
    assert (after["x"] - before["x"], after["y"] - before["y"]) == pytest.approx((60, 50), abs=2)
    (moved,) = correction(editor, "SignHands")["hands"]
    assert (moved["frame"], moved["side"]) == (editor.automatic.record["end_frame"], "right")

    press(panel, "Nearer")
    change = np.subtract(correction(editor, "SignHands")["hands"][0]["joints"], moved["joints"])
    assert np.argwhere(np.abs(change) > 0.05).tolist() == [[8, 2]]
    assert change[8, 2] < 0
    press(panel, "Undo")
    assert correction(editor, "SignHands")["hands"] == [moved]

    result = Result(editor.queue())
    assert not result.looks_like(editor.automatic)
    assert not result.ran & {*BEFORE_SEGMENT, "SignSegment"}
    assert_kept(editor, "SignHands", result)
    editor.panel("SignHands")
    assert float(tip.get_attribute("cx")) == pytest.approx(
        (moved["joints"][8][0] - result.record["crop"]["x"]) * 1024 / result.record["crop"]["side"],
        abs=0.5,
    )

    press(panel, "left hand")  # it hangs out of the picture, so none was tracked
    press(panel, "Add hand")
    expect(panel.locator("[data-joint]")).to_have_count(21)
    assert [hand["side"] for hand in correction(editor, "SignHands")["hands"]] == ["right", "left"]


def paint(editor):
    press(editor.panel("SignPaintMask"), "Paint")
    dialog = editor.page.locator(".mask-editor-dialog")
    canvas = dialog.locator("canvas").first
    expect(canvas).to_have_js_property("width", 1024)
    expect(canvas).to_be_visible()
    editor.settle()
    box = canvas.bounding_box()
    mouse = editor.page.mouse
    mouse.move(box["x"] + 0.55 * box["width"], box["y"] + 0.22 * box["height"])
    mouse.down()
    mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 0.22 * box["height"], steps=4)
    editor.settle()
    mouse.up()
    editor.settle()
    # ComfyUI fetches a preview of what it saved, which must arrive before a test removes the file.
    with editor.page.expect_response(lambda r: "clipspace" in r.url and "rand=" in r.url) as shown:
        dialog.get_by_role("button", name="Save").click()
    shown.value.finished()
    expect(dialog).to_be_hidden()
    editor.page.wait_for_function(
        "() => findNode('SignPaintMask').widgets.find((w) => w.name === 'correction').value"
    )


def test_mask_editor(editor, server):
    def mask_of(run):
        view = run.of("SignPaintMask")["signsketch"][0]
        return np.asarray(Image.open(run.path(view["image"])))[..., 3] == 0

    before = mask_of(editor.queue())
    paint(editor)
    for upload in list(server.base.glob("input/**/clipspace*.png")):
        upload.unlink()  # somebody who is sent the workflow does not have these
    run = editor.queue()
    after, result = mask_of(run), Result(run)
    assert after[225, 720] and not before[225, 720]
    assert after[before].all() and (after & ~before)[350:].sum() == 0
    assert not result.looks_like(editor.automatic)
    assert result.ran <= {"SignPaintMask", "SignInk", *PAGE}
    assert_kept(editor, "SignPaintMask", result)


def test_arrow_editor(editor):
    def marks():
        return correction(editor, "SplineArrows")["marks"]

    panel = editor.panel("SplineArrows")
    stage = panel.get_by_role("application")
    scale = 1024 / min(stage.bounding_box()[side] for side in ("width", "height"))
    automatic = editor.automatic.marks[0]["points"]
    editor.drag(panel.locator("[data-point='0']"), 30, 20)
    moved = marks()[0]["points"]
    assert np.subtract(moved[0], automatic[0]) == pytest.approx((30 * scale, 20 * scale), abs=3)
    assert moved[1:] == automatic[1:]

    press(panel, "Reverse")
    panel.get_by_label("Kind of mark").select_option("both_ways")
    count = len(marks())
    press(panel, "Add arrow")
    editor.drag(stage, 120, 40)
    editor.drag(panel.locator(".ss-between"), 0, -30)
    assert len(marks()[-1]["points"]) == 3
    editor.page.keyboard.press("Delete")  # removes that point, and not the node
    assert len(marks()[-1]["points"]) == 2
    press(panel, "Delete")
    assert len(marks()) == count
    press(panel, "Undo")
    press(panel, "Add contact")
    stage.click(position={"x": 300, "y": 120})

    result = Result(editor.queue())
    assert result.marks[0]["kind"] == "both_ways"
    assert np.allclose(result.marks[0]["points"], moved[::-1], atol=0.1)
    assert [mark["kind"] for mark in result.marks[count:]] == ["arrow", "contact"]
    assert not result.looks_like(editor.automatic)
    assert result.ran <= PAGE
    assert_kept(editor, "SplineArrows", result)

    panel = editor.panel("SplineArrows")
    expect(panel.locator(".ss-mark")).to_have_count(count + 2)
    press(panel, "Reset")
    assert editor.get("SplineArrows", "correction") == ""
    expect(panel.locator(".ss-mark")).to_have_count(count)
    editor.page.keyboard.press("Control+z")  # ComfyUI's own undo rebuilds the node
    expect(panel.locator(".ss-mark")).to_have_count(count + 2)


def test_arrows_belong_to_the_view_that_they_were_placed_on(editor):
    def first_point():
        return [float(grip.get_attribute(axis)) for axis in ("cx", "cy")]

    panel = editor.panel("SplineArrows")
    grip, backdrop = panel.locator("[data-point='0']"), panel.locator(".ss-stage image")
    editor.drag(grip, 30, 20)
    on_front, front_picture = (
        editor.get("SplineArrows", "correction"),
        backdrop.get_attribute("href"),
    )

    editor.set("SignInk", "view", "left")
    turned = Result(editor.queue())
    doubt = "The arrow correction was made for the front view and was not applied."
    assert turned.record["view"] == "left" and doubt in turned.record["doubts"]
    assert turned.ran <= {"SignInk", *PAGE}
    expect(editor.panel("SignInk").get_by_role("status")).to_contain_text("left view")
    expect(editor.panel("SignInk").get_by_label("Doubts")).to_contain_text("turned")
    expect(editor.panel("SplineArrows").get_by_label("Doubts")).to_contain_text(doubt)
    assert editor.get("SplineArrows", "correction") == on_front
    assert backdrop.get_attribute("href") != front_picture
    automatic = pytest.approx(turned.marks[0]["points"][0], abs=0.1)
    assert first_point() == automatic

    editor.drag(grip, -20, 30)
    assert correction(editor, "SplineArrows")["view"] == "left"
    dragged, result = first_point(), Result(editor.queue())
    assert dragged != automatic and doubt not in result.record["doubts"]
    assert result.marks[0]["points"][0] == pytest.approx(dragged, abs=0.1)
    saved = editor.save()

    press(panel, "Undo")  # the front's marks are back, but are not shown on this figure
    assert editor.get("SplineArrows", "correction") == on_front and first_point() == automatic
    editor.set("SignInk", "view", "front")
    kept = json.loads(on_front)["marks"][0]["points"]
    assert np.allclose(Result(editor.queue()).marks[0]["points"], kept, atol=0.1)
    editor.open(saved)
    assert Result(editor.queue()).looks_like(result)


def test_a_workflow_and_arrows_saved_without_a_view_are_of_the_front(editor):
    editor.drag(editor.panel("SplineArrows").locator("[data-point='0']"), 30, 20)
    older = correction(editor, "SplineArrows")
    del older["view"]
    editor.set("SplineArrows", "correction", json.dumps(older))
    saved = editor.save()
    (ink,) = (node for node in saved["nodes"] if node["type"] == "SignInk")
    assert ink.pop("widgets_values") == ["auto"]
    ink.pop("widgets_values_named", None)
    ink["inputs"] = [socket for socket in ink["inputs"] if socket["name"] != "view"]
    editor.open(saved)
    assert editor.get("SignInk", "view") == "front"
    points = older["marks"][0]["points"]
    assert np.allclose(Result(editor.queue()).marks[0]["points"], points, atol=0.1)
    grip = editor.panel("SplineArrows").locator("[data-point='0']")
    assert float(grip.get_attribute("cx")) == pytest.approx(points[0][0], abs=0.1)


def test_a_late_video_preview_does_not_repeat_the_tracking(editor):
    preview = "() => findNode('LoadVideo').widgets.some((w) => w.name === 'video-preview')"
    held, clip = [], re.compile(r"/view\?.*\.mp4")
    editor.page.route(clip, lambda route: held.append(route))
    editor.open(editor.uncorrected)
    editor.page.wait_for_function("() => findNode('LoadVideo').previewMediaType === 'video'")
    editor.queue()
    assert held and not editor.page.evaluate(preview)
    for route in held:
        route.continue_()
    editor.page.unroute(clip)
    editor.page.wait_for_function(preview)
    assert not editor.queue().ran() & BEFORE_SEGMENT


def test_review_loops_and_a_correction_stays_with_its_clip(editor, server):
    review = editor.panel("SignReview")
    clip = review.get_by_label("The clip")
    press(review, "Play")
    for edge in ("end", "start"):
        frame = editor.automatic.record[f"{edge}_frame"]
        editor.page.wait_for_function(
            "([clip, frame]) => clip.dataset.frame == frame", arg=[clip.element_handle(), frame]
        )
    press(review, "Pause")
    expect(review.locator("img")).to_have_attribute("alt", editor.automatic.record["alt_text"])
    assert review.locator("img").evaluate("(image) => image.naturalWidth") > 0

    editor.drag(editor.panel("SplineArrows").locator("[data-point='0']"), 30, 20)
    text, saved = editor.get("SplineArrows", "correction"), editor.save()
    shutil.copy(PACK / "samples" / "arc.mp4", server.base / "input")
    editor.start()  # a new page, which knows only what the workflow holds
    editor.open(saved)
    expect(editor.panel("SplineArrows")).to_contain_text("A correction is kept here")
    editor.set("LoadVideo", "file", "arc.mp4")
    result = Result(editor.queue())
    doubt = "The arrow correction was made for another clip and was not applied."
    assert doubt in result.record["doubts"]
    assert json.loads(text)["marks"][0]["points"] not in [mark["points"] for mark in result.marks]
    expect(editor.panel("SignReview").get_by_label("Doubts")).to_contain_text(doubt)
    panel = editor.panel("SplineArrows")
    expect(panel.get_by_label("Doubts")).to_contain_text(doubt)
    assert editor.get("SplineArrows", "correction") == text

    press(panel, "Use on this clip")
    adopted = correction(editor, "SplineArrows")
    assert adopted["clip"] != json.loads(text)["clip"]
    assert adopted["marks"] == json.loads(text)["marks"]
