"""Formulas of three to twenty inputs: their names, their points and their true error."""

import numpy as np
import pytest

from basisgui.core.data.dataset import split
from basisgui.core.data.formula_source import FormulaSource, Range
from basisgui.core.data.slices import Slice
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import parse_method
from basisgui.core.fitting.procedure import fit_method


@pytest.mark.parametrize(
    ("formula", "names"),
    [("xyz", "x y z"), ("z", "x y z"), ("x1x2", "x1 x2"), ("X1 + sin x4", "x1 x2 x3 x4")],
)
def test_inputs_run_up_to_the_last_one_used(formula, names):
    assert FormulaSource(formula=formula).observe().input_names == tuple(names.split())


@pytest.mark.parametrize(
    ("formula", "cause"),
    [("x + x1", "either"), ("x1 + x21", "x20"), ("x1 + x0", "x20"), ("x3 + x2 + 1", r"x\^3")],
)
def test_unclear_inputs_are_refused(formula, cause):
    with pytest.raises(InputError, match=cause):
        FormulaSource.checked(formula=formula)


def test_points_fill_each_range_and_each_pair_of_inputs_evenly():
    source = FormulaSource(formula="x1 + 2x20").with_range(19, Range(low=5, high=7))
    samples = split(source.observe(), every=2).fitted
    assert samples.values == pytest.approx(samples.coordinates[0] + 2 * samples.coordinates[19])
    assert np.allclose([samples.span[0], samples.span[19]], [(0, 1), (5, 7)], atol=0.02)

    # Random points would give a largest correlation of about 0.07.
    points = np.array(source.observe().samples.coordinates)
    assert points.shape == (20, 2000)
    assert np.abs(np.corrcoef(points) - np.eye(20)).max() < 0.04


def test_points_per_axis_make_a_grid():
    samples = FormulaSource(formula="x + 10y + 100z", points=2, samples=None).observe().samples
    assert samples.values.ravel().tolist() == [0, 100, 10, 110, 1, 101, 11, 111]


def test_a_formula_that_outgrows_its_grid_is_sampled_without_one():
    source = FormulaSource(formula="xyz", points=50, samples=None)
    assert source.retyped("x1 + x12").observe().samples.count == 2000


def test_the_true_error_is_the_mean_over_the_domain():
    # The best line misses x² on [0, 1] by a mean square of 1/180.
    dataset = split(FormulaSource(formula="x1^2 + x12^2", noise=0.01).observe())
    fit = fit_method(parse_method("poly:1"), dataset)
    assert fit.true_mse == pytest.approx(2 / 180, rel=0.02)


def test_a_slice_holds_the_other_inputs():
    held = Slice(shown=(2, 0), fixed=(9, 5, 9))
    axes = [np.array([1.0, 2]), np.array([3.0, 4, 6])]
    values = held.values(lambda x: 100 * x[0] + 10 * x[1] + x[2], axes)
    assert values.tolist() == [[351, 451, 651], [352, 452, 652]]
