"""Finds the period of samples along one input, or that they have none."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from basisgui.core.arrays import Array
from basisgui.core.errors import InputError
from basisgui.core.periods.detection import (
    MAX_DIVISOR,
    MIN_CYCLES,
    degree_beside,
    fundamental_frequency,
    significant_frequencies,
)
from basisgui.core.periods.periodogram import periodogram
from basisgui.core.periods.rounding import fitted_period
from basisgui.core.periods.series import MIN_PLACES, Series, as_series
from basisgui.core.periods.waves import MAX_HARMONICS, ROUGH, WaveFit, fold, usable_harmonics
from basisgui.core.progress import steps

# The chance of settling on a peak of the noise where a period was asked for, and the only
# question is which.
_FALSE_ALARM_ASKED = 0.05
# With fewer distinct inputs, no period can stand out from noise.
_MIN_PLACES_UNASKED = 12
# The most that a trend may bend while harmonics are counted.
_MAX_DEGREE = 20
# A higher polynomial is no trend to forecast by.
_MAX_PROPOSED_DEGREE = 2
# Where to look for waves too slow to make a clear peak, in cycles over the span.
_SLOW_SINES = (0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0, 2.25, 2.5)
_SLOW_SHAPES = (1.4, 1.6, 1.8, 2.0, 2.2, 2.4, 2.6, 2.8)
# A wave within this many cycles of a harmonic is only a change in that harmonic's size.
_SIDEBAND = 1.5
# The factor by which a sum of squares must fall for a longer period to be clearly better.
_CLEARLY = 1.5
# The share of the variance that a roughly refined frequency can leave unexplained.
_NEGLIGIBLE = 1e-4


class Proposal(NamedTuple):
    period: float
    # As many harmonics and as high a polynomial trend as lower the BIC.
    harmonics: int
    trend: int


def propose_periods(x: Array, y: Array, weights: Array | None = None) -> list[Proposal]:
    """Periodic models worth trying on finite samples; none unless a period stands out.

    The first has the fundamental period. If the strongest wave is a harmonic of that, the next has
    the period of that wave. A faster cycle of its own, as a week is beside a year, comes last: a
    smooth trend can follow the slower one. `weights` multiply the squared residuals.
    """
    series = as_series(x, y, weights)
    if series is None or len(series) < _MIN_PLACES_UNASKED:
        return []
    found = significant_frequencies(series)
    if not found:
        return []
    strongest = found[0]
    fundamental = fundamental_frequency(series, strongest)
    frequencies = sorted({fundamental, strongest})
    for other in found[1:]:
        harmonic = min(round(other / fundamental), MAX_HARMONICS) * fundamental
        if other > 2 * strongest and abs(other - harmonic) > _SIDEBAND:
            frequencies.append(fundamental_frequency(series, other, most=3))
            break
    return [_proposal(series, frequency) for frequency in steps(frequencies)]


def find_period(
    x: Array, y: Array, weights: Array | None = None, *, harmonics: int = 1, trend: int = 0
) -> float:
    """The period for a model with that many harmonics and a polynomial of degree `trend`.

    A period that stands out is preferred to a long one that would only mimic a trend.
    """
    series = as_series(x, y, weights)
    if series is None:
        raise InputError(
            f"Finding a period takes values that vary, at {MIN_PLACES} or more different inputs."
        )
    harmonics = max(harmonics, 1)
    # The frequency, one wave and the trend must leave a sample over.
    trend = min(trend, len(series) - MIN_PLACES)
    found = significant_frequencies(series, _FALSE_ALARM_ASKED)
    frequency = found[0] if found else _best_sine(series, trend)

    # The wave may be a harmonic of a longer period, which the model must have the terms for.
    if harmonics > 1 and (frequency < 2 * MIN_CYCLES or not found):
        fit = _best_shape(series, frequency, harmonics, trend)
    else:
        slower = fundamental_frequency(series, frequency, most=min(harmonics, MAX_DIVISOR))
        degree = max(trend, degree_beside(series, slower))
        fit = _best_fit(series, sorted({slower, frequency}), harmonics, degree)

    # A trend that the model lacks would pull the frequency aside, so it is fitted all the same.
    affordable = len(series) - 2 * fit.harmonics - 4
    degree = max(trend, min(degree_beside(series, fit.frequency), affordable))
    fit = WaveFit(fit.folded, fit.harmonics, degree).refined(ROUGH)
    # Terms that fit only noise would make the period less certain.
    folded = fold(series, fit.frequency)
    return fitted_period(series, WaveFit(folded, fit.earned_harmonics(), fit.earned_degree(trend)))


def _best_fit(series: Series, starts: Sequence[float], harmonics: int, trend: int) -> WaveFit:
    """The fit of least squares among those refined from each starting frequency."""
    fits = []
    for start in steps(starts):
        usable = usable_harmonics(series, start, harmonics, trend)
        fits.append(WaveFit(fold(series, start), usable, trend).refined(ROUGH))
    resolved = [fit for fit in fits if series.resolved_harmonics(fit.frequency, 1)]
    return min(resolved or fits, key=lambda fit: fit.all_squares)


def _best_sine(series: Series, trend: int) -> float:
    """The frequency of the one wave that fits best, whether it stands out or not."""
    spectrum = periodogram(series, series.detrended(trend))
    peaks = spectrum.peaks(lowest=1, per_octave=3)[:8]
    starts = [*_SLOW_SINES, *map(spectrum.summit, peaks)]
    return _best_fit(series, starts, harmonics=1, trend=trend).frequency


def _best_shape(series: Series, frequency: float, harmonics: int, trend: int) -> WaveFit:
    """The fit at a wave's frequency, or one of fewer cycles whose harmonics do clearly better."""
    # Harmonics of a period as long as the span fit any smooth curve, and tell nothing of it.
    repeats = frequency > _SLOW_SHAPES[0]
    fit = _best_fit(series, [frequency], harmonics if repeats else 1, trend)

    divided = [frequency / m for m in range(2, min(harmonics, MAX_DIVISOR) + 1)]
    starts = [*_SLOW_SHAPES, *(start for start in divided if start > _SLOW_SHAPES[-1])]
    shaped = _best_fit(series, starts, harmonics, trend)
    mimic = WaveFit(fold(series, 1), shaped.harmonics, trend)
    rival = min(fit.all_squares, mimic.all_squares) - _NEGLIGIBLE * series.squares
    if shaped.frequency > 1.2 and _CLEARLY * shaped.all_squares < rival:
        return shaped
    return fit


def _proposal(series: Series, frequency: float) -> Proposal:
    degree = min(int(frequency), _MAX_DEGREE, len(series) // 6)
    most = usable_harmonics(series, frequency, MAX_HARMONICS, degree)
    folded = fold(series, frequency)
    harmonics = WaveFit(folded, most, degree).earned_harmonics()
    # At a better frequency more harmonics may come into step, and better the frequency in turn.
    for _ in range(3):
        folded = WaveFit(folded, harmonics, degree).polished().folded
        before, harmonics = harmonics, WaveFit(folded, most, degree).earned_harmonics()
        if harmonics == before:
            break

    # The BIC takes a wandering trend for noise, though the noise at fast waves is far less.
    while harmonics < most:
        if WaveFit(folded, harmonics + 1, degree).log_chance(harmonics + 1) > math.log(0.01):
            break
        harmonics += 1

    trend = WaveFit(folded, harmonics, degree).earned_degree()
    return Proposal(
        period=fitted_period(series, WaveFit(folded, harmonics, trend)),
        harmonics=harmonics,
        trend=min(trend, _MAX_PROPOSED_DEGREE),
    )
