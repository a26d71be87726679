"""Least squares for a trend and the harmonics of one frequency, and for that frequency itself."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.polynomial.chebyshev import chebvander
from numpy.typing import NDArray

from basisgui.core.arrays import Array
from basisgui.core.periods.series import Series, group_means

# A long series is pooled into this many stretches of time, each with this many bins of phase.
_STRETCHES = 96
_PHASE_BINS = 64
# The noise at a frequency is measured at up to this many whole cycles either side of it.
_NEIGHBOURS = 16
# An RMS residual, as a share of the values' range, that is only round-off.
_ROUND_OFF = 1e-13
_MAX_STEPS = 30
# More harmonics than this add nothing to the knowledge of a period.
MAX_HARMONICS = 24
# A tolerance, in cycles over the span, that is enough to judge a wave by.
ROUGH = 2e-3
# The least error of a frequency that round-off allows.
_EXACT = 1e-13


@dataclass(frozen=True, eq=False)
class Folded:
    """A series with the phase, in turns, that each sample has at one frequency."""

    t: Array
    y: Array
    w: Array
    turns: Array
    frequency: float
    # The sum of squares that pooling has hidden.
    pooled_squares: float

    def shifted(self, cycles: float) -> "Folded":
        """The same samples at a slightly higher frequency."""
        return replace(self, turns=self.turns + cycles * self.t, frequency=self.frequency + cycles)


def fold(series: Series, frequency: float) -> Folded:
    """The series at a frequency.

    In a long one, samples near in both time and phase are pooled. That keeps all they say about
    this frequency and its neighbours, in a few thousand rows.
    """
    t, y, w = series.t, series.y, series.w
    turns = frequency * t
    pooled_squares = 0.0
    if len(series) > 2 * _STRETCHES * _PHASE_BINS:
        turns -= np.floor(turns)
        stretches = (t * _STRETCHES).astype(np.intp)
        groups = stretches * _PHASE_BINS + (turns * _PHASE_BINS).astype(np.intp)
        w, (t, y, turns) = group_means(groups, w, t, y, turns)
        pooled_squares = max(series.squares - float(w @ y**2), 0)
    return Folded(t=t, y=y, w=w, turns=turns, frequency=frequency, pooled_squares=pooled_squares)


def usable_harmonics(series: Series, frequency: float, wanted: int, degree: int) -> int:
    """How many harmonics, at least 1, are resolved and leave a third of the samples over."""
    affordable = (2 * len(series) // 3 - degree - 2) // 2
    wanted = max(min(wanted, affordable, MAX_HARMONICS), 1)
    return max(series.resolved_harmonics(frequency, wanted), 1)


class WaveFit:
    """A polynomial of `degree` and the first `harmonics` harmonics, fitted to a folded series."""

    def __init__(self, folded: Folded, harmonics: int, degree: int) -> None:
        self.folded = folded
        self.harmonics = harmonics
        self.degree = degree
        self._root = np.sqrt(folded.w)

        # The columns are the trend's, then cos and sin of each harmonic.
        self._waves = _powers(folded.turns, harmonics)
        design = np.hstack([chebvander(2 * folded.t - 1, degree), self._waves.view(float)])
        self._q, self._r = np.linalg.qr(design * self._root[:, None])
        self._projections = self._q.T @ (self._root * folded.y)
        self._residuals = self._root * folded.y - self._q @ self._projections
        self.squares = float(self._residuals @ self._residuals) + folded.w.sum() * _ROUND_OFF**2

    @property
    def frequency(self) -> float:
        return self.folded.frequency

    @property
    def spare(self) -> int:
        """The residuals' degrees of freedom, with one taken for the frequency."""
        return max(len(self.folded.t) - self._q.shape[1] - 1, 1)

    @property
    def all_squares(self) -> float:
        """The sum of squares before any pooling, by which fits at two frequencies compare."""
        return self.squares + self.folded.pooled_squares

    @cached_property
    def _inverse(self) -> Array:
        """R⁻¹, which takes projections to weights, and is a root of the weights' covariance."""
        return np.linalg.pinv(self._r, rcond=1e-10)

    @cached_property
    def gains(self) -> Array:
        """By how much each harmonic in turn lowers the sum of squares."""
        return (self._projections[self.degree + 1 :].reshape(-1, 2) ** 2).sum(axis=1)

    def own_gain(self, harmonic: int) -> float:
        """By how much the sum of squares would rise without this harmonic alone."""
        if harmonic == self.harmonics:
            return float(self.gains[-1])
        first = self.degree + 2 * harmonic - 1
        directions, _ = np.linalg.qr(self._inverse[first : first + 2].T)
        return float(np.sum((self._projections @ directions) ** 2))

    def refined(self, tolerance: float) -> "WaveFit":
        """The fit at the nearest frequency of least squares, to `tolerance` cycles."""
        fit = self
        # A longer step could carry the highest harmonic over to another minimum.
        longest = 0.25 / math.sqrt(self.harmonics)
        for _ in range(_MAX_STEPS):
            step = min(max(fit._newton_step(), -longest), longest)
            if abs(step) < tolerance or fit.frequency + step < longest:
                break
            trial = WaveFit(fit.folded.shifted(step), self.harmonics, self.degree)
            if trial.squares < fit.squares:
                fit = trial
            else:
                longest = abs(step) / 4
        return fit

    def polished(self) -> "WaveFit":
        """The fit refined until its frequency moves by a small part of its standard error."""
        fit = self
        # With little noise, the standard error shrinks as the fit closes in.
        for _ in range(3):
            white_error = math.sqrt(fit.squares / fit.spare / (fit._slope @ fit._slope + 1e-300))
            fit = fit.refined(_EXACT + 0.01 * white_error)
        return fit

    @cached_property
    def _slope(self) -> Array:
        """How the fit changes with the frequency, less what the weights could do instead."""
        weights = self._inverse @ self._projections
        cosines, sines = weights[self.degree + 1 :].reshape(-1, 2).T
        rates = 2j * np.pi * np.arange(1, self.harmonics + 1) * (cosines - 1j * sines)
        slope = self._root * self.folded.t * (self._waves @ rates).real
        return slope - self._q @ (self._q.T @ slope)

    def _newton_step(self) -> float:
        """Gauss and Newton's change of frequency."""
        return float(self._slope @ self._residuals / (self._slope @ self._slope + 1e-300))

    def frequency_error(self) -> float:
        """The frequency's standard error, in cycles over the span."""
        variance = max(self._local_noise(1)[0] / 2, self.squares / self.spare)
        return _EXACT * self.frequency + math.sqrt(variance / (self._slope @ self._slope + 1e-300))

    def log_chance(self, harmonic: int = 1) -> float:
        """The log of the chance that noise alone would gain as much as this harmonic does."""
        noise, neighbours = self._local_noise(harmonic)

        # Samples within an eighth of a cycle of each other are one place to this wave.
        eighths = np.rint(8 * harmonic * self.frequency * self.folded.t)
        spare = len(np.unique(eighths)) - self._q.shape[1] - 1
        count = min(neighbours, spare / 2)
        if count <= 0:
            return 0.0
        # The tail of the F distribution with 2 and 2·count degrees of freedom.
        return -count * math.log1p(self.own_gain(harmonic) / (count * noise))

    def _local_noise(self, harmonic: int) -> tuple[float, float]:
        """The mean gain of waves a few whole cycles from a harmonic, and their effective number.

        That is what noise gains at the harmonic itself, whether the noise is white or not.
        """
        frequency = harmonic * self.frequency
        below = min(int(frequency / 2), _NEIGHBOURS)
        above = max(below, 2 + min(self.harmonics, 4))
        shifts = _powers(self.folded.t, above)
        wave = self._root * self._waves[:, harmonic - 1]
        neighbours = wave[:, None] * np.hstack([shifts, shifts[:, :below].conj()])
        gains = 2 * np.abs(self._residuals @ neighbours) ** 2

        # Neighbours with no partner below are raised as a random walk's spectrum would need.
        gains[below:above] *= (1 + np.arange(below + 1, above + 1) / frequency) ** 2
        # Only the part of a neighbour that the fit has not absorbed can show any noise.
        absorbed = (self._q.T @ neighbours.view(float)).view(complex)
        gram = neighbours.conj().T @ neighbours - absorbed.conj().T @ absorbed
        total = self.folded.w.sum()
        free = max(gram.trace().real, 1e-9 * total)
        # Satterthwaite's count: neighbours that the samples cannot tell apart are as one.
        count = free**2 / (np.sum(np.abs(gram) ** 2) + 1e-9 * total**2)
        return float(gains.sum() / free + total * _ROUND_OFF**2), float(count)

    def earned_harmonics(self) -> int:
        """The number of harmonics, at least 1, that has the least BIC."""
        return 1 + _least_bic(self.squares, self.gains[1:], len(self.folded.t), terms_each=2)

    def earned_degree(self, lowest: int = 0) -> int:
        """The trend's degree, from `lowest` up, that has the least BIC."""
        # With the waves' columns first, the projections tell what each degree adds to them.
        q, _ = np.linalg.qr(np.roll(self._r, 2 * self.harmonics, axis=1))
        gains = (q.T @ self._projections)[2 * self.harmonics + lowest + 1 :] ** 2
        return lowest + _least_bic(self.squares, gains, len(self.folded.t), terms_each=1)


def _powers(turns: Array, count: int) -> NDArray[np.complex128]:
    """exp(2πi·k·turns) for k = 1…count, shape (n, count)."""
    return np.cumprod(np.repeat(np.exp(2j * np.pi * turns)[:, None], count, axis=1), axis=1)


def _least_bic(squares: float, gains: Array, rows: int, terms_each: int) -> int:
    """How many of a run of additions to keep; `squares` is what remains after them all."""
    remaining = squares + np.r_[np.cumsum(gains[::-1])[::-1], 0]
    terms = terms_each * np.arange(len(remaining))
    return int(np.argmin(rows * np.log(remaining) + terms * math.log(rows)))
