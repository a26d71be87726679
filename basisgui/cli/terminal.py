"""Shows the progress of long work on a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from basisgui.core.progress import watching

# Seconds before progress is first shown, and between updates.
_DELAY = 0.4
_INTERVAL = 0.1


@contextmanager
def progress_line() -> Iterator[None]:
    """Show progress on standard error, unless the work is quick or that is not a terminal."""
    due = time.monotonic() + _DELAY
    line = ""

    def show(fraction: float) -> None:
        nonlocal due, line
        if time.monotonic() >= due and sys.stderr.isatty():
            due = time.monotonic() + _INTERVAL
            line = f"Working: {fraction:4.0%} (Ctrl+C cancels)"
            print(line, end="\r", file=sys.stderr, flush=True)

    try:
        with watching(show):
            yield
    finally:
        if line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
