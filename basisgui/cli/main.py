"""The entry point: runs a command or opens the window, and turns bad input into exit status 2."""

import errno
import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from basisgui.cli.terminal import progress_line
from basisgui.core.errors import OUT_OF_MEMORY, InputError
from basisgui.core.text import printable
from basisgui.core.version import VERSION


def main(words: Sequence[str] | None = None) -> int:
    """Run a command line, by default the process's own, and return its exit status."""
    if words is None:
        words = sys.argv[1:]
        _start_up()
    from basisgui.cli.arguments import parse

    for stream in (sys.stdout, sys.stderr):
        # Terms are written with π and ², which a Windows pipe's own encoding lacks.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        arguments = parse(words)
        if arguments.command is None and not arguments.version:
            from basisgui.cli.drawing import window

            return window(arguments)
        with progress_line():
            text = _run(arguments)
        _print(text)
    except InputError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail(OUT_OF_MEMORY)
    except KeyboardInterrupt:
        return _fail("Cancelled.", status=130)
    return 0


def _start_up() -> None:
    """Import the core as quickly as can be, since imports are most of a short run."""
    # pydantic would search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # What imports make lasts as long as the process. The garbage collector need never look at it:
    # not while it is made, nor afterwards, nor at exit.
    gc.disable()
    import_module("basisgui.cli.arguments")
    gc.freeze()
    gc.enable()


def _run(arguments: Namespace) -> str:
    """Run a command, importing only what it needs, and return the text to print."""
    match arguments.command:
        case None:
            return f"basisgui {VERSION}"
        case "best":
            from basisgui.cli.best import best

            return best(arguments)
        case "learn":
            from basisgui.cli.learning import learn

            return learn(arguments)
        case "export" | "report":
            from basisgui.cli import exporting

            return getattr(exporting, arguments.command)(arguments)
        case "figure":
            from basisgui.cli.drawing import figure

            return figure(arguments)
        case name:
            from basisgui.cli import fitting

            return getattr(fitting, name)(arguments)


def _print(text: str) -> None:
    """Print a command's result. It is no error if its reader, such as `head`, has stopped."""
    try:
        print(text, flush=True)
    except OSError as error:
        # Python flushes standard output once more at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows calls a closed pipe an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise InputError(f"Cannot write the output: {error.strerror}.") from None


def _fail(message: str, status: int = 2) -> int:
    print(f"basisgui: {printable(message)}", file=sys.stderr)
    return status
