"""A rational function or a typed model that must pass through given points.

Each point joins the samples with a large weight, so that the family's own search finds the right
minimum and keeps its guarantees. Newton's steps then close what is left of the gap.
"""

from dataclasses import replace

import numpy as np

from basisgui.core.data.samples import Samples, Scatter
from basisgui.core.fitting.constraints import Constraints
from basisgui.core.fitting.estimate import Estimate, Estimator
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.solving.nonlinear import TangentInference
from basisgui.core.linalg.constraints import Infeasible, held_root
from basisgui.core.models.rational import RationalModel
from basisgui.core.models.typed import TypedModel

# A point outweighs all the samples together by this much. Far more would stall the search.
_WEIGHT = 1e5
_NEWTON_STEPS = 4
# The search must come within the first share of the values' size, and the steps within the second.
_NEAR = 1e-2
_MET = 1e-10


def anchored(family: Estimator, problem: Problem, constraints: Constraints) -> Estimate:
    """Return the least-squares estimate that meets the constraints' points."""
    samples = _with_points(problem.samples, constraints)
    estimate = family.least_squares(replace(problem, samples=samples, constraints=None))
    model, inference = estimate.model, estimate.inference
    assert isinstance(model, RationalModel | TypedModel)
    assert isinstance(inference, TangentInference)

    points = list(constraints.points)
    size = max(map(abs, samples.extremes))
    for allowed in [_NEAR] * _NEWTON_STEPS + [_MET]:
        with np.errstate(all="ignore"):
            gaps = constraints.values - model.at(points)
            rows = model.gradient(points).T
        if not (np.abs(gaps) <= allowed * size).all():
            raise Infeasible
        rows = np.nan_to_num(rows, posinf=0, neginf=0)
        if np.abs(gaps).max() <= 1e-6 * _MET * size:
            break
        step = inference.root @ np.linalg.lstsq(rows @ inference.root, gaps)[0]
        model = model.with_parameters(model.parameters + step)

    root = held_root(inference.root, rows)
    inference = replace(
        inference, model=model, samples=problem.samples, root=root, effective_dof=root.shape[1]
    )
    return replace(estimate, model=model, inference=inference)


def _with_points(samples: Samples, constraints: Constraints) -> Scatter:
    rows = samples.rows(slice(None))
    scales = np.ones(rows.count) if rows.row_scale is None else rows.row_scale
    weights = scales**-2.0
    heavy = np.full(len(constraints.values), _WEIGHT * weights.sum())
    return Scatter(
        coordinates=tuple(np.hstack([rows.coordinates, constraints.points])),
        values=np.append(rows.values, constraints.values),
        weights=np.append(weights, heavy),
    )
