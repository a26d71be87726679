"""How a fit to a noisy formula varies from one draw of the noise to the next.

The points, the order and the ridge stay as they were fitted.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.basis import Basis
from basisgui.core.data.domain import Domain
from basisgui.core.data.spread import in_domain, spread_points
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.problem import Solver
from basisgui.core.fitting.procedure import fit_method
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.progress import steps

# Points per axis over which bias² and variance are averaged, for one input and for two.
_POINTS = {1: 500, 2: 40}
# And in all, for more.
_SPREAD = 2000
# A bias² below this share of the variance is round-off.
_NEGLIGIBLE = 1e-16


class Noise(NamedTuple):
    """How the noise is drawn again."""

    deviation: float
    seed: int
    draws: int


class Decomposition(NamedTuple):
    """The true error to expect is bias² + variance."""

    bias_squared: float
    variance: float
    # The mean of the fits over all draws, at these points.
    points: Coordinates
    mean: Array


def redrawn(fit: Fit, noise: Noise, solver: Solver, points: Coordinates) -> Array:
    """Return a row for each draw: the values of its fit at the points, or NaN if it has none."""
    samples = fit.samples.rows(slice(None))
    exact = _truth(fit, samples.coordinates)
    method = fit.method.but(ridge=fit.ridge)
    random = np.random.RandomState([noise.seed, 2])
    curves = np.full((noise.draws, len(points[0])), np.nan)
    for draw in steps(range(noise.draws)):
        values = exact + noise.deviation * random.standard_normal(len(exact))
        dataset = replace(fit.dataset, fitted=replace(samples, values=values))
        try:
            with np.errstate(all="ignore"):
                curves[draw] = fit_method(method, dataset, solver).model.at(points)
        except InputError:
            continue
    return curves


def decompose(fit: Fit, noise: Noise, solver: Solver) -> Decomposition:
    """Return bias² and variance: exact if the fit is linear in the values, and else from draws."""
    points = _even_points(fit.domain)
    with np.errstate(all="ignore"):
        if _is_linear(fit, solver):
            mean, variances = _exact_moments(fit, noise.deviation, points)
        else:
            # Each draw is also made with its sign changed. That cancels the linear part of the
            # noise in the mean, which would otherwise pass for a bias² of variance/draws.
            both = [noise, noise._replace(deviation=-noise.deviation)]
            curves = np.vstack([redrawn(fit, each, solver, points) for each in steps(both)])
            curves = curves[~np.isnan(curves).all(axis=1)]
            mean = curves.sum(axis=0) / len(curves)
            variances = ((curves - mean) ** 2).sum(axis=0) / len(curves)

        truth = _truth(fit, points)
        defined = ~np.isnan(truth)
        bias_squared = float(np.mean((mean - truth)[defined] ** 2))
        variance = float(np.mean(variances[defined]))
    if bias_squared < _NEGLIGIBLE * variance + fit.rounding**2:
        bias_squared = 0.0
    return Decomposition(bias_squared=bias_squared, variance=variance, points=points, mean=mean)


def _even_points(domain: Domain) -> Coordinates:
    if len(domain) not in _POINTS:
        return in_domain(domain, spread_points(_SPREAD, len(domain), seed=1))
    axes = [span.midpoints(_POINTS[len(domain)]) for span in domain]
    return [x.ravel() for x in np.meshgrid(*axes, indexing="ij")]


def _is_linear(fit: Fit, solver: Solver) -> bool:
    """Return whether the fit is plain least squares on a basis, with or without ridge."""
    method = fit.method
    if solver != "stable" or not isinstance(method.family, Basis):
        return False
    if fit.rank < fit.terms and method.family.design(fit.estimate.model.domain).unscaled:
        return False
    plain = Method(family=method.family, input=method.input, ridge=method.ridge)
    return method == plain


def _exact_moments(fit: Fit, deviation: float, points: Coordinates) -> tuple[Array, Array]:
    """Return the mean and variance at each point of a fit that is A·Z·y.

    With the covariance root S, A = φ(points)ᵀ·S and Z = Sᵀ·Xᵀ.
    """
    assert fit.inference is not None
    model, samples = fit.model, fit.samples
    S = fit.inference.covariance_root
    if not S.size:
        # The fit of least norm through every sample keeps no root. It is V/s, where X = U·s·Vᵀ.
        X = model.gradient(samples.rows(slice(None)).coordinates).T
        _, s, Vt = np.linalg.svd(X, full_matrices=False)
        S = Vt[: fit.rank].T / s[: fit.rank]

    # One pass over the samples. The solver first takes out their mean, which is Z's last row.
    size = S.shape[1] + 1
    ZZt = np.zeros((size, size))
    Z_noise = np.zeros(size)
    for block in samples.blocks(model.block_rows):
        Z = np.vstack([S.T @ model.gradient(block.coordinates), np.ones(block.count)])
        ZZt += Z @ Z.T
        Z_noise += Z @ (block.values - _truth(fit, block.coordinates))

    # The mean of the values goes wherever the terms do not carry a constant by themselves.
    A = model.gradient(points).T @ S
    left_over = np.zeros(len(A))
    assert isinstance(fit.method.family, Basis)
    if fit.method.family.design(fit.estimate.model.domain).constant is not None:
        left_over = (1 - A @ ZZt[:-1, -1]) / samples.count
    A = np.column_stack([A, left_over])

    mean = model.at(points) - A @ Z_noise
    variances = deviation**2 * np.sum(A @ ZZt * A, axis=1)
    return mean, variances


def _truth(fit: Fit, points: Coordinates) -> Array:
    truth = fit.dataset.observations.truth
    assert truth is not None
    return truth(points)
