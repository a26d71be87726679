"""Searches every family and order for the best model, and for a simpler one nearly as good."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from basisgui.core.bases.basis import Basis
from basisgui.core.bases.catalogue import named_bases
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.domain import UNIT
from basisgui.core.fitting.method import Method
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import ScoredFit, best_of
from basisgui.core.selection.spans import same_span
from basisgui.core.selection.sweeps import sweep, useful_orders

# "About as good" is a mean squared error at most this many times the best.
NEARLY = 1.1


@dataclass(frozen=True)
class Candidate:
    method: Method
    terms: int
    mse: float
    selection_score: float
    # Other families that span the same functions.
    also: tuple[str, ...]
    simplest: bool = False


def search(
    dataset: Dataset, budget: int | None = None, own: Sequence[Basis] = ()
) -> Iterator[list[Candidate]]:
    """The ranking so far, after each family. `own` adds bases with options that the user set."""
    plain = tuple(b for b in named_bases().values() if b.works_in(dataset.dimension))
    candidates = dict(_distinct_families(plain, dataset.dimension))
    for basis in own:
        lowest = basis.at_lowest_order()
        if lowest not in plain or basis.lowest_order is None:
            candidates.setdefault(lowest, ())
    leaders: list[ScoredFit] = []
    tried: dict[ScoredFit, tuple[str, ...]] = {}
    for basis, also in steps(candidates.items()):
        orders = useful_orders(dataset, basis, budget=budget)
        scored_fits = steps(sweep(dataset, Method(family=basis), orders).scored_fits)
        scored = [
            o
            for o in scored_fits
            if o.fit.terms <= (budget or math.inf) and o.selection_score is not None
        ]
        if best := best_of([*scored]):
            leaders.append(best)
            tried |= dict.fromkeys(scored, also)
            yield _ranked(leaders, tried)


def _ranked(leaders: list[ScoredFit], tried: dict[ScoredFit, tuple[str, ...]]) -> list[Candidate]:
    def standing(scored: ScoredFit) -> tuple[float, int]:
        """Errors that are only round-off count as equal."""
        return max(scored.selection_score or 0, scored.fit.rounding**2), scored.fit.terms

    bar = NEARLY * min(map(standing, leaders))[0]
    simplest = min((o for o in tried if standing(o)[0] <= bar), key=lambda o: standing(o)[::-1])
    return [
        Candidate(
            o.fit.method, o.fit.terms, o.fit.mse, o.selection_score or 0.0, tried[o], o is simplest
        )
        for o in sorted(dict.fromkeys([*leaders, simplest]), key=standing)
    ]


@cache
def _distinct_families(bases: tuple[Basis, ...], dimension: int) -> dict[Basis, tuple[str, ...]]:
    """One basis for each distinct span, with the titles of those that it stands for."""
    families: dict[Basis, tuple[str, ...]] = {}
    for basis in bases:
        if basis.lowest_order is None:
            continue
        probe, box = basis.but(order=3), (UNIT,) * dimension
        twin = next((b for b in families if same_span(b.but(order=3), probe, box)), None)
        if twin is None:
            families[basis] = ()
        elif all(not basis.title.startswith(t) for t in (twin.title, *families[twin])):
            families[twin] += (basis.title,)
    return families
