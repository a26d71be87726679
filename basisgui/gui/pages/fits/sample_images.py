"""Samples of two inputs as one layer of a map: cells, coloured dots, or the means of bins."""

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.data.domain import Interval
from basisgui.core.data.samples import Grid, Samples, Scatter
from basisgui.gui.pages.scales import (
    Ends,
)
from basisgui.gui.plots.flat.items import MAX_DOTS
from basisgui.gui.plots.layers import ColourBar, Dots, Image, Layer, Shades
from basisgui.gui.plots.scale import Scale

# The most cells that an image of a grid has along a side.
_MAX_PIXELS = 600
# The least and the most bins along a side, and the samples that each should have.
_BINS = (24, 200)
_SAMPLES_PER_BIN = 4


def sample_layer(samples: Samples, across: Scale, up: Scale, bar: ColourBar) -> Layer:
    """Return a grid as cells centred on its points; scattered samples as dots, or binned if many.

    The scales are those of the domain.
    """
    (x, y), values = samples.coordinates, samples.values
    if isinstance(samples, Grid):
        cells = values[np.ix_(_nearest_cells(across, x), _nearest_cells(up, y))]
        return Image(Shades(cells, bar), x=cell_edges(across, x), y=cell_edges(up, y))
    if samples.count <= MAX_DOTS:
        return Dots(x, y, colours=Shades(values, bar))
    means = _bin_means(samples, across, up)
    return Image(Shades(means, bar), x=across.ends, y=up.ends)


def _bin_means(samples: Scatter, across: Scale, up: Scale) -> Array:
    """Return the mean value in each bin of a square grid over the scales; NaN in an empty one."""
    bins = int(np.clip(np.sqrt(samples.count / _SAMPLES_PER_BIN), *_BINS))
    sums, counts = np.zeros((2, bins * bins))
    for block in samples.blocks(1 << 18):
        column, row = (
            Interval(scale.low, scale.high).unit(scale.position(axis)) * (bins - 1e-6)
            for scale, axis in zip((across, up), block.coordinates, strict=True)
        )
        # Excluded samples may lie outside the map.
        shown = ~np.isnan(block.values) & (np.minimum(column, row) > -1)
        shown &= np.maximum(column, row) < bins
        cell = column[shown].astype(np.intp) * bins + row[shown].astype(np.intp)
        sums += np.bincount(cell, weights=block.values[shown], minlength=bins * bins)
        counts += np.bincount(cell, minlength=bins * bins)
    means = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
    return means.reshape(bins, bins)


def cell_edges(scale: Scale, axis: Array) -> Ends:
    """Return the outer edges of the cells that are centred on the points of an axis."""
    positions = scale.position(axis)
    steps = np.diff(positions) if len(axis) > 1 else np.ones(1)
    low, high = scale.value(np.array([positions[0] - steps[0] / 2, positions[-1] + steps[-1] / 2]))
    return float(low), float(high)


def _nearest_cells(scale: Scale, axis: Array) -> Indices:
    """Return the grid line that is nearest to each pixel along an image."""
    positions = scale.position(axis)
    steps = np.diff(positions)
    if len(axis) <= _MAX_PIXELS and np.allclose(steps, steps[:1], rtol=1e-3, atol=0):
        return np.arange(len(axis))
    centres = Interval(*scale.position(np.array(cell_edges(scale, axis)))).midpoints(_MAX_PIXELS)
    return np.searchsorted((positions[1:] + positions[:-1]) / 2, centres)
