"""Tells when two bases are only different ways of writing the same functions."""

import math
from collections.abc import Sequence

import numpy as np

from basisgui.core.bases.basis import Basis
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import on_axes
from basisgui.core.errors import InputError
from basisgui.core.fitting.fit import Fit
from basisgui.core.fitting.solver import fit_basis


def same_span(first: Basis, second: Basis, domain: Domain) -> bool:
    """Whether each reproduces a random combination of the other's terms."""
    if first.term_count(len(domain)) != second.term_count(len(domain)):
        return False
    try:
        return first == second or (_holds(first, second, domain) and _holds(second, first, domain))
    except InputError:
        return False


def earlier_twins(fits: Sequence[Fit | None]) -> list[int | None]:
    """For each fit, the position of an earlier one that spans the same functions."""

    def twins(a: Fit | None, b: Fit | None) -> bool:
        if a is None or b is None:
            return False
        # Equal spans give equal errors, which spares nearly every pair the real test.
        comparable = not (a.ridge or b.ridge or a.normal_equation)
        if comparable and not math.isclose(a.rmse, b.rmse, rel_tol=1e-4, abs_tol=1e6 * a.rounding):
            return False
        return same_span(a.basis, b.basis, a.domain)

    return [next((j for j in range(i) if twins(fits[j], fit)), None) for i, fit in enumerate(fits)]


def _holds(basis: Basis, other: Basis, domain: Domain) -> bool:
    design, random = other.design(domain), np.random.default_rng(0)
    count = math.ceil(3 * design.count ** (1 / len(domain))) + 20
    axes = tuple(span.low + span.width * np.sort(random.random(count)) for span in domain)
    values = design.on_grid(random.standard_normal(design.count), axes)
    if not np.isfinite(values).all():
        return False
    samples = on_axes(axes, values)
    return fit_basis(basis, domain, samples).rmse <= 1e-9 * float(np.abs(values).max())
