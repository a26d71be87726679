"""Figures like those of Bishop's Pattern Recognition and Machine Learning, by mouse alone."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from basisgui.gui.plots.layers import Line
from tests.gui.test_convergence import curves, show_only
from tests.gui.user import LEFT

X = np.linspace(0, 1, 10)
Y = np.sin(2 * np.pi * X) + 0.3 * np.random.RandomState(4).standard_normal(10)
FINE = (np.arange(4000) + 0.5) / 4000


def open_page(user, number):
    tabs = user.find("page")
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(number - 1).center())
    user.settle()


def lines(view):
    return [layer for layer in view.picture.layers if isinstance(layer, Line)]


def true_error(values):
    return np.mean((values - np.sin(2 * np.pi * FINE)) ** 2)


@pytest.fixture
def sine(user):
    user.menu("Examples", "Overfitting a sine")
    return user


def test_1_4_polynomials_of_four_orders(sine):
    for column, order in enumerate((0, 1, 3, 9), start=1):
        fit = lines(sine.view(0, column))[-1]
        assert fit.y == pytest.approx(np.polyval(np.polyfit(X, Y, order), fit.x), abs=1e-6)


def test_1_5_training_and_test_error_against_order(sine):
    open_page(sine, 2)
    shown = curves(sine)
    expected = [true_error(np.polyval(np.polyfit(X, Y, order), FINE)) for order in range(10)]
    assert shown["true"].y == pytest.approx(expected)
    assert (np.diff(shown["training"].y[:9]) < 0).all()


def test_1_8_training_and_test_error_against_ridge(sine):
    for _ in range(3):
        sine.menu("Remove", of=sine.find("Duplicate or remove", sine.cards[0]))
    open_page(sine, 2)
    sine.choose("against", "Against ridge")
    true = curves(sine)["true"]
    powers = np.vander(X, 10, increasing=True)
    weights = np.linalg.solve(powers.T @ powers + np.diag([0] + [1e-3] * 9), powers.T @ Y)
    error = true_error(np.polyval(weights[::-1], FINE))
    assert true.y[true.x == 1e-3] == pytest.approx([error])
    assert error < min(true.y[0], true.y[-1]) / 4
    sine.click_at(sine.view(0, "all"), 1e-3, error)
    assert sine.cards[0].ridge.text() == "0.001"


def test_3_1_powers_and_gaussians(sine):
    tab = sine.drawer("Basis")
    sine.choose(tab.card, tab.card.itemText(3))
    for power, function in enumerate(lines(tab.plots.views[0, 0])):
        assert function.y == pytest.approx(function.x**power)
    assert power == 9
    sine.choose(sine.cards[3].basis, "Gaussian RBF")
    _, *bumps = lines(tab.plots.views[0, 0])
    peaks = [bump.x[bump.y.argmax()] for bump in bumps]
    assert peaks == pytest.approx(np.linspace(0, 1, 9), abs=0.002)


def test_3_5_and_3_6_ridge_trades_variance_for_bias(user):
    user.menu("Examples", "Bias and variance")
    scatters, misses = [], []
    for column in (1, 3):
        _, *draws, mean = lines(user.view(0, column))
        assert len(draws) == 20
        scatters.append(np.var([draw.y for draw in draws], axis=0).mean())
        misses.append(np.mean((mean.y - np.sin(2 * np.pi * mean.x)) ** 2))
    assert scatters[0] > 5 * scatters[1] and misses[1] > 100 * misses[0]

    open_page(user, 2)
    show_only(user, "True", "Bias²", "Variance", "Bias² + variance")
    bias, variance, total = (curves(user)[key] for key in ("bias²", "variance", "bias² + variance"))
    assert bias.y[bias.x == 10] == pytest.approx([misses[1]])
    assert variance.y[variance.x == 10] == pytest.approx([scatters[1]], rel=0.3)
    assert 0.1 <= total.x[total.y.argmin()] <= 3.2
