import numpy as np
import pytest
from PySide6.QtTest import QTest

from basisgui.core.bases.catalogue import named_bases
from tests.gui.user import LEFT, cells, pixels, share_coloured


@pytest.mark.parametrize("example", ["poly-vs-fourier", "line"])
def test_every_basis_can_be_chosen_and_is_drawn(start, example):
    user = start(example)
    for basis in named_bases().values():
        chooser = user.cards[0].basis
        is_hidden = chooser.view().isRowHidden(chooser.findText(basis.title))
        assert is_hidden == (basis.name.endswith(("zernike", "-q")) and example == "line")
        if is_hidden:
            continue
        user.choose(user.cards[0].basis, basis.title)
        assert float(user.scores[0]) >= 0
        assert share_coloured(pixels(user.view(0, 1))) > 0.002


def test_options_appear_in_the_card_and_take_effect(start):
    user = start("line")
    card = user.cards[0]
    user.choose(card.basis, "B-spline")
    with user.options(card):
        user.type("degree", "1", card)
    assert user.texts("option words") == ["degree 1"]
    assert card.terms.text() == "2 terms"
    line = user.scores
    user.choose(card.basis, "Typed terms")
    assert user.scores == line and not card.order.isVisible()
    user.type("terms", "1; sinn(x)", card)
    assert "Term 2: Unknown name" in user.texts("problem")[0] and user.scores == line
    user.type("noise", "1")
    assert (user.find("terms", card).text(), user.texts("problem")) == ("1; x", [])


def test_the_order_penalty_example_and_its_lambda(start):
    user = start("order-penalty")
    assert user.orders == [6, 4, 3, 3]
    assert "by MSE + 5·order" in user.cards[1].details.text()
    user.type("order penalty λ", "500", user.cards[0])
    assert (user.orders[0], user.scores[0]) == (1, "642.0")


def test_an_order_becomes_automatic_and_back(start):
    user = start("quartic")
    card = user.cards[0]
    user.menu("By leave-one-out", of=card.auto)
    assert (user.orders[0], card.auto.isChecked()) == (3, True)
    user.menu("By hand", of=card.auto)
    assert (user.orders[0], card.auto.isChecked()) == (3, False)


def test_ridge_raises_the_training_error_and_can_be_chosen(start):
    user = start("quartic")
    card, plain = user.cards[0], float(user.scores[0])
    with user.options(card):
        user.click("ridge penalty", card)
    weak = float(user.scores[0])
    user.type("ridge", "10", card)
    assert plain < weak < float(user.scores[0])
    user.click(card.auto_ridge)
    assert float(card.ridge.text()) < 0.01


@pytest.mark.parametrize(
    ("example", "terms", "order"), [("poly-vs-fourier", 55, 9), ("quartic", 8, 7)]
)
def test_clicking_a_convergence_point_sets_the_order(start, example, terms, order):
    user = start(example)
    user.type(user.cards[0].order, str(order))
    mse = float(user.scores[0])
    user.type(user.cards[0].order, "2")
    user.press("Ctrl+2")
    user.click_at(user.view(0, "all"), terms, mse)
    assert (user.orders[0], float(user.scores[0])) == (order, mse)


def test_automatic_cards_show_their_cost_curves(start):
    user = start("order-penalty")
    user.press("Ctrl+2")
    assert np.abs(user.colour_at(user.view(1, 2), 4, 7.80930 + 20) - (226, 106, 0)).max() < 40


def test_the_density_page_has_a_row_per_step_with_both_errors(start):
    user = start("sample-density")
    assert user.view(3, 4).picture.title.startswith("MSE 0 · held-out ")
    assert user.view(3, 1).picture.remark.startswith("1 in 10: 2 samples")
    assert user.view(3, 4).picture.remark == "too few samples"
    user.type("steps", "2 4")
    assert not user.window.plot_grid.views[2, 1].isVisible()
    user.type("repeat draws", "40")
    simple, flexible = (
        dict(map(str.split, user.view(0, c).picture.title.split(" · "))) for c in (1, 3)
    )
    assert float(simple["bias²"]) > float(flexible["bias²"])
    assert float(simple["variance"]) < float(flexible["variance"])


def test_the_density_page_shows_heatmaps_for_two_inputs(user):
    user.press("Ctrl+3")
    assert all(share_coloured(pixels(user.view(row, 3))) > 0.15 for row in range(4))


def test_find_best_ranks_and_a_click_adds_a_card(user):
    user.click("Find best")
    view = user.window.drawer.tabs["Best"].view
    assert cells(view)[0][:2] == ["Sine & cosine-Q 1 ★", "9"]
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(0, 0)).center())
    user.settle()
    assert (user.texts("terms")[-1], user.best) == ("9 terms", 3)
    user.type("noise", "0.1")
    assert float(cells(view)[0][2]) == pytest.approx(0.1, rel=0.05)
