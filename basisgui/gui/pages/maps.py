"""The surfaces and heatmaps of two inputs: of the target, of fits and of their errors."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Grid, Samples
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.scales import Ends, ends_of, input_scale, padded
from basisgui.gui.plots.colours import coloured
from basisgui.gui.plots.layers import MAX_DOTS
from basisgui.gui.plots.mesh import cloud, lit_mesh, thinned
from basisgui.gui.plots.pictures import (
    Cloud,
    ColourBar,
    Dots,
    Image,
    Layer,
    Plot,
    Scale,
    Surface,
    Targets,
)

_FINE = 143
_MAX_PIXELS = 600
# More marks than this on a grid are a pattern that hides the map.
_MAX_GRID_MARKS = 450
_MAX_TARGETS = 1_000_000


@dataclass(frozen=True, eq=False)
class MapBackground:
    """What all pictures of one dataset share."""

    dataset: Dataset
    box: tuple[Scale, Scale, Scale]
    bar: ColourBar
    # The frame of a heatmap, which holds the whole of a grid's outer cells.
    map: Plot
    # Where the fitted samples are, unless they fill the grid; and where the excluded ones are.
    marks: tuple[Dots, ...]
    crosses: tuple[Dots, ...]
    points: Cloud | None


class Pictures(NamedTuple):
    surface: Surface
    map: Plot
    ends: Ends


def background(dataset: Dataset) -> MapBackground:
    seen, samples = dataset.observations, dataset.observations.samples
    ends = ends_of(dataset.without_excluded(samples.values))
    x, y = (input_scale(seen, axis, span) for axis, span in enumerate(dataset.domain))
    box = (x, y, padded(seen.output_name, ends, 0.25))
    if isinstance(samples, Grid) and seen.truth is None:
        x, y = (input_scale(seen, i, _edges(a)) for i, a in enumerate(samples.coordinates))
    elif seen.truth is None:
        x, y = (input_scale(seen, axis, span, 0.03) for axis, span in enumerate(dataset.domain))
    targets = None
    if seen.truth is None and samples.count <= _MAX_TARGETS:
        reach = np.inf if isinstance(samples, Grid) else 10.0
        across, along = samples.rows(slice(None)).coordinates
        targets = Targets(across, along, np.arange(samples.count), reach)
    marks, crosses = [], []
    as_points = not isinstance(samples, Grid) or dataset.held_out is not None
    if as_points and dataset.fitted.count <= (
        _MAX_GRID_MARKS if isinstance(samples, Grid) else MAX_DOTS
    ):
        across, along = dataset.fitted.rows(slice(None)).coordinates
        marks.append(Dots(across, along, shape="pin", size=2.6))
    if dataset.excluded is not None:
        across, along = samples.rows(np.flatnonzero(dataset.excluded)).coordinates
        crosses.append(Dots(across, along, shape="cross"))
    shown = dataset.fitted.rows(thinned(dataset.fitted.count, MAX_DOTS))
    return MapBackground(
        dataset,
        box,
        ColourBar(padded(seen.output_name, ends)),
        Plot(x, y, (), targets=targets, inputs=2),
        tuple(marks),
        tuple(crosses),
        None if isinstance(samples, Grid) else cloud(shown.coordinates, shown.values, box),
    )


def target_pictures(background: MapBackground) -> Pictures:
    seen = background.dataset.observations
    samples, ends = seen.samples, (background.bar.scale.low, background.bar.scale.high)
    if not isinstance(samples, Grid) and seen.truth is not None:
        axes = _fine_axes(background.dataset)
        return _smooth(background, axes, seen.truth(np.ix_(*axes)))
    if isinstance(samples, Grid):
        surface = Surface(
            background.box,
            lit_mesh(samples.coordinates, samples.values, background.box, background.bar),
        )
    else:
        surface = Surface(
            background.box,
            None,
            cloud(samples.coordinates, samples.values, background.box, background.bar),
        )
    return Pictures(surface, sample_map(background, samples, background.bar), ends)


def fit_pictures(background: MapBackground, scored: ScoredFit) -> Pictures:
    axes = _fine_axes(background.dataset)
    with np.errstate(all="ignore"):
        return _smooth(background, axes, scored.fit.model.on(axes))


class Errors(NamedTuple):
    """The target less the fit: everywhere for a formula, and at the samples of a table."""

    samples: Samples
    ends: Ends


def errors(scored: ScoredFit) -> Errors:
    dataset = scored.dataset
    if (truth := dataset.observations.truth) is None:
        samples = replace(dataset.observations.samples, values=scored.residuals())
        return Errors(samples, _usual_ends(dataset.without_excluded(samples.values)))
    axes = _fine_axes(dataset)
    with np.errstate(all="ignore"):
        values = truth(np.ix_(*axes)) - scored.fit.model.on(axes)
    return Errors(Grid(axes, values), _usual_ends(values))


def sample_map(background: MapBackground, samples: Samples, bar: ColourBar) -> Plot:
    # Coloured dots already show where the samples are.
    marks = background.marks if isinstance(samples, Grid) else ()
    return replace(
        background.map, layers=(_sample_layer(samples, bar), *marks, *background.crosses)
    )


def _sample_layer(samples: Samples, bar: ColourBar) -> Layer:
    """A grid as cells centred on its points; scattered samples as dots, or binned if many."""
    (x, y), values = samples.coordinates, samples.values
    if isinstance(samples, Grid):
        cells = values[np.ix_(_nearest_cells(x), _nearest_cells(y))]
        return Image(coloured(cells, bar), _edges(x), _edges(y))
    if samples.count <= MAX_DOTS:
        return Dots(x, y, colours=coloured(values, bar))
    bins = int(np.clip(np.sqrt(samples.count / 4), 24, 200))
    sums, counts = np.zeros((2, bins * bins))
    for block in samples.blocks(1 << 18):
        known = ~np.isnan(block.values)
        column, row = (
            (span.unit(axis[known]) * (bins - 1e-6)).astype(np.intp)
            for span, axis in zip(samples.span, block.coordinates, strict=True)
        )
        sums += np.bincount(column * bins + row, block.values[known], bins * bins)
        counts += np.bincount(column * bins + row, None, bins * bins)
    means = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
    x_ends, y_ends = ((span.low, span.low + span.width) for span in samples.span)
    return Image(coloured(means.reshape(bins, bins), bar), x_ends, y_ends)


def _smooth(background: MapBackground, axes: Coordinates, values: Array) -> Pictures:
    image = Image(coloured(values, background.bar), _edges(axes[0]), _edges(axes[1]), smooth=True)
    surface = Surface(
        background.box, lit_mesh(axes, values, background.box, background.bar), background.points
    )
    return Pictures(
        surface,
        replace(background.map, layers=(image, *background.marks, *background.crosses)),
        ends_of(values),
    )


def _usual_ends(values: Array) -> Ends:
    """Without the wildest half percent: one bad corner must not wash out every map."""
    sizes = np.abs(values.ravel()[:: values.size // 100_000 + 1])
    sizes = sizes[np.isfinite(sizes)]
    return 0, float(np.quantile(sizes, 0.995, method="higher")) if len(sizes) else 0


def _fine_axes(dataset: Dataset) -> tuple[Array, ...]:
    return tuple(np.linspace(span.low, span.low + span.width, _FINE) for span in dataset.domain)


def _edges(axis: Array) -> Ends:
    first, last = (axis[1] - axis[0], axis[-1] - axis[-2]) if len(axis) > 1 else (1, 1)
    return float(axis[0] - first / 2), float(axis[-1] + last / 2)


def _nearest_cells(axis: Array) -> np.ndarray:
    """For each pixel along an image, the grid line that is nearest to it."""
    if len(axis) <= _MAX_PIXELS and np.allclose(np.diff(axis), np.diff(axis[:2]), 1e-3, 0):
        return np.arange(len(axis))
    low, high = _edges(axis)
    centres = low + (high - low) * (np.arange(_MAX_PIXELS) + 0.5) / _MAX_PIXELS
    return np.searchsorted((axis[1:] + axis[:-1]) / 2, centres)
