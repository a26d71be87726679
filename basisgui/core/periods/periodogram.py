"""The power of a series at every frequency, by one FFT, and the peaks that stand out in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.periods.series import Series

# Frequencies per cycle over the span. With 4, a peak between two of them looks 5% too low.
_OVERSAMPLING = 4
# Uneven samples are moved to the nearest of this many cells per cycle of the fastest wave.
_CELLS_PER_CYCLE = 6
# Uneven samples have no Nyquist limit, and a few of them are searched up to this many cycles each.
_CYCLES_PER_SAMPLE = 4
# The most cells of the span, which bounds the time and memory of the FFT.
_MAX_CELLS, _USUAL_UNEVEN_CELLS = 1 << 21, 1 << 19
# So many cells show so many cycles, with next to nothing of the aliases of faster waves.
_SLOW_CELLS, _SLOW_CYCLES = 1 << 14, 96
# How many cycles either side of a peak its background reaches at most.
_BACKGROUND_REACH = 32


class _Cells(NamedTuple):
    """An even grid over the span, and the highest frequency that it shows."""

    of_samples: Indices
    width: float
    highest: float


@dataclass(frozen=True, eq=False)
class Periodogram:
    """power[i] is the squared amplitude of a wave of i·spacing cycles over the span."""

    power: Array
    spacing: float

    @cached_property
    def frequencies(self) -> Array:
        return self.spacing * np.arange(len(self.power))

    def peaks(self, lowest: float, per_octave: int) -> Indices:
        """The highest few local maxima of each octave from `lowest` cycles up, highest first."""
        power = self.power
        rises = power[1:] > power[:-1]
        maxima = np.flatnonzero(rises[:-1] & ~rises[1:]) + 1
        edges = lowest / self.spacing * 2.0 ** np.arange(len(power).bit_length())
        chosen = []
        for octave in np.split(maxima, np.searchsorted(maxima, edges))[1:]:
            if len(octave) > per_octave:
                octave = octave[np.argpartition(power[octave], -per_octave)[-per_octave:]]
            chosen.append(octave)
        peaks = np.concatenate(chosen)
        return peaks[np.argsort(-power[peaks])]

    def prominences(self, peaks: Indices) -> Array:
        """Each peak's power over the median power around it.

        The window is centred, so that on a falling spectrum a mere ripple has a prominence near 1.
        """
        reach = np.minimum(0.7 * peaks, _BACKGROUND_REACH / self.spacing)
        window = peaks[:, None] + np.rint(np.outer(reach, np.linspace(-1, 1, 41))).astype(np.intp)
        # Past the highest frequency, the spectrum of even samples is mirrored.
        last = len(self.power) - 1
        around = np.sort(self.power[last - np.abs(last - window)], axis=1)
        return self.power[peaks] / (around[:, 20] + 1e-300)

    def summit(self, peak: int) -> float:
        """The frequency of a peak's top, from the parabola through it and its neighbours."""
        before, top, after = np.sqrt(self.power[peak - 1 : peak + 2])
        shift = 0.5 * (after - before) / (2 * top - before - after + 1e-300)
        return float((peak + shift) * self.spacing)


def periodogram(series: Series, values: Array, oversampling: int = _OVERSAMPLING) -> Periodogram:
    """The periodogram of detrended values at the series' times, as high as they can resolve."""
    return _periodogram(series, values, _cells(series), oversampling)


def slow_periodogram(series: Series, values: Array) -> Periodogram:
    """The same, but of a long series only the first few dozen cycles, which is far quicker."""
    if len(series) <= _SLOW_CELLS:
        return periodogram(series, values)
    cells = np.rint(series.t * _SLOW_CELLS).astype(np.intp)
    grid = _Cells(of_samples=cells, width=1 / _SLOW_CELLS, highest=_SLOW_CYCLES)
    return _periodogram(series, values, grid, _OVERSAMPLING)


def _periodogram(series: Series, values: Array, grid: _Cells, oversampling: int) -> Periodogram:
    cells, cell_width, highest = grid
    binned = np.bincount(cells, series.w * values)

    # Padding with zeros gives the frequencies between whole cycles. Long series get fewer.
    oversampling = max(min(oversampling, _MAX_CELLS // len(binned)), 2)
    length = 2 * _quick_length(oversampling * len(binned) // 2)
    spacing = 1 / (length * cell_width)
    sums = np.fft.rfft(binned, length)[: round(highest / spacing) + 1]
    power = (sums.real**2 + sums.imag**2) * (2 / len(series)) ** 2
    return Periodogram(power=power, spacing=spacing)


def _quick_length(least: int) -> int:
    """The next product of 2s, 3s and 5s. scipy has this, but is slower to import than to use."""
    odd = (3**threes * 5**fives for threes in range(8) for fives in range(6))
    return min(factor << ((least - 1) // factor).bit_length() for factor in odd)


def _cells(series: Series) -> _Cells:
    count = len(series)
    most_cells = min(_MAX_CELLS, (1 << 17) + 16 * count)
    if series.step is not None and 1 / series.step <= most_cells:
        last = round(1 / series.step)
        positions = series.t * last
        cells = np.rint(positions)
        # Nearly even samples may drift off the grid.
        if np.abs(positions - cells).max() < 0.25:
            return _Cells(of_samples=cells.astype(np.intp), width=series.step, highest=last / 2)

    if series.step is not None:
        highest = 0.5 / series.step
    else:
        typical_gap = float(np.median(np.diff(series.t)[:: count // 4096 + 1]))
        highest = max(0.5 / typical_gap, min(_CYCLES_PER_SAMPLE * count, 4096))
        # Fewer cells save time, but the fastest wave must still have three of them to a cycle.
        most_cells = min(most_cells, max(_USUAL_UNEVEN_CELLS, round(3 * highest)))
    # A long series makes do with coarser cells before it gives up frequencies.
    last = min(round(_CELLS_PER_CYCLE * highest), most_cells)
    cells = np.rint(series.t * last).astype(np.intp)
    return _Cells(of_samples=cells, width=1 / last, highest=min(highest, last / 3))
