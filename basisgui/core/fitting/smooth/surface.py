"""Fits a smooth function of several inputs: a Gaussian process, written as a finite sum."""

import math
from dataclasses import dataclass, replace

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.places import Places
from basisgui.core.fitting.smooth.averaging import Normal, Prior, average
from basisgui.core.fitting.smooth.tuning import Settings, tune
from basisgui.core.models.surface import SurfaceTerms
from basisgui.core.progress import steps

# The prior is tuned on at most so many places, and centres are picked from at most so many.
_TUNED_PLACES, _CENTRE_PLACES = 500, 2000
# The most centres, and the most places times centres squared: a few seconds of work.
_MOST_CENTRES, _MOST_WORK = 1000, 4e10
# A part of the prior is left out if, over all the samples, it has less variance than this many
# times the noise of one.
_FAINT_WAVE, _FAINT_BUMPS = 0.01, 1.0
# Nor can a centre add less than this share of the joint part's variance without loss of digits.
_PRECISION = 1e-12
# The overall strength is integrated out both in tuning and in the fit; this is the second charge.
_STRENGTH_COST = 2.0
# Each tuned setting uses up about this much of a degree of freedom.
_TUNING_DOF = 0.5
_BLOCK_PLACES = 2048


@dataclass(frozen=True, eq=False)
class Surface:
    """In the units of the places. Variances are in units of the noise's."""

    terms: SurfaceTerms
    weights: Array
    covariance_root: Array
    effective_dof: float
    log_evidence: float
    # The weighted sum of squared residuals.
    squares: float
    # The joint part's variance, and the matrix that makes its bumps independent with variance 1.
    joint_variance: float
    whitening: Array

    def remainder(self, units: Array) -> Array:
        """The variance of the joint part that its centres cannot express, at each point."""
        expressed = np.sum((self.whitening.T @ self.terms.bumps(units)) ** 2, axis=0)
        return np.asarray(self.joint_variance * np.maximum(1 - expressed, 0))


def fit_surface(places: Places) -> Surface:
    """The posterior under the likeliest prior."""
    tuned = tune(places.thinned(_TUNED_PLACES))
    settings = tuned.settings
    terms, whitening, root = _terms(places, settings)

    # Terms are made independent before their products are summed, which keeps their digits.
    linear = len(root) - len(whitening)
    sums = np.zeros((len(root) + 2, len(root) + 2))
    for start in steps(range(0, places.count, _BLOCK_PLACES)):
        block = slice(start, start + _BLOCK_PLACES)
        columns = terms.columns(places.units[:, block])
        columns[1 : linear + 1] *= root.diagonal()[:linear, None]
        columns[linear + 1 :] = root[linear:, linear:].T @ columns[linear + 1 :]
        columns = np.vstack([columns, places.values[block]]) * np.sqrt(places.weights[block])
        sums += columns @ columns.T

    # The constant goes unpenalised, and the rest is scaled to variance 1 over the samples.
    total_weight, means = sums[0, 0], sums[0, 1:] / sums[0, 0]
    centred = sums[1:, 1:] - total_weight * np.outer(means, means)
    scale = math.sqrt(places.rows / centred[:-1, :-1].trace())
    normal = Normal(
        gram=centred[:-1, :-1],
        moments=centred[:-1, -1],
        squares=float(centred[-1, -1]),
        free_count=1,
    )
    posterior = average(places, normal, [Prior(root=scale * np.eye(len(root)), log_chance=0.0)])

    def with_constant(independent: Array) -> Array:
        return np.concatenate([[-means[:-1] @ independent], root @ independent])

    w, dof = posterior.weights, posterior.effective_dof + 1
    constant = np.eye(terms.count, 1)
    return Surface(
        terms=terms,
        weights=with_constant(w) + means[-1] * constant[:, 0],
        covariance_root=np.hstack(
            [with_constant(posterior.covariance_root), constant / math.sqrt(total_weight)]
        ),
        effective_dof=dof + min(_TUNING_DOF * tuned.dof, (places.independent - dof) / 2),
        log_evidence=posterior.log_evidence - tuned.complexity + _STRENGTH_COST,
        squares=max(float(normal.squares + w @ (normal.gram @ w - 2 * normal.moments)), 0),
        joint_variance=settings.joint_variance * scale**2 * posterior.typical_ratio,
        whitening=whitening,
    )


def _terms(places: Places, settings: Settings) -> tuple[SurfaceTerms, Array, Array]:
    """The terms that matter, the whitening of the bumps, and a root of the weights' covariance."""
    from scipy.linalg import block_diag
    from scipy.linalg.lapack import dpstrf, dtrtri

    total_weight = float(places.weights.sum())
    varies = np.array([u.any() for u in places.units])
    wave_variances: Array = settings.spectrum[0] * varies[:, None]
    wave_inputs, wave_numbers = np.nonzero(wave_variances * total_weight > _FAINT_WAVE)
    candidates = places.thinned(_CENTRE_PLACES).units
    terms = SurfaceTerms(
        wave_inputs=wave_inputs,
        wave_numbers=wave_numbers,
        centres=candidates,
        stretches=settings.stretches,
        shape=settings.shape,
    )

    # Pivoted Cholesky takes the centre that the others express least, until what is left is faint.
    # Slightly unequal scales keep round-off from deciding between equals.
    scales = 1 + 1e-5 * np.random.default_rng(0).random(size=candidates.shape[1:])
    kernel = terms.bumps(candidates) * scales * scales[:, None]
    tolerance = max(_FAINT_BUMPS / (settings.joint_variance * total_weight), _PRECISION)
    factor, pivots, rank, _ = dpstrf(
        kernel.T, tol=min(tolerance, 0.5), lower=True, overwrite_a=True
    )
    rank = min(rank, _MOST_CENTRES, math.isqrt(int(_MOST_WORK / places.count)))
    chosen = pivots[:rank] - 1
    lower = np.tril(factor[:rank, :rank]) / scales[chosen, None]
    whitening = dtrtri(lower, lower=True)[0].T

    variances = [settings.plane_variance * varies, wave_variances[wave_inputs, wave_numbers]]
    root = block_diag(
        np.diag(np.sqrt(np.concatenate(variances))),
        math.sqrt(settings.joint_variance) * whitening,
    )
    return replace(terms, centres=candidates[:, chosen]), whitening, root
