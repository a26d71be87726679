"""Whole jobs, from start to end, as each kind of user would do them."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from basisgui.core.study.examples import example_paths, example_title
from tests import engines
from tests.gui.user import LEFT, cells, pixels, share_coloured


def test_teach_a_class(user, save_to):
    for name in reversed(example_paths()):
        user.menu(example_title(name), of=user.find("Examples"))
        assert all(float(score) >= 0 for score in user.scores if score != "given up")
        assert user.texts("notice") and share_coloured(pixels(user.window.plot_grid)) > 0.002
    assert user.best == 2
    user.click("Equal terms")
    assert (user.orders, user.best) == ([5, 5, 4], 0)
    user.choose(user.cards[0].basis, "Polynomial-Q")
    user.type(user.cards[0].order, "4")
    assert round(float(user.scores[2]) / float(user.scores[0])) == 12
    user.type("formula", "exp(-4(x-y)^2)")
    user.type("noise", "0.1")
    assert float(user.scores[0]) == pytest.approx(0.01, rel=0.1)
    slide = save_to("slide.pdf")
    user.menu("Figure as PDF…", of=user.find("Export"))
    assert slide.read_bytes().startswith(b"%PDF")


def test_calibrate(start, table, save_to, tmp_path):
    years = np.arange(1965, 2025)
    t = (years - 1995) / 30
    gain = (100 + 3 * t - 2 * t**2 + 0.05 * np.random.default_rng(1).normal(size=60)).round(3)
    gain[45] += 1
    rows = (f"{year};{value}".replace(".", ",") for year, value in zip(years, gain, strict=True))
    user = start()
    user.open(table("\n".join(["Sensor 12, yearly check", "", "Year;Gain", *rows])))
    user.menu("Excel", of=user.find("Copy as"))
    (values,) = engines.run_spreadsheet(
        tmp_path, [(QApplication.clipboard().text(), years[:, None])]
    )
    assert (user.best, user.orders[0]) == (0, 2)
    assert user.texts("option words")[0] == "robust, 1 outlier"
    without_outlier = np.polyfit(np.delete(t, 45), np.delete(gain, 45), 2)
    np.testing.assert_allclose(values, np.polyval(without_outlier, t), atol=1e-9)

    user.click_at(user.view(0, 1), years[45], gain[45])
    user.type("value at", "2001")
    value, _, half = user.texts("value")[0].split("(2001) = ")[1].split()[:3]
    assert abs(float(value) - 100.52) < float(half) < 0.03
    path = save_to("sensor.json")
    user.press("Ctrl+S")
    shown = user.scores, user.texts("value")
    user.menu("File", "Quit")
    (tmp_path / "table.csv").unlink()
    (tmp_path / "memory/autosave.basis.json").unlink()
    again = start(file=path)
    assert (again.scores, again.texts("value")) == shown


def test_map_a_surface(user, table, tmp_path):
    y, x = np.mgrid[0:40, 0:30]
    heights = (100 + 50 * np.exp(-((x - 12) ** 2 + (y - 22) ** 2) / 120)).round(1)
    user.open(table("\n".join(",".join(map(str, row)) for row in heights)))
    user.click("Find best")
    user.type("most terms", "99")
    view = user.window.drawer.tabs["Best"].view
    _, terms, expected_error, largest_error, _ = cells(view)[0]
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(0, 0)).center())
    user.click("Error")
    assert int(terms) < 100 and user.scores[3] == expected_error
    assert user.view(1, 4).picture.title == "target − fit"
    tab = user.drawer("Formula")
    user.choose(tab.card, tab.card.itemText(3))
    user.choose("language", "C")
    user.click("Copy")
    points = np.column_stack([x.ravel(), y.ravel()])
    (values,) = engines.run_c(tmp_path, [(QApplication.clipboard().text(), points)])
    assert np.abs(values - heights.ravel()).max() == pytest.approx(float(largest_error), rel=1e-3)


def test_choose_features(start):
    user = start("grid-world")
    user.type("columns", "8")
    user.click_at(user.view(1, 0), 7, 2)
    user.choose(user.cards[0].basis, "Polynomial-Q")
    user.choose(user.cards[1].basis, "Tile coding")
    user.click("Equal terms")
    assert user.texts("terms") == ["40 states", *["16 terms"] * 3]
    user.menu("Python", of=user.find("Copy as"))
    module = engines.python_module(QApplication.clipboard().text())
    row, column = np.divmod(np.arange(40), 8)
    assert module["phi"](column / 7, row / 4).shape == (40, 16)
    misses = (
        module["f"](column / 7, row / 4)
        - user.window.store.study.prediction.learning.grid.process().values
    )
    assert np.sqrt(np.mean(misses**2)) == pytest.approx(min(map(float, user.scores)), rel=5e-4)
