"""Logarithmic axes, errors in percent, outliers and extrapolation, as they are drawn."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from basisgui.gui.plots.layers import Dots
from tests.gui.painted import Painted
from tests.gui.user import LEFT, pixels

LAYOUT = {"layout": {"kind": "columns", "inputs": [0], "output": 1}}
SURFACE = {"layout": {"kind": "columns", "inputs": [0, 1], "output": 2}}
DECADES = np.geomspace(1, 1e4, 21)
WHITE = 255


def on_table(start_on, *specs, source=LAYOUT, **columns):
    columns = {name: list(map(float, values)) for name, values in columns.items()}
    return start_on(*specs, columns=columns, source=source)


def texts(view):
    return {label.text for label in Painted(view).labels}


def test_decades_get_logarithmic_axes_and_errors_in_percent(start_on):
    user = on_table(start_on, "poly:1", f=DECADES, gain=3 * DECADES**-0.8)
    upper = user.view(0, 1)
    steps = np.diff([user.spot(upper, x, 1).x() for x in (1, 10, 100, 1000)])
    assert steps == pytest.approx(steps[0], abs=1.5) and {"0.01", "0.1", "1"} <= texts(upper)
    assert user.colour_at(upper, 100, 3 * 100**-0.8).max() < 150
    assert "residual (%)" in texts(user.view(1, 1))
    user.menu("View", "Show errors", "In the output's units")
    assert "residual" in texts(user.view(1, 1))


def test_evenly_spread_values_keep_linear_axes(start_on):
    x = np.linspace(0.01, 100, 30)
    user = on_table(start_on, "poly:1", x=x, y=x + np.sin(x))
    steps = np.diff([user.spot(user.view(0, 1), at, 1).x() for at in (20, 40, 60)])
    assert steps[0] == pytest.approx(steps[1], abs=1.5) and "residual" in texts(user.view(1, 1))


def test_options_show_as_words_and_outliers_are_counted_and_ringed(start_on):
    x = np.arange(1.0, 21)
    y = np.exp(0.1 * x) + 0.01 * np.cos(9 * x) + 3 * (x == 6)
    user = on_table(start_on, "poly:1", **{"t": x, "level (m)": y})
    card = user.cards[0]

    def is_ringed():
        spot = user.spot(user.view(0, 1), 6, y[5])
        patch = pixels(user.view(0, 1))[
            spot.y() - 10 : spot.y() + 10, spot.x() - 10 : spot.x() + 10
        ]
        return (patch[..., 2] - patch[..., 0] > 100).sum() > 15

    assert not is_ringed()
    with user.options(card):
        user.choose("output scale", "log", card)
        user.choose("loss", "robust", card)
    assert user.texts("option words") == ["log level · robust, 1 outlier"] and is_ringed()
    user.press("Ctrl+Z")
    assert user.texts("option words") == ["log level"] and not is_ringed()


def test_options_that_cannot_go_together_are_refused_in_the_pop_up(start_on):
    user = on_table(start_on, "poly:1", x=[1, 2, 3, 4], y=[1, 2, 4, 9])
    card = user.cards[0]
    with user.options(card):
        user.choose("output scale", "log", card)
        user.click("relative error", card)
        assert "linear output" in user.texts("problem")[0]
        assert not user.find("relative error", card).isChecked()


def test_a_family_drops_and_hides_the_options_that_it_has_no_use_for(start_on):
    user = on_table(start_on, "poly:3", x=range(1, 13), y=np.sqrt(range(1, 13)))
    card = user.cards[0]
    with user.options(card):
        user.click("sparse", card)
        user.choose("input scale", "log", card)
    user.choose(card.basis, "Smooth")
    assert (user.texts("option words"), user.texts("warnings")) == (["log x"], [])
    with user.options(card), pytest.raises(AssertionError, match="on screen"):
        user.find("sparse", card)


def test_an_excluded_typo_sets_no_domain_and_can_be_restored_from_the_edge(start_on):
    x = [*np.linspace(0, 10, 40), 1000]
    with_typo = on_table(start_on, "spline:4", source=LAYOUT | {"excluded": [40]}, x=x, y=np.sin(x))
    without = on_table(start_on, "spline:4", x=x[:-1], y=np.sin(x[:-1]))
    assert with_typo.scores == without.scores
    with_typo.activate()
    with_typo.click_at(with_typo.view(0, 1), 10.13, np.sin(1000))
    assert "41 samples" in with_typo.texts("terms")


def test_a_map_is_faint_where_the_samples_do_not_reach(start_on):
    turns = np.arange(120) * 2.4
    a, b = np.sqrt(np.arange(120) / 119) * np.array([np.cos(turns), np.sin(turns)])
    user = on_table(start_on, "poly:1", source=SURFACE, a=a, b=b, z=a)
    heatmap = user.view(1, 1)
    inside, corner = (user.colour_at(heatmap, -0.85, at) for at in (0.03, 0.9))
    assert (WHITE - corner).sum() < (WHITE - inside).sum() / 3
    user.type("value at", "-0.85, 0.9")
    assert "region that the samples cover" in user.texts("warnings")[0]


def inked(view, x, top, bottom):
    """How many blue pixels there are in each row of pixels around an x."""
    left = round(float(view.frame.across(x))) - 10
    patch = pixels(view)[round(top) : round(bottom), left : left + 20]
    return (patch[..., 2] - patch[..., 0] > 60).sum(axis=1)


def test_a_residual_off_the_scale_is_an_arrow_at_the_edge_that_can_be_clicked(start_on):
    gain = 3 * DECADES**-0.8
    user = on_table(start_on, "poly:0", f=DECADES, gain=gain)
    assert (gain[-2] - gain.mean()) / gain[-2] < -100
    view = user.view(1, 1)
    area = view.frame.area
    widths = inked(view, DECADES[-2], area.bottom() - 16, area.bottom())
    widths = widths[widths > 0]
    assert len(widths) >= 4 and widths[1] > widths[-1] + 2
    edge = QPointF(float(view.frame.across(DECADES[-2])), area.bottom() - 8)
    QTest.mouseClick(view, LEFT, pos=edge.toPoint())
    user.settle()
    assert "20 samples" in user.texts("terms")


def test_the_ring_of_an_outlier_off_the_scale_is_whole(start_on):
    x = np.arange(1.0, 21)
    user = on_table(start_on, "poly:1", x=x, y=x + 0.01 * np.cos(9 * x) + 3 * (x == 6))
    with user.options(user.cards[0]):
        user.choose("loss", "robust", user.cards[0])
    view = user.view(1, 1)
    top = view.frame.area.top()
    assert (inked(view, 6, top, top + 20) > 0).sum() >= 14


def test_a_plateau_that_falls_away_over_decades_gets_a_logarithmic_axis(start_on):
    f = np.geomspace(1e-3, 1e3, 50)
    user = on_table(start_on, "poly:1", f=f, gain=1e4 / (1 + f) ** 1.5)
    assert {"1", "100"} <= texts(user.view(0, 1))


def test_readings_use_the_columns_names_and_as_many_digits_as_their_interval(start_on):
    x = np.arange(1.0, 21)
    columns = {"Speed (rpm)": 1000 * x, "Flow": -5 * x + np.cos(9 * x)}
    user = on_table(start_on, "poly:1", **columns)
    user.type("value at", "10500")
    assert re.match(r"Flow\(10500\) = −52\.\d\d\s±\s0\.\d\d\n", user.texts("value")[0])
    user.type("value at", "Flow = -75")
    assert re.match(r"Flow = −75 at\nSpeed = 1[45]\d\d0 \(95%: 14\d+ to", user.texts("value")[0])


@pytest.mark.parametrize("row", [0, 1])
def test_a_long_table_shows_a_lone_spike_and_a_box_takes_undrawn_samples_too(start, tmp_path, row):
    x = np.linspace(0, 1, 600_001)
    y = np.random.default_rng(0).uniform(-1, 1, len(x))
    y[-2] = 4
    np.save(tmp_path / "long.npy", np.column_stack([x, y]))
    user = start(file=tmp_path / "long.npy")
    view = user.view(row, 1)
    assert any((each.y > 3.9).any() for each in view.picture.layers if isinstance(each, Dots))
    corners = user.spot(view, 0.4, 1.5), user.spot(view, 0.42, -1.5)
    left, right = (view.frame.data_at(QPointF(corner))[0] for corner in corners)
    user.drag(view, *corners, keys=Qt.KeyboardModifier.ShiftModifier)
    assert f"{((x < left) | (x > right)).sum():,} samples" in user.texts("terms")


def test_the_point_that_is_read_off_is_pinned_on_every_map(start_on):
    user = start_on("poly:1", formula="x + y")
    assert user.colour_at(user.view(1, 1), 0.3, 0.2).min() < 200
    user.type("value at", "0.3, 0.2")
    assert all(user.colour_at(user.view(1, c), 0.3, 0.2).min() > 240 for c in (0, 1))


def test_outliers_do_not_wash_out_a_map_of_errors(start_on):
    x, y, noise = np.random.default_rng(0).uniform(size=(3, 60))
    z = x + y + 0.1 * noise + 5 * (np.arange(60) < 2)
    user = on_table(start_on, "poly:1", source=SURFACE, x=x, y=y, z=z)
    with user.options(user.cards[0]):
        user.choose("loss", "robust", user.cards[0])
    user.click("Error")
    assert 0.02 < max(label.number for label in Painted(user.view(1, "margin")).numbers) < 0.1
