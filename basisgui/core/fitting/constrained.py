"""Least squares under constraints, as a correction to the fit without them.

With the covariance root S of that fit, the weights w + S·z have a sum of squares, and of any
penalty, that is larger by ‖z‖². So the answer is the least z that meets the constraints.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.family import Family
from basisgui.core.data.samples import Scatter
from basisgui.core.errors import InputError
from basisgui.core.fitting.constraints import Constraints
from basisgui.core.fitting.estimate import Estimate
from basisgui.core.fitting.inference import CovarianceInference, Inference
from basisgui.core.fitting.linear_inference import LinearInference
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.residuals import block_rows, whitened
from basisgui.core.linalg.constraints import Infeasible, Subspace
from basisgui.core.linalg.exchange import Unsettled, nearest_with_shape, value_range
from basisgui.core.models.linear import LinearModel

# Weights that the samples leave open are this many times cheaper to move than any others.
_OPEN_REACH = 1e5
# A constraint repeats the others if it adds less than this share of the largest singular value.
_DEPENDENT = 1e-4


@dataclass(frozen=True, eq=False)
class ConstrainedInference(CovarianceInference):
    """Intervals narrow to nothing at a fixed point. They take no credit for a shape, since the
    truth may have more slope or curvature than the fit wherever the shape holds the fit back.
    """

    # The covariance root with the shape's binding constraints held fixed as well.
    bound_root: Array
    reason: str

    @property
    def no_interval_reason(self) -> str:
        return self.reason or super().no_interval_reason

    def loo_blocks(self) -> Iterator[tuple[Scatter, Array]]:
        bound = CovarianceInference(
            self.model, self.samples, self.rank, self.effective_dof, self.bound_root
        )
        return bound.loo_blocks()


def constrained(estimate: Estimate, problem: Problem) -> Estimate:
    """Return the least-squares estimate under the constraints, given that without them."""
    constraints, model, inference = problem.constraints, estimate.model, estimate.inference
    if constraints is None:
        return estimate
    if not isinstance(model, LinearModel) or inference is None:
        raise not_linear(estimate.family)

    root = inference.covariance_root
    directions = np.hstack([root, _open_directions(inference, model)])
    shape = constraints.shape(model.design, problem.domain)
    equalities = constraints.equalities(model.design)
    with explained(estimate.family, constraints):
        allowed = Subspace(model.coefficients, directions).meeting(equalities)
        weights, binding = allowed.origin, equalities.rows[:0]
        if shape:
            slack = value_range(np.array(inference.samples.extremes))
            weights, binding = nearest_with_shape(allowed, shape, slack)

    model = LinearModel(model.basis, model.domain, model.design, weights)
    root = _held(root, equalities.rows)
    bound_root = _held(root, binding)
    effective_dof = float(bound_root.shape[1])
    if inference.effective_dof < inference.covariance_root.shape[1]:
        # Under a penalty the leverages must be added up.
        blocks = inference.samples.blocks(block_rows(model))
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
            reason=inference.no_interval_reason if inference.residual_dof > 0 else "",
        ),
    )


def not_linear(family: Family) -> InputError:
    return InputError(
        f"{family.title} cannot be held to a point or a shape: choose a basis such as a polynomial "
        "or a spline."
    )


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


def _open_directions(inference: Inference, model: LinearModel) -> Array:
    """Return long steps in the directions that change the fit at no sample."""
    count = model.design.count - inference.covariance_root.shape[1]
    if not count or not isinstance(inference, LinearInference):
        return np.empty((model.design.count, 0))
    triangle = inference.answers.factorization.reduced.triangle[:, inference.positions]
    sizes = np.linalg.norm(triangle, axis=0)
    if not model.design.unscaled:
        sizes[:] = sizes.max()
    sizes[sizes == 0] = 1
    _, _, Vt = np.linalg.svd(triangle / sizes)
    return _OPEN_REACH * (Vt[-count:] / sizes).T


def _held(root: Array, rows: Array) -> Array:
    """Return the covariance root that is left once rows·weights is fixed."""
    seen = rows @ root
    lengths = np.linalg.norm(seen, axis=1)
    # A row of round-off, as every odd term gives at 0, fixes nothing.
    matters = lengths > 1e-14 * np.abs(root).max(initial=0)
    if not matters.any():
        return root
    seen = seen[matters] / lengths[matters, None]
    _, singular, Vt = np.linalg.svd(seen, full_matrices=len(seen) < seen.shape[1])
    return root @ Vt[(singular > _DEPENDENT * singular[0]).sum() :].T
