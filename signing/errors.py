"""The error that users are meant to read."""


class SignSketchError(Exception):
    """A problem that the user can mend. The message names the input and the cause."""
