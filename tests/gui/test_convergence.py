import numpy as np
import pytest
from numpy.polynomial import Polynomial

from basisgui.gui.plots.layers import Line
from basisgui.gui.plots.pictures import Notice
from tests.gui.painted import BLUE, Painted

X = np.arange(12.0)
Y = np.cos(X) + X / 3


def curves(user):
    """Each curve of errors by its entry in the legend."""
    plot = user.view(0, "all").picture
    lines = [layer for layer in plot.layers if isinstance(layer, Line) and layer.opacity == 1]
    keys = [key.label for key in plot.keys if key.style != "ring" and "slope" not in key.label]
    return dict(zip(keys, lines, strict=True))


def slopes(user):
    texts = [key.label for key in user.view(0, "all").picture.keys if "slope" in key.label]
    return [float(text.split()[1].replace("−", "-")) for text in texts]


def show_only(user, *titles):
    button = user.find("Curves")
    button.menu().aboutToShow.emit()
    ticked = {action.text() for action in button.menu().actions() if action.isChecked()}
    for title in ticked ^ set(titles):
        user.menu(title, of=button)


@pytest.fixture
def on_table(start_on):
    source = {"layout": {"kind": "columns", "inputs": [0], "output": 1}}
    return start_on("poly:2", columns={"t": X, "v": Y}, source=source, view={"page": "convergence"})


def test_a_table_shows_its_held_out_and_largest_errors(on_table):
    user = on_table
    show_only(user, "Held-out")
    assert user.view(0, "all").picture == Notice(
        "To hold samples out, set Keep every to 2 or more."
    )
    user.type("keep every", "2")
    show_only(user, "Held-out", "Largest")
    errors = Y - Polynomial.fit(X[::2], Y[::2], 3)(X)
    shown = {title: line.y[line.x == 4].item() for title, line in curves(user).items()}
    expected = {"held-out": np.mean(errors[1::2] ** 2), "largest, squared": max(errors[::2] ** 2)}
    assert shown == pytest.approx(expected)


def test_against_samples_a_table_is_thinned_and_a_click_keeps_that_many(on_table):
    user = on_table
    user.choose("against", "Against samples")
    training = curves(user)["training"]
    mse = np.mean((Y - Polynomial.fit(X[::3], Y[::3], 2)(X))[::3] ** 2)
    assert training.y[training.x == 4] == pytest.approx([mse])
    user.click_at(user.view(0, "all"), 4, mse)
    assert user.find("keep every").value() == 3


def test_variance_falls_as_one_over_the_number_of_samples(start_on):
    user = start_on("poly:3", formula="x^3", source={"noise": 0.5}, view={"page": "convergence"})
    user.choose("against", "Against samples")
    show_only(user, "Bias²", "Variance")
    assert curves(user)["variance"].y[-1] == pytest.approx(0.25 * 4 / 1000, rel=0.02)
    assert slopes(user) == [-1.0]
    bias = curves(user)["bias²"]
    assert bias.x[bias.y == 0].min() == 4


def test_splines_converge_at_their_degree_plus_one_and_polynomials_at_no_power(start):
    assert slopes(start("smooth-rates")) == pytest.approx([-2, -4], abs=0.15)


def test_a_kink_sets_the_rate(start):
    user = start("kinked-rates")
    assert slopes(user) == pytest.approx([-1, -1], abs=0.15)
    user.type("formula", "abs(x)³")
    assert slopes(user)[0] == pytest.approx(-3, abs=0.25)


def test_the_true_error_peaks_at_as_many_terms_as_samples_and_falls_again(start):
    true = curves(start("double-descent"))["true"]
    assert (true.x[true.y.argmax()], true.x[-1]) == (15, 101)
    assert true.y[-1] < true.y.max() / 50


def test_a_card_with_more_terms_than_samples_takes_the_curves_past_them(on_table):
    assert curves(on_table)["training"].x[-1] == 12
    on_table.type(on_table.cards[0].order, "13")
    assert curves(on_table)["training"].x[-1] == 48


def test_play_steps_the_order_and_is_one_undo_step(on_table):
    user = on_table
    user.click("Play")
    assert user.orders == [0]
    user.click("Pause")
    user.click("Play")
    assert user.orders == [1]
    seen = {1}
    user.window.page_area.stepper.timer.setInterval(1)
    user.wait_until(
        lambda: seen.update(user.orders) or not user.window.page_area.stepper.timer.isActive()
    )
    assert seen == set(range(1, 12))
    user.press("Ctrl+Z")
    assert user.orders == [2]
    user.click("Play")
    user.type(user.cards[0].order, "5")
    assert user.find("Play") and not user.window.page_area.stepper.timer.isActive()


def test_many_curves_of_several_cards_get_a_plot_each(start_on):
    view = {"page": "convergence"}
    user = start_on("poly:3", "spline:3", formula="sin(5x)", source={"noise": 0.1}, view=view)
    show_only(user, "Training", "True", "Bias²", "Variance")
    keys = user.view(0, "legend").picture.keys
    assert [key.label for key in keys] == ["training", "true", "bias²", "variance"]
    for column in (1, 2):
        lines = [each for each in user.view(0, column).picture.layers if isinstance(each, Line)]
        assert [line.ink for line in lines] == [key.ink for key in keys]


def test_an_exact_fit_lies_at_zero_and_leaves_the_axis_to_the_others(start_on):
    user = start_on("poly:3", "spline:2,degree=1", formula="x^3", view={"page": "convergence"})
    plot = Painted(user.view(0, "all"))
    assert min(label.number for label in plot.numbers if label.number) > 1e-12
    axis = plot.y_axis(log=True)
    zero = next(each for each in plot.numbers if each.text == "0" and each.x < 60)
    assert zero.y > axis.pixel(1e-8) and plot.has(BLUE, plot.x_axis().pixel(10), zero.y)


def test_errors_that_blow_up_leave_most_of_the_axis_to_the_useful_fits(start_on):
    x = np.linspace(0, 1, 40)
    y = np.sin(6 * x) + np.random.default_rng(0).normal(scale=0.5, size=40)
    source = {"layout": {"kind": "columns", "inputs": [0], "output": 1}}
    user = start_on("poly:3", columns={"t": x, "v": y}, source=source, view={"page": "convergence"})
    assert np.nanmax(curves(user)["leave-one-out"].y) > 1e4
    frame = user.view(0, "all").frame
    assert frame.down(y.var()) < frame.area.top() + 0.45 * frame.area.height()


def test_a_smooth_fit_stands_at_the_terms_that_its_card_shows(on_table):
    on_table.choose(on_table.cards[0].basis, "Smooth")
    (terms,) = curves(on_table)["training"].x
    assert on_table.texts("terms")[1] == f"≈ {terms:.0f} terms"
