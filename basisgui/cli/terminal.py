"""Shows the progress of long work on a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from basisgui.core.progress import watching

_PATIENCE, _INTERVAL = 0.4, 0.1


@contextmanager
def progress_line() -> Iterator[None]:
    """Silent for quick work, and where standard error is a file or a pipe."""
    due, line = time.monotonic() + _PATIENCE, ""

    def show(fraction: float) -> None:
        nonlocal due, line
        if time.monotonic() >= due and sys.stderr.isatty():
            due, line = time.monotonic() + _INTERVAL, f"Working: {fraction:4.0%} (Ctrl+C cancels)"
            print(line, end="\r", file=sys.stderr, flush=True)

    try:
        with watching(show):
            yield
    finally:
        if line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
