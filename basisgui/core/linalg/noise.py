"""Measures how the size of the noise changes with the fitted value, or along an input.

The log of the noise's deviation is a low polynomial in one covariate. Each candidate is fitted to
the residuals by Fisher's scoring, and the least BIC wins. The likelihood is Student's, so that a
few outliers do not pass for a noisy stretch.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.domain import Interval

# The degrees of freedom of Student's distribution, and the steps of scoring that it needs.
_TAILS, _STEPS = 6.0, 5
# Noise that grows as a power of the value is straight in log(value + offset). These offsets are
# shares of the values' range.
_OFFSETS = (0.008, 0.04, 0.2)
_VALUE_DEGREES, _INPUT_DEGREES = (1, 2), (1, 2, 3)
_WIDTH = 1 + max(_INPUT_DEGREES)
# No sample is taken to be more than this many times as precise as the noisiest.
_WIDEST_RATIO = 300.0
# Each coefficient needs at least so many degrees of freedom of the residuals.
_DOF_PER_COEFFICIENT = 6
# The loudest noise must show in this many. Fewer may be a peak that the fit has missed.
_LOUDEST_DOF = 4
# The quietest must hold for so many samples, so that none gets a weight that it alone vouches for.
_QUIETEST_ROWS = 3


class Covariate(NamedTuple):
    # 0 for the fitted value, and then the inputs.
    column: int
    span: Interval
    degree: int
    offset: float | None = None

    def at(self, columns: Sequence[Array]) -> Array:
        """Return the covariate, which runs from −1 to 1."""
        u = self.span.unit(columns[self.column]).clip(0, 1)
        if self.offset is not None:
            u = np.log1p(u / self.offset) / math.log1p(1 / self.offset)
        return 2 * u - 1


@dataclass(frozen=True, eq=False)
class NoiseCurve:
    """The deviation of the noise, relative to that of a typical sample."""

    covariate: Covariate
    coefficients: Array
    # The limits on the log of the deviation.
    limits: Interval
    # What the curve adds to the log-likelihood of even noise, and what its freedom costs.
    gain: float
    cost: float

    def at(self, values: Array, points: Coordinates) -> Array:
        """Return the deviation at points where the fit has these values."""
        logs = _powers([self.covariate], [values, *points])[0] @ self.coefficients
        return np.asarray(np.exp(logs.clip(*self.limits)))


def fit_noise(
    points: Coordinates, fitted: Array, variances: Array, dofs: Array
) -> NoiseCurve | None:
    """Return the likeliest curve, or None if even noise is likelier.

    Each sample has a fitted value, and an estimate of its variance with `dofs` degrees of freedom.
    """
    columns = [fitted, *points]
    total_dof = float(dofs.sum())
    covariates = [
        covariate
        for covariate in _covariates(columns)
        if covariate.degree == 0 or _DOF_PER_COEFFICIENT * (covariate.degree + 1) <= total_dof
    ]
    if len(covariates) <= 1:
        return None
    designs = _powers(covariates, columns)
    least = np.average(variances, weights=dofs) / _WIDEST_RATIO**2
    coefficients, likelihoods = _scored(designs, variances + least, dofs)

    degrees = np.array([covariate.degree for covariate in covariates])
    costs = degrees * math.log(total_dof) / 2 + (degrees > 0) * math.log(len(covariates))
    best = int(np.argmax(likelihoods - costs))
    if best == 0:
        return None
    logs = designs[best] @ coefficients[best]
    typical = float(np.median(logs))
    coefficients[best, 0] -= typical
    loudest_first = np.argsort(-logs)
    shown = np.searchsorted(np.cumsum(dofs[loudest_first]), _LOUDEST_DOF)
    highest = float(logs[loudest_first[shown]]) - typical
    lowest = float(logs[loudest_first[-_QUIETEST_ROWS]]) - typical
    return NoiseCurve(
        covariate=covariates[best],
        coefficients=coefficients[best],
        limits=Interval(max(lowest, highest - math.log(_WIDEST_RATIO)), highest),
        gain=float(likelihoods[best] - likelihoods[0]),
        cost=float(costs[best]),
    )


def _covariates(columns: Sequence[Array]) -> list[Covariate]:
    """The first stands for even noise."""
    covariates = [Covariate(column=0, span=Interval(0, 1), degree=0)]
    for column, x in enumerate(columns):
        span = Interval(float(x.min()), float(x.max()))
        if not span.high > span.low:
            continue
        if column == 0:
            covariates += [Covariate(column, span, degree) for degree in _VALUE_DEGREES]
            covariates += [Covariate(column, span, 1, offset) for offset in _OFFSETS]
        elif len(columns) == 2:
            covariates += [Covariate(column, span, degree) for degree in _INPUT_DEGREES]
        else:
            covariates.append(Covariate(column, span, 1))
    return covariates


def _powers(covariates: Sequence[Covariate], columns: Sequence[Array]) -> Array:
    """Each covariate's powers up to its degree, padded with zeros: (covariates, n, terms)."""
    t = np.array([covariate.at(columns) for covariate in covariates])
    is_used = np.arange(_WIDTH) <= np.array([[covariate.degree] for covariate in covariates])
    return np.asarray(np.polynomial.polynomial.polyvander(t, _WIDTH - 1) * is_used[:, None])


def _scored(designs: Array, variances: Array, dofs: Array) -> tuple[Array, Array]:
    """For designs of shape (candidates, n, terms): the coefficients and the log-likelihoods."""
    weighted = designs.swapaxes(1, 2) * dofs
    regression = np.linalg.solve(weighted @ designs + 1e-6 * np.eye(_WIDTH), weighted)
    information = 2 * _TAILS / (_TAILS + 3)

    # The log of a normal error's size is on average 0.64 below that of its deviation.
    variances = variances[:, None]
    coefficients = regression @ (np.log(variances) / 2 + 0.64)
    for _ in range(_STEPS):
        ratios = _ratios(variances, designs @ coefficients)
        slopes = (_TAILS + 1) * ratios / (_TAILS + ratios) - 1
        coefficients += regression @ slopes / information

    logs = designs @ coefficients
    densities = -logs - (_TAILS + 1) / 2 * np.log1p(_ratios(variances, logs) / _TAILS)
    return coefficients[..., 0], densities[..., 0] @ dofs


def _ratios(variances: Array, log_deviations: Array) -> Array:
    """Each measured variance over the modelled one, which a wild step must not make overflow."""
    return np.asarray(variances * np.exp(-2 * np.maximum(log_deviations, -100)))
