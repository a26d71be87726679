"""The arrays behind each plot in the window, against plain numpy and scipy."""

import numpy as np
import pytest
from scipy import stats

from basisgui.gui.plots.layers import Band, Cells, Dots, Level, Line
from tests import oracles

X = np.array([0.5, 1, 2, 2.5, 4, 5, 6.5, 7, 8, 9.5, 10, 12])
Y = np.array([3.1, 2.2, 2.9, 4.4, 4.1, 7.3, 8.0, 11.2, 12.1, 18.9, 19.4, 28.8])
SIGMA = np.linspace(0.3, 1.4, len(X))
LAYOUT = {"kind": "columns", "inputs": [0], "output": 1}
READINGS = {"columns": {"t": X, "v": Y}, "source": {"layout": LAYOUT}}
EXP = {"formula": "exp(x)", "source": {"x": {"low": 0, "high": 3}, "points": 13}}


def layers(view, kind):
    return [layer for layer in view.picture.layers if isinstance(layer, kind)]


def polynomial(x, y, order):
    return np.polynomial.Polynomial.fit(x, y, order)


def test_samples_fits_and_residuals_of_a_table(start_on):
    user = start_on("poly:1", "poly:2", **READINGS)
    for order in (1, 2):
        fit = polynomial(X, Y, order)
        (samples,), (curve,) = (layers(user.view(0, order), kind) for kind in (Dots, Line))
        (residuals,) = layers(user.view(1, order), Dots)
        np.testing.assert_array_equal([samples.x, samples.y], [X, Y])
        np.testing.assert_allclose(curve.y, fit(curve.x), atol=1e-9)
        np.testing.assert_allclose([residuals.x, residuals.y], [X, Y - fit(X)], atol=1e-9)


@pytest.mark.parametrize("known_noise", [False, True])
def test_bands_are_the_textbooks_95_percent_intervals(start_on, known_noise):
    layout = LAYOUT | {"sigma": 2} if known_noise else LAYOUT
    columns = {"t": X, "v": Y, "sigma": SIGMA}
    user = start_on("poly:2", columns=columns, source={"layout": layout}, view={"bands": True})
    *prediction, confidence = layers(user.view(0, 1), Band)
    x = confidence.x
    if known_noise:
        weights, covariance = np.polyfit(X, Y, 2, w=1 / SIGMA, cov="unscaled")
        quantile = stats.norm.ppf(0.975)
    else:
        weights, covariance = np.polyfit(X, Y, 2, cov=True)
        quantile = stats.t.ppf(0.975, len(X) - 3)
    fit = np.polyval(weights, x)
    variance = np.einsum("ij,jk,ik->i", np.vander(x, 3), covariance, np.vander(x, 3))
    half = quantile * np.sqrt(variance)
    np.testing.assert_allclose([confidence.low, confidence.high], [fit - half, fit + half])
    if not known_noise:
        noise = np.sum((Y - np.polyval(weights, X)) ** 2) / (len(X) - 3)
        half = quantile * np.sqrt(variance + noise)
        (band,) = prediction
        np.testing.assert_allclose([band.low, band.high], [fit - half, fit + half])


def test_excluded_and_held_out_samples_have_their_marks_and_do_not_move_the_fit(start_on):
    source = {"layout": LAYOUT, "excluded": [11]}
    user = start_on("poly:1", columns=READINGS["columns"], source=source, every=2)
    fit = polynomial(X[:11:2], Y[:11:2], 1)
    expected = {"dot": slice(0, 11, 2), "ring": slice(1, 11, 2), "cross": slice(11, 12)}
    for row, values in enumerate((Y, Y - fit(X))):
        marks = {dots.shape: dots for dots in layers(user.view(row, 1), Dots)}
        for shape, rows in expected.items():
            np.testing.assert_allclose([marks[shape].x, marks[shape].y], [X[rows], values[rows]])


