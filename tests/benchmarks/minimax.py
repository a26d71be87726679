"""The least largest error and constrained fits, against scipy's general optimisers."""

import numpy as np
from scipy.optimize import linprog, minimize

import basisgui
from basisgui.core.search.smallest import search_within
from basisgui.core.search.tolerance import Tolerance
from tests import oracles
from tests.benchmarks.harness import Row
from tests.formulas import fit_formula, formula_dataset


def _by_linprog(points, values, spec):
    X, ones = oracles.features(points, spec), np.ones((len(values), 1))
    cost = np.r_[np.zeros(X.shape[1]), 1]
    rows = np.block([[X, -ones], [-X, -ones]])
    return linprog(cost, rows, np.r_[values, -values], bounds=(None, None)).fun


def _on_grid(spec, count):
    def prepare(random):
        axis = np.linspace(0, 1, count)
        values = np.sin(2 * np.pi * axis[:, None] + 0.1 * random.random()) * np.cos(
            2 * np.pi * axis
        )
        return (
            lambda: basisgui.fit((axis, axis), values, f"{spec},loss=max").max_error,
            lambda: _by_linprog(oracles.grid_points([axis, axis]), values.ravel(), spec),
        )

    return prepare


def _rising(random):
    x = np.r_[0, random.random(998), 1]
    y = np.sin(7 * x) + 3 * x + 0.1 * random.normal(size=len(x))

    def by_slsqp():
        # It asks for a rise at 1,000 points, and promises nothing between them.
        X = oracles.features(x, "spline:20")
        rises = 1000 * np.diff(oracles.features(np.linspace(0, 1, 1000), "spline:20"), axis=0)
        return minimize(
            fun=lambda w: (np.mean((X @ w - y) ** 2), 2 * X.T @ (X @ w - y) / len(y)),
            x0=np.zeros(X.shape[1]),
            jac=True,
            constraints={"type": "ineq", "fun": lambda w: rises @ w, "jac": lambda w: rises},
            tol=1e-10,
            options={"maxiter": 1000},
        ).fun

    return lambda: basisgui.fit(x, y, "spline:20,shape=rising").mse, by_slsqp


def _formula(spec):
    def prepare(random):
        high = 2 + random.random()
        return lambda: fit_formula("log2(x)", f"{spec},loss=max", 1, high).true_max_error, None

    return prepare


def _within(random):
    dataset = formula_dataset("sin(x)", 0, 1.5 + 0.1 * random.random())
    return lambda: search_within(dataset, Tolerance(max_error=1e-6)), None


ROWS = [
    *(
        Row(f"Minimax `{spec}`, {n} × {n} grid", "scipy `linprog`", 5, _on_grid(spec, n), rounds=3)
        for spec, n in [("poly:4", 51), ("fourier-q:4", 51), ("spline:6", 51), ("chebyshev:8", 101)]
    ),
    Row("Minimax `poly:8` over the whole range of log₂ x", "", None, _formula("poly:8")),
    Row("Minimax `rational:3` over the same", "", None, _formula("rational:3")),
    Row("Minimax search for the fewest terms within 1e-6 of sin x", "", None, _within),
    Row("A rising `spline:20`, 1,000 samples", "scipy SLSQP", 2, _rising, tolerance=1e-3),
]
