"""How much each input and each term matters to a fit, whatever their units."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Coordinates, Indices
from basisgui.core.bases.chosen import ChosenDesign
from basisgui.core.bases.design import ProductDesign
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Samples, Scatter
from basisgui.core.data.spread import in_domain, spread_points
from basisgui.core.fitting.fit import Fit
from basisgui.core.models.linear import LinearModel
from basisgui.core.models.rational import RationalModel
from basisgui.core.progress import steps

# Shares are averaged over so many points: as many as keep points × terms × inputs to this work.
_LEAST_POINTS = 512
_MOST_POINTS = 8192
_WORK = 5e6
# Of more samples than this, a random choice stands for all.
_MOST_ROWS = 2000


class Shares(NamedTuple):
    """Sobol's indices: each input's share of the variance of a function."""

    # What the input does by itself. These add up to 1 at most.
    alone: Array
    # With all that it does together with other inputs. These add up to 1 at least.
    total: Array


def variance_shares(
    function: Callable[[Coordinates], Array], dataset: Dataset, terms: int = 1
) -> Shares:
    """Return the shares as the inputs vary independently, each as it does among the samples."""
    k = dataset.dimension
    count = int(np.clip(_WORK / (terms * k), _LEAST_POINTS, _MOST_POINTS))
    u = spread_points(count, 2 * k, seed=0)
    A = _distributed(u[0::2], dataset)
    B = _distributed(u[1::2], dataset)

    with np.errstate(all="ignore"):
        # Exchange one input at a time between the two sets of points.
        f_A = function(A)
        f_B = function(B)
        f_AB = np.array([function([*A[:i], B[i], *A[i + 1 :]]) for i in steps(range(k))])
        f_BA = np.array([function([*B[:i], A[i], *B[i + 1 :]]) for i in steps(range(k))])
    values = np.vstack([f_A, f_B, f_AB, f_BA])
    defined = np.isfinite(values).all(axis=0)
    values = values[:, defined]
    if not values.size or values.std() <= 64 * EPSILON * np.abs(values).max():
        return Shares(alone=np.zeros(k), total=np.zeros(k))

    # Jansen's formula for the total. Where an input acts alone, its two changes cancel exactly.
    change_in_A = (f_AB - f_A)[:, defined] / values.std()
    change_in_B = (f_BA - f_B)[:, defined] / values.std()
    total = np.mean(change_in_A**2 + change_in_B**2, axis=1) / 4
    together = np.mean((change_in_A + change_in_B) ** 2, axis=1) / 4
    return Shares(alone=(total - together).clip(0, 1), total=total.clip(0, 1))


def term_effects(fit: Fit) -> Array:
    """Return how far each term moves the fit: the standard deviation of weight × term.

    A polynomial's terms are first centred, so that the origin of an input does not matter either.
    """
    model = fit.estimate.model
    with np.errstate(all="ignore"):
        points = fit.scales.points(_some_rows(fit.samples).coordinates)
        columns = model.gradient(points)
        if not isinstance(model, LinearModel):
            if isinstance(model, RationalModel):
                # Its gradient is by other parameters than its weights.
                columns = np.array([model.term(j, points) for j in steps(range(model.term_count))])
            return np.asarray(np.abs(model.weights) * columns.std(axis=1))

        # A whole polynomial is computed in Chebyshev terms, which are centred already.
        design = model.design
        if isinstance(design, ChosenDesign) and isinstance(design.whole, ProductDesign):
            degrees = design.whole.terms.index[list(design.kept)]
            if design.has_constant and design.whole.terms.levels is not None:
                return _centred_effects(model.coefficients, columns, degrees)
        return np.asarray(np.abs(model.coefficients) * columns.std(axis=1))


def _centred_effects(weights: Array, columns: Array, degrees: Indices) -> Array:
    """Return the effects once each term has handed its divisors the part that they can express.

    The first weight is the constant's, which has no row of degrees.
    """
    deviations = columns[1:].std(axis=1)
    X = (columns[1:].T - columns[1:].mean(axis=1)) / np.where(deviations > 0, deviations, 1)
    w = weights[1:] * deviations
    effects = np.zeros(len(w))
    for j in steps(np.argsort(-degrees.sum(axis=1)).tolist()):
        divides = (degrees <= degrees[j]).all(axis=1)
        divides[j] = False
        beta = np.linalg.lstsq(X[:, divides], X[:, j], rcond=None)[0]
        w[divides] += w[j] * beta
        effects[j] = abs(w[j]) * (X[:, j] - X[:, divides] @ beta).std()
    return np.concatenate([[0.0], effects])


def _distributed(units: Array, dataset: Dataset) -> list[Array]:
    """Return points of the unit box, moved to lie along each input as the target's do."""
    if dataset.observations.truth is not None:
        return list(in_domain(dataset.domain, units))
    pairs = zip(_some_rows(dataset.fitted).coordinates, units, strict=True)
    return [np.sort(x)[(u * len(x)).astype(np.intp)] for x, u in pairs]


def _some_rows(samples: Samples) -> Scatter:
    if samples.count <= _MOST_ROWS:
        return samples.rows(slice(None))
    return samples.rows(np.random.default_rng(0).choice(samples.count, _MOST_ROWS, replace=False))
