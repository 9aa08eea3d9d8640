import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace, to see native code too")
def test_a_run_makes_no_network_connection_and_never_loads_torch(models, sample_clip, tmp_path):
    log, command = tmp_path / "calls", Path(sys.executable).with_name("signsketch")
    trace = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg,openat"]
    subprocess.run(
        [*trace, "-o", log, command, "illustrate", sample_clip, "-o", tmp_path], check=True
    )
    assert (tmp_path / "line.png").stat().st_size > 10_000
    calls = log.read_text().splitlines()
    assert any("libmediapipe" in call for call in calls), "the tracking process was not traced"
    assert [call for call in calls if "AF_INET" in call] == []
    assert [call for call in calls if "/torch/" in call] == []
