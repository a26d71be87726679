"""Chooses the few columns of a design that earn their place, by forward and backward steps."""

import math
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.data.places import Places
from basisgui.core.linalg.evidence import least_squares_evidence, least_squares_floor
from basisgui.core.progress import steps

# No more terms are chosen than this, nor than this share of the measurements.
_MOST_TERMS, _MOST_SHARE = 100, 0.6
# A column with less than this share of its squared length left depends on those chosen.
_DEPENDENT = 1e-10
# Forward steps go on this far past the last that gained, and half as far again as they had come.
_PATIENCE = 4
# Columns whose gains differ by less than this are tied, and the earlier one is taken.
_TIE = 1e-7
# A column is sorely missed if the evidence falls by this much more than any term costs.
_SORELY = 15.0
# An exchange must gain this much evidence, and is tried on subsets of so many sizes.
_LEAST_SWAP, _EXCHANGED = 0.01, 3
# A larger subset is a series, whose many small terms gain little by it.
_MOST_EXCHANGED_TERMS = 10


class Subset(NamedTuple):
    # Rising positions among the columns.
    chosen: Indices
    # The log of the odds against this subset before the values were seen.
    cost: float


def choose_subset(
    places: Places, columns: Array, kinds: Indices, degrees: Indices, has_constant: bool
) -> Subset:
    """The subset with the most evidence. `columns`, (m, places), is overwritten.

    Columns of one kind are equally likely. A kind with many columns, or of a high degree, needs
    more evidence for each, as under the extended BIC.
    """
    roots = np.sqrt(places.weights)
    constant = roots / np.linalg.norm(roots)
    values = places.values * roots
    columns *= roots
    lengths = np.einsum("mn,mn->m", columns, columns)
    if has_constant:
        columns -= np.outer(columns @ constant, constant)
    centred = np.einsum("mn,mn->m", columns, columns)
    columns /= np.sqrt(np.where(centred > _DEPENDENT**2 * lengths, centred, np.inf))[:, None]

    sizes = np.bincount(kinds)
    costs = np.log(sizes[kinds] * np.maximum(degrees, 1)) + _TIE * np.arange(len(kinds))

    def pruned(chosen: list[int]) -> tuple[float, list[list[int]]]:
        """The best score on the way back from a subset, and the subsets from there on."""
        subsets, squares = _backward(places, columns, values, costs, chosen)
        scores = least_squares_evidence(places, squares, np.array([len(s) + 1 for s in subsets]))
        scores -= [_cost(subset, kinds, sizes, degrees) for subset in subsets]
        return float(scores.max()), subsets[int(scores.argmax()) :]

    # A step may have taken one or two columns that only resemble the right one, so the best subset
    # and the next smaller ones try exchanges, for as long as that gains.
    score, subsets = pruned(_forward(places, columns, values, costs))
    untried = subsets[:_EXCHANGED] if len(subsets[0]) <= _MOST_EXCHANGED_TERMS else []
    while untried:
        chosen = start = untried.pop(0)
        while swapped := _swapped(places, columns, values, costs, chosen):
            chosen = swapped
        if chosen is not start and (trial := pruned(chosen))[0] > score:
            score, subsets = trial
            untried = subsets[:_EXCHANGED]
    best = subsets[0]
    return Subset(np.sort(np.array(best, dtype=np.intp)), _cost(best, kinds, sizes, degrees))


def _forward(places: Places, columns: Array, values: Array, costs: Array) -> list[int]:
    """Adds the column that gains most, again and again, until well past the last real gain."""
    most = min(int(_MOST_SHARE * places.independent), places.count - 1, _MOST_TERMS)
    floor = least_squares_floor(places)
    basis = np.empty((most, places.count))
    residuals = values.copy()
    # Of each column: its squared length outside the span of those chosen.
    left = np.einsum("mn,mn->m", columns, columns)
    chosen: list[int] = []
    last_gain = 0
    for k in steps(range(most)):
        squares = float(residuals @ residuals) + places.within
        usable = left > _DEPENDENT
        if squares <= floor or not usable.any() or k > _PATIENCE + 1.5 * last_gain:
            break
        explained = (columns @ residuals) ** 2 / np.maximum(left, _DEPENDENT) / squares
        gains = -(places.independent - k) / 2 * np.log(np.maximum(1 - explained, _DEPENDENT))
        gains = np.where(usable, gains - costs, -np.inf)
        best = int(gains.argmax())
        if gains[best] > math.log(places.independent) / 2:
            last_gain = k + 1

        # Gram–Schmidt, twice over so that the basis stays orthogonal.
        direction = columns[best]
        for _ in range(2):
            direction = direction - (basis[:k] @ direction) @ basis[:k]
        basis[k] = direction / np.linalg.norm(direction)
        residuals -= basis[k] * (basis[k] @ residuals)
        left -= (columns @ basis[k]) ** 2
        left[best] = 0
        chosen.append(best)
    return chosen


