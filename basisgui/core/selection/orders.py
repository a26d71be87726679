"""Which orders of a basis are worth trying, and which fits a budget of terms."""

import math

from basisgui.core.bases.family import AnyFamily, Family
from basisgui.core.limits import MAX_TERMS

# Unless the user asks for more, orders stop at so many terms.
_DEFAULT_TERMS = 300
# They also stop where samples times terms squared reaches this: a few seconds of solving.
_DEFAULT_WORK = 1e10
# Above this many scattered samples, fewer orders are tried.
_MANY_SAMPLES = 100_000


def largest_within(family: AnyFamily, dimension: int, budget: int) -> AnyFamily:
    """Return the family at its highest order with at most `budget` terms, or else at its lowest."""
    if family.lowest_order is None:
        return family

    # The number of terms rises with the order, so bisect.
    low = family.lowest_order
    high = family.highest_order(dimension)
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
    """Return rising orders, up to the order `highest` or else up to `budget` terms.

    With neither, they go as far as is useful and quick.
    """
    if family.lowest_order is None:
        return [family.order]
    if highest is not None:
        top = min(highest, largest_within(family, dimension, min(2 * samples, MAX_TERMS)).order)
    elif budget is not None:
        top = largest_within(family, dimension, min(budget, samples)).order
    else:
        affordable = _DEFAULT_TERMS if on_grid else math.isqrt(int(_DEFAULT_WORK / samples))
        top = largest_within(family, dimension, min(samples, affordable, _DEFAULT_TERMS)).order
        top = min(top, family.highest_useful_order)
    # Each order of a basis that is not nested costs a whole fit, so the high ones are thinned.
    every_up_to = 12
    growth = 1.2
    if samples > _MANY_SAMPLES and not on_grid:
        every_up_to = 4
        growth = 1.5
    orders = [family.lowest_order]
    while (last := orders[-1]) < top:
        if family.nested or last < every_up_to:
            orders.append(last + 1)
        else:
            orders.append(min(top, round(last * growth)))
    return orders
