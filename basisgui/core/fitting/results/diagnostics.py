"""Whether a fit's residuals look like noise: their shape, their order, and their repeats."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.caching import cached_property
from basisgui.core.data.samples import Scatter
from basisgui.core.fitting.inference.residuals import scaled_residuals
from basisgui.core.fitting.results.fit import Fit

# Each test calls pure noise faulty once in a hundred times.
_LEVEL = 0.01
# Anderson and Darling's statistic at that level, with Stephens's correction for few samples.
_NOT_NORMAL = 1.035
# Among many samples, departures that are too small to matter are significant too.
_STRAIGHT_ENOUGH = 0.997
_SLIGHT_CORRELATION = 0.1
_FEWEST_SAMPLES = 8
_MOST_LAGS = 30
# Residuals within this many times the values' rounding are round-off.
_ROUND_OFF = 100


class LackOfFit(NamedTuple):
    """The F test of the misfit at repeated inputs against the scatter among the repeats."""

    f: float
    misfit_dof: float
    repeat_dof: int
    p: float

    def __str__(self) -> str:
        degrees = f"{round(self.misfit_dof, 1):g}, {self.repeat_dof}"
        chance = "p < 0.001" if self.p < 0.001 else f"p = {self.p:.2g}"
        return f"F({degrees}) = {self.f:.3g}, {chance}"


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """Of the residuals as the fit counts them: on its scale, weighted, and without outliers."""

    fit: Fit

    @cached_property
    def residuals(self) -> Array:
        """In order along a single input, and else in the order of the samples."""
        with np.errstate(all="ignore"):
            return scaled_residuals(self.fit.estimate.model, self._samples)

    @cached_property
    def ordered(self) -> Array:
        return np.sort(self.residuals)

    @cached_property
    def normal_scores(self) -> Array:
        """Where each ordered residual is expected under a standard normal law, after Blom."""
        from scipy.special import ndtri

        count = len(self.residuals)
        return ndtri((np.arange(1, count + 1) - 3 / 8) / (count + 1 / 4))

    @cached_property
    def autocorrelations(self) -> Array:
        """At the lags 1, 2, …"""
        z = self._standardised
        lags = range(1, max(min(len(z) // 3, _MOST_LAGS), 1) + 1)
        return np.array([z[lag:] @ z[:-lag] for lag in lags]) / (z @ z)

    @cached_property
    def anderson_darling(self) -> float:
        """A², the weighted distance between the residuals' distribution and a normal one."""
        from scipy.special import log_ndtr

        z = np.sort(self._standardised)
        count = len(z)
        odd = 2 * np.arange(1, count + 1) - 1
        return -count - float(odd @ (log_ndtr(z) + log_ndtr(-z[::-1]))) / count

    @cached_property
    def lack_of_fit(self) -> LackOfFit | None:
        """None unless inputs repeat with unlike values, at more places than the fit has terms."""
        from scipy.special import fdtrc

        samples = self._samples
        order = np.lexsort(samples.coordinates)
        moves = np.any([np.diff(x[order]) != 0 for x in samples.coordinates], axis=0)
        place = np.concatenate([[0], np.cumsum(moves)])
        repeat_dof = samples.count - int(place[-1]) - 1
        misfit_dof = int(place[-1]) + 1 - self.fit.effective_dof
        if self.fit.inference is None or repeat_dof < 1 or misfit_dof < 1:
            return None

        # Split the weighted sum of squares into that of each place's mean, and that about it.
        scale = np.ones(samples.count) if samples.row_scale is None else samples.row_scale[order]
        residuals = self.residuals[order]
        means = np.bincount(place, residuals / scale) / np.bincount(place, scale**-2)
        misfit = means[place] / scale
        misfit_squares = float(misfit @ misfit)
        repeat_squares = float(np.sum((residuals - misfit) ** 2))
        # Rows that are mere copies say nothing about the noise.
        if repeat_squares <= 1e-20 * misfit_squares:
            return None
        f = (misfit_squares / misfit_dof) / (repeat_squares / repeat_dof)
        return LackOfFit(f, misfit_dof, repeat_dof, float(fdtrc(misfit_dof, repeat_dof, f)))

    @property
    def nothing_to_show(self) -> str:
        """Why the residuals have no distribution; empty if they have one."""
        if not np.isfinite(self.residuals).all():
            return "The fit is undefined at some samples."
        if self.fit.rmse <= _ROUND_OFF * self.fit.rounding or not np.ptp(self.residuals):
            return "The fit passes through every sample, so the residuals are only round-off."
        return ""

    @cached_property
    def sentence(self) -> str:
        """What the residuals show: the gravest fault, if they have any."""
        if self.nothing_to_show:
            return self.nothing_to_show
        if self.fit.dataset.observations.exact:
            return "The formula has no noise, so the residuals are the fit's own error."
        if column := self._differing_groups():
            return f"The groups in “{column}” differ by more than the noise: fit one at a time."
        test = self.lack_of_fit
        if test and test.p < _LEVEL:
            return f"The fit misses by more than repeats differ, so it lacks something: {test}."
        verdict = self._fault() or "The residuals look like independent, normal noise"
        if test:
            return f"{verdict}; the repeats show no clear lack of fit: {test}."
        return f"{verdict}."

    def _differing_groups(self) -> str:
        """The first text column whose groups an analysis of variance tells apart; or empty."""
        from scipy.special import fdtrc

        dataset = self.fit.dataset
        for column, codes in dataset.observations.groups.items():
            with np.errstate(all="ignore"):
                residuals = self.fit.model.residuals(dataset.observations.samples)[dataset.used]
            _, group, counts = np.unique(
                codes[dataset.used], return_inverse=True, return_counts=True
            )
            means = (np.bincount(group, residuals) / counts)[group]
            between_dof, within_dof = len(counts) - 1, len(group) - len(counts)
            between, within = np.var(means), np.var(residuals - means)
            if between_dof and within_dof and between > _SLIGHT_CORRELATION**2 * within:
                f = (between / between_dof) / (within / within_dof) if within else math.inf
                if fdtrc(between_dof, within_dof, f) < _LEVEL:
                    return column
        return ""

    def _fault(self) -> str:
        from scipy.special import ndtri

        z, count = self._standardised, len(self.residuals)
        if count < _FEWEST_SAMPLES:
            return "There are too few residuals to judge by"

        # Fitting itself makes correlations negative, so only positive ones count.
        correlations = self.autocorrelations
        bound = max(-ndtri(_LEVEL / len(correlations)) / math.sqrt(count), _SLIGHT_CORRELATION)
        if correlations[0] > bound:
            return "Neighbouring residuals are alike: the fit misses a pattern, or the noise drifts"
        if correlations.max() > bound:
            period = correlations.argmax() + 1
            return f"The residuals repeat every {period} samples: the fit misses a cycle"

        # Correlate the ranks of the residuals' sizes with those of the fitted values.
        fitted = self.fit.estimate.model.at(self._samples.coordinates)
        if np.ptp(fitted):
            ranks = np.argsort(np.argsort([np.abs(z), fitted]))
            growth = np.corrcoef(ranks[0] * 1.0, ranks[1])[0, 1]
            if abs(growth) > max(-ndtri(_LEVEL / 2) / math.sqrt(count - 1), _SLIGHT_CORRELATION):
                if growth > 0:
                    return "The residuals grow with the value: relative errors may suit better"
                return "The residuals shrink as the value grows, so the intervals are uneven"

        distance = self.anderson_darling * (1 + 0.75 / count + 2.25 / count**2)
        straightness = np.corrcoef(self.ordered, self.normal_scores)[0, 1]
        if distance < _NOT_NORMAL or straightness > _STRAIGHT_ENOUGH:
            return ""
        skewness, excess_kurtosis = np.mean(z**3), np.mean(z**4) - 3
        if excess_kurtosis > 2 * skewness**2 or np.abs(z).max() > 2 * np.sort(np.abs(z))[-3]:
            return "A few residuals are far larger than the rest: a robust fit may suit better"
        if abs(skewness) > 0.5:
            return "The residuals are skewed, so the intervals for a new sample are only rough"
        return "The residuals have lighter tails than normal noise, which does the fit no harm"

    @cached_property
    def _standardised(self) -> Array:
        centred = self.residuals - self.residuals.mean()
        centred /= np.abs(centred).max()
        return centred / centred.std(ddof=1)

    @cached_property
    def _samples(self) -> Scatter:
        fit = self.fit
        if fit.inference is None:
            rows = fit.samples.rows(slice(None))
            values = fit.scales.output.forward(rows.values)
            rows = Scatter(fit.scales.points(rows.coordinates), values, rows.sigma)
        else:
            rows = fit.inference.samples.rows(slice(None))
        if rows.dimension > 1:
            return rows
        # Repeats at one input have no order, though a file may sort them by value or by group.
        ties = np.random.default_rng(0).random(rows.count)
        return rows.rows(np.lexsort((ties, rows.coordinates[0])))
