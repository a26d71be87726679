"""Decides whether a wave stands out from noise and trend, and of which period it is a harmonic."""

import math

import numpy as np

from basisgui.core.periods.periodogram import Periodogram, periodogram, slow_periodogram
from basisgui.core.periods.series import Series, as_series
from basisgui.core.periods.waves import ROUGH, WaveFit, fold, usable_harmonics
from basisgui.core.progress import steps

# The chance of seeing a period in noise.
FALSE_ALARM = 1e-3
# With fewer cycles over the span, a wave cannot be told from a trend.
MIN_CYCLES = 2.4
# With fewer, the other harmonics of a period lie so near a wave that they would pass for noise.
_FEW_CYCLES = 7
# How many harmonics are fitted to keep them from that.
_SHAPE_HARMONICS = 4
# The strongest wave may be up to this harmonic of the period, as a day is of a week.
MAX_DIVISOR = 8
# A peak is worth a fit if it has at least this many times the power around it.
_MIN_PROMINENCE = 7.0
_PEAKS_FITTED = 4
# A power, in the square of the values' range, that is only round-off.
_NO_POWER = 1e-24
# The degree of the trend that is taken out to see fast waves; slow ones get a parabola.
_FLEXIBLE_DEGREE = 12
# As shares of the span: a gap that parts two runs of samples, and a run that is searched alone.
_LONG_GAP, _SHORT_RUN = 0.02, 0.25
_MIN_RUN_PLACES = 20


def significant_frequencies(series: Series, false_alarm: float = FALSE_ALARM) -> list[float]:
    """The frequencies of the few waves that stand out from the spectrum, the strongest first."""
    waves = []
    for frequency in steps(_prominent_frequencies(series)):
        degree = degree_beside(series, frequency)
        wave = WaveFit(fold(series, frequency), harmonics=1, degree=degree).refined(ROUGH)
        if not _repeats(series, wave.frequency) or not series.resolved_harmonics(wave.frequency, 1):
            continue
        # Each octave gets an equal share of the false alarms, and has more frequencies to try
        # the higher it is.
        needed = math.log(false_alarm / (3 * wave.frequency * math.log(len(series))))
        if wave.log_chance() < needed or _log_chance_as_harmonic(series, wave) < needed:
            waves.append(wave)
    if not waves:
        return _found_in_one_run(series, false_alarm)

    # The log of the posterior, with every octave as likely as any other beforehand: of aliases
    # that fit equally well, the slowest wins.
    variance = min(wave.squares / wave.spare for wave in waves)
    waves.sort(key=lambda wave: math.log(wave.frequency) - wave.gains[0] / (2 * variance))
    return [wave.frequency for wave in waves]


def fundamental_frequency(series: Series, frequency: float, most: int = MAX_DIVISOR) -> float:
    """The frequency itself, or the one of which it is a harmonic up to the `most`-th."""
    divisors = [m for m in range(2, most + 1) if _repeats(series, frequency / m)]
    best = 1
    for divisor in steps(divisors):
        # A later divisor has to explain the waves that an earlier one did.
        if divisor % best:
            continue
        slower = frequency / divisor
        degree = degree_beside(series, slower)
        harmonics = usable_harmonics(series, slower, divisor + 1, degree)
        if harmonics < divisor:
            continue

        # One of the harmonics that no shorter period has must stand out.
        fit = WaveFit(fold(series, slower), harmonics, degree)
        own = [k for k in range(1, harmonics + 1) if math.gcd(k, divisor) == 1]
        needed = math.log(FALSE_ALARM / (len(own) * len(divisors)))
        if fit.log_chance(max(own, key=fit.own_gain)) < needed:
            best = divisor
    return frequency / best


