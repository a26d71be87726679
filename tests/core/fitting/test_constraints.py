"""Points and shapes, which must hold everywhere and cost no more than they need to."""

import numpy as np
import pytest
from scipy.optimize import isotonic_regression, nnls

import basisgui
from basisgui import InputError
from basisgui.core.fitting.method import parse_method
from basisgui.core.progress import Cancelled, watching
from basisgui.core.search.noise_free import swept
from tests import oracles
from tests.core.linalg.test_minimax import by_linprog
from tests.formulas import dense_axes, dense_error, fit_formula, formula_dataset

every_loss = pytest.mark.parametrize("loss", ["squares", "robust", "max"])
ORDER_AND_SIGN = {"rising": (1, 1), "falling": (1, -1), "convex": (2, 1), "concave": (2, -1)}


def wavy(count=40, seed=0, low=0.0, high=1.0):
    random = np.random.default_rng(seed)
    u = np.r_[0, np.sort(random.random(count - 2)), 1]
    return low + (high - low) * u, 3 + np.sin(7 * u) + u + 0.2 * random.normal(size=count)


def assert_has_shape(fit, shape, axis=0):
    """On a dense grid, with neighbours at several distances."""
    order, sign = ORDER_AND_SIGN[shape]
    values = np.moveaxis(fit.model.on(dense_axes(fit)), axis, 0)
    allowance = {1: 5e-10, 2: 5e-8}[len(fit.domain)] * np.ptp(fit.samples.values)
    for stride in (1, 10, 100):
        assert (sign * np.diff(values[::stride], order, axis=0)).min() > -allowance


def test_a_line_through_the_origin_is_the_textbooks():
    x, y = wavy(low=2, high=5)
    fit = basisgui.fit(x, y, "poly:1,through=0:0")
    slope = x @ y / (x @ x)
    residuals = y - slope * x
    np.testing.assert_allclose(fit.weights, [0, slope], atol=1e-14)
    error = np.sqrt(residuals @ residuals / (len(x) - 1) / (x @ x))
    np.testing.assert_allclose(fit.standard_errors, [0, error], atol=1e-14)
    assert fit.loo_mse == pytest.approx(np.mean((residuals / (1 - x**2 / (x @ x))) ** 2))
    assert fit.interval([0.0]).confidence[0] < 1e-14


@pytest.mark.parametrize("spec", oracles.SPECS)
@every_loss
def test_every_basis_meets_its_points(spec, loss):
    u = np.vstack([np.random.default_rng(0).random((60, 2)), np.eye(2)])
    fit = basisgui.fit(u, u.sum(axis=1), f"{spec},loss={loss},through=0:0;0.9:1/2:7")
    np.testing.assert_allclose(fit.predict([[0, 0], [0.9, 0.5]]), [0, 7], atol=1e-10)


def test_points_are_met_at_the_least_cost():
    x, y = wavy()
    spec = "poly:4,through=0.5:1,through=2:0"
    X, E, f = np.vander(x, 5), np.vander([0.5, 2], 5), np.array([1.0, 0])
    lagrange = np.linalg.solve(np.block([[X.T @ X, E.T], [E, np.zeros((2, 2))]]), np.r_[X.T @ y, f])
    np.testing.assert_allclose(basisgui.fit(x, y, spec).weights[::-1], lagrange[:5])
    assert basisgui.fit(x, y, spec + ",loss=max").max_error == pytest.approx(by_linprog(X, y, E, f))


@pytest.mark.parametrize("shape", ORDER_AND_SIGN)
@pytest.mark.parametrize(
    "spec", ["poly:9", "spline:8", "spline:9,degree=1", "rbf:7", "cosine:6", "spline:60"]
)
@every_loss
def test_a_shape_holds_between_the_samples(spec, shape, loss):
    fit = basisgui.fit(*wavy(), f"{spec},loss={loss},shape={shape}")
    assert_has_shape(fit, shape)


@pytest.mark.parametrize("shape", ORDER_AND_SIGN)
def test_a_smooth_fit_takes_both_constraints(shape):
    fit = basisgui.fit(*wavy(), f"smooth,shape={shape},through=0.5:3")
    assert fit.predict(0.5) == pytest.approx(3)
    assert_has_shape(fit, shape)
    assert fit.effective_dof < basisgui.fit(*wavy(), "smooth").effective_dof


