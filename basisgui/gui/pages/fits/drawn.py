"""Chooses the samples that a plot draws, so that it keeps no array as long as a long table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import BLOCK_ROWS, Scatter
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.scales import Ends, ends_of, in_percent

# A density image of this many points looks the same as one of more.
_MAX_DRAWN = 200_000
# Among the samples that so many drawn ones stand for, the highest and lowest are drawn too.
# More of them would show as bands along the edges of the noise.
_EXTREMES_EVERY = 400

# Yields a number for every observed sample, in runs, each with the rows that it covers.
_Runs = Callable[[], Iterator[tuple[slice, Array]]]
# Gives x and y on a plot, from some samples and their numbers.
Placing = Callable[[Scatter, Array], tuple[Array, Array]]


@dataclass(frozen=True, eq=False)
class Drawn:
    """Samples that are drawn, each with a number: its value, or a fit's residual there."""

    dataset: Dataset
    # Among the observed samples, flattened.
    positions: Indices
    numbers: Array
    # Which of them a robust fit set aside.
    is_outlier: Mask
    _runs: _Runs

    @cached_property
    def samples(self) -> Scatter:
        return self.dataset.observations.samples.rows(self.positions)

    @cached_property
    def ends(self) -> Ends:
        """The least and greatest number of all samples but the excluded ones and outliers."""
        return ends_of(self.numbers[~(self.is_outlier | self.among(self.dataset.excluded))])

    @property
    def is_thinned(self) -> bool:
        return self.dataset.observations.samples.count > _MAX_DRAWN

    def among(self, observed: Mask | None) -> Mask:
        """Return which of the drawn samples are marked in a mask of all the observed ones."""
        if observed is None:
            return np.zeros(len(self.positions), dtype=bool)
        return observed.reshape(-1)[self.positions]

    def in_box(self, placing: Placing, x_ends: Ends, y_ends: Ends) -> Indices:
        """Return the positions of all the samples, drawn or not, that a plot has in a box."""
        found = []
        for rows, numbers in self._runs():
            x, y = placing(self.dataset.observations.samples.rows(rows), numbers)
            is_inside = (x >= x_ends[0]) & (x <= x_ends[1]) & (y >= y_ends[0]) & (y <= y_ends[1])
            found.append(rows.start + np.flatnonzero(is_inside))
        return np.concatenate(found)


def drawn_values(dataset: Dataset) -> Drawn:
    return _drawn(dataset, partial(_value_runs, dataset), outliers=np.empty(0, dtype=np.intp))


def drawn_residuals(scored: ScoredFit, percent: bool) -> Drawn:
    """Return a fit's residuals, in the output's units or in percent."""
    return _drawn(scored.dataset, partial(_residual_runs, scored, percent), outliers_of(scored))


def outliers_of(scored: ScoredFit) -> Indices:
    """Return the positions, among the observed samples, of those that a robust fit set aside."""
    return scored.dataset.observed_positions(scored.fit.estimate.outliers)


def _value_runs(dataset: Dataset) -> Iterator[tuple[slice, Array]]:
    values = dataset.observations.samples.values.reshape(-1)
    for start in range(0, len(values), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        yield rows, values[rows]


def _residual_runs(scored: ScoredFit, percent: bool) -> Iterator[tuple[slice, Array]]:
    samples = scored.dataset.observations.samples
    rows = slice(0, 0)
    for residuals, _ in scored.fit.model.residual_blocks(samples):
        rows = slice(rows.stop, rows.stop + len(residuals))
        if percent:
            yield rows, in_percent(residuals, samples.values.reshape(-1)[rows])
        else:
            yield rows, residuals


@np.errstate(all="ignore")
def _drawn(dataset: Dataset, runs: _Runs, outliers: Indices) -> Drawn:
    # Each kind is thinned by itself, so that a few excluded samples among millions all show.
    masks = (dataset.used, dataset.held_out, dataset.rejected, dataset.outside)
    kinds = [mask.reshape(-1) for mask in masks if mask is not None]
    strides = [int(np.count_nonzero(mask)) // (_MAX_DRAWN + 1) + 1 for mask in kinds]

    positions, numbers = [], []
    for rows, run in runs():
        is_outlier = np.zeros(len(run), dtype=bool)
        is_outlier[outliers[(outliers >= rows.start) & (outliers < rows.stop)] - rows.start] = True
        is_drawn = is_outlier.copy()
        for mask, stride in zip(kinds, strides, strict=True):
            members = np.flatnonzero(mask[rows] & ~is_outlier)
            is_drawn[members[::stride]] = True
            if stride > 1:
                is_drawn[members[_extremes(run[members], _EXTREMES_EVERY * stride)]] = True
        chosen = np.flatnonzero(is_drawn)
        positions.append(rows.start + chosen)
        numbers.append(run[chosen])

    drawn = np.concatenate(positions)
    return Drawn(dataset, drawn, np.concatenate(numbers), np.isin(drawn, outliers), runs)


def _extremes(numbers: Array, length: int) -> Indices:
    """Return where the highest and the lowest number are, in each stretch of that length."""
    stretches = np.pad(numbers, (0, -len(numbers) % length), mode="edge").reshape(-1, length)
    starts = length * np.arange(len(stretches))
    return np.concatenate([starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)])
