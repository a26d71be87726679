"""Some of the terms of another basis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pydantic import InstanceOf

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import Design, ProductDesign
from basisgui.core.bases.piecewise import horner
from basisgui.core.bases.polynomials import Polynomials
from basisgui.core.bases.symmetric import CombinedDesign, combined_expressions
from basisgui.core.bases.terms import Terms
from basisgui.core.data.domain import Domain
from basisgui.core.formula.expression import Expression, lift, product

# Up to this degree, a polynomial written in powers loses no more than five digits.
_LOW_DEGREE = 14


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
        return ChosenDesign(self.whole.choosable(domain).design, self.kept, self.has_constant)

    def labels(self, domain: Domain) -> list[str]:
        labels, _ = self.whole.choosable(domain).labels()
        return ["1"] * self.has_constant + [labels[position] for position in self.kept]

    def scaling(self, domain: Domain) -> str:
        return self.whole.choosable(domain).labels()[1]

    def variables(self, domain: Domain, inputs: Sequence[Expression]) -> list[Expression]:
        if self.whole.choosable(domain).is_in_inputs:
            return list(inputs)
        return self.whole.variables(domain, inputs)

    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        if self.whole.is_polynomial:
            kept = _polynomials(self.whole.choosable(domain).design, self.kept, variables)
        else:
            every = self.whole.expressions(domain, variables)
            kept = [every[position] for position in self.kept]
        return [lift(1)] * self.has_constant + kept


def _polynomials(
    design: Design, positions: Sequence[int], variables: Sequence[Expression]
) -> list[Expression]:
    """The formulas of some terms of a polynomial design, without making those of the rest."""
    if isinstance(design, CombinedDesign):
        signs = design.combination[list(positions)]
        used = np.flatnonzero(signs.any(axis=0)).tolist()
        return combined_expressions(signs[:, used], _polynomials(design.inner, used, variables))
    assert isinstance(design, ProductDesign)
    pairs = list(zip(design.factors, variables, strict=True))
    rows = design.terms.index[list(positions)].tolist()
    return [product(map(_polynomial, pairs, row)) for row in rows]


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
