"""Uses the built bundle with a real mouse and keyboard, where no Python can be found."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

from basisgui.core.study.examples import example_paths
from tests.documents import pdf_text
from tests.gui.user import pixels
from tests.programs import program

# Seconds, for a busy machine under Wine.
PATIENCE = 180
X = np.linspace(1, 9, 60)
Y = 3 + 2 * X - 0.5 * X**2 + np.random.default_rng(0).normal(scale=0.05, size=60)


class Bundle:
    def __init__(self, path, home):
        self.uses_wine = path.suffix == ".exe"
        self.command = [shutil.which("wine"), path] if self.uses_wine else [path]
        kept = ("DISPLAY", "XAUTHORITY", "WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES")
        self.environment = {name: os.environ[name] for name in kept if name in os.environ}
        self.environment |= {"HOME": str(home), "LANG": "C.UTF-8"}
        # Wine gives a program a PATH of its own, and itself needs the usual one.
        self.environment["PATH"] = os.defpath if self.uses_wine else str(home)
        self.home = home

    @contextmanager
    def started(self, *words, folder):
        # Under Wine, Python does not start if one of its streams is a plain file.
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [*self.command, *words]
        with subprocess.Popen(command, cwd=folder, env=self.environment, **streams) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(self, *words):
        """What a command prints."""
        with self.started(*words, folder=self.home) as process:
            output, errors = process.communicate(timeout=PATIENCE)
            assert process.returncode == 0, errors
        return output.decode()

    def typed_path(self, name):
        path = str(self.home / name)
        return "Z:" + path.replace("/", "\\") if self.uses_wine else path


class Desktop:
    """The screen, mouse and keyboard, with no window manager."""

    def __init__(self, application, bundle, process):
        self.screen = application.primaryScreen()
        self.bundle = bundle
        self.process = process

    def do(self, *words):
        done = subprocess.run([program("xdotool"), *words], capture_output=True, text=True)
        return done.stdout.split()

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            if time.monotonic() > deadline:
                self.picture("stuck")
                pytest.fail(f"stuck: see {self.bundle.home / 'stuck.png'}")
            time.sleep(0.1)
        return found

    def focus(self, title):
        (window, *_) = self.wait_until(lambda: self.do("search", "--onlyvisible", "--name", title))
        self.settle()
        self.do("windowfocus", window)
        return window

    def picture(self, name):
        self.screen.grabWindow(0).save(str(self.bundle.home / f"{name}.png"))

    def settle(self):
        """Waits until no more than a caret blinks."""

        def is_still():
            before = pixels(self.screen.grabWindow(0))
            time.sleep(1)
            return (before != pixels(self.screen.grabWindow(0))).any(axis=-1).sum() < 100

        self.wait_until(is_still)

    def press(self, *keys):
        for key in keys:
            self.do("key", key)
            self.settle()

    def name_file(self, title, name):
        self.focus(title)
        self.do("key", "Home", "shift+End")
        self.do("type", self.bundle.typed_path(name))
        self.press("Return")
        self.wait_until((self.bundle.home / name).exists)
        self.focus("basisgui$")


@pytest.fixture
def bundle(request, tmp_path):
    path = request.config.getoption("--bundle")
    if path is None:
        pytest.skip("needs --bundle")
    return Bundle(path.resolve(), tmp_path)


@pytest.fixture
def desktop(bundle, qapp):
    """With the bundle's window open on its first example."""
    with bundle.started("--example", "poly-vs-fourier", folder="/") as process:
        yield Desktop(qapp, bundle, process)


def has_smooth_surfaces(window):
    """Whether OpenGL has shaded them. Without it, 40% or more of neighbouring pixels are alike."""
    row = window[len(window) // 4 : len(window) // 2]
    is_coloured = np.ptp(row[:, 1:], axis=-1) > 40
    is_alike = (row[:, 1:] == row[:, :-1]).all(axis=-1)
    return is_coloured.mean() > 0.05 and is_alike[is_coloured].mean() < 0.2


def test_from_a_table_to_a_study_a_report_and_a_workbook(desktop, bundle, tmp_path):
    rows = np.column_stack([X, Y]).tolist()
    lines = ["Länge;Höhe", *(f"{x};{y}".replace(".", ",") for x, y in rows)]
    (tmp_path / "text.csv").write_text("\n".join(lines), "cp1252")
    book = openpyxl.Workbook()
    for row in [["time", "level"], *rows]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")

    window = desktop.focus("basisgui$")
    desktop.wait_until(lambda: has_smooth_surfaces(pixels(desktop.screen.grabWindow(int(window)))))
    desktop.picture("surfaces")
    desktop.do("mousemove", "--window", window, "140", "40", "click", "1")
    desktop.name_file("^Open$", "book.xlsx")
    desktop.focus("^book.xlsx")
    desktop.press("ctrl+o")
    desktop.name_file("^Open$", "text.csv")
    desktop.focus("^text.csv")
    desktop.picture("star")

    desktop.press("ctrl+s")
    desktop.name_file("^Save study$", "a.basis.json")
    assert json.loads(bundle.run("fit", "a.basis.json", "--json"))["fits"][0]["spec"] == "poly:2"
    desktop.press("alt+f", "e", "Return")
    desktop.name_file("^Export report$", "a.pdf")
    assert "Polynomial 2 (3 terms)" in (report := pdf_text(tmp_path / "a.pdf"))
    assert "Höhe against Länge" in report
    desktop.press("alt+f", "e", "Down", "Return")
    desktop.name_file("^Export workbook$", "a.xlsx")
    assert "Summary" in openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames

    desktop.press("F1")
    desktop.focus("guide$")
    desktop.picture("help")
    desktop.press("Escape")
    desktop.focus("basisgui$")
    desktop.do("key", "ctrl+q")
    assert desktop.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("example", example_paths())
def test_every_example_is_drawn(bundle, tmp_path, example):
    bundle.run("figure", "--example", example, "-o", "a.svg")
    assert "<path" in (tmp_path / "a.svg").read_text("utf-8")


def test_the_search_finds_a_period_in_a_matlab_file(bundle, tmp_path):
    t = np.arange(200.0)
    savemat(tmp_path / "a.mat", {"data": np.column_stack([t, np.sin(2 * np.pi * t / 12.5)])})
    best = json.loads(bundle.run("best", "--data", "a.mat", "--json"))["fits"][0]
    assert best["period"] == pytest.approx(12.5, rel=1e-3)


def test_the_licences_are_there(bundle):
    text = Path(bundle.command[-1]).with_name("licences.txt").read_text("utf-8")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text and "NumPy Developers" in text
