"""Tells when two bases are only different ways of writing the same functions."""

import math
from collections.abc import Sequence

import numpy as np

from basisgui.core.bases.basis import Basis
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import Samples, Scatter, on_axes
from basisgui.core.errors import InputError
from basisgui.core.fitting.inference.linear import NormalEquationInference
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.procedure import fit_method
from basisgui.core.fitting.results.fit import Fit

# Two fits of one span have errors that agree to this share, or to so many times their rounding.
_ERROR_TOLERANCE = 1e-4
_ROUNDINGS = 1e6
# A function is reproduced when the error is below this share of its size.
_REPRODUCED = 1e-9


def same_span(first: Basis, second: Basis, domain: Domain) -> bool:
    """Return whether each basis reproduces a random combination of the other's terms."""
    if first == second:
        return True
    if first.term_count(len(domain)) != second.term_count(len(domain)):
        return False
    try:
        return _contains(first, second, domain) and _contains(second, first, domain)
    except InputError:
        return False


def earlier_twins(fits: Sequence[Fit | None]) -> list[int | None]:
    """Return, for each fit, the position of an earlier one that spans the same functions."""
    positions = []
    for i, fit in enumerate(fits):
        twins = (j for j in range(i) if _are_twins(fits[j], fit))
        positions.append(next(twins, None))
    return positions


def _are_twins(a: Fit | None, b: Fit | None) -> bool:
    if a is None or b is None or a.scales != b.scales:
        return False
    first = a.method.family
    second = b.method.family
    if not (isinstance(first, Basis) and isinstance(second, Basis)):
        return False
    # The methods may differ only in their basis.
    if a.method.but(family=second) != b.method:
        return False

    # Equal spans give equal errors, which spares nearly every pair the real test.
    is_plain = not (a.ridge or b.ridge or isinstance(a.inference, NormalEquationInference))
    rounding = _ROUNDINGS * a.rounding
    if is_plain and not math.isclose(a.rmse, b.rmse, rel_tol=_ERROR_TOLERANCE, abs_tol=rounding):
        return False
    return same_span(first, second, a.scales.domain(a.domain))


def _contains(basis: Basis, other: Basis, domain: Domain) -> bool:
    """Return whether `basis` reproduces a random combination of the terms of `other`."""
    design = other.design(domain)
    random = np.random.default_rng(0)
    weights = random.standard_normal(design.count)
    samples: Samples
    if len(domain) <= 2:
        # A grid is the quickest to fit, but in more inputs it would be vast.
        count = math.ceil(3 * design.count ** (1 / len(domain))) + 20
        axes = tuple(np.sort(random.uniform(*span, count)) for span in domain)
        samples = on_axes(axes, design.on_grid(weights, axes))
    else:
        points = tuple(random.uniform(*span, 2 * design.count + 100) for span in domain)
        samples = Scatter(coordinates=points, values=design.at_points(weights, points))
    if not np.isfinite(samples.values).all():
        return False
    fit = fit_method(Method(family=basis), Dataset.of(samples, domain))
    return fit.rmse <= _REPRODUCED * float(np.abs(samples.values).max())
