import numpy as np
import pytest

import basisgui
from basisgui import InputError
from basisgui.core.fitting.parity import noticed_parity
from tests import engines, oracles
from tests.formulas import formula_dataset

MIRRORED_SPECS = [spec for spec in oracles.SPECS if "tilings" not in spec]


@pytest.mark.parametrize("spec", MIRRORED_SPECS)
@pytest.mark.parametrize(("parity", "sign"), [("odd", -1), ("even", 1)])
def test_it_is_the_fit_to_the_samples_and_their_mirror_images(spec, parity, sign):
    random = np.random.default_rng(0)
    points = random.uniform(-1, 2, (400, 2))
    values = np.exp(points[:, 0]) * np.cos(points[:, 1]) + points[:, 1]
    fit = basisgui.fit(points, values, f"{spec},parity={parity}")
    doubled = basisgui.fit(np.r_[points, -points], np.r_[values, sign * values], spec)
    np.testing.assert_allclose(fit.predict(points), doubled.predict(points), atol=1e-7)
    np.testing.assert_allclose(fit.predict(-points), sign * fit.predict(points), atol=1e-7)
    assert fit.terms == len(set(fit.labels)) < doubled.terms
    assert fit.spec == f"{spec},parity={parity}"
    exported = engines.python_module(fit.export("python"))["f"]
    np.testing.assert_allclose(exported(*points.T), fit.predict(points), atol=1e-7)


def test_an_odd_polynomial_has_the_weights_and_errors_of_its_powers():
    x = np.linspace(1, 3, 20)
    fit = basisgui.fit(x, np.sin(x), "poly:6,parity=odd")
    typed = basisgui.fit(x, np.sin(x), "terms:x; x^3; x^5")
    assert fit.labels == ["x", "x³", "x⁵"]
    np.testing.assert_allclose(fit.weights, typed.weights)
    np.testing.assert_allclose(fit.standard_errors, typed.standard_errors)


@pytest.mark.parametrize(
    ("parity", "labels"),
    [
        ("even", ["1", "x²", "xy", "y²"]),
        ("even/even", ["1", "x²", "y²"]),
        ("odd/none", ["x", "xy"]),
    ],
)
def test_each_input_may_have_its_own_parity(parity, labels):
    points = np.random.default_rng(0).random((30, 2))
    assert basisgui.fit(points, points[:, 0], f"poly:2,parity={parity}").labels == labels


@pytest.mark.parametrize(
    ("formula", "parity"),
    [
        ("sin(x)", ("odd",)),
        ("sin(x)/x", ("even",)),
        ("sin(x) + 1e-9", None),
        ("sqrt(x)", None),
        ("0x", None),
        ("sin(x)cos(y)", ("odd", "even")),
        ("x^2 exp(y)", ("even", "none")),
        ("sin(x + y)", ("odd",)),
    ],
)
def test_a_formulas_parity_is_noticed(formula, parity):
    assert noticed_parity(formula_dataset(formula)) == parity


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("poly:0,parity=odd", "no term of that symmetry"),
        ("poly:3,parity=both", "no parity 'both'"),
        ("poly:3,parity=odd/even", "2 parities for 1 input"),
        ("poly:3,parity=even,input=log", "log scale has no negative side"),
        ("terms:1; exp(x),parity=even", r"mirror image of its term exp\(x\)"),
    ],
)
def test_what_cannot_work_is_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        basisgui.fit([1, 2, 3], [1, 2, 3], spec)
