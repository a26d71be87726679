"""Plain polynomials: solved in Chebyshev form, and reported as powers of the user's inputs."""

import math

import numpy as np
from pydantic import Field

from basisgui.core.arrays import EPSILON, Array
from basisgui.core.bases import exact_powers
from basisgui.core.bases.basis import Choosable, GradedBasis, Refined, product_labels, unit_names
from basisgui.core.bases.design import ProductDesign
from basisgui.core.bases.polynomials import ChebyshevPolynomials, Powers
from basisgui.core.data.domain import UNIT, Domain, Interval, input_names
from basisgui.core.data.samples import Samples

# The share of the values that powers may lose to rounding before the user is told.
_TOLERABLE_LOSS = 1e-6
# Powers of an input that lies more than this many of its widths from 0 are all but proportional.
_FAR_FROM_ZERO = 10
# Nor can a power have more than this many digits before or after the point.
_MOST_DIGITS = 70


class Poly(GradedBasis):
    family = "poly"
    family_title = "Polynomial"
    description = "Powers of the inputs: the usual choice for smooth data"
    highest_useful_order = 30
    is_polynomial = True
    feature_options = ("centered",)

    centered: bool = Field(
        default=False,
        title="centred",
        description="Scale the inputs to [−1, 1] instead of [0, 1]. This affects only ridge, "
        "the normal equation and learning.",
    )

    def factors(self, interval: Interval, dimension: int) -> ChebyshevPolynomials:
        return ChebyshevPolynomials(self.order + 1)

    def features(self, domain: Domain) -> ProductDesign:
        dimension = len(domain)
        self.check_size(dimension)
        powers = Powers(count=self.order + 1, centered=self.centered)
        return ProductDesign(
            domain=domain, factors=[powers] * dimension, terms=self.terms(dimension)
        )

    def labelled(self, domain: Domain) -> ProductDesign:
        """Return the powers of the inputs as the user gave them."""
        dimension = len(domain)
        powers = Powers(count=self.order + 1, centered=False)
        return ProductDesign(
            domain=(UNIT,) * dimension, factors=[powers] * dimension, terms=self.terms(dimension)
        )

    def choosable(self, domain: Domain) -> Choosable:
        """Return the powers of the inputs as given or, where those fail, of the centred inputs."""
        if not self.centered and all(map(self._suits_plain_powers, domain)):
            return super().choosable(domain)._replace(is_in_inputs=True)
        centred = self.but(centered=True)
        return Choosable(centred.features(domain), lambda: centred.feature_labels(domain))

    def _suits_plain_powers(self, interval: Interval) -> bool:
        low, high = interval
        is_far = low < high and abs(low) > _FAR_FROM_ZERO * (high - low)
        digits = self.order * abs(math.log10(max(abs(low), abs(high)) or 1.0))
        return not is_far and digits <= _MOST_DIGITS

    def into_design(self, domain: Domain, labelled: bool = False) -> Array:
        chebyshev = ChebyshevPolynomials(self.order + 1)
        changes = []
        for interval in domain:
            # The powers are of a variable that covers this span while t covers [−1, 1].
            if labelled:
                span = interval
            elif self.centered:
                span = Interval(-1.0, 1.0)
            else:
                span = UNIT
            half = span.width / 2
            changes.append(chebyshev.line_powers(scale=half, shift=span.low + half))
        return self.terms(len(domain)).rewriting(changes)

    def labelled_weights(self, domain: Domain, coefficients: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            return exact_powers.to_powers(self.design(domain)) @ coefficients

    def refine(
        self, domain: Domain, samples: Samples, coefficients: Array, covariance_root: Array
    ) -> Refined | None:
        return exact_powers.refine(self.design(domain), samples, coefficients, covariance_root)

    def weight_notes(self, domain: Domain, weights: Array, largest_value: float) -> list[str]:
        # The terms are largest at the far corner, and rounding them loses ε of their sizes.
        corner = [np.array([max(map(abs, span))]) for span in domain]
        with np.errstate(over="ignore", invalid="ignore"):
            lost = EPSILON * self.labelled(domain).at_points(np.abs(weights), corner)[0]
        if lost <= _TOLERABLE_LOSS * largest_value:
            return []
        loss = f"by up to {lost:.1g}" if np.isfinite(lost) else "entirely"
        return [f"Copied by hand, these weights can miss the fit {loss}: export the formula."]

    def labels(self, domain: Domain) -> list[str]:
        times = "" if len(domain) <= 2 else "·"
        return product_labels(self.labelled(domain), input_names(len(domain)), times)

    def scaling(self, domain: Domain) -> str:
        return ""

    def feature_labels(self, domain: Domain) -> tuple[list[str], str]:
        names = unit_names(domain)
        if self.centered:
            names = [f"(2{u}−1)" for u in names]
        return product_labels(self.features(domain), names, times=""), super().scaling(domain)
