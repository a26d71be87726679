"""95% intervals around a fit, and the reasons for which there may be none."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.errors import InputError

if TYPE_CHECKING:
    from basisgui.core.fitting.fit import Fit


class Intervals(NamedTuple):
    """Half-widths: for the fitted curve, and for a new measurement."""

    confidence: Array
    # With a σ column, the new measurement is taken to have the median σ.
    prediction: Array


def obstacle(fit: "Fit") -> str:
    """Why intervals would not be valid; empty if they would."""
    if fit.ridge:
        return "ridge biases the weights"
    if fit.rank < fit.terms:
        return "the weights are not unique"
    if fit.samples.sigma is None and fit.samples.count <= fit.rank:
        return "no samples are left over to measure the noise"
    if fit.distance > 1e-3:
        return "the normal equation missed the least-squares answer"
    return ""


def noise(fit: "Fit", squares: float | None = None) -> float:
    """What the covariance is scaled by: the residual deviation, or 1 where σ is given."""
    if fit.samples.sigma is not None:
        return 1.0
    count = fit.samples.count
    return math.sqrt((fit.mse * count if squares is None else squares) / (count - fit.rank))


def intervals(fit: "Fit", points: Coordinates) -> Intervals:
    if cause := obstacle(fit):
        raise InputError(f"No interval: {cause}.")
    from scipy.special import ndtri, stdtrit

    sigma = fit.samples.sigma
    quantile = stdtrit(fit.samples.count - fit.rank, 0.975) if sigma is None else ndtri(0.975)
    scale = quantile * noise(fit)
    one_sample = 1.0 if sigma is None else float(np.median(sigma))
    with np.errstate(over="ignore", invalid="ignore"):
        spread = np.linalg.norm(fit.covariance_root.T @ fit.design.columns(points), axis=0)
        return Intervals(scale * spread, scale * np.hypot(spread, one_sample))