def test_the_chosen_point_is_ringed_on_the_fit(start_on):
    user = start_on("poly:2", **READINGS, view={"at": [3.3]})
    (ring,) = (dots for dots in layers(user.view(0, 1), Dots) if dots.shape == "halo")
    np.testing.assert_allclose([ring.x, ring.y], [[3.3], [polynomial(X, Y, 2)(3.3)]])


def test_the_true_curve_and_the_error_against_it(start_on):
    user = start_on("poly:2", **EXP)
    x = np.linspace(0, 3, 13)
    (truth, _), (error,) = (layers(user.view(row, 1), Line) for row in (0, 1))
    np.testing.assert_allclose(truth.y, np.exp(truth.x))
    expected = np.exp(error.x) - polynomial(x, np.exp(x), 2)(error.x)
    np.testing.assert_allclose(error.y, expected, atol=1e-9)


def test_surfaces_have_the_heights_of_the_target_and_of_the_fit(start_on):
    source = {"x": {"low": 1, "high": 3}, "y": {"low": -2, "high": 0}, "points": 40}
    user = start_on("poly:1", formula="x^2 + x y", source=source)
    points = oracles.grid_points([np.linspace(1, 3, 40), np.linspace(-2, 0, 40)])
    design = np.column_stack([np.ones(len(points)), points])
    a, b, c = np.linalg.lstsq(design, points[:, 0] * points.sum(axis=1))[0]
    for column, height in enumerate((lambda x, y: x**2 + x * y, lambda x, y: a + b * x + c * y)):
        surface = user.view(0, column).picture
        shares = (surface.mesh.vertices.reshape(-1, 3).T + 1) / 2
        pairs = zip(surface.scales, shares, strict=True)
        x, y, z = (scale.low + share * (scale.high - scale.low) for scale, share in pairs)
        np.testing.assert_allclose(z, height(x, y), atol=1e-4)


def test_convergence_curves_are_the_training_and_leave_one_out_errors(start_on):
    user = start_on("poly:2", **READINGS, view={"page": "convergence", "against": "order"})
    curves = {line.dash: line for line in layers(user.view(0, "all"), Line)}
    for order in range(5):
        training = np.mean((Y - polynomial(X, Y, order)(X)) ** 2)
        refits = [polynomial(np.delete(X, i), np.delete(Y, i), order) for i in range(len(X))]
        loo = np.mean([(y - fit(x)) ** 2 for fit, x, y in zip(refits, X, Y, strict=True)])
        for dash, expected in (("solid", training), ("dashed", loo)):
            assert curves[dash].y[curves[dash].x == order] == pytest.approx([expected])
    (ring,) = (dots for dots in layers(user.view(0, "all"), Dots) if dots.shape == "halo")
    assert ring.x.tolist() == [2]


def test_each_density_row_is_fitted_to_its_own_samples(start_on):
    user = start_on("poly:2", **READINGS, view={"page": "density"}, density={"steps": [1, 3]})
    for row, every in enumerate((1, 3)):
        (curve,) = layers(user.view(row, 1), Line)
        np.testing.assert_allclose(curve.y, polynomial(X[::every], Y[::every], 2)(curve.x))


def test_a_value_functions_error_is_the_truth_less_the_estimate(start_on):
    grid = {"rows": 4, "columns": 6, "forbidden": [(1, 1), (2, 4)], "target": (2, 3)}
    view = {"page": "values", "estimate": "best", "errors": True}
    user = start_on("poly:1", formula="x", learning={"grid": grid | {"episodes": 1}}, view=view)
    (cells,) = layers(user.view(1, 1), Cells)
    truth = oracles.grid_world(**grid)[0][cells.y.astype(int) - 1, cells.x.astype(int) - 1]
    design = np.column_stack([np.ones(len(truth)), cells.x, cells.y])
    misses = truth - design @ np.linalg.lstsq(design, truth)[0]
    np.testing.assert_allclose(cells.values, misses, atol=1e-9)
    (floor,) = (level for level in layers(user.view(2, "all"), Level) if level.dash == "dotted")
    assert floor.y == pytest.approx(np.sqrt(np.mean(misses**2)))
