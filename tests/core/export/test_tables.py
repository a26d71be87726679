import csv

import pytest

from basisgui.core.study import csv_tables
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import evaluate
from basisgui.core.study.fitting import Fitting
from basisgui.core.tables.columns import choose_layout
from basisgui.core.tables.reader import read_pasted
from basisgui.core.tables.table_source import TableSource


def exported(rows_of, text, excluded=()):
    table = read_pasted(text)
    source = TableSource(name="", table=table, layout=choose_layout(table), excluded=excluded)
    scored_fits = evaluate(Fitting(source=source, cards=[FitCard(method="poly:1")])).results
    return list(csv.reader("".join(csv_tables.as_csv(rows_of(scored_fits))).splitlines()))


def test_residuals_stay_with_their_rows():
    _, *rows = exported(csv_tables.fitted_rows, "x,y\n3,7\n0,1\n2,50\n1,3\n", excluded=(2,))
    assert [(row[0], row[2]) for row in rows] == [
        ("3.0", "fitted"),
        ("0.0", "fitted"),
        ("2.0", "excluded"),
        ("1.0", "fitted"),
    ]
    assert [float(row[4]) for row in rows] == pytest.approx([0, 0, 45, 0])


def test_the_rows_of_a_grid_come_back_in_the_files_order():
    _, *rows = exported(csv_tables.fitted_rows, "x,y,z\n5,7,1\n4,6,2\n4,7,3\n5,6,9\n")
    assert [row[2] for row in rows] == ["1.0", "2.0", "3.0", "9.0"]


def test_a_name_that_looks_like_a_formula_stays_text():
    header, *_ = exported(csv_tables.fitted_rows, "=cmd(),@sum\n3,7\n0,1\n1,3\n")
    assert header[:2] == ["'=cmd()", "'@sum"]


def test_weights_come_with_their_terms_and_undefined_scores_are_empty():
    text = "x,y\n10,23\n20,43\n"
    assert exported(csv_tables.weight_rows, text)[1:] == [
        ["poly:1", "1", "3.0", "", ""],
        ["poly:1", "x", "2.0", "", ""],
    ]
    assert dict(zip(*exported(csv_tables.score_rows, text), strict=True))["loo_mse"] == ""
