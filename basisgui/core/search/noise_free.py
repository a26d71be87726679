"""Ranks the models of a formula without noise, whose true error can be measured."""

from collections.abc import Sequence
from functools import cache

from basisgui.core.bases.basis import Basis
from basisgui.core.bases.catalogue import named_bases
from basisgui.core.bases.poly import Poly
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.domain import UNIT
from basisgui.core.errors import InputError
from basisgui.core.fitting.equivalence import same_span
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.rational.family import Rational
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.fitting.smooth.family import Smooth
from basisgui.core.progress import steps
from basisgui.core.search.pool import PLAIN, Pool
from basisgui.core.search.ranking import Ranking
from basisgui.core.selection.comparison import ABOUT_AS_GOOD, nearest_truth
from basisgui.core.selection.reasons import NEAREST
from basisgui.core.selection.sweeps import sweep, useful_orders

# In more inputs than this, only polynomials have few enough terms to be swept over their orders.
_SWEPT_INPUTS = 2


def rank_by_truth(dataset: Dataset, budget: int | None, own: Sequence[Method]) -> Ranking:
    """The best order of each family within the budget, by its error against the formula."""
    pool = Pool(dataset, budget)
    for method in steps(own):
        pool.enter(method)
    fits = swept(dataset, budget, own)
    # A smooth fit is dear, and cannot beat one that is exact.
    if not any(fit.true_mse is not None and fit.true_mse <= fit.rounding**2 for fit in steps(fits)):
        pool.enter(Method(family=Smooth()))
    fits += [assessment.fit for assessment in pool.assessments]
    errors = {fit: error for fit in steps(fits) if (error := fit.true_mse) is not None}
    if not errors:
        raise InputError("No model can be fitted to these samples.")

    def nearest(among: list[Fit]) -> Fit:
        return nearest_truth(among) or among[0]

    def floored(fit: Fit) -> float:
        return max(errors[fit], fit.rounding**2)

    kinds: dict[Method, list[Fit]] = {}
    for fit in errors:
        kinds.setdefault(fit.method.but(family=fit.method.family.at_lowest_order()), []).append(fit)
    star = nearest(list(errors))
    close = [fit for fit in errors if floored(fit) <= ABOUT_AS_GOOD**2 * floored(star)]
    simplest = min([star, *close], key=lambda fit: fit.terms)
    others = dict.fromkeys([*map(nearest, kinds.values()), simplest])
    ranked = sorted(others, key=lambda fit: (floored(fit), fit.terms))
    return Ranking.of(
        dict.fromkeys([star, *ranked], "") | {star: NEAREST},
        simplest=simplest,
        polynomial=nearest(kinds[PLAIN]) if PLAIN in kinds else None,
    )


def swept(dataset: Dataset, budget: int | None, own: Sequence[Method]) -> list[Fit]:
    """Every basis of the catalogue, and the user's own, at every order within the budget."""
    bases = _distinct_bases(tuple(named_bases().values()), dataset.dimension)
    methods = [Method(family=basis) for basis in bases]
    if dataset.dimension == 1:
        methods.append(Method(family=Rational(order=0)))
    for method in own:
        if method.family.lowest_order is not None:
            methods.append(method.but(family=method.family.at_lowest_order()))
    fits = []
    for method in steps(dict.fromkeys(methods)):
        orders = useful_orders(dataset, method, budget=budget)
        fits += [scored.fit for scored in sweep(dataset, method, orders).scored_fits]
    return [fit for fit in fits if budget is None or fit.terms <= budget]


@cache
def _distinct_bases(catalogue: tuple[Basis, ...], dimension: int) -> list[Basis]:
    """One basis of the catalogue for each distinct span."""
    if dimension > _SWEPT_INPUTS:
        return [Poly(order=0)]
    bases: list[Basis] = []
    for basis in catalogue:
        if basis.lowest_order is None or not basis.works_in(dimension):
            continue
        probe, box = basis.but(order=3), (UNIT,) * dimension
        if not any(same_span(other.but(order=3), probe, box) for other in bases):
            bases.append(basis)
    return bases
