"""Fits a basis to a dataset: at its own order, or at many orders with a rule choosing one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from basisgui.core.bases.basis import Basis
from basisgui.core.card import Rule
from basisgui.core.errors import InputError
from basisgui.core.sampling.dataset import Dataset
from basisgui.core.sampling.samples import Grid
from basisgui.core.selection import rules
from basisgui.core.selection.orders import orders_to_try
from basisgui.core.selection.outcome import Failure, Outcome, Result
from basisgui.core.solving.solver import Ridge, Solver, fit_basis, fit_orders


@dataclass(frozen=True, eq=False)
class Sweep:
    by_order: dict[int, Result]

    @property
    def outcomes(self) -> list[Outcome]:
        return [result for result in self.by_order.values() if isinstance(result, Outcome)]


def fit_one(dataset: Dataset, basis: Basis, ridge: Ridge, solver: Solver) -> Result:
    try:
        fit = fit_basis(basis, dataset.domain, dataset.fitted, ridge, solver)
    except InputError as error:
        return Failure(str(error))
    return Outcome(fit, dataset)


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
    results = (Failure(str(f)) if isinstance(f, InputError) else Outcome(f, dataset) for f in fits)
    return Sweep(dict(zip(orders, results, strict=True)))


def select(results: Sweep, rule: Rule, penalty: float) -> Result:
    """The outcome that the rule chooses, with its reason."""
    outcomes = {outcome.fit: outcome for outcome in results.outcomes}
    if not outcomes:
        return next(iter(results.by_order.values()))
    chosen = rules.choose(list(outcomes), rule, penalty)
    outcome = outcomes[chosen or next(iter(outcomes))]
    return replace(outcome, reason=rules.reason(chosen, list(results.by_order), rule, penalty))
