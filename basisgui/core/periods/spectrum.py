"""The amplitude of each period in samples along one input, and the peaks worth naming."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.errors import InputError
from basisgui.core.periods.periodogram import Periodogram, periodogram
from basisgui.core.periods.rounding import fitted_period
from basisgui.core.periods.series import Series, as_series
from basisgui.core.periods.waves import WaveFit, fold
from basisgui.core.progress import steps

# Fewer distinct inputs have too few frequencies to make a curve.
MIN_PLACES = 12
# The trend that is taken out is a line, unless their trend leaves less than this share of the rest.
_CURVED = 0.5
# Enough frequencies per cycle to draw the slow end smoothly.
_OVERSAMPLING = 16
_MAX_POINTS = 4000
_MAX_PEAKS = 5
# A peak is named only if it has this many cycles in the span, and this share of the highest.
_MIN_CYCLES = 1.9
_MIN_HEIGHT = 0.08
# It must also keep this share of its power under a taper.
_PERSISTENT = 0.4
# The chance that white noise has a named peak.
_FALSE_ALARM = 0.02
# An amplitude, as a share of the values' range, that is only round-off.
_ROUND_OFF = 1e-7


class Peak(NamedTuple):
    period: float
    amplitude: float


class Spectrum(NamedTuple):
    """Rising periods in the input's units, with amplitudes in the output's."""

    periods: Array
    amplitudes: Array
    # The highest first.
    peaks: tuple[Peak, ...]


def spectrum(x: Array, y: Array, weights: Array | None = None) -> Spectrum:
    """The spectrum of finite samples less a parabola, from the shortest period to the span."""
    series = as_series(x, y, weights)
    if series is None or len(series) < MIN_PLACES:
        raise InputError(
            f"A spectrum takes values that vary, at {MIN_PLACES} or more different inputs."
        )
    degree, detrended = _without_trend(series)
    if np.abs(detrended).max() < _ROUND_OFF:
        raise InputError("The values lie on a line or a parabola, so they have no spectrum.")
    powers = periodogram(series, detrended, _OVERSAMPLING)
    amplitudes = series.scale * np.sqrt(powers.power)

    hann = 2 * np.sin(np.pi * series.t) ** 2
    tapered = periodogram(series, hann * detrended, _OVERSAMPLING)
    peaks = []
    for index in steps(_named_peaks(powers, tapered)):
        fit = WaveFit(fold(series, powers.summit(index)), harmonics=1, degree=degree)
        peaks.append(Peak(period=fitted_period(series, fit), amplitude=float(amplitudes[index])))

    shown = _outline(amplitudes, first=math.ceil(1 / powers.spacing))[::-1]
    return Spectrum(
        periods=series.span / (powers.spacing * shown),
        amplitudes=amplitudes[shown],
        peaks=tuple(peaks),
    )


def _without_trend(series: Series) -> tuple[int, Array]:
    """The degree of the trend, and the values less that trend."""
    straight, curved = series.detrended(1), series.detrended(2)
    if series.w @ curved**2 < _CURVED * (series.w @ straight**2):
        return 2, curved
    return 1, straight


def _named_peaks(powers: Periodogram, tapered: Periodogram) -> list[int]:
    """The highest peaks that are not white noise, nor ripples of a trend or a higher peak."""
    # The power of white noise is exponential, with a median of ln 2 times its mean.
    typical = np.median(powers.power[:: len(powers.power) // 20_000 + 1]) / math.log(2)
    independent = 2 * powers.spacing * len(powers.power)
    least = max(typical * math.log(independent / _FALSE_ALARM), _MIN_HEIGHT**2 * powers.power.max())

    # Slow peaks are not named, but have their ripples too.
    higher = [int(powers.power.argmax())]
    named: list[int] = []
    for index in powers.peaks(lowest=0.5, per_octave=2 * _MAX_PEAKS).tolist():
        if powers.power[index] < least or len(named) == _MAX_PEAKS:
            break
        # A wave's ripples d cycles away have up to 1/(πd) of its amplitude.
        others = np.array([other for other in higher if other != index], dtype=np.intp)
        distances = powers.spacing * np.abs(others - index)
        ripples = np.sum(np.sqrt(powers.power[others]) / (np.pi * distances))
        if math.sqrt(powers.power[index]) < 1.5 * ripples:
            continue
        higher = [*others.tolist(), index]
        # What is left of a trend is largest at the ends, and so fades when those are tapered.
        persists = tapered.power[index] > _PERSISTENT * powers.power[index]
        if persists and powers.spacing * index >= _MIN_CYCLES:
            named.append(index)
    return named


def _outline(amplitudes: Array, first: int) -> Indices:
    """The positions, from `first` on, of the highest point in each narrow band of log frequency."""
    edges = np.unique(np.geomspace(first, len(amplitudes), _MAX_POINTS).round().astype(np.intp))
    bands = itertools.pairwise(edges.tolist())
    return np.array([start + amplitudes[start:end].argmax() for start, end in bands])
