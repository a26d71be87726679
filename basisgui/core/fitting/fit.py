"""A finished fit: its predictions, weights and scores, each computed when first asked for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from basisgui.core.arrays import Array, Coordinates, Indices
from basisgui.core.bases import exact_powers
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import Design, ProductDesign
from basisgui.core.bases.poly import Poly
from basisgui.core.data.domain import Domain
from basisgui.core.data.from_arrays import as_points
from basisgui.core.data.samples import Grid, Samples
from basisgui.core.fitting import uncertainty
from basisgui.core.fitting.notes import fit_notes
from basisgui.core.linalg.factorization import (
    Factorization,
    largest_singular_value,
    singular_values,
)
from basisgui.core.linalg.grid import grid_residuals, line_blocks
from basisgui.core.linalg.normal import NormalEquation
from basisgui.core.linalg.reduced import EPSILON

# With more terms the condition number is estimated, since an SVD would cost more than the fit.
_EXACT_CONDITION_TERMS = 400


@dataclass(eq=False, repr=False)
class Fit:
    """A score that is undefined for this fit is None."""

    basis: Basis
    domain: Domain
    design: Design
    factorization: Factorization
    # Which of the solutions this is, and where its terms stand among theirs.
    answer: int
    positions: Indices | slice
    ridge: float = 0.0
    normal_equation: NormalEquation | None = None
    # For the normal equation: how far its weights are from the stable ones, as a share of those.
    distance: float = 0.0

    def __repr__(self) -> str:
        return f"<Fit {self.basis}: {self.terms} terms, MSE {self.mse:.6g}>"

    @property
    def samples(self) -> Samples:
        return self.factorization.reduced.samples

    @property
    def order(self) -> int | None:
        return self.basis.order_if_any

    @property
    def terms(self) -> int:
        return self.design.count

    @property
    def rank(self) -> int:
        return self.factorization.ranks[self.answer]

    @property
    def effective_dof(self) -> float:
        """The effective number of parameters: the rank, or less under ridge."""
        return self.factorization.effective_dofs[self.answer]

    @property
    def design_weights(self) -> Array:
        return self.factorization.weights[self.answer, self.positions]

    @property
    def labels(self) -> list[str]:
        return self.basis.labels(self.domain)

    @property
    def scaling(self) -> str:
        """Defines any scaled inputs that the labels use."""
        return self.basis.scaling(self.domain)

    @cached_property
    def notes(self) -> list[str]:
        return fit_notes(self)

    def predict(self, points: ArrayLike | tuple[ArrayLike, ...]) -> Array:
        """Values at points of shape (n,) or (n, k), at one point, or on a tuple of axes."""
        coordinates, shape = as_points(points, len(self.domain))
        with np.errstate(all="ignore"):
            values = self.on(coordinates) if shape is None else self.at(coordinates)
        for x in np.ix_(*coordinates) if shape is None else coordinates:
            np.copyto(values, np.nan, where=np.isnan(x))
        return values if shape is None else values.reshape(shape)[()]

    def at(self, points: Coordinates) -> Array:
        return self.design.at_points(self.design_weights, points)

    def on(self, axes: Coordinates) -> Array:
        return self.design.on_grid(self.design_weights, axes)

    def residuals(self, samples: Samples) -> Array:
        """Values less the fit, shaped like the values."""
        fitted = (self.on if isinstance(samples, Grid) else self.at)(samples.coordinates)
        return np.subtract(samples.values, fitted, out=fitted)

    def _own_residuals(self) -> Iterator[tuple[Array, Array | None]]:
        """In blocks, each with its σ, so that scoring takes no memory to speak of."""
        axes, design = self.factorization.reduced.axes, self.design
        if axes and isinstance(design, ProductDesign):
            tensor = design.tensor(self.design_weights)
            for part in line_blocks(self.samples):
                yield grid_residuals(self.samples, tensor, axes.values, part), None
        elif isinstance(self.samples, Grid):
            yield self.residuals(self.samples).ravel(), None
        else:
            for block in self.samples.blocks(1 << 17):
                yield self.residuals(block), block.sigma

    @cached_property
    def _errors(self) -> tuple[float, float]:
        """Plain and σ-weighted sums of squared residuals: never a difference of norms."""
        plain = weighted = 0.0
        for residuals, sigma in self._own_residuals():
            plain += _squares(residuals)
            weighted = plain if sigma is None else weighted + _squares(residuals / sigma)
        return plain, weighted

    @property
    def mse(self) -> float:
        return self._errors[0] / self.samples.count

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)

    @cached_property
    def max_error(self) -> float:
        return max(float(np.abs(residuals).max()) for residuals, _ in self._own_residuals())

    @property
    def r2(self) -> float | None:
        variance = self.samples.variance
        if not variance:
            return None
        explained = 1 - self.mse / variance
        return explained if abs(explained) > 16 * EPSILON else 0.0

    @property
    def loo_mse(self) -> float | None:
        scores = self.factorization.loo[self.answer]
        return scores and scores.mse

    @property
    def loo_cost(self) -> float | None:
        """The leave-one-out error to choose by: weighted if the samples have σ."""
        scores = self.factorization.loo[self.answer]
        return scores and scores.cost

    @property
    def reduced_chi2(self) -> float | None:
        spare = self.samples.count - self.effective_dof
        return self._errors[1] / spare if self.samples.sigma is not None and spare > 0 else None

    @property
    def rounding(self) -> float:
        """An RMS error so small that it is round-off."""
        return 16 * EPSILON * max(map(abs, self.samples.extremes)) + 1e-150

    @property
    def aicc(self) -> float | None:
        deviance, k = self._information()
        spare = self.samples.count - k - 1
        return deviance + 2 * k + 2 * k * (k + 1) / spare if spare > 0 else None

    @property
    def bic(self) -> float | None:
        deviance, k = self._information()
        count = self.samples.count
        return deviance + k * math.log(count) if self.effective_dof < count else None

    def _information(self) -> tuple[float, float]:
        """−2·log-likelihood up to a constant, and the parameters: the noise too, unless given."""
        if self.samples.sigma is not None:
            return self._errors[1], self.effective_dof
        return self.samples.count * math.log(
            max(self.mse, self.rounding**2)
        ), self.effective_dof + 1

    @cached_property
    def condition(self) -> float | None:
        """Of the matrix that was solved: XᵀX for the normal equation, else the design's."""
        if self.normal_equation:
            return (
                self.normal_equation.condition
                if math.isfinite(self.normal_equation.condition)
                else None
            )
        if self.rank < self.terms:
            return None
        if self.terms > _EXACT_CONDITION_TERMS and not (self.ridge or self.design.unscaled):
            triangle = self.factorization.reduced.triangle[: self.terms, self.positions]
            return largest_singular_value(triangle) * largest_singular_value(self.covariance_root)
        singular = singular_values(self.factorization.reduced, self.positions)
        return float(singular[0] / singular[-1])

    @cached_property
    def weights(self) -> Array:
        """One per label. For `poly`, the coefficients of powers of the inputs as given."""
        if self.normal_equation and self.normal_equation.reported is not None:
            return self.normal_equation.reported
        return self._refined.coefficients if self._refined else self.reported(self.design_weights)

    def reported(self, design_weights: Array) -> Array:
        """Weights of the design's terms, as weights of the labelled ones."""
        if not isinstance(self.basis, Poly):
            return design_weights.copy()
        with np.errstate(over="ignore", invalid="ignore"):
            return exact_powers.to_powers(self.basis.design(self.domain)) @ design_weights

    @property
    def covariance_root(self) -> Array:
        """S such that S·Sᵀ = (XᵀX)⁻¹, for a fit of full rank without ridge."""
        filter_factors = self.factorization.filter_factors[self.answer]
        return self.factorization.directions[self.positions][:, filter_factors > 0] * np.sqrt(
            filter_factors[filter_factors > 0]
        )

    @cached_property
    def _refined(self) -> exact_powers.Refined | None:
        converges = self.factorization.conditions[self.answer] < 1e6 and self.rank == self.terms
        if not (isinstance(self.basis, Poly) and converges) or self.ridge or self.normal_equation:
            return None
        assert isinstance(self.design, ProductDesign)
        return exact_powers.refine(
            self.design, self.samples, self.design_weights, self.covariance_root
        )

    @cached_property
    def standard_errors(self) -> Array | None:
        if uncertainty.obstacle(self):
            return None
        noise = uncertainty.noise(self, self._refined.squares if self._refined else None)
        with np.errstate(over="ignore", invalid="ignore"):
            return noise * np.asarray(
                np.hypot.reduce(self.reported(self.covariance_root), 1, initial=0)
            )

    def interval(self, points: ArrayLike | tuple[ArrayLike, ...]) -> uncertainty.Intervals:
        """Half-widths of the 95% confidence and prediction intervals at points of shape (n, k)."""
        return uncertainty.intervals(self, as_points(points, len(self.domain), grids=False)[0])


def _squares(values: Array) -> float:
    return float(np.einsum("i,i->", values, values))
