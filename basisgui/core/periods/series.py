"""Samples along one input, in the form in which periods are sought."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from basisgui.core.arrays import Array, Indices
from basisgui.core.periods.spacing import distinct_harmonics, even_step, harmonics_below_nyquist

# Fewer distinct inputs leave nothing over once a wave, its period and a constant are fitted.
MIN_PLACES = 5
# A trend through more samples than this is fitted to the means of as many bins.
_TREND_BINS = 2048


@dataclass(frozen=True, eq=False)
class Series:
    """Values y with weights w at distinct times t, which rise from 0 to 1.

    A frequency is therefore a number of cycles over the whole span.
    """

    t: Array
    y: Array
    w: Array
    # The length of the span in the input's units, and the output's units per unit of y.
    span: float
    scale: float

    def __len__(self) -> int:
        return len(self.t)

    @cached_property
    def squares(self) -> float:
        return float(self.w @ self.y**2)

    @cached_property
    def step(self) -> float | None:
        """The step in t of even samples, which may have gaps; None for uneven ones."""
        step = even_step(self.t)
        if step is None:
            return None
        # The whole span gives the step far more exactly than the gaps do.
        return 1 / float(np.rint(np.diff(self.t) / step).sum())

    def resolved_harmonics(self, frequency: float, wanted: int) -> int:
        """How many of the first `wanted` harmonics of a frequency the samples can resolve."""
        if self.step is not None:
            wanted = min(wanted, harmonics_below_nyquist(1 / frequency, self.step, span=1))
        return distinct_harmonics(self._some_times, 1 / frequency, wanted)

    @cached_property
    def _some_times(self) -> Array:
        """A few thousand of the times, drawn at random: a stride would add aliases of its own."""
        if len(self) <= _TREND_BINS:
            return self.t
        return np.random.default_rng(0).choice(self.t, _TREND_BINS)

    def detrended(self, degree: int) -> Array:
        """The values less their least-squares polynomial."""
        t, y, w = self.t, self.y, self.w
        if len(self) > 4 * _TREND_BINS:
            w, (t, y) = group_means((t * _TREND_BINS).astype(np.intp), w, t, y)
        root = np.sqrt(w)
        design = chebvander(2 * t - 1, degree)
        coefficients = np.linalg.lstsq(design * root[:, None], y * root)[0]
        if t is self.t:
            return y - design @ coefficients

        # Many values of a polynomial are quicker to interpolate than to compute.
        nodes = np.linspace(0, 1, 8 * _TREND_BINS)
        trend = chebvander(2 * nodes - 1, degree) @ coefficients
        return self.y - np.interp(self.t, nodes, trend)


def as_series(x: Array, y: Array, weights: Array | None = None) -> Series | None:
    """Finite samples sorted, pooled and scaled; None if they are too few or do not vary.

    `weights` multiply the squared residuals.
    """
    if weights is None:
        w: Array = np.ones(len(x))
    else:
        used = weights > 0
        x, y, w = x[used], y[used], weights[used] / weights.max()
    if len(x) < MIN_PLACES:
        return None
    if (x[1:] < x[:-1]).any():
        order = np.argsort(x)
        x, y, w = x[order], y[order], w[order]
    span = float(x[-1] - x[0])
    y = _without_spikes(y)
    scale = float(np.ptp(y))
    if span == 0 or scale <= 1e-14 * abs(y[0]):
        return None
    t = (x - x[0]) / span
    y = (y - y.mean()) / scale

    # Samples at one place count as their mean.
    moves = np.diff(t) > 1e-12
    if not moves.all():
        w, (t, y) = group_means(np.r_[0, moves.cumsum()], w, t, y)
    if len(t) < MIN_PLACES:
        return None
    return Series(t=t, y=y, w=w / w.mean(), span=span, scale=scale)


def group_means(groups: Indices, w: Array, *columns: Array) -> tuple[Array, list[Array]]:
    """The total weight of each group that has samples, and each column's weighted means."""
    totals = np.bincount(groups, w).astype(float, copy=False)
    filled = totals > 0
    means = [np.bincount(groups, w * column)[filled] / totals[filled] for column in columns]
    return totals[filled], means


def _without_spikes(y: Array) -> Array:
    """The values, with any that lie far beyond the range of the others pulled in."""
    some = np.sort(y[:: len(y) // 20_000 + 1])
    tail = len(some) // 40 + 1
    low, high = some[tail], some[-1 - tail]
    if low == high:
        return y
    return np.clip(y, low - 2 * (high - low), high + 2 * (high - low))
