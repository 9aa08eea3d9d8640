import pytest
from illusign_rig import Rig


@pytest.fixture(scope="session")
def small_checkpoint(comfy):
    from signsketch.tools.random_models import write_small_checkpoint

    path = comfy.base / "models" / "checkpoints" / "small.safetensors"
    write_small_checkpoint(path)
    return path


@pytest.fixture(scope="session")
def rig(comfy, small_checkpoint):
    model, clip, vae = comfy.run("CheckpointLoaderSimple", ckpt_name=small_checkpoint.name)
    bare = Rig(comfy, model, clip, vae, None, None)
    return bare.but(positive=bare.prompt("a person"), negative=bare.prompt(""))


@pytest.fixture(scope="session")
def inverted(rig):
    """Pictures 0 to 3, each with its own noise."""
    return rig.inversions(4)


@pytest.fixture(scope="session")
def restyled(rig, inverted):
    return rig.style(inverted[0], inverted[1])
