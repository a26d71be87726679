"""Follows the manual's walk-throughs, and checks what they tell the reader to notice."""

import pytest
from PySide6.QtWidgets import QApplication

from tests.gui.test_manual import ROOT, blocks


def test_equal_terms_move_the_star_to_the_polynomial(start):
    user = start("poly-vs-fourier")
    assert user.best == 2 and user.texts("terms")[1:] == ["15 terms", "15 terms", "25 terms"]
    user.click("Equal terms")
    assert user.best == 0


@pytest.mark.parametrize("focused", ["formula", "points", "noise"])
def test_pasted_readings_give_the_formula_of_a_thermistor(user, focused):
    user.find(focused).setFocus()
    guide = blocks(ROOT / "docs/getting-started.md")
    QApplication.clipboard().setText(next(text for kind, _, text in guide if kind == "csv"))
    user.press("Ctrl+V")
    assert user.best == 0 and user.texts("terms")[1] == "3 terms"
    assert [float(score) for score in user.scores[:2]] == pytest.approx([0.065, 6], rel=0.03)

    # The readings were generated for 10 kΩ at 25 °C.
    user.type("value at", "10000")
    assert float(user.texts("value")[0].split()[2]) == pytest.approx(25, abs=0.1)


def test_tiles_take_the_star_on_the_mountain_car(start):
    user = start("mountain-car")
    assert user.scores[0] == "given up"
    user.choose(user.cards[0].basis, "Tile coding")
    user.type(user.cards[0].order, "8")
    assert user.best == 0
    assert user.texts("terms")[1:] == ["631 terms", "16 terms", "16 terms"]
