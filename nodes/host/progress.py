"""The progress bar on the running node, and the Cancel button."""

from comfy.model_management import throw_exception_if_processing_interrupted
from comfy.utils import ProgressBar


def check_interrupt() -> None:
    """Raise ComfyUI's own exception if the user has cancelled the run."""
    throw_exception_if_processing_interrupted()


class Progress:
    """A callback, `progress(done)` or `progress(done, total)`, that also honours Cancel."""

    def __init__(self, total: int = 1) -> None:
        self._bar = ProgressBar(total)

    def __call__(self, done: int, total: int | None = None) -> None:
        check_interrupt()
        self._bar.update_absolute(done, total)
