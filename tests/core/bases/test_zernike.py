from math import factorial

import numpy as np
import pytest

import basisgui
from basisgui import InputError
from tests import engines


def zernike(n, m, rho, theta):
    """By the explicit sum for the radial polynomial."""
    k = (n - abs(m)) // 2
    radial = sum(
        (-1) ** s
        * factorial(n - s)
        * rho ** (n - 2 * s)
        / (factorial(s) * factorial(n - k - s) * factorial(k - s))
        for s in range(k + 1)
    )
    angular = np.sin(-m * theta) if m < 0 else np.cos(m * theta)
    return np.sqrt((n + 1) * (2 if m else 1)) * radial * angular


def pupil():
    """A grid over a disc of radius 3 about (10, −2), with NaN outside it."""
    axes = np.linspace(7, 13, 41), np.linspace(-5, 1, 41)
    u, v = np.meshgrid((axes[0] - 10) / 3, (axes[1] + 2) / 3, indexing="ij")
    rho = np.hypot(u, v)
    return axes, np.where(rho <= 1, rho, np.nan), np.arctan2(v, u)


def test_the_terms_are_as_defined_and_in_the_standard_order():
    u = np.random.default_rng(0).random((50, 2))
    z = (2 * u - 1) @ [1, 1j]
    wanted = [zernike(n, m, abs(z), np.angle(z)) for n in range(11) for m in range(-n, n + 1, 2)]
    np.testing.assert_allclose(basisgui.features(u, "zernike:10").T, wanted, atol=1e-10)


def test_aberrations_are_found_under_their_names():
    axes, rho, theta = pupil()
    wavefront = 0.5 * zernike(2, 0, rho, theta) - 0.2 * zernike(3, 1, rho, theta)
    fit = basisgui.fit(axes, wavefront, "zernike:4")
    found = {label: w for label, w in zip(fit.labels, fit.weights, strict=True) if abs(w) > 1e-12}
    assert found == pytest.approx({"Z(2,0) defocus": 0.5, "Z(3,1) horizontal coma": -0.2})


def test_the_disc_stays_round_in_an_oblong_domain():
    x, y = np.linspace(-2, 2, 9), np.linspace(-1, 1, 9)
    fit = basisgui.fit((x, y), 3**0.5 * (2 * (x[:, None] ** 2 + y**2) - 1), "zernike:2")
    np.testing.assert_allclose(fit.weights, [0, 0, 0, 0, 1, 0], atol=1e-13)


def test_exports_reproduce_it(tmp_path):
    axes, rho, theta = pupil()
    fit = basisgui.fit(axes, np.exp(rho * np.cos(theta - 1)), "zernike:7")
    points = np.array([[10.5, -1.25], [8, -3], [10, -2]])
    wanted = fit.predict(points)
    module = engines.python_module(fit.export("python"))
    np.testing.assert_allclose(module["phi"](*points.T) @ fit.weights, wanted)
    np.testing.assert_allclose(engines.run_c(tmp_path, [(fit.export("c"), points)])[0], wanted)


@pytest.mark.parametrize(
    ("points", "cause"),
    [([0, 1, 2], "needs 2 inputs, not 1"), ([[0, 0], [1, 500], [0, 900]], "the same units")],
)
def test_what_has_no_disc_is_refused(points, cause):
    with pytest.raises(InputError, match=cause):
        basisgui.fit(points, [1, 2, 3], "zernike:1")
