"""The ink route's nodes inside the real ComfyUI."""

import json
from fractions import Fraction

import numpy as np
import pytest
import torch
from comfy_host import RunFailed
from PIL import Image
from signsketch.drawing.illustrate import illustrate
from signsketch.signing.errors import SignSketchError
from signsketch.signing.source import TrackedClip
from signsketch.signing.video import FileClip

ORANGE = (0xF2, 0x6A, 0x00)


@pytest.fixture(scope="module")
def track(sample_clip, sample_track):
    return TrackedClip(FileClip(sample_clip), sample_track)


@pytest.fixture(scope="module")
def segment(comfy, track):
    return comfy.run("SignSegment", track=track)


@pytest.fixture(scope="module")
def sign(segment):
    return segment[0]


@pytest.fixture(scope="module")
def masks(comfy, sign):
    return comfy.run("SignMasks", sign=sign)[0]


@pytest.fixture(scope="module")
def ink(comfy, sign, masks):
    return comfy.run("SignInk", sign=sign, masks=masks, style=comfy.run("SignStyle")[0])


@pytest.fixture(scope="module")
def drawing(comfy, ink):
    return comfy.run("SplineArrows", drawing=ink[0])[0]


@pytest.fixture
def video(comfy, sample_clip):
    from comfy_api.latest import InputImpl

    return InputImpl.VideoFromFile(str(sample_clip))


def painted_with(image, colour):
    """Where, as fractions of the picture, it has this colour."""
    near = (image[0] * 255 - torch.tensor(colour)).abs().amax(dim=-1) < 12
    return near.nonzero().flip(1).numpy() / image.shape[2:0:-1]


def test_the_nodes_draw_what_the_command_draws(comfy, track, drawing):
    page, image, svg, record = comfy.run("SignLayout", drawing=drawing, image_size=200)
    expected = illustrate(track.clip, track=track.track)
    assert page.svg() == svg.data[0].getvalue().decode() == expected.svg()
    assert json.loads(record) == expected.record
    assert max(image.shape[1:3]) == 200


def test_only_the_trimmed_part_is_tracked(comfy, video, sample_track):
    (tracked,) = comfy.run("SignTrack", video=video.as_trimmed(1.2, 0.2))
    assert len(tracked.track) == 5
    wrist, in_whole_clip = tracked.track.pose[0, 16, :2], sample_track.pose[30, 16, :2]
    assert np.linalg.norm(wrist - in_whole_clip) < 0.15 * sample_track.shoulder_width


def test_an_image_batch_and_a_video_made_of_it_are_the_same_clip(comfy, track):
    from comfy_api.latest import InputImpl, Types
    from signsketch.nodes.host.tensors import to_image
    from signsketch.nodes.host.video import to_clip

    frames = list(track.clip.read(range(24, 44, 4)).values())
    images = to_image(frames)
    (tracked,) = comfy.run("SignTrack", images=images, frame_rate=6.25)
    assert tracked.track.rate == pytest.approx(6.25)
    chosen = comfy.run("SignSegment", track=tracked, start_frame=0, end_frame=4)
    assert chosen[3:] == (0, 4) and chosen[0].stroke.hands == "right"
    made = InputImpl.VideoFromComponents(Types.VideoComponents(images, Fraction(25, 4)))
    assert np.array_equal([frame.image for frame in to_clip(made).frames()], frames)


def test_tracking_names_what_is_wrong_with_its_input(comfy, video, models):
    from comfy_api.latest import InputImpl

    empty = comfy.base / "input" / "empty.mp4"
    empty.touch()
    for inputs, cause in [
        ({}, "No clip is connected"),
        ({"video": video, "images": torch.zeros(2, 64, 64, 3)}, "only one of them"),
        ({"images": torch.zeros(3, 64, 64, 3)}, "nobody is in view"),
        ({"images": torch.zeros(1, 64, 64, 3)}, "only one frame"),
        ({"video": InputImpl.VideoFromFile(str(empty))}, "empty.mp4: "),
    ]:
        with pytest.raises(SignSketchError, match=cause):
            comfy.run("SignTrack", **inputs)


def test_cancel_stops_tracking(comfy, video, models):
    from comfy import model_management

    model_management.interrupt_current_processing()
    with pytest.raises(model_management.InterruptProcessingException):
        comfy.run("SignTrack", video=video)


