from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.user import cells, pixels, share_coloured


def true_value(user, row, column):
    view = user.view(1, 0)
    user.hover(view, user.spot(view, column, row))
    return float(user.texts("readout")[0].split("true</span> ")[1].split("&")[0])


def test_the_grid_world_shows_three_errors_apart_with_row_1_on_top(start):
    user = start("grid-world")
    poly, _, fourier = cells(user.drawer("Scores").view)
    assert (poly[3:5], fourier[3:5]) == (["0.124586", "0.125149"], ["0.092516", "0.097347"])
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
    user.choose("click sets", "Target")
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


def test_the_walk_is_drawn_as_curves_and_its_values_go_to_compare(start):
    user = start("random-walk")
    spot = user.spot(user.view(0, 0), 250, -0.472702)
    assert pixels(user.view(0, 0))[spot.y() - 2 : spot.y() + 2, spot.x()].min() < 80
    assert share_coloured(pixels(user.view(1, "all"))) > 0.02
    user.click("Send values to Compare")
    assert user.texts("terms")[0] == "1,000 samples"
    assert float(user.scores[0]) < float(user.scores[1]) < 0.03
