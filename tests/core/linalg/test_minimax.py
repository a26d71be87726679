"""The minimax and constrained solvers on plain arrays, against scipy's."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize

from basisgui.core.data.domain import Interval
from basisgui.core.linalg.constraints import Equalities, Infeasible, Subspace
from basisgui.core.linalg.least_distance import LeastDistance
from basisgui.core.linalg.minimax import constrained_minimax, minimax
from basisgui.core.linalg.peaks import SearchGrid
from basisgui.core.linalg.positivity import is_positive_on

seeds = st.integers(0, 10**6)
few = settings(max_examples=25, deadline=None, derandomize=True)


def by_linprog(X, y, E=None, f=None, G=None):
    ones = np.ones((len(y), 1))
    rows, limits = np.block([[X, -ones], [-X, -ones]]), np.r_[y, -y]
    if G is not None:
        rows, limits = np.r_[rows, np.c_[-G, np.zeros(len(G))]], np.r_[limits, np.zeros(len(G))]
    equal = None if E is None else np.c_[E, np.zeros(len(E))]
    cost = np.r_[np.zeros(X.shape[1]), 1]
    return linprog(cost, rows, limits, equal, f, bounds=(None, None)).fun


@few
@given(seeds, st.integers(1, 60), st.integers(1, 8), st.booleans())
def test_the_error_and_its_bound_are_those_of_linprog(seed, count, terms, repeats_a_term):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(count, terms)), random.normal(size=count)
    if repeats_a_term:
        X = np.c_[X, X[:, 0]]
    found, least = minimax(X, y, Subspace.whole(X.shape[1])), by_linprog(X, y)
    assert np.abs(X @ found.weights - y).max() == pytest.approx(least, abs=1e-8)
    assert found.lower_bound == pytest.approx(least, abs=1e-8)


@few
@given(seeds)
def test_constraints_hold_and_cost_what_linprog_says(seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(40, 6)), random.normal(size=40)
    feasible, E, G = random.normal(size=6), random.normal(size=(2, 6)), random.normal(size=(9, 6))
    G *= np.sign(G @ feasible)[:, None]
    allowed = Subspace.whole(6).meeting(Equalities(E, E @ feasible))
    weights = constrained_minimax(
        X, y, Subspace(feasible, allowed.directions), G, np.zeros(9), 10
    ).weights
    np.testing.assert_allclose(E @ weights, E @ feasible, atol=1e-12)
    assert (G @ weights).min() > -1e-9
    assert np.abs(X @ weights - y).max() == pytest.approx(by_linprog(X, y, E, E @ feasible, G))


def test_an_error_near_round_off_is_solved_as_well_as_a_large_one():
    # The best fit to T₆ by lower degrees is 0, with an error of 1.
    X = np.polynomial.chebyshev.chebvander(np.cos(np.linspace(0, np.pi, 61)), 6)
    y = X[:, :6].sum(axis=1) + 1e-11 * X[:, 6]
    found = minimax(X[:, :6], y, Subspace.whole(6))
    assert np.abs(X[:, :6] @ found.weights - y).max() == pytest.approx(1e-11, rel=1e-3, abs=0)


@few
@given(seeds)
def test_the_least_distance_is_that_of_a_general_optimiser(seed):
    random = np.random.default_rng(seed)
    G, feasible = random.normal(size=(12, 4)), 3 * random.normal(size=4)
    h = G @ feasible - random.random(12)
    demand = {"type": "ineq", "fun": lambda z: G @ z - h}
    wanted = minimize(lambda z: z @ z, feasible, constraints=demand, tol=1e-12).x
    nearest = LeastDistance(4)
    nearest.add(G[:7], h[:7])
    nearest.add(G[7:], h[7:])
    np.testing.assert_allclose(nearest.z, wanted, atol=1e-5)


def test_contradictions_are_found():
    with pytest.raises(Infeasible):
        LeastDistance(2).add(np.array([[1.0, 0], [-1, 0]]), np.array([1.0, 1]))
    with pytest.raises(Infeasible):
        Subspace.whole(2).meeting(Equalities(np.ones((2, 2)), np.array([1.0, 2])))


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_a_cusp_between_grid_points_is_found(dimension):
    top = np.array([0.3137, 0.777, 1.0])[:dimension, None]

    def tent(points):
        return 1 - np.abs(np.array(points) - top).sum(axis=0)

    grid = SearchGrid((Interval(0, 1),) * dimension, resolution=128)
    peaks = grid.peaks(tent, tent(grid.points), count=1)
    np.testing.assert_allclose(peaks.points, top, atol=1e-7)


@pytest.mark.parametrize(
    ("roots", "lift", "is_positive"),
    [
        ([0.3, 0.3], 1e-12, True),
        ([0.25, 0.25], 0, False),
        ([0.3, 0.4], 0, False),
        ([2, 3], 0, True),
    ],
)
def test_a_sum_of_powers_is_positive_only_without_a_root(roots, lift, is_positive):
    coefficients = np.polynomial.polynomial.polyfromroots(roots) + np.array([lift, 0, 0])
    assert is_positive_on(Interval(0.0, 1.0), coefficients) == is_positive