@pytest.mark.parametrize(
    ("pixel", "seen"),
    [([0.2], (51, 51, 51)), ([0, 0, 0, 0], (255, 255, 255)), ([2, -1, 0, 1], (255, 0, 0))],
)
def test_pictures_are_read_as_the_user_sees_them(comfy, pixel, seen):
    from signsketch.nodes.host.tensors import to_rgb

    assert np.array_equal(to_rgb(torch.tensor([[pixel] * 3] * 2).half()), np.full((2, 3, 3), seen))


def test_segment_gives_both_frames_in_one_crop_and_valid_json_to_the_editor(segment, sign):
    _, start, end, first, last = segment
    assert (first, last) == (sign.stroke.start, sign.stroke.end)
    for image, key in ((start, sign.start), (end, sign.end)):
        assert np.array_equal((image[0] * 255).round(), key.image)
    view = json.loads(json.dumps(segment.ui, allow_nan=False))["signsketch"][0]
    assert [len(speed) for speed in view["speed"]] == [len(sign.track)] * 2


def test_the_timeline_of_a_long_clip_covers_only_the_signs_surroundings(sign, comfy):
    from dataclasses import replace

    from signsketch.nodes.ink.film import film_window

    long = replace(sign.track, times=np.arange(15_000) / 25)
    stroke = replace(sign.stroke, start=9_000, end=9_030)
    window = film_window(replace(sign, track=long, stroke=stroke))
    assert len(window) <= 600 and 8_950 in window and 9_080 in window


def test_masks_come_and_go_as_stock_masks(comfy, masks, sign):
    (hand,) = comfy.run("SignPickMask", masks=masks, pose="start", part="moving hands")
    x, y = sign.start.hands[1, 9, :2].astype(int)
    assert hand.shape == (1, 1024, 1024) and hand[0, y, x] == 1 and hand.mean() < 0.05

    small = torch.zeros(1, 128, 96)
    small[0, 8:48, 36:66] = 1
    (changed,) = comfy.run("SignSetMask", masks=masks, mask=small, part="head")
    assert changed.pick(1, "head").mean() == pytest.approx(float(small.mean()), rel=0.05)
    assert comfy.run("SignSetMask", masks=masks, mask=torch.zeros(1, 64, 64))[0] is masks
    with pytest.raises(SignSketchError, match="Got 3 masks"):
        comfy.run("SignSetMask", masks=masks, mask=small.repeat(3, 1, 1))
    with pytest.raises(SignSketchError, match="no pose 'middle 1'"):
        comfy.run("SignPickMask", masks=masks, pose="middle 1")


def test_masks_of_other_frames_are_refused(comfy, track, masks, sign):
    other = comfy.run("SignSegment", track=track, end_frame=sign.stroke.end - 4)[0]
    with pytest.raises(SignSketchError, match="Make both from the same sign"):
        comfy.run("SignInk", sign=other, masks=masks)


def test_line_art_loses_its_background_when_it_knows_the_sign(comfy, segment, masks):
    image = segment[2][:, ::2, ::2].clone()
    image[:, 10:14, 400:] = 0
    plain, posed = (
        comfy.run("LineartEdges", image=image, **kw)[0] for kw in ({}, {"masks": masks})
    )
    assert plain.shape == posed.shape == image.shape
    assert plain[:, :30, 400:].min() < 0.2 and posed[:, :30, 400:].min() == 1
    assert posed.min() < 0.2


def test_learned_line_art_uses_the_weights_in_comfyuis_models_folder(comfy):
    weights = comfy.base / "models" / "signsketch" / "sk_model.pth"
    weights.parent.mkdir(exist_ok=True)
    weights.write_bytes(b"half a download")
    with pytest.raises(SignSketchError, match=r"sk_model\.pth") as refusal:
        comfy.run("LineartEdges", image=torch.rand(1, 32, 32, 3), method="learned")
    weights.unlink()
    assert str(weights.parent) in str(refusal.value)


def test_arrows_fit_a_picture_of_any_size_in_any_colour(comfy, ink, sign):
    on_ink = painted_with(comfy.run("SplineArrows", drawing=ink[0])[1], ORANGE)
    pictures = torch.ones(2, 511, 513, 3)
    marked = comfy.run("SplineArrows", image=pictures, sign=sign, colour="blue", width=2.0)[1]
    on_picture = painted_with(marked, (0, 0, 255))
    assert marked.shape == pictures.shape and pictures.min() == 1
    assert np.allclose(on_picture.mean(axis=0), on_ink.mean(axis=0), atol=0.03)
    assert len(on_picture) / 512**2 > 1.5 * len(on_ink) / 1024**2
    with pytest.raises(SignSketchError, match="image together with its sign"):
        comfy.run("SplineArrows", image=pictures)