def degree_beside(series: Series, frequency: float) -> int:
    """The highest degree of a trend that cannot mimic a wave of this frequency."""
    return min(int(frequency / 2) + 1, _FLEXIBLE_DEGREE, len(series) // 8)


def _found_in_one_run(series: Series, false_alarm: float) -> list[float]:
    """The strongest frequency of the fullest run, if the samples come in short runs far apart.

    Over the whole span, such runs blur a peak into its neighbours, so that none stands out.
    """
    starts = np.flatnonzero(np.diff(series.t) > _LONG_GAP) + 1
    ends = np.r_[0, starts, len(series)]
    fullest = np.diff(ends).argmax()
    rows = slice(ends[fullest], ends[fullest + 1])
    if np.ptp(series.t[rows]) > _SHORT_RUN or rows.stop - rows.start < _MIN_RUN_PLACES:
        return []
    run = as_series(series.t[rows], series.y[rows], series.w[rows])
    if run is None or not (found := significant_frequencies(run, false_alarm)):
        return []

    # Of the frequencies that suit the run, the highest peak keeps the runs in step.
    wave = WaveFit(fold(run, found[0]), harmonics=1, degree=1).polished()
    frequency = wave.frequency / run.span
    reach = 0.5 + 3 * wave.frequency_error() / run.span
    spectrum = periodogram(series, series.detrended(1))
    near = np.flatnonzero(np.abs(spectrum.frequencies - frequency) < reach)
    if len(near):
        frequency = float(spectrum.frequencies[near[spectrum.power[near].argmax()]])
    return [frequency]


def _repeats(series: Series, frequency: float) -> bool:
    """Whether the samples see enough cycles, when a gap counts as a third of a cycle at most."""
    gaps = np.diff(series.t[:: len(series) // 1024 + 1])
    return bool(np.minimum(gaps * frequency, 1 / 3).sum() >= MIN_CYCLES)


def _log_chance_as_harmonic(series: Series, wave: WaveFit) -> float:
    """The log of the chance of a slow wave in noise, once the rest of its shape is fitted too."""
    chances = [0.0]
    degree = min(wave.degree, 2)
    for harmonic in (1, 2):
        frequency = wave.frequency / harmonic
        if frequency >= _FEW_CYCLES or not _repeats(series, frequency):
            continue
        harmonics = usable_harmonics(series, frequency, _SHAPE_HARMONICS, degree)
        if harmonics > 1:
            fit = WaveFit(fold(series, frequency), harmonics, degree).refined(5 * ROUGH)
            chances.append(fit.log_chance(harmonic))
    return min(chances)


def _prominent_frequencies(series: Series) -> list[float]:
    """The frequencies of the few highest peaks that may be more than noise or a trend."""
    stiff = slow_periodogram(series, series.detrended(2))
    found = _prominent_peaks(stiff, lowest=MIN_CYCLES)
    # What a parabola leaves of a trend can drown a weak, fast wave.
    if len(series) >= 4 * _FLEXIBLE_DEGREE:
        flexible = periodogram(series, series.detrended(_FLEXIBLE_DEGREE))
        found += _prominent_peaks(flexible, lowest=_FLEXIBLE_DEGREE)

    frequencies: list[float] = []
    for power, frequency in sorted(found, reverse=True):
        is_new = all(abs(frequency - other) > 0.5 for other in frequencies)
        if is_new and power > _NO_POWER:
            frequencies.append(frequency)
    return frequencies[:_PEAKS_FITTED]


def _prominent_peaks(spectrum: Periodogram, lowest: float) -> list[tuple[float, float]]:
    """The power and frequency of each peak that is well above the spectrum around it."""
    peaks = spectrum.peaks(lowest, per_octave=3)
    # Among m frequencies, noise reaches about log₂ m times its median.
    needed = np.maximum(_MIN_PROMINENCE, np.log2(20 * spectrum.spacing * peaks))
    prominent = spectrum.prominences(peaks) > needed
    # A slow wave fills its own surroundings, so the highest peak of all is tried in any case.
    prominent |= spectrum.power[peaks] == spectrum.power.max()
    return [(spectrum.power[peak], spectrum.summit(peak)) for peak in peaks[prominent]]
