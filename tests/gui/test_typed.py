import re
from pathlib import Path

import numpy as np
from PySide6.QtTest import QTest

from basisgui.core.formula.typed import Inputs, read_model
from tests.gui.user import cells

TIME = np.linspace(0, 8, 33)
COOLING = {
    "columns": {"Time (s)": TIME.tolist(), "Volts": (5 * np.exp(-TIME / 2) + 1).tolist()},
    "source": {"layout": {"kind": "columns", "inputs": [0], "output": 1}},
}


def test_a_model_in_the_top_bar_becomes_a_card_and_one_undo_takes_it_back(start_on):
    user = start_on("poly:2", **COOLING)
    before = user.scores
    # Its first letter alone is a formula, the number e.
    user.type("formula", "exp(-time/tau)*A + c")
    assert user.scores[0] == before[0] and user.best == 1
    assert user.cards[1].details.text().replace("\xa0", " ").splitlines()[:2] == [
        "read as exp(-Time/tau)·A + c",
        "tau = 2,  A = 5,  c = 1",
    ]
    assert user.find("formula").text() == ""
    user.press("Ctrl+Z")
    assert user.scores == before and user.find("formula").text() == ""


def test_a_model_joins_the_cards_that_an_opened_table_gets(user, table):
    rows = "".join(f"{t},{3 * t / (2 + t) + 0.01 * np.sin(50 * t):.4f}\n" for t in TIME)
    user.open(table(f"Dose,Effect\n{rows}"))
    count = len(user.cards)
    user.type("formula", "x/(b + dose)*a")
    assert len(user.cards) == count + 1
    assert "read as (Dose/(b + Dose))·a" in user.cards[-1].details.text()
    assert user.texts("reading") == ["table.csv: 33 rows, 2 columns."]


def test_a_faulty_model_in_the_top_bar_keeps_the_table_and_can_be_mended(start_on):
    user = start_on("poly:2", **COOLING)
    before = user.scores
    user.type("formula", "x/(b + x")
    assert "never closed" in user.texts("reading")[0] and user.scores == before
    QTest.keyClicks(user.find("formula"), ") + c\r")
    user.settle()
    assert [card.typed.text() for card in user.cards[1:]] == ["x/(b + x) + c"]


def test_a_cards_box_takes_terms_or_a_model(start_on):
    user = start_on("terms:1; x", **COOLING)
    card = user.cards[0]
    user.type(card.typed, "a + b*exp(-kx); k<0.25")
    assert card.basis.currentText() == "Typed model"
    assert "read as a + b·exp(-k·Time); k ≤ 0.25" in card.details.text()
    assert card.warnings.text() == "k is at its bound of 0.25."

    user.type(card.typed, "1; exp(-Time (s)/2)")
    assert card.basis.currentText() == "Typed terms"
    weights = cells(user.drawer("Weights").view)
    assert [(row[0], round(float(row[1]), 9)) for row in weights] == [("1", 1), ("exp(-Time/2)", 5)]

    scores = user.scores
    user.type(card.typed, "a*S/(b + S)")
    assert user.texts("problem") == ["The model uses no input: write it in Time."]
    assert user.scores == scores


def test_the_examples_show_what_their_notes_say(start):
    user = start("typed-model")
    vmax = re.search(r"Vmax\s=\s(\S+)\s±\s(\S+),", user.cards[0].details.text())
    assert user.best == 0 and abs(float(vmax[1]) - 120) < 2 * float(vmax[2]) < 6
    user.menu("Examples", "Polynomial against rational")
    assert user.texts("terms")[1:] == ["9 terms", "9 terms"]
    assert float(user.scores[1]) < float(user.scores[0]) / 1000


def test_models_are_read_as_the_manual_says():
    page = (Path(__file__).parents[2] / "docs/models.md").read_text("utf-8")
    rows = re.findall(r"^\| `([^`]+)` \| `([^`]+)` \|", page, re.MULTILINE)
    assert len(rows) > 5
    inputs = Inputs(("x",), ("x",))
    assert [(typed, read_model(typed, inputs).reading) for typed, _ in rows] == rows
