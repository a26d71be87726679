import sys

from basisgui.cli import terminal
from basisgui.cli.main import main

FIT = ["fit", "--formula", "x", "--basis", "poly:1"]


def test_long_work_shows_progress_on_a_terminal_only_and_wipes_it(capsys, monkeypatch):
    monkeypatch.setattr(terminal, "_DELAY", 0)
    main(FIT)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(FIT)
    first, *_, wiped, _ = capsys.readouterr().err.split("\r")
    assert "Ctrl+C cancels" in first and wiped.isspace()


def test_ctrl_c_ends_without_a_traceback(capsys, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("basisgui.cli.fitting.fit", interrupt)
    assert main(FIT) == 130
    assert capsys.readouterr().err == "basisgui: Cancelled.\n"
