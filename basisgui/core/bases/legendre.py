"""Products of Legendre polynomials."""

from basisgui.core.bases.basis import GradedBasis
from basisgui.core.bases.polynomials import Polynomials
from basisgui.core.data.domain import Interval
from basisgui.core.text import subscript


class LegendrePolynomials(Polynomials):
    """(k + 1)·Pₖ₊₁ = (2k + 1)·t·Pₖ − k·Pₖ₋₁."""

    def recurrence(self, k: int) -> tuple[float, float]:
        return (2 * k + 1) / (k + 1), k / (k + 1)

    def label(self, index: int, name: str) -> str:
        if index == 0:
            return ""
        return f"P{subscript(index)}(2{name}−1)"


class Legendre(GradedBasis):
    family = "legendre"
    family_title = "Legendre"
    description = "Orthogonal polynomials: adding a term barely changes the other weights"
    highest_useful_order = 30
    is_polynomial = True

    def factors(self, interval: Interval, dimension: int) -> LegendrePolynomials:
        return LegendrePolynomials(self.order + 1)
