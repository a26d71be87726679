"""Minimax, constraints and a tolerance, as a user reaches them in the window."""

import numpy as np
import pytest

from basisgui.gui.plots.layers import Dots
from tests.gui.test_plotted_values import layers
from tests.gui.user import cells

LAYOUT = {"layout": {"kind": "columns", "inputs": [0], "output": 1}}
X = np.arange(1.0, 9)
Y = np.array([2.4, 4.1, 6.9, 6.2, 10.3, 12.1, 11.8, 16.2])


def test_the_example_shows_both_largest_errors_and_how_good_minimax_is(start):
    user = start("minimax")
    squares, minimax = map(float, user.scores)
    x = np.linspace(-1, 1, 101)
    polynomial = np.polynomial.Polynomial.fit(x, np.exp(x), 6)
    assert squares == pytest.approx(np.abs(polynomial(x) - np.exp(x)).max(), rel=1e-3)
    assert minimax < squares / 2
    shown = [label.text() for label in user.cards[1].findChildren(type(user.cards[1].terms))]
    assert any("within 0.01% of the least possible" in text for text in shown)


def test_the_error_plot_rings_the_extremes_of_a_minimax_fit_only(start_on):
    # The error of the best quadratic to x³ on [−1, 1] is T₃/4.
    source = {"x": {"low": -1, "high": 1}}
    user = start_on("poly:2", "poly:2", formula="x^3", source=source)
    with user.options(user.cards[0]):
        user.choose("loss", "minimax", user.cards[0])
    rings, none = (
        [dots for dots in layers(user.view(1, column), Dots) if dots.shape == "halo"]
        for column in (1, 2)
    )
    wanted = [[-1, -0.5, 0.5, 1], [-0.25, 0.25, -0.25, 0.25]]
    np.testing.assert_allclose([rings[0].x, rings[0].y], wanted, atol=1e-4)
    assert none == []


def test_the_origin_is_one_click(start_on):
    user = start_on("poly:1", columns={"x": X, "y": Y}, source=LAYOUT)
    with user.options(user.cards[0]):
        user.click("through the origin", user.cards[0])
    assert user.texts("option words") == ["through the origin"]
    weights = [float(row[1]) for row in cells(user.drawer("Weights").view)]
    assert weights == pytest.approx([0, X @ Y / (X @ X)], abs=1e-4)


def test_a_shape_and_a_point_are_set_and_a_bad_point_is_explained(start_on):
    user = start_on("poly:5", columns={"x": X, "y": Y}, source=LAYOUT)
    card = user.cards[0]
    with user.options(card):
        user.choose("shape", "rising and concave", card)
        user.type("through a point", "4", card)
        assert any("as X:Y" in text for text in user.texts("problem"))
        user.type("through a point", "4:8", card)
    assert user.texts("option words") == ["rising and concave · through (4, 8)"]


def test_a_formulas_symmetry_is_pointed_out(start_on):
    user = start_on("poly:7", formula="sin(x)")
    with user.options(user.cards[0]):
        user.choose("symmetry", "odd, like the target", user.cards[0])
    assert user.cards[0].terms.text() == "4 terms"


def test_a_tolerance_lists_the_cheapest_models_or_says_that_there_is_none(start_on):
    user = start_on("poly:1", formula="sin(x)")
    tab = user.drawer("Best")
    user.type("largest error", "0.001%")
    name, terms, operations, error, work = cells(tab.view)[0]
    assert "odd" in name and (terms, operations) == ("3", "6") and float(error) <= 1e-5
    assert work.strip().startswith("4 multiplications, 2 additions.")
    user.type("largest error", "1e-30")
    assert user.texts("no model")[0].startswith("No model of up to 200 terms")
    assert cells(tab.view) == []
    user.type("largest error", "")
    assert "minimax" not in cells(tab.view)[0][0]
