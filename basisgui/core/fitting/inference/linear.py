"""Inference for a linear basis, read off the factorisation that fitted it when first asked for."""

import math
from dataclasses import dataclass, field

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.basis import Basis, Refined
from basisgui.core.bases.design import Design
from basisgui.core.caching import cached_property
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import Scatter
from basisgui.core.fitting.inference.inference import Inference
from basisgui.core.fitting.inference.residuals import SquaredErrors, squared_errors
from basisgui.core.linalg.factorization import largest_singular_value, singular_values
from basisgui.core.linalg.leverage import LeaveOneOut, LooScore
from basisgui.core.linalg.normal import NormalEquation
from basisgui.core.models.linear import LinearModel

# With more terms the condition number is estimated, since an SVD would cost more than the fit.
_EXACT_CONDITION_TERMS = 400
# Beyond this condition number, iterative refinement does not converge.
_REFINABLE_CONDITION = 1e6
# Weights that are further than this share from the stable ones are not the least-squares answer.
_TOLERABLE_DISTANCE = 1e-3


@dataclass(eq=False, kw_only=True)
class LinearInference(Inference):
    basis: Basis
    domain: Domain
    design: Design
    # The answers that were solved together, such as every order of a sweep, and which this is.
    answers: LeaveOneOut
    index: int = 0
    # Where the design's terms stand among those of the answers.
    positions: Indices | slice = field(default_factory=lambda: slice(None))
    ridge: float = 0.0

    def __post_init__(self) -> None:
        factorization = self.answers.factorization
        self.samples = factorization.reduced.samples
        self.rank = factorization.ranks[self.index]
        self.effective_dof = factorization.effective_dofs[self.index]
        self.coefficients = factorization.weights[self.index, self.positions]

    @property
    def model(self) -> LinearModel:  # type: ignore[override]
        # Made anew each time: a model that this object kept would form a cycle with it, and the
        # samples would then outlive their last use until garbage is collected.
        return LinearModel(
            basis=self.basis,
            domain=self.domain,
            design=self.design,
            coefficients=self.coefficients,
            known_weights=self._known_weights,
        )

    @property
    def covariance_root(self) -> Array:
        factorization = self.answers.factorization
        factors = factorization.filter_factors[self.index]
        used = factors > 0
        return factorization.directions[self.positions][:, used] * np.sqrt(factors[used])

    @cached_property
    def squared_errors(self) -> SquaredErrors:
        """Of a sweep over scattered samples, one pass gives those of every order."""
        is_sweep = len(self.answers.factorization.weights) > 1 and not self.ridge
        if is_sweep and isinstance(self.samples, Scatter):
            return SquaredErrors(*self.answers.squared_errors[:, self.index].tolist())
        return squared_errors(self.model, self.samples)

    @property
    def loo(self) -> LooScore | None:
        return self.answers.scores[self.index]

    @cached_property
    def condition(self) -> float | None:
        terms = self.design.count
        if self.rank < terms:
            return None
        reduced = self.answers.factorization.reduced
        if terms > _EXACT_CONDITION_TERMS and not (self.ridge or self.design.unscaled):
            triangle = reduced.triangle[:terms, self.positions]
            return largest_singular_value(triangle) * largest_singular_value(self.covariance_root)
        singular = singular_values(reduced, self.positions)
        return float(singular[0] / singular[-1])

    @property
    def no_interval_reason(self) -> str:
        if self.ridge:
            return "ridge biases the weights"
        if self.rank < self.design.count:
            return "the weights are not unique"
        return super().no_interval_reason

    @property
    def standard_errors(self) -> Array | None:
        errors = super().standard_errors
        squares = self.squared_errors.weighted
        if errors is None or self.samples.sigma is not None or not self._refined or not squares:
            return errors
        # Exact residuals measure the noise even where it is as small as round-off.
        return errors * math.sqrt(self._refined.squares / squares)

    @cached_property
    def _refined(self) -> Refined | None:
        condition = self.answers.factorization.conditions[self.index]
        if self.ridge or self.rank < self.design.count or not condition < _REFINABLE_CONDITION:
            return None
        return self.basis.refine(self.domain, self.samples, self.coefficients, self.covariance_root)

    def _known_weights(self) -> Array | None:
        return self._refined.weights if self._refined else None


@dataclass(eq=False, kw_only=True)
class NormalEquationInference(LinearInference):
    """The textbook's weights, with the stable solver's rank and leverages."""

    equation: NormalEquation
    stable_weights: Array

    @classmethod
    def in_place_of(
        cls, stable: LinearInference, equation: NormalEquation
    ) -> "NormalEquationInference":
        factorization = stable.answers.factorization
        weights = np.zeros_like(factorization.weights[:1])
        weights[0, stable.positions] = equation.design_weights
        return cls(
            basis=stable.basis,
            domain=stable.domain,
            design=stable.design,
            answers=LeaveOneOut(factorization.only(stable.index, weights)),
            positions=stable.positions,
            ridge=stable.ridge,
            equation=equation,
            stable_weights=stable.model.weights,
        )

    @cached_property
    def distance(self) -> float:
        """How far the weights are from the stable ones, as a share of those."""
        with np.errstate(all="ignore"):
            gap = float(np.abs(self.model.weights - self.stable_weights).max())
        return gap / (float(np.abs(self.stable_weights).max()) or 1.0)

    @property
    def condition(self) -> float | None:
        return self.equation.condition if math.isfinite(self.equation.condition) else None

    @property
    def no_interval_reason(self) -> str:
        if reason := super().no_interval_reason:
            return reason
        if self.distance > _TOLERABLE_DISTANCE:
            return "the normal equation missed the least-squares answer"
        return ""

    @property
    def _refined(self) -> None:
        return None

    def _known_weights(self) -> Array | None:
        return self.equation.reported
