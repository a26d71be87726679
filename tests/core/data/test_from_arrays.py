"""The forms in which programs hold their samples."""

from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pytest
from pytest import approx

import basisgui

X, Y = np.array([0.0, 1, 2, 4]), np.array([10.0, 20, 40])
MESHES = {
    "xy": np.meshgrid(X, Y),
    "ij": np.meshgrid(X, Y, indexing="ij"),
    "square": np.meshgrid(X[:3], Y),
    "sparse": np.meshgrid(X, Y, sparse=True),
    "list": list(np.meshgrid(X, Y)),
    "mgrid": np.mgrid[0:4, 0:3],
    "sheared": (np.meshgrid(X, Y)[0] + Y[:, None], np.meshgrid(X, Y)[1]),
}


@pytest.mark.parametrize("sigma", [None, 0.5, "each"])
@pytest.mark.parametrize("mesh", MESHES.values(), ids=MESHES)
def test_the_arrays_of_a_mesh_are_fitted_and_predicted(mesh, sigma):
    z = 1 + 2 * mesh[0] + 3 * mesh[1]
    fit = basisgui.fit(mesh, z, "poly:1", sigma=z if sigma == "each" else sigma)
    assert fit.weights == approx([1, 2, 3])
    assert fit.predict(tuple(mesh)) == approx(z)


def test_a_mesh_of_three_inputs_keeps_their_order():
    x, y, z = np.meshgrid(X, Y, [1.0, 3])
    assert basisgui.fit((x, y, z), x + 2 * y + 3 * z, "poly:1").weights == approx([0, 1, 2, 3])


def test_a_mesh_of_another_shape_than_the_values_is_refused():
    with pytest.raises(basisgui.InputError, match=r"\(3, 4\).*\(4, 3\)"):
        basisgui.fit(MESHES["xy"], np.ones((4, 3)), "poly:1")


@pytest.mark.parametrize(
    "times",
    [
        np.array([0, 12, 36], "m8[h]"),
        np.array([0, 12, 36], "m8[h]").astype("m8[ns]"),
        [timedelta(hours=hours) for hours in (0, 12, 36)],
    ],
)
def test_lengths_of_time_count_days(times):
    fit = basisgui.fit(times, [1, 2, 4], "poly:1")
    assert fit.weights == approx([1, 2])
    assert fit.predict(timedelta(days=1)) == approx(3)


@pytest.mark.parametrize(
    "dates",
    [
        [date(2024, 3, day) for day in (1, 2, 4)],
        [datetime(2024, 3, day) for day in (1, 2, 4)],
        [datetime(2024, 3, day, 2, tzinfo=timezone(timedelta(hours=2))) for day in (1, 2, 4)],
        [date(2024, 3, 1), np.datetime64("2024-03-02"), datetime(2024, 3, 4, tzinfo=UTC)],
    ],
)
def test_a_list_of_dates_counts_days_as_spreadsheets_do(dates):
    fit = basisgui.fit([*dates, None], [0, 1, 3, 9], "poly:1")
    assert fit.weights == approx([-45352, 1])
    assert fit.predict([date(2024, 3, 3)]) == approx([2])


def test_dates_and_numbers_can_be_inputs_together():
    days = np.datetime64("1899-12-30") + np.array([0, 1, 3, 4])
    fit = basisgui.fit((days, [1, 0, 2, 0]), [3, 1, 9, 4], "poly:1")
    assert fit.weights == approx([0, 1, 3], abs=1e-9)
