"""Fits a basis to a dataset: at its own order, or at many orders with a rule choosing one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from basisgui.core.bases.basis import Basis
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Grid
from basisgui.core.errors import InputError
from basisgui.core.fitting.solver import Ridge, Solver, fit_basis, fit_orders
from basisgui.core.selection import rules
from basisgui.core.selection.orders import orders_to_try
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit
from basisgui.core.study.card import Rule


@dataclass(frozen=True, eq=False)
class Sweep:
    by_order: dict[int, Result]

    @property
    def scored_fits(self) -> list[ScoredFit]:
        return [result for result in self.by_order.values() if isinstance(result, ScoredFit)]


def fit_one(dataset: Dataset, basis: Basis, ridge: Ridge, solver: Solver) -> Result:
    try:
        fit = fit_basis(basis, dataset.domain, dataset.fitted, ridge, solver)
    except InputError as error:
        return Failure(str(error))
    return ScoredFit(fit, dataset)


def useful_orders(
    dataset: Dataset, basis: Basis, highest: int | None = None, budget: int | None = None
) -> list[int]:
    samples = dataset.fitted
    on_grid = isinstance(samples, Grid)
    return orders_to_try(
        basis, samples.dimension, samples.count, on_grid=on_grid, highest=highest, budget=budget
    )


def sweep(
    dataset: Dataset, basis: Basis, orders: Sequence[int], ridge: Ridge, solver: Solver
) -> Sweep:
    try:
        fits = fit_orders(basis, orders, dataset.domain, dataset.fitted, ridge, solver)
    except InputError as error:
        fits = [error] * len(orders)
    results = (
        Failure(str(f)) if isinstance(f, InputError) else ScoredFit(f, dataset) for f in fits
    )
    return Sweep(dict(zip(orders, results, strict=True)))


def select(results: Sweep, rule: Rule, penalty: float) -> Result:
    """The outcome that the rule chooses, with its reason."""
    scored_fits = {scored.fit: scored for scored in results.scored_fits}
    if not scored_fits:
        return next(iter(results.by_order.values()))
    chosen = rules.choose(list(scored_fits), rule, penalty)
    scored = scored_fits[chosen or next(iter(scored_fits))]
    return replace(scored, reason=rules.reason(chosen, list(results.by_order), rule, penalty))
