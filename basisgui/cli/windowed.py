"""The entry point for a start without a terminal, where what would be printed is shown in a box.

It imports nothing but the standard library until it is ready to report a failure.
"""

import ctypes
import io
import shutil
import subprocess
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout

_TITLE = "basisgui"
# A box does not scroll, so it holds no more lines than fit a small screen.
_MOST_LINES = 30
# Programs that show a message, each with the words that go before it.
_APPLE_SCRIPT = f'on run argv\ndisplay alert "{_TITLE}" message (item 1 of argv)\nend run'
_MESSAGE_PROGRAMS = {
    "osascript": ["-e", _APPLE_SCRIPT],
    "zenity": ["--info", "--no-markup", "--title", _TITLE, "--text"],
    "kdialog": ["--title", _TITLE, "--msgbox"],
    "xmessage": ["-center", "-title", _TITLE],
}


def main() -> int:
    """Run the process's command line, and return its exit status."""
    if sys.stderr is not None and sys.stderr.isatty():
        return _run()

    # On Windows both streams are None; elsewhere a desktop sends them to a log that nobody reads.
    output = io.StringIO()
    errors = io.StringIO()
    with redirect_stdout(sys.stdout or output), redirect_stderr(errors):
        status = _run()
    if sys.stderr is not None:
        sys.stderr.write(errors.getvalue())

    if status != 0:
        # The cause comes last, after any warnings.
        _show(errors.getvalue().splitlines()[-_MOST_LINES:])
    elif lines := output.getvalue().splitlines():
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = ["…", "Run this in a terminal to see the rest."]
        _show(lines)
    return status


def _run() -> int:
    """Return the command line's exit status. Any failure is written to standard error."""
    try:
        from basisgui.cli import main as command_line

        return command_line.main()
    except SystemExit as stop:
        # argparse ends --help in this way.
        return int(bool(stop.code))
    except Exception as error:
        # The innermost calls say the most.
        traceback.print_exc(limit=-3, chain=False)
        print(f"\nbasisgui could not run ({type(error).__name__}).", file=sys.stderr)
        return 1


def _show(lines: list[str]) -> None:
    text = "\n".join(line.removeprefix("basisgui: ") for line in lines)
    try:
        _show_with_qt(text)
    except Exception:  # Qt may be the very thing that failed.
        _show_with_system(text)


def _show_with_qt(text: str) -> None:
    from basisgui.cli.display import check_window

    check_window()
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication, QMessageBox

    application = QApplication.instance() or QApplication([_TITLE])
    box = QMessageBox(QMessageBox.Icon.Information, _TITLE, text)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.exec()
    del box, application


def _show_with_system(text: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, _TITLE, 0)
        return
    for name, words in _MESSAGE_PROGRAMS.items():
        if program := shutil.which(name):
            # The space keeps a text that starts with a dash from being read as an option.
            subprocess.run([program, *words, f" {text}"], capture_output=True, check=False)
            return
