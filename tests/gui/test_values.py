import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from basisgui.core.study.examples import load_example
from basisgui.core.study.file import save_study
from basisgui.gui.panels.drive import Road
from basisgui.gui.theme import LIGHT
from tests.gui.painted import Painted
from tests.gui.user import cells, pixels, share_coloured


def true_value(user, row, column):
    view = user.view(1, 0)
    user.hover(view, user.spot(view, column, row))
    return float(user.texts("readout")[0].split("true</span> ")[1].split("&")[0])


def test_the_grid_world_shows_three_errors_apart_with_row_1_on_top(start):
    user = start("grid-world")
    poly, _, fourier = cells(user.drawer("Scores").view)
    assert (poly[3:5], fourier[3:5]) == (["0.1246", "0.1251"], ["0.09252", "0.09735"])
    assert [poly[5], fourier[5]] == user.scores[::2]
    assert user.spot(user.view(1, 0), 1, 1).y() < user.spot(user.view(1, 0), 1, 5).y()
    assert true_value(user, 5, 1) == -4.45886
    assert user.colour_at(user.view(1, 0), 0.6, 5.3).tolist() == [68, 1, 84]


def test_the_pictures_switch_between_estimates_and_their_errors(start):
    user = start("grid-world")
    seen = [pixels(user.view(1, 1)).tobytes()]
    for switch in ("TD fixed point", "Best fit", "Error", "Arrows"):
        user.click(switch)
        seen.append(pixels(user.view(1, 1)).tobytes())
    assert len(set(seen)) == 5
    assert "greedy action right in" in user.cards[0].details.text()


def test_clicks_edit_the_grid(start):
    user = start("grid-world")
    before = true_value(user, 1, 5)
    user.click_at(user.view(1, 0), 5, 1)
    assert true_value(user, 1, 5) < before - 0.5
    user.choose("a click", "sets the target")
    user.click_at(user.view(1, 0), 5, 1)
    assert true_value(user, 1, 5) > before + 0.5
    user.type("rows", "50")
    assert user.texts("terms")[0] == "250 states"


def test_learning_is_scrubbed_played_and_paused(start):
    user = start("grid-world")
    player, final = user.window.page_area.player, user.scores
    QTest.keyClick(player.slider, Qt.Key.Key_Home)
    user.settle()
    assert player.episode.text() == "episode 0 of 500" and float(user.scores[0]) > 1
    user.click("Play")
    user.wait_until(lambda: player.slider.value() > 0)
    user.click("Pause")
    paused = user.scores
    QTest.qWait(120)
    assert user.scores == paused != final
    QTest.keyClick(player.slider, Qt.Key.Key_End)
    user.settle()
    assert user.scores == final


def test_a_card_that_diverges_stops_and_the_others_go_on(start):
    user = start("grid-world")
    others = user.scores[:2]
    user.type("step α", "2", user.cards[2])
    assert user.scores == [*others, "diverged"]
    assert "try a smaller step size" in user.cards[2].warnings.text()
    assert user.view(0, 3).picture.text == "Diverged"
    tab = user.drawer("Weights")
    user.choose("card", "3. Fourier-Q 3")
    assert not cells(tab.view) and "Diverged" in tab.remark.toolTip()


def test_the_walk_is_drawn_as_curves_and_its_values_go_to_compare(start):
    user = start("random-walk")
    spot = user.spot(user.view(0, 0), 250, -0.472702)
    assert pixels(user.view(0, 0))[spot.y() - 2 : spot.y() + 2, spot.x()].min() < 80
    assert share_coloured(pixels(user.view(1, "all"))) > 0.02
    user.click("Send values to Compare")
    assert user.texts("terms")[0] == "1,000 samples"
    assert float(user.scores[0]) < float(user.scores[1]) < 0.03


def painted_words(user, row, column):
    return {label.text for label in Painted(user.view(row, column)).labels}


def test_a_drag_paints_cells_in_one_step_and_does_not_pan(start):
    user = start("grid-world")
    view = user.view(1, 0)
    before = user.window.store.study.prediction.learning.grid.forbidden
    left, right = user.spot(view, 2, 1), user.spot(view, 5, 1)
    for expected in ({*before, (0, 1), (0, 2), (0, 3), (0, 4)}, set(before)):
        user.drag(view, left, right)
        user.settle()
        assert set(user.window.store.study.prediction.learning.grid.forbidden) == expected
        assert user.spot(view, 2, 1) == left
    assert user.window.store.history.count() == 2


def test_monte_carlo_has_no_fixed_point_and_td_outdates_the_note(start):
    user = start("random-walk")
    assert "TD fixed point" not in painted_words(user, 1, "all")
    assert "time spent" in painted_words(user, 0, 0)
    assert "Fourier learns faster" in user.texts("notice")[0]
    user.choose("method", "TD(λ)")
    assert "TD fixed point" in painted_words(user, 1, "all")
    assert not user.texts("notice")
    assert max(map(float, user.scores)) < 0.1


