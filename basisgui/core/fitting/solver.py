"""Fits a basis to samples, at one order or at many."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from basisgui.core.bases.basis import Basis, ProductBasis
from basisgui.core.bases.design import Design
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import Samples
from basisgui.core.errors import InputError
from basisgui.core.fitting.fit import Fit
from basisgui.core.linalg.factorization import solve, solve_leading, solve_ridge
from basisgui.core.linalg.grid import reduce_grid, separates
from basisgui.core.linalg.normal import solve_normal
from basisgui.core.linalg.reduced import Reduced
from basisgui.core.linalg.rows import reduce_rows
from basisgui.core.progress import steps
from basisgui.core.threads import threads_for

Solver = Literal["stable", "normal"]
MAX_RIDGE = 1e100
# A strength, or "auto" for the one with the least leave-one-out error.
Ridge = Annotated[float, Field(ge=0, le=MAX_RIDGE)] | Literal["auto"]

_RIDGES_TO_TRY = np.logspace(-10, 6, 65)


def fit_basis(
    basis: Basis, domain: Domain, samples: Samples, ridge: Ridge = 0.0, solver: Solver = "stable"
) -> Fit:
    design = basis.design(domain)
    with threads_for(design.count, len(samples.values)):
        fit = _solved(basis, domain, _reduce(design, samples), ridge)
    return _by_normal_equation(fit) if solver == "normal" else fit


def fit_orders(
    basis: Basis,
    orders: Sequence[int],
    domain: Domain,
    samples: Samples,
    ridge: Ridge = 0.0,
    solver: Solver = "stable",
) -> list[Fit | InputError]:
    """A fit for each order, or the reason why the normal equation has none."""
    if min(orders) < (basis.lowest_order or 0) or (basis.lowest_order is None and max(orders) > 0):
        lowest = "no order" if basis.lowest_order is None else f"orders from {basis.lowest_order}"
        raise InputError(f"{basis.name} has {lowest}.")
    bases = [basis.but(order=order) for order in sorted(set(orders))]
    bases[-1].check_size(len(domain))
    if basis.nested:
        with threads_for(bases[-1].term_count(len(domain)), len(samples.values)):
            fits = _nested(bases, domain, samples, ridge)
    else:
        fits = [fit_basis(each, domain, samples, ridge) for each in steps(bases)]
    results: dict[int, Fit | InputError] = {fit.basis.order: fit for fit in fits}
    for fit in steps(fits if solver == "normal" else []):
        try:
            results[fit.basis.order] = _by_normal_equation(fit)
        except InputError as error:
            results[fit.basis.order] = error
    return [results[order] for order in orders]


def _reduce(design: Design, samples: Samples) -> Reduced:
    if separates(design, samples):
        return reduce_grid(design, samples)
    return reduce_rows(design, samples)


def _solved(basis: Basis, domain: Domain, reduced: Reduced, ridge: Ridge) -> Fit:
    if not ridge:
        return Fit(basis, domain, reduced.design, solve(reduced), 0, slice(None))
    sigma = reduced.samples.sigma
    # Weighted squares are in units of 1/σ², and so must be the strengths that are tried.
    unit = 1.0 if sigma is None else float(np.median(sigma)) ** -2
    strengths = unit * _RIDGES_TO_TRY if ridge == "auto" else np.array([ridge])
    path = solve_ridge(reduced, strengths, basis.into_design(domain))
    best = 0
    if ridge == "auto":
        best = int(np.argmin([score.cost if score else np.inf for score in path.loo]))
    return Fit(basis, domain, reduced.design, path, best, slice(None), float(strengths[best]))


def _nested(bases: list[Basis], domain: Domain, samples: Samples, ridge: Ridge) -> list[Fit]:
    """All orders from one reduction: with the terms sorted by order, each is a leading block."""
    assert isinstance(bases[-1], ProductBasis)
    top = bases[-1].design(domain)
    levels = top.terms.levels
    assert levels is not None
    by_level = np.argsort(levels, kind="stable")
    places = np.argsort(by_level)
    reduced = _reduce(top, samples).restricted(
        replace(top, terms=top.terms.reordered(by_level)), by_level
    )
    counts = [basis.term_count(len(domain)) for basis in bases]
    shared = solve_leading(reduced, [] if ridge else counts)
    fits = []
    for answer, basis in enumerate(steps(bases)):
        design, positions = basis.design(domain), places[levels <= basis.order]
        if answer < len(shared.ranks):
            fits.append(Fit(basis, domain, design, shared, answer, positions))
        else:
            fits.append(_solved(basis, domain, reduced.restricted(design, positions), ridge))
    return fits


def _by_normal_equation(stable: Fit) -> Fit:
    """The same fit with the textbook's weights; leverages and rank are the stable solver's."""
    normal_equation = solve_normal(stable.basis, stable.domain, stable.samples, stable.ridge)
    weights = np.zeros_like(stable.factorization.weights[:1])
    weights[0, stable.positions] = normal_equation.design_weights
    fit = replace(stable, factorization=stable.factorization.only(stable.answer, weights), answer=0)
    fit.normal_equation = normal_equation
    with np.errstate(all="ignore"):
        gap, size = np.abs(fit.weights - stable.weights).max(), np.abs(stable.weights).max()
    fit.distance = float(gap / size) if size else float(gap)
    return fit
