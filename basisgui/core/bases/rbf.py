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
        bumps = np.subtract(u, self.centres[:, None], out=rows[1:])
        bumps *= bumps
        bumps *= -0.5 / self.width**2
        # Far tails add nothing, and their products would be subnormal numbers, which are slow.
        np.exp(np.maximum(bumps, -100, out=bumps), out=bumps)
        return rows

    def label(self, index: int, name: str) -> str:
        return f"G({name}−{self.centres[index - 1]:.4g})".replace("−0)", ")") if index else ""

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
        description="A bump's standard deviation, as a share of the domain. Empty: their spacing.",
    )

    def term_count(self, dimension: int) -> int:
        return self.order**dimension + 1

    def factors(self, interval: Interval, dimension: int) -> Gaussians:
        centres = np.linspace(0, 1, self.order) if self.order > 1 else np.array([0.5])
        return Gaussians(centres, self._width)

    def terms(self, dimension: int) -> Terms:
        bumps = degree_terms(self.order - 1, dimension, True).index + 1
        return Terms(np.vstack([np.zeros(dimension, dtype=int), bumps]))

    def scaling(self, domain: Domain) -> str:
        bump = f"G(d) = exp(−(d/{self._width:.6g})²/2)"
        return ", ".join(filter(None, [bump, super().scaling(domain)]))

    @property
    def _width(self) -> float:
        return self.width or (1 / (self.order - 1) if self.order > 1 else 0.5)
