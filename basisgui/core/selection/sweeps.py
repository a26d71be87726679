"""Fits a basis to a dataset: at its own order, or at many orders with a rule choosing one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Grid
from basisgui.core.errors import InputError
from basisgui.core.fitting.constraints import NO_SHAPE
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.problem import Solver
from basisgui.core.fitting.procedure import fit_method, fit_path
from basisgui.core.selection import rules
from basisgui.core.selection.orders import orders_to_try
from basisgui.core.selection.rules import Rule
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit

# Under a shape each order is solved apart, and those with more terms than this take seconds each.
_SHAPED_TERMS = 30


@dataclass(frozen=True, eq=False)
class Sweep:
    by_order: dict[int, Result]

    @property
    def scored_fits(self) -> list[ScoredFit]:
        return [result for result in self.by_order.values() if isinstance(result, ScoredFit)]


def fit_one(dataset: Dataset, method: Method, solver: Solver = "stable") -> Result:
    """The method's fit, or the reason why it has none."""
    try:
        return ScoredFit(fit_method(method, dataset, solver))
    except InputError as error:
        return Failure(str(error))


def useful_orders(
    dataset: Dataset, method: Method, highest: int | None = None, budget: int | None = None
) -> list[int]:
    """The orders worth trying on these samples, up to the `highest` or to `budget` terms."""
    samples = dataset.fitted
    if method.shape != NO_SHAPE:
        budget = min(budget or _SHAPED_TERMS, _SHAPED_TERMS)
    return orders_to_try(
        method.family,
        samples.dimension,
        samples.count,
        on_grid=isinstance(samples, Grid),
        highest=highest,
        budget=budget,
    )


def sweep(
    dataset: Dataset, method: Method, orders: Sequence[int], solver: Solver = "stable"
) -> Sweep:
    """The method's result at each of the orders."""
    try:
        fits = fit_path(method, dataset, orders, solver)
    except InputError as error:
        fits = [error] * len(orders)
    results = (Failure(str(f)) if isinstance(f, InputError) else ScoredFit(f) for f in fits)
    return Sweep(dict(zip(orders, results, strict=True)))


def select(results: Sweep, rule: Rule, penalty: float) -> Result:
    """The result that the rule chooses, with its reason."""
    scored_fits = {scored.fit: scored for scored in results.scored_fits}
    if not scored_fits:
        return next(iter(results.by_order.values()))
    chosen = rules.choose(list(scored_fits), rule, penalty)
    scored = scored_fits[chosen or next(iter(scored_fits))]
    return replace(scored, reason=rules.reason(chosen, list(results.by_order), rule, penalty))
