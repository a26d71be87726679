"""Which orders of a basis are worth trying, and which fits a budget of terms."""

import math

from basisgui.core.bases.family import AnyFamily, Family
from basisgui.core.limits import MAX_TERMS

_UNASKED_TERMS = 300
# Samples times terms squared: a few seconds of solving.
_UNASKED_WORK = 1e10


def largest_within(family: AnyFamily, dimension: int, budget: int) -> AnyFamily:
    """The basis at its highest order with at most `budget` terms, or else at its lowest."""
    if family.lowest_order is None:
        return family
    low, high = family.lowest_order, family.highest_order(dimension)
    while low < high:
        middle = (low + high + 1) // 2
        if family.but(order=middle).term_count(dimension) <= budget:
            low = middle
        else:
            high = middle - 1
    return family.but(order=low)


def orders_to_try(
    family: Family,
    dimension: int,
    samples: int,
    *,
    on_grid: bool = False,
    highest: int | None = None,
    budget: int | None = None,
) -> list[int]:
    """Up to the order `highest` or to `budget` terms; unasked, as far as is useful and quick."""
    if family.lowest_order is None:
        return [family.order]
    if highest is not None:
        top = min(highest, largest_within(family, dimension, min(2 * samples, MAX_TERMS)).order)
    elif budget is not None:
        top = largest_within(family, dimension, min(budget, samples)).order
    else:
        affordable = _UNASKED_TERMS if on_grid else math.isqrt(int(_UNASKED_WORK / samples))
        top = largest_within(family, dimension, min(samples, affordable, _UNASKED_TERMS)).order
        top = min(top, family.highest_useful_order)
    # Each order of a basis that is not nested costs a whole fit, so the high ones are thinned.
    every_up_to, growth = (12, 1.2) if on_grid or samples <= 100_000 else (4, 1.5)
    orders = [family.lowest_order]
    while (last := orders[-1]) < top:
        thinned = not family.nested and last >= every_up_to
        orders.append(min(top, round(last * growth)) if thinned else last + 1)
    return orders
