"""The command for whoever has a checkpoint."""

import numpy as np
import pytest
from PIL import Image
from signsketch.signing.errors import SignSketchError


def test_the_command_saves_the_illustration_and_its_stages(
    small_checkpoint, sample_clip, models, tmp_path, monkeypatch
):
    import folder_paths
    from signsketch.tools import illusign

    monkeypatch.setattr(folder_paths, "output_directory", folder_paths.output_directory)
    lines = np.zeros((40, 60, 4), np.uint8)
    lines[18:22, :, 3] = 255
    Image.fromarray(lines).save(tmp_path / "lines.png")

    def run(*settings):
        arguments = [
            small_checkpoint,
            sample_clip,
            "-o",
            tmp_path,
            "--style",
            tmp_path / "lines.png",
        ]
        arguments += [f"--set={setting}" for setting in settings]
        illusign.illustrate(illusign.parser().parse_args(map(str, arguments)))

    with pytest.raises(SignSketchError, match="no 'gama', only gamma"):
        run("StyleInjectKSampler.gama=1")
    with pytest.raises(SignSketchError, match="bigger than max"):
        run("StyleInjectKSampler.gamma=50")
    steps = "DDPMInvert.steps=2", "DDPMInvert.skip=1", "QueryOverlay.free_steps=0"
    run("Size.value=64", "SignSave.size=256", *steps)
    assert len(list(tmp_path.glob("illustration*.png"))) == 1
    assert len(list(tmp_path.glob("stages/*.png"))) == 8
    style = np.asarray(Image.open(next(tmp_path.glob("stages/style*"))))
    assert style[0].min() > 250 and style.min() < 5
