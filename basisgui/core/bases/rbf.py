"""A constant and Gaussian bumps centred on an even grid."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import ProductBasis
from basisgui.core.bases.factors import Factors
from basisgui.core.bases.terms import Terms, degree_terms
from basisgui.core.data.domain import Domain, Interval
from basisgui.core.formula.expression import Expression, apply, lift

# Farther tails add nothing, and their products would be subnormal numbers, which are slow.
_LEAST_EXPONENT = -100


@dataclass
class Gaussians(Factors):
    """1, then exp(−((u − centre)/width)²/2) for each centre."""

    centres: Array
    width: float

    def __post_init__(self) -> None:
        self.count = len(self.centres) + 1

    def values(self, u: Array) -> Array:
        rows = np.empty((self.count, len(u)))
        rows[0] = 1
        # Each step works in place, which is faster than making temporaries.
        exponents = np.subtract(u, self.centres[:, None], out=rows[1:])
        exponents *= exponents
        exponents *= -0.5 / self.width**2
        np.maximum(exponents, _LEAST_EXPONENT, out=exponents)
        np.exp(exponents, out=rows[1:])
        return rows

    def label(self, index: int, name: str) -> str:
        if index == 0:
            return ""
        centre = self.centres[index - 1]
        if centre == 0:
            return f"G({name})"
        return f"G({name}−{centre:.4g})"

    def expressions(self, u: Expression) -> list[Expression]:
        distances = ((u - centre) / self.width for centre in self.centres.tolist())
        return [lift(1), *(apply("exp", -0.5 * distance**2) for distance in distances)]


class Rbf(ProductBasis):
    family = "rbf"
    family_title = "Gaussian RBF"
    description = "Bell-shaped bumps on an even grid: smooth and local"
    lowest_order = 1
    order_meaning = "The number of bumps along each axis."

    order: int = Field(ge=1)
    width: float | None = Field(
        default=None,
        ge=1e-6,
        le=1e3,
        title="width",
        description="Each bump's standard deviation, as a share of the domain. "
        "By default it is the distance between bumps.",
    )

    def term_count(self, dimension: int) -> int:
        return self.order**dimension + 1

    def factors(self, interval: Interval, dimension: int) -> Gaussians:
        centres = np.linspace(0, 1, self.order) if self.order > 1 else np.array([0.5])
        return Gaussians(centres=centres, width=self._width)

    def terms(self, dimension: int) -> Terms:
        constant = np.zeros(dimension, dtype=int)
        bumps = degree_terms(self.order - 1, dimension, tensor=True).index + 1
        return Terms(index=np.vstack([constant, bumps]))

    def scaling(self, domain: Domain) -> str:
        bump = f"G(d) = exp(−(d/{self._width:.6g})²/2)"
        return ", ".join(filter(None, [bump, super().scaling(domain)]))

    @property
    def _width(self) -> float:
        if self.width is not None:
            return self.width
        if self.order == 1:
            return 0.5
        return 1 / (self.order - 1)
