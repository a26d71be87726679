"""A card's fits along one setting: its order, its ridge, or the number of samples."""

from dataclasses import dataclass

from basisgui.core.data.dataset import Dataset
from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.problem import Solver
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.limits import MAX_TERMS
from basisgui.core.progress import steps
from basisgui.core.selection.orders import largest_within
from basisgui.core.selection.scored_fit import Result, ScoredFit
from basisgui.core.selection.sweeps import Sweep, fit_one
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import Evaluator, evaluate
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Against

# Two strengths of ridge in each decade.
RIDGES = tuple(float(f"{10 ** (step / 2):.2g}") for step in range(-28, 9))
# A ridge changes a fit once it takes this many effective degrees of freedom away.
_NOTICEABLE_DOF = 0.1
# Where not every whole number is tried, each is this many times the last.
_GROWTH = 1.15
# A formula is sampled at up to so many points per axis, in one input and in two.
_MOST_POINTS = {1: 1000, 2: 100}
# Orders past the number of samples reach so many times the terms of the largest card.
_REACH = 4


@dataclass(frozen=True, eq=False)
class Trace:
    """The fits of one card, each under the stop that `at_stop` takes to make it the card's own."""

    by_stop: dict[int, ScoredFit]


def trace(
    evaluator: Evaluator, fitting: Fitting, card: FitCard, result: Result, against: Against
) -> Trace:
    """Return the card's fits. Cards that differ only in what is varied get the same object."""
    dataset = evaluator.dataset(fitting)
    if against == "ridge":
        method = card.method.but(ridge=0.0)
        if card.has_automatic_order and isinstance(result, ScoredFit):
            method = method.at_order(result.fit.method.family.order)
        return evaluator.remember(_over_ridges, dataset, method, fitting.solver)
    if against == "samples":
        alone = fitting.but(cards=(card.but(colour=0),), note="")
        if not isinstance(alone.source, FormulaSource):
            alone = alone.but(every=1)
        return evaluator.remember(_over_samples, alone, dataset)

    lowest = card.family.at_lowest_order()
    near = evaluator.sweep(fitting, card if card.has_automatic_order else card.with_family(lowest))
    alike = [other.family for other in fitting.cards if other.family.at_lowest_order() == lowest]
    own = [each.order for each in alike if each.term_count(dataset.dimension) <= MAX_TERMS]
    further = sorted({*own, *_far_orders(fitting, card, dataset)} - near.by_order.keys())
    if not further:
        return evaluator.remember(_over_orders, near)
    return evaluator.remember(_over_orders, near, evaluator.sweep(fitting, card, further))


def terms_in_effect(fit: Fit) -> int:
    """Return the number of terms; or, for a fit that chose its own smoothness, their worth."""
    if fit.estimate.complexity is not None and fit.effective_dof < fit.rank - 0.5:
        return round(fit.effective_dof)
    return fit.terms


def place(scored_fit: ScoredFit, against: Against) -> float:
    """Return where a fit stands on that axis."""
    fit = scored_fit.fit
    match against:
        case "order":
            return fit.method.family.order
        case "terms":
            return terms_in_effect(fit)
        case "ridge":
            return fit.ridge
        case "samples":
            return fit.samples.count


def at_stop(fitting: Fitting, position: int, against: Against, stop: int) -> Fitting:
    """Return the experiment in which the card at that position has the fit at a trace's stop."""
    card = fitting.cards[position]
    if against == "ridge":
        return fitting.with_card(position, card.setting(("method", "ridge"), RIDGES[stop]))
    if against != "samples":
        return fitting.with_card(position, card.at_order(stop))
    if isinstance(fitting.source, FormulaSource):
        return fitting.setting(("source", "points"), stop)
    return fitting.but(every=stop)


def _over_orders(*sweeps: Sweep) -> Trace:
    scored_fits = (scored_fit for each in sweeps for scored_fit in each.scored_fits)
    by_order = {scored_fit.fit.method.family.order: scored_fit for scored_fit in scored_fits}
    return Trace(dict(sorted(by_order.items())))


def _far_orders(fitting: Fitting, card: FitCard, dataset: Dataset) -> list[int]:
    """Return orders with about as many terms as samples, and more, if the user has gone so far."""
    family, dimension, count = card.family, dataset.dimension, dataset.fitted.count
    largest = max(each.family.term_count(dimension) for each in fitting.cards)
    if family.lowest_order is None or (fitting.highest_order is None and largest <= count):
        return []

    # The reach grows in doublings, so that the axis seldom moves.
    budget = _REACH * count
    while budget < largest:
        budget *= 2
    if fitting.highest_order is not None:
        budget = MAX_TERMS
    top = largest_within(family, dimension, min(budget, MAX_TERMS)).order
    top = min(top, fitting.highest_order or top)
    first = largest_within(family, dimension, min(count, MAX_TERMS)).order
    return _spaced(first, top) if first < top else []


def _over_ridges(dataset: Dataset, method: Method, solver: Solver) -> Trace:
    results = (fit_one(dataset, method.but(ridge=ridge), solver) for ridge in steps(RIDGES))
    by_stop = {stop: r for stop, r in enumerate(results) if isinstance(r, ScoredFit)}

    # Leave out the weakest ridges, up to two decades before the first that changes the fit.
    dofs = {stop: scored_fit.fit.effective_dof for stop, scored_fit in by_stop.items()}
    most = max(dofs.values(), default=0)
    first = next((stop for stop, dof in dofs.items() if dof < most - _NOTICEABLE_DOF), 0)
    return Trace({stop: each for stop, each in by_stop.items() if stop >= first - 4})


def _over_samples(fitting: Fitting, dataset: Dataset) -> Trace:
    """A formula is sampled at ever more points; of a table, every k-th sample is kept."""
    source = fitting.source
    if isinstance(source, FormulaSource):
        stops = _spaced(2, max(source.points, _MOST_POINTS[source.dimension]))
    else:
        longest_axis = max(dataset.observations.samples.values.shape)
        stops = _spaced(1, max(longest_axis // 2, 1))[::-1]

    by_stop: dict[int, ScoredFit] = {}
    for stop in steps(stops):
        try:
            (result,) = evaluate(at_stop(fitting, 0, "samples", stop)).results
        except InputError:
            continue
        if isinstance(result, ScoredFit):
            by_stop[stop] = result
    return Trace(by_stop)


def _spaced(first: int, last: int) -> list[int]:
    """Return whole numbers from first to last, in a roughly constant ratio."""
    numbers = [first]
    while numbers[-1] < last:
        numbers.append(min(max(round(numbers[-1] * _GROWTH), numbers[-1] + 1), last))
    return numbers
