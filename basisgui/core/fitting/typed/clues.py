"""What the samples suggest about starting values: places, lengths, sizes and frequencies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.linalg.subsets import Rows
from basisgui.core.periods.periodogram import periodogram
from basisgui.core.periods.series import as_series

_PEAKS = 8


class _Spectrum(NamedTuple):
    """In radians per unit of the input."""

    peaks: Array
    highest: float


class Clues:
    """Of the samples, and of the residuals that the best model so far leaves."""

    def __init__(
        self, inputs: Sequence[str], rows: Rows, residuals: Array, random: np.random.Generator
    ) -> None:
        self.random = random
        self._points = dict(zip(inputs, rows.points, strict=True))
        self._rows = rows
        self._residuals = residuals
        self._spectra: dict[str, _Spectrum] = {}
        # Every sample has a chance of being p₀, and those that are badly missed a better one.
        squares = residuals**2
        self._cumulative = np.cumsum(squares + squares.mean() / 2)

    def pairs(self, count: int) -> dict[str, Array]:
        """Return p₀, a sample, and p₁, on the way to another sample: for each input, (count, 2)."""
        size = self._rows.size
        first = np.searchsorted(self._cumulative, self.random.random(count) * self._cumulative[-1])
        other = self.random.integers(size, size=count)
        # Half go all the way. The others stop short, as near as neighbouring samples are.
        per_input = size ** (1 / len(self._points))
        share = np.minimum(per_input ** self.random.uniform(-1, 1, count), 1)
        return {
            name: np.stack([x[first], x[first] + share * (x[other] - x[first])], axis=1)
            for name, x in self._points.items()
        }

    def levels(self, count: int) -> Array:
        """Return values of the output."""
        return self.random.choice(self._rows.values, count)

    def frequencies(self, name: str, otherwise: Array) -> Array:
        """Return half from the spectrum's peaks, and the rest as given but below any alias."""
        if name not in self._spectra:
            self._spectra[name] = self._spectrum(self._points[name], self._residuals)
            if len(self._points) > 1:
                # A wave times one in another input averages to 0, but its square does not.
                squared = self._spectrum(self._points[name], self._residuals**2)
                both = zip(self._spectra[name].peaks, squared.peaks / 2, strict=False)
                self._spectra[name] = squared._replace(peaks=np.ravel(list(both)))
        peaks, highest = self._spectra[name]
        count = len(otherwise)
        drawn = np.where(otherwise < highest, otherwise, highest * self.random.random(count))
        if not len(peaks):
            return drawn
        # The higher a peak, the more often. sin² and |sin| show at twice their frequency.
        shown = peaks[(len(peaks) * self.random.random(count) ** 3).astype(int)]
        shown /= self.random.choice([1, 2], count, p=[0.85, 0.15])
        return np.where(self.random.random(count) < 0.5, shown, drawn)

    def _spectrum(self, x: Array, residuals: Array) -> _Spectrum:
        factors = self._rows.factors
        series = as_series(x, residuals / factors, factors**2)
        if series is None:
            return _Spectrum(peaks=np.zeros(0), highest=np.inf)
        spectrum = periodogram(series, series.detrended(degree=1))
        cycles = [spectrum.summit(peak) for peak in spectrum.peaks(0.5, per_octave=3)[:_PEAKS]]
        radians = 2 * np.pi / series.span
        return _Spectrum(radians * np.array(cycles), radians * float(spectrum.frequencies[-1]))
