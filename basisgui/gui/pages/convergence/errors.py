"""The errors that the Convergence page can draw, and the slope at which one falls."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.fitting.bias_variance import Decomposition, Noise, decompose
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Curve, Study
from basisgui.gui.widgets.form import Applies, always

# For the bias² and variance of a fit that is not linear in the values.
_DRAWS = 20
# An error within so many roundings of 0 is round-off.
ROUNDINGS = 1e3
# A fit meets its samples if it errs by less than this share of their variance.
_INTERPOLATED = 1e-10
# A slope is measured over the last factor of 4 in x, on at least so many points.
_SLOPE_SPAN, _SLOPE_POINTS = 4, 6
# A curve is straight if the slopes of its two halves differ by less than this share.
_STRAIGHT = 0.25


def has_formula(study: Study) -> bool:
    return study.fitting.source.kind == "formula"


def has_noise(study: Study) -> bool:
    source = study.fitting.source
    return source.kind == "formula" and source.noise > 0


class Kind(NamedTuple):
    title: str
    meaning: str
    applies: Applies = always


KINDS: dict[Curve, Kind] = {
    "training": Kind("training", "The mean squared error at the fitted samples."),
    "loo": Kind("leave-one-out", "The error in predicting each sample from the others."),
    "held_out": Kind("held-out", "The error at the samples that Keep every leaves out."),
    "true": Kind("true", "The error against the formula, over the whole domain.", has_formula),
    "bias": Kind("bias²", "The error of the mean fit over all draws of the noise.", has_noise),
    "variance": Kind("variance", "How much the fit varies from draw to draw.", has_noise),
    "sum": Kind("bias² + variance", "The true error to expect from any draw.", has_noise),
    "largest": Kind("largest", "Against a formula, anywhere in the domain; else at the samples."),
}

_OF_FIT: dict[Curve, Callable[[ScoredFit], float | None]] = {
    "loo": lambda scored: scored.fit.loo_mse,
    "held_out": lambda scored: scored.held_out_mse,
    "true": lambda scored: scored.true_mse,
}
_OF_DRAWS: dict[Curve, Callable[[Decomposition], float]] = {
    "bias": lambda parts: parts.bias_squared,
    "variance": lambda parts: parts.variance,
    "sum": lambda parts: parts.bias_squared + parts.variance,
}


class Slope(NamedTuple):
    """The straight line through the end of a curve on log-log axes."""

    power: float
    # Its two ends.
    x: Array
    y: Array


def squared_error(evaluator: Evaluator, fitting: Fitting, scored: ScoredFit, curve: Curve) -> float:
    """Return that error of the fit, in the square of the output's units; NaN if it has none."""
    fit, source = scored.fit, fitting.source
    if curve in _OF_DRAWS:
        assert source.kind == "formula"
        noise = Noise(deviation=source.noise, seed=source.seed, draws=_DRAWS)
        return _OF_DRAWS[curve](evaluator.remember(decompose, fit, noise, fitting.solver))
    if curve == "largest":
        if fit.true_max_error is None:
            return without_round_off(scored, fit.max_error * fit.max_error)
        return _finite(fit.true_max_error * fit.true_max_error)
    if curve == "training":
        return without_round_off(scored, fit.mse)
    return _finite(_OF_FIT[curve](scored))


def without_round_off(scored: ScoredFit, error: float | None) -> float:
    """Return a squared error at the samples, which is 0 for a fit that meets them all."""
    fit = scored.fit
    round_off = _INTERPOLATED * fit.samples.variance + fit.rounding**2
    if fit.effective_dof >= fit.samples.count and _finite(error) < round_off:
        return 0.0
    return _finite(error)


def final_slope(x: Array, y: Array, floor: float) -> Slope | None:
    """Return the power law that the curve ends in, above the floor; None if it ends in none."""
    usable = (x > 0) & (y > ROUNDINGS * floor)
    usable &= x >= x[usable].max(initial=0) / _SLOPE_SPAN
    if len(np.unique(x[usable])) < _SLOPE_POINTS:
        return None
    u, v = np.log(x[usable]), np.log(y[usable])
    power, offset = np.polyfit(u, v, deg=1)

    # A parabola's slope at the quarters is that of each half. Exponential decay steepens.
    curvature = np.polyfit(u, v, deg=2)[0]
    if abs(curvature) * np.ptp(u) > _STRAIGHT * abs(power):
        return None
    ends = np.array([u.min(), u.max()])
    return Slope(power=float(power), x=np.exp(ends), y=np.exp(offset + power * ends))


def _finite(error: float | None) -> float:
    if error is None or not np.isfinite(error):
        return np.nan
    return error