def test_the_movement_class_can_be_overridden(comfy, ink):
    held, image = comfy.run("SplineArrows", drawing=ink[0], movement="hold")
    assert len(painted_with(image, ORANGE)) == 0
    assert comfy.run("SignLayout", drawing=held, image_size=64)[0].record["movement"] == "hold"


def test_pictures_without_an_overlay_stand_side_by_side(comfy, segment, sign):
    (pictures,) = comfy.run("SignPictures", sign=sign, start=segment[1], end=segment[2])
    image = comfy.run("SignLayout", drawing=pictures, insets="none", image_size=300)[1]
    assert image.shape[2] > 1.5 * image.shape[1]


def test_saving_writes_three_files_and_overwrites_nothing(comfy, drawing):
    for background in ("white", "transparent"):
        options = {"size": 300, "background": background, "filename_prefix": "Māori/v1.2 手"}
        comfy.run("SignSave", illustration=drawing, **options)
    folder = comfy.base / "output" / "Māori"
    assert sorted(path.name for path in folder.iterdir()) == [
        f"v1.2 手_0000{number}_.{suffix}" for number in (1, 2) for suffix in ("json", "png", "svg")
    ]
    white, clear = (Image.open(path).convert("RGBA") for path in sorted(folder.glob("*.png")))
    assert max(white.size) == 300
    assert white.getpixel((0, 0)) == (255, 255, 255, 255) and clear.getpixel((0, 0))[3] == 0


def test_names_in_a_workflow_stay_inside_comfyuis_folders(comfy, drawing, tmp_path):
    from signsketch.nodes.host.folders import input_path

    (tmp_path / "clip.mp4").touch()
    for folder in ("input", "output"):
        (comfy.base / folder / "link").symlink_to(tmp_path)
    for name in ("../x", "a/../../x", "..\\x", str(tmp_path / "x"), "C:\\x", "link/clip.mp4", "\0"):
        with pytest.raises(SignSketchError, match="outside ComfyUI's output folder"):
            comfy.run("SignSave", illustration=drawing, filename_prefix=name)
        with pytest.raises(SignSketchError, match="outside ComfyUI's input folder"):
            input_path(name)
    for folder in ("input", "output"):
        (comfy.base / folder / "link").unlink()
    with pytest.raises(SignSketchError, match="prefix is empty"):
        comfy.run("SignSave", illustration=drawing, filename_prefix="")
    assert [path.name for path in tmp_path.iterdir()] == ["clip.mp4"]


def prompt(server, correction="", **saving):
    return {
        "1": server.node("LoadVideo", file="signsketch_line.mp4"),
        "2": server.node("SignTrack", video=["1", 0]),
        "3": server.node("SignSegment", track=["2", 0], correction=correction),
        "4": server.node("SignInk", sign=["3", 0]),
        "5": server.node("SignSave", illustration=["4", 0], size=128, **saving),
    }


def test_a_correction_works_through_the_api_and_does_not_repeat_tracking(server, models):
    view = server.run(prompt(server)).of("SignSegment")["signsketch"][0]
    frames = {"sign": 1, "start": view["start"] + 1, "end": view["end"] - 2}
    run = server.run(prompt(server, json.dumps({"version": 1, "clip": view["clip"], **frames})))
    record = json.loads(run.files(".json")[0].read_text("utf-8"))
    assert (record["start_frame"], record["end_frame"]) == (frames["start"], frames["end"])
    assert run.ran() == {"SignSegment", "SignInk", "SignSave"}
    with pytest.raises(RunFailed, match="Update SignSketch"):
        server.run(prompt(server, '{"version": 2}'))


@pytest.mark.parametrize("asked", [False, True])
def test_the_workflow_is_embedded_only_if_asked_for(server, models, asked):
    extra = {"extra_pnginfo": {"workflow": {"note": "private words"}}}
    run = server.run(prompt(server, embed_workflow=asked), extra_data=extra)
    png, svg = run.files(".png")[0], run.files(".svg")[0]
    assert set(Image.open(png).text) == ({"prompt", "workflow"} if asked else set())
    for secret in ("private words", "signsketch_line.mp4"):
        assert (secret in svg.read_text("utf-8")) == asked
