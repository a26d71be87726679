"""Searches every family and order for the best model, and for a simpler one nearly as good."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from basisgui.core.bases.basis import Basis
from basisgui.core.bases.catalogue import named_bases
from basisgui.core.domain import UNIT
from basisgui.core.progress import steps
from basisgui.core.sampling.dataset import Dataset
from basisgui.core.selection.outcome import Outcome, best_of
from basisgui.core.selection.spans import same_span
from basisgui.core.selection.sweeps import sweep, useful_orders

# "About as good" is a mean squared error at most this many times the best.
NEARLY = 1.1


@dataclass(frozen=True)
class Finding:
    basis: Basis
    terms: int
    mse: float
    merit: float
    # Other families that span the same functions.
    also: tuple[str, ...]
    simplest: bool = False


def search(
    dataset: Dataset, budget: int | None = None, own: Sequence[Basis] = ()
) -> Iterator[list[Finding]]:
    """The ranking so far, after each family. `own` adds bases with options that the user set."""
    candidates = dict(_distinct_families(dataset.dimension))
    plain = named_bases().values()
    for basis in own:
        lowest = basis.but(order=basis.lowest_order or 0)
        if lowest not in plain or basis.lowest_order is None:
            candidates.setdefault(lowest, ())
    leaders: list[Finding] = []
    everything: list[Finding] = []
    for basis, also in steps(candidates.items()):
        orders = useful_orders(dataset, basis, budget=budget)
        outcomes = sweep(dataset, basis, orders, 0.0, "stable").outcomes
        outcomes = [o for o in outcomes if o.fit.terms <= (budget or math.inf)]
        found = {o: _finding(o, also) for o in steps(outcomes) if o.merit is not None}
        if best := best_of(list(found)):
            leaders.append(found[best])
            everything += found.values()
            yield _ranked(leaders, everything, floor=best.fit.rounding**2)


def _finding(outcome: Outcome, also: tuple[str, ...]) -> Finding:
    assert outcome.merit is not None
    return Finding(outcome.fit.basis, outcome.fit.terms, outcome.fit.mse, outcome.merit, also)


def _ranked(leaders: list[Finding], everything: list[Finding], floor: float) -> list[Finding]:
    """Errors below `floor` are round-off, and count as equal."""

    def standing(finding: Finding) -> tuple[float, int]:
        return max(finding.merit, floor), finding.terms

    bar = NEARLY * min(map(standing, leaders))[0]
    simplest = min((f for f in everything if f.merit <= bar), key=lambda f: (f.terms, f.merit))
    others = [finding for finding in leaders if finding is not simplest]
    return sorted([*others, replace(simplest, simplest=True)], key=standing)


@cache
def _distinct_families(dimension: int) -> dict[Basis, tuple[str, ...]]:
    """One basis for each distinct span, with the titles of those that it stands for."""
    families: dict[Basis, tuple[str, ...]] = {}
    for basis in named_bases().values():
        if basis.lowest_order is None:
            continue
        probe, box = basis.but(order=3), (UNIT,) * dimension
        twin = next((b for b in families if same_span(b.but(order=3), probe, box)), None)
        if twin is None:
            families[basis] = ()
        elif all(not basis.title.startswith(t) for t in (twin.title, *families[twin])):
            families[twin] += (basis.title,)
    return families
