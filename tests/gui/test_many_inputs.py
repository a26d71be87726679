"""Tables and formulas of three to twenty inputs, in the window."""

import itertools

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel
from scipy import stats

from basisgui.core.study.file import load_study, save_study
from basisgui.gui.documents.figure import Figure
from basisgui.gui.plots.layers import Band, Line
from basisgui.gui.plots.view_state import PlotStyle
from tests.gui.user import cells, pixels, share_coloured

FACTORS = ["Temperature (°C)", "Time (min)", "Catalyst (%)", "Stirring (rpm)"]
CENTRE, STEP = np.array([170, 40, 2, 300]), np.array([10, 10, 0.5, 50])


def true_yield(*settings):
    a, b, c, _ = (
        (x - centre) / step for x, centre, step in zip(settings, CENTRE, STEP, strict=True)
    )
    return 78 + 4.5 * a + 2.6 * b + 1.4 * c - 2.8 * a * a - 1.3 * b * b - 2.1 * a * b


@pytest.fixture
def runs():
    """A central composite design: corners, star points and six runs at the centre."""
    corners = itertools.product([-1, 1], repeat=4)
    X = CENTRE + STEP * np.vstack([list(corners), 2 * np.eye(4), -2 * np.eye(4), np.zeros((6, 4))])
    return X, (true_yield(*X.T) + np.random.default_rng(0).normal(0, 0.3, 30)).round(2)


@pytest.fixture
def experiment(user, runs, tmp_path):
    header = ",".join(["Run", *FACTORS, "Yield (%)"])
    table = np.column_stack([np.arange(1, 31), *runs])
    np.savetxt(
        tmp_path / "runs.csv", table, "%g", ",", header=header, comments="", encoding="utf-8"
    )
    user.open(tmp_path / "runs.csv")
    assert user.find("Yield (%) against 4 inputs").isChecked()
    user.press("Return")
    return user


def panel(user, index):
    return user.view(1, f"panel {index}")


def value_shown(user):
    """The value on the starred card."""
    return float(user.texts("value")[user.best].split()[2])


def make_quadratic(user):
    """Turns the first card into a full quadratic, and selects it."""
    card = user.cards[0]
    user.choose("basis", "Polynomial", card)
    with user.options(card) as options:
        if user.find("sparse", options).isChecked():
            user.click("sparse", options)
    user.type("order", "2", card)


