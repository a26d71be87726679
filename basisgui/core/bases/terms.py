"""Which products of factors make up each term of a basis."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices


class Summands(NamedTuple):
    """A further product, to be added with a sign, for each of some terms."""

    owners: Indices
    factors: Indices
    signs: Array


@dataclass(frozen=True, eq=False)
class Terms:
    """Term j is the product over inputs a of factor index[j, a], plus its further summands."""

    index: Indices
    # The lowest order at which each term appears, where lower orders are subsets of higher ones.
    levels: Indices | None = None
    further: tuple[Summands, ...] = ()
    # The first so many terms add up to 1.
    unity: int = 1

    @property
    def count(self) -> int:
        return len(self.index)

    @cached_property
    def constant(self) -> Array:
        """The weights that give the constant 1."""
        return (np.arange(self.count) < self.unity).astype(float)

    @cached_property
    def are_the_factors(self) -> bool:
        return np.array_equal(self.index, np.arange(self.count)[:, None])

    @cached_property
    def are_closed(self) -> bool:
        """Whether lowering any factor of a term gives an earlier term."""
        seen: set[tuple[int, ...]] = set()
        for row in map(tuple, self.index.tolist()):
            lowered = ((*row[:a], i - 1, *row[a + 1 :]) for a, i in enumerate(row) if i)
            if not seen.issuperset(lowered):
                return False
            seen.add(row)
        return not self.further

    @cached_property
    def padded(self) -> tuple[Indices, Array]:
        """Every summand's factors, (m, summands, k), and its sign, which is 0 for padding."""
        index = np.repeat(self.index[:, None], len(self.further) + 1, axis=1)
        signs = np.zeros(index.shape[:2])
        signs[:, 0] = 1
        for layer, part in enumerate(self.further, start=1):
            index[part.owners, layer], signs[part.owners, layer] = part.factors, part.signs
        return index, signs

    def reordered(self, order: Indices) -> "Terms":
        """The terms in another order, which must leave those that add up to 1 in place."""
        places = np.argsort(order)
        further = tuple(part._replace(owners=places[part.owners]) for part in self.further)
        return Terms(self.index[order], None, further, self.unity)


def count_degrees(order: int, dimension: int, tensor: bool) -> int:
    return (order + 1) ** dimension if tensor else math.comb(order + dimension, dimension)


@lru_cache(maxsize=256)
def degree_terms(order: int, dimension: int, tensor: bool) -> Terms:
    """All of {0…order}ᵏ with the last index fastest, or sums up to `order` by rising degree."""
    if tensor:
        index = np.array(list(itertools.product(range(order + 1), repeat=dimension)))
        return Terms(index, index.max(axis=1))
    index = np.array([row for degree in range(order + 1) for row in _sums(degree, dimension)])
    return Terms(index, index.sum(axis=1))


def _sums(degree: int, dimension: int) -> Iterator[list[int]]:
    """Index vectors that add up to `degree`, the first index falling first."""
    if dimension <= 2:
        yield from (
            [degree - last, last][:dimension] for last in range(degree * (dimension - 1) + 1)
        )
        return
    for inputs in itertools.combinations_with_replacement(range(dimension), degree):
        yield np.bincount(np.array(inputs, dtype=int), minlength=dimension).tolist()
