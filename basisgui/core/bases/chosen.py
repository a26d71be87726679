"""Some of the terms of another basis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pydantic import InstanceOf

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import Design, ProductDesign
from basisgui.core.bases.piecewise import horner
from basisgui.core.bases.poly import Poly
from basisgui.core.bases.polynomials import Polynomials
from basisgui.core.bases.terms import Terms
from basisgui.core.data.domain import Domain
from basisgui.core.formula.expression import Expression, lift, product

# Powers of an input that lies more than this many of its widths from 0 are all but proportional.
_FAR_FROM_ZERO = 10
# Nor can a power have more than this many digits before or after the point.
_MOST_DIGITS = 70
# Up to this degree, a polynomial written in powers loses no more than five digits.
_LOW_DEGREE = 14


def has_plain_powers(basis: Basis, domain: Domain) -> bool:
    """Whether the terms to choose from are powers of the inputs as the user gave them."""
    if not isinstance(basis, Poly) or basis.centered:
        return False
    for low, high in domain:
        is_far = low < high and abs(low) > _FAR_FROM_ZERO * (high - low)
        digits = basis.order * abs(math.log10(max(abs(low), abs(high)) or 1.0))
        if is_far or digits > _MOST_DIGITS:
            return False
    return True


def terms_to_choose(basis: Basis, domain: Domain) -> Design:
    """The basis's labelled terms; but where plain powers fail, powers of the centred inputs."""
    if isinstance(basis, Poly) and not has_plain_powers(basis, domain):
        return basis.but(centered=True).features(domain)
    return basis.labelled(domain)


@dataclass(eq=False)
class ChosenDesign(Design):
    whole: Design
    kept: tuple[int, ...]
    has_constant: bool

    unscaled = True

    @property
    def count(self) -> int:
        return self.has_constant + len(self.kept)

    @property
    def constant(self) -> Array | None:
        return np.eye(1, self.count)[0] if self.has_constant else None

    def columns(self, points: Coordinates) -> Array:
        columns = np.ones((self.count, len(points[0])))
        if self.kept and self._products:
            columns[self.has_constant :] = self._products.columns(points)
        elif self.kept:
            columns[self.has_constant :] = self.whole.columns(points)[list(self.kept)]
        return columns

    @cached_property
    def _products(self) -> ProductDesign | None:
        """The kept terms alone, where they can be computed without the others."""
        whole = self.whole
        if not isinstance(whole, ProductDesign) or whole.terms.further or len(whole.domain) == 1:
            return None
        return replace(whole, terms=Terms(whole.terms.index[list(self.kept)]))


class Chosen(Basis):
    """A constant, if the whole basis spans one, and the terms at the `kept` positions."""

    family = "chosen"
    family_title = "Chosen terms"
    description = "Some of the terms of another basis"
    lowest_order = None

    order: int = 0
    whole: InstanceOf[Basis]
    kept: tuple[int, ...]
    has_constant: bool

    def term_count(self, dimension: int) -> int:
        return self.has_constant + len(self.kept)

    def design(self, domain: Domain) -> ChosenDesign:
        return ChosenDesign(terms_to_choose(self.whole, domain), self.kept, self.has_constant)

    def labels(self, domain: Domain) -> list[str]:
        labels = self._whole_labels(domain)[0]
        return ["1"] * self.has_constant + [labels[position] for position in self.kept]

    def scaling(self, domain: Domain) -> str:
        return self._whole_labels(domain)[1]

    def variables(self, domain: Domain, inputs: Sequence[Expression]) -> list[Expression]:
        if has_plain_powers(self.whole, domain):
            return list(inputs)
        return self.whole.variables(domain, inputs)

    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        design = terms_to_choose(self.whole, domain)
        if self.whole.is_polynomial and isinstance(design, ProductDesign):
            pairs = list(zip(design.factors, variables, strict=True))
            rows = design.terms.index[list(self.kept)].tolist()
            kept = [product(map(_polynomial, pairs, row)) for row in rows]
        else:
            every = self.whole.expressions(domain, variables)
            kept = [every[position] for position in self.kept]
        return [lift(1)] * self.has_constant + kept

    def _whole_labels(self, domain: Domain) -> tuple[list[str], str]:
        if isinstance(self.whole, Poly) and not has_plain_powers(self.whole, domain):
            return self.whole.but(centered=True).feature_labels(domain)
        return self.whole.labels(domain), self.whole.scaling(domain)


def _polynomial(pair: tuple[object, Expression], degree: int) -> Expression:
    """One factor. A recurrence is stable, but doubles in length at each degree in a spreadsheet."""
    factors, u = pair
    assert isinstance(factors, Polynomials)
    if degree > _LOW_DEGREE:
        return factors.expressions(u)[degree]
    powers = factors.in_powers()[degree, : degree + 1].tolist()
    t = factors.variable(u)
    if not any(powers[:-1]):
        return powers[-1] * t**degree
    return horner([lift(c) for c in powers], [t] * degree)
