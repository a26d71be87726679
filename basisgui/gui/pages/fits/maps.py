"""The surfaces and heatmaps of two inputs: of the target, of fits and of their errors."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices, Mask
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.domain import Interval
from basisgui.core.data.samples import Grid, Samples, Scatter
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.fits.extremes import extreme_rings
from basisgui.gui.pages.fits.samples import outlier_rings
from basisgui.gui.pages.scales import (
    Ends,
    ends_of,
    in_percent,
    input_scale,
    output_scale,
    pinned,
    spaced,
    value_ends,
)
from basisgui.gui.plots.flat.items import MAX_DOTS
from basisgui.gui.plots.layers import ColourBar, Dots, Image, Layer, Shades
from basisgui.gui.plots.pictures import Cloud, Plot, Surface, Targets
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.surfaces.mesh import cloud, lit_mesh, thinned

_FINE = 143
_MAX_PIXELS = 600
# More marks than this on a grid are a pattern that hides the map.
_MAX_GRID_MARKS = 450
_MAX_TARGETS = 1_000_000
# A map of the mean error in each bin needs no more scattered samples than this.
_MAX_BINNED = 500_000
# Red, which no part of the colour map for values has.
_RING_INK = 7
# Scattered samples always miss the very corners, and that share of the map is not marked.
LEAST_MARKED = 0.12
# The most that one side of a map is of the other: in true proportion, and otherwise.
_MAX_TRUE_ASPECT = 4
_WIDEST = 1.8
# The unit at the end of a column's name, as in "depth (m)" or "depth [m]".
_UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]\s*$")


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

    @cached_property
    def beyond_samples(self) -> Mask | None:
        """Which points of a fit's map are extrapolation; None if too few to be worth marking."""
        mesh = np.meshgrid(*_fine_axes(self), indexing="ij")
        outside = self.dataset.outside_hull([x.ravel() for x in mesh]).reshape(mesh[0].shape)
        return outside if outside.mean() > LEAST_MARKED else None


class Pictures(NamedTuple):
    surface: Surface
    map: Plot
    ends: Ends


def background(dataset: Dataset) -> MapBackground:
    observations = dataset.observations
    samples, is_table = observations.samples, observations.truth is None
    is_grid = isinstance(samples, Grid)
    ends = value_ends(dataset)
    x, y = (input_scale(dataset, axis, span) for axis, span in enumerate(dataset.domain))
    box = (x, y, output_scale(dataset, ends, margin=0.25))

    # A map has room for the whole of a grid's outer cells, or of the outer dots.
    if is_table and is_grid:
        x, y = (
            input_scale(dataset, axis, _edges(box[axis], samples.coordinates[axis]))
            for axis in range(2)
        )
    elif is_table:
        x, y = (input_scale(dataset, i, span, margin=0.03) for i, span in enumerate(dataset.domain))

    targets, crosses = None, []
    if is_table and samples.count <= _MAX_TARGETS:
        excluded = None if dataset.rejected is None else dataset.rejected.ravel()
        across, along = samples.rows(slice(None)).coordinates
        across, along = pinned(across, x, excluded), pinned(along, y, excluded)
        targets = Targets(across, along, np.arange(samples.count), np.inf if is_grid else 10.0)
        if excluded is not None:
            crosses.append(Dots(across[excluded], along[excluded], shape="cross"))

    marks = []
    fills_grid = is_grid and dataset.held_out is None
    if not fills_grid and dataset.fitted.count <= (_MAX_GRID_MARKS if is_grid else MAX_DOTS):
        across, along = dataset.fitted.rows(slice(None)).coordinates
        marks.append(Dots(across, along, shape="pin", size=4))
    shown = dataset.fitted.rows(thinned(dataset.fitted.count, MAX_DOTS))
    return MapBackground(
        dataset=dataset,
        box=box,
        bar=ColourBar(output_scale(dataset, ends)),
        map=Plot(x, y, (), targets=targets, inputs=2, widest=_WIDEST, aspect=_true_aspect(x, y)),
        marks=tuple(marks),
        crosses=tuple(crosses),
        points=None if is_grid else cloud(shown.coordinates, shown.values, box),
    )


def _true_aspect(x: Scale, y: Scale) -> float | None:
    """The ratio of the sides of a map in true proportion; None unless the units are alike."""
    if not (x.kind == y.kind == "linear" and _UNIT.findall(x.label) == _UNIT.findall(y.label)):
        return None
    aspect = (x.high - x.low) / (y.high - y.low)
    return aspect if 1 / _MAX_TRUE_ASPECT <= aspect <= _MAX_TRUE_ASPECT else None


def target_pictures(background: MapBackground) -> Pictures:
    observations = background.dataset.observations
    samples, ends = observations.samples, (background.bar.scale.low, background.bar.scale.high)
    if not isinstance(samples, Grid) and observations.truth is not None:
        axes = _fine_axes(background)
        return smooth_pictures(background, axes, observations.truth(np.ix_(*axes)))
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
    """Where the samples do not reach, the map is faint and the surface is left out."""
    axes = _fine_axes(background)
    with np.errstate(all="ignore"):
        values = scored.fit.model.on(axes)
    pictures = smooth_pictures(background, axes, values, background.beyond_samples)
    plot = pictures.map
    if rings := outlier_rings(scored, _RING_INK):
        title = " · ".join(filter(None, ["rings: outliers", plot.title]))
        plot = replace(plot, layers=(*plot.layers, *rings), title=title)
    return pictures._replace(map=plot)


