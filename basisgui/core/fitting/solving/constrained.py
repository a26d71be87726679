"""Least squares under constraints, as a correction to the fit without them.

With the covariance root S of that fit, the weights w + S·z have a sum of squares, and of any
penalty, that is larger by ‖z‖². So the answer is the least z that meets the constraints.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Protocol, runtime_checkable

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.design import Design
from basisgui.core.bases.family import Family
from basisgui.core.data.samples import Scatter
from basisgui.core.errors import InputError
from basisgui.core.fitting.constraints import Constraints
from basisgui.core.fitting.estimate import Estimate, Estimator
from basisgui.core.fitting.inference.inference import CovarianceInference, Inference
from basisgui.core.fitting.inference.linear import LinearInference
from basisgui.core.fitting.inference.residuals import whitened
from basisgui.core.fitting.problem import Problem
from basisgui.core.linalg.constraints import Infeasible, Subspace, held_root
from basisgui.core.linalg.exchange import Unsettled, flat_fit, nearest_with_shape
from basisgui.core.models.linear import LinearModel
from basisgui.core.models.model import Model

# A direction with a singular value below this share of the largest counts as hardly determined.
_LEAST_SINGULAR_VALUE = 1e-5


@dataclass(frozen=True, eq=False)
class ConstrainedInference(CovarianceInference):
    """Intervals narrow to nothing at a fixed point. They take no credit for a shape, since the
    truth may have more slope or curvature than the fit wherever the shape holds the fit back.
    """

    # The covariance root with the shape's binding constraints held fixed as well.
    bound_root: Array
    # The inference without the constraints.
    free: Inference

    @property
    def no_interval_reason(self) -> str:
        if self.free.residual_dof > 0:
            return self.free.no_interval_reason
        return super().no_interval_reason

    def unexpressed_variance(self, points: Coordinates) -> Array | float:
        return self.free.unexpressed_variance(points)

    def loo_blocks(self) -> Iterator[tuple[Scatter, Array]]:
        bound = CovarianceInference(
            self.model, self.samples, self.rank, self.effective_dof, self.bound_root
        )
        return bound.loo_blocks()


@runtime_checkable
class _WeightedSum(Protocol):
    """A model that is linear in its coefficients, so that its gradient holds its terms."""

    coefficients: Array


@dataclass(eq=False)
class _TermsOf(Design):
    """The terms of such a model, where it is not made from a basis."""

    model: Model

    @property
    def count(self) -> int:
        return self.model.term_count

    @property
    def constant(self) -> None:
        return None

    @property
    def is_smooth(self) -> bool:
        return True

    def columns(self, points: Coordinates) -> Array:
        return self.model.gradient(points)

    def at_points(self, weights: Array, points: Coordinates) -> Array:
        return _with_coefficients(self.model, weights).at(points)


def constrained(estimate: Estimate, problem: Problem) -> Estimate:
    """Return the least-squares estimate under the constraints, given that without them."""
    constraints, model, inference = problem.constraints, estimate.model, estimate.inference
    if constraints is None:
        return estimate
    if not isinstance(model, _WeightedSum) or inference is None:
        return _nonlinear(estimate.family, problem, constraints)
    design = model.design if isinstance(model, LinearModel) else _TermsOf(model)

    shape = constraints.shape(design, problem.domain)
    values = np.append(inference.samples.extremes, constraints.values)
    slack = shape.slack_for(values) if shape else 0
    equalities = constraints.equalities(design)
    free = Subspace(model.coefficients, inference.covariance_root)
    with explained(estimate.family, constraints):
        # Where the samples determine every weight and the shape holds, points alone are exact.
        is_determined = inference.rank == design.count
        weights = free.meeting(equalities).origin if is_determined else None
        binding = equalities.rows[:0]
        if weights is None or (shape and len(shape.broken(weights, slack))):
            allowed = _reachable(inference, design, model.coefficients).meeting(equalities)
            weights = allowed.origin
            if shape:
                weights, binding = nearest_with_shape(allowed, shape, slack)

    model = _with_coefficients(model, weights)
    root = held_root(inference.covariance_root, equalities.rows)
    bound_root = held_root(root, binding)
    effective_dof = float(bound_root.shape[1])
    if inference.effective_dof < inference.covariance_root.shape[1]:
        # Under a penalty the leverages must be added up.
        blocks = inference.samples.blocks(model.block_rows)
        effective_dof = sum(float(np.sum(whitened(model, bound_root, b) ** 2)) for b in blocks)
    return replace(
        estimate,
        model=model,
        inference=ConstrainedInference(
            model=model,
            samples=inference.samples,
            rank=inference.rank,
            effective_dof=effective_dof,
            root=root,
            bound_root=bound_root,
            free=inference,
        ),
    )


def _nonlinear(family: Family, problem: Problem, constraints: Constraints) -> Estimate:
    # Imported only now, as the nonlinear families themselves are.
    from basisgui.core.fitting.solving.anchored import anchored

    if constraints.bends or not isinstance(family, Estimator):
        raise InputError(
            f"{family.title} cannot be held to a shape: choose a basis such as a polynomial, a "
            "spline or smooth."
        )
    with explained(family, constraints):
        return anchored(family, problem, constraints)


def _with_coefficients(model: Any, coefficients: Array) -> Model:
    if isinstance(model, LinearModel):
        # Made anew, since any weights that were refined are those without the constraints.
        return LinearModel(model.basis, model.domain, model.design, coefficients)
    return replace(model, coefficients=coefficients)


@contextmanager
def explained(family: Family, constraints: Constraints | None) -> Iterator[None]:
    """Turn a solver's failure to meet the constraints into a sentence."""
    wording = constraints.wording if constraints else "be 0 wherever the target is"
    try:
        yield
    except Infeasible:
        raise InputError(f"{family.heading} cannot {wording}.") from None
    except Unsettled:
        raise InputError(
            f"{family.heading} could not be made to {wording} everywhere: try a lower order."
        ) from None


def _reachable(inference: Inference, design: Design, coefficients: Array) -> Subspace:
    """Return the weights w + S·z, where ‖z‖² is what they cost beyond the unconstrained fit.

    Weights that the samples hardly determine, or not at all, may be huge, and would leave the
    constraints to round-off. They are drawn towards a flat fit by a trace of ridge.
    """
    root = inference.covariance_root
    if not isinstance(inference, LinearInference) or inference.ridge:
        return Subspace(coefficients, root)
    triangle = inference.answers.factorization.reduced.triangle[:, inference.positions]
    sizes = np.linalg.norm(triangle, axis=0) if design.unscaled else np.ones(len(root))
    flat = flat_fit(design, np.array([inference.samples.mean]), sizes)

    _, singular, Vt = np.linalg.svd(triangle @ flat.directions)
    singular = np.pad(singular, (0, len(Vt) - len(singular)))
    raised = singular.clip(min=_LEAST_SINGULAR_VALUE * singular[0] or 1.0)
    along = Vt @ ((coefficients - flat.origin) / flat.directions.diagonal())
    origin = flat.at(Vt.T @ (along * (singular / raised) ** 2))
    return Subspace(origin, flat.directions @ Vt.T / raised)
