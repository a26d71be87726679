import numpy as np
import pytest

from basisgui import InputError
from basisgui.core.data.dataset import split
from basisgui.core.data.formula_source import FormulaSource, Range
from basisgui.core.data.samples import Grid, Scatter

BOTH_SIGNS = Range(low=-1, high=1)


def observe(formula, **settings):
    return FormulaSource.checked(formula=formula, **settings).observe()


def test_noise_is_numpys_fixed_stream_however_many_blocks_it_takes():
    samples = observe("x + 10y", points=400, noise=2, seed=7).samples
    axis = np.linspace(0, 1, 400)
    noise = 2 * np.random.RandomState(7).standard_normal((400, 400))
    np.testing.assert_array_equal(samples.values, axis[:, None] + 10 * axis + noise)


@pytest.mark.parametrize(
    ("formula", "settings"),
    [
        ("log(x)", {}),
        ("log|x - 0.1|", {"ranges": (BOTH_SIGNS, {}), "points": 21}),
        ("tan(πx)", {"points": 101}),
        ("1/x", {"ranges": (BOTH_SIGNS, {}), "points": 101}),
        ("1/x", {"ranges": (Range(low=-0.3, high=0.7), {}), "points": 11}),
    ],
)
def test_undefined_points_are_left_out_and_counted(formula, settings):
    seen = observe(formula, **settings)
    assert seen.skipped == 1
    assert split(seen).fitted.count == seen.samples.count - 1


def test_a_fractional_power_of_a_negative_number_hints_at_cbrt():
    assert "cbrt" in observe("x^(1/3)", ranges=(BOTH_SIGNS, Range())).notes[0]


def test_a_formula_that_is_nowhere_defined_says_so():
    with pytest.raises(InputError, match="undefined at every point"):
        observe("sqrt(-1 - x)")


def test_chebyshev_points_include_both_ends():
    (x,) = observe(
        "x", ranges=(BOTH_SIGNS, Range()), points=9, placement="chebyshev"
    ).samples.coordinates
    np.testing.assert_allclose(x, np.polynomial.chebyshev.chebpts2(9), atol=1e-15)


def test_random_points_are_seeded_and_fill_the_domain():
    first, again = (
        observe("xy", points=30, placement="random", ranges=(Range(), BOTH_SIGNS)) for _ in range(2)
    )
    np.testing.assert_array_equal(first.samples.coordinates, again.samples.coordinates)
    np.testing.assert_allclose(first.samples.span, [(0, 1), (-1, 1)], atol=0.02)


def test_keeping_every_third_thins_a_grid_along_each_axis():
    dataset = split(observe("xy", points=10), every=3)
    assert isinstance(dataset.fitted, Grid)
    np.testing.assert_allclose(dataset.fitted.coordinates, [[0, 1 / 3, 2 / 3, 1]] * 2)
    assert dataset.held_out.sum() == 100 - 16


def test_a_grid_stays_one_only_while_whole_lines_go():
    assert isinstance(split(observe("y log(x)", points=5)).fitted, Grid)
    assert isinstance(split(observe("xy", points=5), excluded=[7]).fitted, Scatter)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"points": 4000}, "limit of 10,000,000"),
        ({"points": 1}, "points should be greater"),
        ({"noise": -1}, "noise should be greater"),
        ({"ranges": ({"low": 1, "high": 1}, {})}, "must rise"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        observe("xy", **settings)
