"""How much each input and each term matters to a fit, whatever their units."""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Coordinates, Indices
from basisgui.core.bases.chosen import Chosen, ChosenDesign
from basisgui.core.bases.design import ProductDesign
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Samples, Scatter
from basisgui.core.data.spread import in_domain, spread_points
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.models.linear import LinearModel
from basisgui.core.models.model import Model
from basisgui.core.models.rational import RationalModel
from basisgui.core.progress import steps

# Shares are averaged over so many points: as many as keep points × terms × inputs to this work.
_LEAST_POINTS = 512
_MOST_POINTS = 8192
_WORK = 5e6
# Of more samples than this, a random choice stands for all.
_MOST_ROWS = 2000
# Terms up to this degree are centred. Higher ones have too many divisors, and are seldom read.
_CENTRED_DEGREE = 6

_effects: WeakKeyDictionary[Fit, Array] = WeakKeyDictionary()


class Shares(NamedTuple):
    """Sobol's indices: each input's share of the variance of a function."""

    # What the input does by itself. These add up to 1 at most.
    alone: Array
    # With all that it does together with other inputs. These add up to 1 at least.
    total: Array


def shares_of(fit: Fit) -> Shares:
    """Return each input's share of the variance of a fit."""
    return variance_shares(fit.model.at, fit.dataset, terms=fit.terms)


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
    if fit not in _effects:
        with np.errstate(all="ignore"):
            points = fit.scales.points(_some_rows(fit.samples).coordinates)
            _effects[fit] = _effects_at(fit.estimate.model, points)
    return _effects[fit]


def _effects_at(model: Model, points: Coordinates) -> Array:
    if isinstance(model, RationalModel):
        # Its gradient is by other parameters than its weights.
        columns = np.array([model.term(j, points) for j in steps(range(model.term_count))])
    else:
        columns = model.gradient(points)
    deviations = columns.std(axis=1)
    if not isinstance(model, LinearModel):
        return np.asarray(np.abs(model.weights) * deviations)

    # Scale each term to a deviation of 1, so that its weight is its effect.
    X = (columns.T - columns.mean(axis=1)) / np.where(deviations > 0, deviations, 1)
    w = model.coefficients * deviations
    if (constant := model.design.constant) is not None:
        # Terms that add up to 1, as B-splines do, all carry the mean, which is no effect.
        w -= constant * deviations * (model.coefficients @ columns.mean(axis=1))
    degrees = _degrees(model)
    if degrees is None:
        return np.abs(w)

    # From the highest degree down, each term hands its divisors the part that they can express.
    totals = degrees.sum(axis=1)
    low = np.flatnonzero((totals > 0) & (totals <= _CENTRED_DEGREE))
    for j in steps(low[np.argsort(-totals[low])].tolist()):
        divisors = low[(degrees[low] <= degrees[j]).all(axis=1) & (low != j)]
        beta = np.linalg.lstsq(X[:, divisors], X[:, j], rcond=None)[0]
        w[divisors] += w[j] * beta
        w[j] *= (X[:, j] - X[:, divisors] @ beta).std()
    return np.abs(w)


def _degrees(model: LinearModel) -> Indices | None:
    """Return each term's degree in each input; None unless the terms are a polynomial's."""
    basis, design = model.basis, model.design
    if isinstance(basis, Chosen) and isinstance(design, ChosenDesign):
        if basis.whole.is_polynomial and isinstance(design.whole, ProductDesign):
            return design.whole.terms.index[[0] * design.has_constant + list(design.kept)]
    elif basis.is_polynomial and isinstance(design, ProductDesign):
        return design.terms.index
    return None


def _distributed(units: Array, dataset: Dataset) -> list[Array]:
    """Return points of the unit box, moved to lie along each input as the target's do."""
    if dataset.observations.truth is not None and not dataset.observations.skipped:
        return list(in_domain(dataset.domain, units))
    pairs = zip(_some_rows(dataset.fitted).coordinates, units, strict=True)
    return [np.sort(x)[(u * len(x)).astype(np.intp)] for x, u in pairs]


def _some_rows(samples: Samples) -> Scatter:
    if samples.count <= _MOST_ROWS:
        return samples.rows(slice(None))
    return samples.rows(np.random.default_rng(0).choice(samples.count, _MOST_ROWS, replace=False))
