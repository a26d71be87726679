"""The odd or the even part of any basis.

The basis is laid over the domain and its mirror image about 0. Mirroring then turns each term into
itself or into another term, perhaps with its sign changed. Sums and differences of those are the
symmetric terms.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from pydantic import InstanceOf

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.basis import Basis, Choosable
from basisgui.core.bases.design import Design, ProductDesign
from basisgui.core.bases.polynomials import Polynomials
from basisgui.core.data.domain import Domain, Interval
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression, total

# Terms are told apart by a random sum over this many points each, which even a tile cannot miss.
_POINTS_PER_TERM = 24


@dataclass(frozen=True)
class Mirror:
    """Negating these inputs together multiplies the fit by `sign`."""

    axes: tuple[int, ...]
    sign: int

    def image(self, points: Coordinates) -> list[Array]:
        return [-x if axis in self.axes else x for axis, x in enumerate(points)]


@dataclass(eq=False)
class CombinedDesign(Design):
    """Sums and differences of another design's terms."""

    inner: Design
    # Row j holds the sign, or 0, with which each inner term enters term j.
    combination: Array

    def __post_init__(self) -> None:
        self.unscaled = self.inner.unscaled

    @property
    def count(self) -> int:
        return len(self.combination)

    @property
    def constant(self) -> Array | None:
        if self.inner.constant is None:
            return None
        weights = self.combined(self.inner.constant)
        return weights if np.array_equal(weights @ self.combination, self.inner.constant) else None

    def combined(self, inner_weights: Array) -> Array:
        """Return the weights of these terms, given symmetric weights of the inner ones."""
        return self.combination / np.abs(self.combination).sum(axis=1)[:, None] @ inner_weights

    def columns(self, points: Coordinates) -> Array:
        return self.combination @ self.inner.columns(points)

    def checked_columns(self, points: Coordinates) -> Array:
        return self.combination @ self.inner.checked_columns(points)

    def at_points(self, weights: Array, points: Coordinates) -> Array:
        return self.inner.at_points(weights @ self.combination, points)

    def on_grid(self, weights: Array, axes: Coordinates) -> Array:
        return self.inner.on_grid(weights @ self.combination, axes)


class Symmetric(Basis):
    """It is made when a method with a parity is fitted, and is not in the catalogue."""

    family = "symmetric"
    family_title = "Symmetric"
    description = "The odd or the even part of a basis"

    whole: InstanceOf[Basis]
    mirrors: tuple[InstanceOf[Mirror], ...]

    def __str__(self) -> str:
        return str(self.whole)

    @property
    def title(self) -> str:
        return self.whole.title

    @property
    def heading(self) -> str:
        return self.whole.heading

    @property
    def is_polynomial(self) -> bool:  # type: ignore[override]
        return self.whole.is_polynomial

    def mirrored(self, domain: Domain) -> Domain:
        """Return the domain, widened to hold its mirror image."""
        widened = list(domain)
        for axis in self._axes:
            reach = max(map(abs, domain[axis])) or 1.0
            widened[axis] = Interval(-reach, reach)
        return tuple(widened)

    def term_count(self, dimension: int) -> int:
        """At most so many: the count itself depends on the domain."""
        return self.whole.term_count(dimension)

    def design(self, domain: Domain) -> CombinedDesign:
        inner = self.whole.design(self.mirrored(domain))
        if isinstance(inner, ProductDesign) and self.is_polynomial:
            inner = self._exact_near_zero(inner)
        return self._combined(inner, domain)

    def features(self, domain: Domain) -> CombinedDesign:
        return self._combined(self.whole.features(self.mirrored(domain)), domain)

    def labelled(self, domain: Domain) -> CombinedDesign:
        return self._combined(self.whole.labelled(self.mirrored(domain)), domain)

    def labelled_weights(self, domain: Domain, weights: Array) -> Array:
        design = self.design(domain)
        inner = self.whole.labelled_weights(self.mirrored(domain), design.combination.T @ weights)
        return design.combined(inner)

    def into_design(self, domain: Domain, labelled: bool = False) -> Array | None:
        matrix = self.whole.into_design(self.mirrored(domain), labelled)
        if matrix is None:
            return None
        design = self.design(domain)
        return design.combined(matrix @ design.combination.T)

    def labels(self, domain: Domain) -> list[str]:
        return self._combined_labels(self.whole.labels(self.mirrored(domain)), domain)

    def choosable(self, domain: Domain) -> Choosable:
        inner = self.whole.choosable(self.mirrored(domain))

        def labels() -> tuple[list[str], str]:
            names, scaling = inner.labels()
            return self._combined_labels(names, domain), scaling

        return inner._replace(design=self._combined(inner.design, domain), labels=labels)

    def _combined_labels(self, inner: list[str], domain: Domain) -> list[str]:
        labels = []
        for row in self.design(domain).combination:
            parts = (f" {'+' if row[j] > 0 else '−'} {inner[j]}" for j in np.flatnonzero(row))
            labels.append("".join(parts).removeprefix(" + "))
        return labels

    def scaling(self, domain: Domain) -> str:
        return self.whole.scaling(self.mirrored(domain))

    def variables(self, domain: Domain, inputs: Sequence[Expression]) -> list[Expression]:
        return self.whole.variables(self.mirrored(domain), inputs)

    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        inner = self.whole.expressions(self.mirrored(domain), variables)
        return combined_expressions(self.design(domain).combination, inner)

    @property
    def _axes(self) -> set[int]:
        return {axis for mirror in self.mirrors for axis in mirror.axes}

    def _combined(self, inner: Design, domain: Domain) -> CombinedDesign:
        return CombinedDesign(inner, _combination(self.whole, self.mirrors, self.mirrored(domain)))

    def _exact_near_zero(self, design: ProductDesign) -> ProductDesign:
        """Return the same polynomials, of x/reach itself: in 2u − 1 a small x loses its digits."""
        domain, factors = list(design.domain), list(design.factors)
        for axis in self._axes:
            polynomials = factors[axis]
            assert isinstance(polynomials, Polynomials)
            domain[axis] = Interval(0.0, domain[axis].high)
            factors[axis] = replace(polynomials, centered=False)
        return ProductDesign(tuple(domain), factors, design.terms)


