"""Which products of factors make up each term of a basis."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices


class Summands(NamedTuple):
    """One more product of factors for each of some terms, to be added to it with a sign."""

    # The terms that the products are added to.
    owners: Indices
    # For each product, the index of its factor of each input.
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
    constant_count: int = 1

    @cached_property
    def count(self) -> int:
        return len(self.index)

    @cached_property
    def index_by_input(self) -> tuple[Indices, ...]:
        """The columns of `index`, which pick the terms out of an array with an axis per input."""
        return tuple(np.ascontiguousarray(self.index.T))

    @cached_property
    def constant(self) -> Array:
        """The weights that give the constant 1."""
        return (np.arange(self.count) < self.constant_count).astype(float)

    @cached_property
    def are_the_factors(self) -> bool:
        """Whether there is one input, and the terms are its factors in their own order."""
        return np.array_equal(self.index, np.arange(self.count)[:, None])

    @cached_property
    def are_closed(self) -> bool:
        """Whether each term is one product, and lowering any factor gives an earlier term."""
        if self.further:
            return False
        earlier: set[tuple[int, ...]] = set()
        for row in self.index.tolist():
            for axis, i in enumerate(row):
                if i > 0 and (*row[:axis], i - 1, *row[axis + 1 :]) not in earlier:
                    return False
            earlier.add(tuple(row))
        return True

    @cached_property
    def padded(self) -> tuple[Indices, Array]:
        """The factors of every summand, of shape (m, summands, inputs), and the summands' signs.

        A term with fewer summands is padded with some of sign 0.
        """
        index = np.repeat(self.index[:, None], len(self.further) + 1, axis=1)
        signs = np.zeros(index.shape[:2])
        signs[:, 0] = 1
        for layer, summands in enumerate(self.further, start=1):
            index[summands.owners, layer] = summands.factors
            signs[summands.owners, layer] = summands.signs
        return index, signs

    def rewriting(self, changes: Sequence[Any]) -> Any:
        """Return the (m, m) matrix whose column j holds term j in products of other factors.

        Row k of changes[a] holds factor k of input a in the new factors. Both sets start with 1.
        """
        matrix = np.ones((self.count, self.count), dtype=changes[0].dtype)
        for change, degrees in zip(changes, self.index_by_input, strict=True):
            # Among many inputs, few terms have any one of them.
            has_input = degrees > 0
            matrix[:, has_input] *= change[degrees[has_input]][:, degrees].T
            matrix[np.ix_(has_input, ~has_input)] = 0
        return matrix

    def reordered(self, permutation: Indices) -> "Terms":
        """Return the terms in another order, which must leave those that add up to 1 in place."""
        new_places = np.argsort(permutation)
        further = [part._replace(owners=new_places[part.owners]) for part in self.further]
        return Terms(
            index=self.index[permutation],
            further=tuple(further),
            constant_count=self.constant_count,
        )


def count_degrees(order: int, dimension: int, tensor: bool) -> int:
    """Return how many terms `degree_terms` gives, without making them."""
    if tensor:
        return (order + 1) ** dimension
    return math.comb(order + dimension, dimension)


@lru_cache(maxsize=256)
def degree_terms(order: int, dimension: int, tensor: bool) -> Terms:
    """Return the terms of total degree up to `order`, by rising degree.

    With `tensor`, return those of up to that degree in each input, the last input varying fastest.
    """
    if tensor:
        index = np.array(list(itertools.product(range(order + 1), repeat=dimension)))
        return Terms(index=index, levels=index.max(axis=1))
    rows = [row for degree in range(order + 1) for row in _of_total_degree(degree, dimension)]
    index = np.array(rows)
    return Terms(index=index, levels=index.sum(axis=1))


def _of_total_degree(degree: int, dimension: int) -> Iterator[list[int]]:
    """Yield the lists of `dimension` degrees that add up to `degree`, the first degree falling."""
    if dimension == 1:
        yield [degree]
    elif dimension == 2:
        for last in range(degree + 1):
            yield [degree - last, last]
    else:
        # Choose an input for each unit of the degree, and count how often each is chosen.
        for inputs in itertools.combinations_with_replacement(range(dimension), degree):
            yield np.bincount(np.array(inputs, dtype=int), minlength=dimension).tolist()
