"""The one way from an experiment to its results, for the window, the command line and Python."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from basisgui.core.data.dataset import Dataset, split
from basisgui.core.limits import MAX_TERMS
from basisgui.core.progress import steps
from basisgui.core.search.ranking import Ranking
from basisgui.core.search.tolerance import Tolerance
from basisgui.core.selection.scored_fit import Result, ScoredFit
from basisgui.core.selection.sweeps import Sweep, fit_one, select, sweep, useful_orders
from basisgui.core.study.card import FitCard
from basisgui.core.study.fitting import Fitting, Source
from basisgui.core.tables.table_source import TableSource

Value = TypeVar("Value")

# A result is forgotten when this many rounds in a row have had no use for it.
_ROUNDS_KEPT = 6
# Each choice of samples is a copy of them, so of more than this only the latest choice is kept.
_LONG_TABLE = 200_000
# Convergence curves run to at least so many terms, in one input and in more.
_LEAST_TERMS_IN_VIEW = (30, 121)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What became of each card of an experiment in fitting."""

    dataset: Dataset
    cards: Sequence[FitCard]
    results: list[Result]


class Evaluator:
    """Remembers what it computes, so that only what changed is done again.

    A cancelled job may still be running on another thread. That can only add a right result.
    """

    def __init__(self) -> None:
        # Each result, under its function and arguments, with the last round that used it.
        self._cache: dict[Hashable, tuple[int, Any]] = {}
        self._round = 0
        self._source: Hashable = None
        self._left_out: Hashable = None

    def evaluate(self, fitting: Fitting) -> Evaluation:
        """The result of every card."""
        fitting = self.searched(fitting)
        dataset = self.dataset(fitting)
        results = [self._result(fitting, card, dataset) for card in steps(fitting.cards)]
        return Evaluation(dataset=dataset, cards=fitting.cards, results=results)

    def dataset(self, fitting: Fitting) -> Dataset:
        """The samples, split into those that are fitted, held out and excluded."""
        source = _without_exclusions(fitting.source)
        if source != self._source:
            # Samples can be large, and nothing computed from the old ones is of use.
            self._source = source
            self._cache.clear()
        observations = self.remember(type(source).observe, source)
        if not isinstance(fitting.source, TableSource):
            return self.remember(split, observations, fitting.every)
        left_out = fitting.source.excluded, fitting.limits, fitting.hold_last
        if left_out != self._left_out and observations.samples.count > _LONG_TABLE:
            self._cache = {(type(source).observe, source): (self._round, observations)}
        self._left_out = left_out
        return self.remember(split, observations, fitting.every, *left_out)

    def sweep(self, fitting: Fitting, card: FitCard, orders: Sequence[int] = ()) -> Sweep:
        """The card's method at these orders, or else at all that are worth showing."""
        dataset = self.dataset(fitting)
        method = card.method.at_order(card.family.lowest_order or 0)
        orders = orders or self._orders_in_view(fitting, card, dataset)
        return self.remember(sweep, dataset, method, tuple(orders), fitting.solver)

    def search(
        self, fitting: Fitting, budget: int | None = None, tolerance: Tolerance | None = None
    ) -> Ranking:
        """The ranking of the models of at most `budget` terms, with the user's own cards; or of
        those that meet a tolerance with the fewest terms.
        """
        # Loaded only here, since most runs fit the models that they name.
        from basisgui.core.search.best import search
        from basisgui.core.search.smallest import search_within

        if tolerance:
            return self.remember(search_within, self.dataset(fitting), tolerance, budget)
        by_hand = fitting.but(cards=[card for card in fitting.cards if not card.search])
        results = self.evaluate(by_hand).results
        own = tuple(result.fit.method for result in results if isinstance(result, ScoredFit))
        return self.remember(search, self.dataset(fitting), budget, own)

    def searched(self, fitting: Fitting) -> Fitting:
        """The experiment with any cards that wait for the search filled by it."""
        if not fitting.awaits_search:
            return fitting
        ranking = self.search(fitting.but(cards=()))
        for candidate in ranking.cards:
            # The search has fitted these already.
            key = (fit_one, self.dataset(fitting), candidate.method, "stable")
            self._cache[key] = (self._round, ScoredFit(candidate.fit))
        return fitting.with_found(ranking)

    def has_sampled(self, source: Source) -> bool:
        """Whether the source's samples are at hand."""
        return _without_exclusions(source) == self._source

    def remember(self, compute: Callable[..., Value], *arguments: Hashable) -> Value:
        """`compute(*arguments)`; the very same object as before, if that is still remembered."""
        key = (compute, *arguments)
        entry = self._cache.get(key)
        value = compute(*arguments) if entry is None else entry[1]
        self._cache[key] = (self._round, value)
        return value

    def next_round(self) -> None:
        """Mark the start of another edit, and forget what has long been unused."""
        self._round += 1
        oldest = self._round - _ROUNDS_KEPT
        entries = self._cache.copy().items()
        self._cache = {key: entry for key, entry in entries if entry[0] >= oldest}

    def _result(self, fitting: Fitting, card: FitCard, dataset: Dataset) -> Result:
        if card.has_automatic_order:
            return self.remember(select, self.sweep(fitting, card), card.rule, card.penalty)
        return self.remember(fit_one, dataset, card.method, fitting.solver)

    def _orders_in_view(self, fitting: Fitting, card: FitCard, dataset: Dataset) -> list[int]:
        method = card.method.but(family=card.family.at_lowest_order())
        if card.has_automatic_order:
            return self.remember(useful_orders, dataset, method, fitting.highest_order)
        budget = _terms_in_view(fitting)
        orders = self.remember(useful_orders, dataset, method, fitting.highest_order, budget)
        if card.family.term_count(dataset.dimension) > MAX_TERMS:
            return orders
        return sorted({*orders, card.family.order})


def evaluate(fitting: Fitting) -> Evaluation:
    """The result of every card, computed afresh."""
    return Evaluator().evaluate(fitting)


def _without_exclusions(source: Source) -> Source:
    return source.but(excluded=()) if isinstance(source, TableSource) else source


def _terms_in_view(fitting: Fitting) -> int:
    """How far curves run: well past the largest card, and in doublings, so that it seldom moves."""
    largest = max(card.family.term_count(fitting.dimension) for card in fitting.cards)
    budget = _LEAST_TERMS_IN_VIEW[fitting.dimension > 1]
    while budget < min(1.25 * largest, MAX_TERMS):
        budget *= 2
    return min(budget, MAX_TERMS)
