"""The Spectrum tab, and periods typed on a card."""

import numpy as np
import pytest

from tests.gui.painted import Painted
from tests.gui.user import share_coloured

LAYOUT = {"kind": "columns", "inputs": [0], "output": 1}
DAYS = np.arange("2019-01-01", "2023-01-01", dtype="M8[D]")


def painted_spectrum(user):
    return Painted(user.drawer("Spectrum").plot.views[0, 0])


@pytest.fixture
def visitors(start, table):
    """A window on four years of days with a yearly and a weekly cycle; card 1 is a sine."""
    turns = 2 * np.pi * np.arange(len(DAYS))
    counts = 500 + 90 * np.sin(turns / 365.25) + 40 * np.cos(turns / 7)
    counts += np.random.default_rng(0).normal(0, 5, len(DAYS))
    rows = [f"{day},{count:.1f}" for day, count in zip(DAYS, counts, strict=True)]
    user = start(file=table("\n".join(["day,visitors", *rows])))
    user.choose("basis", "Sine & cosine", within=user.cards[0])
    return user


def type_period(user, text):
    with user.options(user.cards[0]) as options:
        user.type("period", text, within=options)
        return user.texts("problem")


def test_peaks_are_named_at_their_height_and_the_period_of_the_card_is_marked(start_on):
    x = np.arange(600.0)
    y = 3 * np.sin(2 * np.pi * x / 50) + np.sin(2 * np.pi * x / 7.5) + 0.01 * x
    user = start_on(
        "poly:1", "trig:1,period=7.5", columns={"t": x, "level": y}, source={"layout": LAYOUT}
    )
    user.choose(user.drawer("Spectrum").card, "1. Polynomial 1")
    plot = painted_spectrum(user)
    assert share_coloured(plot.rgb) == 0
    peak = plot.label("7.5")
    assert plot.y_axis().value(peak.box.bottom() + 5) == pytest.approx(1, abs=0.2)
    assert plot.label("5").x < peak.x < plot.label("10").x

    user.cards[1].order.setFocus()
    user.settle()
    plot = painted_spectrum(user)
    plot.label("the card's period, 7.5")
    row = plot.rgb[round(plot.y_axis().pixel(2.3))]
    assert np.flatnonzero(np.ptp(row, axis=1) > 40).mean() == pytest.approx(peak.x, abs=2)


def test_on_dates_periods_are_typed_and_shown_with_units(visitors):
    texts = {label.text for label in painted_spectrum(visitors).labels}
    assert {"1 year", "1 week", "period (days)"} <= texts

    for typed, shown in (("7 d", "7 days"), ("auto", "1 year")):
        assert type_period(visitors, typed) == []
        assert f"period {shown}" in " ".join(visitors.texts("option words"))
    painted_spectrum(visitors).label("the card's period, 1 year")
    assert "is not a period" in type_period(visitors, "sometimes")[0]


def test_the_tab_is_offered_only_for_enough_samples_along_one_input(start_on):
    user = start_on("poly:1", formula="sin(20x)")
    button = user.window.drawer.buttons["Spectrum"]
    user.drawer("Spectrum")
    user.type("formula", "x y")
    assert not button.isVisible()
    assert user.window.drawer.current is None

    user.type("formula", "2x")
    assert "no spectrum" in user.drawer("Spectrum").remark.text()