class Errors(NamedTuple):
    """The target less the fit: everywhere for a formula, and at the samples of a table."""

    samples: Samples
    ends: Ends
    rings: tuple[Dots, ...]


def errors(background: MapBackground, scored: ScoredFit, percent: bool) -> Errors:
    dataset = scored.dataset
    target, excluded = dataset.observations.samples, dataset.excluded
    if (truth := dataset.observations.truth) is not None:
        axes = _fine_axes(background)
        target, excluded = Grid(axes, truth(np.ix_(*axes))), None
    elif isinstance(target, Scatter) and target.count > _MAX_BINNED:
        # An even share could fall into step with rows that repeat.
        some = np.random.default_rng(0).integers(target.count, size=_MAX_BINNED)
        target = target.rows(some)
        excluded = None if excluded is None else excluded[some]
    with np.errstate(all="ignore"):
        values = scored.fit.model.residuals(target)
    if percent:
        values = in_percent(values, target.values)
    ends = _usual_ends(values if excluded is None else values[~excluded])
    return Errors(
        replace(target, values=values),
        ends,
        rings=(*outlier_rings(scored, _RING_INK), *extreme_rings(scored)),
    )


def sample_map(background: MapBackground, samples: Samples, bar: ColourBar) -> Plot:
    # Coloured dots already show where the samples are.
    marks = background.marks if isinstance(samples, Grid) else ()
    return replace(
        background.map,
        layers=(_sample_layer(background, samples, bar), *marks, *background.crosses),
    )


def _sample_layer(background: MapBackground, samples: Samples, bar: ColourBar) -> Layer:
    """A grid as cells centred on its points; scattered samples as dots, or binned if many."""
    (x, y), values = samples.coordinates, samples.values
    across, up, _ = background.box
    if isinstance(samples, Grid):
        cells = values[np.ix_(_nearest_cells(across, x), _nearest_cells(up, y))]
        return Image(Shades(cells, bar), _edges(across, x), _edges(up, y))
    if samples.count <= MAX_DOTS:
        return Dots(x, y, colours=Shades(values, bar))

    bins = int(np.clip(np.sqrt(samples.count / 4), 24, 200))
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
        sums += np.bincount(cell, block.values[shown], bins * bins)
        counts += np.bincount(cell, None, bins * bins)
    means = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
    x_ends, y_ends = ((span.low, span.low + span.width) for span in background.dataset.domain)
    return Image(Shades(means.reshape(bins, bins), bar), x_ends, y_ends)


def smooth_pictures(
    background: MapBackground, axes: Coordinates, values: Array, faint: Mask | None = None
) -> Pictures:
    """The pictures of a function's values on a fine grid."""
    colours = Shades(values, background.bar, faint)
    if faint is not None:
        values = np.where(faint, np.nan, values)
    x, y, _ = background.box
    image = Image(colours, _edges(x, axes[0]), _edges(y, axes[1]), smooth=True)
    mesh = lit_mesh(axes, values, background.box, background.bar)
    remark = "" if faint is None else "faint: extrapolation"
    layers: tuple[Layer, ...] = (image, *background.marks, *background.crosses)
    return Pictures(
        surface=Surface(background.box, mesh, background.points),
        map=replace(background.map, layers=layers, title=remark),
        ends=ends_of(values),
    )


def _usual_ends(values: Array) -> Ends:
    """Without the wildest half percent: one bad corner must not wash out every map."""
    sizes = np.abs(values.ravel()[:: values.size // 100_000 + 1])
    sizes = sizes[np.isfinite(sizes)]
    return 0, float(np.quantile(sizes, 0.995, method="higher")) if len(sizes) else 0


def _fine_axes(background: MapBackground) -> tuple[Array, ...]:
    pairs = zip(background.box, background.dataset.domain, strict=False)
    return tuple(spaced(scale, (span.low, span.low + span.width), _FINE) for scale, span in pairs)


def _edges(scale: Scale, axis: Array) -> Ends:
    """The outer edges of the cells that are centred on the points of an axis."""
    positions = scale.position(axis)
    steps = np.diff(positions) if len(axis) > 1 else np.ones(1)
    low, high = scale.value(np.array([positions[0] - steps[0] / 2, positions[-1] + steps[-1] / 2]))
    return float(low), float(high)


def _nearest_cells(scale: Scale, axis: Array) -> Indices:
    """For each pixel along an image, the grid line that is nearest to it."""
    positions = scale.position(axis)
    steps = np.diff(positions)
    if len(axis) <= _MAX_PIXELS and np.allclose(steps, steps[:1], rtol=1e-3, atol=0):
        return np.arange(len(axis))
    centres = Interval(*scale.position(np.array(_edges(scale, axis)))).midpoints(_MAX_PIXELS)
    return np.searchsorted((positions[1:] + positions[:-1]) / 2, centres)
