import pytest
from signsketch.tools import host


def test_an_archive_with_another_hash_is_not_unpacked(tmp_path):
    archive = tmp_path / "comfy.tar.gz"
    archive.write_bytes(b"not the pinned archive")
    with pytest.raises(SystemExit, match="SHA-256"):
        host.unpack(archive, tmp_path / "ComfyUI")
    assert list(tmp_path.iterdir()) == [archive]


def test_comfyui_path_is_used_as_it_is_and_its_requirements_are_installed(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(host, "pip", lambda *arguments: calls.append(arguments))
    monkeypatch.setenv("COMFYUI_PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="holds no ComfyUI"):
        host.install(None)
    (tmp_path / "main.py").touch()
    (tmp_path / "requirements.txt").write_text("av>=16\n\n#x\ncomfyui-workflow-templates==1\n")
    host.install(None)
    assert calls == [("install", "--quiet", "av>=16")]
