"""The report, as someone reads it who has nothing else."""

import os
import re
import shlex
import subprocess
import sys
from datetime import date
from importlib.metadata import version

import numpy as np
import pytest

import basisgui
from basisgui.cli.main import main
from tests import engines
from tests.documents import equation_in, pdf_pages, pdf_text
from tests.programs import program

RANDOM = np.random.default_rng(3)
X = np.round(np.linspace(1, 9, 41), 3)
Y = np.round(5 * X / (2 + X) + RANDOM.normal(0, 0.02, 41), 4)
CSV = "dose (mg),<i>rate</i>\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True))


@pytest.fixture
def report(tmp_path, qapp, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "assay 1.csv").write_text(CSV, "utf-8")

    def report(*words):
        assert main(["report", *words, "-o", "out.pdf"]) == 0, capsys.readouterr().err
        capsys.readouterr()
        assert pdf_pages(tmp_path / "out.pdf") <= 2
        return pdf_text(tmp_path / "out.pdf")

    return report


@pytest.mark.parametrize(
    "spec",
    [
        "poly:3",
        "poly:2,input=log,output=reciprocal",
        "spline:6",
        "fourier:160,ridge=0.001",
        "smooth",
        "rational:1",
        "model:a*x/(b+x)",
        "chebyshev:4,loss=max",
        "fourier:3,loss=robust",
    ],
)
def test_the_printed_equation_is_the_fit(report, spec):
    f = equation_in(report("assay 1.csv", "--basis", spec))
    between = np.linspace(1, 9, 97)
    assert f(between) == pytest.approx(basisgui.fit(X, Y, spec).predict(between), abs=1e-5)


def test_it_says_all_that_a_file_copy_needs(report):
    text = report("assay 1.csv", "--basis", "poly:1", "--exclude", "3", "--within", "1:8.5")
    used = (X <= 8.5) & (np.arange(41) != 2)
    (slope, constant), covariance = np.polyfit(X[used], Y[used], 1, cov=True)
    largest = np.abs(Y - constant - slope * X)[used].max()
    for wanted in (
        "<i>rate</i> against dose (mg)",
        "assay 1.csv: 41 rows; 37 samples fitted",
        "dose (mg) from 1 to 8.4",
        f"Largest error {largest:.4f}",
        "Expected error 0.2",
        f"1 sample: (1.4, {Y[2]}); 3 samples outside",
        f"{covariance[0, 0] ** 0.5:.3g}",
        f"{slope:.10f}"[:-1],
        "Neighbouring residuals are alike",
        "normal plot",
        date.today().isoformat(),
        version("basisgui"),
    ):
        assert wanted in text


@pytest.mark.parametrize(
    "words",
    [
        ["assay 1.csv", "--exclude", "3,9", "--hold-last", "4", "--every", "2"],
        ["assay 1.csv", "--lines", "5:", "--inputs", "row", "--output", "2", "--within", "2:30"],
        ["--formula", "exp(-x) sin(y)", "--x", "-1:2", "--points", "9", "--basis", "poly:3"],
        ["--formula", "x1 x2 + exp(x4)", "--range", "x2=1:3", "--basis", "poly:2"],
        ["--formula", "-x^2", "--noise", "0.1", "--seed", "4", "--model", "a*x^b"],
    ],
)
def test_the_printed_command_makes_the_same_fit(report, capsys, words):
    command = re.search(r"To fit again basisgui fit (.*?) The model", report(*words))[1]
    exported = []
    for arguments in (words, shlex.split(command)):
        assert main(["export", *arguments, "--to", "python"]) == 0
        exported.append(capsys.readouterr().out)
    assert exported[0] == exported[1]


def test_a_model_too_long_to_print_is_attached(report, tmp_path):
    points = RANDOM.uniform(0, 1, (2500, 9)).round(4)
    values = np.sin(points.sum(axis=1)).round(4)
    header = ",".join("abcdefghij")
    np.savetxt("wide.csv", np.c_[points, values], delimiter=",", header=header, comments="")
    columns = ["--inputs", "1,2,3,4,5,6,7,8,9", "--output", "j"]
    assert "fit.py" in report("wide.csv", *columns, "--basis", "cosine:4")
    subprocess.run([program("pdfdetach"), "-saveall", "out.pdf"], check=True)
    f = engines.python_module((tmp_path / "fit.py").read_text("utf-8"))["f"]
    assert f(*points.T) == pytest.approx(basisgui.fit(points, values, "cosine:4").predict(points))
    attached = np.loadtxt("samples.csv", delimiter=",", skiprows=1)
    assert attached == pytest.approx(np.c_[points, values])


def test_the_attached_samples_make_the_same_fit(report, capsys, tmp_path):
    rows = [f"2024-01-{i + 1:02} 06:30,{-Y[i]},{0.1 + i % 3},{'AB'[i % 2]}" for i in range(30)]
    (tmp_path / "log.csv").write_text("\n".join(["when,=v,sd,probe", *rows]), "utf-8")
    words = ["log.csv", "--output", "2", "--sigma", "sd", "--group", "B", "--exclude", "1"]
    text = report(*words, "--hold-last", "2", "--basis", "spline:3")
    subprocess.run([program("pdfdetach"), "-saveall", "out.pdf"], check=True)
    command = re.search(r"them: basisgui fit (.*?) The 12 fitted", text)[1]
    assert main(["export", *shlex.split(command), "--to", "python"]) == 0
    codes = capsys.readouterr().out, (tmp_path / "fit.py").read_text("utf-8")
    again, attached = (engines.python_module(code)["f"](45300.0) for code in codes)
    assert again == pytest.approx(attached)


@pytest.mark.parametrize(("gap", "words"), [(0.1, "“probe” differ"), (0, "normal noise")])
def test_it_tells_whether_pooled_groups_differ(report, tmp_path, gap, words):
    noise = np.sort(np.random.default_rng(5).normal(0, 0.02, (20, 4)))
    rows = [
        f"{x},{x + error + gap * ((x + i) % 2)},{'AB'[(x + i) % 2]}"
        for (x, i), error in np.ndenumerate(noise)
    ]
    (tmp_path / "two.csv").write_text("\n".join(["x,y,probe", *rows]), "utf-8")
    text = report("two.csv", "--basis", "poly:1")
    assert "are pooled" in text and words in text


def test_a_grid_with_excluded_cells_is_reported(report, tmp_path):
    rows = [f"{a},{b},{a * b + (a + b) % 3}" for a in range(5) for b in range(6)]
    (tmp_path / "map.csv").write_text("\n".join(["x,y,z", *rows]))
    text = report("map.csv", "--exclude", "8", "--within", "y=0:4", "--basis", "poly:2")
    assert "1 sample: (1, 1, 3); 5 samples outside" in text and "target −" in text


def test_an_exact_fit_and_the_fewest_samples_are_reported(report, tmp_path):
    (tmp_path / "two.csv").write_text("x,y\n0,1\n1,3\n")
    assert "no samples are left over" in report("two.csv", "--basis", "poly:1")


def test_it_needs_no_display(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    words = ["report", "--formula", "exp(x)", "-o", tmp_path / "out.pdf"]
    subprocess.run([sys.executable, "main.py", *words], env=environment, check=True)
    assert equation_in(pdf_text(tmp_path / "out.pdf"))(np.array([0.5])) == pytest.approx(np.e**0.5)
