"""Products of Chebyshev polynomials."""

from basisgui.core.bases.basis import GradedBasis
from basisgui.core.bases.polynomials import ChebyshevPolynomials
from basisgui.core.data.domain import Interval


class Chebyshev(GradedBasis):
    family = "chebyshev"
    family_title = "Chebyshev"
    description = "Polynomials that swing evenly between −1 and 1: weights fall as they converge"
    highest_useful_order = 30
    is_polynomial = True

    def factors(self, interval: Interval, dimension: int) -> ChebyshevPolynomials:
        return ChebyshevPolynomials(self.order + 1)