def combined_expressions(combination: Array, inner: Sequence[Expression]) -> list[Expression]:
    """Return the sums and differences of the inner terms; none if those are left out."""
    rows = combination if inner else combination[:0]
    return [total(float(row[j]) * inner[int(j)] for j in np.flatnonzero(row)) for row in rows]


@lru_cache(maxsize=32)
def _combination(basis: Basis, mirrors: tuple[Mirror, ...], domain: Domain) -> Array:
    """Return a row of signs for each symmetric term."""
    design = basis.design(domain)
    random = np.random.default_rng(0)
    count = 100 + _POINTS_PER_TERM * design.count
    points = [random.uniform(low, high, count) for low, high in domain]
    amounts = random.standard_normal(count)
    own = _fingerprints(design, points, amounts)

    # Adding a term's image, with the mirror's sign, leaves its symmetric part.
    rows = np.eye(design.count)
    for mirror in mirrors:
        images = _fingerprints(design, mirror.image(points), amounts)
        gaps = np.abs(np.abs(images)[:, None] - np.abs(own))
        twins = np.nan_to_num(gaps, nan=np.inf).argmin(axis=1)
        unmatched = ~(gaps[np.arange(design.count), twins] <= 1e-7 * np.abs(images))
        if unmatched.any():
            term = basis.labels(domain)[unmatched.argmax()]
            raise InputError(
                f"{basis.heading} cannot be made odd or even: the mirror image of its term "
                f"{term[:60]} is not among its terms."
            )
        rows = rows + mirror.sign * np.sign(images * own[twins])[:, None] * rows[twins]

    # A term and its twins give the same row, of which the first is kept.
    is_first = (rows != 0).argmax(axis=1) == np.arange(design.count)
    rows = np.sign(rows[is_first & rows.any(axis=1)])
    if not len(rows):
        raise InputError(f"{basis.heading} has no term of that symmetry: raise its order.")
    return rows


def _fingerprints(design: Design, points: Coordinates, amounts: Array) -> Array:
    """Return, for each term, the sum of its values at the points times the amounts."""
    sums = np.zeros(design.count)
    for start in range(0, len(amounts), design.block_size):
        block = slice(start, start + design.block_size)
        with np.errstate(all="ignore"):
            sums += design.columns([x[block] for x in points]) @ amounts[block]
    return sums
