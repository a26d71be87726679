import numpy as np
import pytest
from numpy.polynomial import Chebyshev, chebyshev
from scipy.optimize import least_squares, lsq_linear

from basisgui.core.linalg.marquardt import Bounds, Linearized, levenberg_marquardt, polish
from basisgui.core.linalg.positivity import prove_positive
from basisgui.core.linalg.projection import Projection
from basisgui.core.linalg.subsets import Rows

X = np.linspace(0, 3, 30)
Y = 2 * np.exp(-1.3 * X) + np.random.default_rng(0).normal(0, 0.1, 30)


def decay(points):
    a, b = points[:, :1], points[:, 1:]
    shape = np.exp(-b * X)
    return Linearized(Y - a * shape, np.stack([shape, -a * X * shape], axis=1))


@pytest.mark.parametrize("highest", [np.inf, 1.0])
def test_every_start_reaches_the_minimum_that_scipy_finds(highest):
    bounds = Bounds(np.full(2, -np.inf), np.array([np.inf, highest]))
    expected = least_squares(
        lambda p: Y - p[0] * np.exp(-p[1] * X), [1, 0.5], bounds=bounds, ftol=1e-15, gtol=1e-15
    )
    starts = np.array([[1.0, 0.1], [30.0, 0.9], [0.1, -1.0], [np.nan, 0.0]])
    ends = levenberg_marquardt(decay, starts, iterations=100, tolerance=1e-12, bounds=bounds)
    np.testing.assert_allclose(ends.points[:3], [expected.x] * 3, rtol=1e-5)
    assert ends.costs[3] == np.inf


def test_the_polish_leaves_no_gradient():
    rough = levenberg_marquardt(decay, np.ones((1, 2)), iterations=100, tolerance=1e-4).points[0]
    local = decay(polish(decay, rough, tolerance=1e-14)[None])
    assert np.abs(local.jacobian[0] @ local.residuals[0]).max() < 1e-13


def test_projection_matches_lstsq_whatever_the_units_or_rank():
    random = np.random.default_rng(1)
    columns, targets = random.normal(size=(5, 4, 20)), random.normal(size=(5, 20))
    columns[0, 2] = columns[0, 0] - columns[0, 1]
    units = np.array([1e-30, 1, 1e30, 7])[:, None]
    projection = Projection(columns * units, targets)
    for a, y, weights in zip(columns, targets, projection.weights, strict=True):
        np.testing.assert_allclose(
            weights @ (a * units), np.linalg.lstsq(a.T, y)[0] @ a, atol=1e-12
        )


def test_bounded_projection_matches_scipy():
    random = np.random.default_rng(2)
    columns, targets = 2 + random.normal(size=(200, 4, 8)), random.normal(size=(200, 8))
    bounds = Bounds(np.array([0, 0, -0.1, -np.inf]), np.array([np.inf, 0.2, 0.1, np.inf]))
    with np.errstate(all="ignore"):
        projection = Projection(columns, targets, bounds)
    expected = [lsq_linear(a.T, y, bounds, "bvls").x for a, y in zip(columns, targets, strict=True)]
    np.testing.assert_allclose(projection.weights, expected, atol=1e-9)


@pytest.mark.parametrize("lift", [1e-3, 1e-10, -1e-10, 0])
def test_a_narrow_dip_is_proved_positive_only_if_it_is(lift):
    dip = Chebyshev.fromroots([0.3137, 0.3137, -1.5, -2]) + lift
    assert (prove_positive(dip.coef) is not None) == (lift > 0)


@pytest.mark.parametrize("lift", [1e-8, -1e-8])
def test_so_is_a_narrow_pit_in_two_inputs(lift):
    pit = np.zeros((3, 3))
    pit[:, 0] += chebyshev.chebfromroots([0.41, 0.41])
    pit[0, :] += chebyshev.chebfromroots([-0.77, -0.77])
    pit[0, 0] += lift
    centres = prove_positive(pit)
    assert (centres is not None) == (lift > 0)
    if lift > 0:
        assert np.abs(centres - [0.705, 0.115]).max(axis=1).min() < 1e-4


def test_a_subset_keeps_a_narrow_feature_and_the_sum_of_squares():
    x = np.linspace(0, 1, 100_000)
    values = 1 + 100 * (np.abs(x - 0.3) < 1e-4)
    few = Rows([x], values, np.ones(len(x))).subset(200, np.random.default_rng(0), values)
    assert few.size <= 200
    assert ((few.values * few.factors) ** 2).sum() == pytest.approx((values**2).sum(), rel=0.05)