@pytest.mark.parametrize(
    ("spec", "built_in"),
    [
        ("rational:1,through=0:0", "model:a*x/(1 + b*x)"),
        ("rational:2,denominator=1,through=0:0", "model:(a*x + b*x^2)/(1 + c*x)"),
        ("model:a*x^b + c,through=2:3", "model:a*(x^b - 2^b) + 3"),
        ("model:a - b*exp(-c*x),through=0:0;5:4", "model:4*(1 - exp(-c*x))/(1 - exp(-5c))"),
    ],
)
@pytest.mark.parametrize("sigma", [None, 0.1])
def test_a_nonlinear_fit_through_a_point_is_that_with_the_point_built_in(spec, built_in, sigma):
    x = np.linspace(0.5, 8, 25)
    y = 0.3 + 5 * x / (1.5 + x) + 0.05 * np.random.default_rng(1).normal(size=25)
    sigma = sigma and sigma * x
    fit, wanted = (basisgui.fit(x, y, each, sigma=sigma) for each in (spec, built_in))
    np.testing.assert_allclose(fit.predict(x), wanted.predict(x), rtol=1e-5)
    np.testing.assert_allclose(fit.interval(x), wanted.interval(x), rtol=0.05, atol=1e-6)
    assert fit.spec == spec


def test_a_point_on_an_axis_of_dates_is_a_date():
    days = np.arange("2024-01-01", "2024-01-11", dtype="datetime64[D]")
    fit = basisgui.fit(days, np.arange(10.0), "poly:1,through=2024-01-05:7")
    assert fit.predict(days[4:5]) == pytest.approx([7])


def test_rising_steps_are_isotonic_regression():
    y = wavy(20)[1]
    x = np.linspace(0, 1, 20)
    fit = basisgui.fit(x, y, "tiles:20,shape=rising")
    np.testing.assert_allclose(fit.predict(x), isotonic_regression(y).x, atol=1e-9)


def test_a_convex_cubic_is_the_best_one():
    # Its second derivative is a line, which is nowhere negative if it is not at either end.
    x, y = wavy()
    X = np.c_[x**3, (1 - x) ** 3, x, -x, 1 + 0 * x, -1 + 0 * x]
    fit = basisgui.fit(x, y, "poly:3,shape=convex")
    np.testing.assert_allclose(fit.predict(x), X @ nnls(X, y)[0], atol=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_a_rising_spline_with_flat_stretches_is_the_best_one(seed):
    # A spline of degree 2 rises exactly if its weights do. Its flat pieces bind many rows at once.
    x, y = wavy(300, seed)
    X = np.cumsum(oracles.features(x, "spline:25,degree=2")[:, ::-1], axis=1)
    fit = basisgui.fit(x, y, "spline:25,degree=2,shape=rising")
    assert fit.mse == pytest.approx(nnls(X, y)[1] ** 2 / len(y), rel=1e-4)


def test_a_shape_that_the_fit_has_already_changes_nothing():
    x = np.linspace(0, 1, 30)
    free, held = (basisgui.fit(x, np.exp(x), f"poly:4{o}") for o in ("", ",shape=rising+convex"))
    np.testing.assert_allclose(held.weights, free.weights)
    assert held.loo_mse == pytest.approx(free.loo_mse)


def test_a_shape_holds_under_minimax_for_a_formula():
    # The best rising fit to a function is off by half of its deepest fall.
    fit = fit_formula("abs(x)", "spline:8,degree=1,loss=max,shape=rising", -1, 1)
    assert dense_error(fit, np.abs) == pytest.approx(0.5)
    assert_has_shape(fit, "rising")


@pytest.mark.parametrize("scale", ["log", "reciprocal", "sqrt"])
@pytest.mark.parametrize(
    ("side", "shape"), [("input", "rising"), ("input", "concave"), ("output", "falling")]
)
def test_constraints_are_in_the_users_units_on_any_scale(scale, side, shape):
    x, y = wavy(low=0.5, high=20)
    fit = basisgui.fit(x, y, f"poly:6,{side}={scale},shape={shape},through=10:3")
    assert fit.predict(10.0) == pytest.approx(3)
    assert_has_shape(fit, shape)


@pytest.mark.parametrize(
    ("low", "high", "size", "offset"), [(1.8e9, 1.8e9 + 60, 1e-9, 0), (0, 1e-8, 1, 1e5)]
)
def test_units_do_not_matter(low, high, size, offset):
    x, y = wavy()
    spec = "poly:7,shape=rising+concave"
    moved = low + (high - low) * x
    values = (basisgui.fit(moved, offset + size * y, spec).predict(moved) - offset) / size
    np.testing.assert_allclose(values, basisgui.fit(x, y, spec).predict(x), atol=1e-5)


def test_a_surface_can_have_a_shape_in_one_input_or_in_all_directions():
    u = np.vstack([np.random.default_rng(0).random((80, 2)), np.eye(2)])
    x, y = u.T
    along = basisgui.fit(u, np.sin(5 * x) - y, "poly:4,shape=rising/any")
    assert_has_shape(along, "rising", axis=0)
    assert along.predict([0.5, 0.9]) < along.predict([0.5, 0.1]) - 0.3

    # This saddle is convex along each input, but not along a diagonal.
    saddle = x**2 + y**2 + 4 * x * y
    assert basisgui.fit(u, saddle, "poly:2,shape=convex/convex").mse < 1e-20
    a, b, c = basisgui.fit(u, saddle, "poly:2,shape=convex").weights[3:]
    assert np.linalg.eigvalsh([[2 * a, b], [b, 2 * c]])[0] == pytest.approx(0, abs=1e-4)


def test_a_spec_with_constraints_reads_back():
    spec = "poly:3,parity=odd,shape=rising+convex,through=0:0;pi/4:1"
    assert basisgui.fit(*wavy(), spec).spec == spec


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("poly:1,through=0:0;1:1;2:5", "Polynomial 1 cannot pass through 0:0 and 1:1 and 2:5"),
        ("poly:5,through=1.2:3;1.8:2,shape=rising", "cannot pass through .* and be rising"),
        (
            "poly:5,loss=max,through=1.2:3;1.8:2,shape=rising",
            "cannot pass through .* and be rising",
        ),
        ("poly:3,parity=odd,through=0:1", "cannot pass through 0:1"),
        ("poly:3,through=5", "as X:Y"),
        ("poly:3,through=1e300:1", "too far from the samples"),
        ("poly:3,through=a:1", "'a' is not a number"),
        ("poly:3,through=1:2:3", "a point is 2 numbers"),
        ("poly:3,input=log,through=0:0", "log scale of x needs"),
        ("poly:3,output=log,shape=convex", "only on a linear output scale"),
        ("model:a*x^b,shape=rising", "cannot be held to a shape"),
        ("model:a*x,through=0:1", "cannot pass through 0:1"),
        ("rational:2,loss=max,shape=rising", "cannot be held to a shape"),
        ("spline:300,loss=max,shape=rising", "303 terms, and can be held to a shape with 200"),
        ("poly:3,shape=up", "Unknown shape 'up'"),
        ("poly:3,shape=rising+falling", "cannot be rising and falling"),
        ("poly:3,shape=rising/any", "2 shapes for 1 input"),
    ],
)
def test_what_cannot_work_is_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        basisgui.fit(*wavy(low=1, high=2), spec)


