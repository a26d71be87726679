"""Computes what a study asks for, and remembers it so that only what changed is done again."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from basisgui.core.data.dataset import Dataset, split
from basisgui.core.limits import MAX_TERMS
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import Result
from basisgui.core.selection.sweeps import Sweep, fit_one, select, sweep, useful_orders
from basisgui.core.study.card import Card
from basisgui.core.study.study import Source, Study
from basisgui.core.tables.table_source import TableSource

Value = TypeVar("Value")

# A result is forgotten when this many rounds in a row have had no use for it.
_ROUNDS_KEPT = 6


class Evaluator:
    """For use by one thread at a time."""

    def __init__(self) -> None:
        self._memory: dict[Hashable, tuple[int, Any]] = {}
        self._round = 0
        self._source: Hashable = None

    def next_round(self) -> None:
        self._round += 1
        oldest = self._round - _ROUNDS_KEPT
        self._memory = {key: entry for key, entry in self._memory.items() if entry[0] >= oldest}

    def remember(self, compute: Callable[..., Value], *arguments: Hashable) -> Value:
        """`compute(*arguments)`; the very same object as before, if that is still remembered."""
        key = (compute, *arguments)
        value = self._memory[key][1] if key in self._memory else compute(*arguments)
        self._memory[key] = (self._round, value)
        return value

    def has_sampled(self, source: Source) -> bool:
        return _unexcluded(source) == self._source

    def dataset(self, study: Study, every: int | None = None) -> Dataset:
        source = _unexcluded(study.source)
        excluded = study.source.excluded if isinstance(study.source, TableSource) else ()
        if source != self._source:
            # Samples can be large, and nothing computed from the old ones is of use.
            self._source = source
            self._memory.clear()
        observations = self.remember(type(source).observe, source)
        return self.remember(split, observations, every or study.every, excluded)

    def sweep(self, study: Study, card: Card, every: int | None = None) -> Sweep:
        dataset = self.dataset(study, every)
        basis = card.basis.at_lowest_order()
        budget = None if card.automatic else _terms_in_view(study)
        orders = tuple(self.remember(useful_orders, dataset, basis, study.highest_order, budget))
        if not card.automatic and card.basis.order not in orders:
            fits = card.basis.term_count(dataset.dimension) <= MAX_TERMS
            orders = tuple(sorted({*orders, card.basis.order})) if fits else orders
        return self.remember(sweep, dataset, basis, orders, card.ridge, study.solver)

    def result(self, study: Study, card: Card, every: int | None = None) -> Result:
        if card.rule is not None and card.automatic:
            return self.remember(select, self.sweep(study, card, every), card.rule, card.penalty)
        dataset = self.dataset(study, every)
        return self.remember(fit_one, dataset, card.basis, card.ridge, study.solver)

    def results(self, study: Study, every: int | None = None) -> list[Result]:
        return [self.result(study, card, every) for card in steps(study.cards)]


def _unexcluded(source: Source) -> Source:
    return source.but(excluded=()) if isinstance(source, TableSource) else source


def _terms_in_view(study: Study) -> int:
    """How far curves run: well past the largest card, and in doublings, so that it seldom moves."""
    dimension = study.source.dimension
    largest = max(card.basis.term_count(dimension) for card in study.cards)
    budget = 30 if dimension == 1 else 121
    while budget < min(1.25 * largest, MAX_TERMS):
        budget *= 2
    return min(budget, MAX_TERMS)
