"""Products of Chebyshev polynomials."""

from basisgui.core.bases.basis import GradedBasis
from basisgui.core.bases.polynomials import ChebyshevPolynomials
from basisgui.core.data.domain import Interval


class Chebyshev(GradedBasis):
    family = "chebyshev"
    family_title = "Chebyshev"
    description = "Polynomials that stay accurate at high orders: nearly the best for a formula"
    highest_useful_order = 30
    is_polynomial = True

    def factors(self, interval: Interval, dimension: int) -> ChebyshevPolynomials:
        return ChebyshevPolynomials(self.order + 1)
