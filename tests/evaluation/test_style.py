"""The networks here are the real architectures with random weights: their values mean nothing."""

import cv2
import numpy as np
import pytest
import torch
import torchvision
from PIL import Image
from signsketch.signing.errors import SignSketchError
from signsketch.tools.evaluation.__main__ import main
from signsketch.tools.evaluation.pictures import read_picture, without_arrows
from signsketch.tools.evaluation.style import ClipSimilarity, Gram, Lpips, pair_up, style_scores


def sketch(radius=30, arrow=False):
    image = np.full((128, 128, 3), 255, np.uint8)
    cv2.circle(image, (50, 64), radius, (0, 0, 0), 3, cv2.LINE_AA)
    cv2.line(image, (5, 120), (90, 120), (150, 150, 150), 2)
    if arrow:
        cv2.arrowedLine(image, (110, 15), (112, 100), (242, 106, 0), 4, cv2.LINE_AA)
    return image


def save(path, image):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(image).save(path)
    return path


def test_arrows_go_and_black_and_grey_lines_stay():
    assert np.array_equal(without_arrows(sketch(arrow=True)), sketch())


def test_transparent_and_16_bit_drawings_read_as_on_white_paper(tmp_path):
    grey = sketch()[..., 0]
    clear = np.dstack([np.zeros((128, 128, 3), np.uint8), 255 - grey])
    for name, image in (("clear.png", clear), ("deep.png", grey.astype(np.uint16) * 257)):
        assert np.array_equal(read_picture(save(tmp_path / name, image)), sketch())
    (tmp_path / "broken.png").write_bytes(b"no picture")
    with pytest.raises(SignSketchError, match=r"broken\.png"):
        read_picture(tmp_path / "broken.png")


@pytest.mark.parametrize(("kind", "same"), [(Gram, 0), (Lpips, 0), (ClipSimilarity, 1)])
def test_a_measure_ignores_arrows_and_grows_with_the_difference(kind, same, tmp_path):
    torch.manual_seed(0)
    measure, reference = kind(None), save(tmp_path / "reference.png", sketch())
    hatched = sketch() * (np.arange(128)[:, None, None] % 8 > 3).astype(np.uint8)
    apart = [
        abs(style_scores([(result, reference)], {"it": lambda: measure}, 64)["it"] - same)
        for index, image in enumerate((sketch(arrow=True), sketch(radius=34), hatched))
        for result in [save(tmp_path / f"{index}.png", image)]
    ]
    assert apart[0] < 1e-6
    assert apart[0] < apart[1] < apart[2]


def test_lpips_uses_the_weights_in_torchvisions_file(tmp_path):
    features = torchvision.models.alexnet().features
    torch.save(features.state_dict(prefix="features."), tmp_path / "alexnet.pth")
    image = torch.rand(1, 3, 64, 64)
    deepest = Lpips(tmp_path / "alexnet.pth")._network.net(image)[-1]
    assert torch.allclose(deepest, features[:12](image))


def test_results_are_paired_by_name_or_with_everything(tmp_path):
    for name in ("results/a_start", "results/a_end", "results/b", "drawn/a", "drawn/b"):
        save(tmp_path / f"{name}.png", sketch())
    folders = tmp_path / "results", tmp_path / "drawn"
    names = [(a.stem, b.stem) for a, b in pair_up(*folders)]
    assert names == [("a_end", "a"), ("a_start", "a"), ("b", "b")]
    save(tmp_path / "results/c.png", sketch())
    assert len(pair_up(*folders, every=True)) == 8
    with pytest.raises(SignSketchError, match="no drawing named c"):
        pair_up(*folders)


def test_without_weights_every_measure_is_unavailable(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    save(tmp_path / "a.png", sketch())
    main(["style", str(tmp_path), str(tmp_path)])
    rows = capsys.readouterr().out.splitlines()[2:]
    assert len(rows) == 3
    assert all("| unavailable: " in row for row in rows)
