"""What a newcomer tries first, and would be misled by if it went another way."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.formula.reading import read_number
from basisgui.core.study import control
from tests import engines
from tests.gui.user import LEFT, cells


def csv(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(",".join(map(str, row)) for row in rows)


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=count)


def test_typing_replaces_the_first_formula_and_a_clicked_number(user):
    QTest.keyClicks(QApplication.focusWidget(), "sin(x)")
    user.settle()
    assert user.find("formula").text() == "sin(x)"
    for name, text in (("x to", "pi/2"), ("points", "7")):
        box = user.find(name)
        box.setFocus(Qt.FocusReason.MouseFocusReason)
        user.click(box)
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        user.settle()
    assert user.find("x to").text() == "pi/2"
    assert user.window.store.study.fitting.source.domain[0][1] == np.pi / 2
    assert user.texts("terms")[0] == "7 samples"


def test_the_model_that_was_picked_from_the_ranking_is_the_one_that_is_copied(user):
    user.type("formula", "sin(x)")
    user.type(user.cards[0].order, "12")
    user.click("Find best")
    user.type("largest error", "1e-4")
    view = user.window.drawer.tabs["Best"].view
    name, *_, largest_error, _ = cells(view)[0]
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(0, 0)).center())
    user.settle()
    assert user.best == 0
    assert user.offered("Edit", "Copy as")[0] == f"4. {name.removesuffix(' ★')}"
    assert user.offered("File", "Export")[0] == user.offered("Edit", "Copy as")[0]

    user.menu("Python", of=user.find("Copy as"))
    x = np.linspace(0, 1, 2001)
    errors = engines.python_module(QApplication.clipboard().text())["f"](x) - np.sin(x)
    assert np.abs(errors).max() == pytest.approx(float(largest_error), rel=0.01)


def test_the_formula_tab_opens_on_an_equation_and_on_the_code_itself(user, table):
    # So far from 0, four digits of each weight would be useless.
    year = np.arange(1990, 2020)
    gain = 5 + 0.01 * (year - 2000) ** 2 + 0.01 * noise(30)
    user.open(table(csv(Year=year, Gain=gain)))
    tab = user.drawer("Formula")
    left, right = tab.equation.toPlainText().replace("\xa0", " ").split(" = ")
    assert left == "Gain"
    value = read_number(right.replace("Year", "(2010)"))
    assert value == pytest.approx(np.polyval(np.polyfit(year, gain, 2), 2010), rel=1e-5)
    assert tab.code.firstVisibleBlock().text() == "def f(x):"


def test_each_output_keeps_its_own_uncertainty(user, table):
    x = np.arange(12)
    sigma = np.full(12, 0.1)
    a, b, c = (x * slope + 0.1 * noise(12, seed=slope) for slope in (1, 2, 3))
    user.open(table(csv(t=x, a=a, a_err=sigma, b=b, b_err=2 * sigma, c=c)))
    user.click("Open")
    user.choose("uncertainty", "a_err")
    outputs = user.find("output column")
    for row, expected in ((1, "b_err"), (2, "none"), (0, "a_err")):
        place = outputs.visualItemRect(outputs.item(row)).center()
        QTest.mouseClick(outputs.viewport(), LEFT, pos=place)
        user.settle()
        assert user.find("uncertainty").currentText() == expected
        assert ("weighted" in user.texts("details")[0]) == (expected != "none")


def test_a_typed_model_sets_aside_the_outliers_that_the_star_does(user, table):
    t = np.arange(0, 600, 10)
    temperature = 22 + 63 * np.exp(-t / 170) + 0.2 * noise(60)
    temperature[20] += 9
    user.open(table(csv(t=t, T=temperature)))
    user.type("formula", "a + b*exp(-t/c)")
    assert user.texts("option words")[-1] == "robust, 1 outlier"
    assert float(user.scores[-1]) == pytest.approx(0.2, rel=0.25)


def test_seldom_needed_settings_are_folded_away_unless_they_are_in_use(start):
    def is_shown(user):
        return "solver" in [each.accessibleName() for each in user.controls(user.window.side)]

    user = start()
    assert not is_shown(user)
    user.choose("solver", "Normal equation")
    user.window.close()
    user = start()
    user.click("More settings")
    assert is_shown(user)
    user.choose("solver", "Stable")
    assert is_shown(user)
    user.click("More settings")
    assert not is_shown(user)


def test_every_tab_fits_half_a_screen(user, table):
    x = np.arange(20)
    user.open(table(csv(x=x, y=x + noise(20))))
    user.type("value at", "1 to 5 step 1")
    user.window.resize(960, 700)
    for title in user.window.drawer.buttons:
        tools = user.drawer(title).tools
        assert user.window.width() == 960
        assert tools.width() >= tools.minimumSizeHint().width(), title


def test_the_mountain_car_is_not_solved_on_the_windows_thread(user, monkeypatch):
    threads = []
    optimal_values = control.optimal_values

    def watched():
        threads.append(threading.current_thread())
        return optimal_values()

    monkeypatch.setattr(control, "optimal_values", watched)
    user.window.opener.open_example("mountain-car")
    user.wait_until(lambda: user.window.store.study.world == "car")
    assert threads and threading.main_thread() not in threads


def test_the_equation_of_a_close_approximation_is_as_close(user):
    user.type("formula", "exp(x)")
    user.type(user.cards[0].order, "7")
    equation = user.drawer("Formula").equation.toPlainText().replace("\xa0", " ")
    value = read_number(equation.removeprefix("y = ").replace("x", "(0.9)"))
    assert value == pytest.approx(np.exp(0.9), abs=1e-8)


def test_a_question_does_not_bring_the_side_panel_into_a_presentation(user, table):
    user.menu("View", "Present")
    user.open(table("t,ch1,ch2\n1,2,3\n2,3,5\n3,5,6\n4,6,9\n"))
    user.click("Open")
    assert user.window.page_area.isVisible() and not user.window.side.isVisible()


def test_long_column_names_do_not_widen_the_window(user, table):
    name = "the temperature of the coolant at the inlet of heat exchanger number {} (degrees C)"
    user.window.resize(960, 700)
    user.open(table(csv(**{name.format(k): noise(12, seed=k) for k in range(5)})))
    assert user.find("Open") and user.window.minimumSizeHint().width() <= 960


def test_a_tab_that_is_opened_before_the_page_has_changed_waits_for_it(start):
    user = start("grid-world")
    user.window.store.look(page="compare")
    # No event has been handled yet, so the scene is still that of learning.
    tab = user.window.drawer.show_tab("Residuals")
    user.settle()
    assert "residuals" in tab.sentence.text()


@pytest.mark.parametrize("inputs", [1, 3])
def test_a_half_typed_value_goes_with_its_input(start, inputs):
    user = start("response-surface")
    boxes = [w for w in user.controls(user.window.side) if w.accessibleName().endswith("held at")]
    boxes[3].setFocus()
    QTest.keyClicks(boxes[3], "5")
    user.window.store.edit(
        "", lambda study: study.with_source(FormulaSource(formula=f"x1*x{inputs}"))
    )
    user.settle()
    assert user.window.store.study.view.at == ()
