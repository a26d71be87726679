"""What models that are not linear in their parameters share: all the samples, and inference."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.data.samples import Samples
from basisgui.core.errors import InputError
from basisgui.core.fitting.inference.inference import CovarianceInference
from basisgui.core.fitting.problem import Problem
from basisgui.core.linalg.marquardt import Bounds, Linearized, lengths_of, levenberg_marquardt
from basisgui.core.linalg.subsets import Rows
from basisgui.core.models.model import Model
from basisgui.core.models.rational import RationalModel
from basisgui.core.models.typed import TypedModel

Nonlinear = TypeVar("Nonlinear", RationalModel, TypedModel)

# A solver holds this many rows at once. Of more it gets a subset, and `refined` takes in the rest.
_MOST_ROWS = 50_000
_BLOCK_ROWS = 8_192
# A combination of parameters with less than this share of their effect is not determined.
_LEAST_EFFECT = 1e-12
# Nor is a parameter whose variance would overflow.
_LEAST_LENGTH = 1e-290
# A parameter belongs to such a combination if it makes up more than this share of it.
_LEAST_SHARE = 1e-3


@dataclass(frozen=True, eq=False)
class TangentInference(CovarianceInference):
    """That of the linear model which touches a nonlinear one at the fit."""

    # Projects onto the combinations of scaled parameters that the samples do not determine.
    null_projector: Array

    @property
    def undetermined(self) -> Mask:
        """For each parameter, whether some other value of it would fit just as well."""
        return np.diag(self.null_projector) > _LEAST_SHARE**2

    @property
    def confounded(self) -> Mask:
        """For each pair of parameters, whether one can make up for a change in the other."""
        return np.abs(self.null_projector) > _LEAST_SHARE**2


def rows_to_solve(problem: Problem, family_title: str) -> Rows:
    """Return the problem's samples as a solver takes them; of very many, a subset."""
    if problem.ridge:
        raise InputError(f"Ridge needs a linear basis, and {family_title} is not one.")
    samples = problem.samples.rows(slice(None))
    factors = np.ones(samples.count) if samples.row_scale is None else 1 / samples.row_scale
    # Scaled so that squares neither overflow nor underflow, whatever the units.
    factors = factors / (np.abs(factors * samples.values).max() or 1.0)
    rows = Rows(points=samples.coordinates, values=samples.values, factors=factors)
    deviations = (rows.values - samples.mean) * factors
    return rows.subset(_MOST_ROWS, np.random.default_rng(0), deviations).with_edges_of(rows)


def refined(model: Nonlinear, samples: Samples, bounds: Bounds | None) -> Nonlinear:
    """Return a model that was fitted to a subset, moved to the least squares of all the samples."""
    if samples.count <= _MOST_ROWS:
        return model

    def linearize(points: Array) -> Linearized:
        triangle = _triangle(model.with_parameters(points[0]), samples)
        return Linearized(residuals=triangle[None, :, -1], jacobian=triangle.T[None, :-1])

    ends = levenberg_marquardt(
        linearize,
        model.parameters[None],
        iterations=30,
        tolerance=1e-12,
        bounds=bounds,
        first_damping=1e-10,
    )
    return model.with_parameters(ends.points[0])


def tangent_inference(model: Model, samples: Samples, free: Mask) -> TangentInference:
    """Return the inference for the `free` parameters; the others count as known."""
    triangle = _triangle(model, samples)
    if not np.isfinite(triangle).all():
        raise InputError("The model is undefined or infinite at some of the samples.")
    triangle = triangle[:, :-1][:, free]

    # Judge the rank with each derivative scaled to length 1, so that units do not matter.
    lengths = lengths_of(triangle.T)
    lengths[lengths < _LEAST_LENGTH] = 1.0
    _, s, vt = np.linalg.svd(triangle / lengths, full_matrices=False)
    rank = int((s > _LEAST_EFFECT).sum())
    root = np.zeros((len(free), rank))
    with np.errstate(over="ignore"):
        root[free] = vt[:rank].T / s[:rank] / lengths[:, None]
    null_projector = np.zeros((len(free), len(free)))
    null_projector[np.ix_(free, free)] = vt[rank:].T @ vt[rank:]
    return TangentInference(
        model=model,
        samples=samples,
        rank=rank,
        effective_dof=rank,
        root=root,
        null_projector=null_projector,
    )


@np.errstate(all="ignore")
def _triangle(model: Model, samples: Samples) -> Array:
    """R of the QR factorisation of the scaled gradients, with the residuals as a last column."""
    size = model.term_count + 1
    triangle = np.zeros((size, size))
    for block in samples.blocks(_BLOCK_ROWS):
        columns = np.vstack([model.gradient(block.coordinates), model.residuals(block)])
        if block.row_scale is not None:
            columns /= block.row_scale
        triangle = np.asarray(np.linalg.qr(np.hstack([triangle.T, columns]).T, mode="r"))
    return triangle