def test_a_response_surface_from_a_four_factor_experiment(experiment):
    user = experiment
    assert value_shown(user) == pytest.approx(78, abs=0.4)
    terms = {row[0] for row in cells(user.drawer("Weights").view)}
    assert {"Temperature²", "Temperature·Time", "Catalyst"} <= terms
    user.click("Weights")
    bars = user.view(0, 0).picture.bars
    assert [bar.label for bar in bars] == FACTORS
    assert bars[-1].text == "0%"

    # Along Temperature the yield has a peak, and a drag to it moves the point.
    titles = [panel(user, i).picture.title for i in range(4)]
    assert titles == [f"{name} = {x:g}" for name, x in zip(FACTORS, CENTRE, strict=True)]
    view = panel(user, 0)
    assert np.ptp(user.colour_at(view, 160, true_yield(160, 40, 2, 300))) > 40
    assert sum(isinstance(layer, Band) for layer in view.picture.layers) == len(user.cards)
    user.drag(view, user.spot(view, 170, 70), user.spot(view, 178, 70))
    held = float(user.find("Temperature (°C) held at").text())
    assert held == pytest.approx(178, abs=0.3)
    assert value_shown(user) == pytest.approx(true_yield(held, 40, 2, 300), abs=0.4)

    # The maps show the two factors that matter, and rise with the catalyst as it is dragged.
    user.click("Maps")
    heatmap = user.view(1, user.best + 1)
    assert [heatmap.picture.x.label, heatmap.picture.y.label] == FACTORS[:2]
    assert share_coloured(pixels(user.view(0, user.best + 1))) > 0.02
    slider, greens = user.find("hold Catalyst (%)"), []

    def look():
        user.settle()
        greens.append(user.colour_at(heatmap, 165, 38)[1])

    middle = slider.rect().center()
    user.drag(slider, middle, middle + QPoint(slider.width() // 5, 0), each=look)
    assert greens == sorted(greens) and len(set(greens)) > 3
    user.choose("Up", "Catalyst (%)")
    assert user.view(1, 1).picture.y.label == "Catalyst (%)"


def test_weights_have_names_p_values_and_intervals(experiment, runs):
    user, (X, y) = experiment, runs
    make_quadratic(user)
    tab = user.drawer("Weights")
    rows = {row[0]: row[1:] for row in cells(tab.view)}

    # A product's weight is the same in coded units, but for their steps.
    u = ((X - CENTRE) / STEP).T
    products = [u[i] * u[j] for i, j in itertools.combinations_with_replacement(range(4), 2)]
    design = np.column_stack([np.ones(30), *u, *products])
    weights, (squares,), *_ = np.linalg.lstsq(design, y, rcond=None)
    error = np.sqrt(squares / 15 * np.linalg.inv(design.T @ design)[7, 7])
    _, _, p, low, high = rows["Temperature·Catalyst"]
    assert float(p) == pytest.approx(2 * stats.t.sf(abs(weights[7]) / error, 15), rel=0.05)
    interval = np.array(stats.t.interval(0.95, 15, weights[7], error)) / (STEP[0] * STEP[2])
    assert [float(low), float(high)] == pytest.approx(interval, rel=1e-3)
    assert rows["Temperature·Time"][2] == "< 0.0001"

    ranking = tab.inspector.views[0, 0]
    assert [bar.label for bar in ranking.picture.bars[:3]] == [
        "Temperature",
        "Temperature²",
        "Time",
    ]
    assert share_coloured(pixels(ranking)) > 0.05


def test_residuals_follow_the_selected_card_and_exclude_on_a_click(start):
    user = start("response-surface")
    user.click("Residuals by input")
    assert panel(user, 0).picture.y.high < 3
    user.click(user.cards[0])
    # The plane lies far above the coldest run.
    view = panel(user, 0)
    dots = view.picture.layers[1]
    coldest = dots.x.argmin()
    assert dots.y[coldest] < -5
    user.click_at(view, dots.x[coldest], dots.y[coldest])
    assert user.find("Restore 1 sample")


def test_predicted_against_actual(start):
    user = start("response-surface")
    errors = []
    for column in (1, 2):
        dots = user.view(0, column).picture.layers[1]
        errors.append(np.abs(dots.x - dots.y).max())
        assert np.ptp(user.colour_at(user.view(0, column), dots.x[0], dots.y[0])) > 40
    assert errors[0] > 5 > 2 > errors[1]


def test_a_panel_enlarges_and_returns(start):
    user = start("response-surface")
    QTest.mouseDClick(panel(user, 2), Qt.MouseButton.LeftButton)
    user.settle()
    assert user.view(1, "all").picture.x.label == "Catalyst (%)"
    user.click("Back")
    assert panel(user, 3).picture.title.startswith("Stirring")


def test_a_formula_in_twenty_inputs_on_every_page(user):
    user.type("formula", "x1*x2 + 3x20")
    user.type("All to", "2")
    user.type("x20 from", "1")
    user.type("value at", ", ".join(["2"] * 20))
    line = next(layer for layer in panel(user, 19).picture.layers if isinstance(layer, Line))
    assert line.x[[0, -1]] == pytest.approx([1, 2])
    assert value_shown(user) == pytest.approx(10)
    assert all(score not in "–…" for score in user.scores)

    chooser = user.find("basis", user.cards[0])
    offered = [
        chooser.itemText(i) for i in range(chooser.count()) if not chooser.view().isRowHidden(i)
    ]
    assert {"Polynomial", "Smooth"} <= set(offered)
    assert not [title for title in offered if "spline" in title.lower() or "tensor" in title]

    for tab in ("Scores", "Weights", "Formula", "Basis"):
        user.drawer(tab)
    user.click("Basis")
    for page in (1, 2):
        user.window.page_area.pages.tabs.setCurrentIndex(page)
        user.settle()
        assert user.view(1, 1).picture.y.label == "predicted"
    assert not user.message


def test_columns_and_scales_are_chosen_by_name(experiment):
    user = experiment
    user.drawer("Data")
    user.choose("2nd input", "none")
    user.choose("3rd input", "none")
    assert user.view(1, 1).picture.y.label == "Catalyst (%)"
    user.choose("3rd input", "all other columns")
    assert panel(user, 4).picture.x.label == "Stirring (rpm)"

    with user.options(user.cards[0]) as options:
        user.choose("of the input", "Catalyst (%)", options)
        user.choose("its value", "log", options)
    assert "log Catalyst" in user.window.presenter.scene.captions[0].heading


def test_options_and_ranges_follow_the_number_of_inputs(user):
    for formula, control in (("xyz", "of the input"), ("x", "input scale"), ("x1+x5", "its value")):
        user.type("formula", formula)
        with user.options(user.cards[0]) as options:
            assert user.find(control, options)
    user.type("formula", "xy")
    assert user.find("y to").text() == "1" and user.find("points").value() == 100
    assert "INPUTS" not in user.texts("section")


def test_a_saved_study_and_a_figure_keep_the_slice(start, tmp_path):
    user = start("response-surface")
    user.click("Maps")
    user.choose("Across", "Stirring (rpm)")
    user.type("Catalyst (%) held at", "2.5")
    scene = user.window.presenter.scene
    assert scene.title.endswith("at Temperature (°C) = 170, Catalyst (%) = 2.5")
    save_study(scene.study, tmp_path / "kept.basis.json")
    assert load_study(tmp_path / "kept.basis.json").view == scene.study.view

    user.click("Profiles")
    Figure.of(user.window.presenter.scene, PlotStyle()).save(tmp_path / "figure.svg")
    text = (tmp_path / "figure.svg").read_text("utf-8")
    assert "Catalyst (%) = 2.5" in text and "share of the variance" in text


def test_a_narrow_starred_card_shows_its_terms_and_numbers_whole(user, table):
    x = np.random.default_rng(0).random((300, 4))
    y = 1e-3 * (np.sin(5 * x[:, 0]) * np.cos(4 * x[:, 1]) + x[:, 2] ** 2 + np.sin(4 * x[:, 3]))
    rows = (",".join(map(str, row)) for row in np.column_stack([x, y]))
    user.window.resize(1366, 740)
    user.open(table("\n".join(["a,b,c,d,y", *rows])))
    user.press("Return")
    user.menu("Duplicate", of=user.find("⋯", user.cards[1]))

    card = user.cards[user.best]
    assert card.terms.text().startswith("≈")
    for name in ("terms", "score", "second score"):
        label = card.findChild(QLabel, name)
        assert label.width() >= label.sizeHint().width(), label.text()


def test_the_picked_cards_residuals_are_shown_again_after_a_restart(start):
    user = start("response-surface")
    user.click("Residuals by input")
    user.click(user.cards[0])
    user.window.close()
    again = start()
    assert again.best == 2 and again.view(0, 0).picture.ink == 0
