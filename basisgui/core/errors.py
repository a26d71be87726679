"""The one exception that bad input raises, and the messages that several places give."""

from pathlib import Path


class InputError(ValueError):
    """Something the user gave cannot be used; the message is a short sentence naming the cause."""


OUT_OF_MEMORY = "There is not enough memory: use fewer samples or terms."


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot read “{path}”: {error.strerror or error}.")
