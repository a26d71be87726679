import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from basisgui.cli import terminal
from basisgui.cli.main import main

FIT = ["fit", "--formula", "x", "--basis", "poly:1"]
BASISGUI = [sys.executable, Path(__file__).parents[2] / "main.py"]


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


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_piped_output_is_utf8_whatever_the_systems_code_page(encoding):
    words = ["fit", "--formula", "x", "--basis", "fourier:2"]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    assert "cos(πx)" in subprocess.check_output([*BASISGUI, *words], env=environment).decode()


def test_a_reader_that_has_stopped_is_no_error():
    with subprocess.Popen([*BASISGUI, *FIT], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("number", "status", "said"),
    [(errno.EINVAL, 0, ""), (errno.ENOSPC, 2, "basisgui: Cannot write the output: Full.\n")],
    ids=["a closed pipe on Windows", "a full disk"],
)
def test_a_failed_write_has_no_traceback(capsys, monkeypatch, tmp_path, number, status, said):
    def fail(_):
        raise OSError(number, "Full")

    with (tmp_path / "out").open("w") as file, monkeypatch.context() as patch:
        file.write = fail
        patch.setattr(sys, "stdout", file)
        assert main(FIT) == status
    assert capsys.readouterr().err == said
