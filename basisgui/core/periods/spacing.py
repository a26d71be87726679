"""Which frequencies the spacing of the samples can tell apart."""

import math

import numpy as np

from basisgui.core.arrays import Array, Indices

# How far from a whole number of steps a gap may be in even samples. Calendar months, of 28 to 31
# days, are off by 0.08.
_STEP_TOLERANCE = 0.2
# Two waves that correlate this well over the samples are aliases: their weights would be ten
# times as uncertain, in variance, as those of either alone.
_ALIAS_CORRELATION = 0.9
# Above this, the samples all but share one phase.
_SAME_PHASE = 0.999
# A wave this near the Nyquist frequency, in cycles over the span, blurs with its mirror image.
_NYQUIST_MARGIN = 0.45
# Phase bins per cycle of the fastest wave, which lowers a correlation by 0.2% at most.
_BINS_PER_CYCLE = 64
# Of a long series, so many runs of so many neighbours stand for all.
_RUNS, _RUN_LENGTH = 1024, 128


def runs_along(x: Array) -> Indices | slice:
    """The positions of a long series' samples that are enough to find a period; else of all.

    They are runs of neighbours at random places, which keep both the span and the step.
    """
    run_count = len(x) // _RUN_LENGTH
    if run_count <= 2 * _RUNS:
        return slice(None)
    inner = np.random.default_rng(0).choice(np.arange(1, run_count - 1), _RUNS - 2, replace=False)
    starts = np.concatenate([[0], _RUN_LENGTH * np.sort(inner), [len(x) - _RUN_LENGTH]])
    ranks = (starts[:, None] + np.arange(_RUN_LENGTH)).ravel()
    if (x[1:] >= x[:-1]).all():
        return ranks
    return np.argsort(x)[ranks]


def even_step(x: Array) -> float | None:
    """The step of rising, distinct inputs that are nearly even but for gaps; otherwise None."""
    if len(x) < 3:
        return None
    gaps = np.diff(x)
    # A few thousand gaps tell as much as all of them.
    gaps = gaps[:: len(gaps) // 4096 + 1]
    short = np.partition(gaps, len(gaps) // 5)[len(gaps) // 5]
    step = float(gaps[(gaps > 0.6 * short) & (gaps < 1.5 * short)].mean())

    multiples = np.maximum(np.rint(gaps / step), 1)
    whole = np.abs(gaps / step - multiples) < _STEP_TOLERANCE
    if whole.mean() < 0.9:
        return None
    return step


def resolved_harmonics(x: Array, period: float, wanted: int) -> int:
    """How many of the first `wanted` harmonics of a period the samples at x can resolve.

    With 12 even samples to a period these are the 5 below the Nyquist frequency.
    """
    places = x if (x[1:] > x[:-1]).all() else np.unique(x)
    step = even_step(places)
    # A period of under two steps can only have been known beforehand, as a tide's is.
    if step is not None and period >= 2 * step:
        span = float(places[-1] - places[0])
        wanted = min(wanted, harmonics_below_nyquist(period, step, span))
    return distinct_harmonics(places, period, wanted)


def harmonics_below_nyquist(period: float, step: float, span: float) -> int:
    """How many harmonics of a period are slow enough for even samples over a span."""
    highest = 0.5 / step - _NYQUIST_MARGIN / (span + step)
    return math.floor(min(highest * period, 1e9))


def distinct_harmonics(x: Array, period: float, wanted: int) -> int:
    """How many of the first `wanted` harmonics of a period are no aliases of one another at x."""
    if wanted == 0:
        return 0
    # Harmonics j and k correlate by the mean of exp(2πi·(j + k)·phase) over the samples.
    bins = 2 * wanted * _BINS_PER_CYCLE
    turns = (x - x[0]) / period
    cells = np.rint((turns - np.floor(turns)) * bins).astype(np.intp)
    counts = np.bincount(cells, minlength=bins + 1)
    counts[0] += counts[bins]
    correlations = np.abs(np.fft.rfft(counts[:bins])[: 2 * wanted + 1]) / len(x)
    if correlations[1] > _SAME_PHASE and np.ptp(turns) > 0.5:
        return 0

    # The correlation starts at 1, and an alias is where it returns after having fallen.
    alike = correlations > _ALIAS_CORRELATION
    returns = np.flatnonzero(alike[1:] & ~alike[:-1])
    if len(returns) == 0:
        return wanted
    return int(returns[0]) // 2