def _backward(
    places: Places, columns: Array, values: Array, costs: Array, chosen: list[int]
) -> tuple[list[list[int]], Array]:
    """Drops the column that is missed least, again and again: each subset, and its squares."""
    q, triangle = np.linalg.qr(columns[chosen].T)
    projected = values @ q
    outside = float(np.sum((values - q @ projected) ** 2)) + least_squares_floor(places)
    subsets, squares = [chosen], [outside]
    sorely_missed = 0
    while chosen:
        inverse = np.linalg.inv(triangle)
        losses = (inverse @ projected) ** 2 / np.einsum("ij,ij->i", inverse, inverse)
        spare = places.independent - len(chosen)
        missed = spare / 2 * np.log1p(losses / (squares[-1] + places.within)) - costs[chosen]
        dropped = int(missed.argmin())
        # Well past the best subset, only a few more are of use.
        sorely_missed += missed[dropped] > math.log(places.independent) + _SORELY
        if sorely_missed > _EXCHANGED:
            break

        # The triangle of the other columns, with the values beside them.
        others = np.column_stack([np.delete(triangle, dropped, axis=1), projected])
        reduced = np.asarray(np.linalg.qr(others, mode="r"))
        triangle, projected = reduced[:-1, :-1], reduced[:-1, -1]
        chosen = chosen[:dropped] + chosen[dropped + 1 :]
        subsets.append(chosen)
        squares.append(squares[-1] + float(reduced[-1, -1]) ** 2)
    return subsets, np.array(squares)


def _swapped(
    places: Places, columns: Array, values: Array, costs: Array, chosen: list[int]
) -> list[int] | None:
    """The subset with the best exchange of one column for another; None if none gains."""
    if not chosen:
        return None
    q, triangle = np.linalg.qr(columns[chosen].T)
    residuals = values - q @ (values @ q)
    inside = columns @ q
    left = np.einsum("mn,mn->m", columns, columns) - np.einsum("mk,mk->m", inside, inside)

    # Dropping a column frees the one direction that the other chosen columns do not span.
    freed = np.linalg.inv(triangle)
    freed /= np.linalg.norm(freed, axis=1, keepdims=True)
    lost, along = freed @ (values @ q), inside @ freed.T
    regained = ((columns @ residuals)[:, None] + along * lost) ** 2
    regained /= np.maximum(left[:, None] + along**2, _DEPENDENT)
    squares = float(residuals @ residuals) + places.within + least_squares_floor(places)
    ratios = np.maximum(1 + (lost**2 - regained) / squares, _DEPENDENT)
    gains = (
        -(places.independent - len(chosen)) / 2 * np.log(ratios) - costs[:, None] + costs[chosen]
    )
    gains[left <= _DEPENDENT] = 0
    new, old = np.unravel_index(gains.argmax(), gains.shape)
    if gains[new, old] < _LEAST_SWAP or squares < _DEPENDENT * places.total_squares:
        return None
    return [*chosen[:old], int(new), *chosen[old + 1 :]]


def _cost(subset: list[int], kinds: Indices, sizes: Indices, degrees: Indices) -> float:
    """The nats that it takes to name the subset: the kinds in use, how many of each, and which."""
    by_kind: dict[int, list[int]] = {}
    for column in subset:
        by_kind.setdefault(int(kinds[column]), []).append(column)
    cost = 0.0
    for kind, members in by_kind.items():
        ways = math.comb(int(sizes[kind]), len(members))
        cost += math.log(ways) + math.log(2 * max(degrees[members[0]], 1) * (len(members) + 1))
    return cost