def ripples(inputs):
    x = np.random.default_rng(0).random((400, inputs))
    return x, np.sin(3 * x.sum(axis=1))


@pytest.mark.parametrize(("shape", "most"), [("convex", 25), ("rising", 150)])
def test_a_shape_that_would_take_minutes_in_many_inputs_is_refused(shape, most):
    with pytest.raises(InputError, match=f"231 terms.* {most} at most in 20 inputs"):
        basisgui.fit(*ripples(20), f"poly:2,shape={shape}")


def test_the_search_for_a_breach_can_be_cancelled():
    reports = []

    def cancel_when_well_begun(done):
        reports.append(done)
        if len(reports) == 500:
            raise Cancelled

    with pytest.raises(Cancelled), watching(cancel_when_well_begun):
        basisgui.fit(*ripples(8), "poly:2,shape=convex")


def test_the_best_model_is_sought_among_only_the_low_orders_of_a_card_with_a_shape():
    dataset = formula_dataset("x^2+y^2", points=8)
    fits = swept(dataset, budget=None, own=[parse_method("poly:1,shape=convex")])
    assert max(fit.terms for fit in fits if "convex" in fit.spec) == 28


def test_a_smooth_surface_is_made_convex_along_every_line():
    random = np.random.default_rng(0)
    u = random.random((300, 2))
    fit = basisgui.fit(
        u, np.sin(3 * u.sum(axis=1)) + 0.02 * random.normal(size=300), "smooth,shape=convex"
    )
    a, b = random.uniform(u.min(axis=0), u.max(axis=0), (2, 20_000, 2))
    assert (fit.predict((a + b) / 2) <= (fit.predict(a) + fit.predict(b)) / 2 + 1e-5).all()


def test_a_smooth_fit_in_four_inputs_can_be_made_to_rise():
    random = np.random.default_rng(0)
    x = random.random((500, 4))
    y = (
        0.1 * x[:, 0]
        + np.exp(x[:, 0] * x[:, 1] + x[:, 2] * x[:, 3])
        + 0.01 * random.normal(size=500)
    )
    fit = basisgui.fit(x, y, "smooth,shape=rising/any/any/any")
    assert fit.terms > 150
    points = random.uniform(0.01, 0.98, (5000, 4))
    assert (fit.predict(points + np.array([0.01, 0, 0, 0])) >= fit.predict(points) - 1e-6).all()
