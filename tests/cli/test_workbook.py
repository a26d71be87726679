"""Exports into files, and above all the workbook."""

from datetime import datetime

import numpy as np
import openpyxl
import pytest

import basisgui
from basisgui.cli.main import main
from basisgui.core.study import workbook
from tests import engines
from tests.documents import recalculated


@pytest.fixture
def export(tmp_path, capsys):
    def export(text, *words, name="fit.xlsx"):
        (tmp_path / "t.csv").write_text(text, "utf-8")
        status = main(["export", str(tmp_path / "t.csv"), *words, "-o", str(tmp_path / name)])
        return capsys.readouterr().err if status else tmp_path / name

    return export


def table(points, values):
    names = [f"in{i}" for i in range(points.shape[1])]
    rows = [",".join(map(repr, row)) for row in np.c_[points, values].tolist()]
    return "\n".join([",".join([*names, "out"]), *rows]), "--inputs", ",".join(names)


@pytest.mark.parametrize(
    ("spec", "inputs", "has_parts"),
    [
        ("poly:3,input=log,output=log", 1, False),
        ("smooth", 1, False),
        ("rational:2", 1, False),
        ("model:a*exp(b*x)+c", 1, False),
        ("spline:5,loss=max", 1, False),
        ("chebyshev:70,ridge=1", 1, True),
        ("fourier-q:15,ridge=1", 2, True),
        ("smooth", 3, True),
        ("poly:1", 20, False),
    ],
)
def test_the_formula_follows_inputs_that_are_changed(export, spec, inputs, has_parts):
    random = np.random.default_rng(1)
    points, others = random.uniform(1, 2, (120, inputs)), random.uniform(1.1, 1.9, (120, inputs))
    values = 3 + np.sin(2 * points.sum(axis=1) - 2) + random.normal(0, 0.01, 120)
    path = export(*table(points, values), "--output", "out", "--basis", spec)
    fit = basisgui.fit(points, values, spec)

    stored = list(openpyxl.load_workbook(path, data_only=True)["Data"].values)
    assert [row[inputs + 1] for row in stored[1:]] == pytest.approx(fit.predict(points))
    assert ("part 1 of the formula" in stored[0]) == has_parts

    book = openpyxl.load_workbook(path)
    assert max(len(str(cell)) for row in book["Data"].values for cell in row) < 8192
    for (row, column), x in np.ndenumerate(others):
        book["Data"].cell(row + 2, column + 1, x)
        book["Calculator"].cell(2, column + 1, x)
    book.save(path)
    _, *rows = recalculated(path, "Data")
    fitted, residuals = np.array([row[inputs + 1 : inputs + 3] for row in rows], float).T
    assert fitted == pytest.approx(fit.predict(others), abs=1e-8)
    assert residuals == pytest.approx(values - fitted)
    value, in_range = recalculated(path, "Calculator")[1][inputs : inputs + 2]
    assert (float(value), in_range) == (pytest.approx(fitted[-1]), "yes")


def test_names_stay_text_and_dates_are_dates(export):
    rows = "".join(f"2024-03-{day:02},{2 * day}\n" for day in range(1, 9))
    book = openpyxl.load_workbook(export("{=1+1},=A1\n" + rows, "--hold-last", "1"))
    headings = [(cell.value, cell.data_type) for cell in book["Data"][1][:2]]
    assert headings == [("{=1+1}", "s"), ("=A1", "s")]
    assert book["Summary"]["B1"].data_type == "s"
    assert book["Data"]["A2"].value == datetime(2024, 3, 1)
    assert [cell.value for cell in book["Data"]["E"][-2:]] == ["fitted", "held out"]


def test_rows_past_the_limit_on_formulas_hold_values_and_say_so(export, monkeypatch):
    monkeypatch.setattr(workbook, "_MAX_FORMULA_TEXT", 100)
    x = np.arange(30.0)[:, None]
    book = openpyxl.load_workbook(export(*table(x, 2 * x + 1), "--basis", "poly:1"))
    assert book["Data"]["C2"].data_type == "f"
    assert book["Data"]["C31"].value == pytest.approx(59)
    assert "values below" in dict(book["Summary"].values)["Formula"]


def test_code_goes_to_a_file_in_the_language_of_its_name(export):
    line = "x,y\n0,1\n1,3\n2,5\n"
    code = export(line, "--basis", "poly:1", name="fit.py").read_text("utf-8")
    assert engines.python_module(code)["f"](10) == pytest.approx(21)
    assert "float f(" in export(line, "--to", "c-float", name="fit.c").read_text("utf-8")
    assert "Choose a language" in export(line, name="fit.txt")
    assert "holds a workbook" in export(line, "--to", "c")
    assert "would overwrite" in export(line, "--to", "c", name="t.csv")
