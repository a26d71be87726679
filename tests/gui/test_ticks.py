import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.ticks import ticks

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")


def room(label):
    return 7 * len(label) + 10


def value_read(label, shared):
    """What a reader makes of a label and the factor and offset in the axis's title."""
    value = float(label.translate(_SUPERSCRIPTS))
    for part in shared.translate(_SUPERSCRIPTS).replace(",", "").split():
        value = value * 10.0 ** int(part[3:]) if part.startswith("×") else value + float(part)
    return value


@given(
    st.floats(-1e9, 1e9) | st.floats(-2, 2),
    st.floats(0.01, 1e4),
    st.integers(-30, 30),
    st.integers(90, 1500),
    st.sampled_from([5, 6]),
)
def test_labels_read_as_their_places_and_never_collide(start, width, power, pixels, longest):
    scale = Scale("", start * 10.0**power, (start + width) * 10.0**power)
    positions, labels, shared = ticks(scale, pixels, room, longest)
    span = scale.high - scale.low
    assert len(positions) >= 2 and max(map(len, labels)) <= longest + 1
    assert [value_read(label, shared) for label in labels] == pytest.approx(
        positions, abs=span / 1e3, rel=0
    )
    assert (positions[1] - positions[0]) / span * pixels >= 7 * max(map(len, labels))


@pytest.mark.parametrize(
    ("days", "labels"),
    [
        (0.3, ["1 Mar", "03:00", "06:00"]),
        (70, ["2024-03", "2024-04", "2024-05"]),
        (1500, ["2025", "2026", "2027", "2028"]),
    ],
)
def test_dates_are_ticked_at_round_moments(days, labels):
    assert ticks(Scale("", 45352, 45352 + days, "date"), 200, room).labels == labels


@given(st.floats(-30, 30), st.floats(1e-3, 30), st.integers(150, 1500))
def test_any_log_axis_has_two_labels_that_read_as_their_places(low, decades, pixels):
    positions, labels, shared = ticks(Scale("", low, low + decades, "log"), pixels, room)
    values = []
    for label in labels:
        if power := re.fullmatch(r"(?:(\d)×)?10([⁻⁰¹²³⁴-⁹]+)", label):
            values.append(int(power[1] or 1) * 10.0 ** int(power[2].translate(_SUPERSCRIPTS)))
        else:
            values.append(value_read(label, shared))
    assert len(labels) >= 2 and np.log10(values) == pytest.approx(positions, abs=decades / 1e3)
