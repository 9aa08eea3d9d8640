"""A quick stand-in for the ink route, so that a run's own logic can be tested on many entries.

A "clip" is a text file that says what happens to it. Run as a script, this is a real worker process
with the stand-in for its job.
"""

import io
import json
import os
import runpy
import sys
import time
import types
from html import escape
from pathlib import Path

from PIL import Image


def draw_entry(entry, settings=None, progress=None):
    from signsketch.signing.errors import SignSketchError

    content = entry.video.read_text()
    if content == "unreadable":
        raise SignSketchError(f"{entry.video.name}: is not a video")
    if content == "crash":
        os.abort()
    if content == "bug":
        raise ZeroDivisionError("division by zero")
    if content == "hang" or (content == "slow" and not entry.video.with_name("go").exists()):
        entry.video.with_suffix(".pid").write_text(str(os.getpid()))
        time.sleep(600)
    print("libraries write to standard output")
    record = {
        "start_frame": 10 if entry.start is None else entry.start,
        "end_frame": 20 if entry.end is None else entry.end,
        "movement": entry.movement or "line",
        "view": entry.view or "front",
        "hands": "right",
        "doubts": ["The right hand is blurred."] if content == "blurred" else [],
        "seen": [content, entry.gloss, entry.mirror],
    }
    png = io.BytesIO()
    Image.new("L", (8, 8), sum(json.dumps(record).encode()) % 256).save(png, "PNG")
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 130">'
        f'<path d="M10,10 L90,90" stroke="#000000"/><desc>{escape(content)}</desc><g id="caption">'
        f'<text x="50" y="122" font-size="20">{escape(entry.gloss)}</text></g></svg>'
    )
    return {".png": png.getvalue(), ".svg": svg.encode(), ".json": json.dumps(record).encode()}


class StandIn:
    """An engine in this process, which notes what it was asked for."""

    def __init__(self, recipe="usual"):
        self.recipe, self.drawn = recipe, []

    def open(self, jobs):
        return 1

    def draw(self, entry):
        self.drawn.append(entry.id)
        return draw_entry(entry)

    def close(self):
        pass


COMMAND = (sys.executable, "-P", __file__)

if __name__ == "__main__":
    sys.modules["signsketch.batch.job"] = types.SimpleNamespace(draw_entry=draw_entry)
    runpy.run_path(Path(__file__).parents[2] / "batch" / "worker.py", run_name="__main__")