def test_runs_show_their_spread_and_cells_the_time_spent_in_them(start):
    user = start("grid-world")
    user.type("episodes", "20")
    user.type("runs", "4")
    assert "80% of runs" in painted_words(user, 2, "all")
    user.choose("policy", "ε-greedy")
    user.type("explore ε", "0")
    user.click("Time spent")
    # The optimal policy goes to the target and stays there.
    assert user.colour_at(user.view(1, 0), 3.35, 4.25).tolist() == [253, 231, 37]
    assert user.colour_at(user.view(1, 0), 0.6, 5.3).tolist() == [68, 1, 84]


def test_the_other_pages_of_a_learning_example_show_its_values_with_row_1_on_top(start):
    user = start("grid-world")
    assert not user.window.formula_bar.isVisible()
    user.window.page_area.pages.tabs.setCurrentIndex(0)
    user.settle()
    assert user.window.formula_bar.isVisible()
    assert user.texts("terms")[0] == "25 samples"
    assert cells(user.drawer("Scores").view)[2].count("0.09252") == 1
    assert user.spot(user.view(1, 1), 0.5, 0).y() < user.spot(user.view(1, 1), 0.5, 1).y()


def test_a_click_on_the_step_size_study_sets_a_cards_step(start):
    user = start("grid-world")
    user.click("Step sizes")
    plot = user.view(2, "all").picture
    dots = next(layer for layer in plot.layers if layer.ink == 0)
    best = np.nanargmin(dots.y)
    before = float(user.scores[0])
    user.click_at(user.view(2, "all"), dots.x[best], dots.y[best])
    assert float(user.cards[0].step.text()) == dots.x[best] > 0.0005
    assert float(user.scores[0]) < before


@pytest.fixture
def driver(start, tmp_path):
    """The car's example, cut down to the six episodes whose lengths are known."""
    study = load_example("mountain-car")
    sarsa = study.control.learning.but(episodes=6, runs=2, start=-0.5)
    save_study(study.setting(("control", "learning"), sarsa), tmp_path / "car.basis.json")
    return start(file=tmp_path / "car.basis.json")


def test_powers_are_given_up_where_the_same_span_learns(driver, save_to):
    user = driver
    assert user.scores[::2] == ["given up", "275.8"]
    assert user.cards[0].warnings.text().startswith("Does not learn")
    assert user.cards[0].details.text() == user.cards[1].details.text() == "best-fit RMSE 12.06"
    assert user.texts("terms")[0] == "102 steps per episode"

    path = save_to("curves.csv")
    user.menu("File", "Export", "Learning curves as CSV…")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [float(row["mean_steps"]) for row in rows[-6:]] == [902, 113, 219, 109, 137, 175]

    # The optimal policy pushes right while it climbs to the goal, and left while it backs up.
    red, _, blue = user.colour_at(user.view(1, 0), -0.3, 0.06).tolist()
    assert red > blue + 30
    red, _, blue = user.colour_at(user.view(1, 0), -0.3, -0.04).tolist()
    assert blue > red + 30

    user.click("Best fit")
    assert np.abs(pixels(user.view(0, 1)).astype(int) - pixels(user.view(0, 2))).mean() < 1
    user.choose("world", "Grid world")
    assert user.texts("terms")[0] == "25 states" and not user.window.findChild(Road).isVisible()
    user.press("Ctrl+Z")
    assert user.scores[2] == "275.8"


def test_the_drawer_has_the_weights_of_every_action_and_the_equation_of_one(driver):
    driver.cards[2].order.setFocus()
    weights = cells(driver.drawer("Weights").view)
    assert (len(weights), weights[32][0]) == (48, "right: 1")
    equation = driver.drawer("Basis").equation.toPlainText().replace("−", "-")
    assert equation.startswith("Q(s, right)")
    constant = equation.split("=")[2].split()[0]
    assert float(constant) == pytest.approx(float(weights[32][1]), rel=1e-2)


def test_tile_coding_learns_to_drive_as_soon_as_it_is_chosen(driver):
    driver.choose(driver.cards[0].basis, "Tile coding")
    assert float(driver.scores[0]) < 1000


def test_the_car_drives_under_the_chosen_cards_policy(driver):
    road = driver.find("road")

    def place(ink):
        colour = LIGHT.colour(ink).getRgb()[:3]
        return np.nonzero((pixels(road) == colour).all(axis=-1))[1].mean()

    driver.choose("driver", "1. Polynomial-Q 3")
    assert place(0) == pytest.approx(road.point(-0.5).x(), abs=15)
    driver.choose("driver", "3. Fourier-Q 3")
    driver.wait_until(lambda: abs(place(2) - road.point(-0.5).x()) > 20)


def test_curves_and_the_drawer_follow_learning_as_it_goes(driver):
    tab = driver.drawer("Scores")
    seen = []
    driver.window.presenter.shown.connect(
        lambda scene: seen.append((scene.episode, len(cells(tab.view))))
    )
    driver.type("episodes", "80")
    assert any(0 < episode < 80 for episode, _ in seen)
    assert {rows for _, rows in seen} == {3}
